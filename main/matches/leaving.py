"""Giving up seats for good, before their games are deleted."""

from django.db.models import F, QuerySet

from main.models import Game, Match, Room, Seat, Submission


def vacate(games: QuerySet[Game]) -> None:
    """Bots play on in these games' seats. The moves that were played stay in the tables' records, under no name.

    Call it in the transaction that deletes the games.
    """
    # Rooms are locked before their tables.
    list(Room.objects.filter(pk__in=games.values("match__room")).select_for_update().order_by("pk").only("pk"))
    for match_id, seat in games.exclude(match=None).values_list("match", "seat"):
        Match.objects.filter(pk=match_id).update(revision=F("revision") + 1)
        Submission.objects.filter(match=match_id, seat=seat).delete()
        Seat.objects.filter(match=match_id, number=seat).update(game=None, has_decided=False)
