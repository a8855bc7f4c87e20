"""What a course's roster said of each student."""

from django.conf import settings
from django.db import models

from main.models.json_field import ExactJSONField


class RosterEntry(models.Model):
    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="roster")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="roster_entries")
    username = models.CharField(max_length=150)
    name = models.CharField(max_length=300, blank=True)
    email = models.CharField(max_length=254, blank=True)
    # The roster's identity columns as [heading, text] pairs, in order, to give back in a grade file.
    identifiers = ExactJSONField(default=list)
    # Only an account that a roster made may be adopted by a campus sign-in.
    made_account = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "username"], name="one_roster_entry_of_a_name")]

    def __str__(self) -> str:
        return self.username
