"""The account that a command is about."""

from django.contrib.auth.models import User
from django.core.management import CommandError


def account_named(username: str) -> User:
    if user := User.objects.filter(username=username).first():
        return user
    alike = User.objects.filter(username__iexact=username) | User.objects.filter(email__iexact=username or "@")
    hint = f" Did you mean {' or '.join(user.username for user in alike[:5])}?" if alike.exists() else ""
    raise CommandError(f"No account has the username {username!r}.{hint}")
