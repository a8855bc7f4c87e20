"""Admin pages for saying which course an affiliation means, and which account a campus name is."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext as _

from main.campus import server
from main.campus.affiliations import has_mapper, membership_in
from main.models import CampusIdentity, CourseAffiliation


class CourseAffiliationForm(forms.ModelForm):
    class Meta:
        model = CourseAffiliation
        fields = ["name", "course", "section"]

    def clean_name(self) -> str:
        if not has_mapper():
            raise forms.ValidationError(_("Affiliations are not read until MVSIM_COURSESTRING_MAPPER is set."))
        membership = membership_in(self.cleaned_data["name"])
        if membership is None:
            raise forms.ValidationError(_("The site’s mapper does not read this as a class’s students or faculty."))
        return membership.name

    def clean(self) -> None:
        super().clean()
        course, section = self.cleaned_data.get("course"), self.cleaned_data.get("section")
        if course and section and section.course_id != course.pk:
            self.add_error("section", _("This section belongs to another course."))


class CampusIdentityForm(forms.ModelForm):
    class Meta:
        model = CampusIdentity
        fields = ["name", "user"]

    def clean_name(self) -> str:
        return str(self.cleaned_data["name"]).lower()


class CampusAdmin(admin.ModelAdmin):
    """For superusers only, as either page can hand out another's rights."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return server.is_on() and self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_active and request.user.is_superuser

    has_add_permission = has_change_permission = has_view_permission


@admin.register(CourseAffiliation)
class CourseAffiliationAdmin(CampusAdmin):
    form = CourseAffiliationForm
    list_display = ["name", "course", "section"]
    search_fields = ["name", "course__title"]


@admin.register(CampusIdentity)
class CampusIdentityAdmin(CampusAdmin):
    form = CampusIdentityForm
    autocomplete_fields = ["user"]
    list_display = ["name", "user"]
    search_fields = ["name", "user__username"]
