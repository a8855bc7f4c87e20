"""What a simulation consists of: its variables, which of them a player sets, and its events."""

from dataclasses import fields

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from engine import events
from engine.contract import Engine
from engine.registry import get_engine
from engine.variables import TYPES
from main.models.keyed import Keyed


class Variable(Keyed):
    namespace = models.CharField(max_length=100, help_text=_("Variables refer to each other by name within it."))
    name = models.CharField(max_length=100, help_text=_("An attribute is named after its owner: people.entry.age."))
    type = models.CharField(max_length=5, choices=[(name, name) for name in TYPES])
    extra_type_information = models.JSONField(
        default=dict, blank=True, help_text=_("choices, listof, attributes, optional and bounds.")
    )
    default = models.JSONField(null=True, blank=True)
    label = models.CharField(max_length=200, blank=True)
    unit = models.CharField(max_length=100, blank=True)
    category = models.CharField(max_length=100, blank=True)
    description = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["namespace", "name"], name="one_variable_of_a_name")]

    def __str__(self) -> str:
        return f"{self.name} ({self.namespace})"


class Configuration(Keyed):
    name = models.CharField(max_length=200)
    engine_key = models.CharField(_("engine"), max_length=50)
    engine_version = models.PositiveIntegerField()
    is_default = models.BooleanField(default=False, help_text=_("New courses offer its shipped starting states."))
    variables = models.ManyToManyField(Variable, related_name="+")
    coefficients = models.ManyToManyField(Variable, related_name="+")

    def __str__(self) -> str:
        return self.name

    @property
    def engine(self) -> Engine:
        return get_engine(self.engine_key, self.engine_version)

    @property
    def default_user_input(self) -> "UserInput":
        return self.user_inputs.get(is_default=True)


class UserInput(Keyed):
    """The variables that a player may set."""

    name = models.CharField(max_length=200)
    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="user_inputs")
    is_default = models.BooleanField(default=False)
    variables = models.ManyToManyField(Variable, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["configuration"], condition=models.Q(is_default=True), name="one_default_user_input"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Event(models.Model):
    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="events")
    name = models.CharField(max_length=events.LONGEST_NAME)
    enabled = models.BooleanField(default=True)
    severity = models.CharField(max_length=10, choices=[(name, name) for name in events.SEVERITIES])
    scope = models.CharField(max_length=50)
    for_each = models.TextField(blank=True, help_text=_("A list, such as after.people, to repeat for as item."))
    condition = models.TextField()
    message = models.TextField(help_text=_("Plain text, with values in {braces}."))
    position = models.PositiveIntegerField(default=0, editable=False)
    # The event as the events file last gave it. While the row still matches, it follows the file.
    as_in_file = models.JSONField(null=True, editable=False)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["configuration", "name"], name="one_event_of_a_name")]

    def __str__(self) -> str:
        return self.name

    def definition(self) -> dict[str, str]:
        return {field.name: getattr(self, field.name) for field in fields(events.Event)}

    def clean(self) -> None:
        if self.configuration_id is None:
            return
        engine = self.configuration.engine
        try:
            events.CompiledEvent(events.Event(**self.definition()), engine.state_shape, engine.event_scopes)
        except events.InvalidEvent as error:
            raise ValidationError(dict(error.faults)) from None
