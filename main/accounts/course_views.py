"""What faculty do about a student's accounts: join two, or let in someone who cannot sign in."""

from typing import Any

from courseaffils.models import Course
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from main import access
from main.accounts import letting_in
from main.accounts.merging import Joining, attempts_by_both, graded_twice, join, section_in
from main.models import DistinctPair, JoinedAccount
from main.people.password_links import has_password
from main.people.second_accounts import Account, accounts_in
from main.people.students import folded
from main.web.edit_conflicts import one_save_at_a_time


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def join_accounts(request: HttpRequest, course_id: int) -> HttpResponse:
    """Choose two accounts, compare them, and join them. Nothing changes without `keep`."""
    course = access.taught_course(request, course_id)
    accounts = {str(pk): account for pk, account in accounts_in(course).items()}
    asked = list(dict.fromkeys(filter(None, (request.POST or request.GET).getlist("student"))))
    chosen = [accounts[pk] for pk in asked if pk in accounts]
    if len(asked) == 2 and len(chosen) < 2:
        _explain_absence(request, course, asked)
        return redirect("people", course.pk)
    if len(asked) != 2:
        everyone = sorted(accounts.values(), key=lambda account: folded(account.name))
        context = {"course": course, "accounts": everyone, "chosen": chosen[:2], "too_many": len(asked) > 2}
        return render(request, "accounts/choose_pair.html", context)

    if "distinct" in request.POST:
        first, second = sorted(account.user.pk for account in chosen)
        DistinctPair.objects.get_or_create(course=course, first_id=first, second_id=second)
        messages.success(request, _("Those two will not be suggested again."))
        return redirect("people", course.pk)
    ways = sorted((Joining(course, *chosen), Joining(course, *chosen[::-1])), key=_merit, reverse=True)
    joining = next((way for way in ways if str(way.kept.user.pk) == request.POST.get("keep")), None)
    if joining is None or joining.refusal():
        return render(request, "accounts/join_accounts.html", _comparison(ways) | {"was_refused": bool(joining)})
    join(joining, access.user_of(request))
    message = _("%(name)s now has one account in this course. Tell them to sign in as %(username)s.")
    messages.success(request, message % {"name": joining.kept.name, "username": joining.kept.user.username})
    return redirect("people", course.pk)


def _explain_absence(request: HttpRequest, course: Course, asked: list[str]) -> None:
    for joined in JoinedAccount.objects.filter(course=course).select_related("user"):
        if {str(joined.user_id), str(joined.former_number)} == set(asked):
            messages.info(request, _("Those two have been joined already, as %s.") % joined.user.username)
            return
    messages.error(request, _("Nothing was joined, as one of those accounts is no longer a student’s in this course."))


def _can_sign_in(account: Account) -> bool:
    user = account.user
    return account.is_campus or hasattr(user, "lms_identity") or has_password(user) or user.last_login is not None


def _merit(joining: Joining) -> tuple[Any, ...]:
    """The account to keep is the one that the student uses."""
    kept = joining.kept
    last_seen = kept.user.last_login.timestamp() if kept.user.last_login else 0
    return not joining.refusal(), _can_sign_in(kept), kept.is_campus, last_seen


def _comparison(ways: list[Joining]) -> dict[str, Any]:
    best, course = ways[0], ways[0].course
    choices = [
        {
            "account": way.kept,
            "refusal": way.refusal(),
            "section": section_in(course, way.kept),
            "games": way.kept.user.games.filter(course=course, is_practice=False).count(),
            "can_sign_in": _can_sign_in(way.kept),
            "goes_to": way.section,
        }
        for way in ways
    ]
    firsts = [games[0] for games in attempts_by_both(best)]
    return {
        "course": course,
        "choices": choices,
        "played_twice": [game.match.room.name if game.match else str(game.offering or game) for game in firsts],
        "graded_twice": [str(assignment) for assignment in graded_twice(best)],
    }


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def let_in(request: HttpRequest, course_id: int, user_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    account = accounts_in(course).get(user_id)
    if account is None or not (account.is_member or account.is_invited):
        # The form was sent twice.
        if joined := JoinedAccount.objects.filter(course=course, former_number=user_id).last():
            return redirect("password_link", course.pk, joined.user_id)
        raise Http404
    refusal = letting_in.why_not(course, account)
    if refusal or request.method != "POST":
        return render(request, "accounts/let_in.html", {"course": course, "account": account, "refusal": refusal})
    user = letting_in.let_in(course, account, access.user_of(request))
    message = _("%(name)s is in this course as %(username)s. Now make their password link.")
    messages.success(request, message % {"name": account.name, "username": user.username})
    return redirect("password_link", course.pk, user.pk)
