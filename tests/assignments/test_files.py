import json
import random
from copy import deepcopy
from datetime import UTC, datetime

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from engine.events import Event
from engine.files import UnreadableFile
from engine.registry import engines
from main.assignments import forms
from main.assignments.decisions import DecisionSets
from main.assignments.files.importing import Choices, import_assignment, rehearse
from main.assignments.files.reading import read_assignment
from main.assignments.files.writing import write_assignment
from main.configurations.rules import events_of
from main.courses.copying import KEPT
from main.grading.rooms import assignment_of
from main.grading.rule import default_rule, parse_rule
from main.lessons.catalogue import LESSONS
from main.lessons.setting_up import set_up
from main.lessons.shelf import ready_lessons
from main.matches import opening, seating
from main.models import Assignment, Room, State
from main.models.courses import create_course
from main.playing import start_game
from main.reflections.questions import checked_questions
from main.teaching.events import put_events
from main.teaching.states import create_state
from tests.helpers import form_of, let_bot_play, text_of
from tests.matches.rooms import new_student

RICH = Event("Rich", "after.cash > 1", "=Well done, “Zoë”.", "good", "family")


@pytest.fixture
def village_key():
    return "village-2"


@pytest.fixture
def theirs(teacher):
    """A colleague's course, which the teacher also teaches."""
    course = create_course("A colleague’s")
    teacher.groups.add(course.group, course.faculty_group)
    return course


@pytest.fixture
def trial(course, own_state, student):
    data = own_state.data | {"variables": own_state.data["variables"] | {"cash": 4321}}
    sets = DecisionSets(own_state.configuration)
    trial = Assignment.objects.create(
        section=course.sections.get(),
        state=own_state,
        title="Week 3",
        briefing="Do **well**.",
        opens=datetime(2990, 1, 1, tzinfo=UTC),
        closes=datetime(2990, 2, 1, tzinfo=UTC),
        attempts=2,
        shared_luck=True,
        shows_yardstick=True,
        high_scores="names",
        user_input=sets.with_just(set(sets.variables) - {"hours_wood"}),
        deciders={"fishing": "3"},
        questions=checked_questions(["Why?", "And then?"]),
        rule=parse_rule(default_rule(own_state.configuration).data(), own_state.configuration).data(),
        out_of=12.5,
    )
    trial.other_states.add(create_state(course, own_state.configuration, "With cash", "More.", data))
    trial.exceptions.create(student=student, note="Ada is ill")
    shipped = Event(**own_state.configuration.events.first().definition())
    put_events(course, own_state.configuration, [(RICH, True), (shipped, False)])
    return trial


@pytest.fixture
def live(course, teacher):
    room = opening.usual_room(teacher, course, State.objects.get(key="village-2/shared-lake"), deciders={"crops": "2"})
    room.house_bots, room.has_chat, room.seconds, room.switches = ["greedy"], True, 90, {"commons_rule": "quota"}
    return assignment_of(opening.add_room(room))


def carried(assignment, course, user):
    file = read_assignment(write_assignment(assignment))
    choices = Choices(f"{file.title}!", file.terms["opens"], file.terms["closes"], is_visible=True)
    imported = import_assignment(file, course, user, choices).assignment
    Assignment.objects.filter(pk=imported.pk).update(title=file.title)
    return Assignment.objects.get(pk=imported.pk)


def substance(assignment):
    """What a copy of the course would keep of it."""
    kept = {name: getattr(assignment, name) for name in KEPT[Assignment]}
    kept |= {"title": assignment.name, "questions": [question["text"] for question in assignment.questions]}
    if room := assignment.room:
        del kept["shared_luck"]
        return kept, {name: getattr(room, name) for name in (*KEPT[Room], "switches") if name != "name"}
    events = events_of(assignment.configuration, assignment.section.course).values()
    arms = [(arm.configuration, arm.description, arm.data) for arm in assignment.arms]
    return kept, assignment.terms, arms, {row.name: (row.definition(), row.enabled) for row in events}


def counts():
    return {model: model.objects.count() for model in apps.get_app_config("main").get_models()}


def play(assignment):
    player = new_student(assignment.section.course, "player")
    if assignment.room:
        seating.enter(assignment.room, player)
        assert seating.begin(assignment.room)
    else:
        game = start_game(player, assignment)
        let_bot_play(game, game.configuration.engine.ladder[1], turns=1)
        assert game.turn == 1


@pytest.mark.parametrize("engine", engines(), ids=lambda engine: f"{engine.key}@{engine.version}")
def test_every_engines_assignment_arrives_whole(engine, course, theirs, teacher):
    shipped = State.objects.get(key=f"{engine.key}-{engine.version}/{engine.scenarios[0].key}")
    state = create_state(course, shipped.configuration, "Ours", "Ours.", shipped.data)
    rule = parse_rule(default_rule(state.configuration).data(), state.configuration).data()
    original = Assignment.objects.create(section=course.sections.get(), state=state, rule=rule)
    imported = carried(original, theirs, teacher)
    assert (substance(imported), imported.state.course) == (substance(original), theirs)
    assert not theirs.events.exists()
    play(imported)


@pytest.mark.parametrize("key", LESSONS)
def test_every_lesson_arrives_whole(key, course, theirs, teacher):
    original, _is_new = set_up(ready_lessons()[key], course, teacher)
    imported = carried(original, theirs, teacher)
    assert substance(imported) == substance(original)
    assert original.room or imported.arms == original.arms
    play(imported)


@pytest.mark.parametrize("kind", ["trial", "live"])
def test_every_setting_arrives_and_no_secret_or_student(kind, request, theirs, teacher):
    original = request.getfixturevalue(kind)
    imported, text = carried(original, theirs, teacher), write_assignment(original)
    assert substance(imported) == substance(original)
    assert not any(str(secret) in text for secret in ((original.room or original).seed, 'seed"', "Ada is"))
    assert (imported.seed != original.seed, imported.exceptions.count()) == (True, 0)


@pytest.fixture
def send(as_teacher, theirs):
    def send(content=None, **data):
        if content is not None:
            data["file"] = SimpleUploadedFile("a.json", content.encode() if isinstance(content, str) else content)
        return as_teacher.post(reverse("import_assignment", args=[theirs.pk]), data, follow=True)

    return send


def test_faculty_export_preview_and_import_once(trial, course, theirs, as_teacher, send):
    exported = as_teacher.get(reverse("export_assignment", args=[course.pk, trial.pk]))
    before, preview = counts(), send(exported.content)
    assert "With cash : it is added to the course." in text_of(preview)
    assert "1 is added: Rich 1 differs from this course’s" in text_of(preview)
    assert counts() == before

    first, second = (text_of(send(**form_of(preview))) for _click in range(2))
    assert ("“Week 3” has been imported." in first, "imported already" in second) == (True, True)
    imported = Assignment.objects.of(theirs).get(title="Week 3")
    assert (imported.terms, imported.is_visible, theirs.events.count()) == (trial.terms, False, 2)

    again = send(exported.content)
    assert "With cash : the course has the same one" in text_of(again)
    assert "has “Week 3” already" in text_of(send(**form_of(again) | {"title": "Week 3"}))
    assert "must not learn" in text_of(send(**form_of(again) | {"title": "With cash"}))
    send(**form_of(again))
    assert Assignment.objects.of(theirs).get(title="Week 3 (2)").arms == imported.arms


def test_the_courses_own_are_kept_and_past_dates_left_out(trial, theirs, send):
    configuration, own = trial.configuration, Event("Rich", "after.cash > 2", "Ours.", "good", "family")
    create_state(theirs, configuration, "with cash", "Another.", trial.state.data)
    trial.opens, trial.closes = None, datetime(2020, 1, 1, tzinfo=UTC)
    early = send(write_assignment(trial))
    put_events(theirs, configuration, [(own, True)])
    assert "events have changed since" in text_of(send(**form_of(early)))

    preview = send(write_assignment(trial))
    for told in (
        "so they are left out",
        "added as “With cash (2)”",
        "replace your own version of: Rich",
        "This course’s condition: after.cash > 2 message: Ours.",
    ):
        assert told in text_of(preview)
    send(**form_of(preview))
    assert Assignment.objects.of(theirs).get(title="Week 3").closes is None
    assert theirs.events.get().message == "Ours."


def test_numbers_may_have_a_point_or_quotation_marks(trial):
    document = json.loads(write_assignment(trial)) | {"format_version": 1.0, "engine_version": "2", "out_of": "12.5"}
    file = read_assignment(json.dumps(document | {"terms": {"attempts": 3.0}}))
    assert (file.configuration, file.out_of, file.terms["attempts"]) == (trial.configuration, 12.5, 3)


def test_a_file_is_refused_with_its_cause_and_nothing_is_saved(trial, live, send, monkeypatch):
    document, room, before = json.loads(write_assignment(trial)), json.loads(write_assignment(live)), counts()
    terms, state = document["terms"], document["states"][0]
    for changes, message in [
        ({"format_version": 2, "new": 1}, "saved by a newer MVSim"),
        ({"engine": "chess"}, "the game “chess”, which this site does not have"),
        ({"engine_version": 9}, "which this site does not have"),
        ({"format": "mvsim-state"}, "It is a starting state"),
        ({"briefing": "x" * 2_000_000}, "larger than 2 MB"),
        ({"briefing": "x" * 10_001}, "briefing: Ensure this value has at most 10000"),
        ({"briefing": ""}, "briefing: Write one that suits every arm"),
        ({"states": [state] * 7}, "states: Must hold 1 to 6"),
        ({"states": [state | {"variables": {"cash": "a"}}]}, "states.0: variables.cash"),
        ({"events": document["events"].replace("after.cash > 1", "after.gold")}, "events: Row"),
        ({"rule": {"parts": [{"kind": "rank"}]}}, "rule.parts.0.weight: Must be a number"),
        ({"questions": [""]}, "questions: Question 1"),
        ({"terms": terms | {"attempts": 0}}, "terms.attempts:"),
        ({"terms": terms | {"closes": "2030-01-01"}}, "terms.closes: Must be a time with its offset"),
        ({"terms": terms | {"decisions": ["gold"]}}, "terms.decisions:"),
        ({"terms": terms | {"deciders": {"gold": "1"}}}, "terms.deciders.gold: This game has no such setting"),
        (room | {"room": room["room"] | {"seconds": 1}}, "room.seconds: A timer runs for"),
    ]:
        assert message in text_of(send(json.dumps(document | changes)))
    assert "did not come back whole" in text_of(send(packed="x"))
    preview = send(json.dumps(document))
    monkeypatch.setattr(forms, "MOST_ASSIGNMENTS", 1)
    assert "keeps at most 1 assignments" in text_of(send(**form_of(preview)))
    assert counts() == before


ODD = [
    None,
    True,
    0,
    -1,
    1.5,
    10**30,
    float("nan"),
    "",
    " ",
    "x",
    "\0",
    "\ud800",
    "x" * 300,
    [],
    [[]],
    [{}],
    {},
    {"a": []},
]


def damaged(document, luck):
    """With one value, near the top more often than not, replaced or removed."""
    holder = document = deepcopy(document)
    while True:
        key = luck.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if holder is document and luck.random() < 0.5:
            key = luck.choice(["terms", "room"])
        if not (isinstance(holder[key], dict | list) and holder[key] and luck.random() < 0.85):
            break
        holder = holder[key]
    if luck.random() < 0.15:
        del holder[key]
    else:
        holder[key] = luck.choice(ODD)
    text = json.dumps(document)
    return text[: luck.randrange(len(text))] if luck.random() < 0.03 else text


@pytest.mark.parametrize("kind", ["trial", "live"])
def test_a_damaged_file_is_imported_or_refused_and_never_crashes(kind, request, theirs, teacher):
    document, luck, refused = json.loads(write_assignment(request.getfixturevalue(kind))), random.Random(kind), 0
    document["events"] = "\n".join(document["events"].splitlines()[:2])
    before = counts()
    for _ in range(40):
        try:
            rehearse(read_assignment(damaged(document, luck)), theirs, teacher, "Damaged")
        except UnreadableFile:
            refused += 1
    assert (10 < refused < 40, counts()) == (True, before)
