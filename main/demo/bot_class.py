"""The demo course's class: bots, named as such, whose games give the class pages something to show."""

from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from itertools import cycle
from typing import NamedTuple

from courseaffils.models import Course
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.utils import timezone

from engine.contract import Bot, Decisions, Engine, State
from engine.genes import Gene
from engine.logic import IllegalDecision, Turn
from engine.luck import SeededLuck, derive_seed
from main import access
from main.configurations.rules import rules_of
from main.demo import grades
from main.models import Assignment, Game, Tournament
from main.models.assignments import HighScores
from main.playing import play_turn, start_game

GROUP = "Demo bots"
GAMES = 30
NOT_STARTED = 3
ENTRIES = 11
UNFINISHED_ONE_IN = 5
CLASS_LENGTH = 20
ORDINARY, STRONG = 1, 2


class Style(NamedTuple):
    name: str
    rung: int = STRONG
    """Of the engine's ladder of bots."""
    quirks: int = 0
    """The percentage of its genes that are drawn at random. With any, it plays by those and not by its rung."""
    coasting: int = 0
    """The percentage of turns in which it decides nothing new."""
    blind_spots: int = 0
    """The percentage of the decisions that it never touches."""


STYLES = (
    Style("careful", quirks=10),
    Style("narrow", quirks=10, blind_spots=25),
    Style("erratic", quirks=45),
    Style("idle", ORDINARY, coasting=70),
    Style("plodding", ORDINARY, coasting=10),
    Style("hasty", quirks=25, coasting=15),
    Style("distracted", quirks=15, coasting=35, blind_spots=10),
)


@transaction.atomic
def install(course: Course) -> None:
    """Only once, so that later starts cost nothing and what faculty removed stays removed."""
    group, is_new = Group.objects.get_or_create(name=GROUP)
    if not is_new or not (assignment := _short_assignment(course)):
        return
    if assignment.high_scores == HighScores.OFF:
        Assignment.objects.filter(pk=assignment.pk).update(high_scores=HighScores.NAMES)
    for number, style in zip(range(1, GAMES + NOT_STARTED + 1), cycle(STYLES)):
        username = f"demo-bot-{number:02}"
        if User.objects.filter(username=username).exists():
            continue
        bot = User.objects.create_user(username, first_name="Bot", last_name=f"{number:02} ({style.name})")
        bot.groups.add(group, course.group)
        if number <= GAMES:
            # Never saved: it gives each bot luck of its own, which is the same in every demo.
            assignment.shared_luck, assignment.seed = True, number
            _play(start_game(bot, assignment), style, finishes=number % UNFINISHED_ONE_IN != 0)
    grades.install(assignment, list(assignment.games.filter(player__groups=group).exclude(ending="").order_by("pk")))
    _open_a_tournament(course, group)


def _open_a_tournament(course: Course, bots: Group) -> None:
    """The bots have entered random strategies. It waits to be run, so that starting up plays no game."""
    if not (state := next((one for one in access.course_states(course) if one.configuration.engine.duel), None)):
        return
    engine = state.configuration.engine
    tournament = Tournament.ready_made(
        state,
        course=course,
        name="The demo cup",
        instructions=(
            "The demo’s bots have entered strategies drawn at random, and the house has entered well-known ones. "
            "Can you design one that beats them all?"
        ),
        deadline=timezone.now() + timedelta(days=365),
    )
    tournament.save()
    entrants = bots.user_set.order_by("username")[:ENTRIES]
    for number, (bot, genome) in enumerate(zip(entrants, cycle(engine.genomes)), start=1):
        genes = {gene.name: _drawn(gene, SeededLuck(number)) for gene in genome.genes}
        tournament.entries.create(student=bot, name=f"Bot’s guess {number}", genome=genome.name, genes=genes)


def _drawn(gene: Gene, luck: SeededLuck) -> float:
    steps = int(gene.high - gene.low) if gene.whole else 10
    return gene.low + (gene.high - gene.low) * luck.draw(gene.name, steps) / steps


def _short_assignment(course: Course) -> Assignment | None:
    """The flagship's first game that fits a class, or else its shortest, of those that anyone may start now."""
    assignments = Assignment.objects.filter(
        section__course=course, section__is_default=True, state__course=None, opens=None, closes=None
    ).select_related("state__configuration")

    def length(assignment: Assignment) -> float:
        return assignment.state.configuration.engine.length(assignment.state.data) or float("inf")

    ranked = assignments.annotate(rank=access.flagship_first("state__configuration__"))
    return min(ranked, key=lambda one: (one.rank, max(CLASS_LENGTH, length(one)), one.pk), default=None)


def _play(game: Game, style: Style, finishes: bool) -> None:
    engine, state = rules_of(game.rulebook_id).engine, access.current_state(game)
    seed = derive_seed(game.seed, "demo bot")
    habits = SeededLuck(seed)
    bot = _bot(engine, style, habits)
    neglected = {name for name in engine.decisions if habits.draw(f"neglect/{name}", 99) < style.blind_spots}
    last_round = float("inf") if finishes else 1 + habits.draw("stop", (game.length or 10) * 3 // 4)
    while not game.finished and game.rounds < last_round:
        luck = SeededLuck(seed, game.turn + 1)
        coasts = luck.draw("coast", 99) < style.coasting
        decisions = _decide(engine, state.data, game.seat, bot, engine.decisions if coasts else neglected, luck)
        try:
            state = play_turn(state, game.turn, decisions)
        except IllegalDecision:
            return  # An admin has narrowed what players may set.


def _bot(engine: Engine, style: Style, habits: SeededLuck) -> Bot:
    if not (style.quirks and engine.genomes):
        return engine.bots[engine.ladder[style.rung]]
    genome = engine.genomes[0]
    odd = [gene for gene in genome.genes if habits.draw(f"quirk/{gene.name}", 99) < style.quirks]
    return genome.bot(genome.defaults() | {gene.name: _drawn(gene, habits) for gene in odd})


def _decide(
    engine: Engine, state: State, seat: int, bot: Bot, neglected: Collection[str], luck: SeededLuck
) -> Decisions:
    decisions = bot(engine.view(state, seat), seat, luck)
    if neglected:
        with suppress(IllegalDecision):
            narrowed = {name: value for name, value in decisions.items() if name not in neglected}
            Turn(engine, state, narrowed, luck, seat).check()
            return narrowed
    return decisions
