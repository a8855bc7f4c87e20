"""Accounts, and exporting or erasing a student's data."""

from collections.abc import Iterator, Sequence

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from main.admin.refusals import GuardedAdmin
from main.operations.erasure import erase, what_would_go, why_not_erasable
from main.operations.student_export import export_student
from main.web.downloads import download

admin.site.unregister(User)


class ErasureForm(forms.Form):
    username = forms.CharField(
        label=_("Type their username to confirm"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, request: HttpRequest, user: User) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.user = user

    def clean_username(self) -> str:
        if self.cleaned_data["username"] != self.user.username:
            raise ValidationError(_("That is not their username, so nothing was erased."))
        return self.user.username


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, GuardedAdmin):
    def reasons_to_keep(self, request: HttpRequest, user: User) -> Iterator[str]:
        if user == request.user:
            yield str(_("You cannot delete the account that you are signed in with."))

    def remove(self, rows: Sequence[User]) -> None:
        for user in rows:
            erase(user)

    def get_urls(self) -> list[URLPattern]:
        staff_only = self.admin_site.admin_view
        return [
            path("<int:user_id>/export/", staff_only(self.export_view), name="auth_user_export"),
            path("<int:user_id>/erase/", staff_only(self.erase_view), name="auth_user_erase"),
            *super().get_urls(),
        ]

    def export_view(self, request: HttpRequest, user_id: int) -> HttpResponse:
        user = self._load(request, user_id)
        if request.method != "POST":
            return self.page(request, "user/export", title=_("Export the data of %s") % user, person=user)
        return download(export_student(user), f"mvsim {user.username}", "json", "application/json")

    def erase_view(self, request: HttpRequest, user_id: int) -> HttpResponse:
        user = self._load(request, user_id)
        if reason := why_not_erasable(user):
            return self.page(request, "refused", title=_("This account cannot be erased"), reasons=[reason])
        form = ErasureForm(request, user)
        if not form.is_valid():
            title = _("Erase %s?") % user
            return self.page(request, "user/erase", title=title, person=user, form=form, counts=what_would_go(user))
        erase(user)
        self.message_user(request, _("The account and all its data have been erased."))
        return redirect("admin:auth_user_changelist")

    def _load(self, request: HttpRequest, user_id: int) -> User:
        """Other staff cannot read games, so this is for superusers."""
        if not request.user.is_superuser:
            raise PermissionDenied
        return get_object_or_404(User, pk=user_id)
