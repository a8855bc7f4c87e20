"""What faculty and newcomers type."""

import re
import unicodedata
from typing import Any

from courseaffils.models import Course
from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from main.models import CampusIdentity, CourseSection, RosterEntry
from main.people.faculty import teachers_of
from main.people.sections import MOST_SECTIONS
from main.web.edit_conflicts import ConflictCheck

LONGEST_PASSWORD = 200
VERBATIM = {"autocapitalize": "none", "autocorrect": "off", "spellcheck": "false"}
# Control characters, and those that turn the text around them back to front.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def accounts_named(typed: str) -> list[User]:
    """The account with exactly this username, or else all whose usernames differ from it only in case."""
    alike = list(User.objects.filter(Q(username__iexact=typed) | Q(username__iexact=typed.lower())))
    return [user for user in alike if user.username == typed] or alike


class NameField(forms.CharField):
    def to_python(self, value: Any) -> str:
        name = unicodedata.normalize("NFC", " ".join((super().to_python(value) or "").split()))
        if _UNPRINTABLE.search(name):
            raise forms.ValidationError(gettext("This has a hidden control character in it. Type it afresh."))
        return name


class SectionForm(ConflictCheck):
    name = NameField(label=_("Section name"), max_length=100)

    def __init__(self, data: Any, course: Course, section: CourseSection | None = None) -> None:
        super().__init__(data, initial={"name": section.name} if section else None)
        self.others = CourseSection.objects.filter(course=course).exclude(pk=section.pk if section else 0)
        self.is_new = section is None

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        taken = [other.casefold() for other in self.others.values_list("name", flat=True)]
        if name.casefold() in taken:
            raise forms.ValidationError(gettext("This course already has a section called “%s”.") % name)
        if self.is_new and len(taken) >= MOST_SECTIONS:
            raise forms.ValidationError(gettext("A course can have at most %d sections.") % MOST_SECTIONS)
        return name


class TeacherForm(forms.Form):
    who = forms.CharField(label=_("Username or e-mail address"), max_length=254, widget=forms.TextInput(VERBATIM))

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        self.course = course

    def clean_who(self) -> User:
        typed = self.cleaned_data["who"]
        found = [user for user in accounts_named(typed) or User.objects.filter(email__iexact=typed) if user.is_active]
        if not found:
            raise forms.ValidationError(
                gettext("No active account has that username or address. An admin can add an account for them.")
            )
        if len(found) > 1:
            raise forms.ValidationError(gettext("Several accounts match that. Ask them for their exact username."))
        if teachers_of(self.course).filter(pk=found[0].pk).exists():
            raise forms.ValidationError(gettext("%s already teaches this course.") % found[0].username)
        return found[0]


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Course code"),
        max_length=50,
        help_text=_("Eight letters and digits, from your instructor."),
        widget=forms.TextInput(
            VERBATIM | {"autocapitalize": "characters", "autocomplete": "off", "autofocus": True, "class": "code-input"}
        ),
    )


def _password_field(label: Any, help_text: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, max_length=LONGEST_PASSWORD, strip=False, widget=widget)


class PasswordForm(forms.Form):
    password = _password_field(_("Password"), _("At least 8 characters, and not a common one, a number or your name."))
    password_again = _password_field(_("Password again"))

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user

    def clean(self) -> None:
        password, again = self.cleaned_data.get("password"), self.cleaned_data.get("password_again")
        if password and again and password != again:
            self.add_error("password_again", gettext("The two passwords are not the same."))
        if password:
            try:
                password_validation.validate_password(password, self.user)
            except forms.ValidationError as error:
                self.add_error("password", error)


class NewcomerForm(PasswordForm):
    """Fills in `user`, which is not yet saved."""

    name = NameField(label=_("Full name"), max_length=150, widget=forms.TextInput({"autocomplete": "name"}))
    username = forms.RegexField(
        r"\A[A-Za-z0-9][A-Za-z0-9@.+_-]*\Z",
        label=_("Username"),
        max_length=150,
        strip=True,
        help_text=_("You will sign in with it."),
        error_messages={
            "invalid": _("Use the letters a to z, digits and . _ - + @, and begin with a letter or digit.")
        },
        widget=forms.TextInput(VERBATIM | {"autocomplete": "username"}),
    )
    email = forms.EmailField(
        label=_("E-mail address (optional)"),
        max_length=254,
        required=False,
        help_text=_("You can sign in with it, and reset a forgotten password."),
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    field_order = ["name", "username", "email"]

    def __init__(self, data: Any) -> None:
        super().__init__(data, User())

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        given, _space, family = name.rpartition(" ")
        self.user.first_name, self.user.last_name = (given, family) if given else (name, "")
        return name

    def clean_username(self) -> str:
        self.user.username = _unclaimed(
            self.cleaned_data["username"].lower(), gettext("Otherwise choose another username.")
        )
        return self.user.username

    def clean_email(self) -> str:
        email = self.cleaned_data["email"]
        self.user.email = email and _unclaimed(email, gettext("Otherwise give another address, or none."))
        return self.user.email


class QuickNewcomerForm(NewcomerForm):
    """For a class that is waiting to play. An instructor's password link mends a mistyped password."""

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        del self.fields["email"], self.fields["password_again"]


def has_other_holder(address: str, user: User) -> bool:
    """Whether another account, or a roster's row for another, goes by the address."""
    same = Q(username__iexact=address) | Q(email__iexact=address)
    joined = user.joined_accounts.exclude(former=None).values("former")
    return (
        User.objects.filter(same).exclude(pk=user.pk).exclude(pk__in=joined, groups=None).exists()
        or RosterEntry.objects.filter(same).exclude(user=user).exists()
        or CampusIdentity.objects.filter(name__iexact=address).exists()
    )


def _unclaimed(name: str, otherwise: str) -> str:
    """Usernames and addresses are checked against both, as faculty and rosters find people by either."""
    same = Q(username__iexact=name) | Q(email__iexact=name)
    if CampusIdentity.objects.filter(name__iexact=name).exists():
        reason = gettext("That belongs to a campus account. If it is yours, sign in with it.")
    elif RosterEntry.objects.filter(same).exists():
        reason = gettext(
            "That is on a class roster. If it is yours, you already have an account: sign in, choose “Forgot your "
            "password?”, or ask your instructor for a password link."
        )
    elif User.objects.filter(same).exists():
        reason = gettext("An account already has that. If it is yours, sign in.")
    else:
        return name
    raise forms.ValidationError(f"{reason} {otherwise}")
