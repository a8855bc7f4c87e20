"""A course's starting states: the list, copies, files and trial games."""

from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from engine.files import UnreadableFile
from engine.registry import UnknownEngine, versions_of
from engine.state_file import engine_named_in, read_state, version_named_in, write_state
from engine.text import quoted
from main import access
from main.configurations.offered import offered_decisions
from main.configurations.rules import current_rules
from main.configurations.schemas import InvalidData
from main.models import Assignment, Configuration, State
from main.people.enrolment import default_section
from main.play.views.games import begin
from main.presentation import FLAGSHIP
from main.presentation.grouping import by_game
from main.presentation.state_editor import editor_for
from main.teaching.first_round import warnings_about
from main.teaching.forms import StateImportForm
from main.teaching.states import copy_state, create_state
from main.web import throttles
from main.web.downloads import download


@require_safe
def library(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    here = Assignment.objects.of(course)
    states = access.course_states(course).prefetch_related(Prefetch("offerings", here), Prefetch("arm_of", here))
    configurations = {state.configuration for state in states if state.configuration.is_installed}
    editors = {configuration: editor_for(current_rules(configuration)) for configuration in configurations}
    listed = [
        (state, editors[state.configuration].changes_in(state.data))
        for state in states
        if state.configuration in editors
    ]
    shipped = by_game([entry for entry in listed if not entry[0].course_id], lambda entry: entry[0])
    earlier = {title: group for title, group in shipped.items() if all(_is_left_behind(entry[0]) for entry in group)}
    context = {
        "course": course,
        "own": [entry for entry in reversed(listed) if entry[0].course_id],
        "shipped": {title: group for title, group in shipped.items() if title not in earlier},
        "earlier": earlier,
        "several_configurations": len(editors) > 1,
    }
    return render(request, "states/library.html", context)


def _is_left_behind(state: State) -> bool:
    """Whether it is of an older version that neither this course nor new ones offer."""
    configuration = state.configuration
    is_newest = configuration.engine is versions_of(configuration.engine_key)[-1]
    return not (is_newest or configuration.is_default or state.offerings.all() or state.arm_of.all())


@require_POST
def clone_state(request: HttpRequest, course_id: int, state_id: int) -> HttpResponse:
    course, state = access.taught_state(request, course_id, state_id)
    try:
        copy = copy_state(course, state)
    except InvalidData as error:
        messages.error(request, _("This cannot become a new starting state. %s") % error)
        return redirect("view_state", course.pk, state.pk)
    messages.success(request, _("This is your own copy. Change what you like, then set it as an assignment."))
    warn_about(request, copy)
    return redirect("view_state", course.pk, copy.pk)


@require_safe
def export_state(request: HttpRequest, course_id: int, state_id: int) -> HttpResponse:
    _course, state = access.taught_state(request, course_id, state_id)
    text = write_state(state.configuration.engine, state.data, str(state), state.description)
    return download(text, str(state), "json", "application/json")


@require_http_methods(["GET", "HEAD", "POST"])
def import_state(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    form = StateImportForm(request.POST, request.FILES) if request.method == "POST" else StateImportForm()
    if form.is_valid():
        text = form.cleaned_data["file"]
        try:
            configuration = form.cleaned_data["configuration"] or _default_configuration(text)
            rules = current_rules(configuration)
            imported = read_state(text, rules.engine, rules.state_shape)
            name = imported.name or _("Imported state")
            state = create_state(course, configuration, name, imported.description, imported.state)
        except (UnreadableFile, InvalidData, UnknownEngine) as error:
            for problem in str(error).splitlines():
                form.add_error("file", problem)
        else:
            if not imported.notes:
                messages.success(request, _("“%s” has been imported.") % state.name)
            warn_about(request, state)
            if imported.notes:
                context = {"course": course, "state": state, "notes": imported.notes}
                return render(request, "states/imported.html", context)
            return redirect("view_state", course.pk, state.pk)
    context = {"course": course, "form": form, "several_configurations": Configuration.objects.count() > 1}
    return render(request, "states/import.html", context)


def warn_about(request: HttpRequest, state: State) -> None:
    for warning in warnings_about(current_rules(state.configuration), state.data):
        messages.warning(request, warning)


def _default_configuration(text: str) -> Configuration:
    """The default among those of the file's version, or the game's default if that version is not installed."""
    key = engine_named_in(text) or FLAGSHIP
    rows = Configuration.objects.filter(engine_key__iexact=key).order_by("-is_default", "pk")
    if not rows:
        raise UnreadableFile(_("It is for the game %s, which this site does not have.") % quoted(key))
    bare = (engine.version for engine in versions_of(rows[0].engine_key) if engine.holds_bare_key)
    version = version_named_in(text) or next(bare, None)
    return next((row for row in rows if row.engine_version == version and row.is_installed), rows[0])


@throttles.limited_to(throttles.NEW_GAMES)
@require_POST
def try_state(request: HttpRequest, course_id: int, state_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    state = get_object_or_404(access.course_states(course), pk=state_id)
    assignment = Assignment(section=default_section(course), state=state)
    if offered := offered_decisions(course, state):
        assignment.user_input, assignment.deciders = offered[0].user_input, offered[0].deciders
    return begin(request, course, assignment)


@require_http_methods(["GET", "HEAD", "POST"])
def delete_state(request: HttpRequest, course_id: int, state_id: int) -> HttpResponse:
    course, state = access.own_state(request, course_id, state_id)
    games = state.games_begun.filter(is_practice=False).count()
    assignments = list(Assignment.objects.dealing(state))
    # An arm that nobody has been dealt yet is still part of a trial that has begun.
    played = [one for one in assignments if one.counted_games().exists()]
    if request.method != "POST" or games or played:
        context = {"course": course, "state": state, "games": games, "assignments": assignments, "played": played}
        return render(request, "states/delete.html", context)
    state.delete()
    messages.success(request, _("“%s” has been deleted.") % state.name)
    return redirect("states", course.pk)
