"""Reads saved results: the lab's JSON, a CSV of games, or plain lines. A stream may hold several, of any length."""

import csv
import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from engine.files import LARGEST_FILE, ROWS_SEARCHED_FOR_HEADER, UnreadableFile, find_header
from engine.lab.options import spelling
from engine.lab.statistics import Distribution
from engine.lab.tally import Games, Tally
from engine.text import quoted

MOST_TURNS = 10**9
LONGEST_JSON = 10 * LARGEST_FILE
_BATCH = 50_000
_ABOUT_A_RUN = ("engine", "engine_version", "bot", "seed", "hoped_for")
_PLAIN = re.compile(r"[\"']?([^\W\d][\w -]*?)[\"']?(?:[\s,;:|]+[\"']?(\d.*?)[\"']?(?: turns)?)?[\s,;|]*")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’\s]\d{3})+")

Lines = Iterator[tuple[int, str]]
Game = tuple[str, int | None, float | None]


class Layout(NamedTuple):
    """Where a CSV has its cells."""

    separator: str
    width: int
    outcome: int
    turns: int
    score: int | None


class Reader:
    """Adds all that it reads to one tally."""

    def __init__(self, endings: Collection[str]) -> None:
        self.tally = Tally()
        self.documents: list[dict[str, Any]] = []
        """What each JSON run says of itself."""
        self._endings = {spelling(ending): ending for ending in endings}
        self._counts: Counter[str] = Counter()
        self._turns: defaultdict[str, list[int]] = defaultdict(list)
        self._scores: defaultdict[str, list[float]] = defaultdict(list)

    def read(self, text: Iterable[str]) -> None:
        """Raises UnreadableFile, naming the line."""
        lines, layout, started = enumerate(text, 1), None, False
        title: UnreadableFile | None = None  # Text at the top is a fault unless a header follows.
        for number, line in lines:
            try:
                game = self._row(line, layout) if layout else self._plain(line)
            except ValueError as error:
                line = line.replace("\ufeff", "")
                if line.lstrip().startswith("#") or not line.strip(" \t\r\n\xa0\x1a,;|\"'"):
                    continue
                if re.match(r"\s*(\{|\[\s*(\{|$))", line):
                    self._add_json(number, line, lines)
                    layout = None
                    continue
                if header := _layout(line):
                    layout, title = header, None
                    continue
                if layout and layout.separator in line:
                    raise UnreadableFile(f"Line {number:,}: {error}") from None
                try:
                    game = self._plain(line)
                except ValueError:
                    title = title or UnreadableFile(f"Line {number:,}: {error}")
                    if started or layout or number > ROWS_SEARCHED_FOR_HEADER:
                        raise title from None
                    continue
            if title:
                raise title
            started = True
            self._add(game)
            if number % _BATCH == 0:
                self.flush()
        if title:
            raise title

    def flush(self) -> None:
        """Move the games read so far into the tally."""
        for ending, count in self._counts.items():
            turns, scores = (Distribution.of(np.array(kept.pop(ending, []))) for kept in (self._turns, self._scores))
            self.tally.outcomes.setdefault(ending, Games()).merge(Games(count, turns, scores))
        self._counts.clear()

    def _add(self, game: Game) -> None:
        ending, turns, score = game
        self._counts[ending] += 1
        if turns is not None:
            self._turns[ending].append(turns)
        if score is not None:
            self._scores[ending].append(score)

    def _ending(self, text: str) -> str:
        if ending := self._endings.get(spelling(text)):
            return ending
        raise ValueError(f"{quoted(text.strip())} is not an outcome. They are: {', '.join(self._endings.values())}.")

    def _plain(self, line: str) -> Game:
        word, turns = _split_plain(line.strip()[:200])
        return self._ending(word), turns, None

    def _row(self, line: str, layout: Layout) -> Game:
        try:
            cells = next(csv.reader([line], delimiter=layout.separator, skipinitialspace=True), [])
        except csv.Error:
            raise ValueError("A cell is too long.") from None
        if any(cell.strip() for cell in cells[layout.width :]):
            raise ValueError("It has more cells than the header.")
        cells += [""] * layout.width
        score = None if layout.score is None else _score(cells[layout.score].strip())
        return self._ending(cells[layout.outcome]), _turns(cells[layout.turns]), score

    def _add_json(self, number: int, line: str, lines: Lines) -> None:
        try:
            found = json.loads(_whole_json(line, lines))
        except json.JSONDecodeError as error:
            raise UnreadableFile(f"Line {number + error.lineno - 1:,} is not JSON: {error.msg}.") from None
        except (RecursionError, ValueError):
            raise UnreadableFile(f"Line {number:,}: The JSON is too long, or nested too deeply.") from None
        for document in found if isinstance(found, list) else [found]:
            if isinstance(document, dict) and "treatments" in document:
                raise UnreadableFile(f"Line {number:,}: This is a sweep, whose treatments cannot be added up.")
            try:
                self.tally.merge(Tally.from_json(document))
            except (KeyError, TypeError, AttributeError, ValueError) as error:
                reason = f"It lacks {quoted(error.args[0])}." if isinstance(error, KeyError) else ""
                reason = str(error) if isinstance(error, ValueError) else reason
                raise UnreadableFile(f"Line {number:,}: This is not what simulate --json saves. {reason}") from None
            self.documents.append({key: document.get(key) for key in _ABOUT_A_RUN})


def _whole_json(line: str | None, lines: Lines) -> str:
    """From this line to the one that closes its brackets."""
    kept, depth, length = [], 0, 0
    while line is not None:
        kept.append(line)
        if (length := length + len(line)) > LONGEST_JSON:
            raise ValueError
        bare = re.sub(r'"(?:[^"\\]|\\.)*+"?', "", line)
        depth += bare.count("{") + bare.count("[") - bare.count("}") - bare.count("]")
        line = next(lines, (0, None))[1] if depth > 0 else None
    return "".join(kept).rstrip("\x1a")


def _layout(line: str) -> Layout | None:
    header = find_header(line, lambda cells: {"outcome", "turns"} <= set(map(spelling, cells)))
    if not header:
        return None
    names = [spelling(heading) for heading in header.headings]
    for name in ("outcome", "turns", "score"):
        if names.count(name) > 1:
            raise UnreadableFile(f"The header names the column {quoted(name)} twice.")
    score = names.index("score") if "score" in names else None
    return Layout(header.separator, len(names), names.index("outcome"), names.index("turns"), score)


@lru_cache(maxsize=16384)
def _split_plain(line: str) -> tuple[str, int | None]:
    if not (match := _PLAIN.fullmatch(line)):
        raise ValueError(f"{quoted(line)} is neither a result such as “Win 244” nor a header with outcome and turns.")
    return match[1], _turns(match[2] or "")


@lru_cache(maxsize=16384)
def _turns(text: str) -> int | None:
    if not (text := text.strip()):
        return None
    digits = re.sub(r"[.,]0{1,2}$", "", text)
    if _GROUPED.fullmatch(digits):
        digits = re.sub(r"\D", "", digits)
    if not (digits.isdecimal() and len(digits) < 20 and int(digits) <= MOST_TURNS):
        raise ValueError(f"Turns must be a whole number from 0 to {MOST_TURNS:,}, not {quoted(text)}.")
    return int(digits)


def _score(text: str) -> float | None:
    if not text:
        return None
    try:
        score = float(text)
    except ValueError:
        score = _spreadsheet_number(text)
    if not abs(score) < 1e100:
        raise ValueError(f"The score {quoted(text)} is out of range.")
    return score


def _spreadsheet_number(text: str) -> float:
    plain = re.sub(r"[\s'’]", "", text).replace("−", "-")
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", plain):
        raise ValueError(f"The score {quoted(text)} can be read in two ways. Save it with a decimal point.")
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", plain):
        plain = plain.replace(",", "")
    elif re.fullmatch(r"-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?", plain):
        plain = plain.replace(".", "")
    try:
        return float(plain.replace(",", "."))
    except ValueError:
        raise ValueError(f"The score {quoted(text)} is not a number.") from None
