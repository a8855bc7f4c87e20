"""How a tournament differs from its latest run, and from the starting state that it is named after."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.public_start import public_start
from main.models import Job, Tournament, TournamentEntry
from main.tournaments.entrants import counted_entries


def unplayed_entries(tournament: Tournament, job: Job) -> list[TournamentEntry]:
    """Those that were made, or given another strategy, after the run began."""
    played = {one.get("student"): (one.get("genome"), one.get("genes")) for one in job.parameters["entrants"]}
    return [one for one in counted_entries(tournament) if played.get(one.student_id) != (one.genome, one.genes)]


def changes_since(tournament: Tournament, job: Job) -> list[str]:
    """A sentence for each way in which the run is out of date."""
    given, changes = job.parameters, []
    if not tournament.has_closed:
        changes.append(_("The entries are open again."))
    if late := len(unplayed_entries(tournament, job)):
        message = ngettext(
            "%d entry was made or changed after this run, and has not been played.",
            "%d entries were made or changed after this run, and have not been played.",
            late,
        )
        changes.append(message % late)
    bots = {one["name"] for one in given["entrants"] if "genome" not in one}
    if bots != set(tournament.house_bots) or any(
        given[name] != getattr(tournament, name) for name in ("start", "format", "rounds")
    ):
        changes.append(_("The starting state, format, rounds or house bots have changed since this run."))
    return changes


def left_to_chance(tournament: Tournament) -> list[str]:
    """The labels, never the values, of the hidden variables that the starting state sets and the tournament does not.

    Where bots meet in a game for one, what is hidden is the opponents, whose place the entries take.
    """
    state, engine = tournament.state, tournament.engine
    if not (state and state.configuration.is_installed and state.configuration.engine is engine) or engine.duel:
        return []
    public = public_start(engine, state.data)
    return [
        _(one.caption)
        for part, declared in (("variables", engine.variables), ("coefficients", engine.coefficients))
        for one in declared
        if public[part].get(one.name) != state.data[part].get(one.name)
    ]
