"""Courses as files that people copy and type."""

import pytest

from fextask.children.courses.design import comparisons
from fextask.children.courses.files import load_course, own_path, shipped_courses
from fextask.errors import FextaskError
from fextask.store.backup import own_files

VISIT = '[[visit]]\nname = "one"\nprotocols = ["witch-probe"]\n'


@pytest.mark.parametrize("name", shipped_courses())
def test_everything_that_a_shipped_course_measures_is_compared(name):
    assert [(each.protocol, each.before, each.after) for each in comparisons(load_course(name))] == [
        ("witch-assess", 1, 1),
        ("witch-probe", 5, 7),
        ("sides-assess", 4, 3),
        ("span-assess", 4, 3),
    ]


def test_a_copy_takes_its_files_name_and_is_checked(fextask, tmp_path):
    fextask("course", "new", tmp_path / "spring", "--from", "with-tablet")
    assert load_course(str(tmp_path / "spring.toml")).course.name == "spring"
    assert fextask("course", "list").split()[0] == "weekly"
    assert "days_a_week = 3" in fextask("course", "show", "with-tablet")
    (tmp_path / "short.toml").write_text(VISIT.replace("witch-probe", "sides-assess"))
    printed = " ".join(fextask("course", "check", tmp_path / "short.toml").split())
    assert "short is valid" in printed and "no session comes after treatment" in printed


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (VISIT.replace("witch-probe", "witch-prob"), 'visit "one": .*Did you mean "witch-probe"'),
        (VISIT.replace("witch-probe", "soup-dyad"), "is for 2 players"),
        (VISIT.replace('"]', '", "witch-probe"]'), "there twice"),
        (VISIT * 2, 'the visit "one" is there twice'),
        (VISIT + 'phase = "Baseline"', 'Did you mean "baseline"'),
        (VISIT + "repeat = 501", "at most 500"),
        (VISIT + "day = 3", 'unknown key "day"'),
        (VISIT.replace("[[visit]]", "[visit]"), "double brackets"),
        (VISIT + '[practice]\nprotocol = "witch-probe"', "not for training"),
        ('title = "empty"', r"Add a \[\[visit]] section"),
    ],
)
def test_a_fault_is_named(tmp_path, text, said):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(FextaskError, match=said):
        load_course(str(tmp_path / "own.toml"))


def test_a_backup_carries_the_users_own(fextask):
    fextask("course", "new", own_path("spring"))
    assert [path.as_posix() for path in own_files.read_all()] == ["courses/spring.toml"]
