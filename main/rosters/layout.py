"""Finds a roster's table and says which column is which: by the instructor's word, by heading, or by what it holds."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from django.utils.translation import gettext as _

from engine.files import ROWS_SEARCHED_FOR_HEADER, SEPARATORS, Line, UnreadableFile
from engine.text import listed, quoted
from main.rosters.columns import NAMES, SIGN_IN, Column, column_of, letters, merit
from main.rosters.lists import is_list
from main.rosters.standing import is_in_class, standing_column
from main.rosters.students import as_address, as_username, is_address, is_username, tidy

MOST_ROWS = 10_000
MOST_LINES = 50_000
MOST_ADDRESSES = 30_000
MOST_COLUMNS = 2000
ROWS_SAMPLED = 50
LONGEST_STANDING = 60

_NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[ ,.'’-])*")
# In order of preference. Sakai heads its usernames "Student ID", and Brightspace may give only its own number.
_STAND_INS = ("orgdefinedid", "userid", "studentid", "id")

Standing = tuple[int, str]
"""A role or a status: its column's position, and its text."""


@dataclass(frozen=True)
class Choices:
    """What the instructor has said about a roster."""

    encoding: str = ""
    header_row: int | None = None
    """0 if it has no header."""
    columns: dict[int, Column | None] = field(default_factory=dict)
    """By position. None is a column not to read."""
    standings: dict[Standing, bool] = field(default_factory=dict)
    """Whether those who have it are in the class."""
    sheet: str = ""


@dataclass
class Layout:
    header_row: int
    headings: list[str]
    above: list[Line]
    rows: list[Line]
    """A row with a quotation mark that is not closed has no cells."""
    found: list[Column | None] = field(default_factory=list)
    """What each column is, but for the instructor's choices."""
    columns: list[Column | None] = field(default_factory=list)
    standings: dict[Standing, bool | None] = field(default_factory=dict)
    """All that the rows have, and whether each is in the class. None if that is not known."""
    doubts: list[str] = field(default_factory=list)

    def label(self, index: int) -> str:
        return quoted(self.headings[index]) if self.headings[index] else _("column %d") % (index + 1)

    def sample(self, index: int) -> list[str]:
        return [text for _number, cells in self.rows[:ROWS_SAMPLED] if (text := cell(cells, index))]

    def standings_in(self, cells: list[str]) -> list[Standing]:
        kinds = enumerate(self.columns[: len(cells)])
        texts = [(index, cell(cells, index)) for index, kind in kinds if kind in (Column.ROLE, Column.STATUS)]
        return [(index, text[:LONGEST_STANDING].strip()) for index, text in texts if text]

    def in_words(self, standing: Standing) -> str:
        index, text = standing
        return f"{self.headings[index]}: {text}".removeprefix(": ")


def cell(cells: list[str], index: int) -> str:
    """Some exporters write ="0070", so that a spreadsheet keeps the zeros, and a dash for nothing."""
    text = cells[index] if index < len(cells) else ""
    formula = re.fullmatch(r'="([^"]*)"', text)
    return "" if text == "-" else tidy(formula[1] if formula else text)


def layout_of(text: str, choices: Choices) -> Layout | None:
    """None for a bare list."""
    if text.count("@") > MOST_ADDRESSES:
        raise UnreadableFile(_("It has more than %d addresses. Split it into parts.") % MOST_ADDRESSES)
    tops = {separator: list(islice(_rows(text, separator), ROWS_SEARCHED_FOR_HEADER)) for separator in SEPARATORS}
    merits = [
        (merit(cells), -number, len(cells), separator)
        for separator, top in tops.items()
        for number, cells in top
        # "student", some way down a bare list, is a username.
        if number == 1 or len(cells) > 1 or (cells and column_of(cells[0]) in SIGN_IN)
    ]
    best, minus_number, width, separator = max(merits, key=lambda found: found[:3], default=(0, 0, 0, ","))
    header_row = -minus_number
    if best < 2:
        if not best and choices.header_row is None and is_list(text):
            return None
        separator = max(tops, key=lambda separator: _usual_width(tops[separator]))
        if not best or width < _usual_width(tops[separator])[1]:
            header_row = _likeliest_header(tops[separator])
    if choices.header_row is not None:
        header_row = choices.header_row

    rows = list(islice(_rows(text, separator), MOST_ROWS + ROWS_SEARCHED_FOR_HEADER + 1))
    headings = [tidy(heading) for heading in dict(rows).get(header_row, [])]
    plain = _plain(headings)
    under = [
        (number, cells) for number, cells in rows if number > header_row and not (plain and _plain(cells) == plain)
    ]
    if len(under) > MOST_ROWS or len(rows) > MOST_ROWS + ROWS_SEARCHED_FOR_HEADER:
        raise UnreadableFile(_("It has more than %d rows. Split it into parts.") % MOST_ROWS)
    headings = headings or [""] * max((len(cells) for _number, cells in under), default=0)
    if len(headings) > MOST_COLUMNS:
        raise UnreadableFile(_("It has too many columns. Keep only those that say who the students are."))
    layout = Layout(header_row, headings, [row for row in rows if row[0] < header_row], under)
    _name_columns(layout, choices.columns)
    for index, words in dict.fromkeys(one for _number, cells in under for one in layout.standings_in(cells)):
        layout.standings[index, words] = choices.standings.get((index, words), is_in_class(headings[index], words))
    return layout


def _plain(cells: list[str]) -> list[str]:
    return [text.casefold() for text in cells if text]


def _rows(text: str, separator: str) -> Iterator[Line]:
    """Those that are not empty. A quotation mark that is never closed spoils only its own row."""
    lines = io.StringIO(text, newline="").readlines()
    if len(lines) > MOST_LINES:
        raise UnreadableFile(_("It has more than %d lines, counting empty ones. Split it into parts.") % MOST_LINES)
    start = number = 0
    while start < len(lines):
        number += 1
        # A cell may hold line breaks, but not more of them than this.
        candidates = lines[start : start + 50]
        reader = csv.reader(candidates, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells: list[str] | None = next(reader)
            start += reader.line_num
        except csv.Error:
            cells = _loosely(lines[start], separator)
            start += 1
        if cells is None:
            yield number, []
        elif any(text.strip() for text in cells):
            yield number, [text.strip() for text in cells]


def _loosely(line: str, separator: str) -> list[str] | None:
    """Allows text after a closing quotation mark, such as a space."""
    try:
        return None if line.count('"') % 2 else next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return None


def _usual_width(rows: list[Line]) -> tuple[int, int]:
    """How many rows have the commonest width above one, and that width."""
    widths = Counter(len(cells) for _number, cells in rows if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 1))


def _likeliest_header(rows: list[Line]) -> int:
    """Where no heading is known: the fullest row above the first address, if it heads that address's column."""
    for position, (_number, cells) in enumerate(rows):
        for index, text in enumerate(cells):
            if is_address(as_address(text)):
                above = [row for row in rows[:position] if cell(row[1], index)]
                return max(above, key=lambda row: len(_plain(row[1])), default=(0, []))[0]
    return max(rows, key=lambda row: len(_plain(row[1])), default=(0, []))[0]


def _name_columns(layout: Layout, chosen: dict[int, Column | None]) -> None:
    layout.found = [column_of(heading) for heading in layout.headings]
    guesses = _guess_sign_in(layout) if SIGN_IN.isdisjoint(layout.found) else {}
    for index, column in guesses.items():
        layout.found[index] = column
    if NAMES.isdisjoint(layout.found):
        guesses |= _guess_names(layout)
    guesses = _guess_standings(layout) | guesses
    layout.found = [guesses.get(index, column) for index, column in enumerate(layout.found)]
    # A column that the instructor names replaces those that were taken for the same thing.
    replaced = {column for index, column in chosen.items() if index < len(layout.found)}
    replaced -= {Column.IDENTIFIER, Column.ROLE, Column.STATUS}
    if Column.NAME in replaced:
        replaced |= NAMES
    layout.columns = [
        chosen.get(index, None if column in replaced else column) for index, column in enumerate(layout.found)
    ]
    meanings = {
        Column.USERNAME: _("%s as the username"),
        Column.EMAIL: _("%s as the e-mail address"),
        Column.NAME: _("%s as the name"),
        Column.FIRST_NAME: _("%s as the first name"),
        Column.LAST_NAME: _("%s as the last name"),
        Column.ROLE: _("%s as the role"),
        Column.STATUS: _("%s as the status"),
    }
    taken = [meanings[one] % layout.label(index) for index, one in guesses.items() if layout.columns[index] is one]
    if taken:
        layout.doubts.append(
            _("The headings leave some doubt. MVSim took %s. Check that this is right.") % listed(taken)
        )


def _guess_sign_in(layout: Layout) -> dict[int, Column]:
    addresses = {
        index: len({text for text in layout.sample(index) if "@" in text and is_address(as_address(text))})
        for index in range(len(layout.headings))
    }
    if any(addresses.values()):
        return {max(addresses, key=addresses.__getitem__): Column.EMAIL}
    headings = [letters(heading) for heading in layout.headings]
    for heading in filter(headings.__contains__, _STAND_INS):
        sample = layout.sample(headings.index(heading))
        # A plain number is more likely a row's or a registrar's than something that its owner signs in with.
        usernames = [
            text for text in sample if is_username(as_username(text)) and (heading == "orgdefinedid" or text.islower())
        ]
        if 2 * len(usernames) > len(sample):
            return {headings.index(heading): Column.USERNAME}
    return {}


def _guess_standings(layout: Layout) -> dict[int, Column]:
    """From every row, as the one student who dropped may be the last."""
    texts = defaultdict(set)
    for _number, cells in layout.rows:
        for index, (column, text) in enumerate(zip(layout.found, cells, strict=False)):
            if column is None and text not in ("", "-"):
                texts[index].add(text)
    return {index: kind for index in sorted(texts) if (kind := standing_column(layout.headings[index], texts[index]))}


def _guess_names(layout: Layout) -> dict[int, Column]:
    """Moodle's lists begin with the first and last names, in whatever language."""
    samples = {
        index: sample
        for index, column in enumerate(layout.found[:3])
        if column is None
        and (sample := layout.sample(index))
        and 2 * sum(bool(_NAME.fullmatch(text)) and not text.islower() for text in sample) > len(sample)
    }
    whole = [index for index, sample in samples.items() if all(re.search("[ ,]", text) for text in sample)]
    if {0, 1} <= samples.keys() and 0 not in whole:
        return {0: Column.FIRST_NAME, 1: Column.LAST_NAME}
    return {whole[0]: Column.NAME} if whole else {}
