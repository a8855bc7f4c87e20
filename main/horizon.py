"""How far a what-if may follow its original's luck."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from main.configurations.rules import rules_of
from main.models import Game


class Horizon(NamedTuple):
    """The last turn, and the last step by any seat, whose luck the player has already met."""

    turn: int
    steps: int
    keeps_secrets: bool
    """Other decisions could uncover what the original hides, by ending early or turning other cards, at any step."""
    is_final: bool
    waits_for_extension: bool = False
    """The luck has been released, but someone who has more time could still profit by it."""

    def allows(self, turn: int, steps: int) -> bool:
        return not self.keeps_secrets and turn <= self.turn and steps <= self.steps

    @property
    def reason(self) -> str:
        if self.keeps_secrets:
            cause = _("The real game still hides things that a what-if could give away.")
        else:
            cause = _("A what-if cannot go further than you have played in the real game.")
        if self.waits_for_extension:
            return f"{cause} {_('The rest of its luck is released once all who have more time have had it.')}"
        if self.is_final:
            return f"{cause} {_('Your instructor can release the rest of its luck.')}"
        return f"{cause} {_('Play on in the real game, or wait until your instructor releases its luck.')}"


def horizon_of(original: Game) -> Horizon | None:
    """None if its luck is free to reuse: it has been released, or the game is practice."""
    assignment = original.offering
    is_released = bool(assignment and assignment.luck_released)
    if original.is_practice or (is_released and not _waits_for_extension(original)):
        return None
    latest = original.states.only("game", "steps", "data").get(turn=original.turn)
    hides = rules_of(original.rulebook_id).engine.view(latest.data, original.seat) != latest.data
    keeps_secrets = hides and (not original.finished or _is_shared(original))
    return Horizon(original.turn, latest.steps, keeps_secrets, original.finished or original.has_closed, is_released)


def _waits_for_extension(game: Game) -> bool:
    """Whether the player has more time to play on under this luck, or shares it with someone who may."""
    if not (game.offering and game.offering.closes and game.offering.last_extension()):
        return False
    is_extended = game.closes is not None and game.closes > game.offering.closes
    return (is_extended and not (game.finished or game.has_closed)) or _is_shared(game)


def _is_shared(game: Game) -> bool:
    if game.offering and game.offering.shared_luck:
        return True
    # The terms may have changed since, or the player may have moved to another section.
    return Game.objects.filter(course=game.course_id, seed=game.seed).exclude(player=game.player_id).exists()
