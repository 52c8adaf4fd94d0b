"""Say what a handover holds, to the therapist who gives it and to the one who takes it in."""

import json
from collections.abc import Iterator

from fextask.files.languages import language_folders
from fextask.store.merge.taking_over import Arrival
from fextask.store.people.handovers import Holdings
from fextask.wording import counted, listed

ERASING_SPREADS = (
    "This child has been handed over. An erasure spreads to a colleague's copy through study files, merged backups and "
    "syncing, and the child can then never be handed back. So erase them only if the family has asked, and tell your "
    "colleague."
)


def given_in_words(holdings: Holdings) -> Iterator[str]:
    yield f'It holds "{holdings.child.shared_code or holdings.child.code}", with {_contents(holdings)}.'
    yield from _remarks(holdings)
    if holdings.resumable:
        yield f"Your colleague can resume {counted(holdings.resumable, 'stopped session')}. Do not also resume here."


def arrival_in_words(arrival: Arrival) -> Iterator[str]:
    holdings = arrival.holdings
    code = holdings.child.code
    if arrival.child is None:
        yield f'"{code}" has been erased on this laptop, or on one that it has merged with, and was not taken in.'
    elif arrival.is_repeat:
        yield f'This handover of "{code}" was already here.'
    else:
        yield f'"{code}" was handed over to you, with {_contents(holdings)}.'
        yield from _remarks(holdings)
        if holdings.resumable:
            yield f"{counted(holdings.resumable, 'stopped session')} can be resumed here."
        if holdings.tickets:
            yield "You can collect the results of their tickets."
        language = json.loads(holdings.child.settings or "{}").get("language")
        if language and language not in language_folders():
            yield (
                f'Their language, "{language}", is not on this computer, so they cannot play yet. '
                "Add it under Voice, with that code, or choose another under Accommodations."
            )


def _contents(holdings: Holdings) -> str:
    numbers = {"session": holdings.sessions, "goal": holdings.goals, "note": holdings.notes, "ticket": holdings.tickets}
    return listed([counted(number, noun) for noun, number in numbers.items()])


def _remarks(holdings: Holdings) -> Iterator[str]:
    if granted := sorted(scope for scope, stands in holdings.consent.items() if stands):
        yield f"It records consent to: {', '.join(granted)}."
    if withdrawn := sorted(scope for scope, stands in holdings.consent.items() if not stands):
        yield f"It records that consent is withdrawn for: {', '.join(withdrawn)}."
    if not holdings.consent:
        yield "It records no consent."
    if shared := holdings.receipt.shared_games:
        yield f"It leaves out {counted(shared, 'game')} in which somebody else played too."
    if holdings.not_resumable:
        yield (
            f"{counted(holdings.not_resumable, 'stopped session')} can be resumed only on the laptop that gave "
            f"{'it' if holdings.not_resumable == 1 else 'them'}."
        )
    for study in holdings.studies:
        yield f'The child is in the study "{study}". Its plan and their arm go with them, so tell the study\'s lead.'
