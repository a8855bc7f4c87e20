"""The grades that each lesson's rule gives to bots, who play it on a site as students would."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from benchmarks.lessons.games import Finding, part_of, seeds
from benchmarks.site import temporary_site
from engine.contract import Engine
from engine.luck import SeededLuck
from main.lessons.catalogue import LESSONS

MARK = 8
"""Out of 10, for every bot's reflection."""
MOST_FOR_AN_ARM = 3
"""The points by which the arm that a student is dealt may change the grade of the same play."""


def bots_for(key: str, engine: Engine) -> Sequence[str]:
    """From weak to strong. On the lake, the choice is not one of skill."""
    return ("greedy", "conditional", "restrained") if key == "commons" else engine.ladder


def bots_grades(key: str, course: Any, teacher: Any, seed: int) -> dict[tuple[str, str], float]:
    """By bot and by the key of its starting state, for a class in which each bot plays each arm."""
    # These need Django to be set up.
    from django.contrib.auth.models import User

    from main.grading.findings import Budget
    from main.grading.grades import grades_of
    from main.lessons.setting_up import set_up
    from main.lessons.shelf import ready_lessons
    from main.playing import start_game

    assignment, _is_new = set_up(ready_lessons()[key], course, teacher)
    assignment.seed, assignment.shared_luck = seed, True
    assignment.save()
    players: dict[User, str] = {}
    for bot in bots_for(key, assignment.state.configuration.engine):
        # Dealing is even, so these take an arm each.
        for _arm in assignment.arms:
            student = User.objects.create_user(f"{key}-{seed}-{len(players)}")
            student.groups.add(course.group)
            assignment.marks.create(student=student, points=MARK)
            players[student] = bot
            if not assignment.room:
                _play_alone(start_game(student, assignment), bot)
    if assignment.room:
        _play_together(assignment.room, players)
    grades, games = grades_of(assignment, budget=Budget(600)), assignment.counted_games()
    keys: dict[int | None, str] = {arm.pk: arm.key or "" for arm in assignment.arms}
    return {(players[game.player], keys[game.starting_state_id]): grades[game.player_id].points or 0 for game in games}


def _decisions(game: Any, bot: str, state: Any, step: int) -> Any:
    engine = game.configuration.engine
    return engine.bots[bot](engine.view(state, game.seat), game.seat, SeededLuck(game.seed + 1, step))


def _play_alone(game: Any, bot: str) -> None:
    from main.access import current_state
    from main.playing import play_turn

    state = current_state(game)
    while not game.finished:
        state = play_turn(state, game.turn, _decisions(game, bot, state.data, game.turn))


def _play_together(room: Any, players: dict[Any, str]) -> None:
    from main.matches import rounds, seating
    from main.matches.record import latest_step

    for student in players:
        seating.enter(room, student)
    seating.begin(room)
    games = list((match := room.matches.get()).games.all())
    while not (match := rounds.match_of(match.pk)).is_finished:
        state = latest_step(match).data
        for game in games:
            rounds.submit(game, match.step, _decisions(game, players[game.player], state, match.step))


def grades_are_fair(games: int) -> Iterator[Finding]:
    with temporary_site():
        from django.contrib.auth.models import User

        from main.models.courses import create_course

        teacher = User.objects.create_user("teacher")
        for key, lesson in LESSONS.items():
            found = defaultdict(list)
            for seed in seeds(part_of(games, 10)):
                for place, points in bots_grades(key, create_course(f"{key} {seed}"), teacher, seed).items():
                    found[place].append(points)
            bots = list(dict.fromkeys(bot for bot, _arm in sorted(found, key=lambda place: fmean(found[place]))))
            means = [[fmean(found[bot, arm]) for arm in lesson.states] for bot in bots]
            yield Finding(
                f"Grades in `{key}`, with reflections marked {MARK}",
                "; ".join(f"{bot} " + " or ".join(_spread(found[bot, arm]) for arm in lesson.states) for bot in bots),
                f"60 or more; arms within {MOST_FOR_AN_ARM}",
                all(min(arms) >= 60 and max(arms) - min(arms) <= MOST_FOR_AN_ARM for arms in means),
            )


def _spread(points: Sequence[float]) -> str:
    return f"{fmean(points):.1f} ({min(points):.0f} to {max(points):.0f})"
