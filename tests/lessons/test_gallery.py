"""The gallery, setting a lesson up, and its handout."""

import re

import pytest
from django.urls import reverse

from engine.risk.genetic import LINEAR
from main.assignments import forms
from main.help.manual import Page
from main.lessons.catalogue import LESSONS
from main.live.durations import extra_time, in_words
from main.matches import opening, seating
from main.models import Assignment, Configuration, Room, State, Tournament
from main.playing import start_game
from tests.helpers import ROOT, form_of, text_of
from tests.matches.test_races import at_once

SECTIONS = ["Goals", "Plan", "Debrief", "Handout", "Readings"]
MOST_WORDS = 520


def set_up(client, course, key, **fields):
    return client.post(reverse("set_up_lesson", args=[course.pk, key]), {"copies": 0} | fields, follow=True)


def made():
    return Assignment.objects.exclude(lesson="").count(), Room.objects.count(), Tournament.objects.count()


@pytest.mark.parametrize("key", LESSONS)
def test_a_page_is_short_and_has_every_section(key):
    text = (ROOT / "docs" / LESSONS[key].page).read_text(encoding="utf-8")
    assert re.findall(r"^## (.*)", text, re.MULTILINE) == SECTIONS
    assert len(text.split()) <= MOST_WORDS
    starts, ends = zip(*re.findall(r"^\| (\d+)–(\d+) \|", text, re.MULTILINE), strict=True)
    assert (*starts, "50") == ("0", *ends)


def test_the_buttons_and_pages_that_a_plan_names_exist():
    files = [*(ROOT / "templates").rglob("*.html"), *(ROOT / "main").rglob("*.py"), *(ROOT / "engine").rglob("*.py")]
    code = "".join(path.read_text(encoding="utf-8") for path in files)
    text = " ".join(" ".join(path.read_text(encoding="utf-8").split()) for path in (ROOT / "docs/lessons").iterdir())
    named = {name for name in re.findall(r"\*\*(.+?)\*\*", text) if not name.endswith("?")}
    # These are put together from parts.
    built = {f"Add {in_words(extra_time(LESSONS['commons'].round_seconds))}", LINEAR.name.capitalize(), "Noise"}
    assert named > built
    assert {name for name in named - built if f'"{name}"' not in code} == set()


@pytest.mark.parametrize("key", LESSONS)
def test_a_click_sets_a_lesson_up_and_a_second_adds_nothing(key, course, as_teacher, as_student):
    lesson = LESSONS[key]
    assert "is set up, and your students can see it" in text_of(set_up(as_teacher, course, key))
    assert "is set up already, so nothing was added" in text_of(set_up(as_teacher, course, key))
    assert made() == (1, lesson.is_live, bool(lesson.cup))

    assignment = Assignment.objects.get(lesson=key)
    assert [state.key for state in assignment.arms] == list(lesson.states)
    assert [question["text"] for question in assignment.questions] == list(lesson.questions)
    page = as_student.get(reverse("assignment", args=[course.pk, assignment.pk]))
    assert lesson.title in text_of(page)
    assert "How it is graded" in text_of(page)
    assert f'href="{reverse("handout", args=[key])}"' in page.text
    if lesson.cup:
        entry = as_student.get(reverse("tournament_entry", args=[course.pk, Tournament.objects.get().pk]))
        assert "Save my entry" in text_of(entry)


def test_two_teachers_at_once_make_one(transactional_db, course, teacher, client_of):
    url = reverse("set_up_lesson", args=[course.pk, "dilemma"])
    clients = [client_of(teacher), client_of(teacher)]
    answers = at_once(*(lambda client=client: client.post(url, {"copies": 0}).status_code for client in clients))
    assert (answers, made()) == ([302, 302], (1, 1, 1))


def test_setting_it_up_again_is_asked_for_and_is_safe_twice(course, as_teacher):
    fields = form_of(set_up(as_teacher, course, "dilemma"))
    for _click in range(2):
        set_up(as_teacher, course, "dilemma", **fields)
    assert made() == (2, 2, 2)
    assert list(Room.objects.order_by("pk").values_list("name", flat=True)) == ["Five partners", "Five partners (2)"]


@pytest.mark.parametrize("copies", ["", "many", "-3"])
def test_a_broken_form_counts_as_a_first_click(copies, course, as_teacher):
    for _click in range(2):
        set_up(as_teacher, course, "malaria", copies=copies)
    assert made() == (1, 0, 0)


def test_only_free_play_of_the_same_game_is_hidden(course, as_teacher):
    free = Assignment.objects.get(state__key="mod10-1/shuffled")
    Assignment.objects.create(section=free.section, state=free.state, title="Week 1")
    set_up(as_teacher, course, "mod10")
    assert list(Assignment.objects.filter(is_visible=False)) == [free]


def test_a_lobby_that_the_teacher_had_opened_is_not_taken_over(course, teacher, as_teacher):
    own = opening.open_lobby(teacher, opening.usual_room(teacher, course, State.objects.get(key="pairs-1/default")))
    set_up(as_teacher, course, "dilemma")
    assert Assignment.objects.get(lesson="dilemma").room not in (own, None)


@pytest.mark.parametrize(("module", "limit"), [(opening, "MOST_ROOMS"), (forms, "MOST_ASSIGNMENTS")])
def test_nothing_is_left_when_the_course_is_full(module, limit, course, as_teacher, monkeypatch):
    monkeypatch.setattr(module, limit, 0)
    assert "A course keeps at most" in text_of(set_up(as_teacher, course, "dilemma"))
    assert made() == (0, 0, 0)


def test_nothing_is_left_when_the_site_has_broken_the_state(course, as_teacher):
    state = State.objects.get(key="village-2/shared-lake")
    state.data["coefficients"]["families"] = "five"
    State.objects.filter(pk=state.pk).update(data=state.data)
    assert "Nothing was set up" in text_of(set_up(as_teacher, course, "commons"))
    assert made() == (0, 0, 0)


def test_a_lesson_without_its_state_or_engine_is_left_out(course, as_teacher):
    gallery = reverse("lessons", args=[course.pk])
    assert as_teacher.get(gallery).text.count("<article") == len(LESSONS)
    State.objects.filter(key__in=["village-2/trap-transfer", "dilemma-1/no-last-turn"]).delete()
    Configuration.objects.filter(key="risk-1").update(engine_key="gone")

    assert re.findall(r'id="title-([\w-]+)"', as_teacher.get(gallery).text) == ["commons", "malaria", "mod10"]
    assert as_teacher.get(reverse("lesson", args=[course.pk, "risk"])).status_code == 404
    assert set_up(as_teacher, course, "poverty-trap").status_code == 404


@pytest.mark.parametrize("village_key", ["village-2"])
def test_the_trial_deals_both_arms_and_tells_neither_of_the_other(course, as_teacher, student, classmate, client_of):
    set_up(as_teacher, course, "poverty-trap")
    assignment = Assignment.objects.get(lesson="poverty-trap")
    games = [start_game(player, assignment) for player in (student, classmate)]
    assert sorted(game.states.get().data["variables"]["cash"] for game in games) == [0, 18_000]
    assert games[0].seed == games[1].seed
    for game in games:
        pages = [reverse("assignment", args=[course.pk, assignment.pk]), reverse("handout", args=["poverty-trap"])]
        pages += [reverse("my_games", args=[course.pk]), reverse("experiments", args=[course.pk])]
        for url in (*pages, game.get_absolute_url()):
            assert not re.search(r"\b(gift|charity|trial|arms?|trap)\b", text_of(client_of(game.player).get(url)), re.I)


@pytest.mark.parametrize("key", LESSONS)
def test_a_handout_has_none_of_the_instructors_text(key, as_student):
    handout, page = text_of(as_student.get(reverse("handout", args=[key]))), Page(LESSONS[key].page)
    assert LESSONS[key].questions[0] in handout
    assert "<table" in page.html("handout")
    assert not {*SECTIONS} - {"Handout"} & {*handout.split()}
    assert page.summary not in handout
    assert as_student.get(reverse("help", args=[LESSONS[key].page])).status_code == 404


def test_the_second_game_of_the_commons_still_leads_to_the_handout(course, teacher, as_teacher, student, as_student):
    set_up(as_teacher, course, "commons")
    room = Room.objects.get()
    seating.enter(room, student)
    seating.begin(room)
    Room.objects.update(status=Room.Status.ENDED)
    again, _is_new = opening.play_again(room, teacher, same_tables=True)
    assert reverse("handout", args=["commons"]) in as_student.get(reverse("room_lobby", args=[again.pk])).text
    settings = text_of(as_teacher.get(reverse("room_settings", args=[course.pk, again.pk])))
    assert "A voted quota, with wardens and fines" in settings
