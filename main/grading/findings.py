"""Adds to games what only their turns or the bots can tell. Each thing is worked out once, and then kept."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F, Q

from main.configurations.rules import rules_of
from main.grading import bots
from main.grading.goals import Judge, can_be_met, needs_every_turn
from main.grading.played import BotScores, Finding, Played
from main.grading.rule import SCORE, Part, Rule
from main.models import Assignment, BotMarks, GameFindings, MatchStep, State


class Budget:
    """The time that one request may spend on such work. What is left over waits for the next."""

    def __init__(self, seconds: float = 5) -> None:
        self.deadline, self.has_begun = time.monotonic() + seconds, False

    def allows_more(self) -> bool:
        """The first piece of work is always allowed, so that asking again always gets further."""
        is_first, self.has_begun = not self.has_begun, True
        return is_first or time.monotonic() < self.deadline


def uses_bots(rule: Rule, game: Played) -> bool:
    """Fixed marks need them too in a game that was stopped, to tell how far it could have got."""
    score = rule.part(SCORE)
    return score is not None and (score.against == "bots" or game.is_stopped)


def is_worked_out(rule: Rule, game: Played) -> bool:
    return not _open_goals(rule, game) and (game.bot_scores is not None or not uses_bots(rule, game))


def _open_goals(rule: Rule, game: Played) -> list[Part]:
    return [goal for goal in rule.goals if goal.test not in game.goals and can_be_met(goal, game)]


def add_findings(assignment: Assignment, rule: Rule, games: Sequence[Played], budget: Budget) -> None:
    if all(is_worked_out(rule, game) for game in games):
        return
    kept = GameFindings.objects.filter(game__in=[game.pk for game in games])
    digests = {}
    by_pk = {game.pk: game for game in games}
    for pk, turn, is_stopped, goals, digest in kept.values_list("game", "turn", "is_stopped", "goals", "conditions"):
        game, digests[pk] = by_pk[pk], digest
        if (turn, is_stopped) == (game.turn, game.is_stopped):
            game.goals = {test: Finding(*finding) for test, finding in goals.items()}
    changed = {*_add_bot_scores(assignment, [game for game in games if uses_bots(rule, game)], digests, budget)}
    changed |= {*_judge(rule, [game for game in games if _open_goals(rule, game)], budget)}
    if changed:
        _keep([by_pk[pk] for pk in changed], digests, rule, Rule.stored(assignment.rule) if assignment.rule else rule)


def _judge(rule: Rule, games: list[Played], budget: Budget) -> Iterator[int]:
    """Gives each game that it has judged."""
    if not games:
        return
    by_pk, judge_for = {game.pk: game for game in games}, cache(lambda digest: Judge(rule.goals, rules_of(digest)))
    whole = [game.pk for game in games if needs_every_turn(_open_goals(rule, game), game)]
    turns = State.objects.filter(Q(game__in=whole) | Q(turn__gte=F("game__turn") - 1), game__in=list(by_pk))
    rows = turns.order_by("game", "turn").values_list("game", "turn", "data").iterator(chunk_size=100)
    for pk, theirs in groupby(rows, itemgetter(0)):
        if not budget.allows_more():
            return
        game = by_pk[pk]
        # A room's turns are stored as views. The game may have moved on since its summary was read.
        stored = [data for _pk, turn, data in theirs if turn <= game.turn]
        views = stored if game.match else [game.engine.view(data, game.seat) for data in stored]
        game.goals |= judge_for(game.rulebook).findings(_open_goals(rule, game), views, game.seat, game.ending)
        yield pk


def _add_bot_scores(
    assignment: Assignment, games: list[Played], digests: dict[int, str], budget: Budget
) -> Iterator[int]:
    """Gives each game whose conditions it has had to read, having added their digest to `digests`."""
    if not games:
        return
    kept = assignment.bot_marks.filter(conditions__in=set(digests.values())).values_list("conditions", "marks")
    known = {digest: BotScores(scores[0], scores[1]) for digest, scores in kept}
    for game, conditions in _conditions(assignment, [game for game in games if digests.get(game.pk) not in known]):
        digests[game.pk] = digest = conditions.digest
        if digest not in known and budget.allows_more():
            known[digest] = kept_scores(assignment, conditions)
        yield game.pk
    for game in games:
        game.bot_scores = known.get(digests.get(game.pk, ""))


def kept_scores(assignment: Assignment, conditions: bots.Conditions) -> BotScores:
    """The first to be stored stand for good, so that better bots in a later release change no grade."""
    found = BotMarks.objects.filter(assignment=assignment, conditions=conditions.digest).first()
    if found is None:
        found = BotMarks(assignment=assignment, conditions=conditions.digest, marks=astuple(bots.scores_of(conditions)))
        _store(BotMarks, [found], ignore_conflicts=True)
    return BotScores(found.marks[0], found.marks[1])


def _conditions(assignment: Assignment, games: list[Played]) -> Iterator[tuple[Played, bots.Conditions]]:
    """From what each game itself began with, so that neither later edits nor other students' games matter."""
    if not games:
        return
    if room := assignment.room:
        steps = MatchStep.objects.filter(match__room=room, number=0)
        starts: dict[int, Any] = dict(steps.values_list("match", "begun_from"))
        for game in games:
            yield game, bots.Conditions(game.rulebook, starts[game.match or 0], game.seed, tuple(room.house_bots))
        return
    by_pk = {game.pk: game for game in games}
    for pk, start in State.objects.filter(game__in=list(by_pk), turn=0).values_list("game", "begun_from"):
        assert start is not None
        game = by_pk[pk]
        yield game, bots.Conditions(game.rulebook, start, game.seed)


def _keep(games: list[Played], digests: dict[int, str], *rules: Rule) -> None:
    """Only the goals of these rules are kept, so that previews do not pile up."""
    tests = {goal.test for rule in rules for goal in rule.goals}
    rows = [
        GameFindings(
            game_id=game.pk,
            turn=game.turn,
            is_stopped=game.is_stopped,
            goals={test: astuple(finding) for test, finding in game.goals.items() if test in tests},
            conditions=digests.get(game.pk, ""),
        )
        for game in sorted(games, key=lambda game: game.pk)
    ]
    fields = ["turn", "is_stopped", "goals", "conditions"]
    _store(GameFindings, rows, update_conflicts=True, unique_fields=["game"], update_fields=fields)


def _store(model: Any, rows: Sequence[object], **on_conflict: object) -> None:
    # A game or the assignment may have been deleted meanwhile. What is not stored is worked out again.
    with suppress(IntegrityError), transaction.atomic():
        model.objects.bulk_create(rows, **on_conflict)
