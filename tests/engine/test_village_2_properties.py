"""What holds in every game of version 2, however odd its valid starting state."""

import math
from random import Random

from engine.faults import Faults
from engine.logic import check_starting_state
from engine.registry import get_engine
from engine.table import Table
from tests.engine.test_village_properties import distinct, make_consistent, odd_value

ENGINE = get_engine("village@2")
SETTINGS = [variable for variable in (*ENGINE.variables, *ENGINE.coefficients) if variable.name not in ENGINE.transient]


def odd_state(random):
    state, oddness = ENGINE.default_state(), random.choice([0.05, 0.2, 0.5, 1])
    v, c = state["variables"], state["coefficients"]
    for variable in SETTINGS:
        if variable.name in ("people", "families") or variable.category == "Inventions" or random.random() < oddness:
            (v if variable.name in v else c)[variable.name] = odd_value(variable, random)
    for kind in ("custom_crops", "custom_fuels", "custom_equipment", "custom_projects"):
        for number, thing in enumerate(c[kind]):
            thing["name"], thing["effects"] = f"{kind} {number}", distinct(thing["effects"], "on")
            for effect in thing["effects"]:
                effect["factor"] = max(effect["factor"], 0.01 * (effect["on"] == "fuel_needed"))

    def some(names):
        return [name for name in names if random.random() < 0.4]

    equipment = ["boat", "oxen", "propane_stove", *(thing["name"] for thing in c["custom_equipment"])]
    projects = ["road", "clinic", "water_pump", *(thing["name"] for thing in c["custom_projects"])]
    v |= {"equipment": some(equipment), "built": some(projects), "subsidy_offers": some(projects)}
    v["fuel_store"] = [{"fuel": name, "lots": 1.5} for name in some(thing["name"] for thing in c["custom_fuels"])]
    c["subsidy_timetable"] = [{"project": name, "after": random.randrange(3)} for name in some(projects)]
    for disease in c["custom_diseases"]:
        disease["protections"] = some(equipment + projects)
    c["left_to_family"] = distinct(c["left_to_family"], "matter")
    if c["living_ceiling"] <= c["living_floor"]:
        c["living_floor"], c["living_ceiling"] = 600.0, 9000.0
    return make_consistent(state)


def test_play_is_legal_well_formed_and_repeatable():
    for seed in range(120):
        start = odd_state(random := Random(seed))
        assert check_starting_state(ENGINE, start) == {}, seed
        bots = [ENGINE.bots[random.choice(["idle", "random"])] for _seat in range(ENGINE.seats(start))]
        table, again = Table.begin(ENGINE, start, seed), Table.begin(ENGINE, start, seed)
        while not table.finished and table.steps < 3:
            seat = ENGINE.to_move(table.state)[-1]
            table.move_bot(seat, bots[seat])
            again.submit(**table.moves[-1])
            assert again.state == table.state, seed
            ENGINE.state_shape.clean(table.state, "", faults := Faults())
            assert faults == {}, seed
            assert all(map(math.isfinite, ENGINE.series(ENGINE.view(table.state, seat)).values())), seed
