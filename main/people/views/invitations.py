"""Inviting and removing co-teachers; withdrawing, accepting and declining invitations."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from main import access
from main.models import Invitation
from main.models.courses import students_of
from main.naming import display_name
from main.people import faculty, invitations
from main.people.forms import TeacherForm
from main.people.views.people import people_url


@require_http_methods(["GET", "HEAD", "POST"])
def invite_teacher(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    form = TeacherForm(request.POST if request.method == "POST" else None, course)
    if not form.is_valid():
        return render(request, "people/invite_teacher.html", {"course": course, "form": form})
    user = form.cleaned_data["who"]
    # Nobody verifies an address, and a student could have joined under a colleague's.
    if "@" in form.data["who"] and request.POST.get("confirmed") != str(user.pk):
        context = {"course": course, "invitee": user, "is_student": students_of(course).filter(pk=user.pk).exists()}
        return render(request, "people/confirm_teacher.html", context)
    role = {"as_faculty": True, "as_assistant": False, "section": None}
    Invitation.objects.update_or_create(course=course, user=user, defaults=role)
    messages.success(request, _("%s is invited to teach, and can accept on signing in.") % user.username)
    return redirect("people", course.pk)


@require_http_methods(["GET", "HEAD", "POST"])
def remove_teacher(request: HttpRequest, course_id: int, user_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    teacher = get_object_or_404(faculty.teachers_of(course), pk=user_id)
    if request.method != "POST":
        return render(request, "people/remove_teacher.html", {"course": course, "teacher": teacher})
    try:
        faculty.remove_teacher(course, teacher)
    except faculty.LastTeacher:
        messages.error(request, _("A course needs an instructor. Invite another, and wait until they accept."))
        return redirect("people", course.pk)
    if teacher == request.user:
        messages.success(request, _("You have left %s.") % course.title)
        return redirect("home")
    messages.success(request, _("%s no longer teaches this course.") % display_name(teacher))
    return redirect("people", course.pk)


@require_POST
def withdraw(request: HttpRequest, course_id: int, invitation_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    if Invitation.objects.filter(course=course, pk=invitation_id).delete()[0]:
        messages.success(request, _("The invitation has been withdrawn."))
    else:
        messages.error(request, _("That invitation had already been accepted, declined or withdrawn."))
    return redirect(people_url(request, course))


@require_POST
@transaction.atomic
def answer(request: HttpRequest, invitation_id: int) -> HttpResponse:
    mine = invitations.open_invitations(access.user_of(request)).select_for_update()
    if not (invitation := mine.filter(pk=invitation_id).first()):
        return render(request, "people/invitation_gone.html", status=404)
    course = invitation.course
    if request.POST.get("answer") == "accept":
        invitations.accept(invitation)
        messages.success(request, _("You have joined %s.") % course.title)
        return redirect(
            "teach" if invitation.as_faculty else "assist" if invitation.as_assistant else "my_games", course.pk
        )
    if request.POST.get("answer") == "decline":
        invitation.delete()
        messages.success(request, _("You have declined the invitation to %s.") % course.title)
    return redirect("home")
