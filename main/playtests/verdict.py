"""Says in plain words what the bots' figures mean."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from engine.contract import Engine
from engine.text import number
from engine.units import quantity
from main.presentation import presenter_for

Bots = Mapping[str, Mapping[str, Any]]
"""Each bot's figures, by level."""

FEWEST_GAMES = 30
NOTABLE_GAP, NOTABLE_RATIO = 0.05, 1.5
"""A difference in shares must be beyond chance, and also as large as one of these."""
NOTABLE_SCORES = 0.1
NEARLY_ALWAYS = 0.9


class Verdict(NamedTuple):
    headline: str
    tone: str
    reasons: list[str]


def percent(share: float) -> str:
    """Never 0% or 100% unless it is so."""
    return f"{100 * share:.0f}%" if 0.095 <= share < 0.995 or share in (0, 1) else f"{100 * share:.1f}%"


def bot_name(level: str) -> str:
    names = {"weak": _("Weak bot"), "ordinary": _("Ordinary bot"), "strong": _("Strong bot"), "champion": _("Champion")}
    return names[level]


def hoped_for(engine: Engine) -> str:
    return _(next(iter(engine.endings.values())))


def verdict_on(engine: Engine, result: Mapping[str, Any]) -> Verdict | None:
    """None until there is enough to go on."""
    bots, default = result.get("bots"), result.get("default")
    if not bots or not default or bots["strong"]["games"] < min(FEWEST_GAMES, default["strong"]["games"]):
        return None
    if result["counts"] == "score":
        return _by_score(engine, bots, default)
    told = {
        "ending": hoped_for(engine),
        **{level: percent(bots[level]["hoped_for"]) for level in bots},
        "default": percent(default["strong"]["hoped_for"]),
    }
    reasons = [
        _("The strong bot reaches “%(ending)s” in %(strong)s of its games here, and in %(default)s by default.") % told,
        _("Here the ordinary bot does in %(ordinary)s, and the weak one in %(weak)s.") % told,
    ]
    if not any(one["hoped_for"] for one in bots.values()):
        advice = _("A person may find a way that the bots miss, but try it yourself before you set it.")
        return Verdict(_("It may be impossible to win"), "critical", [*reasons, advice])
    if bots["weak"]["hoped_for"] >= NEARLY_ALWAYS:
        reasons.append(_("Even careless play nearly always ends well, so only the score will tell students apart."))
    if presenter_for(engine).scoring.pace:  # Such a score does not grow with a game's length, so medians compare.
        here, usual = bots["strong"]["median_score"], default["strong"]["median_score"]
        scores = {"here": quantity(here, "points"), "default": number(usual)}
        reasons.append(_("The strong bot’s median score is %(here)s here, and %(default)s by default.") % scores)
        if not any(_lead(bots[level], default[level]) for level in bots):
            return Verdict(*_against_usual_score(here, usual), reasons)
    return Verdict(*_against_default(bots, default), reasons)


def champion_verdict(engine: Engine, result: Mapping[str, Any]) -> str:
    champion, strong = result["bots"]["champion"], result["bots"]["strong"]
    if result["counts"] == "ending" and (lead := _lead(champion, strong)):
        more = _("The champion reaches “%s” more often than the strong bot.")
        return (more if lead > 0 else _("The champion reaches “%s” less often than the strong bot.")) % hoped_for(
            engine
        )
    return {
        1: _("The champion typically scores more than the strong bot."),
        0: _("The champion does about as well as the strong bot."),
        -1: _("The champion typically scores less than the strong bot."),
    }[_score_lead(champion["median_score"], strong["median_score"])]


def _against_default(bots: Bots, default: Bots) -> tuple[str, str]:
    leads = {level: _lead(bots[level], default[level]) for level in bots}
    if {1, -1} <= set(leads.values()):
        return _("Harder than the default for some players, easier for others"), "info"
    if leads["strong"] < 0 and bots["strong"]["hoped_for"] < default["strong"]["hoped_for"] / 2:
        return _("Much harder than the default"), "warning"
    if -1 in leads.values():
        return _("Harder than the default"), "warning"
    return _("Easier than the default") if 1 in leads.values() else _("About as hard as the default"), "good"


def _by_score(engine: Engine, bots: Bots, default: Bots) -> Verdict:
    """Games differ in length, so it compares the points for each round."""
    here, usual = bots["strong"]["score_a_round"], default["strong"]["score_a_round"]
    told = {"round": _(engine.round_name).lower(), "default": number(usual)}
    told |= {level: number(bots[level]["score_a_round"]) for level in bots}
    told["strong"] = quantity(here, "points")
    reasons = [
        _("The strong bot earns %(strong)s a %(round)s here, and %(default)s by default.") % told,
        _("Here the ordinary bot earns %(ordinary)s, and the weak one %(weak)s.") % told,
    ]
    return Verdict(*_against_usual_score(here, usual), reasons)


def _against_usual_score(here: float, usual: float) -> tuple[str, str]:
    return {
        1: (_("Points come more easily than by default"), "good"),
        0: (_("About as hard as the default"), "good"),
        -1: (_("Points are harder to earn than by default"), "warning"),
    }[_score_lead(here, usual)]


def _lead(one: Mapping[str, Any], other: Mapping[str, Any]) -> int:
    """1 if the first ends well notably more often, -1 if the second does, and otherwise 0."""
    low, high = sorted([one, other], key=lambda figures: figures["hoped_for"])
    least, most = low["hoped_for"], high["hoped_for"]
    if low["interval"][1] >= high["interval"][0] or (most - least < NOTABLE_GAP and most < NOTABLE_RATIO * least):
        return 0
    return 1 if high is one else -1


def _score_lead(one: float, other: float) -> int:
    return 0 if abs(one - other) <= NOTABLE_SCORES * abs(other) else 1 if one > other else -1
