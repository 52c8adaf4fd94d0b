"""A table of exact trials beside a protocol."""

import openpyxl
import pytest

from fextask.errors import FextaskError
from fextask.studies.plan.locking import add_plan
from fextask.tasks.protocols import load_protocol
from tests.support.playing import play, trials
from tests.support.witch import planned

PROTOCOL = """
greet = false
[[block]]
figures = ["witch", "fex"]
dice = { green = "rolled", blue = "rolled", orange = "rolled" }
teach = "none"
response = "cauldron"
trial_list = "trials.csv"
"""
TABLE = """condition,figure,pips,arrow,look,start_square,start_facing,delay_ms,distractor,notes
=1+1,witch,3,cw,face,0,ccw,500,no,easy
$häufig,fex,2,ccw,hat,7,ccw,3000,yes,
=1+1,fex,6,cw,face,4,cw,1200,,
"""
COLUMNS = ("condition", "figure", "pips", "arrow", "look", "start_square", "start_facing", "planned_delay_ms")


@pytest.fixture
def load(tmp_path):
    def written(table=TABLE, more="", encoding="utf-8"):
        (tmp_path / "trials.csv").write_text(table, encoding)
        (tmp_path / "mine.toml").write_text(PROTOCOL + more)
        return load_protocol(str(tmp_path / "mine.toml"))

    return written


def test_the_trials_are_played_as_listed_and_nothing_is_evaluated(db, load):
    _, session = play(db, load())
    assert trials(db, session, *COLUMNS, "distractor", "transition", "target_cauldron") == [
        ("=1+1", "witch", 3, "cw", "face", 0, "ccw", 500, 0, None, 3),
        ("$häufig", "fex", 2, "ccw", "hat", 7, "ccw", 3000, 1, "switch", 8),
        ("=1+1", "fex", 6, "cw", "face", 4, "cw", 1200, 0, "repeat", 7),
    ]


def test_the_hash_follows_the_trials_and_not_how_they_were_saved(load, tmp_path):
    clean = load().digest()
    german = "Versuchsplan\n\n" + TABLE.replace(",", ";").replace("yes", "WAHR").replace(";500;", ";500,0;")
    assert (
        load(german.replace("witch", "Witch").replace("start_square", "Start square"), encoding="cp1252").digest()
        == clean
    )
    assert load(TABLE.replace("3000", "3001")).digest() != clean
    book = openpyxl.Workbook()
    for line in TABLE.splitlines():
        book.active.append([int(cell) if cell.isdigit() else cell.replace("=", "'=") for cell in line.split(",")])
    book.save(tmp_path / "trials.xlsx")
    (tmp_path / "mine.toml").write_text(PROTOCOL.replace(".csv", ".xlsx"))
    assert load_protocol(str(tmp_path / "mine.toml")).digest() == clean


def test_a_list_is_repeated_and_shuffled_and_the_seed_draws_the_rest(load):
    plan = load("pips\n1\n2\n3\n4\n", "trials = 12\nshuffle = true")
    orders = {tuple(each["pips"] for each in planned(plan, seed)) for seed in range(4)}
    assert len(orders) > 1 and all(sorted(order[n : n + 4]) == [1, 2, 3, 4] for order in orders for n in (0, 4, 8))
    assert sorted(each["figure"] for each in planned(plan)) == ["fex"] * 6 + ["witch"] * 6


def test_it_travels_with_a_study(db, load, tmp_path):
    plan = load()
    (tmp_path / "study.toml").write_text(
        'sites = ["a"]\narms = ["x", "y"]\n[[visit]]\nname = "v"\nday = 0\nprotocols = ["mine.toml"]'
    )
    study, _ = add_plan(db, tmp_path / "study.toml")
    (tmp_path / "trials.csv").unlink()
    assert study.protocol("mine").digest() == plan.digest() and planned(study.protocol("mine")) == planned(plan)


@pytest.mark.parametrize(
    ("table", "more", "cause"),
    [
        ("pips,dely_ms\n1,500", "", 'unknown column "dely_ms". Did you mean "delay_ms"'),
        ("pips\n1\n7", "", "line 3: pips is 7"),
        ("pips,delay_ms\n1,$thisN*2", "", "line 2: .* is not a number"),
        ("pips,delay_ms\n1,0.5", "", "line 2: delay_ms is 0.5, but must be a whole number"),
        ("pips,figure\n1,wich", "", 'line 2: figure cannot be "wich". Did you mean "witch"'),
        ("pips,distractor,delay_ms\n1,yes,0", "", "listed trial 1: a distractor fills the delay"),
        ("start_square,other_square\n3,3", "", "other_square needs a start_square that differs"),
        ("condition\nb", '[[block.condition]]\nname = "a"', "its condition must be one of: a"),
        ("figure\nfex", 'movers = ["witch"]', "so does movers"),
        ("pips\n1\n2", "trials = 5", "5 trials cannot hold 2 listed trials"),
        ("pips\n" + "1\n" * 5001, "", "the limit is 5000"),
    ],
    ids=range(11),
)
def test_a_faulty_list_is_refused_with_its_cause(load, table, more, cause):
    with pytest.raises(FextaskError, match=cause):
        load(table, more)


@pytest.mark.parametrize("name", ["../trials.csv", "/trials.csv", "C:/trials.csv"])
def test_the_list_must_be_beside_the_protocol(tmp_path, name):
    (tmp_path / "mine.toml").write_text(PROTOCOL.replace("trials.csv", name))
    with pytest.raises(FextaskError, match="own folder"):
        load_protocol(str(tmp_path / "mine.toml"))


def test_spaces_and_remarks_as_typed_change_nothing_and_an_unclear_number_has_a_remedy(tmp_path):
    def loaded(table):
        (tmp_path / "list.csv").write_text(table, encoding="utf-8")
        (tmp_path / "p.toml").write_text('[[block]]\ntrial_list = "list.csv"\n')
        return load_protocol(str(tmp_path / "p.toml"))

    typed = loaded("condition,delay_ms,Remarks\nlong\u00a0one,3000,x\n")
    assert typed.digest() == loaded("condition,delay_ms\nlong one,3000\n").digest()
    with pytest.raises(FextaskError, match=r"could be 3000 or 3\. Write it in plain digits"):
        loaded('condition,delay_ms\nlong,"3,000"\n')


def listed(loaded):
    return [trial.model_dump(exclude_none=True) for trial in loaded.blocks[0].listed]


@pytest.mark.parametrize(
    "table",
    [
        "pips,condition,notes\n,,easy first\n1,a,\n,,then hard\n5,b,average\n",
        "pips,condition\nEasy ones:,\n1,a\n,now the hard ones\n5,b\n6,Total\n",
        "pips,condition,Bemerkung\n1,a,\n5,b,\n6,,Summe\n",
        ",pips,condition\n0,1.0,a\n1,5.0,b\nTotal,6,\n",
        "condition,pips\na,1\n====\nb,5\n",
        "X,pips,condition\n1,1,a\n2,5,b\n",
    ],
)
def test_notes_totals_and_row_numbers_are_no_trials(load, table):
    assert listed(load(table)) == [{"pips": 1, "condition": "a"}, {"pips": 5, "condition": "b"}]


def test_lists_from_r_and_pandas(load, fextask, tmp_path):
    table = '"","condition","arrow","distractor"\n"1","none","cw",1.0\n"2",NA,NA,NA\n"3","x",-9,0.0\n'
    assert listed(load(table, "trial_list_missing = [-9]")) == [
        {"condition": "none", "arrow": "cw", "distractor": True},
        {},
        {"condition": "x", "distractor": False},
    ]
    assert 'Read as missing under "arrow": "-9" (1 cell), "NA"' in fextask("protocol", "check", tmp_path / "mine.toml")


def test_merged_cells_fill_all_their_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [["delay_ms", "pips"], [1000, 1], [None, 2], ["The long ones"], [4000, 3], [None, 4]]:
        book.active.append(row)
    for cells in ("A2:A3", "A4:B4", "A5:A6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "trials.xlsx")
    (tmp_path / "mine.toml").write_text(PROTOCOL.replace(".csv", ".xlsx"))
    assert [each["delay_ms"] for each in listed(load_protocol(str(tmp_path / "mine.toml")))] == [1000, 1000, 4000, 4000]


def test_blocks_that_share_a_list_are_counted_before_any_is_checked(tmp_path, monkeypatch):
    monkeypatch.setattr("fextask.tasks.protocols.parse_protocol", lambda *_: pytest.fail("checked first"))
    (tmp_path / "trials.csv").write_text("pips\n1\n2\n3\n")
    (tmp_path / "mine.toml").write_text('[defaults]\ntrial_list = "trials.csv"\n' + "[[block]]\n" * 2000)
    with pytest.raises(FextaskError, match="more than the limit of 5000 trials"):
        load_protocol(str(tmp_path / "mine.toml"))
