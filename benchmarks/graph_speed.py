"""The CPU time of a first look at a game's debrief and graphs, in game pages, and of a chart to download."""

import re
import statistics
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.site import Visitor, temporary_site
from engine.logic import SeededLuck

if TYPE_CHECKING:
    from main.models import Assignment, Game

ENGINES = ("village", "dilemma", "mod10", "risk")
REPEATS = 9
MOST_GAME_PAGES = 15
MOST_QUERIES = 7
DRAWING_GOAL_IN_SECONDS = 2


def main() -> bool:
    # These need Django to be set up.
    from django.contrib.auth.models import User

    from main.models import Assignment
    from main.models.courses import create_course

    course, player = create_course("Graph benchmark"), User.objects.create_user("graph-benchmark")
    player.groups.add(course.group)
    assignments = Assignment.objects.filter(section__course=course).order_by("pk")
    assignments.update(shows_yardstick=True, luck_released=True)
    visitor, ratios, games = Visitor(player), [], []
    print("| Game | Turns | Game page | Debrief | Graphs | First look, in game pages | Goal |\n|---|" + "--:|" * 6)
    for key in ENGINES:
        assignment = assignments.filter(state__configuration__engine_key=key)[0]
        game = _played(player, assignment, turns=10_000)
        halfway = _played(player, assignment, turns=game.turn // 2)
        pages = [_requests_for(player, reverse(route, args=[game.pk])) for route in ("debrief", "graphs")]
        looks = []
        for _ in range(REPEATS):
            cache.clear()
            first = [sum(map(visitor.cpu_time, requests)) for requests in pages]
            looks.append([statistics.median(visitor.cpu_time(halfway.get_absolute_url()) for _ in range(5)), *first])
        ratios.append(statistics.median((debrief + graphs) / page for page, debrief, graphs in looks))
        times = " | ".join(f"{statistics.median(column) * 1000:.0f} ms" for column in zip(*looks, strict=True))
        print(f"| {key} | {game.turn} | {times} | {ratios[-1]:.1f} | {MOST_GAME_PAGES} |")
        games.append(game)
    return _graphs_are_quick(visitor, games[0]) and max(ratios) <= MOST_GAME_PAGES


def _played(player: Any, assignment: "Assignment", turns: int) -> "Game":
    """By the strong bot, whose games are long."""
    from main.access import current_state
    from main.playing import play_turn, start_game

    with patch("secrets.randbits", return_value=1):
        game = start_game(player, assignment)
    engine = game.configuration.engine
    bot = engine.bots[engine.ladder[-1]]
    while game.turn < turns and not game.finished:
        current = current_state(game)
        play_turn(current, game.turn, bot(engine.view(current.data, 0), 0, SeededLuck(7, game.turn)))
    return game


def _requests_for(player: Any, page: str) -> list[str]:
    """The page and any of the game's images that it embeds."""
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(player, "django.contrib.auth.backends.ModelBackend")
    return [page, *re.findall(r'<img[^>]* src="(/games/[^"]+)"', client.get(page).text)]


def _graphs_are_quick(visitor: Visitor, game: "Game") -> bool:
    image, drawn, cached = reverse("graph_image", args=[game.pk, "svg"]), [], []
    for _ in range(3):
        cache.clear()
        drawn.append(visitor.cpu_time(image))
        cached.append(visitor.cpu_time(image))
    with CaptureQueriesContext(connection) as queries:
        visitor.cpu_time(reverse("graphs", args=[game.pk]))
    seconds = statistics.median(drawn)
    print(f"\nThe village's graph page takes {len(queries)} queries (goal: {MOST_QUERIES}).")
    print(f"Its download takes {seconds:.2f} s to draw (goal: {DRAWING_GOAL_IN_SECONDS} s),", end=" ")
    print(f"and {statistics.median(cached) * 1000:.0f} ms when cached.")
    return len(queries) <= MOST_QUERIES and seconds <= DRAWING_GOAL_IN_SECONDS


if __name__ == "__main__":
    with temporary_site():
        main()
