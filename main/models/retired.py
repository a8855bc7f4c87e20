"""What stands in for an engine, or a version of one, that is no longer installed.

It has words for what is stored, so that lists, graphs and results need no special case. Whatever needs the rules,
`view` above all, raises UnknownEngine, which `main.web.outages` turns into a page that explains.
"""

from collections.abc import Sequence
from typing import Any, NoReturn

from engine.contract import Engine
from engine.registry import UnknownEngine, get_engine, versions_of
from engine.text import words
from engine.variables import Variable

_WORDS = (
    "title", "round_name", "rounds_name", "turn_is_round", "setbacks_name", "mark_kinds", "derived", "transient",
    "marks_each_turn",
)  # fmt: skip


class _Endings(dict[str, str]):
    def __missing__(self, ending: str) -> str:
        return words(ending).capitalize()


class RetiredEngine(Engine):
    def __init__(self, key: str, version: int, variables: Sequence[Variable], decisions: Sequence[str]) -> None:
        self.key, self.version, self.variables, self.decisions = key, version, variables, decisions
        self.title, self.endings = words(key).capitalize(), _Endings()
        if installed := versions_of(key):
            successor = installed[-1]
            vars(self).update({name: getattr(successor, name) for name in _WORDS}, endings=_Endings(successor.endings))

    def refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise UnknownEngine(f"Version {self.version} of the engine {self.key} is not installed.")

    check_start = settle = start = seats = to_move = step = view = opponent = refuse
    ending = score_parts = rounds = length = restart = refuse
    coefficients = bots = ladder = scenarios = property(refuse)


def engine_or_retired(
    key: str, version: int | None, variables: Sequence[Variable] = (), decisions: Sequence[str] = ()
) -> Engine:
    try:
        return get_engine(key, version)
    except UnknownEngine:
        return RetiredEngine(key, version or 1, variables, decisions)
