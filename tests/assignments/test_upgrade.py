"""A released database, whose sections had offerings of their own, keeps everyone's terms."""

import lzma
from datetime import UTC, datetime

from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.urls import reverse

from main.models import Assignment, CourseSection, Game
from main.people.enrolment import enrol
from tests.helpers import ROOT, run
from tests.operations.freeze import RELEASES
from tests.operations.use_frozen_site import signed_in

MONDAY, FRIDAY = datetime(2099, 3, 2, tzinfo=UTC), datetime(2099, 3, 6, tzinfo=UTC)
CASES = {
    "same": {},
    "later": {"closes": FRIDAY, "attempts": 3},
    "hidden": {"is_visible": False},
    "briefed": {"briefing": "Their own words"},
    "endless": {"closes": None},
    "without": None,
}


def as_released():
    """Returns the id of each section's offering of the village, and of a game in `later` and one adrift in `same`."""
    old = MigrationLoader(connection).project_state(("main", "0001_initial")).apps.get_model
    offerings, games = old("main", "Offering").objects, old("main", "Game").objects
    first = offerings.get(state__key="village-1/default")
    offerings.filter(pk=first.pk).update(closes=MONDAY)
    ids = {"Everyone": first.pk}
    for name, terms in CASES.items():
        section = old("main", "CourseSection").objects.create(course_id=first.section.course_id, name=name)
        if terms is not None:
            ids[name] = offerings.create(section=section, state=first.state, **{"closes": MONDAY} | terms).pk
    played, adrift = games.filter(configuration__engine_key="village").order_by("pk")
    for game, name, changes in ((played, "later", {"offering": ids["later"]}), (adrift, "same", {"offering": None})):
        section = offerings.get(pk=ids[name]).section
        games.filter(pk=game.pk).update(section=section, starting_state=first.state, **changes)
    return ids, played.pk, adrift.pk


def with_moves():
    """Returns the ids of two games whose students left `briefed`'s offering for `later` and for `without`."""
    old = MigrationLoader(connection).project_state(("main", "0001_initial")).apps.get_model
    offerings, sections = old("main", "Offering").objects, old("main", "CourseSection").objects
    moved = []
    for engine, to in (("dilemma", "later"), ("mod10", "without")):
        game = old("main", "Game").objects.get(configuration__engine_key=engine)
        offerings.filter(state=game.starting_state).update(closes=FRIDAY)
        terms = {"state": game.starting_state, "closes": MONDAY}
        game.offering = offerings.create(section=sections.get(name="briefed"), **terms)
        game.section, game.closes = sections.get(name=to), MONDAY
        game.save()
        moved.append(game.pk)
        if to == "later":
            offerings.create(section=game.section, attempts=1, briefing="Set after the move", **terms)
    risk = offerings.filter(state__configuration__engine_key="risk").first()
    offerings.filter(pk=risk.pk).update(closes=MONDAY, luck_released=True)
    offerings.create(section=sections.get(name="later"), state=risk.state, closes=FRIDAY, luck_released=True)
    return moved


def upgrade():
    ids, played, adrift = as_released()
    moved = with_moves()
    call_command("migrate", verbosity=0)
    joined = Assignment.objects.get(pk=ids["Everyone"])
    assert set(joined.former_ids) == {ids["same"], ids["later"], ids["hidden"]}
    assert set(joined.games.values_list("pk", flat=True)) == {played, adrift}
    assert Game.objects.get(pk=adrift).closes == MONDAY

    seen = {}
    for section in CourseSection.objects.all():
        for assignment in Assignment.objects.filter(state=joined.state):
            if not (terms := assignment.terms_table().of(section.pk)).is_left_out:
                seen.setdefault(section.name, []).append((terms.closes, terms.attempts, assignment.briefing))
    assert seen == {
        "Everyone": [(MONDAY, None, "")],
        "same": [(MONDAY, None, "")],
        "later": [(FRIDAY, 3, "")],
        "briefed": [(MONDAY, None, "Their own words")],
        "endless": [(None, None, "")],
    }
    names = {one.name.removeprefix(joined.name) for one in Assignment.objects.filter(state=joined.state)}
    assert names == {"", " (briefed)", " (endless)"}

    for assignment in Assignment.objects.all():
        assignment.update_games()
    counted, stranded = Game.objects.filter(pk__in=moved).order_by("section")
    assert (counted.offering.section.name, stranded.closes) == ("later", MONDAY)
    assert not any(one.last_extension() for one in Assignment.objects.filter(luck_released=True))

    enrol(Game.objects.get(pk=played).player, CourseSection.objects.get(name="later"))
    signed_in("student").post(reverse("start_game", args=[joined.course_id, ids["later"]]))
    newest = Game.objects.latest("pk")
    assert (newest.offering, newest.attempt, newest.closes) == (joined, 2, FRIDAY)
    assert signed_in("teacher").get(reverse("edit_offering", args=[joined.course_id, ids["same"]])).status_code < 400
    print("Upgraded.")


def test_the_sections_offerings_become_one_assignment_where_nothing_is_lost(tmp_path):
    (tmp_path / "mvsim.sqlite3").write_bytes(lzma.decompress((RELEASES / "0.1" / "database.sqlite3.xz").read_bytes()))
    script = "from tests.assignments.test_upgrade import upgrade; upgrade()"
    done = run(tmp_path, "shell", "--no-imports", "-c", script, DATABASE_URL="", PYTHONPATH=str(ROOT))
    assert done.stdout == "Upgraded.\n", done.stderr
