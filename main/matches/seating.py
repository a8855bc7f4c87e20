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
from django.db.models import F, Max, Min
from django.utils import timezone

from engine.luck import derive_seed
from engine.registry import get_engine
from engine.table import Table
from main.configurations.rules import freeze, rules_of
from main.matches.record import Play, latest_step, resume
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
    usual = {"name": state.name, "briefing": state.description, "table_size": rules.engine.seats(start)}
    return Room(
        course=course,
        host=host,
        starting_state=state,
        configuration=configuration,
        user_input=user_input,
        rulebook=rulebook,
        start=start,
        **usual | terms,
    )


def locked(room: Room) -> Room:
    """The room as it is now. Until the transaction ends, nobody else seats anyone in it or changes its status."""
    return Room.objects.select_for_update().get(pk=room.pk)


@transaction.atomic
def enter(room: Room, user: User) -> Game | None:
    """The user's game, or None while the room is in its lobby, if it ended without them, or if they were removed."""
    room = locked(room)
    if room.attendees.filter(user=user, is_removed=True).exists():
        return None
    if game := Game.objects.filter(match__room=room, player=user).first():
        return game
    if room.status != Room.Status.ENDED:
        Attendee.objects.get_or_create(room=room, user=user)
    if not room.is_under_way:
        return None
    spare = Seat.objects.filter(match__room=room, match__is_finished=False, game=None, bot="", is_out=False)
    # A seat that another student has played keeps its bot, since its view holds what they did.
    if seat := spare.filter(own_moves=0, stand_in_moves=0).order_by("match__number", "number").first():
        return _take_over(room, seat, user)
    so_far = room.matches.aggregate(tables=Max("number"))["tables"] or 0
    rounds = room.matches.filter(is_finished=False).aggregate(rounds=Min("rounds"))["rounds"] or 0
    return _begin_match(room, so_far + 1, [user], from_round=rounds).games.get()


@transaction.atomic
def begin(room: Room) -> bool:
    """Deal the tables and start the clock. False if the room had already left its lobby, or is empty."""
    room = locked(room)
    present = room.attendees.filter(is_removed=False, user__groups=room.course.group_id)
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


def _begin_match(room: Room, number: int, students: Sequence[User], from_round: int = 0) -> Match:
    """Bots play a late table up to `from_round`, so that it meets each round with the rest of the class."""
    rules = rules_of(room.rulebook_id)
    seed = room.seed if room.shared_luck else derive_seed(room.seed, f"table#{number}") >> 1  # The column is signed.
    match = Match(room=room, number=number, seed=seed)
    # Shuffled, so that a seat's number does not tell who is a bot.
    occupants: list[User | str] = [*students, *room.house_bots]
    occupants = random.sample(occupants + [""] * (room.table_size - len(occupants)), room.table_size)
    seats = [Seat(match=match, number=at, bot=one if isinstance(one, str) else "") for at, one in enumerate(occupants)]

    start = rules.engine.switched(rules.engine.seated(room.start, room.table_size), room.switches)
    play = Play(rules, Table.begin(rules.engine, start := rules.valid_start(start), seed))
    while play.to_move and play.rounds < from_round:
        play.stand_in(seats[play.to_move[0]])
    if play.table.finished:
        play = Play(rules, Table.begin(rules.engine, start, seed))
    step = play.as_step(match, 0)
    match.rounds, step.begun_from = step.rounds, start
    if room.seconds:
        shared = room.matches.aggregate(last=Max("deadline"))["last"] if room.pacing == Room.Pacing.TIMER else None
        match.deadline = shared or (room.paused_at or timezone.now()) + timedelta(seconds=room.seconds)
    match.save()
    step.save()
    for seat, occupant in zip(seats, occupants, strict=True):
        play.mark(seat)
        seat.game = None if isinstance(occupant, str) else _new_game(room, match, seat, occupant, play)
    Seat.objects.bulk_create(seats)
    return match


def _take_over(room: Room, seat: Seat, user: User) -> Game:
    Match.objects.filter(pk=seat.match_id).update(revision=F("revision") + 1)
    match = Match.objects.get(pk=seat.match_id)
    game = _new_game(room, match, seat, user, resume(rules_of(room.rulebook_id), match, latest_step(match)))
    Seat.objects.filter(pk=seat.pk).update(game=game, seen=timezone.now())
    return game


def _new_game(room: Room, match: Match, seat: Seat, user: User, play: Play) -> Game:
    sections = CourseSection.objects.filter(course=room.course_id)
    game = Game(
        name=unused_name(room.name, set(user.games.values_list("name", flat=True))),
        player=user,
        course_id=room.course_id,
        section=sections.filter(students=user).first() or sections.get(is_default=True),
        starting_state_id=room.starting_state_id,
        briefing=room.briefing,
        is_practice=room.is_rehearsal or room.course.is_true_faculty(user),
        configuration_id=room.configuration_id,
        user_input_id=room.user_input_id,
        rulebook_id=room.rulebook_id,
        match=match,
        seat=seat.number,
        seed=match.seed,
    )
    game.set_summary(summary_of(game, play.table))
    game.save()
    play.as_turn(game, 0).save()
    return game
