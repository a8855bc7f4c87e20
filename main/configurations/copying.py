"""Making Configurations: a copy that shares no row with its original, or a new one's first UserInput."""

from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Model
from django.utils.text import slugify
from django.utils.translation import gettext as _

from main.configurations.changes import Refused, settle
from main.configurations.needs import configuration_faults
from main.configurations.starts import defaults_key
from main.models import Configuration, Event, State, UserInput, Variable

LONGEST_SLUG = 20
RowType = TypeVar("RowType", bound=Model)


@transaction.atomic
def copy_configuration(original: Configuration, name: str, with_states: bool) -> Configuration:
    """Without the shipped starting states, it gets one that follows its variables' defaults. Raises Refused."""
    if faults := configuration_faults(original):
        raise Refused(faults)
    variables = _copy_variables(original, _unused_namespace(name, original.engine_key))
    copy = _twin(original, key=None, name=name, is_default=False)
    copy.save()
    copy.variables.set(variables[each.name] for each in original.variables.all())
    copy.coefficients.set(variables[each.name] for each in original.coefficients.all())

    user_input = _twin(original.default_user_input, key=None, configuration_id=copy.pk)
    user_input.save()
    user_input.variables.set(variables[each.name] for each in original.default_user_input.variables.all())
    events = original.events.filter(course=None)
    Event.objects.bulk_create(_twin(event, configuration_id=copy.pk, as_in_file=None) for event in events)
    if with_states:
        State.objects.bulk_create(
            _twin(
                state, configuration_id=copy.pk, key=defaults_key(copy) if state.key == defaults_key(original) else None
            )
            for state in original.states.shipped().order_by("pk")
        )
    settle(copy)
    return copy


def add_default_user_input(configuration: Configuration) -> None:
    user_input = UserInput.objects.create(name=_("Every decision"), configuration=configuration, is_default=True)
    if configuration.is_installed:
        user_input.variables.set(configuration.variables.filter(name__in=configuration.engine.decisions))


def _copy_variables(original: Configuration, namespace: str) -> dict[str, Variable]:
    """Its variables and coefficients with all their parts, by name."""
    members = [*original.variables.all(), *original.coefficients.all()]
    candidates = Variable.objects.filter(namespace__in={member.namespace for member in members})
    rows = {row.name: row for row in [*candidates, *members]}
    needed, waiting = set(), [member.name for member in members]
    while waiting:
        if (name := waiting.pop()) in rows and name not in needed:
            needed.add(name)
            extra = rows[name].extra_type_information
            waiting += [extra.get("listof", ""), *extra.get("attributes", ())]
    twins = [_twin(row, key=None, namespace=namespace) for name, row in rows.items() if name in needed]
    return {row.name: row for row in Variable.objects.bulk_create(twins)}


def _unused_namespace(name: str, engine_key: str) -> str:
    """It never ends in a hyphen and a number, as those of engines yet to be installed will."""
    slug = slugify(name).removesuffix("-copy")
    stem = f"{slug if 0 < len(slug) <= LONGEST_SLUG else engine_key}-copy"
    candidate, number = stem, 1
    while Variable.objects.filter(namespace=candidate).exists():
        number += 1
        candidate = f"{stem}{number}"
    return candidate


def _twin(row: RowType, **changes: Any) -> RowType:
    fields = {field.attname: getattr(row, field.attname) for field in row._meta.fields if not field.primary_key}
    return type(row)(**fields | changes)
