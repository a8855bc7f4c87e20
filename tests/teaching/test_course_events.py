"""A course's own events."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from main.configurations.copying import copy_configuration
from main.configurations.rules import events_of
from main.models import Assignment, Configuration, Event
from tests.helpers import begin, form_of, let_bot_play, send_plan, text_of

NEW = {"name": "Savings", "message": "You hold {round(before.cash)} <CFA>.", "condition": "True", "for_each": ""}
NEW |= {"severity": "good", "scope": "family", "enabled": "on"}
HEADER = "name,severity,scope,condition,message\n"


@pytest.fixture
def village(db):
    return Configuration.objects.get(key="village-1")


@pytest.fixture
def url(course, village):
    def url(route, name=None):
        row = events_of(village, course)[name] if name else village
        return reverse(route, args=[course.pk, row.pk])

    return url


def first_report(client, player, course):
    send_plan(client, game := begin(player, course))
    return text_of(client.get(reverse("report", args=[game.pk, 1])))


def test_a_new_event_reaches_this_courses_new_games_only(
    as_teacher, as_student, student, course, game, url, other_teacher, client_of
):
    as_teacher.post(url("add_event"), NEW)
    theirs = other_teacher.groups.get(course__isnull=False).course
    assert "You hold 1,000 <CFA>." in first_report(as_student, student, course)
    assert "You hold" not in text_of(send_plan(as_student, game, follow=True))
    assert "You hold" not in first_report(client_of(other_teacher), other_teacher, theirs)
    stolen = reverse("edit_event", args=[theirs.pk, course.events.get().pk])
    assert client_of(other_teacher).get(stolen).status_code == 404


def test_editing_a_shipped_event_leaves_the_original_to_restore(as_teacher, as_student, student, course, url):
    shipped = list(Event.objects.filter(course=None).values())
    as_teacher.post(url("edit_event", "Drought"), NEW)
    assert "Drought Good news · family You hold" in first_report(as_student, student, course)
    assert "changed by this course" in text_of(as_teacher.get(reverse("events", args=[course.pk])))
    as_teacher.post(url("remove_event", "Drought"))
    as_teacher.post(url("remove_event", "Drought"))
    assert list(Event.objects.values()) == shipped


def test_switching_off_and_on(as_teacher, as_student, student, course, url):
    name = "The lake is shrinking"
    as_teacher.post(url("switch_event", name), {"enabled": "no"})
    assert name not in first_report(as_student, student, course)
    as_teacher.post(url("switch_event", name), {"enabled": "yes"})
    assert name in first_report(as_student, student, course)
    assert not course.events.exists()


def test_a_courses_event_can_be_renamed(as_teacher, course, url):
    as_teacher.post(url("add_event"), NEW)
    as_teacher.post(url("edit_event", "Savings"), NEW | {"name": "Thrift"})
    assert course.events.get().name == "Thrift"


def test_faults_show_on_saving_and_the_text_is_kept(as_teacher, course, url):
    text = text_of(
        as_teacher.post(url("add_event"), NEW | {"name": "Drought", "condition": "after.csh > 1", "message": "{oops"})
    )
    for expected in ("Another event has this name", "Did you mean “cash”", "Each { needs its own }", "after.csh > 1"):
        assert expected in text
    assert not course.events.exists()


@pytest.mark.parametrize(("condition", "hint"), [("cash > 1", "“after.cash”"), ("1 AND 2", "in small letters")])
def test_a_common_slip_is_answered_with_its_fix(as_teacher, url, condition, hint):
    assert hint in text_of(as_teacher.post(url("add_event"), NEW | {"condition": condition}))


def test_the_preview_tries_a_real_game_or_a_bots_and_saves_nothing(as_teacher, course, game, url):
    let_bot_play(game, "idle", turns=3)
    event = NEW | {"condition": "1 / (after.seasons_played - 2) < 0", "preview": ""}
    text = text_of(as_teacher.post(url("add_event"), event | {"game": game.pk}))
    for expected in (
        "appears in 1 of that game’s 3 turns",
        "You hold 1,000 <CFA>.",
        "first at turn 2. It divided by zero",
    ):
        assert expected in text
    assert "1 of that game’s 100 turns" in text_of(as_teacher.post(url("add_event"), event))
    assert not course.events.exists()


def test_a_failing_event_is_skipped_and_shown_to_faculty_alone(as_teacher, as_student, student, course, url):
    as_teacher.post(url("add_event"), NEW | {"condition": "1 / after.cotton_plots"})
    assert "Savings" not in first_report(as_student, student, course)
    game = course.games.get()
    pages = [
        reverse("teach", args=[course.pk]),
        reverse("events", args=[course.pk]),
        reverse("report", args=[game.pk, 1]),
    ]
    assert all("divided by zero" in text_of(as_teacher.get(page)) for page in pages)
    as_teacher.post(url("edit_event", "Savings"), NEW)
    assert "divided by zero" not in text_of(as_teacher.get(pages[0]))


@pytest.fixture
def is_reported(as_teacher, course):
    def is_reported():
        overview, events = (text_of(as_teacher.get(reverse(page, args=[course.pk]))) for page in ("teach", "events"))
        assert "skipped in a game" in overview or "skipped in a game" not in events
        return "skipped in a game" in overview

    return is_reported


@pytest.mark.parametrize(
    ("route", "fields"), [("remove_event", {}), ("edit_event", NEW), ("switch_event", {"enabled": "no"})]
)
def test_a_game_under_way_does_not_bring_back_a_failure_that_was_dealt_with(
    as_teacher, student, course, url, is_reported, route, fields
):
    as_teacher.post(url("add_event"), NEW | {"condition": "1 / 0"})
    game = begin(student, course)
    let_bot_play(game, "idle", turns=1)
    assert is_reported()
    as_teacher.post(url(route, "Savings"), fields)
    let_bot_play(game, "idle", turns=1)
    assert ("Savings" in game.states.get(turn=2).report["failures"], is_reported()) == (True, False)


@pytest.mark.parametrize("change", [{"condition": "False"}, {"enabled": False}, {"name": "Renamed"}])
def test_a_failure_goes_when_an_admin_deals_with_it(student, course, village, is_reported, change):
    drought = village.events.filter(name="Drought")
    drought.update(condition="1 / 0")
    let_bot_play(begin(student, course), "idle", turns=1)
    assert is_reported()
    drought.update(**change)
    assert not is_reported()


def test_an_older_versions_failure_does_not_hide_the_present_ones(as_teacher, student, course, url):
    as_teacher.post(url("add_event"), NEW | {"condition": "1 / 0"})
    older = begin(student, course)
    as_teacher.post(url("edit_event", "Savings"), NEW | {"condition": "min(after.sell.quantity)"})
    for game in (begin(student, course), older):
        let_bot_play(game, "idle", turns=1)
    assert "min or max of an empty list" in text_of(as_teacher.get(reverse("teach", args=[course.pk])))


@pytest.mark.parametrize("key", ["village-1", "village-2", "dilemma-1", "mod10-1", "risk-1"])
def test_events_open_on_what_the_course_plays_and_say_which_games_they_reach(as_teacher, course, key):
    played = Configuration.objects.get(key=key)
    Assignment.objects.get_or_create(section=course.sections.get(), state=played.states.earliest("pk"))
    Assignment.objects.exclude(state__configuration=played).update(is_visible=False)
    copy = copy_configuration(played, "Ours", with_states=True)
    copy.make_default()
    page = text_of(as_teacher.get(reverse("events", args=[course.pk])))
    assert f"afterwards. {played.name} " in page
    assert ("Ours (in no assignment)" in page, "has no assignment in" in page) == (True, False)

    def saved(configuration):
        event = NEW | {"message": "Hello", "scope": played.engine.event_scopes[0]}
        return text_of(as_teacher.post(reverse("add_event", args=[course.pk, configuration.pk]), event, follow=True))

    assert f"This holds for games of “{played.name}” that start from now." in saved(played)
    page = saved(copy)
    assert "It reaches no student until you set an assignment in “Ours”." in page
    assert ("games that start" in page, "has no assignment in “Ours”" in page) == (False, True)
    assert "start from now" not in page


def upload(client, url, content):
    return client.post(url("import_events"), {"file": SimpleUploadedFile("events.csv", content)}, follow=True)


def test_importing_an_export_restores_it_and_twice_changes_nothing(as_teacher, course, village, url):
    as_teacher.post(url("add_event"), NEW | {"message": "=1+1\r\nsecond line"})
    as_teacher.post(url("switch_event", "Drought"), {"enabled": "no"})
    before = {name: (row.definition(), row.enabled) for name, row in events_of(village, course).items()}
    exported = as_teacher.get(url("export_events")).content
    course.events.all().delete()

    assert "2 events added or changed" in text_of(upload(as_teacher, url, exported))
    assert "0 events added or changed" in text_of(upload(as_teacher, url, exported))
    assert {name: (row.definition(), row.enabled) for name, row in events_of(village, course).items()} == before
    assert b",=1" not in exported


def test_an_event_whose_row_was_deleted_is_named_as_staying_on(as_teacher, url):
    exported = as_teacher.get(url("export_events")).content
    assert "not among those imported" not in text_of(upload(as_teacher, url, exported))
    without = b"".join(row for row in exported.splitlines(True) if not row.startswith(b'"Drought"'))
    assert "1 event was not among those imported, and stays on: “Drought”." in text_of(upload(as_teacher, url, without))
    as_teacher.post(url("switch_event", "Drought"), {"enabled": "no"})
    assert "not among those imported" not in text_of(upload(as_teacher, url, without))
    others = Event.objects.filter(course=None, configuration__key="village-1").count() - 1
    assert f"and {others - 8} more." in text_of(upload(as_teacher, url, f"{HEADER}Hi,info,family,True,Hi".encode()))


def test_bad_rows_are_reported_and_the_good_wait_for_consent(as_teacher, course, url):
    page = upload(as_teacher, url, (HEADER + "Good,info,family,True,Hi\nBad,info,family,after.gold,Hi\n").encode())
    assert "Row 3, condition: “gold” is not known here" in text_of(page)
    assert not course.events.exists()
    as_teacher.post(url("import_events"), {"good_rows": form_of(page)["good_rows"]})
    assert course.events.get().name == "Good"


def test_too_many_events_are_refused_whole(as_teacher, course, url):
    rows = "".join(f"E{number},info,family,True,Hi\n" for number in range(480))
    assert "more than 500 events" in text_of(upload(as_teacher, url, (HEADER + rows).encode()))
    assert not course.events.exists()


def import_events(client, url, condition, count):
    rows = "".join(f"Extra {at},info,village,coefficients.market,{condition},Hello\n" for at in range(count))
    file = SimpleUploadedFile("events.csv", f"name,severity,scope,for_each,condition,message\n{rows}".encode())
    return text_of(client.post(url("import_events"), {"file": file}, follow=True))


def test_faculty_are_told_of_events_that_pass_a_turns_limits(as_teacher, as_student, student, course, url):
    events_page, overview = (reverse(route, args=[course.pk]) for route in ("events", "teach"))
    assert "too much for one turn" not in text_of(as_teacher.get(events_page))
    assert "too much for one turn" in import_events(as_teacher, url, "True", 300)

    game = begin(student, course)
    assert "left out" not in text_of(send_plan(as_student, game, follow=True))
    assert len(game.states.get(turn=1).report["notices"]) == 1000
    assert text_of(as_teacher.get(overview)).count("passed the limit of 1,000 notices") == 1

    # The event at which the turn stopped is not among those changed.
    assert "too much for one turn" in import_events(as_teacher, url, "False", 1)
    assert "passed the limit" not in text_of(as_teacher.get(overview))
    assert "too much for one turn" not in import_events(as_teacher, url, "False", 300)


def test_many_failures_are_recorded_in_a_few_queries(
    as_teacher, as_student, student, course, url, django_assert_max_num_queries
):
    import_events(as_teacher, url, "1 / 0", 150)
    game = begin(student, course)
    with django_assert_max_num_queries(40):
        send_plan(as_student, game)
    assert course.event_failures.count() == 150


def test_the_preview_of_a_costly_event_stops_early(as_teacher, url):
    costly = {"message": "{coefficients}" * 70, "for_each": "coefficients.market", "preview": "1"}
    page = text_of(as_teacher.post(url("add_event"), NEW | costly))
    assert "steps of work allowed" in page
    assert "the preview stopped before turn 6" in page
