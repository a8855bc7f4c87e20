"""What is wrong with a state or a decision, and where."""

from collections.abc import Mapping


class Faults(dict[str, str]):
    """Messages by dotted path, such as `family_plan.0.hours`."""

    def add(self, path: str, message: str) -> None:
        """Record a fault, unless this value or one that contains it is at fault already."""
        if not self.covers(path):
            self[path] = message

    def covers(self, path: str) -> bool:
        """Whether this value, or one that contains it, is at fault."""
        while path not in self:
            path, dot, _ = path.rpartition(".")
            if not dot:
                return False
        return True

    def touch(self, *paths: str) -> bool:
        """Whether any of these values, or a part of one, is at fault."""
        return any(_within(known, path) for known in self for path in paths)


def _within(path: str, outer: str) -> bool:
    return path == outer or path.startswith(outer + ".")


class IllegalDecision(ValueError):
    """A submission was refused whole.

    `errors` maps each decision at fault to a message. `faults` has the same messages by their exact path.
    """

    def __init__(self, faults: Mapping[str, str]) -> None:
        super().__init__(dict(faults))
        self.faults = dict(faults)
        messages: dict[str, list[str]] = {}
        for path, message in faults.items():
            messages.setdefault(path.partition(".")[0], []).append(message)
        self.errors = {field: " ".join(dict.fromkeys(found)) for field, found in messages.items()}

    def __str__(self) -> str:
        return " ".join(f"{field}: {message}" for field, message in self.errors.items())
