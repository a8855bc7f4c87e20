"""The demo's graded assignment: a rule, and a few of the bots' reflections, some of them marked."""

from main import demo
from main.models import Assignment, Game, Reflection
from main.presentation import presenter_for

WEIGHTS = {"taking_part": 50, "goal": 15, "score": 25, "reflection": 10}
# Each with its mark and the marker's comment. Bots cannot reflect, so these only show how marking works.
REFLECTIONS = (
    (
        "I kept to one plan from the first turn to the last, and never asked what else I could do.",
        6,
        "Try a what-if: which one decision would you change first?",
    ),
    (
        "What I spent early paid for itself later, so next time I would invest sooner and keep less in hand.",
        9,
        "A clear argument. A figure from your graphs would complete it.",
    ),
    (
        "Luck mattered less than I expected. The bad turns hurt only when I had kept nothing in reserve.",
        10,
        "You tell luck from judgement well.",
    ),
    ("I played the game.", 3, "Say what you decided, and what came of it."),
    (
        "I looked only one turn ahead. The trouble that I met at the end had been building from the start.",
        8,
        "Good. At which turn could you first have seen it?",
    ),
    ("I changed my plan too often to learn what any of the changes did.", None, ""),
    ("I left some decisions untouched for the whole game, and they turned out to matter most.", None, ""),
    ("I would set something aside in the good turns, instead of counting on the next being good too.", None, ""),
)


def install(assignment: Assignment, games: list[Game]) -> None:
    """`games` are those that the bots have finished. An assignment that has a rule is left as it is."""
    if assignment.rule:
        return
    goals = presenter_for(assignment.state.configuration.engine).grading.goals[:1]
    parts = [
        {"kind": "taking_part", "weight": WEIGHTS["taking_part"]},
        *(goal.as_part(WEIGHTS["goal"]) for goal in goals),
        {"kind": "score", "weight": WEIGHTS["score"], "against": "bots"},
        {"kind": "reflection", "weight": WEIGHTS["reflection"]},
    ]
    Assignment.objects.filter(pk=assignment.pk).update(rule={"attempt": "best", "parts": parts})
    marker = demo.accounts().filter(username=demo.username("instructor")).first()
    for game, (text, points, comment) in zip(games, REFLECTIONS, strict=False):
        Reflection.objects.create(game=game, text=f"(A sample, written for the demo.) {text}")
        if points is not None:
            assignment.marks.create(student=game.player, points=points, comment=comment, made_by=marker)
