"""How each engine looks. This package is the only part of the site that names one."""

import logging
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from django.template.loader import get_template

from engine.contract import Engine
from main.models import Configuration, Game
from main.models.retired import RetiredEngine
from main.presentation.base import Presenter
from main.presentation.generic import GenericPresenter
from main.presentation.state_advice import StateAdvice
from main.presentation.village.cover import cover

__all__ = ["FLAGSHIP", "advice_for", "cover", "picture_of", "presenter_for"]

FLAGSHIP = "village"
GROUP = "mvsim.presenters"
_SHIPPED = {
    "village@1": "main.presentation.village:VillagePresenter",
    "village@2": "main.presentation.village:VillageV2Presenter",
    "mod10@1": "main.presentation.mod10:Mod10Presenter",
    "dilemma@1": "main.presentation.dilemma:DilemmaPresenter",
    "pairs@1": "main.presentation.pairs:PairsPresenter",
    "risk@1": "main.presentation.risk:RiskPresenter",
}

logger = logging.getLogger(__name__)


def presenter_for(engine: Engine, game: Game | None = None) -> Presenter:
    """With the `game` that it shows, it knows the player's `seat` and the table's `places`."""
    # An engine's own pages know only its present variables.
    presenter = GenericPresenter(engine) if isinstance(engine, RetiredEngine) else _presenter_class(engine)(engine)
    presenter.game = game
    return presenter


def advice_for(engine: Engine) -> StateAdvice:
    return presenter_for(engine).advice


@cache
def _presenter_class(engine: Engine) -> type[Presenter]:
    """The one named for its version, or else for its key. A broken one leaves the game playable on generic pages."""
    table = _SHIPPED | {one.name: one.value for one in entry_points(group=GROUP)}
    if not (target := table.get(f"{engine.key}@{engine.version}") or table.get(engine.key)):
        return GenericPresenter
    try:
        found: type[Presenter] = EntryPoint(engine.key, target, GROUP).load()
        _check(found(engine))
    except Exception:
        logger.exception("The presenter %s could not be loaded.", target)
        return GenericPresenter
    return found


def _check(presenter: object) -> None:
    if not isinstance(presenter, Presenter):
        raise TypeError("It is not a subclass of Presenter.")
    for name in ("board", "form", "report"):
        get_template(f"{presenter.folder}/{name}.html", using="jinja2")


def picture_of(configuration: Configuration, state_key: str | None) -> str:
    """The static file that stands for a starting state in a list."""
    presenter = presenter_for(configuration.engine)
    return presenter.scenario_pictures.get((state_key or "").partition("/")[2], presenter.picture)
