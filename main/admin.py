"""The Django admin: courses, sections and events, and a read-only look at the configurations."""

from typing import Any

from courseaffils.models import Affil, Course, CourseDetails, CourseInfo, CourseSettings
from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import FilteredSelectMultiple
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from main.models import Configuration, CourseSection, Event, Offering, UserInput, Variable
from main.models.courses import course_groups

admin.site.site_header = admin.site.site_title = _("MVSim administration")
# courseaffils' own course form creates users while it validates, and its other models have no use here.
admin.site.unregister([Affil, Course, CourseDetails, CourseInfo, CourseSettings])


def _people(label: Any) -> forms.Field:
    return forms.ModelMultipleChoiceField(
        User.objects.order_by("username"), label=label, required=False, widget=FilteredSelectMultiple(label, False)
    )


class CourseForm(forms.ModelForm):
    faculty = _people(_("Faculty"))
    students = _people(_("Students"))

    class Meta:
        model = Course
        fields = ["title"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial = {**self.initial, "faculty": self.instance.faculty, "students": self.instance.students}


@admin.register(Course)
class CourseAdmin(admin.ModelAdmin):
    form = CourseForm
    search_fields = ["title"]

    def save_model(self, request: HttpRequest, course: Course, form: CourseForm, change: bool) -> None:
        if not change:
            course.group, course.faculty_group = course_groups(course.title)
        elif course.faculty_group is None:
            course.faculty_group = Group.objects.get_or_create(name=f"{course.group.name[:140]} faculty")[0]
        course.save()
        faculty, students = form.cleaned_data["faculty"], form.cleaned_data["students"]
        course.faculty_group.user_set.set(faculty)
        course.group.user_set.set([*faculty, *students])


class OfferingInline(admin.TabularInline):
    model = Offering
    extra = 1


@admin.register(CourseSection)
class CourseSectionAdmin(admin.ModelAdmin):
    list_display = ["name", "course", "is_default"]
    list_filter = ["course"]
    filter_horizontal = ["students"]
    inlines = [OfferingInline]

    def get_readonly_fields(self, request: HttpRequest, section: CourseSection | None = None) -> list[str]:
        return ["course"] if section else []

    def has_delete_permission(self, request: HttpRequest, section: CourseSection | None = None) -> bool:
        """A default section goes only with its course."""
        own_page = getattr(request.resolver_match, "url_name", "").startswith("main_coursesection")
        return super().has_delete_permission(request, section) and not (section and section.is_default and own_page)


@admin.register(Event)
class EventAdmin(admin.ModelAdmin):
    list_display = ["name", "severity", "scope", "enabled", "configuration"]
    list_filter = ["configuration", "severity", "scope", "enabled"]
    search_fields = ["name", "message"]

    def has_delete_permission(self, request: HttpRequest, event: Event | None = None) -> bool:
        """The next start would install an event from the file again, so those are switched off instead."""
        return super().has_delete_permission(request, event) and not (event and event.as_in_file)


@admin.register(Configuration, UserInput, Variable)
class ReadOnlyAdmin(admin.ModelAdmin):
    search_fields = ["name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
