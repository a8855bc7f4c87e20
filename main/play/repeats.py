"""Playing on through quiet turns, with the plan that the page would suggest."""

import logging

from django.db import Error as DatabaseFault
from django.utils.translation import gettext as _

from engine.logic import IllegalDecision, SeededLuck, Turn
from main.configurations.rules import rules_of
from main.models import State
from main.models.games import new_seed
from main.playing import StaleTurn, play_turn, trouble_of, why_halted
from main.presentation import presenter_for

logger = logging.getLogger(__name__)


def play_while_quiet(previous: State, latest: State) -> str:
    """Go on from the turn that led from `previous` to `latest`. Says why it stopped, if the page will not show that.

    Each turn is stored as it is played, so stopping anywhere leaves a game that can go on.
    """
    game = latest.played_in
    rules = rules_of(game.rulebook_id)
    engine, presenter = rules.engine, presenter_for(rules.engine)
    for played in range(1, presenter.most_repeats + 1):
        if game.finished or why_halted(latest):
            break
        if trouble_of(latest.report["notices"])["trouble"]:
            return _("Something needs your attention.")
        view = engine.view(latest.data, game.seat)
        try:
            if reason := presenter.why_not_repeat(rules, engine.view(previous.data, game.seat), view):
                return reason
            if played == presenter.most_repeats:
                return _("All is still quiet.")
            plan = presenter.suggested_plan(rules, view)
            _seat, settled = Turn(engine, view, plan, SeededLuck(0), game.seat).check()
            if not presenter.looks_safe(view, settled, new_seed()):
                return _("The same plan may not be safe again.")
            previous, latest = latest, play_turn(latest, game.turn, plan)
        except StaleTurn:
            break
        except IllegalDecision:
            return _("The same plan cannot be played again.")
        except DatabaseFault:
            raise
        except Exception:
            logger.exception("Game %d could not be repeated from turn %d.", game.pk, game.turn)
            return _("The same plan cannot be played again.")
    return ""
