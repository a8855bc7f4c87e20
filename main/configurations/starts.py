"""Keeping a Configuration's starting states in step with it, where that loses nothing."""

from collections.abc import Iterator

from django.db.models import F
from django.utils.translation import gettext as _

from engine.table import Table
from main.configurations.rules import Rules
from main.configurations.schemas import InvalidData
from main.configurations.stored import start_fault
from main.models import Configuration, State
from main.models.games import LONGEST_GAME_NAME


def defaults_key(configuration: Configuration) -> str:
    return f"defaults/{configuration.pk}"


def follow_defaults(configuration: Configuration, rules: Rules) -> Iterator[str]:
    """Give it a starting state if it ships none, which follows the defaults until it is played. Yields any fault."""
    key, shipped = defaults_key(configuration), configuration.states.shipped()
    following = shipped.filter(key=key, games_begun=None).first()
    if not following and shipped.exists():
        return
    data = rules.state_shape.fresh_default()
    if fault := start_fault(rules, data):
        yield _("The variables’ defaults must make a starting state. %s") % fault
    elif following:
        _rewrite(following, rules.valid_start(data))
    else:
        name = configuration.name[:LONGEST_GAME_NAME]
        State.objects.create(key=key, configuration=configuration, name=name, data=rules.valid_start(data))


def adapt_unplayed(configuration: Configuration, before: Rules, after: Rules) -> None:
    """In a copy without games, new variables get their defaults, and removed ones go if they still have theirs."""
    if configuration.key or configuration.games.exists():
        return
    for state in configuration.states.all():
        data = dict(state.data)
        for old, new in zip(before.state_shape.attributes, after.state_shape.attributes, strict=True):
            removed = {
                part.name: part.fresh_default() for part in old.attributes if part.name not in new.attributes_by_name
            }
            added = {name: value for name, value in new.fresh_default().items() if name not in old.attributes_by_name}
            kept = {name: value for name, value in data[old.name].items() if (name, value) not in removed.items()}
            data[old.name] = added | kept
        _rewrite(state, data)


def _rewrite(state: State, data: dict[str, object]) -> None:
    if data != state.data:
        State.objects.filter(pk=state.pk).update(data=data, revision=F("revision") + 1)


def trial_faults(rules: Rules) -> Iterator[str]:
    """Play one move, since an engine need not carry along variables that it does not know."""
    engine, start = rules.engine, rules.state_shape.fresh_default()
    if start_fault(rules, start):
        return
    table = Table.begin(engine, rules.valid_start(start), seed=0)
    if not table.finished:
        table.move_bot(engine.to_move(table.state)[0], engine.bots["random"])
    try:
        rules.valid_turn(table.state)
    except InvalidData as error:
        yield _("A game would stop at its first turn. %s") % error
