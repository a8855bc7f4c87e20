"""Reads text and tables from files as people, Windows and spreadsheets save them."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO, cast

from engine.text import gettext as _
from engine.text import listed, quoted

LARGEST_FILE = 2_000_000
ROWS_SEARCHED_FOR_HEADER = 20
SEPARATORS = ",;\t|"
_ARCHIVES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")

Row = dict[str, str]
# A row's number in a spreadsheet, and its cells.
Line = tuple[int, list[str]]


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
    if content.startswith(_ARCHIVES):
        raise UnreadableFile(_("It is a workbook or an archive. Save it as CSV or plain text."))
    with suppress(UnicodeDecodeError):
        wide = _wide_encoding(content)
        text = content.decode(wide) if wide else _decode_narrow(content.removeprefix(codecs.BOM_UTF8))
        if "\0" not in text:
            return unicodedata.normalize("NFC", text.lstrip("\ufeff").rstrip("\x1a"))
    raise UnreadableFile(_("It is not a text file. Save it as UTF-8."))


@contextmanager
def streamed(file: BinaryIO) -> Iterator[TextIO]:
    """Text of any length, for tables whose cells that matter are ASCII. Letters in older encodings are lost."""
    # A second buffer round a pipe would hold its lines back until that buffer was full.
    buffered = file if isinstance(file, io.BufferedReader) else io.BufferedReader(cast(io.RawIOBase, file))
    start = buffered.peek(4)[:4]
    encoding = _wide_encoding(start) or "utf-8-sig"
    if start.startswith(_ARCHIVES):
        raise UnreadableFile(_("It is a workbook or an archive. Save it as CSV or plain text."))
    text = io.TextIOWrapper(buffered, encoding, errors="replace")
    try:
        yield text
    finally:  # The caller's file stays open.
        text.detach()
        if buffered is not file:
            buffered.detach()


def _wide_encoding(content: bytes) -> str | None:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in content[:2]:
        return "utf-16-be" if content[0] == 0 else "utf-16-le"
    return None


def _decode_narrow(content: bytes) -> str:
    """Line by line, as rows added to a UTF-8 file by an older program are in that program's encoding."""
    lines = content.splitlines(keepends=True)
    older = {line for line in lines if line.decode(errors="ignore").encode() != line}
    encoding = _older_encoding(b"".join(older))
    return "".join(line.decode(encoding if line in older else "utf-8") for line in lines)


def _older_encoding(content: bytes) -> str:
    """Windows' or the Macintosh's, whichever spells likelier words."""
    # Western words never have so many accents in a row; Cyrillic, Greek or Chinese in an older encoding do.
    if re.search(rb"[\x80-\xff]{4}", content) and b"\0" not in content:
        raise UnreadableFile(_("Its letters are in an encoding that cannot be told from others. Save it as UTF-8."))
    return min(("cp1252", "mac_roman"), key=lambda encoding: _oddities(content.decode(encoding, errors="replace")))


def _oddities(text: str) -> int:
    """Count the capitals and signs that turn up inside words when text is read in the wrong encoding."""
    return text.count("\ufffd") + sum(
        (letter.isupper() and before.islower()) or not (letter.isalpha() or letter in "’”–—…\xa0")
        for before, letter in pairwise(text)
        if before.isalpha() and not letter.isascii()
    )


class Header(NamedTuple):
    number: int
    headings: list[str]
    separator: str


def find_header(text: str, merit: Callable[[list[str]], int]) -> Header | None:
    """The row near the top, split by whichever separator, whose cells have the most merit as headings, if any has."""
    candidates = []
    for separator in SEPARATORS:
        # Quotation marks can seem unbalanced under the wrong separator. Under the right one, `rows_under` says so.
        with suppress(UnreadableFile):
            for number, cells in islice(split_rows(text, separator), ROWS_SEARCHED_FOR_HEADER):
                candidates.append(Header(number, cells, separator))
    best = max(candidates, key=lambda row: (merit(row.headings), -row.number, len(row.headings)), default=None)
    return best if best and merit(best.headings) else None


def rows_under(header: Header, text: str) -> list[Line]:
    """Without empty rows, or the header where it is repeated."""
    names = _column_names(header.headings)
    return [
        (number, cells)
        for number, cells in split_rows(text, header.separator)
        if number > header.number and _column_names(cells) != names
    ]


def overflow(header: Header, number: int, cells: list[str]) -> str | None:
    """The fault of a row that is wider than its header."""
    if not any(cells[len(header.headings) :]):
        return None
    return _("Row %d has more cells than the header. Put quotation marks round text with a separator in it.") % number


def split_rows(text: str, separator: str) -> Iterator[Line]:
    """The rows that are not empty."""
    # A quotation mark that is never closed swallows this last line, with all the rows before it.
    end = "\0"
    reader = csv.reader(chain(io.StringIO(text, newline=""), [end]), delimiter=separator, skipinitialspace=True)
    number = 1
    with suppress(csv.Error):
        for cells in reader:
            if cells == [end]:
                return
            if cells and cells[-1].endswith(end):
                break
            if any(cell.strip() for cell in cells):
                yield number, [cell.strip() for cell in cells]
            number += 1
    raise UnreadableFile(_("Row %d: a cell is too long, or a quotation mark is not closed.") % number)


def read_table(text: str, required: Sequence[str], optional: Sequence[str] = ()) -> list[tuple[int, Row]]:
    """The rows under the header that names the required columns, each with its number and its cells by column."""
    header = find_header(text, lambda cells: len(set(required).intersection(_column_names(cells))))
    names = _column_names(header.headings) if header else []
    missing = [quoted(column) for column in required if column not in names]
    if missing or not header:
        raise UnreadableFile(_("No header row names all the columns needed. Missing: %s.") % listed(missing))
    columns = [*required, *optional]
    for column in columns:
        if names.count(column) > 1:
            raise UnreadableFile(_("The header names the column %s twice.") % quoted(column))
    table = []
    for number, cells in rows_under(header, text):
        if fault := overflow(header, number, cells):
            raise UnreadableFile(fault)
        named = dict(zip(names, cells, strict=False))
        table.append((number, {column: named.get(column, "") for column in columns}))
    return table


def _column_names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s_-]+", "_", cell.casefold()) for cell in cells]
