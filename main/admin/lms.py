"""Registering an LMS, the site's own keys, and which account a person of an LMS signs in to."""

import json
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from main.lti import members, own_keys
from main.lti.claims import Role
from main.lti.linking import move_identity, why_unfit
from main.lti.platforms import PlatformForm, RegistrationLinkForm, try_again
from main.lti.views.pages import tool_at
from main.models import LmsIdentity, LmsPlatform, LmsRegistrationLink


class SuperusersAdmin(admin.ModelAdmin):
    """Each of these pages can hand out the right to sign in as someone else."""

    class Media:
        css = {"all": ["site/admin.css", "lti/admin.css"]}

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_active and request.user.is_superuser

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission


@admin.register(LmsPlatform)
class PlatformAdmin(SuperusersAdmin):
    form = PlatformForm
    list_display = ["name", "issuer", "client_id", "linked_courses", "is_active"]

    @admin.display(description=_("linked courses"))
    def linked_courses(self, platform: LmsPlatform) -> int:
        return platform.courses.count()

    def save_model(self, request: HttpRequest, platform: LmsPlatform, form: Any, change: bool) -> None:
        super().save_model(request, platform, form, change)
        try_again(platform)

    def get_urls(self) -> list[URLPattern]:
        return [path("setup/", self.admin_site.admin_view(self.setup_view), name="lms_setup"), *super().get_urls()]

    def setup_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if request.method == "POST":
            self._change_keys(request)
            return redirect("admin:lms_setup")
        tool = tool_at(request)
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "media": self.media,
            "title": _("Connect an LMS"),
            "tool": tool,
            "canvas_key": json.dumps(tool.canvas_key(), indent=1, ensure_ascii=False),
            "keys": [(key, own_keys.jwk_of(key)["kid"]) for key in own_keys.published_keys()],
        }
        return TemplateResponse(request, "admin/main/lmsplatform/setup.html", context)

    def _change_keys(self, request: HttpRequest) -> None:
        current = own_keys.current_key()
        if "withdraw" in request.POST:
            own_keys.withdraw_old_keys()
            self.message_user(request, _("Only the current key is published now."))
        elif request.POST.get("replace") == str(current.pk) and own_keys.rotate(current.pk):
            self.message_user(request, _("MVSim signs with a new key. The old one stays published for 7 days."))
        else:
            self.message_user(request, _("That key had been replaced already."), messages.WARNING)


@admin.register(LmsRegistrationLink)
class RegistrationLinkAdmin(SuperusersAdmin):
    form = RegistrationLinkForm
    list_display = ["name", "service_urls", "expires", "used"]

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        link = kwargs.get("obj")
        if link and not link.used and link.expires > timezone.now():
            context["address"] = tool_at(request).registration_url(link.secret)
        return super().render_change_form(request, context, *args, **kwargs)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: str | None = None) -> HttpResponse:
        return redirect("admin:main_lmsregistrationlink_change", obj.pk)


class IdentityForm(forms.ModelForm):
    class Meta:
        model = LmsIdentity
        fields = ["user"]

    def clean_user(self) -> Any:
        user = self.cleaned_data["user"]
        if "user" in self.changed_data and (reason := why_unfit(self.instance, user)):
            raise forms.ValidationError(reason)
        return user


@admin.register(LmsIdentity)
class IdentityAdmin(SuperusersAdmin):
    form = IdentityForm
    fields = ["platform", "subject", "user"]
    readonly_fields = ["platform", "subject"]
    autocomplete_fields = ["user"]
    list_display = ["user", "platform", "subject"]
    list_filter = ["platform"]
    search_fields = ["subject", "user__username", "user__last_name", "user__email"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @transaction.atomic
    def save_model(self, request: HttpRequest, identity: LmsIdentity, form: Any, change: bool) -> None:
        """The former account leaves the LMS's courses, since nothing would keep it in step any more."""
        if "user" not in form.changed_data:
            return
        stored = LmsIdentity.objects.get(pk=identity.pk)
        former = stored.user
        move_identity(stored, identity.user)
        for member in stored.memberships.exclude(role=Role.NONE):
            members.change_role(member.lms_course.course, former, Role.NONE)
