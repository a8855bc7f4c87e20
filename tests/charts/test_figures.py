"""One figure has one source and one rounding, whichever page shows it."""

import html
import re
from itertools import pairwise

import pytest
from django.core.cache import cache
from django.urls import reverse

from engine.playback import play_back
from engine.registry import get_engine
from engine.table import Table
from main.access import current_state
from main.configurations.rules import rules_of
from main.debrief.paths import Point, paths_chart
from main.debrief.what_if import branch
from main.playing import play_turn
from main.results import contrast
from main.results.entries import Entry
from main.tournaments.replays import Replay
from tests.helpers import begin, csv_of, text_of

pytestmark = pytest.mark.debrief

AMOUNT = r"−?[\d,]*\.?\d+"
GAMES = {
    # A starting state, a bot, a series, and the words around that series' figure in a report.
    "village": ("village-1/one-class", "novice", "cash", f"Closing cash ({AMOUNT})"),
    "dilemma": ("dilemma-1/default", "random", "points", f"Score ({AMOUNT}) points"),
    "mod10": ("mod10-1/shuffled", "standard", "cards_in_deck", r"(\d+) cards? in the deck"),
    "risk": ("risk-1/short", "linear", "territories/Red", r"You (\d+) \d+ \d+ \d+"),
    "auction": ("auction-1/default", "random", "score", f"Score ({AMOUNT}) points"),
}


@pytest.fixture(autouse=True)
def _nothing_cached():
    cache.clear()


def amount(text):
    return float(text.replace(",", "").replace("−", "-"))


def rows_of(markup):
    """Each row of each table, as the text of its cells."""
    return [
        [
            " ".join(html.unescape(re.sub("<[^>]+>", " ", cell)).split())
            for cell in re.findall(r"(?s)<t[hd]\b[^>]*>(.*?)</t[hd]>", row)
        ]
        for row in re.findall(r"(?s)<tr.*?</tr>", markup)
    ]


def get(client, route, *ids, **query):
    response = client.get(reverse(route, args=ids), query)
    assert response.status_code == 200
    return response


def played_by(bot, player, course, key, seed=1, by_hand=False, **changes):
    """A whole game, in which the bot has the luck that it would have in a replay."""
    game = begin(player, course, key, seed, **changes)
    engine = game.configuration.engine
    while not game.finished:
        current = current_state(game)
        table = Table(engine, current.data, game.seed, current.steps)
        table.move_bot(0, engine.bots[bot])
        play_turn(current, game.turn, table.moves[0]["decisions"] | ({"skip": False} if by_hand else {}))
    return game


def closing_reports(client, game):
    """By round, the text of the report that the list of reports gives for it."""
    links = re.findall(r'history-row">\s*<a href="([^"]+)">[^<]*?(\d+)\s*</a>', get(client, "history", game.pk).text)
    return {int(at): text_of(client.get(url)) for url, at in reversed(links)}


def column(rows, name, by):
    """Of several rows for one round, the last stands for it."""
    return {int(row[by]): float(row[name]) for row in rows if row[name] and int(row[by])}


def points_by_round(rows, cell):
    """From rows that tell each round's gain."""
    total, totals = 0, {}
    for row in rows:
        total += amount(re.search(rf"({AMOUNT}) points?", row[cell].rpartition("Nothing new")[2])[1])
        totals[int(re.search(r"\d+$", row[0])[0])] = total
    return totals


def check_charts_and_files(as_student, as_teacher, game, values, name, expected):
    table = rows_of(get(as_student, "graphs", game.pk, y=name).text)
    assert {int(row[0]): amount(row[1]) for row in table[1:] if row[0] != "0"} == expected
    in_file = csv_of(get(as_student, "graph_csv", game.pk, y=name))
    assert column(in_file, table[0][1], game.configuration.engine.round_name) == expected
    own = [row for row in values if row["variable"] == name and row["kind"] in ("score", "result")]
    assert column(own, "value", "round").items() >= expected.items()
    page = get(as_teacher, "class_debrief", game.course_id, series=name, state=game.starting_state_id).text
    medians = rows_of(page.partition("Median</th>")[2].partition("</table>")[0])
    assert {int(row[0]): amount(row[3]) for row in medians if row[0] != "0"} == expected


def test_every_page_gives_the_same_wellbeing_for_the_same_season(as_student, as_teacher, student, course):
    """The village's version 2 shows its well-being until the end, where other games show their score."""
    game = played_by("novice", student, course, "village-2/default", coefficients={"game_length": 8})
    reports = closing_reports(as_student, game)

    def in_reports(pattern):
        return {at: amount(re.search(pattern, text)[1]) for at, text in reports.items()}

    figures = {
        "wellbeing": in_reports(r"Well-being (?:\d+ )?(\d+) 100 The family’s living"),
        "wellbeing_livelihood": in_reports(r"Livelihood (?:\d+ )?(\d+) 45 Schooling"),
        "living": in_reports(f"Living ({AMOUNT})"),
        "cash": in_reports(f"Closing cash ({AMOUNT})"),
        "wood_taken": in_reports(f"Cut by the village −({AMOUNT})"),
    }
    values = csv_of(get(as_teacher, "export_turns", course.pk, layout="values", state=game.starting_state_id))
    for name, expected in figures.items():
        assert len(set(expected.values())) > 1
        check_charts_and_files(as_student, as_teacher, game, values, name, expected)

    on_the_board = in_reports(r"Well-being (\d+) of 100"), in_reports(r"Livelihood (\d+) ?/45")
    assert on_the_board == (figures["wellbeing"], figures["wellbeing_livelihood"])
    story = rows_of(get(as_student, "debrief", game.pk).text.partition("Decisions beside results")[2])[1:]
    for label, name in (("Well-being", "wellbeing"), ("Cash", "cash")):
        assert [amount(re.search(f"{label} ({AMOUNT})", row[2])[1]) for row in story] == list(figures[name].values())
    assert round(game.score) == figures["wellbeing"][8]


@pytest.mark.parametrize("engine_key", GAMES)
def test_every_page_gives_the_same_figure_for_the_same_round(as_student, as_teacher, student, course, engine_key):
    key, bot, series, in_report = GAMES[engine_key]
    game = played_by(bot, student, course, key)
    engine, first = game.configuration.engine, game.states.get(turn=0)
    reports = closing_reports(as_student, game)
    scores = {at: amount(re.findall(f"Score ({AMOUNT}) points", text)[-1]) for at, text in reports.items()}
    figures = {at: amount(re.findall(in_report, text)[-1]) for at, text in reports.items()}
    assert len(set(figures.values())) > 1

    cohort = {"state": game.starting_state_id}
    values = csv_of(get(as_teacher, "export_turns", course.pk, layout="values", **cohort))
    turns = csv_of(get(as_teacher, "export_turns", course.pk, **cohort))
    assert column(turns, "score", "round").items() >= scores.items()
    for name, expected in {"score": scores, series: figures}.items():
        check_charts_and_files(as_student, as_teacher, game, values, name, expected)

    story = rows_of(get(as_student, "debrief", game.pk).text.partition("Decisions beside results")[2])[1:]
    assert {at: first.score + gained for at, gained in points_by_round(story, 2).items()} == scores
    if engine_key == "village":
        assert [amount(re.search(f"Cash ({AMOUNT})", row[2])[1]) for row in story] == list(figures.values())

    path = list(map(Point._make, game.states.order_by("turn").values_list(*Point._fields)))
    [line] = paths_chart(rules_of(game.rulebook_id), {"You": path}, False).panels[0].lines
    assert dict(zip(line.xs[1:], line.ys[1:], strict=True)) == scores

    game.is_practice = True
    game.save()
    what_if = branch(game, 1)
    for state in game.states.filter(turn__gt=0).order_by("turn"):
        play_turn(current_state(what_if), what_if.turn, state.moves[0]["decisions"])
        if state.rounds in list(scores)[1::3] and state.rounds > game.states.get(turn=state.turn - 1).rounds:
            [row] = [row for row in rows_of(get(as_student, "compare", what_if.pk).text) if row[0] == "Score"]
            assert list(map(amount, row[1:])) == [scores[state.rounds], scores[state.rounds], 0]

    if not engine.duel:  # A duel is between two entries, and is not the game that a student plays.
        start = first.begun_from
        bots = [engine.bots[bot], *(engine.opponent(first.data, seat) for seat in range(1, engine.seats(first.data)))]
        replayed = {at: row[0].score for at, row in enumerate(play_back(engine, start, bots, game.seed), 1) if row[0]}
        assert max(replayed) == game.rounds
        assert {at: replayed[at] for at in scores} == scores


def test_risks_graph_begins_with_the_deal_and_shows_losses_to_the_bots(as_student, student, course):
    game = played_by("linear", student, course, "risk-1/short")
    held = column(csv_of(get(as_student, "graph_csv", game.pk)), "Territories: Red (territories)", "Turn")
    assert list(held.items())[:2] == [(3, 10), (6, 7)]
    assert csv_of(get(as_student, "graph_csv", game.pk))[0]["Territories: Red (territories)"] == "14"
    assert [game.states.filter(rounds=at).latest("turn").series["territories/Red"] for at in (0, 3)] == [16, 13]


def test_a_class_median_keeps_a_game_between_two_of_its_reports(as_teacher, student, classmate, course):
    games = [
        played_by("standard", one, course, "mod10-1/shuffled", seed) for seed, one in enumerate((student, classmate))
    ]
    page = get(as_teacher, "class_debrief", course.pk, series="cards_in_deck").text
    counts = {int(row[0]): int(row[1]) for row in rows_of(page.partition("Median</th>")[2].partition("</table>")[0])}
    assert counts == {at: sum(at <= game.rounds for game in games) for at in counts}
    assert len(counts) > 4


def test_the_first_rounds_decisions_leave_out_the_moves_of_the_next(student, course):
    game = begin(student, course, "risk-1/short")
    for move in ("spread", "end_attacks", "end_turn", "spread"):
        play_turn(current_state(game), game.turn, {"move": move})
    entry = Entry("", *(getattr(game, name) for name in Entry._fields[1:]))
    [habits] = contrast._habits(get_engine("risk"), [entry], 3)
    assert habits[("Move", "spread"), "% of turns"] == pytest.approx(100 / 3)


def test_cash_is_rounded_down_everywhere(as_student, student, course):
    game = begin(student, course, variables={"cash": 3104.74705})
    assert "Cash 3,104 CFA" in text_of(as_student.get(game.get_absolute_url()))
    assert rows_of(get(as_student, "graphs", game.pk, y="cash").text)[1][:2] == ["0", "3,104"]
    assert csv_of(get(as_student, "graph_csv", game.pk, y="cash"))[0]["Cash (CFA)"] == "3104"


def test_health_ends_at_0_whatever_the_cause_of_death(as_student, as_teacher, student, course):
    people = [{**person, "age": 25} for person in get_engine("village").default_state()["variables"]["people"]]
    game = begin(student, course, variables={"people": people}, coefficients={"childbirth_risk": 100})
    for decisions in ({"try_for_child": True}, {}, {}):
        play_turn(current_state(game), game.turn, decisions)
    report = text_of(get(as_student, "report", game.pk, 2))
    assert re.search(r"Fatou died from childbirth At the start .*?Death −\d+ At the end 0 ", report)
    health = [row["Health: Fatou (health points)"] for row in csv_of(get(as_student, "graph_csv", game.pk))]
    assert health[2:] == ["0", ""]
    page = get(as_teacher, "class_debrief", course.pk, series="health/Fatou", state=game.starting_state_id)
    assert "Season 2: 0, in the 1 game that got that far" in text_of(page)


@pytest.mark.parametrize(
    ("key", "bot", "seed", "mark"),
    [("risk-1/short", "champion", 1, "Red took"), ("mod10-1/winnable", "standard", 1, "cleared")],
)
def test_a_mark_made_in_mid_round_is_in_the_timeline_and_the_graph(as_student, student, course, key, bot, seed, mark):
    game = played_by(bot, student, course, key, seed, by_hand=key.startswith("mod10"))
    states = list(game.states.order_by("turn"))
    made = {
        (after.rounds + 1, text)
        for before, after in pairwise(states)
        for _kind, text in after.marks
        if after.rounds == before.rounds and mark in text
    }
    assert made
    timeline = text_of(get(as_student, "debrief", game.pk)).partition("Timeline")[2].partition("Reflection")[0]
    graphed = {int(row["Turn"]): row["What happened"] for row in csv_of(get(as_student, "graph_csv", game.pk))}
    for at, text in made:
        assert re.search(rf"Turns? {at}\b((?!Turn).)*{text}", timeline)
        assert text in graphed[min(end for end in graphed if end >= at)]


def test_a_replay_counts_the_turns_of_a_skip_and_tells_every_pile_cleared():
    engine = get_engine("mod10")
    winnable = engine.starting_state(next(one for one in engine.scenarios if one.key == "winnable"))
    for seed in range(12):
        for start in (winnable, engine.default_state()):
            bots = [engine.bots["standard"], engine.bots["random"]]
            replay = Replay([], play_back(engine, start, bots, seed))
            for side, bot in enumerate(bots):
                table = Table.begin(engine, start, seed)
                table.play_out(lambda _state, _seat, bot=bot: bot)
                variables, plays = table.state["variables"], replay.plays(side)
                assert replay.rounds[variables["turns"] - 1][side] is plays[-1]
                assert (
                    sum(note.startswith("Pile") for play in plays for note in play.notes) == variables["piles_cleared"]
                )
                assert sum(len(play.decisions) for play in plays) == len(table.moves)
            assert replay.has_skips


def test_risks_ending_tells_the_students_turns_from_everyones(as_student, student, course):
    game = played_by("champion", student, course, "risk-1/short")
    text = text_of(get(as_student, "report", game.pk, game.turn))
    assert "You played 7 turns. Counting every player’s, the game lasted 19 turns." in text
    assert (len(closing_reports(as_student, game)), game.rounds, "won after" in text) == (7, 19, False)
    assert "Turns in all: 19." in text_of(get(as_student, "debrief", game.pk))


def test_a_score_that_stopped_at_0_is_not_called_mere_rounding(as_student, student, course):
    game = begin(student, course)
    for decisions in ({"borrow": 30_000}, {"hours_water": 0}):
        play_turn(current_state(game), game.turn, decisions)
    assert game.score == 0
    for page in (get(as_student, "report", game.pk, 2), get(as_student, "debrief", game.pk)):
        assert re.search(r"Rounding, or stopping at 0 \d\d,\d{3} Score 0", text_of(page))


@pytest.mark.parametrize("borrowed", [2000, 30_000])
def test_a_comparison_leaves_out_a_loan_that_only_the_finished_game_was_charged(as_student, student, course, borrowed):
    game = begin(student, course)
    for decisions in ({"borrow": borrowed}, {"hours_water": 0}):
        play_turn(current_state(game), game.turn, decisions)
    what_if = branch(game, 2)
    play_turn(current_state(what_if), 1, {})
    free = begin(student, course, coefficients={"score_per_unpaid_loan": 0.0})
    for decisions in ({"borrow": borrowed}, {"hours_water": 0}):
        play_turn(current_state(free), free.turn, decisions)
    assert (game.ending, what_if.ending, game.score < free.score) == ("died", "", True)

    page = get(as_student, "compare", what_if.pk)
    lead = amount(re.search(f"The what-if is ({AMOUNT}) points ahead", text_of(page))[1])
    assert lead == pytest.approx(what_if.score - free.score, abs=1)
    rows = {row[0]: list(map(amount, row[1:3])) for row in rows_of(page.text) if row[0] in ("Score", "Like for like")}
    assert rows == {"Score": [game.score, what_if.score], "Like for like": [what_if.score - lead, what_if.score]}


def test_a_comparison_pairs_moves_by_their_turns_when_one_path_skips(as_student, student, course):
    game = played_by("standard", student, course, "mod10-1/shuffled", by_hand=True)
    what_if = branch(game, 1)
    play_turn(current_state(what_if), 0, {"move": "auto", "skip": True})
    assert what_if.rounds > 2
    text = text_of(get(as_student, "compare", what_if.pk))
    assert f"The score after turn {what_if.rounds}," in text
    assert text.count("Played with the move above") == what_if.rounds - 1
