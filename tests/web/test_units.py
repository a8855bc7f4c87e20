"""No page says "1 hours", in games where as much as possible is 1."""

import re

import pytest
from django.urls import reverse

from tests.helpers import begin, let_bot_play

VILLAGE = (
    "game_length plots net_lifetime loan_term hours_pregnant hours_primary_school health_lost_to_illness wood_per_hour"
    " water_needed score_per_purchase score_per_unpaid_loan"
)
ONES = {
    "village-1/default": dict.fromkeys(VILLAGE.split(), 1),
    "dilemma-1/default": {"turns": 1},
    "mod10-1/winnable": {"points_per_pile": 1, "turn_limit": 10},
    "risk-1/duel": {"turn_limit": 1},
}
NOUNS = "armies|cards|games|hours|litres|matches|nets|parts|people|piles|plots|points|seasons|territories|tonnes|turns"
ONE_WITH_A_PLURAL = re.compile(rf".{{0,30}}(?<![\d.,–])1 (?:health )?(?:{NOUNS})\b.{{0,30}}")


def lines_of(page):
    """A formula's line may end in 1, and the next begin with a plural."""
    lines = re.split(r"</(?:div|p|li|td)>", page.text)
    return "\n".join(" ".join(re.sub(r"<[^>]+>", " ", line).split()) for line in lines)


@pytest.mark.parametrize("key", ONES)
def test_one_takes_the_singular(as_student, student, course, key):
    game = begin(student, course, key, coefficients=ONES[key])
    pages = [as_student.get(game.get_absolute_url())]
    let_bot_play(game, game.configuration.engine.ladder[1])
    for route in ("game", "history", "debrief", "game_equations"):
        pages.append(as_student.get(reverse(route, args=[game.pk]), follow=True))
    pages.append(as_student.get(reverse("my_games", args=[course.pk])))
    assert {page.status_code for page in pages} == {200}
    assert [wrong for page in pages for wrong in ONE_WITH_A_PLURAL.findall(lines_of(page))] == []
