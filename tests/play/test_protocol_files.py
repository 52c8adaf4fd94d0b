import codecs

import pytest

from fextask.errors import ProtocolError
from fextask.files.protocols import shipped_protocols
from fextask.tasks.games import parse_protocol
from fextask.tasks.protocols import load_protocol

CLEAN = 'name = "mine"\ntitle = "Für Zoë"\n[[block]]\ntrials = 4\ndice = { green = "rolled" }\nfigures = ["fex"]\n'


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("ë", "e\u0308").encode(),
        CLEAN.replace('"rolled"', "\u201crolled\u201d").replace('"fex"', "\u201efex\u201c").encode(),
        CLEAN.replace('"rolled"', "\u2018rolled\u2019").encode("cp1252"),
        CLEAN.replace(" = ", "\u00a0=\u00a0").encode(),
        f"# a comment\n\n{CLEAN}".encode(),
    ],
)
def test_however_it_was_saved_it_is_the_same_protocol(tmp_path, saved):
    (tmp_path / "clean.toml").write_text(CLEAN, "utf-8")
    (tmp_path / "saved.toml").write_bytes(saved)
    loaded = load_protocol(str(tmp_path / "saved.toml"))
    assert (loaded.title, loaded.blocks[0].dice.green) == ("Für Zoë", "rolled")
    assert loaded.digest() == load_protocol(str(tmp_path / "clean.toml")).digest()


def test_curly_quotes_inside_a_string_are_kept(tmp_path):
    (tmp_path / "p.toml").write_text('title = "Ann\u2019s"\n[[block]]\ntrials = 1\nname = \u201ca\u201d', "utf-8")
    assert load_protocol(str(tmp_path / "p.toml")).title == "Ann\u2019s"


BLOCK = "[[block]]\ntrials = 4\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BLOCK + BLOCK + 'dice = { gren = "rolled" }', 'my.toml, block 2: unknown die "gren". Did you mean "green"?'),
        (BLOCK + "dice_sm = 4", 'block 1: unknown key "dice_sm". Did you mean "dice_ms"?'),
        ("[defaults]\ncovr = true\n" + BLOCK, '[defaults]: unknown key "covr". Did you mean "cover"?'),
        ("titel = 'x'\n" + BLOCK, 'unknown key "titel". Did you mean "title"?'),
        (BLOCK + "green = 'rolled'", 'It belongs inside "dice"'),
        (BLOCK + 'figures = ["wich"]', 'figures cannot be "wich". Did you mean "witch"?'),
        (BLOCK + 'response = "two step"', 'Did you mean "two-step"?'),
        (BLOCK + 'figures = ["witch", "fex"]', "two figures need the orange die"),
        (BLOCK + 'dice = { orange = "moon" }', 'would call "fex", who is not on the board'),
        (BLOCK + 'dice = { purple = "out" }', "needs the purple die"),
        (BLOCK + 'figures_appear = "with"', "Set cover = false"),
        (BLOCK + "pips = [1, 7]", "pips is 7, but must be at most 6"),
        (BLOCK + "pips = []", "pips is too short"),
        (BLOCK + "dice_ms = -5", "must be at least 10"),
        (BLOCK + "dice_ms = 1.5", "must be a whole number"),
        (BLOCK + "switch_share = nan", "switch_share is NaN"),
        (BLOCK + "switch_share = 0,5", "line 3: this is not valid TOML"),
        (BLOCK + 'cover = "no"', "true or false"),
        (BLOCK + "trials = 5", "set twice"),
        ("[[block]]\ntrials = 3000\n" * 2, "the limit is 5000"),
        ("orders = [[1, 1]]\n" + BLOCK + BLOCK, "each of the blocks 1 to 2 once"),
        ("format = 2\n" + BLOCK, "Upgrade fextask"),
        ("[block]\ntrials = 1", "double brackets"),
        ("[[block]]", '"trials" is missing'),
        ("", "Add a [[block]] section"),
        ("{\\rtf1 name}", "not plain text"),
        ("a = " + "[" * 5000, "nested too deeply"),
        pytest.param("\n" + "a." * 3000 + "a = 1", "line 2: this key has more than the limit of 16", id="dotted"),
        pytest.param("[" + "“a” . " * 3000 + "a]", "line 1: this key has more than the limit of 16", id="curly"),
        pytest.param("a = " + "{a.a.a.a.a.a.a.a = " * 200 + "1" + "}" * 200, "the limit is 16 levels", id="deep"),
        pytest.param("#" * 300_000, "limit of 256 KB", id="too large"),
    ],
)
def test_a_fault_is_explained_before_any_window_opens(fextask, tmp_path, text, message):
    path = tmp_path / "my.toml"
    path.write_text(text)
    assert message in fextask("protocol", "check", path, refused=True)
    assert message in fextask("run", path, "--guest", refused=True)


def test_every_fault_is_reported_at_once(fextask, tmp_path):
    (tmp_path / "p.toml").write_text(BLOCK + "gap = 1\n" + BLOCK + "pips = [0]")
    assert len(fextask("protocol", "check", tmp_path / "p.toml", refused=True).splitlines()) == 2


def test_a_mistyped_name_gets_the_near_match(fextask):
    assert 'Did you mean "witch-switch"?' in fextask("protocol", "show", "witch-swich", refused=True)


@pytest.mark.parametrize("name", shipped_protocols())
def test_shipped_protocols_check_and_are_named_as_their_files(fextask, name):
    assert fextask("protocol", "check", name).startswith(f"{name} is valid")


def test_a_new_protocol_is_a_commented_copy_that_overwrites_nothing(fextask, tmp_path):
    path = tmp_path / "my rules.toml"
    fextask("protocol", "new", path)
    path.write_text(path.read_text().replace('green = "out"', 'green = "rolled"'))
    assert "# " in path.read_text()
    assert "my rules is valid" in fextask("protocol", "check", path)
    assert "already exists" in fextask("protocol", "new", path, refused=True)
    assert load_protocol(str(path)).blocks[0].dice.green == "rolled"


def test_defaults_that_would_multiply_past_the_limit_are_refused():
    with pytest.raises(ProtocolError, match="repeated in each block"):
        parse_protocol({"defaults": dict.fromkeys(map(str, range(500)), 1), "block": [{}] * 100}, "big")
