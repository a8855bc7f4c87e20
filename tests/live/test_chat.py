from datetime import timedelta

import pytest
from django.db.models import F

from main.live import chat
from main.matches import clock
from main.models import ChatLine, Room
from tests.helpers import address, text_of
from tests.live.seats import BY_SCRIPT, Student
from tests.matches import rooms


@pytest.fixture
def room(db):
    return rooms.playing(4, "dilemma-1/default", table_size=2, has_chat=True)


@pytest.fixture
def ada(room, client_of):
    return Student(client_of, rooms.games(room)[0])


def say(student, text, **options):
    return student.client.post(student.address("table_chat"), {"text": text}, **options)


def test_a_line_is_plain_text_for_its_own_table_and_the_faculty(room, ada, client_of):
    partner, stranger = (Student(client_of, game) for game in rooms.games(room)[1:3])
    own = text_of(say(ada, " <b>trust</b>\n me ", follow=True))
    assert "You: <b>trust</b> me" in own
    assert "Your instructors can read every message, with your name." in own
    for heard in (partner.page(), partner.client.get(partner.address("table_chat"), **BY_SCRIPT)):
        assert "Player 1: <b>trust</b> me" in text_of(heard)
        assert ada.game.player.username not in heard.text
    assert "trust</b>" not in text_of(stranger.page())
    record = text_of(client_of(room.host).get(address("room_chat", room)))
    assert f"Table 1 {ada.game.player.username} (Player 1)" in record
    assert "<b>trust</b> me" in record


@pytest.mark.parametrize(
    ("text", "words"), [(" ", "Type a message first."), ("x" * 301, "may have 300 characters, and this one has 301.")]
)
def test_a_refused_line_is_kept(ada, text, words):
    refused = say(ada, text)
    assert (refused.status_code, ChatLine.objects.count()) == (422, 0)
    assert words in text_of(refused)
    assert f'value="{text}"' in refused.text


def test_a_line_that_is_sent_twice_is_said_once(ada):
    assert [say(ada, "x" * 300).status_code for _ in range(2)] == [302, 302]
    assert ChatLine.objects.count() == 1


def test_the_rate_and_the_number_are_limited(ada):
    for number in range(chat.MOST_LINES_A_MINUTE):
        chat.say(ada.game, str(number))
    assert "You can send 10 messages a minute." in text_of(say(ada, "more", **BY_SCRIPT))
    ChatLine.objects.bulk_create(ChatLine(match_id=ada.game.match_id, game=ada.game, text="old") for _ in range(189))
    ChatLine.objects.update(sent=F("sent") - timedelta(seconds=61))
    assert say(ada, "the last", **BY_SCRIPT).status_code == 200
    assert "You have sent 200 messages" in text_of(say(ada, "one too many", **BY_SCRIPT))


@pytest.mark.parametrize("close", [clock.end, lambda room: Room.objects.update(has_chat=False)])
def test_a_closed_chat_takes_nothing(room, ada, close):
    close(room)
    assert "The chat is closed, so that was not sent." in text_of(say(ada, "hello"))
    assert "Table chat" not in text_of(ada.page(follow=True))
    assert not ChatLine.objects.exists()


def test_a_game_played_alone_has_no_table(client_of, game):
    alone = Student(client_of, game)
    assert say(alone, "hello").status_code == alone.client.post(alone.address("come_back")).status_code == 404
