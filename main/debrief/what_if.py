"""Branching from a past turn, under the same luck."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from engine.contract import Decisions
from engine.hindsight import Step, fingerprint
from engine.table import Table
from main.configurations.rules import rules_of
from main.debrief.hindsight import own_decisions
from main.horizon import horizon_of
from main.models import Game, State
from main.models.locks import lock_user
from main.naming import unused_name
from main.playing import CannotStart, summary_of, trouble_of

MOST_WHAT_IFS_IN_A_COURSE = 20
_INHERITED = (
    "player_id",
    "course_id",
    "section_id",
    "starting_state_id",
    "start_digest",
    "briefing",
    "configuration_id",
    "user_input_id",
    "rulebook_id",
    "seed",
    "seat",
)


def why_no_what_if(game: Game) -> str:
    if game.match_id:
        return _(
            "A game that was played live has no what-ifs, because its luck and its moves belong to the whole class."
        )
    horizon = horizon_of(game.original or game)
    if horizon and horizon.keeps_secrets:
        return horizon.reason
    return why_no_room(game)


def why_no_room(game: Game) -> str:
    kept = Game.objects.filter(player=game.player_id, course=game.course_id).exclude(original=None)
    if kept.count() >= MOST_WHAT_IFS_IN_A_COURSE:
        return _("You have %d what-ifs in this course. Delete one to try another.") % MOST_WHAT_IFS_IN_A_COURSE
    return ""


@transaction.atomic
def branch(game: Game, turn: int, path: Sequence[Step] = ()) -> Game:
    """A what-if in which the player decides `turn` again. A what-if of a what-if has the same original.

    Its form starts from the plans of `path`, or else from the one that was played in that turn.
    """
    if not 0 < turn <= game.turn:
        raise CannotStart(_("Choose a turn that you have played."))
    # The lock makes a player's simultaneous what-ifs count one after the other.
    player = lock_user(game.player_id)
    if reason := why_no_what_if(game):
        raise CannotStart(reason)
    engine, original = rules_of(game.rulebook_id).engine, game.original or game
    shared = list(game.states.filter(turn__lt=turn).order_by("turn"))
    fork = shared[-1]
    played = own_decisions(game, game.states.only("game", "moves").get(turn=turn))
    name = _("What if, %(round)s %(number)d: %(game)s") % {
        "round": _(engine.round_name).lower(),
        "number": fork.rounds + 1,
        "game": original.name,
    }
    what_if = Game.objects.create(
        name=unused_name(name, set(player.games.values_list("name", flat=True))),
        is_practice=True,
        original=original,
        branch_turn=min(fork.turn, game.branch_turn) if game.original else fork.turn,
        turn=fork.turn,
        plans=list(path) or [Step(turn, fingerprint(fork.series), played)],
        **{field: getattr(game, field) for field in _INHERITED},
        **summary_of(game, Table(engine, fork.data, game.seed)),
        **trouble_of(fork.report.get("notices", [])),
    )
    for state in shared:
        state.pk, state.game = None, what_if
    State.objects.bulk_create(shared, batch_size=50)
    return what_if


def plan_for_now(current: State) -> Decisions | None:
    """What a what-if's form starts from, for as long as its player keeps to its plans."""
    game = current.played_in
    for step in map(Step._make, game.plans):
        if step.turn == game.turn + 1 and step.start == fingerprint(current.series):
            return step.decisions
    return None
