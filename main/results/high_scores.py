"""Each student's best score, among those who began from the same version of a starting state in the same section."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from main.models import Assignment, Game, Room, State
from main.naming import name_from
from main.playing import digest_of
from main.results.attempts import OWN_MOVES, choose_attempt
from main.results.cohort import Subject

PLACES_FOR_STUDENTS = 10


class Place(NamedTuple):
    rank: int
    student_id: int
    name: str
    alias: str
    game_id: int
    score: float
    finished: bool


class Board(NamedTuple):
    version: str
    is_current: bool
    places: list[Place]
    arm: State | None = None
    """Only if there are several. Its name is not for students."""

    def seen_by(self, student_id: int) -> list[Place]:
        """The top places and the student's own, so that classmates never see who is last."""
        return [place for place in self.places if place.rank <= PLACES_FOR_STUDENTS or place.student_id == student_id]


def alias_of(student_id: int, section_id: int, state_id: int) -> str:
    """Keyed by the site's secret. It differs between states, so names shown in one give away none in another."""
    colours = _("Amber Azure Bronze Copper Coral Crimson Golden Indigo Jade Ochre Olive Russet Scarlet Silver Teal")
    things = _("Acacia Baobab Cedar Comet Crane Delta Falcon Fern Heron Ibis Kestrel Lark Maple Osprey River Willow")
    digest = salted_hmac("high-score alias", f"{student_id}/{section_id}/{state_id}", algorithm="sha256")
    rest, parts = int.from_bytes(digest.digest()), []
    for choices in (colours.split(), things.split(), range(1000, 10_000)):
        rest, index = divmod(rest, len(choices))
        parts.append(str(choices[index]))
    return " ".join(parts)


def boards_of(games: QuerySet[Game], subject: Subject) -> dict[int, list[Board]]:
    """By section: a board for each arm and version that was played, the current version first and then the newest."""
    attempts: defaultdict[tuple[int, int, str], dict[int, list[Place]]] = defaultdict(dict)
    played = games.alias(own_moves=OWN_MOVES).filter(own_moves__gt=0).order_by("-pk")
    names = ("player__first_name", "player__last_name", "player__username")
    for section, state, version, player, first, last, username, game, score, ending in played.values_list(
        "section", "starting_state", "start_digest", "player", *names, "pk", "score", "ending"
    ):
        place = Place(0, player, name_from(first, last, username), "", game, score, bool(ending))
        attempts[section, state, version].setdefault(player, []).insert(0, place)

    states = subject.arms if isinstance(subject, Assignment) else [] if isinstance(subject, Room) else [subject]
    current, arms = {one.pk: digest_of(one) for one in states}, {one.pk: one for one in states if len(states) > 1}
    places, boards = {pk: place for place, pk in enumerate(current)}, defaultdict(list)
    for section, state, version in sorted(
        attempts, key=lambda key: (places.get(key[1], 0), key[2] != current.get(key[1]))
    ):
        best = [
            choose_attempt("best", theirs)._replace(
                alias=alias_of(player, section, states[0].pk if states else subject.pk)
            )
            for player, theirs in attempts[section, state, version].items()
        ]
        boards[section].append(Board(version, version == current.get(state, ""), _ranked(best), arms.get(state)))
    return dict(boards)


def _ranked(places: list[Place]) -> list[Place]:
    """Equal scores share a rank, in order of alias: any other order would hint at who is who."""
    ranks: dict[float, int] = {}
    ordered = sorted(places, key=lambda place: (-place.score, place.alias))
    return [place._replace(rank=ranks.setdefault(place.score, row)) for row, place in enumerate(ordered, start=1)]
