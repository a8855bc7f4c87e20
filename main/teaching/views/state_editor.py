"""The editor of a starting state, which also shows shipped states and games' turns read-only."""

from http import HTTPStatus
from typing import Any

from courseaffils.models import Course
from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from main import access
from main.configurations.rules import current_rules
from main.configurations.schemas import InvalidData
from main.models import Assignment, State
from main.playtests.views import start_playtest
from main.presentation import advice_for, deform_forms
from main.presentation.base import Fault
from main.presentation.state_editor import StateEditor, editor_for
from main.teaching.forms import StateForm
from main.teaching.states import EditConflict, NameTaken, create_state, update_state
from main.teaching.views.states import try_state, warn_about


@require_http_methods(["GET", "HEAD", "POST"])
def view_state(request: HttpRequest, course_id: int, state_id: int) -> HttpResponse:
    course, state = access.taught_state(request, course_id, state_id)
    editor = editor_for(current_rules(state.configuration))
    if request.method != "POST":
        form = StateForm(initial={"name": state.name, "description": state.description, "revision": state.revision})
        return _page(request, course, state, editor, form, editor.typed_from(state.data))
    if not state.is_editable:
        raise PermissionDenied
    # request.POST would mistake the name of a person for that of the state.
    posted = deform_forms.read(request, ignore=["revert"])
    if not isinstance(typed := posted.get("data"), dict):
        raise BadRequest("The form has no values in it.")
    form = StateForm({name: text for name, text in posted.items() if isinstance(text, str)})
    if (name := request.POST.get("revert", "")) in editor.typed_defaults:
        return _page(request, course, state, editor, form, typed | {name: editor.typed_defaults[name]}, reverted=name)
    return _save(request, course, state, editor, form, typed)


def _save(
    request: HttpRequest, course: Course, state: State, editor: StateEditor, form: StateForm, typed: dict[str, Any]
) -> HttpResponse:
    rules = current_rules(state.configuration)
    try:
        data = rules.valid_start(editor.state_from(typed, state.data))
        if not form.is_valid():
            return _page(request, course, state, editor, form, typed)
        data, implied = advice_for(rules.engine).follow_edit(state.data, data)
        name, description, revision = (form.cleaned_data[field] for field in ("name", "description", "revision"))
        if "as_copy" in form.data:
            state, changed = create_state(course, state.configuration, name, description, data), True
        else:
            # Replacing is only for the version that the editor was shown in the conflict.
            if form.data.get("replace") == str(state.revision):
                revision = state.revision
            changed = update_state(state, revision, name, description, data)
    except InvalidData as error:
        return _page(request, course, state, editor, form, typed, editor.located(error.faults))
    except NameTaken:
        form.add_error("name", _("Another starting state has this name."))
        return _page(request, course, state, editor, form, typed)
    except EditConflict:
        state.refresh_from_db()
        conflict = [
            str(form[field].label)
            for field in ("name", "description")
            if getattr(state, field) != form.cleaned_data[field]
        ]
        conflict += [_(variable.caption) for variable in editor.differences(state.data, data)]
        return _page(request, course, state, editor, form, typed, conflict=conflict)
    state.refresh_from_db()
    if not form.data.keys() & {"then_try", "then_test"}:
        messages.success(request, _("“%s” has been saved.") % state.name if changed else _("Nothing had changed."))
    for note in implied:
        messages.info(request, note)
    warn_about(request, state)
    if "then_try" in form.data:
        return try_state(request, course.pk, state.pk)
    if "then_test" in form.data:
        return start_playtest(request, course.pk, state.pk)
    return redirect("offer_state" if "then_offer" in form.data else "view_state", course.pk, state.pk)


def _page(
    request: HttpRequest,
    course: Course,
    state: State,
    editor: StateEditor,
    form: StateForm,
    typed: dict[str, Any],
    faults: dict[str, Fault] | None = None,
    conflict: list[str] | None = None,
    reverted: str | None = None,
) -> HttpResponse:
    context = {
        "course": course,
        "state": state,
        "form": form,
        "categories": editor.categories(typed, faults or {}),
        "faults": faults,
        "conflict": conflict,
        "reverted": reverted,
        "is_offered": Assignment.objects.of(course).dealing(state).exists(),
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if faults or form.errors else HTTPStatus.OK
    return render(request, "states/editor.html", context, status=status if conflict is None else HTTPStatus.CONFLICT)
