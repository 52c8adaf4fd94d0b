"""What the console's forms share. The checks themselves are those of the use cases, which commands make too."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import wtforms
from flask import g, request
from markupsafe import Markup
from werkzeug.datastructures import CombinedMultiDict
from wtforms.validators import StopValidation
from wtforms.widgets import NumberInput, TextInput

from fextask.errors import EntryError, FextaskError
from fextask.files.tables.cells import as_typed, typed_day, typed_number


def posted(button: str | None = None) -> bool:
    """On a page with several forms, the button names the one that was sent."""
    return request.method == "POST" and button in (None, request.form.get("form"))


def any_refused() -> bool:
    """Whether a form that this request sent is being shown again with a fault."""
    return any(form.errors for form in g.get("sent_forms", []))


class _PlainWords:
    """In place of WTForms' own messages, which give no remedy."""

    def gettext(self, message: str) -> str:
        return {
            "Not a valid choice.": "Choose one from the list.",
            "Not a valid integer value.": "Write a whole number in digits alone, such as 1000.",
        }.get(message, message)

    def ngettext(self, one: str, several: str, number: int) -> str:
        return one if number == 1 else several


class Form(wtforms.Form):
    """It holds what was typed if its `button` sent it, and else its defaults. The app as a whole checks CSRF tokens."""

    class Meta:
        def get_translations(self, form: wtforms.Form) -> _PlainWords:
            return _PlainWords()

        def render_field(self, field: wtforms.Field, render_kw: Mapping[str, Any]) -> Markup:
            """Every number gets a plain text box. A browser's own drops a comma or a slash, so 3,5 arrives as 35."""
            options = {**(field.render_kw or {}), **render_kw}
            if isinstance(field.widget, NumberInput):
                keypad = "numeric" if isinstance(field, wtforms.IntegerField) else "decimal"
                return TextInput()(field, inputmode=keypad, **options)
            return field.widget(field, **options)

    def __init__(self, button: str | None = None, **defaults: Any) -> None:
        self.sent = posted(button)
        if self.sent:
            super().__init__(CombinedMultiDict([request.files, request.form]))
            g.setdefault("sent_forms", []).append(self)
        else:
            super().__init__(**defaults)

    def accepted(self) -> bool:
        return self.sent and self.validate()

    def refuse(self, field: str, message: str) -> None:
        self[field].errors = [message]

    @contextmanager
    def refusals(self, beside: str | None = None) -> Iterator[None]:
        """Ends the block at a refusal, and shows it `beside` that field, or else beside the one that it names."""
        try:
            yield
        except FextaskError as error:
            field = beside or (error.field if isinstance(error, EntryError) else "")
            if field not in self:
                raise
            self.refuse(field, error.problem)


def checked_by(check: Callable[[Any], object]) -> Callable[[wtforms.form.BaseForm, wtforms.Field], None]:
    """A validator from a use case's own check, so that every fault of a form is shown at once."""

    def validator(form: wtforms.form.BaseForm, field: wtforms.Field) -> None:
        try:
            if not field.errors:
                check(field.data or "")
        except FextaskError as error:
            raise StopValidation(error.problem) from error

    return validator


def choices(values: Iterable[str]) -> dict[str, str]:
    """Each shown as it is."""
    return {str(value): str(value) for value in values}


class NumberField(wtforms.FloatField):
    """It takes a decimal comma too."""

    widget = NumberInput()

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.data = _parsed(typed_number, valuelist)

    def _value(self) -> str:
        """What the box shows: what was typed, or else the number in a form that the box takes back."""
        if self.raw_data:
            return str(self.raw_data[0])
        return "" if self.data is None else as_typed(self.data)


class DayField(wtforms.DateField):
    """A plain text box, since a browser's own differs from one language to the next."""

    widget = TextInput()

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.data = _parsed(typed_day, valuelist)


def _parsed(parse: Callable[[str], Any], valuelist: list[Any]) -> Any:
    try:
        return parse(valuelist[0] if valuelist else "")
    except FextaskError as error:
        raise ValueError(str(error)) from error
