"""The links between the campus's people and classes and ours."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

LONGEST_CAMPUS_NAME = 255


class CampusIdentity(models.Model):
    """An account with one signs in by CAS. An account without one is local."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="campus_identity")
    name = models.CharField(max_length=LONGEST_CAMPUS_NAME, unique=True, help_text=_("The person’s campus username."))

    class Meta:
        verbose_name_plural = "campus identities"

    def __str__(self) -> str:
        return self.name


class CourseAffiliation(models.Model):
    """Which course a class of the campus is."""

    name = models.CharField(
        _("affiliation"),
        max_length=LONGEST_CAMPUS_NAME,
        unique=True,
        help_text=_("As the campus sends it for the class’s students or its faculty. One line serves both."),
    )
    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="affiliations")
    section = models.ForeignKey(
        "CourseSection",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text=_("Leave it empty for the course’s default section."),
    )

    def __str__(self) -> str:
        return self.name


class CampusPlacement(models.Model):
    """Records that an affiliation has enrolled this person, so that a later sign-in does not undo faculty's changes."""

    identity = models.ForeignKey(CampusIdentity, models.CASCADE, related_name="placements")
    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="+")
    as_faculty = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["identity", "course", "as_faculty"], name="one_placement")]

    def __str__(self) -> str:
        return f"{self.identity} in {self.course}"
