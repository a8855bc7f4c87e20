"""The events that give reports their notices, and a record of those that failed."""

from collections.abc import Callable
from dataclasses import fields
from typing import ClassVar

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine import events
from main.models.configurations import Configuration
from main.models.json_field import ExactJSONField


class Event(models.Model):
    """Without a course, it belongs to the Configuration. With one, it adds to those or replaces its namesake there."""

    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="events")
    course = models.ForeignKey("courseaffils.Course", models.CASCADE, null=True, editable=False, related_name="events")
    name = models.CharField(max_length=events.LONGEST_NAME)
    enabled = models.BooleanField(default=True)
    severity = models.CharField(max_length=10, choices=[(name, name) for name in events.SEVERITIES])
    scope = models.CharField(max_length=50)
    for_each = models.TextField(blank=True, help_text=_("A list, such as after.people, to repeat for as item."))
    condition = models.TextField()
    message = models.TextField(help_text=_("Plain text, with values in {braces}."))
    position = models.PositiveIntegerField(default=0, editable=False)
    # The event as the events file last gave it. While the row still matches, it follows the file.
    as_in_file = ExactJSONField(null=True, editable=False)

    # Set by MainConfig.ready. Compiling needs main.configurations, which imports the models.
    compiler: ClassVar[Callable[[events.Event, Configuration], events.CompiledEvent]]

    class Meta:
        ordering = ["position", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["configuration", "course", "name"], name="one_course_event_of_a_name"),
            models.UniqueConstraint(
                fields=["configuration", "name"], condition=models.Q(course=None), name="one_event_of_a_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def definition(self) -> dict[str, str]:
        return {field.name: getattr(self, field.name) for field in fields(events.Event)}

    def clean(self) -> None:
        if self.configuration_id is None:
            return
        if not self.configuration.is_installed:
            raise ValidationError(_("The engine of this configuration is not installed."))
        faults = {}
        try:
            Event.compiler(events.Event(**self.definition()), self.configuration)
        except events.InvalidEvent as error:
            faults = dict(error.faults)
        if self.configuration.events.filter(course=self.course_id, name=self.name).exclude(pk=self.pk).exists():
            faults["name"] = gettext("There is already an event with this name.")
        if faults:
            raise ValidationError(faults)


class EventFailure(models.Model):
    """The latest turn in a course at which an event could not be evaluated."""

    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="event_failures")
    configuration = models.ForeignKey(Configuration, models.CASCADE, related_name="+")
    name = models.CharField(max_length=events.LONGEST_NAME)
    reason = models.TextField()
    state = models.ForeignKey("State", models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["course", "configuration", "name"], name="one_failure_of_a_name")
        ]

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"
