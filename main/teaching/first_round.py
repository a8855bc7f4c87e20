"""Tries a starting state for one round, to warn of one that is valid and yet goes wrong at once."""

import logging
from collections.abc import Callable
from itertools import chain

from django.utils.translation import gettext as _

from engine.contract import Engine, State
from engine.logic import IllegalDecision
from engine.table import Table
from engine.text import listed
from main.configurations.rules import Rules
from main.presentation import advice_for

TRIES = 5
MOST_MOVES = 500
"""In one try, by all seats. A longer round is judged as far as it has come."""

logger = logging.getLogger(__name__)


def warnings_about(rules: Rules, start: State) -> list[str]:
    """`start` is valid."""
    advice = advice_for(rules.engine)
    try:
        trial = _trial(rules.engine, rules.with_defaults(start))
    except Exception:
        logger.exception("The engine failed in the trial of a starting state.")
        trial = _("The simulation failed when this state was tried, so it will probably fail for students too.")
    return [*filter(None, [trial]), *advice.cautions(start)]


def _trial(engine: Engine, start: State) -> str:
    advice = advice_for(engine)

    def troubles(move: Callable[[Table], None]) -> tuple[int, list[str]]:
        """In how many tries something went wrong, and what."""
        tries = [_troubles(engine, _play(engine, start, move, seed), advice.grave_setback) for seed in range(TRIES)]
        return sum(map(bool, tries)), list(dict.fromkeys(chain.from_iterable(tries)))

    count, what = troubles(_change_nothing)
    if count <= TRIES / 2:
        return ""
    told = {"round": _(engine.round_name).lower(), "count": count, "tries": TRIES, "what": listed(what)}
    found = _(
        "Check the first %(round)s before students play. With the decisions left as they open, "
        "this happened in %(count)d of %(tries)d tries: %(what)s."
    )
    if troubles(_play_well)[0] > TRIES / 2:
        remedy = _("The strong bot could not avoid it.")
    else:
        remedy = _("The strong bot avoided it, with every decision open to it.")
    return " ".join([found % told, *advice.likely_causes(start), remedy])


def _play(engine: Engine, start: State, move: Callable[[Table], None], seed: int) -> Table:
    """The student's first round, and the other seats' replies."""
    table, first = Table.begin(engine, start, seed), None
    while not table.finished and table.steps < MOST_MOVES:
        if 0 not in (to_move := engine.to_move(table.state)):
            table.move_bot(to_move[0], engine.opponent(table.state, to_move[0]))
            continue
        rounds = engine.rounds(engine.view(table.state, 0))
        if first not in (None, rounds):
            break
        first = rounds
        move(table)
    return table


def _change_nothing(table: Table) -> None:
    """Where the game insists on a choice, the ordinary bot makes it."""
    try:
        table.submit(0, {})
    except IllegalDecision:
        table.move_bot(0, table.engine.bots[table.engine.ladder[1]])


def _play_well(table: Table) -> None:
    table.move_bot(0, table.engine.bots[table.engine.ladder[2]])


def _troubles(engine: Engine, table: Table, grave_setback: str) -> list[str]:
    view, ending = engine.view(table.state, 0), engine.ending(table.state, 0)
    found = [_(grave_setback) % _(name).lower() for name in engine.setbacks(view)] if grave_setback else []
    if ending and engine.length(view) != engine.rounds(view):
        found.append(_("the game ended (“%s”)") % _(engine.endings[ending]))
    return found
