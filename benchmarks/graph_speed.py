"""The CPU time of a long game's graph page, and of its chart when first drawn and when cached."""

import statistics

from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.site import Visitor, temporary_site
from engine.logic import SeededLuck

TURNS = 100
REPEATS = 5
MOST_QUERIES = 7
DRAWING_GOAL_IN_SECONDS = 2


def main() -> bool:
    # These need Django to be set up.
    from django.contrib.auth.models import User

    from main.access import current_state
    from main.models import Offering
    from main.models.courses import create_course
    from main.playing import play_turn, start_game

    course, player = create_course("Graph benchmark"), User.objects.create_user("graph-benchmark")
    player.groups.add(course.group)
    game = start_game(player, Offering.objects.get(section__course=course, state__key="village-1/default"))
    game.seed = 1
    game.save()
    engine = game.configuration.engine
    while game.turn < TURNS and not game.finished:
        current = current_state(game)
        play_turn(current, game.turn, engine.bots["steward"](engine.view(current.data, 0), 0, SeededLuck(7, game.turn)))

    visitor = Visitor(player)
    page, image = reverse("graphs", args=[game.pk]), reverse("graph_image", args=[game.pk, "svg"])
    trivial, pages, drawn, cached = [], [], [], []
    for _ in range(REPEATS):
        cache.clear()
        trivial += [visitor.cpu_time("/trivial/") for _ in range(20)]
        pages.append(visitor.cpu_time(page))
        drawn.append(visitor.cpu_time(image))
        cached.append(visitor.cpu_time(image))
    with CaptureQueriesContext(connection) as queries:
        visitor.cpu_time(page)

    unit = statistics.median(trivial)
    print(f"| A game of {game.turn} turns | CPU time | Against a trivial view | Goal |\n|---|--:|--:|--:|")
    for name, times, goal in (
        (f"Graph page, {len(queries)} queries", pages, f"{MOST_QUERIES} queries"),
        ("Chart, drawn", drawn, f"{DRAWING_GOAL_IN_SECONDS} s"),
        ("Chart, cached", cached, ""),
    ):
        seconds = statistics.median(times)
        print(f"| {name} | {seconds * 1000:,.0f} ms | {seconds / unit:,.0f}× | {goal} |")
    return len(queries) <= MOST_QUERIES and statistics.median(drawn) <= DRAWING_GOAL_IN_SECONDS


if __name__ == "__main__":
    with temporary_site():
        main()
