"""The lab plays any engine with bots. docs/lab.md describes it."""

try:
    from engine.lab.analysis import analyze
    from engine.lab.errors import LabError
    from engine.lab.evolution import evolve
    from engine.lab.progress import progress_bar
    from engine.lab.runner import Runner
    from engine.lab.simulation import simulate
    from engine.lab.tournaments import tournament
except ModuleNotFoundError as error:
    error.add_note("The lab needs mvsim-engine's extra `lab`. In a clone: pip install './engine[lab]'")
    raise

__all__ = ["LabError", "Runner", "analyze", "evolve", "progress_bar", "simulate", "tournament"]
