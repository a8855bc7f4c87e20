"""The classic genetic player: it ranks the possible moves by a weighted sum of features, and takes the best."""

from math import inf

from engine.arithmetic import total
from engine.genes import Gene
from engine.risk.genetic.position import (
    ARMIES_NEEDED,
    AROUND,
    BONUS_OF,
    LAND_OF,
    NOWHERE,
    VICTIMS,
    Notes,
    Position,
    Weights,
    armies_on,
    conquests_needed,
    goal,
    manned,
    members,
    size,
)
from engine.risk.odds import roll_odds

_FEATURES = (
    ("direct_bonus", 1, 0, "the bonus of its continent, if you hold all of that"),
    ("indirect_bonus", 1, 0.1, "the bonus of its continent times the share that you hold"),
    ("mission", 5, 1, "counting for your mission (1 or 0)"),
    ("army_vantage", 5, 1, "the hostile armies next to it, as a share of those and its own"),
    ("territory_vantage", 5, 1, "the share of its neighbours that are hostile"),
)
GENES = (
    *(
        Gene(f"reinforce_{name}", -most, most, usual, f"Reinforcing a territory: the weight of {what}.")
        for name, most, usual, what in _FEATURES
    ),
    Gene("attack_bonus", -1, 1, 0.2, "Attacking: the weight of a continent bonus that you would gain or break."),
    Gene("attack_losses", -5, 5, -1, "Attacking: the weight of the armies that you expect to lose in the next roll."),
    Gene("attack_chance", -5, 5, 4, "Attacking: the weight of your share of the armies in the battle."),
    Gene("attack_mission", -5, 5, 1, "Attacking: the weight of a target that counts for your mission (1 or 0)."),
    Gene("attack_armies", -0.5, 0.5, 0.02, "Attacking: the weight of each army that you can send."),
    Gene("first_attack_threshold", -5, 5, 1.5, "The rank that an attack must beat until the turn’s card is earned."),
    Gene("attack_threshold", -5, 5, 2.5, "The rank that an attack must beat once the turn’s card is earned."),
    *(
        Gene(f"fortify_{name}", -most, most, usual, f"Fortifying, target less source: the weight of {what}.")
        for name, most, usual, what in _FEATURES
    ),
    Gene("fortify_threshold", -5, 5, 0.5, "The rank that a fortification must beat."),
    Gene("smallest_set", 4, 11, 8, "Turn in a set early if it buys at least this many.", "armies", whole=True),
)

# By the attacker's dice, then the defender's.
ROLL_LOSSES = tuple(
    total(outcome.lost * outcome.chance for outcome in roll_odds(ours, theirs))
    for ours in (1, 2, 3)
    for theirs in (1, 2)
)


def appraise(p: Position, w: Weights, ranks: Notes, pulls: Notes) -> None:
    """The terms that only ownership changes: `ranks` to reinforce or attack a territory, and `pulls` to fortify it."""
    mine, wanted = p.held[p.seat], goal(p)
    hunting, conquering = VICTIMS[p.mission] != NOWHERE, conquests_needed(p) > 0
    frontier = 0
    for own in members(mine):
        frontier |= AROUND[own] & ~mine
        share = size(LAND_OF[own] & mine) / size(LAND_OF[own])
        direct, indirect = BONUS_OF[own] * (share == 1), BONUS_OF[own] * share
        mission = (wanted & (AROUND[own] if hunting else 1 << own)) != 0 and ARMIES_NEEDED[p.mission] == 1
        vantage = size(AROUND[own] & ~mine) / size(AROUND[own])
        ranks[own] = (
            w.reinforce_direct_bonus * direct
            + w.reinforce_indirect_bonus * indirect
            + w.reinforce_mission * mission
            + w.reinforce_territory_vantage * vantage
        )
        pulls[own] = (
            w.fortify_direct_bonus * direct
            + w.fortify_indirect_bonus * indirect
            + w.fortify_mission * mission
            + w.fortify_territory_vantage * vantage
        )
    for target in members(frontier):
        land = LAND_OF[target]
        at_stake = (land & ~mine) == 1 << target or not land & ~p.held[p.owners[target]]
        mission = conquering and (wanted >> target & 1) == 1
        ranks[target] = w.attack_bonus * BONUS_OF[target] * at_stake + w.attack_mission * mission


def reinforce(p: Position, w: Weights, ranks: Notes, pulls: Notes) -> tuple[int, int]:
    """The best territory for the next army, and for how many armies in a row it stays the best."""
    chosen, best, second = NOWHERE, -inf, -inf
    for own in members(p.held[p.seat]):
        rank = ranks[own] + _army_terms(p, own, p.armies[own], w.reinforce_army_vantage, w.reinforce_mission)
        if rank > best:
            chosen, best, second = own, rank, best
        elif rank > second:
            second = rank
    for placed in range(1, p.reserve):
        terms = _army_terms(p, chosen, p.armies[chosen] + placed, w.reinforce_army_vantage, w.reinforce_mission)
        if ranks[chosen] + terms < second:
            return chosen, placed
    return chosen, p.reserve


def attack(p: Position, w: Weights, ranks: Notes, pulls: Notes) -> tuple[int, int, int, bool]:
    """Source, target, armies (0 to stop) and whether to fight to the end. This player thinks again after each roll."""
    move, best = (0, 0, 0, False), w.attack_threshold if p.conquered else w.first_attack_threshold
    for source in members(manned(p)):
        ours = p.armies[source] - 1
        for target in members(AROUND[source] & ~p.held[p.seat]):
            theirs = p.armies[target]
            rank = (
                ranks[target]
                + w.attack_losses * ROLL_LOSSES[2 * min(ours, 3) + min(theirs, 2) - 3]
                + w.attack_chance * ours / (ours + theirs)
                + w.attack_armies * ours
            )
            if rank > best:
                move, best = (source, target, ours, False), rank
    return move


def fortify(p: Position, w: Weights, ranks: Notes, pulls: Notes) -> tuple[int, int, int]:
    """Source, target and armies (0 to stay)."""
    move, best = (0, 0, 0), w.fortify_threshold
    for source in members(manned(p)):
        here = pulls[source] + _army_terms(p, source, p.armies[source], w.fortify_army_vantage, w.fortify_mission)
        for target in members(AROUND[source] & p.held[p.seat]):
            there = pulls[target] + _army_terms(p, target, p.armies[target], w.fortify_army_vantage, w.fortify_mission)
            if there - here > best:
                move, best = (source, target, p.armies[source] - 1), there - here
    return move


def _army_terms(p: Position, own: int, armies: int, vantage_weight: float, mission_weight: float) -> float:
    """Army vantage, and the value to a mission that asks for more armies on this territory."""
    hostile = armies_on(p, AROUND[own] & ~p.held[p.seat])
    return vantage_weight * hostile / (hostile + armies) + mission_weight * (armies < ARMIES_NEEDED[p.mission])
