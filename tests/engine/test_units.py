"""Units agree with their numbers."""

import gettext
import io
import re

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo

from engine import text
from engine.registry import get_engine
from engine.units import quantity, unit_for


@pytest.mark.parametrize(
    ("amount", "unit", "said"),
    [
        (1, "hours a day", "1 hour a day"),
        (0, "plots", "0 plots"),
        (-1, "points", "−1 point"),
        (1.001, "tonnes", "1 tonne"),
        (1.5, "tonnes", "1.5 tonnes"),
        (1001, "people", "1,001 people"),
        ("+1", "people", "+1 person"),
        ("1–3", "litres", "1–3 litres"),
        (1, "kg", "1 kg"),
        (40, "% a season", "40% a season"),
        (1, "", "1"),
    ],
)
def test_the_unit_goes_by_the_number_as_it_is_written(amount, unit, said):
    assert quantity(amount, unit) == said


def units_of(variables):
    for variable in variables:
        yield variable.unit
        yield from units_of([*variable.attributes, *filter(None, [variable.listof])])


@pytest.mark.parametrize("key", ["village", "dilemma", "mod10", "risk"])
def test_every_plural_unit_of_a_game_has_a_singular(key):
    engine = get_engine(key)
    genes = [gene.unit for genome in engine.genomes for gene in genome.genes]
    units = {engine.rounds_name, *genes, *units_of([*engine.variables, *engine.coefficients, *engine.derived])}
    plural = {unit for unit in units if re.match(r"(health )?(\w+s|people)\b", unit)}
    assert plural
    assert {unit for unit in plural if unit_for(1, unit) == unit} == set()


def test_a_language_may_have_three_forms(monkeypatch):
    catalogue, compiled = Catalog("pl"), io.BytesIO()
    catalogue.add(("hour", "hours"), ("godzina", "godziny", "godzin"))
    write_mo(compiled, catalogue)
    polish = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
    monkeypatch.setattr(text, "_plural_translator", polish.ngettext)
    assert [quantity(count, "hours") for count in (1, 22, 5)] == ["1 godzina", "22 godziny", "5 godzin"]
