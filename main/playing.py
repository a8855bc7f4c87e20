"""Beginning a game and playing a turn."""

import hashlib
import json
import secrets
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from engine import events
from engine.arithmetic import total
from engine.contract import Decisions
from engine.logic import WHOLE_TURN, IllegalDecision, SeededLuck, Turn
from engine.luck import derive_seed
from engine.table import Table
from main.configurations.event_failures import record_failures
from main.configurations.rules import Rules, freeze, rules_of
from main.configurations.schemas import InvalidData, validate
from main.horizon import horizon_of
from main.models import Assignment, Game, State
from main.models.assignments import Terms
from main.models.courses import section_of
from main.naming import unused_name
from main.presentation import advice_for


class StaleTurn(Exception):
    """The submission is not for the turn that the game is waiting for."""


class BeyondKnownLuck(IllegalDecision):
    """A what-if's move would meet luck that its player has not met in the real game."""


class CannotStart(Exception):
    """The player may not begin this game now. The message says why."""


def start_game(player: User, assignment: Assignment, is_practice: bool = False) -> Game:
    """Practice, which is for staff, is held to none of the assignment's times, attempts or shared luck."""
    configuration, course = assignment.state.configuration, assignment.section.course
    user_input = assignment.user_input or configuration.default_user_input
    game = Game(
        player=player,
        course=course,
        section=assignment.section,
        offering=assignment if assignment.pk else None,
        is_practice=is_practice,
        configuration=configuration,
        user_input=user_input,
        rulebook=freeze(configuration, user_input, course),
    )
    rules = rules_of(game.rulebook_id)
    with transaction.atomic():
        if not is_practice:
            _apply_terms(game, assignment)
        game.starting_state = start = _deal(assignment, player)
        game.start_digest = digest_of(start)
        game.name = unused_name(str(assignment), set(player.games.values_list("name", flat=True)))
        game.briefing = assignment.briefing_shown
        data = start_on_terms(rules, start, assignment.deciders, rules.input_shape.attributes_by_name)
        table = Table.begin(rules.engine, data, game.seed)
        table.play_out(rules.engine.opponent, until_seat=game.seat)
        game.set_summary(summary_of(game, table))
        game.save()
        first = turn_state(game, rules, table, turn=0)
        first.begun_from = data
        first.save()
    return game


def _deal(assignment: Assignment, player: User) -> State:
    """The player's arm: the one that they have played, or else one of those with the fewest students, at random."""
    arms = {state.pk: state for state in assignment.arms}
    if len(arms) == 1:
        return assignment.state
    dealt = dict(assignment.counted_games().filter(starting_state__in=arms).values_list("player", "starting_state"))
    if player.pk in dealt:
        return arms[dealt[player.pk]]
    sizes = Counter(dealt.values())
    fewest = min(sizes[pk] for pk in arms)
    return secrets.choice([state for pk, state in arms.items() if sizes[pk] == fewest])


def start_on_terms(
    rules: Rules, start: State, deciders: Mapping[str, str], controlled: Collection[str]
) -> dict[str, Any]:
    """What a new game begins from. Raises InvalidData."""
    data = rules.valid_start(rules.with_defaults(start.data))
    delegation = advice_for(rules.engine).delegation
    return rules.valid_start(delegation.start(data, deciders, controlled)) if delegation else data


def digest_of(start: State) -> str:
    return hashlib.sha256(json.dumps(start.data, sort_keys=True).encode()).hexdigest()[:16]


def attempts_used(player: User, course_id: int) -> dict[int | None, int]:
    """By assignment."""
    counted = player.games.alone().filter(course=course_id, is_practice=False)
    return dict(counted.values_list("offering").annotate(Max("attempt")))


def why_not_startable(terms: Terms, used: int) -> str:
    if terms.has_closed:
        return _("It has closed.")
    if not terms.has_opened:
        return _("It has not opened yet.")
    return _("You have used all your attempts.") if terms.attempts and used >= terms.attempts else ""


def _apply_terms(game: Game, assignment: Assignment) -> None:
    terms, used = assignment.terms, 0
    game.section = section_of(game.player_id, game.course_id)
    if assignment.pk:
        # The lock makes simultaneous starts count attempts and fill arms in turn, and wait for a new deadline.
        stored = Assignment.objects.select_for_update(no_key=True, of=["self"]).select_related("section")
        terms = stored.get(pk=assignment.pk).terms_table().of(game.section_id, game.player_id)
        used = attempts_used(game.player, game.course_id).get(assignment.pk, 0)
    if reason := why_not_startable(terms, used):
        raise CannotStart(reason)
    game.attempt, game.closes = used + 1, terms.closes
    if assignment.shared_luck:
        game.seed = shared_seed(assignment, game.attempt)


def shared_seed(assignment: Assignment, attempt: int) -> int:
    return derive_seed(assignment.seed, f"attempt#{attempt}") >> 1  # The column is signed.


def play_turn(current: State, turn: int, decisions: Decisions) -> State:
    """Play the player's decisions on the game's current state, and then the other seats' replies.

    `turn` is the turn that the player was looking at. Raises StaleTurn or IllegalDecision, having stored nothing.
    """
    game = current.played_in
    require_turn(game, turn)
    if reason := why_halted(current):
        raise BeyondKnownLuck({WHOLE_TURN: reason})
    rules = rules_of(game.rulebook_id)
    engine = rules.engine
    table = Table(engine, rules.valid_turn(current.data), game.seed, current.steps)
    before = engine.view(table.state, game.seat)
    table.submit(game.seat, permitted_decisions(rules, current, decisions))
    table.play_out(engine.opponent, until_seat=game.seat)
    # The other seats' replies may take more steps than they did in a what-if's original.
    if reason := _beyond_known_luck(game, turn + 1, table.steps):
        raise BeyondKnownLuck({WHOLE_TURN: reason})

    state = turn_state(game, rules, table, turn + 1)
    after = engine.view(state.data, game.seat)
    state.report = events.report(rules.events_for(after), before, after, decides=rules.decides(after))
    state.report["failures"] |= rules.broken_events
    summary = {"turn": state.turn, **summary_of(game, table), **trouble_of(state.report["notices"])}
    with transaction.atomic():
        # Of simultaneous submissions, only one finds the game still at its turn.
        if not Game.objects.filter(pk=game.pk, turn=turn).update(**summary):
            raise StaleTurn
        state.save()
        record_failures(game, state)
    game.set_summary(summary)
    return state


def require_turn(game: Game, turn: int) -> None:
    if game.finished or turn != game.turn or game.match_id:
        raise StaleTurn
    if game.has_closed:
        raise IllegalDecision({WHOLE_TURN: _("This game has closed, so no more turns can be played.")})


def why_halted(current: State) -> str:
    """Why a what-if can go no further for now. Any other game gets an empty answer, at no query."""
    game = current.played_in
    return "" if game.finished else _beyond_known_luck(game, game.turn + 1, current.steps + 1)


def _beyond_known_luck(game: Game, turn: int, steps: int) -> str:
    horizon = horizon_of(game.original) if game.original else None
    return horizon.reason if horizon and not horizon.allows(turn, steps) else ""


def permitted_decisions(rules: Rules, current: State, decisions: Decisions) -> Decisions:
    """Hold the decisions to the game's UserInput. A refusal also names the rules that they break."""
    try:
        return validate(rules.input_schema, decisions)
    except InvalidData as error:
        faults = error.faults
    permitted = {name: value for name, value in decisions.items() if name in rules.input_shape.attributes_by_name}
    try:
        Turn(rules.engine, current.data, permitted, SeededLuck(0), current.played_in.seat).check()
    except IllegalDecision as error:
        for path, message in error.faults.items():
            faults.add(path, message)
    raise IllegalDecision(faults)


def turn_state(game: Game, rules: Rules, table: Table, turn: int) -> State:
    data = rules.valid_turn(table.state)
    state = view_state(game, table, rules.engine.view(data, game.seat), turn)
    state.data = data
    return state


def view_state(game: Game, table: Table, view: dict[str, Any], turn: int) -> State:
    """A turn that holds only the player's view."""
    engine = table.engine
    return State(
        game=game,
        configuration_id=game.configuration_id,
        turn=turn,
        steps=table.steps,
        moves=table.moves,
        rounds=engine.rounds(view),
        score=total(engine.score_parts(view, game.seat).values()),
        marks=list(engine.marks(view)) if turn else [],
        series=engine.series(view),
        data=view,
    )


def summary_of(game: Game, table: Table) -> dict[str, Any]:
    engine = table.engine
    view, result = engine.view(table.state, game.seat), engine.result(table.state, game.seat)
    return {
        "rounds": engine.rounds(view),
        "length": engine.length(view),
        "score": result.score,
        "ending": result.ending or "",
        "setbacks": engine.setbacks(view),
        "last_played": timezone.now(),
    }


def trouble_of(notices: list[events.Notice]) -> dict[str, str]:
    if notices and notices[0]["severity"] in ("critical", "warning"):
        return {"trouble": notices[0]["message"], "trouble_severity": notices[0]["severity"]}
    return {"trouble": "", "trouble_severity": ""}
