"""Ages in months, counted so that they do not give a birthday away."""

from datetime import date

MID_MONTH = 15


def completed_months(since: date, on: date) -> int:
    months = (on.year - since.year) * 12 + on.month - since.month
    return months - 1 if on.day < since.day else months


def age_months(born: date, on: date) -> int:
    """Completed months since the middle of the birth month.

    Ages are shared beside exact dates. An exact age would tick over on the child's own day, and so give it away.
    """
    return completed_months(born.replace(day=MID_MONTH), on)


def born_about(age: int, on: date) -> date:
    """The middle of the birth month of a child who had this `age_months` on that day."""
    months_back = age + 1 if on.day < MID_MONTH else age
    year, month = divmod(12 * on.year + on.month - 1 - months_back, 12)
    return date(year, month + 1, MID_MONTH)
