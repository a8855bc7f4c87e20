"""The cells of a workbook, or of a web page that was saved as one. A small file must not unpack into a huge one."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from html.parser import HTMLParser
from itertools import islice, repeat
from typing import Any

from django.utils.translation import gettext as _

from engine.files import LARGEST_FILE, UnreadableFile

ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
LARGEST_UNPACKED = 10_000_000
MOST_PARTS = 500
MOST_TAGS = 500_000
MOST_SHEETS = 10
MOST_ROWS = 10_000
MOST_COLUMNS = 100

Rows = list[list[str]]
_Sheets = Iterator[tuple[str, Iterable[Iterable[str]]]]
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_PARAGRAPH = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}p"


def sheets_of(content: bytes) -> dict[str, Rows]:
    """By name. Each has at most one row and one column more than the limits, to show that it was cut short."""
    try:
        with warnings.catch_warnings(action="ignore"):
            sheets = _old_excel_sheets(content) if content.startswith(OLD_EXCEL) else _zipped_sheets(content)
            return _bounded(sheets)
    except UnreadableFile:
        raise
    except Exception as error:  # The libraries raise errors of every kind for a damaged file.
        message = _("It is a damaged or locked workbook, or another kind of archive. Save it as CSV.")
        raise UnreadableFile(message) from error


def _bounded(sheets: _Sheets) -> dict[str, Rows]:
    kept: dict[str, Rows] = {}
    size = 0
    for name, rows in islice(sheets, MOST_SHEETS):
        kept[name] = []
        for row in islice(rows, MOST_ROWS + 1):
            cells = list(islice(row, MOST_COLUMNS + 1))
            if (size := size + sum(map(len, cells))) > LARGEST_FILE:
                raise _too_large()
            kept[name].append(cells if any(cells) else [])
    return kept


def _too_large() -> UnreadableFile:
    return UnreadableFile(_("The workbook holds too much. Save the class list alone as CSV."))


def _zipped_sheets(content: bytes) -> _Sheets:
    """The libraries get an unpacked copy, because an archive can lie about the sizes of its parts."""
    unpacked, room, tags = io.BytesIO(), LARGEST_UNPACKED, 0
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(unpacked, "w") as copy:
        if len(archive.infolist()) > MOST_PARTS:
            raise _too_large()
        for part in archive.infolist():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("The other methods cannot be unpacked a little at a time.")
            with archive.open(part) as file:
                data = file.read(room + 1)
            # Parsing costs time and memory by the tag, and a tag can be four bytes.
            room, tags = room - len(data), tags + data.count(b"<")
            if room < 0 or tags > MOST_TAGS:
                raise _too_large()
            copy.writestr(part.filename, data)
        if "content.xml" in copy.namelist():
            return _open_document_sheets(copy.read("content.xml"))
    return _excel_sheets(unpacked)


def _excel_sheets(file: io.BytesIO) -> _Sheets:
    import openpyxl  # Slow to import, and seldom needed.

    book: Any = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some exporters state a wrong size.
            rows = sheet.iter_rows(max_col=MOST_COLUMNS + 1)
            yield (
                sheet.title,
                (["" if cell.value is None else _text(cell.value, cell.number_format) for cell in row] for row in rows),
            )


def _old_excel_sheets(content: bytes) -> _Sheets:
    import xlrd  # Seldom needed.

    book = xlrd.open_workbook(
        file_contents=content, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
    )
    formats = [getattr(book.format_map.get(style.format_key), "format_str", "") for style in book.xf_list]
    for sheet in map(book.sheet_by_index, range(min(book.nsheets, MOST_SHEETS))):
        if not sheet.visibility:
            yield sheet.name, ([_text(cell.value, formats[cell.xf_index]) for cell in row] for row in sheet.get_rows())


def _text(value: object, number_format: str | None) -> str:
    """An id number is shown as the spreadsheet shows it: no ".0", and with the zeros that its format adds."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and number_format and re.fullmatch("0+", number_format):
        return str(value).zfill(len(number_format))
    return str(value)


def _open_document_sheets(content: bytes) -> _Sheets:
    from defusedxml.ElementTree import fromstring  # Seldom needed.

    def cells_of(row: Any) -> Iterator[str]:
        for cell in row:
            text = " ".join("".join(paragraph.itertext()) for paragraph in cell.findall(_PARAGRAPH))
            yield from repeat(text, int(cell.get(f"{_TABLE}number-columns-repeated", 1)))

    def rows_of(table: Any) -> Iterator[list[str]]:
        for row in table.iter(f"{_TABLE}table-row"):
            cells = list(islice(cells_of(row), MOST_COLUMNS + 1))
            yield from repeat(cells, int(row.get(f"{_TABLE}number-rows-repeated", 1)))

    for table in fromstring(content).iter(f"{_TABLE}table"):
        yield table.get(f"{_TABLE}name", ""), rows_of(table)


def rows_in_markup(text: str) -> Rows | None:
    """Registrars' systems export an HTML table, or Excel 2003's XML, and name the file .xls."""
    if not (text.lstrip().startswith("<") and re.search(r"<(\w+:)?table[\s>]", text, re.IGNORECASE)):
        return None
    parser = _TableParser()
    with suppress(AssertionError):  # What HTMLParser raises at a declaration that it does not know.
        parser.feed(text)
        return [[" ".join("".join(pieces).split()) for pieces in row] for row in parser.rows]
    raise UnreadableFile(_("It is a damaged web page. Open it in a spreadsheet, and save it as CSV."))


class _TableParser(HTMLParser):
    """End tags are optional in HTML, so a cell also ends where the next one begins."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[list[str]]] = []
        self.cell: list[str] | None = None
        self.next_column = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.removeprefix("ss:")
        if tag in ("tr", "row"):
            if len(self.rows) > MOST_ROWS:
                raise UnreadableFile(_("It has more than %d rows. Split it into parts.") % MOST_ROWS)
            self.rows.append([])
            self.cell, self.next_column = None, 0
        elif tag in ("td", "th", "cell") and self.rows:
            numbers = {name: int(text) for name, text in attrs if text and re.fullmatch("[0-9]{1,4}", text)}
            row, column = self.rows[-1], numbers.get("ss:index", self.next_column + 1) - 1
            self.next_column = column + numbers.get("colspan", numbers.get("ss:mergeacross", 0) + 1)
            self.cell = []
            if column <= MOST_COLUMNS:
                row += [*repeat([], column - len(row)), self.cell]
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag.removeprefix("ss:") in ("td", "th", "cell", "tr", "row", "table"):
            self.cell = None

    def handle_data(self, data: str) -> None:
        if self.cell is not None:
            self.cell.append(data)
