"""How each engine looks. This package is the only part of the site that names one."""

from engine.contract import Engine
from main.models.retired import RetiredEngine
from main.presentation.base import Presenter
from main.presentation.dilemma import DilemmaPresenter
from main.presentation.generic import GenericPresenter
from main.presentation.mod10 import Mod10Presenter
from main.presentation.risk import RiskPresenter
from main.presentation.state_advice import StateAdvice
from main.presentation.village import VillagePresenter
from main.presentation.village.advice import VillageAdvice
from main.presentation.village.cover import cover

__all__ = ["FLAGSHIP", "advice_for", "cover", "presenter_for"]

FLAGSHIP = "village"
_PRESENTERS: dict[str, type[Presenter]] = {
    "village": VillagePresenter,
    "mod10": Mod10Presenter,
    "dilemma": DilemmaPresenter,
    "risk": RiskPresenter,
}
_ADVICE = {"village": VillageAdvice}


def presenter_for(engine: Engine) -> Presenter:
    if isinstance(engine, RetiredEngine):  # An engine's own pages know only its present variables.
        return GenericPresenter(engine)
    return _PRESENTERS.get(engine.key, GenericPresenter)(engine)


def advice_for(engine: Engine) -> StateAdvice:
    return _ADVICE.get(engine.key, StateAdvice)()
