"""The CPU time of each request in a game, over that of a trivial signed-in view in the same run."""

import statistics
from collections.abc import Callable
from itertools import count
from typing import Any

from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.site import Visitor, temporary_site
from engine.logic import SeededLuck
from engine.registry import get_engine
from engine.table import Table

TURNS = (5, 95)
REPEATS = 200
MOST_QUERIES = 10
GOALS = {"Playing a turn": 5, "The game page": 8}

Request = Callable[[], float]


def surviving_seed() -> int:
    engine = get_engine("village")
    for seed in count():
        table = Table.begin(engine, engine.default_state(), seed)
        table.play_out(lambda *_: engine.bots["steward"])
        if table.steps > max(TURNS):
            break
    return seed


def requests_at(turn: int) -> tuple[int, dict[str, Request], Callable[[], None]]:
    """Have the steward play a default game up to this turn. Gives the family's size, the requests, and an undo."""
    # These need Django to be set up.
    from django.contrib.auth.models import User

    from main.access import current_state
    from main.models import Game, Offering
    from main.models.courses import create_course
    from main.playing import play_turn, start_game
    from main.presentation.village.posted import as_typed

    course, player = create_course("Benchmark"), User.objects.create_user(f"player-{turn}")
    player.groups.add(course.group)
    game = start_game(player, Offering.objects.get(section__course=course, state__key="village-1/default"))
    game.seed = surviving_seed()
    game.save()

    def steward_plan() -> Any:
        return get_engine("village").bots["steward"](current_state(game).data, 0, SeededLuck(0))

    while game.turn < turn:
        play_turn(current_state(game), game.turn, steward_plan())
    form = {**as_typed(steward_plan()), "turn": turn}
    visitor, url = Visitor(player), game.get_absolute_url()

    def undo() -> None:
        game.states.filter(turn__gt=turn).delete()
        Game.objects.filter(pk=game.pk).update(turn=turn, ending="")

    requests: dict[str, Request] = {
        "A trivial view": lambda: visitor.cpu_time("/trivial/"),
        "The game page": lambda: visitor.cpu_time(url),
        "The report": lambda: visitor.cpu_time(f"{url}reports/{turn}/"),
        "The forecast": lambda: visitor.cpu_time(f"{url}forecast/", form),
        "Playing a turn": lambda: visitor.cpu_time(f"{url}turn/", form, expect=302),
    }
    return len(current_state(game).data["variables"]["people"]), requests, undo


def main() -> bool:
    with temporary_site():
        games = {turn: requests_at(turn) for turn in TURNS}
        times: dict[tuple[str, int], list[float]] = {}
        queries = {}
        # Interleaved, so that a slow moment of the machine falls on every request alike.
        for _ in range(REPEATS):
            for turn, (_family, requests, undo) in games.items():
                for name, request in requests.items():
                    times.setdefault((name, turn), []).append(request())
                undo()
        for name, request in requests.items():
            with CaptureQueriesContext(connection) as captured:
                request()
            queries[name] = len(captured)

    medians = {key: statistics.median(samples) for key, samples in times.items()}
    ratios = {(name, turn): median / medians["A trivial view", turn] for (name, turn), median in medians.items()}
    columns = " | ".join(f"Turn {turn} (family of {games[turn][0]})" for turn in TURNS)
    print(f"| Request | {columns} | Goal | Queries |\n|---|--:|--:|--:|--:|")
    for name in requests:
        cells = " | ".join(f"{ratios[name, turn]:.1f}× ({1000 * medians[name, turn]:.1f} ms)" for turn in TURNS)
        print(f"| {name} | {cells} | {f'{GOALS[name]}×' if name in GOALS else ''} | {queries[name]} |")
    return all(
        ratios[name, turn] <= goal and queries[name] <= MOST_QUERIES for name, goal in GOALS.items() for turn in TURNS
    )


if __name__ == "__main__":
    main()
