"""CSV in which no cell can become a formula."""

import csv
import io
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.spreadsheets import csv_pieces

pytestmark = pytest.mark.debrief


@given(st.lists(st.text("=+-@ \t\r\n\"',;a1", max_size=6), min_size=1, max_size=4))
def test_text_comes_back_whole_and_never_as_a_formula(cells):
    [row] = csv.reader(io.StringIO("".join(csv_pieces([cells])), newline=""))
    for given_cell, read in zip(cells, row, strict=True):
        assert read in (given_cell, f"'{given_cell}")
        assert not read.lstrip().startswith(tuple("=+-@"))


def test_negative_numbers_stay_numbers():
    assert "".join(csv_pieces([[-1, -2.5, "-1"]])) == '-1,-2.5,"\'-1"\r\n'


def test_an_endless_table_comes_in_small_pieces():
    assert all(len(piece) < 70_000 for piece in islice(csv_pieces([number, "x" * 100] for number in count()), 3))
