"""Risk between classmates, where any seat may be a student's.

Such a game has the variable `classmates`. Its log goes back to the last turn of whoever has waited longest, and each
view has the part that a student alone would get: the seat's own last move, and all since. The earlier part of that turn
is kept beside it, for a student whose turn a stand-in played.
"""

from collections.abc import Sequence

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.risk import rules
from engine.risk.missions import MISSIONS
from engine.risk.variables import LOG_LENGTH, MOST_TURNS, Classmates, Entry, YourMove
from engine.risk.world import COLOURS


def table_sizes(start: State) -> Sequence[int]:
    """A start that names particular players keeps its size. One shared mission would be too easy for fewer."""
    v, players = start["variables"], start["coefficients"]["players"]
    if v["owners"] or v["cards"] or (any(v["missions"]) and not _shared_mission(start)):
        return (players,)
    return range(players if any(v["missions"]) else 2, len(COLOURS) + 1)


def seated(start: State, seats: int) -> State:
    """Each player has as many turns as before."""
    c, shared = start["coefficients"], _shared_mission(start)
    missions = [shared] * seats if shared else start["variables"]["missions"][:seats]
    turn_limit = min(MOST_TURNS, max(1, c["turn_limit"] * seats // c["players"]))
    return {
        "variables": start["variables"] | {"missions": missions, "classmates": Classmates(seat=0, news=[0] * seats)},
        "coefficients": c | {"players": seats, "turn_limit": turn_limit},
    }


def play(state: State, seat: int, decisions: Decisions, luck: Luck) -> State:
    before = state["variables"]
    after = rules.play(state | {"variables": before | {"log": []}}, decisions, luck)["variables"]
    earlier = enumerate(before["classmates"]["news"])
    news = [len(after["log"]) + (0 if other == seat else count) for other, count in earlier]
    log = before["log"] + after["log"]
    # Someone who is out makes no more moves, and is shown as much as the log keeps for the others.
    kept = max(news[other] + len(_earlier_in_turn(log, news[other], other)) for other in set(before["owners"]))
    record = {
        "log": _last(log, min(kept, LOG_LENGTH)),
        "classmates": Classmates(seat=0, news=[min(count, kept) for count in news]),
    }
    return state | {"variables": after | YourMove.defaults | decisions | record}


def seen_from(state: State, seat: int) -> State:
    v = state["variables"]
    news = v["classmates"]["news"]
    log = _last(v["log"], news[seat])
    classmates = Classmates(seat=seat, news=news, earlier=_earlier_in_turn(v["log"], news[seat], seat))
    own = {"log": log, "log_dropped": news[seat] - len(log), "classmates": classmates}
    return state | {"variables": v | own}


def viewer(view: State) -> int:
    """Whose view it is. A student alone has the first seat."""
    return int(view["variables"].get("classmates", {}).get("seat", 0))


def _shared_mission(start: State) -> str:
    """A mission that is set for the student alone becomes everyone's, unless it names a victim."""
    first, *others = start["variables"]["missions"] or [""]
    return first if first and not any(others) and MISSIONS[first].victim is None else ""


def _earlier_in_turn(log: list[Entry], news: int, seat: int) -> list[Entry]:
    """From the start of the turn in which the seat last moved, up to that move. The set-up has no turns."""
    end = len(log) - news
    start = next((at for at in reversed(range(end)) if log[at]["kind"] == "turn"), None)
    return log[start:end] if start is not None and log[start]["seat"] == seat else []


def _last(log: list[Entry], count: int) -> list[Entry]:
    return log[-count:] if count else []
