import re
from datetime import datetime, timedelta

from fextask.document import charts
from fextask.document.history import Score


def test_a_probe_just_before_the_first_training_lies_in_the_baseline():
    weeks = [datetime(2026, 9, 1, 9) + timedelta(weeks=week) for week in range(12)]
    phases = [(weeks[0], "baseline"), (weeks[4] + timedelta(minutes=7), "treatment")]
    chart = charts.over_time([(when, Score(0, -1, 1, 24)) for when in weeks], phases, "Ability", "", "")
    treatment_from = float(re.findall(r'<rect x="([\d.]+)"', chart.svg)[-1])
    dots = [float(x) for x in re.findall(r'<circle cx="([\d.]+)"', chart.svg)]
    assert [x > treatment_from - 4 for x in dots] == [False] * 5 + [True] * 7
