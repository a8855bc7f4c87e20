"""Checks each change to a Configuration: make it, validate the result, and undo it if anything broke."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from main.configurations.needs import configuration_faults
from main.configurations.rules import Rules, current_rules
from main.configurations.shapes import admits
from main.configurations.starts import adapt_unplayed, follow_defaults, trial_faults
from main.configurations.stored import what_would_break
from main.configurations.type_information import namespace_faults, rows_of
from main.models import Configuration


class Refused(Exception):
    def __init__(self, reasons: Sequence[str], copy_instead: Configuration | None = None) -> None:
        super().__init__(" ".join(reasons))
        self.reasons = reasons
        self.copy_instead = copy_instead
        """The Configuration of which a copy could take the change."""


def configurations_using(namespaces: Collection[str]) -> QuerySet[Configuration]:
    everything = Configuration.objects.all()
    return everything.filter(
        Q(pk__in=everything.filter(variables__namespace__in=namespaces))
        | Q(pk__in=everything.filter(coefficients__namespace__in=namespaces))
    )


@contextmanager
def changing_variables(namespaces: Collection[str]) -> Iterator[None]:
    """As `changing`, for Variables of these namespaces."""
    with changing(configurations_using(namespaces).values_list("pk", flat=True)):
        known = {fault for namespace in namespaces for fault in namespace_faults(rows_of(namespace))}
        yield
        faults = [fault for namespace in namespaces for fault in namespace_faults(rows_of(namespace))]
        if new := [fault for fault in faults if fault not in known]:
            raise Refused(new)


@contextmanager
def changing(configuration_ids: Iterable[int]) -> Iterator[None]:
    """Raises Refused, with nothing saved, if the block harms one of these Configurations.

    Faults that were there before do not count, so that they can be mended one at a time.
    """
    with transaction.atomic():
        configurations = Configuration.objects.select_for_update().filter(pk__in=list(configuration_ids))
        before = {each.pk: (configuration_faults(each), _rules(each)) for each in configurations}
        yield
        for configuration in configurations.all():
            settle(configuration, *before[configuration.pk])


def settle(configuration: Configuration, known: Collection[str] = (), before: Rules | None = None) -> None:
    """Update its starting states to fit, or raise Refused. Call it inside the transaction that made or changed it."""
    faults = configuration_faults(configuration)
    after = _rules(configuration)
    _refuse(configuration, [fault for fault in faults if after is None or fault not in known])
    assert after
    same_engine = before is not None and before.engine is after.engine
    is_harmless = before is not None and same_engine and admits(after.state_shape, before.state_shape)
    if before and not is_harmless:
        adapt_unplayed(configuration, before, after)
    if faults:
        # Faulty rules cannot be played or asked about a State, so only rewording and repairs are allowed.
        is_wording = before is not None and is_harmless and admits(before.state_shape, after.state_shape)
        _refuse(configuration, [] if is_wording or len(faults) < len(known) else faults)
        return
    _refuse(configuration, list(follow_defaults(configuration, after)))
    if not is_harmless:
        _refuse(configuration, list(trial_faults(after)))
        _refuse(configuration, list(what_would_break(configuration, None if known else before, after)), offer_copy=True)


def _rules(configuration: Configuration) -> Rules | None:
    try:
        return current_rules(configuration)
    except (LookupError, ObjectDoesNotExist, TypeError, ValueError):
        return None


def _refuse(configuration: Configuration, faults: list[str], offer_copy: bool = False) -> None:
    if faults:
        reasons = [_("%(configuration)s: %(fault)s") % {"configuration": configuration, "fault": f} for f in faults]
        raise Refused(reasons, configuration if offer_copy else None)
