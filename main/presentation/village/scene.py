"""Lays out the picture of the village: which symbols of the sprites in static/village/ go where."""

import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.utils.translation import get_language, gettext_noop, ngettext
from django.utils.translation import gettext as _

from main.presentation.village.scene_fields import Piece, Plots, fields, other_crops

Json = Mapping[str, Any]
Names = tuple[str, ...]

SKINS = ("#6f4129", "#7f4d2f", "#603823", "#8b5735")
CLOTHS = ("#b5441f", "#3f6b35", "#24657f", "#7a3560", "#2f4583", "#17786f", "#a62f39")
HEADWEAR = ("#d9622b", "#eeb033", "#c23f3a", "#2f8a96")
BACKDROPS = ("#f6dfa9", "#cfe5df", "#f5d3b8", "#dde6b8")
POORLY_BELOW = 40
ONE_ROW, MOST_PEOPLE = 6, 12
# Trees are felled, and fish vanish, from the end of these lists.
TREES = ((22, 158), (92, 160), (52, 180), (160, 170), (122, 186), (58, 148), (16, 200), (128, 152), (194, 190),
         (86, 204), (226, 184), (156, 204))  # fmt: skip
TREE_KINDS = ("tree-round", "tree-tall", "tree-wide", "tree-round", "tree-tall")
FISH = ((716, 232), (764, 218), (678, 240), (770, 244), (690, 216), (730, 256), (646, 210), (690, 262))
EQUIPMENT = ("improved_stove", "propane_stove", "boat", "dragnet", "oxen")
MOST_INVENTIONS = 6
STONES = (128, 152, 116, 164, 140)
STALLS = ((500_000, "stall-large"), (50_000, "stall-medium"), (0, "stall-small"))  # By capital, in CFA.
WORDS = {
    "fair": gettext_noop("The sky is fair."), "drought": gettext_noop("Drought has withered the crops."),
    "light": gettext_noop("The rain was light."), "ordinary": gettext_noop("The rain was ordinary."),
    "heavy": gettext_noop("The rain was heavy."), "bednet": gettext_noop("bed nets"),
    "improved_stove": gettext_noop("an improved stove"), "propane_stove": gettext_noop("a propane stove"),
    "propane": gettext_noop("propane"), "boat": gettext_noop("a boat"), "dragnet": gettext_noop("a dragnet"),
    "stall-small": gettext_noop("a small market stall"), "stall-medium": gettext_noop("a market stall"),
    "stall-large": gettext_noop("a large market stall"), "road": gettext_noop("a road"),
    "electricity": gettext_noop("electricity"), "latrines": gettext_noop("latrines"),
    "water_pump": gettext_noop("a water pump"), "irrigation": gettext_noop("irrigation"),
    "clinic": gettext_noop("a clinic"), "school_meals": gettext_noop("school meals"),
    "oxen": gettext_noop("oxen"),
}  # fmt: skip


class Build(NamedTuple):
    """The proportions of an age band, and the bodies and heads that it chooses among."""

    scale: float
    head_y: int
    head_scale: float
    bodies: tuple[str, ...]
    heads: tuple[str, ...]


BUILDS = {
    ("baby", "male"): Build(1, -39, 0.46, ("baby",), ("baby",)),
    ("baby", "female"): Build(1, -39, 0.46, ("baby",), ("puffs",)),
    ("child", "male"): Build(1, -79, 0.5, ("boy",), ("cropped", "full")),
    ("child", "female"): Build(1, -79, 0.5, ("girl",), ("puffs", "braids")),
    ("teen", "male"): Build(0.9, -120, 0.55, ("teen-boy",), ("cropped", "full")),
    ("teen", "female"): Build(0.88, -120, 0.55, ("teen-girl",), ("braids", "bun")),
    ("adult", "male"): Build(1.04, -121, 0.54, ("man-0", "man-1"), ("cropped", "cap", "bearded", "full")),
    ("adult", "female"): Build(1, -120, 0.53, ("woman-0", "woman-1"), ("high-wrap", "bun", "wrap")),
    ("elder", "male"): Build(1, -120, 0.54, ("elder-man",), ("grey-cap", "grey-beard")),
    ("elder", "female"): Build(0.96, -119, 0.53, ("elder-woman",), ("grey-wrap",)),
}


class Portrait(NamedTuple):
    """How a person looks. The round portrait is the same figure as in the scene, cropped to `view_box`."""

    layers: tuple[str, ...]
    head: str
    face: str
    head_transform: str
    skin: str
    cloth: str
    headwear: str
    backdrop: str
    view_box: str


class Figure(NamedTuple):
    look: Portrait
    transform: str
    badge_transform: str  # Empty without an illness.
    name: str
    health: int
    health_level: str
    label_transform: str


class Scene(NamedTuple):
    weather: str
    pieces: tuple[Piece, ...]  # From back to front.
    inventions: tuple[str, ...]  # Symbols of icons.svg.
    figures: tuple[Figure, ...]
    crowded: bool
    people_not_shown: int
    forest_label: str
    lake_label: str
    epidemic_label: str  # Empty without an epidemic.
    description: str


def compose_scene(variables: Json, coefficients: Json) -> Scene:
    weather = _weather(variables, coefficients)
    forest = _percent(variables["wood_stock"], coefficients["forest_capacity"])
    lake = _percent(variables["fish_stock"], coefficients["fish_capacity"])
    belongings = _belongings(variables)
    built, dry = variables["built"], weather == "drought"
    cotton, others = min(variables["cotton_plots"], coefficients["plots"]), variables.get("plant", ())
    maize = coefficients["plots"] - cotton - sum(planting["plots"] for planting in others)
    crops = (
        Plots("maize-dry" if dry else "maize", maize),
        *other_crops(others, coefficients, dry),
        Plots("cotton-dry" if dry else "cotton", cotton),
    )
    invented, projects = _inventions(variables, coefficients)
    pieces = (
        Piece("land-dry" if dry else "land-green"),
        *_lake(lake),
        *_forest(forest),
        Piece("baobab", "translate(414 200)", "#9a8f42" if dry else "#4d7d3a"),
        *([Piece("electricity")] if "electricity" in built else []),
        Piece("school_meals" if "school_meals" in built else "neighbours-west"),
        Piece("clinic" if "clinic" in built else "neighbours-east"),
        Piece("road" if "road" in built else "footpath"),
        *fields(crops, "irrigation" in built),
        *_homestead(variables, belongings),
    )
    sentences = (
        *_describe_family(variables),
        _(WORDS[weather]),
        _("Plots: %(maize)d of maize, %(cotton)d of cotton.") % {"maize": maize, "cotton": cotton},
        *(_("Plots of %(crop)s: %(plots)d.") % planting for planting in others),
        _("Fish stand at %(lake)d%% and the forest at %(forest)d%%.") % {"lake": lake, "forest": forest},
        *_describe_property(belongings, tuple(invented), tuple(built), tuple(projects), get_language()),
    )
    return Scene(
        weather=weather,
        pieces=pieces,
        inventions=(*invented.values(), *projects.values())[:MOST_INVENTIONS],
        figures=tuple(_figures(variables["people"][:MOST_PEOPLE])),
        crowded=len(variables["people"]) > ONE_ROW,
        people_not_shown=max(0, len(variables["people"]) - MOST_PEOPLE),
        forest_label=_("Forest %(percent)d%%") % {"percent": forest},
        lake_label=_("Fish %(percent)d%%") % {"percent": lake},
        epidemic_label=_("Epidemic") if variables.get("epidemic") else "",
        description=" ".join(sentences),
    )


def portrait_of(person: Json) -> Portrait:
    band = _age_band(person)
    build = BUILDS[band, person["gender"]]
    # Python's own hash() changes from one process to the next, and so would the faces.
    seed = zlib.crc32(person["name"].encode(errors="replace"))
    layers: tuple[str, ...] = ("pregnant" if person["pregnant"] else _pick(build.bodies, seed >> 4),)
    if person["schooling"] != "none":
        layers += ("school-things-child" if band == "child" else "school-things-teen",)
    poorly = bool(person["illnesses"]) or person["health"] < POORLY_BELOW
    return Portrait(
        layers=layers,
        head=_pick(build.heads, seed >> 8),
        face="tired" if poorly else "well",
        head_transform=f"translate(0 {build.head_y + poorly}) rotate({9 * poorly} 0 9) scale({build.head_scale})",
        skin=_pick(SKINS, seed >> 12),
        cloth=_pick(CLOTHS, seed),
        headwear=_pick(HEADWEAR, seed >> 16),
        backdrop=_pick(BACKDROPS, seed >> 20),
        view_box=f"-23 {build.head_y - 22} 46 46",
    )


def _pick(choices: Sequence[str], seed: int) -> str:
    return choices[seed % len(choices)]


def _age_band(person: Json) -> str:
    age = person["age"]
    if age >= 55 and not person["pregnant"]:
        return "elder"
    # The parents start at 15, and should look like the heads of a household.
    if age >= 18 or (age >= 15 and person["role"] != "child"):
        return "adult"
    return "teen" if age >= 12 else "child" if age >= 2 else "baby"


def _figures(people: Sequence[Json]) -> Iterator[Figure]:
    crowded = len(people) > ONE_ROW
    # One row keeps to fixed places, between which the hearth, the pump and the stall stay in view.
    step, left = (60, 430 - 30 * len(people)) if crowded else (130, 465 - 130 * (len(people) // 2))
    for place, person in enumerate(people):
        band = _age_band(person)
        build = BUILDS[band, person["gender"]]
        x, front = left + step * place, place % 2
        y, label_y = (411 + 11 * front, 445 + 23 * front) if crowded else (418, 452)
        scale = build.scale * (0.78 if crowded else 1.02)
        if band == "child":
            scale *= 0.68 + 0.04 * person["age"]
        badge = f"translate({x - 25} {y + build.head_y * scale - 6:.0f})" if person["illnesses"] else ""
        name = person["name"] if len(person["name"]) <= 8 else person["name"][:7].rstrip() + "…"
        transform = f"translate({x} {y}) scale({scale:.2f})"
        health = round(person["health"])
        level = "poor" if health < POORLY_BELOW else "fair" if health < 70 else "good"
        yield Figure(portrait_of(person), transform, badge, name, health, level, f"translate({x} {label_y})")


def _weather(variables: Json, coefficients: Json) -> str:
    if not variables["seasons_played"]:
        return "fair"
    if variables.get("drought"):
        return "drought"
    share = variables["rainfall"] / coefficients["average_rainfall"]
    return "light" if share < 0.7 else "ordinary" if share <= 1.4 else "heavy"


def _percent(stock: float, capacity: float) -> int:
    return round(100 * min(1, stock / capacity))


@cache
def _lake(percent: int) -> tuple[Piece, ...]:
    water = Piece("lake-full" if percent >= 66 else "lake-low" if percent >= 33 else "lake-depleted")
    return water, *(Piece("fish", f"translate({x} {y})") for x, y in FISH[: math.ceil(len(FISH) * percent / 100)])


@cache
def _forest(percent: int) -> tuple[Piece, ...]:
    standing = math.ceil(len(TREES) * percent / 100)
    trees = sorted((y, x, _pick(TREE_KINDS, i) if i < standing else "stump") for i, (x, y) in enumerate(TREES))
    return tuple(Piece(symbol, f"translate({x} {y})") for y, x, symbol in trees)


def _inventions(variables: Json, coefficients: Json) -> tuple[dict[str, str], dict[str, str]]:
    """Icons by name: of those that the family has, and of those that the village has."""
    held = [*variables["equipment"], *(entry["fuel"] for entry in variables.get("fuel_store", ()) if entry["lots"])]
    goods = (*coefficients.get("custom_equipment", ()), *coefficients.get("custom_fuels", ()))
    projects = coefficients.get("custom_projects", ())
    return (
        {one["name"]: one["icon"] for one in goods if one["name"] in held},
        {one["name"]: one["icon"] for one in projects if one["name"] in variables["built"]},
    )


def _belongings(variables: Json) -> tuple[str, ...]:
    stocked = (("bednet", variables["bednet_ages"]), ("propane", variables["propane"] > 0))
    stall = [symbol for least, symbol in STALLS if variables["business_capital"] > least][:1]
    equipment = [item for item in EQUIPMENT if item in variables["equipment"]]
    return (*equipment, *(item for item, owned in stocked if owned), *stall)


def _homestead(variables: Json, belongings: Sequence[str]) -> Iterator[Piece]:
    built = variables["built"]
    yield Piece("home")
    if "electricity" in built:
        yield Piece("house-light")
    if "latrines" in built:
        yield Piece("latrines")
    yield Piece("water_pump" if "water_pump" in built else "water-jars")
    if "improved_stove" not in belongings and "propane_stove" not in belongings:
        yield Piece("three-stone-fire" if variables["people"] else "cold-hearth")
    for item in belongings:
        yield Piece("spare-stove" if item == "improved_stove" and "propane_stove" in belongings else item)
    if variables.get("epidemic"):
        yield Piece("epidemic")
    if departed := variables.get("departed"):
        yield Piece("memorial")
        for x in STONES[: len(departed)]:
            yield Piece("memorial-stone", f"translate({x} 375)")


def _names(people: Sequence[Json]) -> str:
    return ", ".join(person["name"] for person in people[:MOST_PEOPLE]) + ("…" if len(people) > MOST_PEOPLE else "")


def _describe_family(variables: Json) -> Iterator[str]:
    if people := variables["people"]:
        sentence = ngettext("A family of %(count)d: %(names)s.", "A family of %(count)d: %(names)s.", len(people))
        yield sentence % {"count": len(people), "names": _names(people)}
    else:
        yield _("Nobody is left in the family.")
    if ill := [person for person in people if person["illnesses"]]:
        yield ngettext("%(names)s is ill.", "%(names)s are ill.", len(ill)) % {"names": _names(ill)}
    if departed := variables.get("departed"):
        yield _("A flowering tree remembers %(names)s.") % {"names": _names(departed)}
    if variables.get("epidemic"):
        yield _("There is an epidemic in the village.")


@lru_cache(maxsize=512)
def _describe_property(
    belongings: Names, invented: Names, built: Names, invented_projects: Names, language: str | None
) -> Names:
    """Cached by language, because translating every item costs more than laying out the picture."""
    owned = [*(_(WORDS[item]) for item in belongings), *invented]
    shared = [project if project in invented_projects else _(WORDS.get(project, project)) for project in built]
    lists = ((_("The family has %(things)s."), owned), (_("The village has %(things)s."), shared))
    return tuple(text % {"things": ", ".join(things)} for text, things in lists if things)
