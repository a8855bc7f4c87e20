"""How equations are written, and what every engine's must satisfy."""

import pytest

from engine.equations import Equation, Term, revised, step
from engine.registry import engines


@pytest.fixture(
    params=[engine for engine in engines() if engine.equations], ids=lambda engine: f"{engine.key}@{engine.version}"
)
def engine(request):
    return request.param


def terms_of(engine):
    return [term for equation in engine.equations for term in equation.terms]


def test_no_equation_names_an_unknown_variable_or_attribute(engine):
    known = {
        (variable.name, attribute)
        for variable in (*engine.variables, *engine.coefficients)
        for attribute in ("", *(variable.listof or variable).attributes_by_name)
    }
    assert {(term.name, term.attribute) for term in terms_of(engine) if not term.is_quantity} - known == set()


def test_every_coefficient_appears_in_an_equation_and_none_is_produced(engine):
    coefficients = {coefficient.name for coefficient in engine.coefficients}
    assert coefficients - {term.name for term in terms_of(engine)} == set()
    assert coefficients & {term.name for equation in engine.equations for term in equation.produces} == set()


def test_each_quantity_is_defined_once_and_used_under_a_name_of_its_own(engine):
    defined = [term.name for equation in engine.equations for term in equation.produces if term.is_quantity]
    used = {term.name for equation in engine.equations for term in equation.uses if term.is_quantity}
    assert sorted(defined) == sorted(used)
    assert used & {variable.name for variable in (*engine.variables, *engine.coefficients)} == set()


def test_a_paragraph_is_a_sentence_and_its_formula():
    catch, limit = step(
        "Work",
        """
        Skill fills
        the nets.
            {fish} = [own skill] × {people.health: strength}
            × {boat_factor}
            {cash} gains {fish}

        There is a limit.
            {fish} ≤ {limit}
        """,
    )
    assert (catch.step, catch.sentence) == ("Work", "Skill fills the nets.")
    assert catch.produces == (Term("fish"), Term("cash"))
    assert catch.uses == (
        Term("own-skill", words="own skill", is_quantity=True),
        Term("people", "health", "strength"),
        Term("boat_factor"),
        Term("fish"),
    )
    assert (limit.produces, limit.uses) == ((), (Term("fish"), Term("limit")))


@pytest.mark.parametrize("text", ["{fish = 1", "{two words} = 1", "{a.b.c} = 1", "[Fish] = 1", "1 = fish]"])
def test_a_mistyped_mark_is_refused(text):
    with pytest.raises(ValueError, match="well-marked"):
        _ = Equation("Work", "A slip.", text).terms


def test_a_sentence_without_a_formula_is_refused():
    with pytest.raises(ValueError, match="Work: an equation needs"):
        step("Work", "Only words.")


def test_a_revised_step_keeps_the_rest_and_refuses_words_that_fit_no_one_sentence():
    old = step("Work", "Fish swim.\n    {a} = 1\n\nFish bite.\n    {b} = 2\n\nWood grows.\n    {c} = 3")
    new = revised(old, {"Fish bite": "Fish hide.\n    {b} = 0", "Wood": ""})
    assert new == (old[0], Equation("Work", "Fish hide.", "{b} = 0"))
    for words in ("Fish", "Rain"):
        with pytest.raises(ValueError, match="sentences start with"):
            revised(old, {words: ""})
