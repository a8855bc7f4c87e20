"""What holds in every game of the village, however odd its valid starting state."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.faults import Faults
from engine.logic import SeededLuck, Turn, check_starting_state
from engine.village import Village
from tests.engine.village_helpers import village

ENGINE = Village()
SEASONS = 4
SETTINGS = [
    variable
    for variable in (*ENGINE.variables, *ENGINE.coefficients)
    if variable.category not in ("Results", "Decisions for one season") and variable.name != "score_parts"
]


def odd_value(variable, random):
    """A value within the variable's own bounds, often at one of them."""
    if variable.choices or variable.type == "bool":
        return random.choice(variable.choices or (False, True))
    if variable.type == "str":
        return random.choice(["Awa", "Damba", "Child 1", "Yao#2", "100%", "é/ß"])
    if variable.type == "dict":
        return {part.name: odd_value(part, random) for part in variable.attributes}
    if variable.type == "list":
        return [odd_value(variable.listof, random) for _ in range(variable.min_length or random.randrange(7))]
    low, high = 5e-324 if variable.above == 0 else variable.minimum or 0, variable.maximum or 1e15
    value = random.choice([low, high, random.uniform(0, 45), (variable.default or 1) * random.uniform(0, 3)])
    return (int if variable.type == "int" else float)(min(high, max(low, value)))


def distinct(entries, key=None):
    return list({entry[key] if key else entry: entry for entry in entries}.values())


def make_consistent(state):
    """Meet the rules that tie one value to another."""
    v, c = state["variables"], state["coefficients"]
    v["people"], parents = distinct(v["people"], "name") or village()["variables"]["people"], set()
    for member in v["people"]:
        member["role"] = "child" if member["role"] in parents else member["role"]
        parents.add(member["role"])
        member["age"], member["education"] = min(member["age"], 9999), min(member["education"], 9999)
        member["pregnant"] &= member["role"] == "mother" and member["age"] >= 15
    v["year"], v["seasons_played"] = min(v["year"], 9999), min(v["seasons_played"], c["game_length"] - 1)
    v["cash"], v["village_infected"] = (
        max(v["cash"], -c["debt_limit"]),
        min(v["village_infected"], v["village_population"]),
    )
    for name in ("equipment", "built", "subsidy_offers"):
        v[name] = distinct(v[name])
    for name, key in (("market", "item"), ("projects", "project"), ("custom_diseases", "name")):
        c[name] = distinct(c[name], key)
    for entry in c["market"]:
        entry["resale"] = min(entry["resale"], entry["price"] * min(1, c["road_price_factor"]))
    return state


@st.composite
def odd_states(draw):
    random, oddness = draw(st.randoms(use_true_random=True)), draw(st.sampled_from([0.05, 0.2, 0.5, 1]))
    changes = {
        variable.name: odd_value(variable, random)
        for variable in SETTINGS
        if variable.name == "people" or random.random() < oddness
    }
    return make_consistent(village(**changes))


@settings(max_examples=300, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(state=odd_states(), seed=st.integers(0, 2**32), bot=st.sampled_from(["idle", "random"]))
def test_play_is_legal_well_formed_and_repeatable(state, seed, bot):
    assert check_starting_state(ENGINE, state) == {}
    for step in range(SEASONS):
        luck = SeededLuck(seed, step)
        outcome = Turn(ENGINE, state, ENGINE.bots[bot](state, 0, SeededLuck(seed + 1, step)), luck).go()
        assert Turn(ENGINE, state, outcome.decisions, luck).go() == outcome

        state, faults = outcome.state, Faults()
        assert ENGINE.state_shape.clean(state, "", faults) == state
        assert faults == {}
        assert ENGINE.ending(state, 0) != "debt"
        if outcome.finished:
            break
