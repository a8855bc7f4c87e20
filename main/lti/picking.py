"""Deep linking: what an instructor can add to the LMS's course, and the signed reply that adds it."""

import time
from typing import Any

from courseaffils.models import Course
from django import forms
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pylti1p3.deep_link import DeepLink

from main import access
from main.grading.rooms import assignment_of
from main.lti import columns, links, outbox
from main.lti.claims import DEEP_LINKING_CLAIM, Json, Message, list_or_empty
from main.lti.services import registration_of
from main.lti.tool import NAME
from main.models import Assignment, LmsCourse, LmsLaunch, Room
from main.models.assignments import is_free_play
from main.models.locks import lock_course
from main.models.lti_grades import Timing

REPLY_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
LINK = "ltiResourceLink"
WHOLE_COURSE = "course"
MOST_ROOMS = 50
"""The newest."""


class PickForm(forms.Form):
    target = forms.ChoiceField(
        error_messages={
            "required": _("Choose what the link should open."),
            "invalid_choice": _("That is no longer in this course. Choose another."),
        }
    )
    timing = forms.ChoiceField(
        label=_("Send its grades to the gradebook"),
        choices=Timing.choices,
        initial=Timing.RELEASED,
        widget=forms.RadioSelect,
        help_text=_("The first two give the link a gradebook column. You can change this later."),
    )

    def __init__(self, data: Any, course: Course) -> None:
        super().__init__(data)
        alone = list(access.course_assignments(course).filter(room=None))
        self.assignments = [one for one in alone if not is_free_play(one)]
        self.free_play = [one for one in alone if is_free_play(one) and one.is_visible]
        rooms = course.rooms.filter(is_rehearsal=False).select_related("assignment").defer("start")
        self.rooms: list[Room] = list(rooms.order_by("-pk")[:MOST_ROOMS])
        things: list[Assignment | Room] = [*self.assignments, *self.rooms, *self.free_play]
        self.things = {str(links.target_for(thing)): thing for thing in things}
        self.fields["target"].choices = [(key, key) for key in (*self.things, WHOLE_COURSE)]  # type: ignore[attr-defined]

    @property
    def chosen(self) -> Assignment | Room | None:
        """None for the whole course."""
        return self.things.get(self.cleaned_data["target"])


@transaction.atomic
def set_grading(lms_course: LmsCourse, thing: Assignment | Room, timing: str, settings: Json) -> Assignment | None:
    """Gives the assignment whose grades the new link's column is for, if it is to have one."""
    lock_course(lms_course.course_id)
    if timing == Timing.NEVER:
        # Canvas may make a column all the same. A further link without grades does not stop those of the first.
        if assignment := links.assignment_at(links.target_for(thing)):
            lms_course.assignments.get_or_create(assignment=assignment, defaults={"timing": timing})
        return None
    if assignment := assignment_of(thing) if isinstance(thing, Room) else thing:
        sent = outbox.set_timing(lms_course, assignment, timing)
        if settings.get("accept_lineitem") is False and not sent.columns.filter(is_gone=False).exists():
            # The platform will not make one for the link.
            lms_course.assignments.filter(pk=sent.pk).update(wants_column=True)
    return assignment


def item_for(thing: Assignment | Room | None, graded: Assignment | None, launch_url: str, settings: Json) -> Json:
    item: Json = {"type": LINK, "url": launch_url, "title": thing.name if thing else NAME}
    if "window" in list_or_empty(settings.get("accept_presentation_document_targets")):
        # In a frame, students would need a second click to leave it.
        item["window"] = {"targetName": "_blank"}
    if thing:
        target = links.target_for(thing)
        item["custom"] = {target.kind: str(target.id)}
    if graded:
        item["lineItem"] = columns.line_item_for(graded)
    return item


def advice_on(graded: Assignment | None) -> str:
    if graded is None or graded.rule:
        return ""
    return gettext("“%s” has no grading rule yet. Its column stays empty until you give it one in MVSim.") % graded


def signed_reply(launch: LmsLaunch, items: list[Json], advice: str = "") -> str:
    """Without items, the platform closes its dialog."""
    message = Message(launch.claims)
    settings: Any = message.part(DEEP_LINKING_CLAIM)
    reply = DeepLink(registration_of(launch.platform), message.deployment_id, settings)
    claims = reply.get_message_jwt([]) | {
        REPLY_CLAIM + "content_items": items,
        REPLY_CLAIM + "msg": advice or None,
        # For a platform whose clock is behind.
        "iat": int(time.time()) - 60,
    }
    return str(reply.encode_jwt({name: value for name, value in claims.items() if value is not None}))  # type: ignore[no-untyped-call]
