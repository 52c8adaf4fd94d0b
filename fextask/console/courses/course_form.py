"""The form in which a course of the user's own is changed."""

from typing import Any

import wtforms
from wtforms import FieldList, FormField, IntegerField, SelectField, StringField
from wtforms.validators import Optional

from fextask.children.courses.model import Course, CourseSection, Practice
from fextask.console.sessions.offered import is_offered
from fextask.console.web import forms
from fextask.document.names import protocol_name
from fextask.stats.care_phases import CarePhase
from fextask.tasks.protocols import usable_protocols

FEWEST_GAMES = 4  # lists in each visit's row


class VisitForm(wtforms.Form):
    Meta = forms.Form.Meta

    order = IntegerField("Order", [Optional()])
    called = StringField("Name")
    repeat = IntegerField("Times")
    every_days = IntegerField("Days apart")
    phase = SelectField("Phase", choices={"": "As before"} | forms.choices(CarePhase))
    games = FieldList(SelectField("Game"))


class CourseForm(forms.Form):
    title = StringField("Title")
    practice = SelectField("Practice on a tablet")
    days_a_week = IntegerField("Days a week")
    visits = FieldList(FormField(VisitForm), max_entries=101)

    def written(self) -> dict[str, Any]:
        """As it would be in a file. A row with no game is dropped."""
        rows = [row for row in self.data["visits"] if any(row["games"])]
        rows.sort(key=lambda row: len(self.visits) if row["order"] is None else row["order"])
        course: dict[str, Any] = {"format": 1, "title": " ".join((self.title.data or "").split())}
        if self.practice.data:
            course["practice"] = {"protocol": self.practice.data, "days_a_week": self.days_a_week.data}
        return course | {"visit": [_written_visit(row, number) for number, row in enumerate(rows, 1)]}


def _written_visit(row: dict[str, Any], number: int) -> dict[str, Any]:
    visit = {
        "name": (row["called"] or "").strip() or f"part {number}",
        "repeat": row["repeat"],
        "every_days": row["every_days"],
        "protocols": [name for name in row["games"] if name],
    }
    return visit | {"phase": row["phase"]} if row["phase"] else visit


def course_form(course: Course) -> CourseForm:
    """With an empty row at the end, for a new visit. The rows are numbered in tens, to leave room between them."""
    lists = max(FEWEST_GAMES, *(len(each.protocols) for each in course.sections))
    spare = CourseSection.model_construct(name="", protocols=())
    rows = [
        {
            "order": 10 * number,
            "called": each.name,
            "repeat": each.repeat,
            "every_days": each.every_days,
            "phase": each.phase or "",
            "games": [*each.protocols, *[""] * (lists - len(each.protocols))],
        }
        for number, each in enumerate((*course.sections, spare), 1)
    ]
    form = CourseForm(
        "change",
        title=course.title,
        practice=course.practice.protocol if course.practice else "",
        days_a_week=(course.practice or Practice()).days_a_week,
        visits=rows,
    )
    for_one = {name: each for name, each in usable_protocols().items() if each.players == 1}
    offered = [name for name, each in for_one.items() if is_offered(name, each) or name in course.protocols()]
    training = [name for name in offered if for_one[name].purpose == "training"]
    form.practice.choices = {"": "None"} | {name: protocol_name(name) for name in training}
    filled_rows: list[Any] = form.visits.entries
    for row in filled_rows:
        for number, game in enumerate(row.games, 1):
            game.label.text = f"Game {number}"
            game.choices = {"": "None"} | {name: protocol_name(name) for name in offered}
    return form
