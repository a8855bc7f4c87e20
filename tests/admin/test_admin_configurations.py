"""Editing, copying and switching Configurations and UserInputs."""

import pytest
from django.contrib.auth.models import Permission
from django.core.management import call_command
from django.db import IntegrityError

from engine.registry import engines
from main.configurations.installation import install
from main.configurations.rules import current_rules
from main.models import Assignment, Configuration, CourseSection, UserInput
from main.models.courses import create_course
from main.people.enrolment import enrol
from main.playing import play_turn, start_game
from tests.admin.admin_helpers import Admin, everything, ids, shipped, url_of, variable
from tests.helpers import let_bot_play, text_of, variables_of


@pytest.fixture
def admin(client_of, site_admin):
    return Admin(client_of(site_admin))


def offered_by_a_new_course(engine_key):
    assignments = Assignment.objects.filter(section__course=create_course("New"))
    return {each.state.configuration for each in assignments.filter(state__configuration__engine_key=engine_key)}


def test_a_configuration_that_fails_its_engine_is_refused(admin):
    copy = admin.copy(shipped())
    own = copy.variables
    assert "no engine “chess”" in admin.refused(copy, engine_key="chess")
    assert "of version 7" in admin.refused(copy, engine_version=7)
    assert "variables.bid, which is missing" in admin.refused(
        Configuration, name="New", engine_key="auction", engine_version=1, variables=ids(own)
    )
    assert "variables.cash, which is missing" in admin.refused(copy, variables=ids(own, without="cash"))
    assert "cash is there twice" in admin.refused(copy, variables=ids(own, variable("cash")))
    assert "must be a subset" in admin.refused(copy, variables=ids(own, without="borrow"))
    assert "valid choice" in admin.refused(copy, variables=ids(own, variable("people.entry.age", "ours-copy")))
    assert admin.refused(copy, variables=[10**30])
    assert "already a configuration" in admin.refused(copy, name=shipped().name)
    assert "keeps its engine" in admin.refused(shipped("auction-1"), engine_version=2)


def test_parts_must_agree_between_the_namespaces_in_use(admin):
    copy = admin.copy(shipped())
    admin.save(variable("people.entry.age", "ours-copy"), label="Years")
    mixed = ids(shipped().variables, variable("cash", "ours-copy"))
    mixed.remove(variable("cash").pk)
    assert "The parts of people differ" in admin.refused(shipped(), variables=mixed)
    assert copy.variables.filter(name="cash").exists()


def test_a_new_configuration_gets_a_user_input_and_a_starting_state(admin):
    first = shipped("auction-1")
    members = {"variables": ids(first.variables), "coefficients": ids(first.coefficients)}
    admin.save(Configuration, name="New", engine_key="auction", engine_version=1, **members)
    new = Configuration.objects.get(name="New")
    assert (new.is_default, new.states.get().data) == (False, first.engine.default_state())
    assert ids(new.default_user_input.variables) == ids(first.default_user_input.variables)


def test_a_user_input_is_a_subset_of_decisions_and_one_is_the_default(admin):
    first, fields = shipped().default_user_input, {"name": "Few", "configuration": shipped().pk}
    assert "must be a subset" in admin.refused(UserInput, variables=[variable("bid", "auction-1").pk], **fields)
    assert "takes as no decision" in admin.refused(UserInput, variables=[variable("cash").pk], **fields)
    assert "needs a default user input" in admin.refused(first, is_default=False)
    assert "Make another the default first" in admin.delete(first)

    admin.save(UserInput, variables=[variable("borrow").pk], is_default=True, **fields)
    assert list(current_rules(shipped()).input_shape.attributes_by_name) == ["borrow"]
    call_command("loaddata", "village-1", verbosity=0)
    assert "install it again" in admin.delete(first)
    admin.save(first, is_default=True)
    assert "deleted successfully" in admin.delete(UserInput.objects.get(name="Few"))


def test_a_copy_equals_its_original_shares_nothing_and_can_be_deleted(admin):
    before, original = everything(), shipped()
    copy = admin.copy(original)
    assert current_rules(copy).state_shape == current_rules(original).state_shape
    assert current_rules(copy).input_shape == current_rules(original).input_shape
    assert not {*ids(copy.variables)} & {*ids(original.variables)}
    assert [each.definition() for each in copy.events.all()] == [each.definition() for each in original.events.all()]
    assert [*copy.states.values("name", "data")] == [*original.states.values("name", "data")]
    assert admin.copy(original) == copy
    assert "deleted successfully" in admin.delete(copy)
    assert everything() == before


def test_a_configuration_in_use_says_why_it_stays(admin, course, student):
    copy = admin.copy(shipped())
    assignment = Assignment.objects.create(section=course.sections.get(), state=copy.states.first())
    assert "” of Development Economics" in admin.delete(copy)
    start_game(student, assignment)
    assert "has games" in admin.delete(copy, bulk=True)
    assert "engine’s default" in admin.delete(shipped())
    assert "install it again" in admin.delete(shipped("auction-1"))


def test_the_default_switches_and_rolls_back_leaving_games_and_assignments(admin, game):
    copy, assignments = admin.copy(shipped()), list(game.section.offerings.values())
    admin.client.get(url_of(copy, "default"))
    assert offered_by_a_new_course("village") == {shipped()}
    assert "Switch back to" in text_of(admin.client.post(url_of(copy, "default"), follow=True))
    for engine in engines():
        install(engine)
    call_command("loaddata", "village-1", verbosity=0)
    assert offered_by_a_new_course("village") == {copy}
    let_bot_play(game, "idle", turns=1)
    assert (game.turn, game.configuration, list(game.section.offerings.values())) == (1, shipped(), assignments)

    def act_on(*chosen):
        fields = {"action": "make_default", "_selected_action": [each.pk for each in chosen]}
        return text_of(admin.client.post(url_of(Configuration, "changelist"), fields))

    assert "An engine has one default" in act_on(copy, shipped())
    act_on(shipped())
    assert offered_by_a_new_course("village") == {shipped()}


def test_the_database_allows_one_default_for_an_engine(db):
    with pytest.raises(IntegrityError):
        Configuration.objects.filter(key="auction-1").update(is_default=True)


def test_a_configuration_whose_engine_is_gone_can_be_seen_and_deleted_only(admin):
    gone = admin.copy(shipped())
    Configuration.objects.filter(pk=gone.pk).update(engine_version=99)
    assert "village 99 (not installed)" in text_of(admin.client.get(url_of(Configuration, "changelist")))
    assert "There is no engine" in text_of(admin.client.post(url_of(gone, "default")))
    assert "There is no engine" in text_of(admin.client.post(url_of(gone, "copy"), {"name": "Again"}))
    assert "There is no engine" in admin.refused(gone.default_user_input, name="Other")
    assert "not installed" in admin.refused(gone.events.first(), message="Other")
    assert "deleted successfully" in admin.delete(gone)


def test_a_copy_moves_to_the_next_version_of_its_engine(admin):
    copy = admin.copy(shipped("auction-1"))
    assert "coefficients.fee, which is missing" in admin.refused(copy, engine_version=2)
    admin.save(copy, engine_version=2, coefficients=ids(copy.coefficients, variable("fee", "auction-2")))
    assert copy.states.get().data["coefficients"]["fee"] == 1000


def test_sections_play_configurations_and_engine_versions_side_by_side(admin, course, student, client_of):
    short = admin.copy(shipped("auction-1"), with_states=False)
    admin.save(variable("lots", "ours-copy"), default=1)
    games, client = [], client_of(student)
    for configuration in (shipped("auction-1"), shipped("auction-2"), short):
        section = CourseSection.objects.create(course=course, name=configuration.name)
        enrol(student, section)
        games.append(start_game(student, Assignment.objects.create(section=section, state=configuration.states.get())))
    for game in games:
        play_turn(game.states.get(), 0, {"bid": 0})
        assert client.get(game.get_absolute_url(), follow=True).status_code == 200
    assert [(variables_of(game)["profits"][0] < 0, game.finished) for game in games][1:] == [
        (True, False),
        (False, True),
    ]
    assert (variables_of(games[0])["profits"][0], games[0].finished) == (0, False)


@pytest.mark.parametrize(("action", "permission"), [("copy", "add"), ("default", "change")])
def test_copying_and_switching_need_their_permissions(client_of, client, teacher, action, permission):
    url, before = url_of(shipped("auction-2"), action), everything()
    for outsider in (client, client_of(teacher)):
        assert "/login/?next=" in outsider.post(url, {"name": "Mine"}).url
    teacher.is_staff = True
    teacher.save()
    assert (client_of(teacher).post(url, {"name": "Mine"}).status_code, everything()) == (403, before)
    teacher.user_permissions.add(Permission.objects.get(codename=f"{permission}_configuration"))
    assert client_of(teacher).get(url).status_code == 200
    assert client_of(teacher).get(url_of(Configuration(pk=10**30), action)).status_code == 404
