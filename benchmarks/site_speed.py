"""The CPU time of each request in a game. The only goal is for the number of queries."""

import statistics
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.site import Visitor, temporary_site, village_assignment
from engine.contract import Decisions, State
from engine.logic import SeededLuck, Turn
from engine.registry import get_engine
from engine.table import Table


class Case(NamedTuple):
    version: int
    turn: int
    with_children: bool = False


# The first is what a class plays. The next two differ only in the game's length; the last adds a large family.
CASES = (Case(2, 5), Case(1, 5), Case(1, 95), Case(1, 95, with_children=True))
REPEATS = 100
MOST_QUERIES = 10

Request = Callable[[], float]


def plan(view: State, case: Case) -> Decisions:
    engine = get_engine("village", case.version)
    decisions = engine.bots["steward"](view, 0, SeededLuck(0))
    if not case.with_children:
        decisions["try_for_child"] = False
    return Turn(engine, view, decisions, SeededLuck(0)).check()[1]


def surviving_seed(case: Case) -> int:
    engine = get_engine("village", case.version)
    for seed in count():
        table = Table.begin(engine, engine.default_state(), seed)
        while not table.finished:
            table.submit(0, plan(table.state, case))
        if table.steps > case.turn and not table.state["variables"]["deaths"]:
            break
    return seed


def requests_at(case: Case) -> tuple[int, dict[str, Request], Callable[[], None]]:
    """Have the steward play a default game up to this turn. Gives the family's size, the requests, and an undo."""
    # These need Django to be set up.
    from django.contrib.auth.models import User

    from main.access import current_state
    from main.models import Game
    from main.models.courses import create_course
    from main.playing import play_turn, start_game
    from main.presentation.village.posted import as_typed

    turn, course, player = case.turn, create_course("Benchmark"), User.objects.create_user(str(case))
    player.groups.add(course.group)
    game = start_game(player, village_assignment(course, case.version))
    game.seed = surviving_seed(case)
    game.save()

    while game.turn < turn:
        play_turn(current_state(game), game.turn, plan(current_state(game).data, case))
    form = {**as_typed(plan(current_state(game).data, case)), "turn": turn}
    visitor, url = Visitor(player), game.get_absolute_url()

    def undo() -> None:
        game.states.filter(turn__gt=turn).delete()
        Game.objects.filter(pk=game.pk).update(turn=turn, ending="")

    requests: dict[str, Request] = {
        "The game page": lambda: visitor.cpu_time(url),
        "The forecast": lambda: visitor.cpu_time(f"{url}forecast/", form),
        "A turn, with the next page": lambda: visitor.cpu_time(f"{url}turn/?next", form),
        "The same, if its forecast was not seen": lambda: visitor.cpu_time(f"{url}turn/?ask_if_risky&next", form),
        "The full report, if it is opened": lambda: visitor.cpu_time(f"{url}reports/{turn}/"),
    }
    return len(current_state(game).data["variables"]["people"]), requests, undo


def main() -> bool:
    games = {case: requests_at(case) for case in CASES}
    times: dict[tuple[str, Case], list[float]] = {}
    queries = {}
    # Interleaved, so that a slow moment of the machine falls on every request alike.
    for _ in range(REPEATS):
        for case, (_family, requests, undo) in games.items():
            for name, request in requests.items():
                times.setdefault((name, case), []).append(request())
                undo()
    for name, request in requests.items():
        with CaptureQueriesContext(connection) as captured:
            request()
        queries[name] = len(captured)
        undo()

    medians = {key: statistics.median(samples) for key, samples in times.items()}
    columns = " | ".join(f"Version {case.version}, turn {case.turn} (family of {games[case][0]})" for case in CASES)
    print(f"| Request | {columns} | Queries (goal: {MOST_QUERIES}) |\n|---|{'--:|' * (len(CASES) + 1)}")
    for name in requests:
        cells = " | ".join(f"{1000 * medians[name, case]:.1f} ms" for case in CASES)
        print(f"| {name} | {cells} | {queries[name]} |")
    return max(queries.values()) <= MOST_QUERIES


if __name__ == "__main__":
    with temporary_site():
        main()
