"""What one game earns of each part of a rule, and why."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.text import number
from main.grading.goals import can_be_met
from main.grading.played import Played
from main.grading.rule import GOAL, SCORE, TAKING_PART, Part
from main.models import Mark
from main.presentation import presenter_for

UNFINISHED = 0.5
"""What an unfinished game earns for taking part, where nobody can tell how much of it was left."""
NARROWEST_RANGE = 0.1
"""Of the strong bot's score. Where the weak bot comes closer, a point or two of luck would decide the grade."""


class Earned(NamedTuple):
    share: float | None
    """From 0 to 1, or None if the part does not count for this student."""
    reason: str


def earned_by(game: Played, part: Part, rivals: "Rivals") -> Earned:
    if part.kind == TAKING_PART:
        return _taking_part(game)
    share, reason = (
        _goal(game, part) if part.kind == GOAL else _score(game, part) if part.kind == SCORE else rivals.rank(game)
    )
    # In some games a score can fall, and stopping while ahead must not pay.
    if share and part.kind != GOAL and not (game.is_over or game.match) and share > (most := _share_played(game)):
        return Earned(most, f"{reason} {_('An unfinished game earns no more of this than the share that was played.')}")
    if not share or game.own_share == 1:
        return Earned(share, reason)
    own = _("It counts for the %d%% of the game that was the student’s own play.") % round(100 * game.own_share)
    return Earned(share * game.own_share, f"{reason} {own}")


def reflection(mark: float | None, is_written: bool) -> Earned:
    if mark is not None:
        marked = _("Marked %(mark)s out of %(most)d.") % {"mark": f"{mark:g}", "most": Mark.OUT_OF}
        return Earned(_between(mark, 0, Mark.OUT_OF), marked)
    return Earned(0, _("Written, and waiting for a mark.") if is_written else _("No reflection was written."))


def _taking_part(game: Played) -> Earned:
    counts = {"played": game.rounds, "length": game.length, "rounds": _(game.engine.rounds_name)}
    if game.match:
        moves = {"own": game.own_moves, "all": game.own_moves + game.stand_in_moves}
        reason = _("Made %(own)d of their seat’s %(all)d moves.") % moves
        if game.missed_rounds:
            absence = {"missed": game.missed_rounds, "all": game.missed_rounds + game.own_rounds}
            reason += " " + _("Was not in the room for %(missed)d of %(all)d %(rounds)s.") % (counts | absence)
        return Earned(game.own_share, reason)
    if game.ending:
        return Earned(1, _("Played the game to its end."))
    if game.length:
        return Earned(_share_played(game), _("Played %(played)d of %(length)d %(rounds)s.") % counts)
    return Earned(_share_played(game), _("Began the game, and did not finish it."))


def _share_played(game: Played) -> float:
    """Of a game that is not finished."""
    return min(1, game.rounds / game.length) if game.length else UNFINISHED


def _round(game: Played, at: int | None) -> str:
    return f"{_(game.engine.round_name).lower()} {at}"


def _goal(game: Played, goal: Part) -> Earned:
    if not can_be_met(goal, game):
        if not game.is_over:
            return Earned(0, _("Not met: the game was not finished."))
        ending = _(game.engine.endings.get(game.ending, "")) if game.ending else _("Out of the game")
        return Earned(0, _("Not met: the game ended early. %s.") % ending)
    finding = game.goals[goal.test]
    if finding.is_met:
        met = {"end": _("Met at the end."), "throughout": _("Met throughout.")}
        return Earned(1, met.get(goal.when) or _("Met in %s.") % _round(game, finding.round))
    if finding.error:
        return Earned(0, _("Not met, because it could not be judged. %s") % finding.error)
    if goal.when == "throughout":
        return Earned(0, _("Not met: it first failed in %s.") % _round(game, finding.round))
    if game.is_stopped and finding.round is None:
        # Only a faster table could have got there.
        return Earned(None, _("Left out: the room was ended before it had been reached."))
    return Earned(0, _("Not met at the end.") if goal.when == "end" else _("Not met at any time."))


def _score(game: Played, part: Part) -> Earned:
    """A stopped game is measured against what could be had in as many rounds, so a faster table gains nothing."""

    def so_far(scores: list[float]) -> float:
        return scores[min(game.rounds, len(scores) - 1) if game.is_stopped else -1]

    bots, notes, by_ratio = game.bot_scores, [], False
    if part.zero is not None and part.full is not None:
        progress = _between(so_far(bots.strong), 0, bots.strong[-1]) if bots and game.is_stopped else 1
        zero, full = part.zero * progress, part.full * progress
        reason = _("Scored %(score)s. Nothing is earned at %(zero)s, and full marks at %(full)s.")
    else:
        assert bots is not None
        full = so_far(bots.strong)
        zero = min(so_far(bots.weak), full - NARROWEST_RANGE * abs(full))
        reason = _("Scored %(score)s. Nothing is earned at %(zero)s, and full marks at the strong bot’s %(full)s.")
        grading = presenter_for(game.engine).grading
        notes.append(_("The bots’ scores are averages.") if grading.is_chaotic else _("The bots had the same luck."))
        if by_ratio := grading.score_multiplies:
            notes.append(_("Each doubling of the score earns the same."))
    if game.is_stopped:
        notes.append(_("These marks are for %s, where the table was stopped.") % _round(game, game.rounds))
    figures = {"score": game.score, "zero": zero, "full": full}
    share = _between(*(math.log(max(1, value)) if by_ratio else value for value in figures.values()))
    return Earned(share, " ".join([reason % {name: number(value) for name, value in figures.items()}, *notes]))


def _between(value: float, zero: float, full: float) -> float:
    return 1 if value >= full else 0 if value <= zero else (value - zero) / (full - zero)


class Rivals:
    """The games that others are ranked against: one for each student."""

    def __init__(self, games: Sequence[Played] = (), scores: dict[int, dict[int, float]] | None = None) -> None:
        """`scores` is by game and round. It is needed if any of the games was stopped."""
        self.scores = scores or {}
        self.arms: dict[int | None, list[Played]] = defaultdict(list)
        for game in games:
            self.arms[game.arm].append(game)

    def rank(self, game: Played) -> Earned:
        """The share of the others in its arm that it equals or beats. Those who tie share the better place."""
        others = [other for other in self.arms[game.arm] if other.student != game.student]
        if not others:
            return Earned(1, _("Nobody else has played from this start."))
        if self.scores:
            ahead = sum(self._score(other, game) > self._score(game, other) for other in others)
        else:
            ahead = sum(other.score > game.score for other in others)
        place = _("Place %(place)d of %(all)d.") % {"place": ahead + 1, "all": len(others) + 1}
        beaten = ngettext(
            "The score equals or beats %(beaten)d of %(others)d other from the same start.",
            "The score equals or beats %(beaten)d of the %(others)d others from the same start.",
            len(others),
        ) % {"beaten": len(others) - ahead, "others": len(others)}
        note = [_("Two games are compared at the last round that both reached.")] if self.scores else []
        return Earned(1 - ahead / len(others), " ".join([place, beaten, *note]))

    def _score(self, game: Played, rival: Played) -> float:
        if not rival.is_stopped or rival.rounds >= game.rounds:
            return game.score
        scores = self.scores[game.pk]
        if rival.rounds in scores:
            return scores[rival.rounds]
        return scores[max((at for at in scores if at < rival.rounds), default=min(scores))]
