"""Adding teaching assistants, choosing their sections, and removing them."""

from typing import Any

from courseaffils.models import Course
from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods

from main import access
from main.models import Assistant, CourseSection, Invitation
from main.models.courses import students_of
from main.naming import display_name
from main.people import assistants
from main.people.forms import TeacherForm
from main.web.edit_conflicts import ConflictCheck, one_save_at_a_time

ALL, SOME = "all", "some"


class SectionsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, section: CourseSection) -> str:
        return section.name


class ScopeForm(ConflictCheck):
    scope = forms.ChoiceField(
        label=gettext_lazy("They assist in"),
        choices=[
            (ALL, gettext_lazy("Every section, now and later")),
            (SOME, gettext_lazy("The sections ticked below")),
        ],
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, course: Course, assistant: Assistant | None = None) -> None:
        super().__init__(data)
        self.fields["sections"] = SectionsField(
            CourseSection.objects.filter(course=course),
            label=_("Sections"),
            required=False,
            widget=forms.CheckboxSelectMultiple,
            error_messages={"invalid_choice": _("One of the ticked sections has been deleted. Choose again.")},
        )
        self.fields["scope"].initial = ALL
        if assistant:
            scope = ALL if assistant.has_all_sections else SOME
            self.initial = {"scope": scope, "sections": list(assistant.sections.all())}

    def clean(self) -> None:
        if self.errors:
            return
        scope, ticked = self.cleaned_data["scope"], self.cleaned_data["sections"]
        if scope == SOME and not ticked:
            self.add_error("sections", _("Tick at least one section, or choose “Every section”."))
        elif scope == ALL and ticked and "scope" not in self.changed_data:
            self.add_error("scope", _("Sections are ticked. Choose “The sections ticked below”, or untick them."))

    def sections(self) -> list[CourseSection] | None:
        """None for all."""
        return list(self.cleaned_data["sections"]) if self.cleaned_data["scope"] == SOME else None


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def add(request: HttpRequest, course_id: int) -> HttpResponse:
    """First who, and then their sections. A student becomes an assistant at once, and anyone else is invited."""
    course = access.taught_course(request, course_id)
    asked = request.POST if request.method == "POST" else request.GET
    who = TeacherForm(asked if "who" in asked else None, course)
    if not who.is_valid():
        return render(request, "people/assistants/find.html", {"course": course, "form": who})
    user: User = who.cleaned_data["who"]
    if assistants.assistants_of(course).filter(user=user).exists():
        messages.info(request, _("%s is an assistant already.") % display_name(user))
        return redirect("assistant_sections", course.pk, user.pk)
    is_student = students_of(course).filter(pk=user.pk).exists()
    form = ScopeForm(request.POST if "scope" in request.POST else None, course)
    if not form.is_valid():
        # Until they accept, an account that was named by its username shows no more than that.
        name = display_name(user) if is_student or "@" in asked["who"] else user.username
        context = {"course": course, "form": form, "person": user, "name": name, "is_student": is_student}
        return render(request, "people/assistants/add.html", context)
    if is_student:
        assistants.add_assistant(course, user, form.sections())
        messages.success(request, _("%s is now an assistant.") % display_name(user))
    else:
        _invite(course, user, form.sections())
        messages.success(request, _("%s is invited to assist, and can accept on signing in.") % user.username)
    return _back(course)


def _invite(course: Course, user: User, sections: list[CourseSection] | None) -> None:
    ids = None if sections is None else [section.pk for section in sections]
    role = {"as_faculty": False, "as_assistant": True, "assisted_sections": ids, "section": None}
    Invitation.objects.update_or_create(course=course, user=user, defaults=role)


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def sections(request: HttpRequest, course_id: int, user_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    if not (assistant := assistants.assistants_of(course).filter(user=user_id).first()):
        return _gone(request, course)
    form = ScopeForm(request.POST if request.method == "POST" else None, course, assistant)
    if not form.is_valid():
        context = {"course": course, "form": form, "person": assistant.user}
        return render(request, "people/assistants/sections.html", context, status=form.status())
    assistants.add_assistant(course, assistant.user, form.sections())
    messages.success(request, _("The sections of %s have been saved.") % display_name(assistant.user))
    return _back(course)


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def remove(request: HttpRequest, course_id: int, user_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    if not (assistant := assistants.assistants_of(course).filter(user=user_id).first()):
        return _gone(request, course)
    if request.method != "POST":
        return render(request, "people/assistants/remove.html", {"course": course, "person": assistant.user})
    stays = "as_student" in request.POST
    assistants.remove_assistant(course, assistant.user, stays_as_student=stays)
    done = _("%s is now a student.") if stays else _("%s is no longer in this course.")
    messages.success(request, done % display_name(assistant.user))
    return _back(course)


def _gone(request: HttpRequest, course: Course) -> HttpResponse:
    messages.info(request, _("That person is not an assistant any more, so nothing was changed."))
    return _back(course)


def _back(course: Course) -> HttpResponse:
    return redirect("people", course.pk)
