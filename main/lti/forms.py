"""The form of an instructor's first launch."""

from typing import Any

from courseaffils.models import Course
from django import forms
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from main.courses.copying import copy_course
from main.lti.claims import LONGEST_TITLE
from main.models.courses import courses_taught_by, create_course, students_of
from main.people.forms import NameField

NEW = "new"


class CourseLinkForm(forms.Form):
    course = forms.ChoiceField(
        label=_("Where should its students play?"),
        widget=forms.RadioSelect,
        error_messages={"invalid_choice": _("That course can no longer be linked. Choose another.")},
    )
    title = NameField(label=_("Name of the new course"), max_length=LONGEST_TITLE, required=False)
    makes_sections = forms.BooleanField(label=_("Create the LMS’s sections here"), required=False)

    def __init__(self, data: Any, teacher: User, courses: QuerySet[Course], has_sections: bool, **options: Any) -> None:
        super().__init__(data, **options)
        self.teacher, self.courses = teacher, {str(course.pk): course for course in courses}
        self.originals = {copy_of(course.pk): course for course in courses_taught_by(teacher).order_by("-pk")}
        self.fields["course"].choices = choices = [  # type: ignore[attr-defined]
            (NEW, gettext("In a new course")),
            *(
                (key, gettext("In a copy of %s, without its students") % one.title)
                for key, one in self.originals.items()
            ),
            *((pk, _label(one)) for pk, one in self.courses.items()),
        ]
        if self.initial.get("course") not in self.originals:
            self.initial["course"] = NEW
        # An old form's choice needs the field, to show its error and to be changed.
        if len(choices) == 1 and self.data.get("course", NEW) == NEW:
            self.fields["course"].widget = forms.HiddenInput()
        if not has_sections:
            del self.fields["makes_sections"]

    def clean(self) -> None:
        if self.cleaned_data.get("course") in (NEW, *self.originals) and self.cleaned_data.get("title") == "":
            self.add_error("title", gettext("Give the new course a name."))

    @property
    def makes_copy(self) -> bool:
        return self.cleaned_data["course"] in self.originals

    def save(self) -> Course:
        """The course to link, which may be made now. Raises TooManyCourses."""
        chosen, title = self.cleaned_data["course"], self.cleaned_data["title"]
        if self.makes_copy:
            return copy_course(self.originals[chosen], self.teacher, title)
        return self.courses.get(chosen) or create_course(title)


def copy_of(course_id: int | None) -> str:
    return f"copy-{course_id}"


def _label(course: Course) -> str:
    count = students_of(course).count()
    label = ngettext("In %(title)s, which has %(count)d student", "In %(title)s, which has %(count)d students", count)
    return label % {"title": course.title, "count": count}
