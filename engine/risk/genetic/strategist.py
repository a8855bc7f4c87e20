"""A genetic player that plans. It prices every territory in armies, and follows each attack some conquests ahead."""

from math import inf

from engine.genes import Gene
from engine.risk.genetic.position import (
    ARMIES_NEEDED,
    AROUND,
    BONUS_OF,
    COUNT_NEEDED,
    LAND_OF,
    NOWHERE,
    VICTIMS,
    WORLD,
    Notes,
    Position,
    Weights,
    armies_on,
    conquests_needed,
    goal,
    income,
    is_accomplished,
    manned,
    members,
    size,
)
from engine.risk.odds import battle_odds

GENES = (
    Gene("land", 0, 6, 1.5, "What any territory is worth.", "armies"),
    Gene("mission", 0, 12, 3, "Extra worth of a territory that your mission names.", "armies"),
    Gene("numbers", 0, 6, 1, "Extra worth of any territory when your mission is to hold 18 or 24.", "armies"),
    Gene("hunt", 0, 12, 3, "Extra worth of a territory of the player whom you must eliminate.", "armies"),
    Gene("finish", 0, 60, 15, "Worth shared among the conquests that your mission still needs.", "armies"),
    Gene("approach", 0, 6, 1.5, "Extra worth of a territory on the way to one that your mission needs.", "armies"),
    Gene("continent", 0, 6, 1.5, "How much a continent’s bonus draws you, the more so the more of it you hold."),
    Gene("compact", -4, 6, 1, "Extra worth of a territory that your own surround.", "armies"),
    Gene("spoil", 0, 5, 1, "How much you want to break a continent that a rival holds, for each army of its bonus."),
    Gene("hinder", -2, 4, 0.3, "The same for a continent that a rival is close to holding."),
    Gene("leader", -3, 8, 1, "Extra worth of a territory of the leading rival, if it holds half the world.", "armies"),
    Gene("alarm", 0, 12, 2, "Extra worth of a territory of a rival that holds 17 or more.", "armies"),
    Gene("mercy", 0, 40, 12, "How much you avoid wiping out a player, which may be a rival’s mission.", "armies"),
    Gene("foresight", 0, 1, 0.9, "How much each further conquest in a plan counts, next to the one before."),
    Gene("depth", 1, 8, 5, "How far ahead to plan.", "conquests", whole=True),
    Gene("victory", 0, 100, 40, "Extra worth of a plan that would complete your mission.", "armies"),
    Gene("thrift", 0, 3, 1, "What it costs you to lose an army in an attack.", "armies"),
    Gene("bloodlust", -0.5, 1.5, 0.3, "What it is worth to you to destroy a hostile army.", "armies"),
    Gene("card", 0, 12, 3, "Extra worth of the turn’s first conquest, which earns a card.", "armies"),
    Gene("least_chance", 0, 0.9, 0.4, "Never attack with a lower chance of conquest than this."),
    Gene("caution", 0, 3, 0.4, "How much you mind leaving a territory open by attacking from it."),
    Gene("attack_threshold", -6, 8, 0, "What an attack must be worth.", "armies"),
    Gene("garrison", 0, 2, 0.3, "How many armies stay behind to face other enemies. With 0, all advance."),
    Gene("defence", 0, 4, 0.5, "How much reinforcements go to protect territories rather than to attack."),
    Gene("massing", -0.5, 1, 0.05, "How much reinforcements go where you already have the most armies."),
    Gene("batch", 1, 12, 5, "How many armies you consider placing together.", "armies", whole=True),
    Gene("pairs_from", 8, 19, 15, "With the two-army mission, man every territory from this many.", whole=True),
    Gene("fortify_defence", 0, 3, 0.5, "How much you fortify towards danger rather than towards good targets."),
    Gene("smallest_set", 4, 11, 8, "Turn in a set early if it buys at least this many.", "armies", whole=True),
)

TABLED = 48
"""Odds are exact for fewer armies a side than this. Larger battles are scaled down to fit."""
_ODDS = [battle_odds(ours, theirs) for ours in range(TABLED) for theirs in range(TABLED)]
CHANCES, LOSSES, KILLS = (tuple(column) for column in zip(*_ODDS, strict=True))
SURE = 0.95
ALARMING = 17
FADING = 0.6
"""What is left of a territory's pull one border farther away."""


def appraise(p: Position, w: Weights, worth: Notes, pulls: Notes) -> None:
    """What each territory is `worth` to take or keep, and how each of its own `pulls` armies towards good targets."""
    mine, wanted, leader = p.held[p.seat], goal(p), _leading_rival(p)
    prize = w.numbers if COUNT_NEEDED[p.mission] else w.mission if VICTIMS[p.mission] == NOWHERE else w.hunt
    prize += w.finish / max(1, conquests_needed(p))
    for territory in members(WORLD):
        land, owner = LAND_OF[territory], p.owners[territory]
        share = size(land & (mine | 1 << territory)) / size(land)
        value = w.land + prize * (wanted >> territory & 1) + w.continent * BONUS_OF[territory] * share * share * share
        value += w.compact * size(AROUND[territory] & mine) / size(AROUND[territory])
        if owner != p.seat:
            theirs = size(p.held[owner])
            share = size(land & p.held[owner]) / size(land)
            value += BONUS_OF[territory] * (w.spoil if share == 1 else w.hinder * share * share)
            value += w.leader * (owner == leader) * 2 * theirs / size(WORLD) + w.alarm * (theirs >= ALARMING)
            if owner != VICTIMS[p.mission]:
                value -= w.mercy / (theirs * theirs)
        worth[territory] = value
    reached, pull = wanted & ~mine, w.approach
    ring = _beside(reached) & ~reached & ~mine
    while ring:
        for territory in members(ring):
            worth[territory] += pull
        reached, pull = reached | ring, pull * FADING
        ring = _beside(ring) & ~reached & ~mine
    _trace_pulls(p, worth, pulls)


def reinforce(p: Position, w: Weights, worth: Notes, pulls: Notes) -> tuple[int, int]:
    """Where a batch of armies adds most to its plans and to its safety, and how many to place."""
    mine = p.held[p.seat]
    thin = mine & ~manned(p) if _needs_pairs(p, w) else 0
    batch = min(p.reserve, max(int(w.batch), p.reserve // 2))
    chosen, best = NOWHERE, -inf
    for own in members(mine):
        hostile, armies = AROUND[own] & ~mine, p.armies[own]
        if thin >> own & 1 and (not hostile or size(mine) >= COUNT_NEEDED[p.mission]):
            return own, 1
        if hostile:
            gain = _best_plan(p, w, worth, own, armies - 1 + batch) - _best_plan(p, w, worth, own, armies - 1)
            threat = _threat(p, hostile)
            gain += w.defence * worth[own] * (_battle(threat, armies)[0] - _battle(threat, armies + batch)[0])
            gain += w.massing * min(armies, 20) + 0.01 * pulls[own]
            if gain > best:
                chosen, best = own, gain
        elif chosen == NOWHERE:
            chosen = own
    return chosen, batch


def attack(p: Position, w: Weights, worth: Notes, pulls: Notes) -> tuple[int, int, int, bool]:
    """Source, target, armies (0 to stop) and whether to fight to the end."""
    source, target, best, odds = NOWHERE, NOWHERE, w.attack_threshold, 0.0
    if is_accomplished(p):
        return 0, 0, 0, False
    for own in members(manned(p)):
        hostile, ours = AROUND[own] & ~p.held[p.seat], p.armies[own] - 1
        for other in members(hostile):
            chance = _battle(ours, p.armies[other])[0]
            if chance < w.least_chance:
                continue
            threat = _threat(p, hostile & ~(1 << other))
            exposure = _battle(threat, min(ours, 1))[0] - _battle(threat, ours + 1)[0]
            value = _plan(p, w, worth, other, ours) - w.caution * worth[own] * exposure
            value += 0 if p.conquered else w.card * chance
            if value > best:
                source, target, best, odds = own, other, value, chance
    if source == NOWHERE:
        return 0, 0, 0, False
    sent = _vanguard(p, w, worth, source, target)
    return source, target, sent, odds > SURE and _battle(sent, p.armies[target])[0] > SURE


def fortify(p: Position, w: Weights, worth: Notes, pulls: Notes) -> tuple[int, int, int]:
    """Source, target and armies (0 to stay): the most armies up the steepest pull."""
    mine, move, best = p.held[p.seat], (0, 0, 0), 0.0
    kept = 2 if _needs_pairs(p, w) else 1
    for source in members(manned(p)):
        spare = p.armies[source] - kept
        here = pulls[source] + w.fortify_defence * worth[source] * _danger(p, source, kept)
        for target in members(AROUND[source] & mine):
            if spare and p.armies[target] < kept and size(mine) >= COUNT_NEEDED[p.mission]:
                return source, target, max(1, spare // 2)
            there = pulls[target] + w.fortify_defence * worth[target] * _danger(p, target, p.armies[target])
            if spare * (there - here) > best:
                move, best = (source, target, spare), spare * (there - here)
    return move


def _plan(p: Position, w: Weights, worth: Notes, target: int, ours: int) -> float:
    """The expected gain from attacking `target`, then the best neighbour with the survivors, and so on."""
    taken, wanted, needed = p.held[p.seat], goal(p), conquests_needed(p)
    value, best, likelihood = 0.0, -inf, 1.0
    for _ in range(int(w.depth)):
        chance, lost, killed = _battle(ours, p.armies[target])
        taken |= 1 << target
        needed -= wanted >> target & 1
        gain = worth[target] + (w.victory if needed == 0 and wanted >> target & 1 else 0.0)
        value += likelihood * (chance * gain + w.bloodlust * killed - w.thrift * lost)
        best = max(best, value)
        if chance < 0.1 or not AROUND[target] & ~taken:
            break
        likelihood *= chance * w.foresight
        ours = int((ours - lost) / chance - 0.5)
        if ours < 1:
            break
        appeal = -inf
        for other in members(AROUND[target] & ~taken):
            # A dead end would strand the survivors.
            promise = worth[other] * (1 if AROUND[other] & ~taken else 0.5) - w.thrift * p.armies[other]
            if promise > appeal:
                target, appeal = other, promise
    return best


def _best_plan(p: Position, w: Weights, worth: Notes, source: int, ours: int) -> float:
    best = 0.0
    if ours:
        for target in members(AROUND[source] & ~p.held[p.seat]):
            best = max(best, _plan(p, w, worth, target, ours))
    return best


def _vanguard(p: Position, w: Weights, worth: Notes, source: int, target: int) -> int:
    """How many to send. Armies are shared between what lies beyond the target and what is left beside the source."""
    hostile = WORLD & ~p.held[p.seat] & ~(1 << target)
    spare = p.armies[source] - 1
    ahead = _business(p, worth, AROUND[target] & hostile)
    behind = w.garrison * _business(p, worth, AROUND[source] & hostile & ~AROUND[target])
    if not ahead and AROUND[source] & hostile:
        return min(spare, 3)
    staying = int(max(0, spare - p.armies[target]) * behind / (ahead + behind)) if behind else 0
    if _needs_pairs(p, w):
        staying = max(staying, 1)
    return max(min(spare, 3), spare - staying)


def _business(p: Position, worth: Notes, territories: int) -> float:
    total = 0.0
    for territory in members(territories):
        total += max(0.0, worth[territory]) + p.armies[territory]
    return total


def _battle(ours: int, theirs: int) -> tuple[float, float, float]:
    """The chance of conquest, and each side's expected losses."""
    scale = 1.0
    if max(ours, theirs) >= TABLED:
        scale = max(ours, theirs) / (TABLED - 1)
        ours, theirs = int(ours / scale + 0.5), max(1, int(theirs / scale + 0.5))
    at = ours * TABLED + theirs
    return CHANCES[at], LOSSES[at] * scale, KILLS[at] * scale


def _threat(p: Position, hostile: int) -> int:
    """The attackers to expect from these territories: the largest force, with a few reinforcements."""
    largest = 0
    for territory in members(hostile):
        largest = max(largest, p.armies[territory] + 2)
    return largest


def _danger(p: Position, own: int, armies: int) -> float:
    hostile = armies_on(p, AROUND[own] & ~p.held[p.seat])
    return hostile / (hostile + armies)


def _needs_pairs(p: Position, w: Weights) -> bool:
    return bool(ARMIES_NEEDED[p.mission] > 1 and size(p.held[p.seat]) >= w.pairs_from)


def _leading_rival(p: Position) -> int:
    leader, most = NOWHERE, 0
    for seat in range(len(p.held)):
        standing = size(p.held[seat]) + 2 * income(p.held[seat])
        if seat != p.seat and standing > most:
            leader, most = seat, standing
    return leader


def _beside(territories: int) -> int:
    found = 0
    for territory in members(territories):
        found |= AROUND[territory]
    return found


def _trace_pulls(p: Position, worth: Notes, pulls: Notes) -> None:
    """A border territory pulls as hard as its best target is worth, and the pull fades inland."""
    mine = p.held[p.seat]
    reached = WORLD & ~mine
    ring = _beside(reached) & mine
    while ring:
        for own in members(ring):
            pull = 0.1
            for other in members(AROUND[own] & reached):
                pull = max(pull, FADING * pulls[other] if mine >> other & 1 else worth[other])
            pulls[own] = pull
        reached |= ring
        ring = _beside(ring) & ~reached
