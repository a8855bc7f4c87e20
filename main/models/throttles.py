"""What the throttles remember."""

from django.db import models


class Strike(models.Model):
    """One use of an allowance. It is in the database so that every server process counts alike."""

    key = models.CharField(max_length=100)
    # A digest of what was tried, so that trying the same thing again counts once.
    attempt = models.CharField(max_length=64)
    expires = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "attempt"], name="one_strike_for_an_attempt")]

    def __str__(self) -> str:
        return self.key
