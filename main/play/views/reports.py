"""The report of each turn, and the list of them."""

from itertools import groupby, pairwise

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from main import access
from main.charts.figures import plays_whole_rounds
from main.configurations.rules import rules_of
from main.debrief.hindsight import hindsight_of
from main.debrief.stored import or_what_is_stored
from main.debrief.story import compared_turns, stand_in_note
from main.debrief.what_if import why_no_room, why_no_what_if
from main.matches.sequels import sequel_of
from main.playing import why_halted
from main.presentation import presenter_for
from main.presentation.notices import grouped
from main.reflections.terms import is_owed


@require_safe
@or_what_is_stored
def report(request: HttpRequest, game_id: int, turn: int) -> HttpResponse:
    game = access.visible_game(request, game_id)
    if not 0 < turn <= game.turn:
        raise Http404
    rules = rules_of(game.rulebook_id)
    engine, presenter = rules.engine, presenter_for(rules.engine, game)
    previous, state = compared_turns(game, turn, "series", "data", "report")
    before, after = engine.view(previous.data, game.seat), engine.view(state.data, game.seat)
    is_player, hides_nothing = game.player_id == request.user.pk, after == state.data and not game.match_id
    context = {
        "game": game,
        "engine": engine,
        "presenter": presenter,
        "is_player": is_player,
        "can_branch": is_player and not (why_no_room(game) if hides_nothing else why_no_what_if(game)),
        "halted": why_halted(access.current_state(game)) if game.original_id else "",
        "turn": turn,
        "sequel": sequel_of(game) if is_player and turn == game.turn else None,
        "owes_reflection": is_player and is_owed(game),
        "state": state,
        "stood_in": stand_in_note(state.moves) if game.match_id else "",
        "is_faculty": access.teaches(request, game),
        "round": engine.rounds(before) + 1,
        "last_round": engine.rounds(after),
        "result": presenter.scoring.shown(engine.result(state.data, game.seat), state.series),
        "most_points": presenter.scoring.most(after),
        "hindsight": hindsight_of(game, state) if turn == game.turn else [],
        "notices": grouped(presenter.corrected(state.report["notices"])),
        "board": presenter.board(rules, after),
        "report": presenter.report(rules, before, after),
    }
    return render(request, "games/report.html", context)


@require_safe
def history(request: HttpRequest, game_id: int) -> HttpResponse:
    game = access.visible_game(request, game_id)
    states = game.states.order_by("turn").values_list("turn", "rounds", "moves", "report", named=True)
    engine = rules_of(game.rulebook_id).engine
    presenter = presenter_for(engine, game)
    rows = []
    # The moves of one round share a row.
    for rounds_before, steps in groupby(pairwise(states), key=lambda step: step[0].rounds):
        played = [after for _before, after in steps]
        moves = [move for state in played for move in state.moves]
        if plays_whole_rounds(engine) and not moves and played[-1].rounds == rounds_before:
            continue  # The instructor ended the game.
        notices = grouped(presenter.corrected([notice for state in played for notice in state.report["notices"]]))
        rows.append(
            (rounds_before + 1, played[-1].rounds, [state.turn for state in played], notices, stand_in_note(moves))
        )
    context = {
        "game": game,
        "engine": engine,
        "is_player": game.player_id == request.user.pk,
        "rows": rows[::-1],
    }
    return render(request, "games/history.html", context)
