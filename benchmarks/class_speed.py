"""The class pages with 300 students of 100 turns each, and with `--tenfold` how they grow at ten times that.

A few games are really played, and the database copies them to every student. The tenfold run leaves each turn's `data`
and `report` out of both classes, to save 3 GB; none of these pages reads them.
"""

import statistics
import sys
import tracemalloc
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from itertools import count, cycle
from typing import TYPE_CHECKING, NamedTuple

from django.core.cache import cache
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from benchmarks.site import Visitor, temporary_site, village_assignment
from engine.logic import SeededLuck

if TYPE_CHECKING:
    from main.models import Game

STUDENTS, TURNS, PLAYED_GAMES = 300, 100, 3
REPEATS = 9
MOST_QUERIES = 12
MOST_CHART_SECONDS = 2
MOST_GRADEBOOK_QUERIES, MOST_GRADEBOOK_SECONDS = 20, 0.25
MOST_CACHED_SHARE = 0.25
# Ten times the class, with room for a noisy machine; and "flat", with room for the list of students.
MOST_TIME_GROWTH, MOST_MEMORY_GROWTH = 13, 2

TABLES = {"The live view": "class_games", "Statistics": "class_statistics"}
EXPORT = "Every turn as CSV"


class Class(NamedTuple):
    teacher: Visitor
    course_id: int

    def url(self, route: str, *args: str) -> str:
        return reverse(route, args=[self.course_id, *args])

    def table_pages(self) -> dict[str, str]:
        return {name: self.url(route) for name, route in TABLES.items()}

    def chart_pages(self) -> dict[str, str]:
        return {
            "The debrief page": self.url("class_debrief"),
            "Paths of the score": self.url("class_chart", "paths", "svg"),
            "Paths of cash, as PNG": self.url("class_chart", "paths", "png") + "?series=cash",
            "Survival": self.url("class_chart", "survival", "svg"),
            "The best third, first ten seasons": self.url("class_chart", "decisions", "svg"),
            "The best third, whole games": self.url("class_chart", "decisions", "svg") + "?span=whole",
        }

    def warm(self, url: str, repeats: int = REPEATS) -> float:
        return statistics.median(self.teacher.cpu_time(url) for _ in range(repeats))

    def cold(self, url: str) -> float:
        cache.clear()
        return self.teacher.cpu_time(url)

    def queries(self, url: str) -> int:
        with CaptureQueriesContext(connection) as captured:
            self.teacher.cpu_time(url)
        return len(captured)

    def peak_memory(self, url: str) -> int:
        tracemalloc.start()
        self.teacher.cpu_time(url)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak


def played_games() -> list["Game"]:
    """Default games that the steward plays to the end."""
    # These need Django to be set up.
    from django.contrib.auth.models import User

    from main.access import current_state
    from main.models.courses import create_course
    from main.playing import play_turn, start_game

    assignment = village_assignment(create_course("Originals"))
    player, engine = User.objects.create_user("steward"), assignment.state.configuration.engine
    games: list[Game] = []
    seeds = count()
    while len(games) < PLAYED_GAMES:
        game = start_game(player, assignment)
        game.seed, state = next(seeds), current_state(game)
        game.save()
        while not game.finished:
            state = play_turn(state, game.turn, engine.bots["steward"](state.data, 0, SeededLuck(0)))
        if game.turn == TURNS:
            games.append(game)
    return games


def make_class(originals: Sequence["Game"], students: int, slim: bool = False) -> Class:
    from django.contrib.auth.models import User

    from main.models import Game, State
    from main.models.courses import create_course

    course = create_course(f"A class of {students}")
    assignment = village_assignment(course)
    teacher = User.objects.create_user(f"teacher-{course.pk}")
    teacher.groups.add(course.group, course.faculty_group)
    players = User.objects.bulk_create(
        User(username=f"student-{course.pk}-{n}", first_name="Student", last_name=str(n)) for n in range(students)
    )
    course.group.user_set.add(*players)
    own = {"id": None, "course_id": course.pk, "section_id": assignment.section_id, "offering_id": assignment.pk}
    columns = [field.attname for field in State._meta.concrete_fields if field.name not in ("id", "game")]
    quoted = {column: connection.ops.quote_name(column) for column in columns}
    copied = quoted | ({"data": "'{}'", "report": "'{}'"} if slim else {})
    copy_turns = (
        f"INSERT INTO main_state (game_id, {', '.join(quoted.values())}) "
        f"SELECT %s, {', '.join(copied.values())} FROM main_state WHERE game_id = %s"
    )
    with transaction.atomic(), connection.cursor() as cursor:
        for player, original in zip(players, cycle(originals)):
            summary = {field.attname: getattr(original, field.attname) for field in Game._meta.concrete_fields}
            game = Game.objects.create(**summary | own | {"player_id": player.pk})
            cursor.execute(copy_turns, [game.pk, original.pk])
    return Class(Visitor(teacher), course.pk)


def report(title: str, rows: Mapping[str, tuple[str, bool]]) -> bool:
    print(f"{title} Goal met |\n|---|{'--:|' * (title.count('|') - 1)}")
    for name, (cells, met) in rows.items():
        print(f"| {name} | {cells} | {'yes' if met else 'NO'} |")
    print()
    return all(met for _cells, met in rows.values())


def gradebook(group: Class) -> dict[str, tuple[str, bool]]:
    """The default rule, with a goal that reads every turn and a rank. The first loads work the grades out."""
    from django.db.models import F

    from main.grading.rule import default_rule, parse_rule
    from main.models import Assignment, GameFindings, Reflection

    assignment = Assignment.objects.of(group.course_id).exclude(games=None).get()
    configuration = assignment.state.configuration
    more = [{"kind": "goal", "weight": 10, "ready": "lake-above-half"}, {"kind": "rank", "weight": 10}]
    parts = [*default_rule(configuration).data()["parts"], *more]
    assignment.rule = parse_rule({"parts": parts}, configuration).data()
    assignment.save()
    assignment.games.update(seed=F("pk"))  # With luck of their own, the bots play once for each student.
    pages = {"The gradebook": group.url("gradebook"), "Its grades": group.url("assignment_grades", str(assignment.pk))}
    games = list(assignment.games.all())
    Reflection.objects.bulk_create(Reflection(game=game, text="What I tried. " * 100) for game in games)
    pages["Its reflections"] = group.url("mark_reflections", str(assignment.pk))
    pages["Marking one"] = group.url("mark_reflection", str(assignment.pk), str(games[0].player_id))
    first = []
    judged = GameFindings.objects.values_list("goals", flat=True)
    while assignment.bot_marks.count() < STUDENTS or sum(map(bool, judged.all())) < STUDENTS:
        first.append(group.cold(pages["The gradebook"]))
    print(
        f"Playing the bots and judging the goals took {sum(first):.1f} s, over {len(first)} load(s) of the gradebook.\n"
    )
    rows = {}
    for name, url in pages.items():
        seconds, queries = group.warm(url), group.queries(url)
        is_met = queries <= MOST_GRADEBOOK_QUERIES and seconds <= MOST_GRADEBOOK_SECONDS
        rows[name] = f"{1000 * seconds:.0f} ms | {queries}", is_met
    return rows


def main() -> bool:
    group = make_class(played_games(), STUDENTS)
    tables, charts = {}, {}
    for name, url in group.table_pages().items():
        seconds, queries = group.warm(url), group.queries(url)
        tables[name] = f"{1000 * seconds:.0f} ms | {queries}", queries <= MOST_QUERIES
    tables |= gradebook(group)
    loading = group.cold(group.url("class_chart", "scores", "svg"))
    for name, url in group.chart_pages().items():
        first, again = group.cold(url), group.warm(url)
        is_cached = name == "The debrief page" or again <= MOST_CACHED_SHARE * first
        charts[name] = f"{first:.2f} s | {again:.2f} s", first < MOST_CHART_SECONDS and is_cached
    met = [
        report(f"| {STUDENTS} students of {TURNS} turns | CPU time | Queries |", tables),
        report("| Debrief | Nothing cached | Again |", charts),
    ]
    print(f"Before those, a first small chart took {loading:.2f} s, loading matplotlib if nothing had yet.")
    return all(met)


def growth() -> bool:
    originals = played_games()
    classes = [make_class(originals, students, slim=True) for students in (STUDENTS, 10 * STUDENTS)]
    classes[0].cold(classes[0].url("class_chart", "scores", "svg"))
    pages = [{**one.table_pages(), **one.chart_pages(), EXPORT: one.url("export_turns")} for one in classes]
    rows = {}
    for name in pages[0]:
        small, large = (
            one.warm(urls[name]) if name in TABLES else one.cold(urls[name])
            for one, urls in zip(classes, pages, strict=True)
        )
        rows[name] = f"{small:.2f} s | {large:.2f} s | {large / small:.1f}×", large <= MOST_TIME_GROWTH * small
    small, large = (one.peak_memory(one.url("export_turns")) / 1e6 for one in classes)
    rows["Its peak memory"] = (
        f"{small:.1f} MB | {large:.1f} MB | {large / small:.1f}×",
        large <= MOST_MEMORY_GROWTH * small,
    )
    return report(f"| Without `data` blobs | {STUDENTS} students | {10 * STUDENTS} students | Growth |", rows)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--tenfold", action="store_true", help="takes minutes, and 1.5 GB of temporary disk")
    benchmark = growth if parser.parse_args().tenfold else main
    with temporary_site():
        goals_met = benchmark()
    sys.exit(0 if goals_met else 1)
