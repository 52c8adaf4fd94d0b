"""A point and a comma are read alike in a number that is typed."""

import pytest
import wtforms
from werkzeug.datastructures import MultiDict

from fextask.console.web.forms import NumberField
from fextask.errors import FextaskError
from fextask.files.tables.cells import typed_number


@pytest.mark.parametrize(
    ("typed", "remedies", "meant"),
    [
        ("1.250", ["1250", "1.25"], [1250, 1.25]),
        ("1,250", ["1250", "1.25"], [1250, 1.25]),
        ("-12.345", ["-12345", "-12.3450"], [-12345, -12.345]),
    ],
)
def test_what_could_be_thousands_is_refused_with_remedies_that_work(typed, remedies, meant):
    with pytest.raises(FextaskError, match=f"such as {' or '.join(remedies)}"):
        typed_number(typed)
    assert [typed_number(each) for each in remedies] == meant


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("typed", ["0.125", "1234.567", "1.25", "1.2500", "-0.500"])
def test_other_decimals_are_taken(typed, mark):
    assert typed_number(typed.replace(".", mark)) == float(typed)


@pytest.mark.parametrize("number", [1.125, 12.345, 0.125, 1250, 1.125e-7])
def test_a_box_takes_back_what_it_shows(number):
    class Form(wtforms.Form):
        value = NumberField()

    sent_back = Form(MultiDict({"value": Form(value=number).value._value()}))
    assert sent_back.validate() and sent_back.value.data == number
