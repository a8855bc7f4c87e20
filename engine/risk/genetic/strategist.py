"""A genetic player that plans. It prices every territory in armies, and follows each attack some conquests ahead."""

from math import inf

from engine.genes import Gene
from engine.risk.genetic.position import (
    ARMIES_NEEDED,
    AROUND,
    BONUS_OF,
    COUNT_NEEDED,
    LAND_OF,
    LANDS_NEEDED,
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
    Gene("land", -2, 6, 2, "What any territory is worth.", "armies"),
    Gene("mission", 0, 20, 6, "Extra worth of a territory that your mission names.", "armies"),
    Gene("numbers", -3, 6, 0, "Extra worth of any territory when your mission is to hold 18 or 24.", "armies"),
    Gene("hunt", 0, 20, 6, "Extra worth of a territory of the player whom you must eliminate.", "armies"),
    Gene("finish", 0, 80, 30, "Worth shared among the conquests that your mission still needs.", "armies"),
    Gene("approach", 0, 8, 2, "Extra worth of a territory on the way to one that your mission needs.", "armies"),
    Gene("continent", 0, 6, 1.5, "How much a continent’s bonus draws you, the more so the more of it you hold."),
    Gene("compact", -2, 10, 3.5, "Extra worth of a territory that your own surround.", "armies"),
    Gene("spoil", 0, 6, 3, "How much you want to break a continent that a rival holds, for each army of its bonus."),
    Gene("hinder", -3, 3, -0.5, "The same for a continent that a rival is close to holding."),
    Gene("leader", -3, 12, 5, "Extra worth of a territory of the leading rival, if it holds half the world.", "armies"),
    Gene("alarm", 0, 15, 6, "Extra worth of a territory of a rival that holds 17 or more.", "armies"),
    Gene("block", 0, 30, 6, "Extra worth of a territory whose holder is close to a mission’s continents.", "armies"),
    Gene("mercy", 0, 80, 35, "How much you avoid wiping out a player, which may be a rival’s mission.", "armies"),
    Gene("foresight", 0, 1, 0.85, "How much each further conquest in a plan counts, next to the one before."),
    Gene("depth", 1, 12, 6, "How far ahead to plan.", "conquests", whole=True),
    Gene("victory", 0, 100, 40, "Extra worth of a plan that would complete your mission.", "armies"),
    Gene("thrift", 0, 6, 2, "What it costs you to lose an army in an attack.", "armies"),
    Gene("dash_from", 0.3, 3, 1, "Dash for the win once your border armies are this many times what it should take."),
    Gene("dash_thrift", 0, 1.5, 0.3, "What it costs you to lose an army during that dash.", "armies"),
    Gene("bloodlust", -0.5, 1.5, 0.15, "What it is worth to you to destroy a hostile army.", "armies"),
    Gene("card", 0, 30, 13, "Extra worth of the turn’s first conquest, which earns a card.", "armies"),
    Gene("least_chance", 0, 0.9, 0.55, "Never attack with a lower chance of conquest than this."),
    Gene("caution", 0, 2, 0.2, "How much you mind leaving a territory open by attacking from it."),
    Gene("attack_threshold", -4, 20, 6, "What an attack must be worth.", "armies"),
    Gene("garrison", 0, 1, 0.1, "How many armies stay behind to face other enemies. With 0, all advance."),
    Gene("defence", 0, 3, 0.9, "How much reinforcements go to protect territories rather than to attack."),
    Gene("massing", -0.3, 3, 1, "How much reinforcements go where you already have the most armies."),
    Gene("batch", 1, 16, 10, "How many armies you consider placing together.", "armies", whole=True),
    Gene("pairs_from", 1, 19, 15, "With the two-army mission, man every territory from this many.", whole=True),
    Gene("fortify_defence", 0, 4, 1.5, "How much you fortify towards danger rather than towards good targets."),
    Gene("smallest_set", 4, 11, 8, "Turn in a set early if it buys at least this many.", "armies", whole=True),
)

TABLED = 48
"""Odds are exact for fewer armies a side than this. Larger battles are scaled down to fit."""
_ODDS = [battle_odds(ours, theirs) for ours in range(TABLED) for theirs in range(TABLED)]
CHANCES, LOSSES, KILLS = (tuple(column) for column in zip(*_ODDS, strict=True))
Aim = tuple[int, int, float]
"""The mission's territories, the conquests that it still needs, and the cost of losing an army."""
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
    _block_rivals(p, w, worth)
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
    thin = mine & ~manned(p) if _least_garrison(p, w) > 1 else 0
    batch = min(p.reserve, max(int(w.batch), p.reserve // 2))
    chosen, best, aim = NOWHERE, -inf, _aim(p, w)
    for own in members(mine):
        hostile, armies = AROUND[own] & ~mine, p.armies[own]
        if thin >> own & 1 and (not hostile or size(mine) >= COUNT_NEEDED[p.mission]):
            return own, 1
        if hostile:
            gain = _best_plan(p, w, worth, aim, own, armies - 1 + batch) - _best_plan(p, w, worth, aim, own, armies - 1)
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
    aim, kept = _aim(p, w), _least_garrison(p, w)
    for own in members(manned(p)):
        hostile, ours = AROUND[own] & ~p.held[p.seat], p.armies[own] - kept
        for other in members(hostile):
            chance = _battle(ours, p.armies[other])[0]
            if chance <= w.least_chance:
                continue
            threat = _threat(p, hostile & ~(1 << other))
            exposure = _battle(threat, kept)[0] - _battle(threat, ours + kept)[0]
            value = _plan(p, w, worth, aim, other, ours) - w.caution * worth[own] * exposure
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
    kept = _least_garrison(p, w)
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


def _aim(p: Position, w: Weights) -> Aim:
    """Armies come cheap when there seem to be enough of them to finish the mission."""
    mine, wanted, needed = p.held[p.seat], goal(p), conquests_needed(p)
    border = _beside(WORLD & ~mine) & mine
    force = armies_on(p, border) - size(border) + p.reserve
    cost = needed + (needed if COUNT_NEEDED[p.mission] else armies_on(p, wanted & ~mine))
    if ARMIES_NEEDED[p.mission] > 1:
        cost += COUNT_NEEDED[p.mission] - size(manned(p))
    return wanted, needed, w.dash_thrift if force >= w.dash_from * cost else w.thrift


def _plan(p: Position, w: Weights, worth: Notes, aim: Aim, target: int, ours: int) -> float:
    """The expected gain from attacking `target`, then the best neighbour with the survivors, and so on."""
    taken = p.held[p.seat]
    wanted, needed, thrift = aim
    value, best, likelihood = 0.0, -inf, 1.0
    for _ in range(int(w.depth)):
        chance, lost, killed = _battle(ours, p.armies[target])
        taken |= 1 << target
        needed -= wanted >> target & 1
        gain = worth[target] + (w.victory if needed == 0 and wanted >> target & 1 else 0.0)
        value += likelihood * (chance * gain + w.bloodlust * killed - thrift * lost)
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
            promise = worth[other] * (1 if AROUND[other] & ~taken else 0.5) - thrift * p.armies[other]
            if promise > appeal:
                target, appeal = other, promise
    return best


def _best_plan(p: Position, w: Weights, worth: Notes, aim: Aim, source: int, ours: int) -> float:
    best = 0.0
    if ours:
        for target in members(AROUND[source] & ~p.held[p.seat]):
            best = max(best, _plan(p, w, worth, aim, target, ours))
    return best


def _vanguard(p: Position, w: Weights, worth: Notes, source: int, target: int) -> int:
    """How many to send. Armies are shared between what lies beyond the target and what is left beside the source."""
    hostile = WORLD & ~p.held[p.seat] & ~(1 << target)
    spare = p.armies[source] - _least_garrison(p, w)
    ahead = _business(p, worth, AROUND[target] & hostile)
    behind = w.garrison * _business(p, worth, AROUND[source] & hostile & ~AROUND[target])
    if not ahead and AROUND[source] & hostile:
        return min(spare, 3)
    staying = int(max(0, spare - p.armies[target]) * behind / (ahead + behind)) if behind else 0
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


def _least_garrison(p: Position, w: Weights) -> int:
    return ARMIES_NEEDED[p.mission] if size(p.held[p.seat]) >= w.pairs_from else 1


def _block_rivals(p: Position, w: Weights, worth: Notes) -> None:
    """Missions are secret, so any pair of continents that a rival nearly holds may be the one that it needs."""
    for seat in range(len(p.held)):
        for lands in LANDS_NEEDED:
            missing = size(lands & ~p.held[seat])
            if seat != p.seat and missing < 5:
                for territory in members(lands & p.held[seat]):
                    worth[territory] += w.block / (2 + missing)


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
