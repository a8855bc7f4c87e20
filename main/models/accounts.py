"""What is kept about accounts beyond Django's own columns."""

from django.conf import settings
from django.db import models

from main.models.json_field import ExactJSONField


class FixedZone(models.Model):
    """The time zone that someone has chosen in place of their browser's."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="fixed_zone")
    name = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.name


class JoinedAccount(models.Model):
    """Records that a student's place in a course went from a second account to `user`. It grants no sign-in."""

    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="joined_accounts")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="joined_accounts")
    # Empty if nobody had used the second account, and it was deleted. Its id still tells a form that is sent twice.
    former = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="joined_into")
    former_number = models.BigIntegerField()
    # The usernames and addresses, in lower case, by which a later roster may mean `user`.
    names = ExactJSONField(default=list)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    made = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.user} in {self.course}"


class DistinctPair(models.Model):
    """Two accounts that look like one student's, and that faculty have said are two people's."""

    course = models.ForeignKey("courseaffils.Course", models.CASCADE, related_name="distinct_pairs")
    # The first has the lower id.
    first = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    second = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["course", "first", "second"], name="one_distinct_pair")]

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"
