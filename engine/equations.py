"""An engine's rules written out for readers, with every variable in them marked."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Equation:
    step: str
    text: str
