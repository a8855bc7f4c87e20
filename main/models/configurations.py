"""What a simulation consists of: its variables, and which of them a player sets."""

from collections.abc import Collection
from typing import Any

from django.db import models, transaction
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from engine.contract import Engine
from engine.registry import engines
from engine.variables import TYPES
from engine.variables import Variable as Declaration
from main.models.json_field import ExactJSONField
from main.models.keyed import Keyed
from main.models.retired import engine_or_retired


class Variable(Keyed):
    namespace = models.CharField(max_length=100, help_text=_("Variables refer to each other by name within it."))
    name = models.CharField(max_length=100, help_text=_("An attribute is named after its owner: people.entry.age."))
    type = models.CharField(max_length=5, choices=[(name, name) for name in TYPES])
    extra_type_information = ExactJSONField(
        default=dict, blank=True, help_text=_("choices, listof, attributes, optional and bounds.")
    )
    default = ExactJSONField(null=True, blank=True)
    label = models.CharField(max_length=200, blank=True)
    unit = models.CharField(max_length=100, blank=True)
    category = models.CharField(max_length=100, blank=True)
    description = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["namespace", "name"], name="one_variable_of_a_name")]

    def __str__(self) -> str:
        return f"{self.name} ({self.namespace})"

    @property
    def caption(self) -> str:
        return Declaration(self.name, self.type, self.label).caption


class Configuration(Keyed):
    name = models.CharField(max_length=200)
    engine_key = models.CharField(_("engine"), max_length=50)
    engine_version = models.PositiveIntegerField()
    is_default = models.BooleanField(default=False, help_text=_("New courses offer its shipped starting states."))
    variables = models.ManyToManyField(Variable, related_name="+")
    coefficients = models.ManyToManyField(Variable, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["engine_key"], condition=models.Q(is_default=True), name="one_default_configuration"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def engine(self) -> Engine:
        return engine_or_retired(self.engine_key, self.engine_version)

    @property
    def default_user_input(self) -> "UserInput":
        return self.user_inputs.get(is_default=True)

    @property
    def is_installed(self) -> bool:
        return any((engine.key, engine.version) == (self.engine_key, self.engine_version) for engine in engines())

    def rivals(self) -> "models.QuerySet[Configuration]":
        """The others of which only one can be the default."""
        return Configuration.objects.filter(engine_key=self.engine_key).exclude(pk=self.pk)

    @transaction.atomic
    def make_default(self) -> None:
        self.rivals().update(is_default=False)
        self.is_default = True
        self.save(update_fields=["is_default"])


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

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.is_default:
            self.rivals().update(is_default=False)
        super().save(*args, **kwargs)

    def validate_constraints(self, exclude: Collection[str] | None = None) -> None:
        """A second default is no fault: saving it replaces the first."""
        super().validate_constraints({*(exclude or ()), "is_default"})

    def rivals(self) -> "models.QuerySet[UserInput]":
        return UserInput.objects.filter(configuration=self.configuration_id).exclude(pk=self.pk)


@receiver(pre_save, sender=Configuration)
@receiver(pre_save, sender=UserInput)
def keep_the_chosen_default(instance: Configuration | UserInput, raw: bool, **kwargs: Any) -> None:
    """A row from a fixture is the default only where no other is."""
    if raw and instance.is_default:
        instance.is_default = not instance.rivals().filter(is_default=True).exists()
