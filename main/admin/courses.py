"""Courses, their sections, and the groups that they rest on."""

from collections.abc import Iterator, Sequence
from typing import Any

from courseaffils.models import Affil, Course, CourseDetails, CourseInfo, CourseSettings
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.core.exceptions import ValidationError
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from main.admin.fields import Picker
from main.admin.refusals import GuardedAdmin, RefusableForm
from main.models import CourseSection, State
from main.models.courses import course_groups, students_of
from main.naming import display_name
from main.operations import archiving
from main.people.faculty import own_faculty_group
from main.people.students import Placement

# courseaffils' own course form creates users while it validates, and its other models have no use here.
admin.site.unregister([Affil, Course, CourseDetails, CourseInfo, CourseSettings, Group])


class PeoplePicker(Picker):
    def __init__(self, label: Any, help_text: Any) -> None:
        people = User.objects.order_by("username")
        super().__init__(people, label, help_text=help_text, required=False, show_hidden_initial=True)

    def label_from_instance(self, user: User) -> str:
        return f"{user.username} ({name})" if (name := user.get_full_name()) else user.username


class CourseForm(RefusableForm):
    faculty = PeoplePicker(_("Faculty"), _("They run the course, and can read its students’ games."))
    students = PeoplePicker(_("Students"), _("Optional: faculty can add students by join code or roster."))

    class Meta:
        model = Course
        fields = ["title"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial = {**self.initial, "faculty": self.instance.faculty, "students": students_of(self.instance)}

    def edited(self, field: str, current: QuerySet[User]) -> set[int]:
        """Only what the admin added and removed applies, as people may have joined since the page was opened."""
        shown = set(self.fields[field].widget.value_from_datadict(self.data, {}, self.add_initial_prefix(field)) or ())
        chosen = {user.pk for user in self.cleaned_data[field]}
        kept = {user.pk for user in current if user.pk in chosen or str(user.pk) not in shown}
        return kept | {pk for pk in chosen if str(pk) not in shown}


class OpenFilter(admin.SimpleListFilter):
    title, parameter_name = _("status"), "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("open", _("Open")), ("archived", _("Archived"))]

    def queryset(self, request: HttpRequest, courses: QuerySet[Course]) -> QuerySet[Course]:
        return courses.filter(archive__isnull=self.value() == "open") if self.value() else courses


@admin.register(Course)
class CourseAdmin(GuardedAdmin):
    form = CourseForm
    list_display = ["title", "taught_by", "student_count", "is_open", "created_at"]
    list_filter = [OpenFilter]
    list_select_related = ["archive"]
    actions = ["archive", "reopen"]
    search_fields = ["title", "faculty_group__user__username", "faculty_group__user__last_name"]
    ordering = [F("archive__since").desc(nulls_first=True), "title"]

    @admin.display(description=_("Open"), boolean=True)
    def is_open(self, course: Course) -> bool:
        return not hasattr(course, "archive")

    @admin.action(description=_("Archive: make read-only"), permissions=["change"])
    def archive(self, request: HttpRequest, chosen: QuerySet[Course]) -> None:
        for course in chosen:
            archiving.archive(course)
            self.log_change(request, course, str(_("Archived.")))
            self.message_user(request, _("“%s” is archived. You or its faculty can reopen it.") % course)

    @admin.action(description=_("Reopen"), permissions=["change"])
    def reopen(self, request: HttpRequest, chosen: QuerySet[Course]) -> None:
        for course in chosen:
            archiving.reopen(course)
            self.log_change(request, course, str(_("Reopened.")))
            self.message_user(request, _("“%s” is open.") % course)

    @admin.display(description=_("Faculty"))
    def taught_by(self, course: Course) -> str:
        return ", ".join(display_name(user) for user in course.faculty) or str(_("Nobody yet"))

    @admin.display(description=_("Students"))
    def student_count(self, course: Course) -> int:
        return students_of(course).count()

    def store(self, form: CourseForm, is_new: bool) -> None:
        course = form.instance
        if is_new:
            course.group, course.faculty_group = course_groups(course.title)
        else:
            own_faculty_group(course)
        course.save()
        faculty, students = form.edited("faculty", course.faculty), form.edited("students", students_of(course))
        course.faculty_group.user_set.set(faculty)
        # The form does not list assistants, who stay unless they were given another role.
        course.assistants.filter(user__in=faculty | students).delete()
        course.group.user_set.set(faculty | students | set(course.assistants.values_list("user", flat=True)))
        places = Placement.objects.filter(coursesection__course=course)
        places.exclude(user__in=course.students).delete()

    def reasons_to_keep(self, request: HttpRequest, course: Course) -> Iterator[str]:
        if course.games.exists():
            yield _("“%s” has games, which are kept. To close the course, archive it instead.") % course

    def belongings(self, rows: Sequence[Course]) -> list[QuerySet[Any]]:
        return [State.objects.filter(course__in=rows)]

    def remove(self, rows: Sequence[Course]) -> None:
        super().remove(rows)
        groups = [pk for course in rows for pk in (course.group_id, course.faculty_group_id) if pk]
        Group.objects.filter(pk__in=groups, course=None, faculty_of=None, permissions=None).delete()


class SectionForm(RefusableForm):
    def clean_name(self) -> str:
        """With its course read-only, Django would leave a duplicate for the database to find."""
        name: str = self.cleaned_data["name"]
        section = self.instance
        if section.pk and section.course.sections.filter(name=name).exclude(pk=section.pk).exists():
            raise ValidationError(_("The course already has a section with this name."))
        return name


@admin.register(CourseSection)
class CourseSectionAdmin(GuardedAdmin):
    form = SectionForm
    fieldsets = [
        (
            None,
            {
                "fields": ["course", "name", "is_open_to_join"],
                "description": _("Faculty choose a section’s students and starting states on their course’s pages."),
            },
        )
    ]
    list_display = ["name", "course", "is_default", "is_open_to_join"]
    list_filter = ["course"]
    search_fields = ["name", "course__title"]

    def get_readonly_fields(self, request: HttpRequest, section: CourseSection | None = None) -> list[str]:
        return ["course"] if section else []

    def reasons_to_keep(self, request: HttpRequest, section: CourseSection) -> Iterator[str]:
        if section.is_default:
            yield _("“%s” is its course’s default section, and goes only with the course.") % section
        elif section.games.exists():
            yield _("“%s” has games, which are kept. Close it to new students instead.") % section


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, GuardedAdmin):
    def reasons_to_keep(self, request: HttpRequest, group: Group) -> Iterator[str]:
        for course in Course.objects.filter(Q(group=group) | Q(faculty_group=group)):
            details = {"group": group, "course": course}
            yield _("“%(group)s” holds the people of %(course)s, and goes only with that course.") % details
