"""What kind of file this is, by its content. Its name often says otherwise, as when a web page is saved as .xls."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

from fextask.errors import FextaskError
from fextask.files.tables.rows import MAX_UNPACKED_MB, Row

SAVE_AGAIN = "Save the table as CSV or as an .xlsx workbook with no password, and try again."
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_BY_FIRST_BYTES = {
    rb"%PDF": "a PDF document",
    rb"\{\\rtf": "a word processor's document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\x00": "a Stata file",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": "a SAS file",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|RD[XA][23]\n": "a compressed file, or one of R's own",
    rb"SQLite format 3|.{4}Standard (Jet|ACE) DB": "a database",
    rb"PAR1\x15": "a Parquet file",
}
_BY_FIRST_TEXT = {
    r"<\?xml.*urn:schemas-microsoft-com:office:spreadsheet": "a workbook in Excel's XML format of 2003",
    r"MIME-Version:|<.*\b(html|table|body|meta)\b": "a web page (HTML), whatever its name says",
    r"<\?xml": "an XML file",
    r'\[\s*\{\s*"|\{\s*"[^"]*"\s*:': "a JSON file",
}
_BY_PART = {
    "word/document.xml": "a Word document",
    "ppt/presentation.xml": "a PowerPoint presentation",
    "xl/workbook.bin": "a binary workbook (.xlsb)",
    "Index/Document.iwa": "a file of Apple's Numbers or Pages",
    "content.xml": "a LibreOffice document, and no spreadsheet",
}
_BY_STREAM = {"EncryptedPackage": "a workbook with a password", "WordDocument": "a Word document"}

Reader = Callable[[bytes], dict[str, list[Row]]]


def reader_for(raw: bytes, path: Path) -> Reader | None:
    """None for what may be text. A reader is imported only when it is needed, since each brings a large library."""
    if raw.startswith(_ZIP):
        return _zip_reader(raw, path)
    if raw.startswith(_OLD_OFFICE):
        for stream, kind in _BY_STREAM.items():
            if stream.encode("utf-16-le") in raw:
                raise _not_read(path, kind)
        from fextask.files.tables.formats import xls

        return xls.read_sheets
    if raw.startswith((b"$FL2", b"$FL3")):
        from fextask.files.tables.formats import sav

        return sav.read_sheets
    for signature, kind in _BY_FIRST_BYTES.items():
        if re.match(signature, raw, re.DOTALL):
            raise _not_read(path, kind)
    return None


def refuse_markup(text: str, path: Path) -> None:
    for signature, kind in _BY_FIRST_TEXT.items():
        if re.match(signature, text[:2000].lstrip(), re.DOTALL | re.IGNORECASE):
            raise _not_read(path, kind)


def _zip_reader(raw: bytes, path: Path) -> Reader:
    with ZipFile(io.BytesIO(raw)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
            raise FextaskError(
                f"{path} unpacks to more than the limit of {MAX_UNPACKED_MB} MB. "
                "Remove the rows and sheets that are not needed, or split it."
            )
        parts = set(archive.namelist())
        is_ods = "mimetype" in parts and b"spreadsheet" in archive.read("mimetype")
    if is_ods:
        from fextask.files.tables.formats import ods

        return ods.read_sheets
    for part, kind in _BY_PART.items():
        if part in parts:
            raise _not_read(path, kind)
    if "[Content_Types].xml" not in parts:
        raise FextaskError(f"{path} is a ZIP archive. Unpack it, and import the table that is in it.")
    from fextask.files.tables.formats import xlsx

    return xlsx.read_sheets


def _not_read(path: Path, kind: str) -> FextaskError:
    return FextaskError(f"{path} is {kind}. Open it in Excel or in the program that made it. {SAVE_AGAIN}")
