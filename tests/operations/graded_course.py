"""The frozen site's second course, which is graded, played live and linked to an LMS.

Import it only once Django is set up.
"""

from datetime import UTC, datetime

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.contrib.auth.models import User
from django.utils import timezone

from engine.events import Event
from main.accounts.merging import Joining, join
from main.assignments.decisions import DecisionSets
from main.grading.grades import grades_of
from main.grading.rooms import assignment_of
from main.live import chat
from main.lti import outbox
from main.matches import clock, seating
from main.models import Assignment, CampusIdentity, DistinctPair, FixedZone, LmsKey, LmsPlatform, LmsScore, State
from main.models.courses import create_course
from main.operations.archiving import archive
from main.people.assistants import add_assistant
from main.people.enrolment import enrol
from main.people.second_accounts import accounts_in
from main.reflections.answers import Answer, store
from main.reflections.questions import checked_questions
from main.teaching.events import put_events
from tests.grading import graded
from tests.helpers import PASSWORD
from tests.matches import rooms

# So far ahead that the frozen games can always be played on.
CLOSES = datetime(2990, 1, 31, 23, 59, tzinfo=UTC)
LMS = "https://lms.invalid"


def fill_graded_course(teacher):
    """Returns its assignments: the homework, and the graded room's."""
    course = create_course("Global Health")
    teacher.groups.add(course.group, course.faculty_group)
    tuesday = course.sections.create(name="Tuesday", roster_names=["001"])
    names = ("ama", "bo", "chidi", "dana", "bo-again", "assistant", "invited")
    ama, bo, chidi, dana, second, assistant, invited = (User.objects.create_user(n, password=PASSWORD) for n in names)
    for student in (ama, bo, chidi, dana, second):
        enrol(student, tuesday if student in (ama, chidi) else course.sections.get(is_default=True))
    add_assistant(course, assistant, [tuesday])
    course.invitations.create(user=invited, as_assistant=True, assisted_sections=[tuesday.pk])
    FixedZone.objects.create(user=ama, name="Africa/Accra")
    CampusIdentity.objects.create(user=dana, name="dana").placements.create(course=course, as_faculty=False)
    course.affiliations.create(name="health-101-001", section=tuesday)
    archive(create_course("Last term"))
    DistinctPair.objects.create(course=course, first=ama, second=dana)

    homework = set_homework(course, teacher, tuesday, chidi, dana)
    game = graded.play(ama, homework)
    graded.play(second, homework, "novice")
    graded.play(chidi, homework, turns=1)
    accounts = accounts_in(course)
    join(Joining(course, accounts[bo.pk], accounts[second.pk]), teacher)
    store(game, [Answer(one["key"], one["text"], "We bought nets.") for one in homework.questions])
    homework.marks.create(student=ama, points=8, comment="Well argued.", made_by=assistant)
    homework.overrides.create(student=bo, share=0.75, note="The site was down.", made_by=teacher)

    live = play_rooms(course, teacher, [ama, bo, chidi])
    link_lms(course, homework, ama)
    return homework, live


def set_homework(course, teacher, section, late, excused):
    state = graded.state_of(course, game_length=3)
    sets = DecisionSets(state.configuration)
    homework = graded.homework(
        course,
        *(graded.TAKING_PART, graded.goal("after.cash > 100"), graded.BOTS, graded.RANK, graded.REFLECTION),
        state=state,
        briefing="Keep **everyone** well.",
        closes=CLOSES,
        attempts=2,
        shared_luck=True,
        questions=checked_questions(["What did you try?", "What came of it?"]),
        out_of=20,
        grades_released=timezone.now(),
    )
    fewer = {"user_input": sets.with_just(set(sets.variables) - {"hours_business"}), "deciders": {"school": "1"}}
    Assignment.objects.create(section=homework.section, state=state, title="Fewer decisions", **fewer)
    arm = graded.state_of(course, variables={"cash": 9000}, game_length=3)
    State.objects.filter(pk=arm.pk).update(name="With cash")
    homework.other_states.add(arm)
    homework.exceptions.create(section=section, closes=CLOSES.replace(month=3), made_by=teacher)
    homework.exceptions.create(student=late, closes=CLOSES.replace(month=5), attempts=3, note="Ill", made_by=teacher)
    homework.exceptions.create(student=excused, is_excused=True, made_by=teacher)
    put_events(
        course, state.configuration, [(Event("Savings", "after.cash > 0", "{after.cash}", "good", "family"), True)]
    )
    return homework


def play_rooms(course, teacher, students):
    """One that has ended and is graded, and one in which a plan waits for the rest of its table."""
    for name in ("Ended", "Under way"):
        lake = State.objects.get(key="village-2/shared-lake")
        room = seating.new_room(teacher, course, lake, name=name, table_size=4, house_bots=["greedy"], has_chat=True)
        room.save()
        for student in students:
            seating.enter(room, student)
        seating.begin(room)
        games = rooms.games(room)
        chat.say(games[0], "Let us fish less.")
        clock.set_switches(room, {"commons_rule": "quota"})
        for game in games:
            rooms.decide(game)
        if name == "Ended":
            clock.end(room)
            assignment = graded.grade_by(assignment_of(room), graded.TAKING_PART, graded.marks(0, 1000))
            grades_of(assignment)
        else:
            rooms.decide(games[0])
    return assignment


def link_lms(course, homework, student):
    """No private key is stored: the site makes one when it first needs it."""
    public = rsa.generate_private_key(65537, 2048).public_key()
    pem = public.public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo).decode()
    LmsKey.objects.create(public_pem=pem, is_current=False, published_until=CLOSES)
    urls = {f"{name}_url": f"{LMS}/{name}" for name in ("auth", "token", "keys")}
    platform = LmsPlatform.objects.create(name="Our LMS", issuer=LMS, client_id="1", deployment_ids="1", **urls)
    linked = platform.courses.create(
        deployment_id="1", context_id="health", course=course, title="Health 101", line_items_url=f"{LMS}/columns"
    )
    identity = platform.identities.create(subject="ama-in-the-lms", user=student)
    linked.members.create(identity=identity, role="student", section_name="Tuesday", section=student.sections.get())
    linked.copied_links.create(kind="assignment", named_id=9000, own_id=homework.pk)
    sent = linked.assignments.create(assignment=homework)
    sent.columns.create(url=f"{LMS}/columns/1", link_id="link-1")
    outbox.collect(sent)
    assert LmsScore.objects.get().points
