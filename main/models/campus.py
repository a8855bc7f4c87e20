"""The link between an account and a campus sign-in."""

from django.conf import settings
from django.db import models


class CampusIdentity(models.Model):
    """An account with one signs in by CAS. An account without one is local."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="campus_identity")
    name = models.CharField(max_length=255, unique=True)

    class Meta:
        verbose_name_plural = "campus identities"

    def __str__(self) -> str:
        return self.name
