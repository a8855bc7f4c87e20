from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.management import BaseCommand, CommandError
from django.core.validators import validate_email

from main.operations.mail import explain, mail_is_printed


class Command(BaseCommand):
    help = "Send a test message as the site would, or say why that fails and exit 1."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("address", metavar="ADDRESS", help="where to send it")

    def handle(self, *args: Any, address: str, **options: Any) -> None:
        if mail_is_printed():
            raise CommandError("EMAIL_URL is not set, so the server prints mail and sends none.")
        try:
            validate_email(address)
            send_mail("A test from MVSim", "MVSim can send mail, such as links to reset a password.", None, [address])
        except ValidationError:
            raise CommandError(f"{address!r} is not an e-mail address.") from None
        except ValueError as error:
            raise CommandError(f"MVSIM_FROM_EMAIL cannot be used: {error}") from None
        except OSError as error:
            raise CommandError(explain(error)) from None
        self.stdout.write(f"The mail server took a message from {settings.DEFAULT_FROM_EMAIL} to {address}.")
