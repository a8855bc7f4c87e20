"""Reads text and tables from files as people, Windows and spreadsheets save them."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from engine.text import gettext as _
from engine.text import listed, quoted

LARGEST_FILE = 2_000_000
ROWS_SEARCHED_FOR_HEADER = 20
SEPARATORS = ",;\t|"

Row = dict[str, str]


class UnreadableFile(ValueError):
    """Carries one line for each fault."""

    def __init__(self, *problems: str) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(LARGEST_FILE + 1))
    except OSError as error:
        raise UnreadableFile(_("It cannot be opened: %s.") % error.strerror) from None


def decode(content: bytes) -> str:
    if len(content) > LARGEST_FILE:
        raise UnreadableFile(_("It is larger than %d MB.") % (LARGEST_FILE // 1_000_000))
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UnreadableFile(_("It is a workbook or an archive. Save it as CSV or plain text."))
    for encoding in _likely_encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return unicodedata.normalize("NFC", text.lstrip("\ufeff").rstrip("\x1a"))
    raise UnreadableFile(_("It is not a text file. Save it as UTF-8."))


def _likely_encodings(content: bytes) -> Sequence[str]:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ["utf-16"]
    if b"\0" in content[:2]:
        return ["utf-16-be" if content[0] == 0 else "utf-16-le"]
    return ["utf-8", "cp1252"]


def read_table(text: str, required: Sequence[str], optional: Sequence[str] = ()) -> list[tuple[int, Row]]:
    """The rows under the header, each with its row number in a spreadsheet and its cells by column.

    The header is the first row that names the required columns, with whichever separator does so.
    """
    closest: set[str] = set()
    for separator in SEPARATORS:
        rows = _rows(text, separator)
        for _number, cells in islice(rows, ROWS_SEARCHED_FOR_HEADER):
            header = [_column_name(cell) for cell in cells]
            found = set(required).intersection(header)
            if len(found) == len(required):
                return _body(rows, header, [*required, *optional])
            closest = max(closest, found, key=len)
    missing = listed(quoted(column) for column in required if column not in closest)
    raise UnreadableFile(_("No header row names all the columns needed. Missing: %s.") % missing)


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, cells in enumerate(
            csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True), start=1
        ):
            if any(cell.strip() for cell in cells):
                yield number, [cell.strip() for cell in cells]
    except csv.Error:
        raise UnreadableFile(
            _("Row %d: a cell is too long, or a quotation mark is not closed.") % (number + 1)
        ) from None


def _column_name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.casefold())


def _body(rows: Iterator[tuple[int, list[str]]], header: list[str], columns: Sequence[str]) -> list[tuple[int, Row]]:
    for column in columns:
        if header.count(column) > 1:
            raise UnreadableFile(_("The header names the column %s twice.") % quoted(column))
    table = []
    for number, cells in rows:
        if any(cells[len(header) :]):
            message = _("Row %d has more cells than the header. Put quotation marks round text with a separator in it.")
            raise UnreadableFile(message % number)
        if [_column_name(cell) for cell in cells] != header:
            named = dict(zip(header, cells, strict=False))
            table.append((number, {column: named.get(column, "") for column in columns}))
    return table
