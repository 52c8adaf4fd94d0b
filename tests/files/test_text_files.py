from pathlib import Path

import pytest

from fextask.errors import FextaskError
from fextask.files.text import plain_text

WESTERN = ["id,name\n1,Zoë\n", "id;name\n7;Åsa\n8;Weiß\n", 'title = "€5"\n', "id\tname\n1\tO\u2019Neil\n", "a\n"]
# Guessing by statistics takes the first two for Windows-1252.
OTHERS = [
    "id,name\n992,Иван\n628,Søren\n",
    "id;name\n449;Ñandú\n556;Иван\n434;Nguyễn\n",
    "id\tname\n1\t李雷\n2\tمحمد\n",
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16"]


@pytest.mark.parametrize(("texts", "encodings"), [(WESTERN, [*UNICODE, "cp1252"]), (OTHERS, UNICODE)])
def test_short_files_are_read_in_every_supported_encoding(texts, encodings):
    for text in texts:
        for encoding in encodings:
            assert plain_text(text.replace("\n", "\r\n").encode(encoding), Path("f")) == text, encoding


def test_a_named_encoding():
    assert plain_text(b"\xa3ukasz\r\n", Path("f"), "cp1250") == "Łukasz\n"
    for encoding, cause in (("utf-8", "not in the encoding utf-8"), ("polish", "no encoding"), ("hex", "no encoding")):
        with pytest.raises(FextaskError, match=cause):
            plain_text(b"\xa3ukasz", Path("f"), encoding)


def test_an_empty_file_is_empty_text_and_a_picture_is_refused():
    assert plain_text(b"", Path("f")) == ""
    with pytest.raises(FextaskError, match="not plain text"):
        plain_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", Path("f"))


def test_utf_16_without_its_mark_has_to_be_named():
    with pytest.raises(FextaskError, match=r"Save it as plain text \(UTF-8\)"):
        plain_text("id\n".encode("utf-16-le"), Path("f"))
    assert plain_text("id\n".encode("utf-16-le"), Path("f"), "utf-16-le") == "id\n"
