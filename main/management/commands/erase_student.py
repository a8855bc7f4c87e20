from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from main.management.account_argument import account_named
from main.operations.erasure import erase, what_would_go, why_not_erasable


class Command(BaseCommand):
    help = "Erase a student's account and all their data, in every course. It cannot be undone."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USERNAME")
        parser.add_argument("--yes", action="store_true", help="do not ask for confirmation")

    def handle(self, *args: Any, username: str, yes: bool, **options: Any) -> None:
        user = account_named(username)
        if reason := why_not_erasable(user):
            raise CommandError(reason)
        self.stdout.write(f"This erases {username} for good, with:")
        for kind, count in what_would_go(user).items():
            self.stdout.write(f"  {kind}: {count:,}")
        if not yes and _typed("Type the username to confirm: ") != username:
            raise CommandError("That was not confirmed, so nothing was erased.")
        erase(user)
        self.stdout.write(f"Erased {username}. Backups made before now still hold their data.")


def _typed(question: str) -> str:
    try:
        return input(question).strip()
    except (EOFError, KeyboardInterrupt):
        return ""
