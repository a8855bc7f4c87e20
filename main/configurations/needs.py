"""Whether a Configuration and its UserInputs give their engine what it needs."""

import json
from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _

from engine.contract import Engine, state_shape
from engine.registry import UnknownEngine, get_engine
from engine.variables import Variable
from main.configurations.declarations import from_rows, to_rows
from main.configurations.rules import current_rules
from main.configurations.shapes import covers
from main.configurations.type_information import default_faults, namespace_faults, rows_of
from main.models import Configuration


def configuration_faults(configuration: Configuration) -> list[str]:
    try:
        engine = get_engine(configuration.engine_key, configuration.engine_version)
    except UnknownEngine as error:
        return [str(error)]
    members = [*configuration.variables.all(), *configuration.coefficients.all()]
    rows = {namespace: rows_of(namespace) for namespace in {member.namespace for member in members}}
    faults = [fault for namespace in rows.values() for fault in namespace_faults(namespace)]
    for name, times in Counter(member.name for member in members).items():
        if times > 1:
            faults.append(_("%s is there twice among the variables and coefficients.") % name)
        if "." in name:
            faults.append(_("%s is a part of another variable, and cannot stand alone.") % name)
    faults += _user_input_faults(configuration, engine)
    if faults:
        return faults

    variables, coefficients = current_rules(configuration).state_shape.attributes
    declared = variables.attributes_by_name | coefficients.attributes_by_name
    for member in members:
        if from_rows(member.name, rows[member.namespace]) != declared[member.name]:
            faults.append(_("The parts of %s differ between the namespaces in use.") % member.name)
        elif not declared[member.name].optional:
            faults += default_faults(declared[member.name], member.name)
    # The engine's own state_shape may also hold moves that wait for other seats', which no Configuration lists.
    needs = state_shape(engine.variables, engine.coefficients).attributes
    for ours, needed in zip((variables, coefficients), needs, strict=True):
        faults += _attribute_faults(ours, needed, needed.name, is_written=ours is variables)
    return faults


def _user_input_faults(configuration: Configuration, engine: Engine) -> Iterator[str]:
    user_inputs = configuration.user_inputs.prefetch_related("variables")
    if not any(user_input.is_default for user_input in user_inputs):
        yield _("It needs a default user input. Make another one the default first.")
    ours = set(configuration.variables.values_list("pk", flat=True))
    for user_input in user_inputs:
        for variable in user_input.variables.all():
            details = {"input": user_input.name, "variable": variable}
            if variable.pk not in ours:
                yield (
                    _("The user input “%(input)s” must be a subset of its variables, which lack %(variable)s.")
                    % details
                )
            elif variable.name not in engine.decisions:
                yield _("The user input “%(input)s” has %(variable)s, which the engine takes as no decision.") % details


def _attribute_faults(ours: Variable, needed: Variable, path: str, is_written: bool) -> Iterator[str]:
    for part in needed.attributes:
        if part.name in ours.attributes_by_name:
            yield from _faults(ours.attributes_by_name[part.name], part, f"{path}.{part.name}", is_written)
        else:
            yield _("The engine needs %s, which is missing.") % f"{path}.{part.name}"


def _faults(ours: Variable, needed: Variable, path: str, is_written: bool) -> Iterator[str]:
    """The rules read coefficients, so those may be narrowed. They write variables, which must stay as they are."""
    if ours.type != needed.type:
        yield _("The engine needs %(path)s to be of type %(type)s.") % {"path": path, "type": needed.type}
        return
    details = {"path": path, "limits": _limits(needed)}
    if not covers(needed, ours) or ours.optional > needed.optional:
        yield _("%(path)s cannot allow more than the engine does: %(limits)s.") % details
    elif is_written and (
        not covers(ours, needed)
        or ours.optional < needed.optional
        or ours.attributes_by_name.keys() - needed.attributes_by_name.keys()
    ):
        yield _("The rules write %(path)s, so narrowing it would stop games. Keep it as it was: %(limits)s.") % details
    if ours.listof and needed.listof:
        yield from _faults(ours.listof, needed.listof, f"{path}.{needed.listof.name}", is_written)
    yield from _attribute_faults(ours, needed, path, is_written)


def _limits(variable: Variable) -> str:
    return json.dumps(next(to_rows(variable, variable.name))["extra_type_information"], ensure_ascii=False)
