"""The series that a game has, and the outcomes that can be made of them. It loads no kit, so forms may use it."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import NamedTuple

from engine.contract import Engine, State
from engine.lab.errors import LabError
from engine.registry import name_of
from engine.table import Table
from engine.text import quoted

SCORE, TURNS = "score", "turns"
OWN = "/own"
"""Stands for the bot's seat in a series that is named after one, since the bot takes each seat in turn."""
MOST_SERIES = 20
SUMMARIES = {"last": "%s in the last round", "mean": "%s, mean of the rounds", "total": "%s, total of the rounds"}


class Measure(NamedTuple):
    """One number for each game."""

    name: str
    kind: str
    """`ending` (1 or 0), `result` (the score or the turns), or how a series is summed up: a key of SUMMARIES."""

    @property
    def key(self) -> str:
        """As a user types it."""
        return f"{self.name}:{self.kind}" if self.kind in ("mean", "total") else self.name

    @property
    def label(self) -> str:
        if self.kind == "ending":
            return f"{self.name} (%)"
        return SUMMARIES.get(self.kind, "%s") % self.name

    @property
    def scale(self) -> int:
        """Tables and plots show an ending's fraction as a percentage."""
        return 100 if self.kind == "ending" else 1


def series_of(engine: Engine, start: State) -> list[str]:
    """The names that the first seat has at the start or after one round, as some are measured only in play."""
    table = Table.begin(engine, start, 0)
    first = view = engine.view(table.state, 0)
    while not table.finished and engine.rounds(view) == engine.rounds(first):
        table.move_bot(engine.to_move(table.state)[0], engine.bots[engine.ladder[1]])
        view = engine.view(table.state, 0)
    names, seat = [*engine.series(first), *engine.series(view)], f"/{engine.seat_name(0)}"
    own = [name.removesuffix(seat) + OWN for name in names if name.endswith(seat)]
    return list(dict.fromkeys([SCORE, *own, *names]))


def chosen_series(engine: Engine, known: Collection[str], given: str | Iterable[str]) -> tuple[str, ...]:
    """From a list, or from text with commas."""
    entries = (str(entry).strip() for entry in (given.split(",") if isinstance(given, str) else given))
    names = tuple(dict.fromkeys(filter(None, entries)))
    if len(names) > MOST_SERIES:
        raise LabError(f"record: At most {MOST_SERIES} series can be recorded.")
    for name in names:
        _check("record", engine, known, name)
    return names


def chosen_outcome(engine: Engine, known: Collection[str], given: str) -> Measure:
    name, colon, kind = (text := str(given).strip()).rpartition(":")
    if not colon or text in known:
        name, kind = text, ""
    if not kind and name in (*engine.endings, SCORE, TURNS):
        return Measure(name, "ending" if name in engine.endings else "result")
    if kind not in ("", *SUMMARIES):
        raise LabError(f"outcome: After the colon comes last, mean or total, not {quoted(kind)}.")
    _check("outcome", engine, known, name, () if kind else (*engine.endings, TURNS))
    return Measure(name, kind or "last")


def measures_of(engine: Engine, series: Iterable[str], outcome: Measure) -> tuple[Measure, ...]:
    """All that a run measures, the outcome first."""
    always = [*(Measure(name, "ending") for name in engine.endings), Measure(TURNS, "result"), Measure(SCORE, "result")]
    by_key: dict[str, Measure] = {}
    for measure in (outcome, *always, *(Measure(name, "last") for name in series)):
        by_key.setdefault(measure.key, measure)
    return tuple(by_key.values())


def units_of(engine: Engine) -> Mapping[str, str]:
    """By the name of a variable, a coefficient, or the part of a series' name before any slash."""
    return {one.name: one.unit for one in (*engine.coefficients, *engine.variables, *engine.derived)}


def _check(option: str, engine: Engine, known: Collection[str], name: str, others: Iterable[str] = ()) -> None:
    if name in known:
        return
    family, _slash, member = name.partition("/")
    members = {one.partition("/")[2].casefold(): one for one in known if one.startswith(f"{family}/")}
    close = [members[one] for one in get_close_matches(member.casefold(), members, 1, 0.8)]
    if members and member and not close:
        return  # Such as the health of a child who is not yet born.
    close = close or list(members.values())[:3] or get_close_matches(name.casefold(), [*known, *others], 2, 0.65)
    listing = f"`mvsim lab simulate {name_of(engine)} --help` lists them."
    hint = f"Did you mean {' or '.join(map(quoted, close))}?" if close else listing
    raise LabError(f"{option}: There is no series {quoted(name)} in {name_of(engine)}. {hint}")
