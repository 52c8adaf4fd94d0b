"""What a tablet gives a child, day by day."""

from datetime import timedelta

from fextask.play.records import Press, Status
from fextask.play.simulated import tap
from fextask.stages.browser.due import Due
from fextask.stages.browser.ticket import Carried
from tests.support.playing import Scripted, protocol
from tests.support.tickets import MONDAY, Tablet, offer, ticket_for

PRACTICE = protocol({"trials": 3}, name="practice", purpose="training", shelf=True)
TEST, OTHER_TEST = (protocol({"trials": 2}, name=name, purpose="assessment") for name in ("test", "other"))


def day(number, hours=0):
    return MONDAY + timedelta(days=number, hours=hours)


def names(due):
    return [each and each.protocol for each in (due.alone, due.with_adult)]


def stopping():
    return Scripted({("gap", 1): [Press(1, key="ctrl+q")]})


def test_practice_comes_once_a_day_on_so_many_days_of_each_week():
    tablet, ticket = Tablet(), ticket_for(PRACTICE, offers=[offer(days_a_week=3)])
    played_on = []
    for number in range(14):
        for hours in (0, 1):
            if tablet.due(ticket, day(number, hours)).alone:
                tablet.play(ticket, day(number, hours))
                played_on.append(number)
    assert played_on == [0, 1, 2, 7, 8, 9]


def test_each_session_starts_where_the_last_ended_and_names_it():
    after = "11111111-1111-4111-8111-111111111111"
    tablet, ticket = Tablet(), ticket_for(Carried.of(PRACTICE, start={"shelf": 10}), after=after)
    first, second = (tablet.play(ticket, day(number)).heading for number in (0, 1))
    assert [(each.start["shelf"], each.previous) for each in (first, second)] == [(10, after), (11, first.session)]


def test_a_stopped_session_is_resumed_and_counts_on_the_day_that_it_ends():
    tablet, ticket = Tablet(), ticket_for(PRACTICE)
    stopped = tablet.play(ticket, day(0), stopping())
    assert stopped.status is Status.STOPPED
    resumed = tablet.play(ticket, day(1))
    assert (resumed.heading, resumed.status) == (stopped.heading, Status.COMPLETE)
    assert tablet.due(ticket, day(1, hours=1)) == Due()


def test_after_a_lapse_a_child_who_is_alone_is_asked_aloud_and_a_stop_is_their_own():
    left = {("move", 1): [Press(50, key="player_left")]}
    player = Scripted(left | {"stop_choice": lambda scene: [tap(scene, "home", 900)]})
    tablet = Tablet()
    played = tablet.play(ticket_for(PRACTICE), day(0), player)
    assert "stop_question" in player.lines and not player.scenes("pause")
    assert tablet.entries[played.heading.session][-1].reason == "child"

    player = Scripted(left | {"pause": [Press(99, key="enter")]})
    Tablet().play(ticket_for(TEST, offers=[offer(needs_adult=True)]), day(0), player, with_adult=True)
    assert player.scenes("pause")


def test_a_session_that_cannot_be_resumed_gives_way_to_a_new_one():
    tablet, ticket = Tablet(), ticket_for(PRACTICE)
    stopped = tablet.play(ticket, day(0), stopping())
    tablet.played[stopped.heading.session] = stopped.model_copy(update={"resumable": False})
    assert tablet.due(ticket, day(0)).alone.heading.session != stopped.heading.session


def test_a_ticket_is_good_on_its_last_day_and_not_after():
    ticket = ticket_for(PRACTICE, expires=day(3).date())
    assert names(Tablet().due(ticket, day(3))) == ["practice", None]
    assert Tablet().due(ticket, day(4)) == Due(expired=True)


def test_assessments_come_one_after_another_with_an_adult_and_before_the_practice():
    tablet = Tablet()
    ticket = ticket_for(TEST, OTHER_TEST, PRACTICE, offers=[offer(0, 1, needs_adult=True), offer(2, days_a_week=3)])
    for expected in ("test", "other"):
        assert names(tablet.due(ticket, day(0))) == [None, expected]
        tablet.play(ticket, day(0), with_adult=True)
    assert names(tablet.due(ticket, day(0))) == ["practice", None]


def test_a_weekly_test_does_not_keep_a_child_from_practising_alone():
    offers = [offer(0, needs_adult=True, days_a_week=1), offer(1, days_a_week=3)]
    assert names(Tablet().due(ticket_for(TEST, PRACTICE, offers=offers), day(0))) == ["practice", "test"]


def test_each_visit_is_played_once_while_it_is_open():
    visits = [offer(opens=day(1), days=1, visit="one"), offer(opens=day(4), days=1, visit="two")]
    tablet, ticket = Tablet(), ticket_for(PRACTICE, offers=visits)
    played = [
        (n, tablet.play(ticket, day(n)).heading.visit) for n in (0, 2, 3, 4, 5) if tablet.due(ticket, day(n)).alone
    ]
    assert played == [(2, "one"), (4, "two")]


def test_a_new_ticket_keeps_the_tablets_state_unless_the_laptops_is_later():
    tablet, first = Tablet(), ticket_for(PRACTICE)
    tablet.play(first, day(1))

    def shelf_under(as_of):
        renewed = ticket_for(Carried.of(PRACTICE, start={"shelf": 50}, as_of=as_of), holder=first.holder)
        return tablet.due(renewed, day(5)).alone.heading.start["shelf"]

    assert [shelf_under(None), shelf_under(day(0)), shelf_under(day(2))] == [1, 1, 50]
