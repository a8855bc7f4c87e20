"""The demo course's room, ready for its instructor to rehearse or to open to a class."""

from courseaffils.models import Course

from main import access, demo
from main.matches.opening import open_lobby, usual_room
from main.models import State


def install(course: Course) -> None:
    """Only in a course that has no room. It is of the first scenario in which several seats decide at once."""
    host = demo.accounts().filter(username=demo.username("instructor")).first()
    if host and not course.rooms.exists() and (state := next(filter(_is_shared, access.course_states(course)), None)):
        open_lobby(host, usual_room(host, course, state))


def _is_shared(state: State) -> bool:
    if state.course_id or not state.configuration.is_installed:
        return False
    return state.configuration.engine.is_simultaneous and state.configuration.engine.seats(state.data) > 1
