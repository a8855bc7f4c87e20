"""The grades that a rule would give: to the class's games or, before there are any, to bots'."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean, median
from typing import NamedTuple

from main.configurations.rules import freeze, rules_of
from main.grading.bots import Conditions, scores_of
from main.grading.findings import Budget, uses_bots
from main.grading.goals import Judge, can_be_met
from main.grading.grades import Grade, grades_of, work_out
from main.grading.parts import Rivals
from main.grading.played import BotScores, Played
from main.grading.rule import REFLECTION, Rule
from main.models import Assignment, Mark
from main.playing import shared_seed, start_on_terms
from main.presentation import presenter_for

ASSUMED_MARK = 8
"""For a reflection that waits for its mark, and for every bot's."""
BOT_SEEDS = (1, 2, 3, 4)
"""The bots' luck, where each student will have their own."""
BANDS = 10


class Band(NamedTuple):
    lowest: float
    highest: float
    grades: int


@dataclass
class Spread:
    rule: Rule
    out_of: float
    grades: list[Grade]
    bots: list[str] | None = None
    """For each grade, if they are not the class's."""
    pending: int = 0

    def _earned(self, grade: Grade) -> list[float]:
        return [
            got.out_of * ASSUMED_MARK / Mark.OUT_OF if part.kind == REFLECTION and grade.lacks_mark else got.points
            for part, got in zip(self.rule.parts, grade.parts, strict=True)
        ]

    @property
    def points(self) -> list[float]:
        return [round(sum(self._earned(grade)), 2) for grade in self.grades]

    @property
    def median(self) -> float:
        return round(median(self.points), 2)

    @property
    def unfinished(self) -> int:
        return sum(not grade.game.is_over for grade in self.grades if grade.game)

    @property
    def bands(self) -> list[Band]:
        """The highest first. Full marks are in it."""
        width = self.out_of / BANDS
        counts = Counter(min(BANDS - 1, int(round(points / width, 6))) for points in self.points)
        return [Band(at * width, (at + 1) * width, counts[at]) for at in reversed(range(BANDS))]

    @property
    def shares(self) -> list[tuple[str, int | None]]:
        """Each part, with the percentage of it that is earned on average where it counts."""
        found = []
        for at, part in enumerate(self.rule.parts):
            shares = [self._earned(one)[at] / one.parts[at].out_of for one in self.grades if one.parts[at].out_of]
            found.append((part.label, round(100 * fmean(shares)) if shares else None))
        return found

    @property
    def errors(self) -> dict[str, str]:
        """By name, the goals that could not be judged in some game."""
        findings = [grade.game.goals for grade in self.grades if grade.game]
        found = ((goal, theirs.get(goal.test)) for goal, theirs in product(self.rule.goals, findings))
        return {goal.name: finding.error for goal, finding in found if finding and finding.error}

    @property
    def by_arm(self) -> dict[int | None, float]:
        """The median grade, by starting state."""
        found: dict[int | None, list[float]] = {}
        for grade, points in zip(self.grades, self.points, strict=True):
            found.setdefault(grade.game.arm if grade.game else None, []).append(points)
        return {arm: round(median(points), 2) for arm, points in found.items()}

    @property
    def by_bot(self) -> dict[str, list[float]]:
        found: dict[str, list[float]] = {}
        for bot, points in zip(self.bots or (), self.points, strict=False):
            found.setdefault(bot, []).append(points)
        return found


def spread_of(assignment: Assignment, rule: Rule) -> Spread:
    """Overrides and excused students are left aside. Raises InvalidData if no game could start."""
    grades = [grade for grade in grades_of(assignment, rule=rule).values() if grade.attempts and not grade.is_excused]
    if grades:
        ready = [grade for grade in grades if grade.by_rule is not None]
        return Spread(rule, assignment.out_of, ready, pending=len(grades) - len(ready))
    played = list(_bots_games(assignment, rule))
    rivals, spread = Rivals([game for _bot, game in played]), Spread(rule, assignment.out_of, [], [])
    spread.bots = [bot for bot, _game in played]
    for _bot, game in played:
        spread.grades.append(grade := Grade(game.student, 0, assignment.out_of))
        work_out(grade, rule, [game], rivals, ASSUMED_MARK, has_written=False)
    return spread


def _starts(assignment: Assignment) -> dict[int, Conditions]:
    """By arm, what a game that began now would have, if the luck is shared."""
    if room := assignment.room:
        rules = rules_of(room.rulebook_id)
        start = rules.engine.switched(rules.engine.seated(room.start, room.table_size), room.switches)
        conditions = Conditions(room.rulebook_id, rules.valid_start(start), room.seed, tuple(room.house_bots))
        return {assignment.state_id: conditions}
    configuration = assignment.state.configuration
    rulebook = freeze(
        configuration, assignment.user_input or configuration.default_user_input, assignment.section.course
    )
    rules, seed = rules_of(rulebook.pk), shared_seed(assignment, 1)
    controlled = rules.input_shape.attributes_by_name
    return {
        arm.pk: Conditions(rulebook.pk, start_on_terms(rules, arm, assignment.deciders, controlled), seed)
        for arm in assignment.arms
    }


def _bots_games(assignment: Assignment, rule: Rule) -> Iterator[tuple[str, Played]]:
    """Each bot plays each arm once before any plays again, for as long as there is time."""
    arms, budget, known = _starts(assignment), Budget(), dict[str, BotScores]()
    first = arms[assignment.state_id]
    rules, seeds = rules_of(first.rulebook), [first.seed] if (assignment.room or assignment).shared_luck else BOT_SEEDS
    engine, judge = rules.engine, Judge(rule.goals, rules)
    bots = list(dict.fromkeys([presenter_for(engine).grading.weak_bot or engine.ladder[0], *engine.ladder[1:]]))
    for number, (seed, arm, bot) in enumerate(product(seeds, arms, bots)):
        if bot == bots[0] and not budget.allows_more():
            return
        conditions = replace(arms[arm], seed=seed)
        turns = [(moment, engine.view(table.state, 0)) for moment, table in conditions.play(bot)]
        if not turns:
            continue
        last, view = turns[-1]
        progress = last.turn, last.rounds, engine.length(view), last.result.score, last.result.ending or ""
        game = Played(number, number, 1, arm, conditions.rulebook, seed, 0, *progress)
        goals = [goal for goal in rule.goals if can_be_met(goal, game)]
        game.goals = judge.findings(goals, [view for _moment, view in turns], 0, game.ending)
        if uses_bots(rule, game):
            game.bot_scores = known[conditions.digest] = known.get(conditions.digest) or scores_of(conditions)
        yield bot, game
