"""Whether mail can be sent, and if not, why."""

import logging

from django.conf import settings
from django.core.mail import get_connection

logger = logging.getLogger(__name__)


def mail_is_printed() -> bool:
    return ".console." in settings.EMAIL_BACKEND


def mail_server_answers() -> bool:
    try:
        with get_connection():
            return True
    except OSError as error:  # smtplib's and ssl's errors are among them.
        logger.error("%s", explain(error))
        return False


def explain(error: Exception) -> str:
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    return f"Mail cannot be sent through {server}: {type(error).__name__}: {error}. Check EMAIL_URL."
