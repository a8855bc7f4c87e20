"""The lab plays any engine with bots. docs/lab.md describes it."""

from engine.lab.analysis import analyze
from engine.lab.errors import LabError
from engine.lab.evolution import evolve
from engine.lab.progress import progress_bar
from engine.lab.runner import Runner
from engine.lab.simulation import simulate
from engine.lab.tournaments import tournament

__all__ = ["LabError", "Runner", "analyze", "evolve", "progress_bar", "simulate", "tournament"]
