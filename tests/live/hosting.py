"""Short ways to press an instructor's buttons."""

from django.urls import reverse

from tests.helpers import form_of, ordered_form_of, text_of


def page_of(room, route="room", *more):
    return reverse(route, args=[room.course_id, room.pk, *more])


def controls_on(client, room):
    """What the buttons of the page that is drawn now will send."""
    return form_of(client.get(page_of(room)))


def press(client, room, action, controls=None):
    """Gives the text of the page that follows."""
    sent = (controls or controls_on(client, room)) | {"action": action}
    text = text_of(client.post(page_of(room, "control_room"), sent, follow=True))
    room.refresh_from_db()
    return text


def settings_on(client, room):
    page = client.get(page_of(room, "room_settings"))
    return dict(ordered_form_of(page, "settings")) | form_of(page)  # The first takes every radio button for ticked.


def save_settings(client, room, opened=None, **changes):
    response = client.post(page_of(room, "room_settings"), (opened or settings_on(client, room)) | changes, follow=True)
    room.refresh_from_db()
    return response
