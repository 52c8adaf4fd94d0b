import re

import pytest
import typer

import fextask
import fextask.scoring
from fextask.children.courses.model import Move, Term
from fextask.cli import app
from fextask.files.protocols import shipped_protocols
from fextask.play.protocol.base import Section
from fextask.studies.deviations import KINDS
from fextask.tasks.protocols import load_protocol
from scripts.make_docs import generated
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def page(name):
    return (ROOT / "docs" / "reference" / name).read_text("utf-8")


def commands(group, prefix="fextask"):
    for name, command in group.commands.items():
        yield from commands(command, f"{prefix} {name}") if hasattr(command, "commands") else [f"{prefix} {name}"]


def sections(base=Section):
    return [each for section in base.__subclasses__() for each in (section, *sections(section))]


def page_for(section):
    if section in (Term, Move):  # stored, and never typed
        return None
    package = section.__module__.split(".")[1]
    return {"studies": "studies.md", "children": "courses.md"}.get(package, "protocols.md")


def test_every_command_is_in_the_manual():
    assert [name for name in commands(typer.main.get_command(app)) if f"`{name}" not in page("commands.md")] == []


@pytest.mark.parametrize(
    ("name", "others"), [("protocols.md", shipped_protocols()), ("studies.md", KINDS), ("courses.md", [])]
)
def test_every_protocol_key_and_kind_of_deviation_is_in_the_manual(name, others):
    words = set(re.findall(r"[\w-]+", " ".join(re.findall(r"`[^`\n]+`", page(name)))))
    own = [section for section in sections() if page_for(section) == name]
    keys = {field.alias or key for section in own for key, field in section.model_fields.items()}
    assert keys and (keys | set(others)) - words == set()


def test_the_citation_and_the_changelog_name_this_version():
    assert f"\nversion: {fextask.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"\n## {fextask.__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")


def test_the_example_protocols_are_valid(tmp_path):
    examples = re.findall(r"```toml\n(.*?)```", page("protocols.md"), re.S)
    assert examples
    for example in examples:
        (tmp_path / "example.toml").write_text(example)
        assert load_protocol(str(tmp_path / "example.toml")).name == "example"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere_and_the_readme_lists_the_page(path):
    assert path.name == "README.md" or f"({path.relative_to(ROOT).as_posix()})" in PAGES[0].read_text("utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        target = path.parent / file if file else path
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_public_api_is_in_the_manual_and_its_example_runs():
    assert [
        name for name in (*fextask.__all__, *fextask.scoring.__all__) if f"`{name}`" not in page("analysis.md")
    ] == []
    names = {}
    exec(re.search(r"```python\n(.*?)```", page("analysis.md"), re.S)[1], names)
    assert len(names["scores"].query("measure == 'ability'")) == 24


def test_the_example_export_is_simulated_and_scores_as_it_says():
    tables = fextask.load(ROOT / "data" / "example")
    assert tables["sessions"]["simulated"].tolist() == [1] * 4
    again = fextask.scoring.score_sessions(tables["sessions"], tables["witch_trials"])
    assert again["value"].tolist() == pytest.approx(tables["scores"]["value"].tolist(), abs=1e-5, nan_ok=True)


def test_generated_files_are_current():
    for path, content in generated().items():
        assert path.read_text("utf-8") == content, "run scripts/make_docs.py"
