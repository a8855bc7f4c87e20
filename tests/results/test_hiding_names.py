"""The switch that keeps names off a projector, and the mask over what students wrote."""

import re

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from main.models import Reflection, RosterEntry
from main.people.students import remove_students
from main.results.name_mask import NameMask
from tests.helpers import begin, let_bot_play, text_of

TABS = ["class_games", "class_debrief", "reflections", "class_statistics", "class_high_scores", "exports"]
NAMES = [
    "Will Young",
    "Zoë O’Brien-Sørensen",
    "王小明",
    "秀英 李",
    "김민준",
    "प्रिया शर्मा",
    "Thế Nguyễn",
    "Petrov, Иван",
]
HANDLES = ["awa.diallo", "wb7", "k_t-9", "moussa.ba2@example.edu"]


@pytest.fixture
def get(as_teacher, course):
    return lambda route, query="": as_teacher.get(f"{reverse(route, args=[course.pk])}?{query}")


def enrolled(course, username, first_name, last_name):
    user = User.objects.create_user(username, first_name=first_name, last_name=last_name)
    user.groups.add(course.group)
    return user


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("I will farm while the young fish.", "I will farm while the young fish."),
        ("Will's plan, says will young.", "[name]'s plan, says [name] [name]."),
        ("zoe, ZOË, Zoe\u0308 and o'brien", "[name], [name], [name] and [name]"),
        ("sorensen; O'Brien-Sørensen", "[name]; [name]"),
        ("Ask awa.diallo. Or @Awa.Diallo, or awa.", "Ask [name]. Or @[name], or [name]."),
        ("wb7, k_t-9, moussa.ba2 and Moussa", "[name], [name], [name] and [name]"),
        ("zoe_young2 and WillYoung", "[name]_young2 and [name]"),
        ("我和王小明一起。小明说李秀英很好", "我和[name]一起。[name]说[name]很好"),
        ("我问了Zoe和a@example.org的人", "我问了[name]和[name]的人"),
        ("김민준은 민준이다", "[name]은 [name]이다"),
        ("प्रिया ने कहा", "[name] ने कहा"),
        ("the plan of thế and иван", "the plan of [name] and [name]"),
        ("Willing, away, 7 nets, 国王", "Willing, away, 7 nets, 国王"),
    ],
)
def test_what_the_mask_hides_and_leaves(written, shown):
    assert NameMask(NAMES, HANDLES).apply(written) == shown


@given(st.text(st.characters(exclude_characters="@")))
def test_any_text_around_a_name_is_safe(text):
    assert NameMask([], []).apply(text) == text
    assert " Zoë " not in NameMask(NAMES, HANDLES).apply(f"{text} Zoë {text}")


def test_removed_students_stay_hidden_and_an_author_keeps_an_ordinary_word(get, course):
    will, played, listed = (
        enrolled(course, *who) for who in [("wb", "Will", "Bell"), ("kb", "Kofi", "Boateng"), ("x1", "", "")]
    )
    begin(played, course)
    RosterEntry.objects.create(course=course, user=listed, username="x1", name="Imani Okafor")
    remove_students([played.pk, listed.pk], course)
    Reflection.objects.create(game=begin(will, course), text="I will farm like Kofi and imani. Will")
    assert "I will farm like [name] and [name]. [name]" in text_of(get("reflections", "names=hidden"))


@pytest.mark.parametrize("first", TABS)
def test_the_switch_holds_on_every_tab_until_it_is_unticked(get, course, game, first):
    let_bot_play(game, "steward", 1)
    Reflection.objects.create(game=game, text="Ada fished.")
    former = enrolled(course, "kboateng", "Kofi", "Boateng")
    begin(former, course)
    remove_students([former.pk], course)
    enrolled(course, "iokafor", "Imani", "Okafor")

    get(first, "names=shown&names=hidden")
    for tab in TABS:
        page = get(tab).content.decode()
        assert 'value="hidden" checked' in page
        assert not re.search(r"Ada\b|Mensah|Boateng|Okafor|\"/games/", page), tab
    assert "Mensah" in b"".join(get("export_turns").streaming_content).decode()

    get(first, "names=shown")
    assert all("Ada Mensah" in text_of(get(tab)) for tab in TABS)


def test_a_projected_page_stays_hidden_when_another_window_shows_names(get, as_teacher, game):
    let_bot_play(game, "steward", 1)
    source = re.search(r'data-source="(.*?)"', get("class_games", "names=hidden").content.decode())[1]
    assert "Mensah" in text_of(get("class_statistics", "names=shown"))
    assert "Mensah" not in text_of(as_teacher.get(source.replace("&amp;", "&")))


def test_hidden_students_are_not_in_the_order_of_their_names(get, course):
    students = [enrolled(course, f"s{number:02}", "", "") for number in range(12)]
    for student in students:
        begin(student, course)

    def order(names):
        return re.findall(r'id="student-(\d+)"', get("class_games", f"names={names}").content.decode())

    assert order("shown") == [str(student.pk) for student in students]
    assert order("hidden") == order("hidden") != order("shown")
