from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import pytest

from engine.village.v2.inventions import Icon
from main.presentation.village.scene import BUILDS, compose_scene, portrait_of

SPRITES = Path(__file__).parents[2] / "static" / "village"
PROJECTS = ["road", "electricity", "latrines", "water_pump", "irrigation", "clinic", "school_meals"]
EQUIPMENT = ["improved_stove", "propane_stove", "boat", "dragnet", "oxen"]


def person(name="Kodjo", **changes):
    traits = {"role": "child", "gender": "male", "age": 30, "health": 100.0, "pregnant": False, "schooling": "none"}
    return {"name": name, "illnesses": [], **traits, **changes}


def scene(plots=4, invent=None, **changes):
    variables = {
        **dict.fromkeys(["seasons_played", "rainfall", "cotton_plots", "propane", "business_capital"], 0),
        **{"people": [person()], "equipment": [], "bednet_ages": [], "built": [], "fish_stock": 100, "wood_stock": 100},
        **changes,
    }
    coefficients = {"plots": plots, "fish_capacity": 100, "forest_capacity": 100, "average_rainfall": 900}
    return compose_scene(variables, coefficients | (invent or {}))


def symbols(picture):
    return [piece.symbol for piece in picture.pieces]


def ids_in(sprite):
    return {symbol.get("id") for symbol in ElementTree.parse(SPRITES / sprite).getroot()}


@pytest.mark.parametrize(
    "change",
    [
        *({"built": [project]} for project in PROJECTS),
        *({"equipment": [item]} for item in EQUIPMENT),
        *({"business_capital": capital} for capital in (1, 100_000, 1_000_000)),
        {"bednet_ages": [0]},
        {"propane": 2.5},
        {"cotton_plots": 1},
        {"epidemic": True},
        {"departed": [{"name": "Awa"}]},
        {"seasons_played": 1, "drought": True},
    ],
    ids=str,
)
def test_each_change_is_drawn_and_described(change):
    changed = scene(**change)
    assert set(symbols(changed)) - set(symbols(scene()))
    assert set(symbols(changed)) <= ids_in("art.svg")
    assert changed.description != scene().description


@pytest.mark.parametrize(("stock", "fish", "stumps"), [(150, 8, 0), (50, 4, 6), (1, 1, 11), (0, 0, 12)])
def test_levels_follow_stocks(stock, fish, stumps):
    picture = scene(fish_stock=stock, wood_stock=stock)
    assert (symbols(picture).count("fish"), symbols(picture).count("stump")) == (fish, stumps)
    assert picture.lake_label == f"Fish {min(stock, 100)}%"


@pytest.mark.parametrize(("rainfall", "weather"), [(400, "light"), (900, "ordinary"), (1700, "heavy")])
def test_the_sky_shows_rain_once_it_has_been_measured(rainfall, weather):
    assert scene(rainfall=rainfall, seasons_played=1).weather == weather
    assert scene(rainfall=rainfall).weather == "fair"


@pytest.mark.parametrize(("plots", "cotton", "drawn"), [(1, 1, (0, 1)), (100, 50, (3, 3)), (100, 1, (5, 1))])
def test_plots_keep_their_proportion(plots, cotton, drawn):
    shown = symbols(scene(plots=plots, cotton_plots=cotton))
    assert tuple(sum(crop in symbol for symbol in shown) for crop in ("maize", "cotton")) == drawn


@pytest.mark.parametrize("size", [0, 1, 5, 6, 7, 12, 60])
def test_families_fit(size):
    picture = scene(people=[person(f"A very long name {number}") for number in range(size)])
    assert len(picture.figures) + picture.people_not_shown == size
    for figure in picture.figures:
        assert 60 <= int(figure.label_transform.removeprefix("translate(").split()[0]) <= 740
        assert figure.name == "A very…"


def test_the_description_names_what_is_shown():
    people = [person(), person("Fatou", illnesses=["flu"])]
    description = scene(people=people, built=["clinic"], equipment=["boat"], wood_stock=40).description
    for words in ("Kodjo, Fatou", "Fatou is ill", "a clinic", "a boat", "forest at 40%"):
        assert words in description


def test_a_portrait_matches_the_figure():
    pupil = person("Awa", gender="female", age=8, schooling="primary", illnesses=["flu"])
    look = portrait_of(pupil)
    assert scene(people=[pupil]).figures[0].look == look
    assert (look.layers, look.face) == (("girl", "school-things-child"), "tired")


def test_every_body_and_head_is_in_the_sprite():
    for build in BUILDS.values():
        assert {*build.bodies, *(f"head-{head}" for head in build.heads)} <= ids_in("people.svg")


def invented(name, icon="sun", **effects):
    return {"name": name, "icon": icon, "effects": [{"on": on, "factor": factor} for on, factor in effects.items()]}


def test_inventions_are_drawn_by_icon_and_described_once_they_are_had():
    inventions = {
        "custom_equipment": [invented("heavy"), invented("Cart", "wheel")],
        "custom_fuels": [invented("Charcoal", "flame")],
        "custom_projects": [invented("light", "house")],
    }
    assert scene(invent=inventions).inventions == ()
    picture = scene(
        invent=inventions, equipment=["heavy"], built=["road", "light"], fuel_store=[{"fuel": "Charcoal", "lots": 0.5}]
    )
    assert picture.inventions == ("sun", "flame", "house")
    assert picture.description.endswith("The family has heavy, Charcoal. The village has a road, light.")


def test_every_icon_that_an_invention_can_choose_exists():
    assert {*get_args(Icon), "oxen"} <= ids_in("icons.svg")


def test_no_crop_is_hidden_and_a_hardy_one_stands_through_a_drought():
    crops = {"custom_crops": [invented("Sorghum", drought_loss=0.3), invented("Rice")]}
    plant = [{"crop": "Sorghum", "plots": 1}, {"crop": "Rice", "plots": 1}]
    picture = scene(plots=40, invent=crops, plant=plant, cotton_plots=1, seasons_played=1, drought=True)
    fields = [symbol.removeprefix("narrow-") for symbol in symbols(picture) if symbol.startswith("narrow-")]
    assert fields == [*["maize-dry"] * 3, "other", "other-dry", "cotton-dry"]
    assert set(symbols(picture)) <= ids_in("art.svg")
    assert "Plots: 37 of maize, 1 of cotton. Plots of Sorghum: 1. Plots of Rice: 1." in picture.description
