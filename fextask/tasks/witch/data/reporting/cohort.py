"""Several children's profiles and rules, in sum."""

from fextask.document.numbers import shown, span
from fextask.document.parts import Chapter, Paragraph, TextTable
from fextask.tasks.task import Frames
from fextask.tasks.witch.data.reporting.profile import resting_on
from fextask.tasks.witch.data.reporting.rules import NAMES
from fextask.tasks.witch.play.rules.moves import Rule
from fextask.wording import counted, listed


def chapters(tables: Frames) -> list[Chapter]:
    profiles, rules = tables["profiles"], tables["rules"]
    if profiles.empty:
        return []
    rows = []
    for process, own in profiles.groupby("process", sort=False):
        low, middle, high = own["value"].quantile([0.25, 0.5, 0.75])
        counts = own["value"].count(), own["stands_out"].sum()
        rows.append([str(process).capitalize(), shown(middle), span(low, high), *map(str, counts)])
    header = ["Process", "Median", "Middle half", "With enough trials", "Stands out in"]
    missed = rules.loc[rules["status"] == "not_learned", "rule"].value_counts()
    names = {rule: NAMES[rule] for rule in Rule if rule in missed}
    named = [f"{name} ({counted(missed[rule], 'child', 'children')})" for rule, name in names.items()]
    said = [Paragraph(f"Not yet learned: {listed(named)}.")] if named else []
    heading = f"Profiles of {counted(profiles['child'].nunique(), 'child', 'children')} (higher is better)"
    return [
        Chapter(
            heading, [TextTable(header, rows, numbers=(1, 2, 3, 4)), *said, Paragraph(resting_on(profiles), "note")]
        )
    ]
