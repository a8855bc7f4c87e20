from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2(Argon2PasswordHasher):
    """Argon2id at OWASP's figures, which let a class sign in at once. docs/reference/figures.md has the cost."""

    memory_cost = 19 * 1024  # KiB
    time_cost = 2
    parallelism = 1
