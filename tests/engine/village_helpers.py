"""Short ways to set up a village and play a season of it."""

from engine.logic import IllegalDecision, Turn, default_state


class FixedLuck:
    """The draws given, and otherwise the middle of the range: average weather, and no illness for the healthy."""

    def __init__(self, draws=None):
        self.draws = draws or {}

    def draw(self, name, n):
        return self.draws.get(name, n // 2)


def person(name, age, role="child", **changes):
    return {**default_state("village")["variables"]["people"][0], "name": name, "age": age, "role": role, **changes}


def village(**changes):
    """The default state, with these variables and coefficients changed."""
    state = default_state("village")
    for name, value in changes.items():
        part = state["variables" if name in state["variables"] else "coefficients"]
        assert name in part, name
        part[name] = value
    return state


def play(state, decisions=None, draws=None):
    return Turn("village", state, decisions or {}, FixedLuck(draws)).go()


def after(state, decisions=None, draws=None):
    return play(state, decisions, draws).state["variables"]


def refusal(state, decisions):
    """The messages by field. Empty if the decisions are legal."""
    try:
        Turn("village", state, decisions, FixedLuck()).go()
    except IllegalDecision as refused:
        return refused.errors
    return {}


def orders(**quantities):
    return [{"item": item, "quantity": quantity} for item, quantity in quantities.items()]


def plan(name, **wishes):
    return {"family_plan": [{"name": name, **wishes}]}


FATHER = person("Kodjo", 30, "father")
MOTHER = person("Fatou", 30, "mother", gender="female")
