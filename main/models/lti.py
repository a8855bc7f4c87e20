"""The links between a learning management system's people and courses and ours, by LTI 1.3."""

import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main.models.json_field import ExactJSONField

LONGEST_ID = 255
LONGEST_URL = 1000
LINK_LASTS = timedelta(days=7)


def new_secret() -> str:
    return secrets.token_hex(20)


def link_expiry() -> datetime:
    return timezone.now() + LINK_LASTS


class LmsPlatform(models.Model):
    """One registration of this site in an LMS. All hosted Canvas sites share an issuer, and differ in client ID."""

    name = models.CharField(_("name"), max_length=100, help_text=_("What your students call it, such as Canvas."))
    issuer = models.CharField(_("issuer"), max_length=LONGEST_ID, help_text=_("Moodle calls it the platform ID."))
    client_id = models.CharField(_("client ID"), max_length=LONGEST_ID)
    deployment_ids = models.TextField(
        _("deployment IDs"),
        max_length=20_000,
        blank=True,
        help_text=_("One a line. If there is none, the first launch’s is filled in."),
    )
    auth_url = models.CharField(_("authentication URL"), max_length=LONGEST_URL)
    token_url = models.CharField(_("access token URL"), max_length=LONGEST_URL)
    keys_url = models.CharField(_("public keys URL"), max_length=LONGEST_URL)
    token_audience = models.CharField(
        _("token audience"),
        max_length=LONGEST_URL,
        blank=True,
        help_text=_("Brightspace’s OAuth2 audience. Leave it empty for others."),
    )
    service_urls = models.TextField(
        _("other addresses"),
        max_length=5000,
        blank=True,
        help_text=_(
            "One a line. MVSim asks for members and sends grades only at these hosts and those above. "
            "Canvas and Blackboard need the address at which your students sign in."
        ),
    )
    is_active = models.BooleanField(
        _("switched on"), default=True, help_text=_("While it is off, nobody can launch and nothing is sent.")
    )
    # Its public keys as last fetched, so that a launch seldom waits for the platform.
    keys = ExactJSONField(default=list, editable=False)
    keys_fetched = models.DateTimeField(null=True, editable=False)
    # Until when one worker has the platform's background work to itself.
    leased_until = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("LMS platform")
        constraints = [models.UniqueConstraint(fields=["issuer", "client_id"], name="one_lms_registration")]

    def __str__(self) -> str:
        return self.name

    @property
    def deployments(self) -> list[str]:
        return self.deployment_ids.splitlines()

    @property
    def addresses(self) -> list[str]:
        return [self.issuer, self.auth_url, self.token_url, self.keys_url, *self.service_urls.split()]


class LmsRegistrationLink(models.Model):
    """Lets one platform register itself."""

    name = models.CharField(_("name"), max_length=100, help_text=_("What your students call it, such as Canvas."))
    service_urls = models.TextField(
        _("address of the LMS"),
        max_length=2000,
        help_text=_("Where your students sign in, such as https://moodle.example.edu. If it has several, one a line."),
    )
    secret = models.CharField(max_length=40, unique=True, default=new_secret, editable=False)
    expires = models.DateTimeField(_("expires"), default=link_expiry, editable=False)
    used = models.DateTimeField(_("used"), null=True, editable=False)

    class Meta:
        verbose_name = _("LMS registration link")

    def __str__(self) -> str:
        return self.name


class LmsKey(models.Model):
    """The site's own signing key. It is in the database so that every process, and every backup, has it."""

    private_pem = models.TextField()
    public_pem = models.TextField()
    is_current = models.BooleanField(default=True)
    made = models.DateTimeField(auto_now_add=True)
    published_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_current"], condition=models.Q(is_current=True), name="one_lms_key")
        ]

    def __str__(self) -> str:
        return f"Key of {self.made:%Y-%m-%d}"


class LmsIdentity(models.Model):
    """An account has at most one, or each of two platforms could sign in to the other's courses."""

    platform = models.ForeignKey(LmsPlatform, models.CASCADE, related_name="identities")
    subject = models.CharField(_("ID in the LMS"), max_length=LONGEST_ID)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="lms_identity")
    # Only such an account takes its name and address from the platform.
    made_account = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("LMS identity")
        verbose_name_plural = _("LMS identities")
        constraints = [models.UniqueConstraint(fields=["platform", "subject"], name="one_lms_identity")]

    def __str__(self) -> str:
        return f"Identity {self.pk}"


class LmsCourse(models.Model):
    """Which course a course of the LMS is. A copy made in the LMS has a new context ID, and so starts unlinked."""

    platform = models.ForeignKey(LmsPlatform, models.CASCADE, related_name="courses")
    deployment_id = models.CharField(max_length=LONGEST_ID)
    context_id = models.CharField(max_length=LONGEST_ID)
    course = models.OneToOneField("courseaffils.Course", models.CASCADE, related_name="lms")
    title = models.CharField(max_length=200)
    makes_sections = models.BooleanField(default=False)
    last_launch = models.DateTimeField(default=timezone.now)

    # The platform's services, as the latest launch that named them had them.
    members_url = models.CharField(max_length=LONGEST_URL, blank=True)
    line_items_url = models.CharField(max_length=LONGEST_URL, blank=True)
    grade_scopes = ExactJSONField(default=list)
    # Canvas tells members' sections only when it is asked about one link.
    sections_link_id = models.CharField(max_length=LONGEST_ID, blank=True)

    sync_due = models.DateTimeField(null=True)
    synced = models.DateTimeField(null=True)
    sync_fault = models.TextField(blank=True)
    sync_failures = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["platform", "deployment_id", "context_id"], name="one_lms_course")
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def lists_some_teachers_as_students(self) -> bool:
        """Moodle's non-editing teacher is an Instructor in a launch, and a Learner in its list of members."""
        return "/mod/lti/services.php/" in self.members_url


class LmsMember(models.Model):
    """What the platform last said of a person in a course. Members without one came another way, and are left alone."""

    class Role(models.TextChoices):
        NONE = "none"
        STUDENT = "student"
        ASSISTANT = "assistant"
        TEACHER = "teacher"

    lms_course = models.ForeignKey(LmsCourse, models.CASCADE, related_name="members")
    identity = models.ForeignKey(LmsIdentity, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.NONE)
    # Canvas's Student View, which takes no grade.
    is_test_user = models.BooleanField(default=False)
    # The LMS's section and ours for it. Faculty's own moves stand until the LMS's changes.
    section_name = models.CharField(max_length=100, blank=True)
    section = models.ForeignKey("CourseSection", models.SET_NULL, null=True, related_name="+")
    last_launch = models.DateTimeField(null=True)
    was_listed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["lms_course", "identity"], name="one_lms_membership")]

    def __str__(self) -> str:
        return f"{self.identity} in {self.lms_course}"


class LmsLaunch(models.Model):
    """One trip from the platform to this site. Each stage is left by a conditional update, and so only once."""

    class Stage(models.TextChoices):
        BEGUN = "begun"
        ANSWERED = "answered"
        ACCEPTED = "accepted"
        SIGNED_IN = "signed in"

    platform = models.ForeignKey(LmsPlatform, models.CASCADE, related_name="+")
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.BEGUN)
    state = models.CharField(max_length=40, unique=True, default=new_secret)
    nonce = models.CharField(max_length=40, default=new_secret)
    # Also in a cookie, so that only the browser that began the launch can finish it.
    browser_secret = models.CharField(max_length=40, default=new_secret)
    login_query = models.TextField()
    expires = models.DateTimeField(db_index=True)
    identity = models.ForeignKey(LmsIdentity, models.CASCADE, null=True, related_name="launches")
    claims = ExactJSONField(default=dict)
    # The page in the LMS's frame that opened this launch's window, and a signed message for it to hand back.
    frame_secret = models.CharField(max_length=40, blank=True, db_index=True)
    reply = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Launch {self.pk}"

    def advance(self, stage: Stage, to: Stage) -> bool:
        return bool(LmsLaunch.objects.filter(pk=self.pk, stage=stage).update(stage=to))
