"""Write the files that are generated from the definitions in the code."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from fextask.exports.csv_export import codebook_csv
from fextask.results.measures import FLAGS, GROUPS, REASONS
from fextask.stats.trimming import RULES
from fextask.tasks.witch.data.scores.ability import FEATURES, PROVISIONAL

ROOT = Path(__file__).parents[1]


def measures_page() -> str:
    """docs/reference/measures.md, with what stands between each pair of markers made anew."""

    def table(headers: tuple[str, ...], rows: Iterable[Iterable[object]]) -> str:
        lines = [headers, ["---"] * len(headers), *rows]
        return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)

    def named(header: str, meanings: Mapping[str, str]) -> str:
        return table((header, "meaning"), ((f"`{name}`", meaning) for name, meaning in meanings.items()))

    parts = {f"names in {group}": ", ".join(f"`{each.name}`" for each in own) + "\n" for group, own in GROUPS.items()}
    weights = ((f"`{name}`", meaning, PROVISIONAL.weights[name]) for name, meaning in FEATURES.items())
    parts |= {
        "weights": table(("feature", "counts", f"`{PROVISIONAL.name}`"), weights),
        "trimming": named("rule", RULES),
    }
    parts |= {"reasons": named("reason", REASONS), "flags": named("flag", FLAGS)}
    page = (ROOT / "docs" / "reference" / "measures.md").read_text(encoding="utf-8")
    return re.sub(
        r"(<!-- generated: (.*?) -->\n).*?(<!-- end -->)", lambda m: m[1] + parts[m[2]] + m[3], page, flags=re.S
    )


def generated() -> dict[Path, str]:
    return {
        ROOT / "data" / "codebook.csv": codebook_csv(),
        ROOT / "docs" / "reference" / "measures.md": measures_page(),
    }


if __name__ == "__main__":
    for path, content in generated().items():
        path.write_text(content, encoding="utf-8", newline="\n")
