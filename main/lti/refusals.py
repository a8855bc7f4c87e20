"""Why a launch or a registration goes no further."""

from http import HTTPStatus

from django.utils.translation import gettext as _


class Refused(Exception):
    """`advice` is for whoever clicked. `cause` is for an admin, and is logged, so it names no person."""

    def __init__(self, advice: str, cause: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST, retry: str = "") -> None:
        super().__init__(cause)
        self.advice, self.cause, self.status = advice, cause, status
        self.retry = retry
        """An address at which a window of its own may succeed."""


def stale(cause: str) -> Refused:
    return Refused(_("This link has expired or was already used. Go back to your course and click it again."), cause)


def misconfigured(cause: str) -> Refused:
    advice = _(
        "MVSim could not confirm that this came from your course. Go back and click the link again. "
        "If that does not help, send the details below to your instructor or the site’s admin."
    )
    return Refused(advice, cause)


def forbidden(advice: str, cause: str) -> Refused:
    return Refused(advice, cause, HTTPStatus.FORBIDDEN)


def quoted(value: object) -> str:
    """Someone else's text, short and safe enough for a cause."""
    return ascii(value)[:300]
