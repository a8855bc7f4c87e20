"""Finds the decision behind a death or ruin, by replaying the seasons before it with their real luck."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from engine.contract import Decisions, State
from engine.faults import IllegalDecision
from engine.hindsight import Change, Hindsight, Past, Step, fingerprint
from engine.logic import Turn
from engine.luck import SeededLuck
from engine.text import gettext as _
from engine.text import listed
from engine.village.decisions import food_units_short
from engine.village.goods import Prices
from engine.village.remedies import BY_CAUSE, EVERYTHING, Fix, Remedy, Situation, without_rations
from engine.village.variables import Variables

if TYPE_CHECKING:
    from engine.village import Village

SEASONS_BEFORE = 6
SEASONS_AFTER = 2
"""A remedy should do more than put the loss off. Deaths this close together are also told as one loss."""
MOST_TRIES = 2500
"""Plans checked or played for one loss. It bounds the time that a page can take."""
_GIVEN_UP_FIRST = ("business_investment", "build", "borrow", "sell", "buy", "plant", "try_for_child", "food_to_buy")


class Loss(NamedTuple):
    season: int
    causes: list[str]
    text: str


class _Path(NamedTuple):
    steps: list[Step]
    """The seasons that everyone lived through."""
    fixes: list[tuple[int, Remedy, Fix]]

    @property
    def reach(self) -> int:
        return self.steps[-1].turn if self.steps else 0


class _OutOfTries(Exception):
    pass


def hindsight(engine: "Village", past: Past) -> list[Hindsight]:
    """For the loss that ended the game, if one did, and for the first."""
    if engine.seats(past.end) > 1 or not (losses := _losses(engine, past.end)):
        return []
    told = [losses[-1]] if len(losses) > 1 and engine.ending(past.end, 0) != "survived" else []
    return [_Search(engine, past, loss).result() for loss in [*told, losses[0]]]


def as_given(engine: "Village", view: State, settled: Decisions) -> Decisions:
    """Without rations that are just equal shares, which would stay short when a change brings more food."""
    if "family_plan" not in settled:
        return settled
    plan = settled | {"family_plan": without_rations(settled["family_plan"])}
    with suppress(IllegalDecision):
        one, other = (Turn(engine, view, given, SeededLuck(0)).check()[1] for given in (plan, settled))
        if one == other or not food_units_short(*engine.season_type.read(view)):
            return plan
    return settled


def _losses(engine: "Village", end: State) -> list[Loss]:
    """The first season of each run of deaths, and the ruin."""
    v = end["variables"]
    by_season: dict[int, list[dict[str, str]]] = {}
    for person in v["departed"]:
        ago = 2 * (v["year"] - person["year"]) + v["season"] - person["season"]
        by_season.setdefault(v["seasons_played"] + 1 - ago, []).append(person)
    losses = []
    for season, dead in by_season.items():
        if season > 0 and not by_season.keys() & range(season - SEASONS_AFTER, season):
            told = {"names": listed(one["name"] for one in dead), "season": season}
            losses.append(
                Loss(
                    season, [one["cause"] for one in dead], _("The family lost %(names)s in season %(season)d.") % told
                )
            )
    if engine.ending(end, 0) == "debt":
        losses.append(
            Loss(v["seasons_played"], ["debt"], _("The family was ruined in season %d.") % v["seasons_played"])
        )
    return losses


class _Search:
    def __init__(self, engine: "Village", past: Past, loss: Loss) -> None:
        self.engine, self.past, self.loss, self.tries = engine, past, loss, 0
        self.first = max(1, loss.season - SEASONS_BEFORE)
        self.last = min(engine.rounds(past.end), loss.season + SEASONS_AFTER)
        self.real = past.turns(self.first, loss.season)
        self.plans = {
            season: as_given(engine, one.before, {k: v for k, v in one.decisions.items() if k in past.allowed})
            for season, one in self.real.items()
        }

    def result(self) -> Hindsight:
        best = _Path([], [])
        with suppress(_OutOfTries):
            for path in self._paths():
                if path.fixes and path.reach >= max(self.loss.season, best.reach):
                    best = path if path.reach > best.reach or len(_changes(path)) < len(_changes(best)) else best
                if best.reach == self.last and len(_changes(best)) == 1:
                    break
        if not best.fixes:
            verdict = _(
                "From season %d on, no simple change to food, water, fuel, care or spending would have prevented it. "
                "The cause lies further back, or in bad luck."
            )
            return Hindsight(self.loss.text, self.first, "", [], verdict % self.first, [])
        turn, _remedy, first_fix = best.fixes[0]
        if "debt" in self.loss.causes:
            verdict = _("Replayed this way with the same luck, the family is not ruined in season %(last)d.")
        elif turn == best.reach:
            verdict = _("Replayed this way with the same luck, nobody dies in season %(last)d.")
        else:
            verdict = _("Replayed this way with the same luck, nobody dies from season %(first)d to %(last)d.")
        steps = [step for step in best.steps if step.turn >= turn]
        return Hindsight(
            self.loss.text,
            turn,
            first_fix.mistake,
            _changes(best),
            verdict % {"first": turn, "last": best.reach},
            steps,
        )

    def _paths(self) -> Iterator[_Path]:
        """Each likely remedy alone. Then all together, and that without each one that it can spare."""
        for remedy in dict.fromkeys(remedy for cause in self.loss.causes for remedy in BY_CAUSE[cause]):
            for start in self._starts(remedy):
                yield self._replay([remedy], start)
        for start in dict.fromkeys([max(self.first, self.loss.season - 2), self.first]):
            yield (path := self._replay(EVERYTHING, start))
            if path.reach < self.loss.season:
                continue
            for spared in reversed(EVERYTHING):
                used = {remedy for _season, remedy, _fix in path.fixes}
                if spared in used:
                    fewer = self._replay([one for one in EVERYTHING if one in used - {spared}], start)
                    if fewer.reach >= path.reach:
                        yield (path := fewer)
            if path.reach == self.last:
                return

    def _starts(self, remedy: Remedy) -> list[int]:
        """Where the last run of seasons that called for it began, and the first such season of all."""
        called_for = [season for season in self.real if self._applies(remedy, season)]
        beginnings = [season for season in called_for if season - 1 not in called_for]
        return list(dict.fromkeys(beginnings[-1:] + beginnings[:1]))

    def _applies(self, remedy: Remedy, season: int) -> bool:
        real = self.real[season]
        return self._fix(remedy, real.before, real.steps, self.plans[season]) is not None

    def _replay(self, remedies: Sequence[Remedy], start: int) -> _Path:
        """Up to the loss, the real plans with these remedies. After it, those plans were for another family."""
        engine, path = self.engine, _Path([], [])
        state, steps = self.real[start].before, self.real[start].steps
        for season in range(start, self.last + 1):
            plan, fixes = self._fitted(state, self.plans.get(season, {})), []
            for remedy in remedies:
                if fix := self._fix(remedy, state, steps, plan):
                    plan = plan | fix.decisions
                    fixes.append((season, remedy, fix))
            settled, steps = self._settled(state, plan), steps + 1
            after = engine.step(state, 0, settled, SeededLuck(self.past.seed, steps))
            if after["variables"]["died"] or engine.ending(after, 0) == "debt":
                break
            path.steps.append(Step(season, fingerprint(engine.series(state)), settled))
            path.fixes.extend(fixes)
            state = after
        return path

    def _fix(self, remedy: Remedy, state: State, steps: int, plan: Decisions) -> Fix | None:
        """None unless it is called for, legal and the player's to make."""
        engine, luck = self.engine, SeededLuck(self.past.seed, steps + 1)
        settled = self._settled(state, plan)
        v, c = engine.season_type.read(state)
        vars(v).update(settled)

        def outcome(changes: Decisions) -> Variables:
            self._count_a_try()
            return engine.try_season(state, settled | changes, luck).v

        prices: Prices = engine.season_type.prices_type(v, c)
        fix = remedy(Situation(prices, plan, outcome))
        if not fix or not all(name in self.past.allowed for name in fix.decisions):
            return None
        try:
            changed = self._settled(state, plan | fix.decisions)
        except IllegalDecision:
            return None
        # Where the family decides, its own choice has replaced the remedy's.
        is_kept = all(changed[name] == value for name, value in fix.decisions.items() if name != "family_plan")
        return fix if is_kept and changed != settled else None

    def _fitted(self, state: State, plan: Decisions) -> Decisions:
        """Without what the changed past has made needless or illegal."""
        if plan.get("food_to_buy"):
            lacking = food_units_short(*self.engine.season_type.read(state))
            plan = plan | {"food_to_buy": min(plan["food_to_buy"], lacking)}
        while plan:
            try:
                self._settled(state, plan)
            except IllegalDecision as refusal:
                blamed = {path.partition(".")[0] for path in refusal.faults} & plan.keys()
                dropped = next(({name} for name in _GIVEN_UP_FIRST if name in blamed), blamed or set(plan))
                plan = {name: value for name, value in plan.items() if name not in dropped}
            else:
                break
        return plan

    def _settled(self, state: State, plan: Decisions) -> Decisions:
        self._count_a_try()
        return Turn(self.engine, state, plan, SeededLuck(0)).check()[1]

    def _count_a_try(self) -> None:
        self.tries += 1
        if self.tries > MOST_TRIES:
            raise _OutOfTries


def _changes(path: _Path) -> list[Change]:
    changes: dict[Remedy, Change] = {}
    for season, remedy, fix in path.fixes:
        changes.setdefault(remedy, Change([], fix.advice)).rounds.append(season)
    return list(changes.values())
