"""What every result of the lab can give: JSON, tables, a data frame and a figure."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.charts.style import encode
from engine.lab.errors import LabError
from engine.text import quoted

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

Cell = str | int | float | None


class Sheet(NamedTuple):
    """A titled table. Its cells keep their full precision for CSV, and None is an empty one."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    formats: Sequence[str] = ()
    """For readers: a format specification for each column's numbers, such as `.2%`. Empty picks one."""
    note: str = ""
    most_shown: int | None = None
    """If it has more rows, a printed report only says how to ask for it."""

    def pointer(self) -> str:
        """What stands in its place, if it is too long."""
        if self.most_shown is None or len(self.rows) <= self.most_shown:
            return ""
        return f'{self.title}: {len(self.rows):,} rows. Ask with --table "{self.title}" or to_frame("{self.title}").'

    def written(self) -> list[list[str]]:
        """The rows as a reader sees them."""
        formats = [*self.formats, *[""] * len(self.columns)]
        return [[_written(cell, spec) for cell, spec in zip(row, formats, strict=False)] for row in self.rows]

    def is_numeric(self, column: int) -> bool:
        return not any(isinstance(row[column], str) for row in self.rows)


class Report(ABC):
    @abstractmethod
    def as_json(self) -> dict[str, Any]:
        """Plain JSON, with no NaN. It does not depend on the clock or on the number of workers."""

    @abstractmethod
    def tables(self) -> Sequence[Sheet]:
        """The most important first: `--csv` writes that one."""

    @abstractmethod
    def figure(self) -> "Figure":
        """Drawn within `engine.charts.style.house_style`."""

    def heading(self) -> str:
        """A line above the tables that says what was played."""
        return ""

    def table(self, title: str = "") -> Sheet | None:
        """The first whose title starts so."""
        return next((sheet for sheet in self.tables() if sheet.title.casefold().startswith(title.casefold())), None)

    def to_frame(self, table: str = "") -> "DataFrame":
        """The first table, or the one whose title starts with `table`, as a pandas DataFrame at full precision."""
        try:
            import pandas
        except ImportError:
            raise LabError("to_frame() needs pandas, which is the extra `pandas`. Try: pip install pandas") from None
        if (sheet := self.table(table)) is None:
            titles = ", ".join(quoted(one.title, 80) for one in self.tables())
            raise LabError(f"No table has a title that starts with {quoted(table)}. The tables are: {titles}.")
        frame = pandas.DataFrame([list(row) for row in sheet.rows], columns=list(sheet.columns))
        for column in filter(sheet.is_numeric, range(len(sheet.columns))):
            frame.isetitem(column, pandas.to_numeric(frame.iloc[:, column]).to_numpy())  # It may be all None.
        return frame

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [self.heading(), *(one.pointer() or as_text(one) for one in self.tables())]))

    def _repr_html_(self) -> str:
        """What a notebook shows. The figure needs the extra `charts`."""
        image = encode(self.figure(), "svg").decode() if find_spec("matplotlib") else ""
        tables = "".join(map(_as_html, self.tables()))
        return f"<p>{escape(self.heading())}</p>{tables}{image[image.find('<svg') :]}"


def _written(cell: Cell, spec: str) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return format(cell, spec or ("," if isinstance(cell, int) else "z,.2f"))


def as_text(sheet: Sheet) -> str:
    """Never wrapped or cut short, so that no digit is lost in a narrow terminal or a pipe."""
    rows = [list(sheet.columns), *sheet.written()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    pads = [str.rjust if sheet.is_numeric(column) else str.ljust for column in range(len(widths))]
    lines = ["  ".join(pad(cell, width) for cell, width, pad in zip(row, widths, pads, strict=True)) for row in rows]
    return "\n".join(line.rstrip() for line in [sheet.title, *lines, sheet.note] if line)


def _as_html(sheet: Sheet) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    if pointer := sheet.pointer():
        return f"<p>{escape(pointer)}</p>"
    rows = row("th", sheet.columns) + "".join(row("td", cells) for cells in sheet.written())
    return f"<table><caption>{escape(sheet.title)}</caption>{rows}</table><p>{escape(sheet.note)}</p>"
