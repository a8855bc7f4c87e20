"""Writes CSV in which no cell can become a formula."""

import csv
import io
from collections.abc import Iterable, Iterator

BYTE_ORDER_MARK = "\ufeff"
"""Without it at the start, Excel misreads accents."""

_FORMULA_STARTS = tuple("=+-@＝＋－＠")  # noqa: RUF001 - Some spreadsheets take the full-width signs too.
_PIECE = 64 * 1024


def as_text(cell: object) -> object:
    """Numbers stay numbers. Text that a spreadsheet would run gets a leading apostrophe."""
    if isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))):
        return f"'{cell}"
    return cell


def csv_pieces(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """The file a piece at a time, so that a long one needs little memory. None is an empty cell."""
    buffer = io.StringIO()
    # Quoting all text keeps a cell whole in a spreadsheet that splits on semicolons too.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(map(as_text, row))
        if buffer.tell() >= _PIECE:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()
