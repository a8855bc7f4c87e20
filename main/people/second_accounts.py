"""Finding students who have two accounts in a course. main/accounts/merging.py joins them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext as _

from main.models import DistinctPair, Game, Invitation, JoinedAccount, RosterEntry
from main.models.courses import students_of
from main.naming import display_name
from main.people.students import folded

# A clue that more accounts share, such as a placeholder address, says nothing.
MOST_ALIKE = 4

_ID = re.compile(r"#?(?=.*\d{3})[\w-]+")


@dataclass(frozen=True)
class Account:
    """An account as one course knows it. Of someone who is not a member, that is only the username and the roster."""

    user: User
    entry: RosterEntry | None
    is_member: bool
    is_invited: bool = False

    @property
    def name(self) -> str:
        return display_name(self.user) if self.is_member else (self.entry and self.entry.name) or self.user.username

    @property
    def email(self) -> str:
        return self.user.email if self.is_member else self.entry.email if self.entry else ""

    @property
    def numbers(self) -> list[list[str]]:
        """The roster's identifiers that look like IDs, with their headings."""
        return [pair for pair in self.entry.identifiers if _ID.fullmatch(pair[1])] if self.entry else []

    @property
    def is_campus(self) -> bool:
        return hasattr(self.user, "campus_identity")


class Pair(NamedTuple):
    first: Account
    second: Account
    reason: str


def accounts_in(course: Course) -> dict[int, Account]:
    """Its students, those invited, and those removed who have a roster's row or a game in it. Never its staff."""
    entries = {entry.user_id: entry for entry in RosterEntry.objects.filter(course=course)}
    invitations = Invitation.objects.filter(course=course)
    invited = set(invitations.values_list("user", flat=True))
    members = students_of(course).select_related("campus_identity")
    players = Game.objects.filter(course=course, is_practice=False).values("player")
    others = (
        User.objects.filter(Q(pk__in=course.roster.values("user")) | Q(pk__in=players) | Q(pk__in=invited))
        .exclude(groups=course.group_id)
        .exclude(pk__in=invitations.of_staff().values("user"))
        .exclude(assistantships__course=course)
        .select_related("campus_identity")
    )
    return {
        **{user.pk: Account(user, entries.get(user.pk), True) for user in members},
        **{user.pk: Account(user, entries.get(user.pk), False, user.pk in invited) for user in others},
    }


def likely_pairs(course: Course) -> list[Pair]:
    """The surest first. Students type their own names and addresses, so none of these is proof."""
    accounts = accounts_in(course)
    holders: dict[tuple[int, object], set[int]] = defaultdict(set)
    for pk, account in accounts.items():
        for clue in _clues(account):
            holders[clue].add(pk)
    for kept, former in JoinedAccount.objects.filter(course=course, former__isnull=False).values_list("user", "former"):
        if kept in accounts and former in accounts:
            holders[_JOINED, former].update((kept, former))
    seen = set(DistinctPair.objects.filter(course=course).values_list("first", "second"))
    pairs, reasons = [], _reasons()
    for (kind, _value), alike in sorted(holders.items(), key=lambda item: item[0][0]):
        for ids in combinations(sorted(alike), 2) if len(alike) <= MOST_ALIKE else ():
            first, second = accounts[ids[0]], accounts[ids[1]]
            if ids not in seen and _could_be_one(first, second, kind):
                seen.add(ids)
                pairs.append(Pair(first, second, reasons[kind]))
    return pairs


def joined_names(course: Course) -> dict[str, User]:
    """The kept accounts, by the usernames and addresses of those that were joined to them and have not come back."""
    joined = JoinedAccount.objects.filter(course=course).exclude(former__groups=course.group_id)
    kept = {name: one.user for one in joined.select_related("user").order_by("pk") for name in one.names}
    # A deleted account's username may since have gone to a classmate.
    for username in course.group.user_set.values_list("username", flat=True) if kept else ():
        kept.pop(username.lower(), None)
    return kept


_JOINED, _ADDRESS, _NUMBER, _NAME, _ENDS_OF_NAME, _USERNAME = range(6)


def _reasons() -> dict[int, str]:
    return {
        _JOINED: _("Joined before, and the second account has come back"),
        _ADDRESS: _("Same address"),
        _NUMBER: _("Same ID"),
        _NAME: _("Same name"),
        _USERNAME: _("Similar username or address"),
        _ENDS_OF_NAME: _("Similar name"),
    }


def _clues(account: Account) -> Iterator[tuple[int, object]]:
    entry = account.entry or RosterEntry()
    for handle in {text.lower() for text in (account.user.username, account.email, entry.username, entry.email)}:
        if "@" in handle:
            yield _ADDRESS, handle
        if stem := "".join(_words(handle.partition("@")[0])):
            yield _NUMBER if stem.isdigit() else _USERNAME, stem.lstrip("0")
    for _heading, text in account.numbers:
        number = "".join(_words(text)).lstrip("0")
        yield from ((_NUMBER, number), (_USERNAME, number))
    for name in {account.name, entry.name}:
        if len(words := _words(name)) > 1:
            yield _NAME, tuple(sorted(words))
            yield _ENDS_OF_NAME, frozenset((words[0], words[-1]))
            yield _USERNAME, words[0] + words[-1]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(text))


def _could_be_one(first: Account, second: Account, kind: int) -> bool:
    if not (first.is_member or second.is_member) or (first.is_campus and second.is_campus):
        return False
    if kind in (_JOINED, _ADDRESS) or not (first.entry and second.entry):
        return True
    # Namesakes are common on a large roster, and it tells them apart by giving each a number or an address.
    ours, theirs = _labelled(first), _labelled(second)
    return all(ours[heading] == theirs[heading] for heading in ours.keys() & theirs.keys())


def _labelled(account: Account) -> dict[str, str]:
    numbers = {heading.casefold(): text.lstrip("#0") for heading, text in account.numbers}
    if "sis user id" in numbers and "id" in numbers:
        numbers["canvas id"] = numbers.pop("id")  # A registrar's "ID" is another number.
    return numbers | ({"@": account.entry.email} if account.entry and account.entry.email else {})
