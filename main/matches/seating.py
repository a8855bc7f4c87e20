"""Opening a room, dealing its class to tables, and finding a seat for a latecomer."""

import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from engine.luck import derive_seed
from engine.registry import get_engine
from engine.table import Table
from main.configurations.rules import freeze, rules_of
from main.matches.audience import is_outsider, outsiders
from main.matches.record import Play, holds_plans, latest_step, resume
from main.models import Attendee, Configuration, CourseSection, Game, Match, Room, Seat, State, UserInput
from main.naming import unused_name
from main.playing import start_on_terms, summary_of


def new_room(
    host: User,
    course: Course,
    state: State,
    user_input: UserInput | None = None,
    deciders: Mapping[str, str] | None = None,
    **terms: Any,
) -> Room:
    """An unsaved room, with the rules and the starting state as they are now. `terms` are its other fields."""
    played = state
    if together := state.configuration.engine.together(state.data):
        engine, user_input = get_engine(together[0]), None
        rivals = Configuration.objects.filter(engine_key=engine.key, engine_version=engine.version)
        played = State(configuration=rivals.order_by("-is_default", "pk")[0], data=together[1])
    configuration = played.configuration
    user_input = user_input or configuration.default_user_input
    rulebook = freeze(configuration, user_input, course)
    rules = rules_of(rulebook.pk)
    start = start_on_terms(rules, played, deciders or {}, rules.input_shape.attributes_by_name)
    renamed = {one.name: one.live_name for one in state.configuration.engine.scenarios}
    usual = {"name": renamed.get(state.name) or state.name, "table_size": rules.engine.seats(start)}
    briefing = terms.pop("briefing", state.description)
    reworded = {one.description: one.live_description for one in state.configuration.engine.scenarios}
    return Room(
        course=course,
        host=host,
        starting_state=state,
        configuration=configuration,
        user_input=user_input,
        rulebook=rulebook,
        start=start,
        briefing=reworded.get(briefing) or briefing,
        **usual | terms,
    )


def locked(room: Room) -> Room:
    """The room as it is now. Until the transaction ends, nobody else seats anyone in it or changes its status."""
    return Room.objects.select_for_update().get(pk=room.pk)


@transaction.atomic
def enter(room: Room, user: User) -> Game | None:
    """The user's game, or None while the room is in its lobby, if it ended without them, or if they are kept out."""
    room = locked(room)
    if room.attendees.filter(user=user, is_removed=True).exists():
        return None
    if game := Game.objects.filter(match__room=room, player=user).first():
        return game
    if is_outsider(room, user):
        return None
    if room.status != Room.Status.ENDED:
        Attendee.objects.get_or_create(room=room, user=user)
    if not room.is_under_way:
        return None
    if game := _take_over_a_bot(room, user):
        return game
    so_far = room.matches.aggregate(tables=Max("number"))["tables"] or 0
    return _begin_match(room, so_far + 1, [user], alongside=_table_to_follow(room)).games.get()


@transaction.atomic
def begin(room: Room) -> bool:
    """Deal the tables and start the clock. False if the room had already left its lobby, or is empty."""
    room = locked(room)
    present = room.attendees.filter(is_removed=False, user__groups=room.course.group_id).exclude(
        user__in=outsiders(room)
    )
    attendees = list(present.select_related("user").order_by("pk"))
    if room.status != Room.Status.LOBBY or not attendees:
        return False
    for number, students in enumerate(dealt(attendees, room.table_size - len(room.house_bots)), start=1):
        _begin_match(room, number, [attendee.user for attendee in students])
    now = timezone.now()
    room.matches.update(opened=now, deadline=now + timedelta(seconds=room.seconds) if room.seconds else None)
    Seat.objects.filter(match__room=room).update(seen=now)
    Room.objects.filter(pk=room.pk).update(status=Room.Status.PLAYING, heartbeat=now)
    return True


def dealt(attendees: Sequence[Attendee], places: int) -> list[list[Attendee]]:
    """As few tables as hold them, as even as the instructor's placing allows. Who does not fit there is dealt too."""
    placed: defaultdict[int, list[Attendee]] = defaultdict(list)
    unplaced = []
    for attendee in attendees:
        if attendee.table and len(placed[attendee.table]) < places:
            placed[attendee.table].append(attendee)
        else:
            unplaced.append(attendee)
    tables = [placed[number] for number in sorted(placed)]
    tables += [[] for _ in range(math.ceil(len(attendees) / places) - len(tables))]
    for attendee in random.sample(unplaced, len(unplaced)):
        min(tables, key=len).append(attendee)
    return tables


def _table_to_follow(room: Room) -> Match | None:
    """The slowest or, where all rounds close together, the first to close. Seats that move in turn follow none."""
    if not holds_plans(rules_of(room.rulebook_id).engine, room.table_size):
        return None
    running = room.matches.filter(is_finished=False, has_failed=False)
    return running.order_by(*["rounds"] if room.pacing == Room.Pacing.TABLE else ["-rounds", "-opened"]).first()


def _begin_match(room: Room, number: int, students: Sequence[User], alongside: Match | None = None) -> Match:
    """Bots play a late table until it is `alongside` another, so that it meets each round with the class."""
    rules = rules_of(room.rulebook_id)
    seed = room.seed if room.shared_luck else derive_seed(room.seed, f"table#{number}") >> 1  # The column is signed.
    match = Match(room=room, number=number, seed=seed)
    # Shuffled, so that a seat's number does not tell who is a bot.
    occupants: list[User | str] = [*students, *room.house_bots]
    occupants = random.sample(occupants + [""] * (room.table_size - len(occupants)), room.table_size)
    seats = [Seat(match=match, number=at, bot=one if isinstance(one, str) else "") for at, one in enumerate(occupants)]
    players = {at: one for at, one in enumerate(occupants) if not isinstance(one, str)}

    start = rules.engine.switched(rules.engine.seated(room.start, room.table_size), room.switches)
    play = Play(rules, Table.begin(rules.engine, start := rules.valid_start(start), seed))
    if room.seconds:
        match.deadline = (room.paused_at or timezone.now()) + timedelta(seconds=room.seconds)
    if alongside:
        is_in_step = room.pacing != Room.Pacing.TABLE
        _catch_up(play, seats, alongside.rounds, is_in_step and not latest_step(alongside).is_between_rounds)
        if play.table.finished or any(rules.engine.is_out(play.table.state, at) for at in players):
            play = Play(rules, Table.begin(rules.engine, start, seed))
        if is_in_step:
            match.opened, match.deadline = alongside.opened, alongside.deadline
    step = play.as_step(match, 0, is_between_rounds=not play.is_mid_round)
    match.rounds, step.begun_from = step.rounds, start
    match.save()
    step.save()
    for game in _new_games(room, match, players, play):
        seats[game.seat].game = game
    for seat in seats:
        play.mark(seat)
    Seat.objects.bulk_create(seats)
    return match


def _catch_up(play: Play, seats: Sequence[Seat], rounds: int, is_mid_round: bool) -> None:
    while play.to_move and (play.rounds, play.is_mid_round) < (rounds, is_mid_round):
        state, steps, moves = play.table.state, play.table.steps, len(play.moves)
        for number in play.to_move:
            play.stand_in(seats[number])
        if play.rounds > rounds:  # At this table the round had only one stage, so take it back.
            play.table.state, play.table.steps, play.moves = state, steps, play.moves[:moves]
            return


def _take_over_a_bot(room: Room, user: User) -> Game | None:
    bots = Seat.objects.filter(match__room=room, match__is_finished=False, game=None, bot="", is_out=False)
    # A seat that another student has played keeps its bot, since its view holds what they did.
    spare = bots.filter(own_moves=0, stand_in_moves=0)
    for seat in spare.order_by("match__number", "number"):
        Match.objects.filter(pk=seat.match_id).update(revision=F("revision") + 1)
        if not spare.filter(pk=seat.pk).exists():
            continue  # A round was stored while this waited for the table, and put the seat out or ended the game.
        match = Match.objects.get(pk=seat.match_id)
        play = resume(rules_of(room.rulebook_id), match, latest_step(match))
        (game,) = _new_games(room, match, {seat.number: user}, play)
        Seat.objects.filter(pk=seat.pk).update(game=game, seen=timezone.now())
        return game
    return None


def _new_games(room: Room, match: Match, players: Mapping[int, User], play: Play) -> list[Game]:
    """`players` is by seat."""
    users = list(players.values())
    names = list(Game.objects.filter(player__in=users).values_list("player", "name"))
    sections = CourseSection.objects.filter(course=room.course_id)
    placed = dict(sections.filter(students__in=users).reverse().values_list("students", "pk"))
    default = sections.values_list("pk", flat=True).get(is_default=True)
    roles = Course.objects.filter(pk=room.course_id).values_list("faculty_group__user", "assistants__user")
    staff = {user_id for pair in roles for user_id in pair}
    games = [
        Game(
            name=unused_name(room.name, [name for player, name in names if player == user.pk]),
            player=user,
            course_id=room.course_id,
            section_id=placed.get(user.pk, default),
            starting_state_id=room.starting_state_id,
            briefing=room.briefing,
            is_practice=room.is_rehearsal or user.pk in staff,
            configuration_id=room.configuration_id,
            user_input_id=room.user_input_id,
            rulebook_id=room.rulebook_id,
            match=match,
            seat=seat,
            seed=match.seed,
        )
        for seat, user in players.items()
    ]
    for game in games:
        game.set_summary(summary_of(game, play.table))
    Game.objects.bulk_create(games)
    State.objects.bulk_create(play.as_turn(game, 0) for game in games)
    return games
