"""The account page: one's own name, address and time zone."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from main import access
from main.models import FixedZone
from main.naming import is_visible
from main.people.forms import LONGEST_PASSWORD, NameField, has_other_holder
from main.people.password_links import has_password
from main.web import zones
from main.web.edit_conflicts import ConflictCheck


class DetailsForm(ConflictCheck):
    first_name = NameField(
        label=_("Given name"), max_length=150, required=False, widget=forms.TextInput({"autocomplete": "given-name"})
    )
    last_name = NameField(
        label=_("Family name"), max_length=150, required=False, widget=forms.TextInput({"autocomplete": "family-name"})
    )
    email = forms.EmailField(
        label=_("E-mail address"),
        max_length=254,
        required=False,
        help_text=_("You can sign in with it, and reset a forgotten password."),
        widget=forms.EmailInput({"autocomplete": "email"}),
    )
    password = forms.CharField(
        label=_("Your password, if you are changing the address"),
        max_length=LONGEST_PASSWORD,
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    zone = forms.ChoiceField(label=_("Time zone"), required=False, help_text=_("Deadlines are shown in it."))

    def __init__(self, data: Any, user: User, browser_zone: str) -> None:
        fixed = FixedZone.objects.filter(user=user).values_list("name", flat=True).first() or ""
        stored = {"first_name": user.first_name, "last_name": user.last_name, "email": user.email, "zone": fixed}
        super().__init__(data, initial=stored)
        self.user = user
        fields: dict[str, Any] = self.fields
        automatic = gettext("My browser’s (%s)") % zones.in_words(browser_zone)
        fields["zone"].choices = [("", automatic), *((name, zones.in_words(name)) for name in zones.zone_names())]
        is_from_lms = hasattr(user, "lms_identity") and user.lms_identity.made_account
        if is_from_lms:
            fields["last_name"].help_text = _("Your LMS may replace your name whenever you come from it.")
        # Rosters trust a campus account's address, and without a password nothing shows who is at the keyboard.
        if (is_campus := hasattr(user, "campus_identity")) or not has_password(user):
            del fields["password"]
            fields["email"].disabled = True
            fields["email"].help_text = (
                _("It comes from your campus or its LMS.")
                if is_campus or is_from_lms
                else _("This account has no password, so ask an admin to change it.")
            )

    def clean(self) -> None:
        given = self.cleaned_data
        names = {"first_name", "last_name"}
        is_nameless = names <= given.keys() and not any(is_visible(given[name]) for name in names)
        if is_nameless and names & set(self.changed_data):
            self.add_error("first_name", gettext("Give a name, so that your instructor knows whose work this is."))
        if "email" not in given or "email" not in self.changed_data:
            return
        if not given.get("password"):
            self.add_error("password", gettext("Type your password to change your address."))
        elif not self.user.check_password(given["password"]):
            self.add_error("password", gettext("That is not your password."))
        elif given["email"].lower() not in ("", self.user.email.lower()) and has_other_holder(
            given["email"], self.user
        ):
            message = gettext("Another account has that address. If both are yours, your instructor can join them.")
            self.add_error("email", message)

    def save(self) -> None:
        names = ("first_name", "last_name", "email")
        changed = {name: self.cleaned_data[name] for name in names if name in self.changed_data}
        User.objects.filter(pk=self.user.pk).update(**changed)
        if zone := self.cleaned_data["zone"]:
            FixedZone.objects.update_or_create(user=self.user, defaults={"name": zone})
        else:
            FixedZone.objects.filter(user=self.user).delete()


@sensitive_post_parameters("password")
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = DetailsForm(data, access.user_of(request), str(zones.browser_zone(request)))
    if not form.is_valid():
        return render(request, "accounts/account.html", {"form": form}, status=form.status())
    with transaction.atomic():
        form.save()
    request.session[zones.SESSION_KEY] = form.cleaned_data["zone"]
    messages.success(request, gettext("Your details have been saved."))
    return redirect("account")
