"""What every result of the lab can give: JSON, tables and a figure."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.charts.style import encode

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Cell = str | int | float | None


class Sheet(NamedTuple):
    """A titled table. Its cells keep their full precision for CSV, and None is an empty one."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    formats: Sequence[str] = ()
    """For readers: a format specification for each column's numbers, such as `.2%`. Empty picks one."""
    note: str = ""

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

    def __str__(self) -> str:
        return "\n\n".join(filter(None, [self.heading(), *map(as_text, self.tables())]))

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        image = encode(self.figure(), "svg").decode()
        tables = "".join(map(_as_html, self.tables()))
        return f"<p>{escape(self.heading())}</p>{tables}{image[image.index('<svg') :]}"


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

    rows = row("th", sheet.columns) + "".join(row("td", cells) for cells in sheet.written())
    return f"<table><caption>{escape(sheet.title)}</caption>{rows}</table><p>{escape(sheet.note)}</p>"
