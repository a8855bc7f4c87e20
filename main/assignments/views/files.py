"""Exporting an assignment as a file, and importing one."""

from courseaffils.models import Course
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from engine.files import LARGEST_FILE, UnreadableFile
from main import access
from main.assignments.files.forms import ImportForm, UploadForm, packed, unpacked
from main.assignments.files.importing import import_assignment, rehearse
from main.assignments.files.reading import AssignmentFile, read_assignment
from main.assignments.files.writing import write_assignment
from main.assignments.views.terms import settle
from main.grading.rule import Rule
from main.models.locks import lock_course
from main.web import throttles
from main.web.downloads import download


@throttles.limited_to(throttles.EXPORTS)
@require_safe
def export(request: HttpRequest, course_id: int, assignment_id: int) -> HttpResponse:
    course, assignment = access.taught_assignment(request, course_id, assignment_id)
    text = write_assignment(assignment)
    if len(text.encode()) > LARGEST_FILE:
        messages.error(
            request, _("Its file would be too large to import. Shorten or delete some of the course’s events.")
        )
        return redirect("edit_offering", course.pk, assignment.pk)
    return download(text, assignment.name, "assignment.json", "application/json")


@require_http_methods(["GET", "HEAD", "POST"])
def import_file(request: HttpRequest, course_id: int) -> HttpResponse:
    """An upload gets a preview, whose form brings the file back."""
    course, problems = access.taught_course(request, course_id), list[str]()
    is_upload = request.method == "POST" and "packed" not in request.POST
    form = UploadForm(request.POST, request.FILES) if is_upload else UploadForm()
    try:
        if "packed" in request.POST:
            return _confirm(request, course, request.POST["packed"])
        if form.is_valid():
            file = read_assignment(form.cleaned_data["file"])
            return _preview(request, course, ImportForm(None, course, file), packed(form.cleaned_data["file"]))
    except UnreadableFile as error:
        problems = list(error.problems)
    return render(request, "assignments/import.html", {"course": course, "form": form, "problems": problems})


def _confirm(request: HttpRequest, course: Course, carried: str) -> HttpResponse:
    file = read_assignment(unpacked(carried))
    with transaction.atomic():
        # The second request of a double click waits here, and then finds the first one's assignment.
        lock_course(course.pk)
        form = ImportForm(request.POST, course, file)
        if form.is_valid():
            assignment = import_assignment(file, course, access.user_of(request), form.choices()).assignment
            messages.success(request, _("“%s” has been imported.") % assignment)
            settle(request, course, assignment, is_new=True)
            return redirect("teach", course.pk)
    if form.twin:
        messages.info(request, _("“%s” has been imported already.") % form.twin)
        return redirect("teach", course.pk)
    return _preview(request, course, form, carried)


def _preview(request: HttpRequest, course: Course, form: ImportForm, carried: str) -> HttpResponse:
    file: AssignmentFile = form.file
    context = {
        "course": course,
        "form": form,
        "file": file,
        "packed": carried,
        "rehearsed": rehearse(file, course, access.user_of(request), form.free_title),
        "parts": Rule.stored(file.rule).parts if file.rule else (),
    }
    return render(request, "assignments/import_preview.html", context)
