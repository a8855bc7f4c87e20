"""What the lab raises when it cannot do as asked."""


class LabError(ValueError):
    """Its message is one line, for the user."""
