"""Every lab of the book has a short takeaway, a short caption and a source for its data."""

import re

import pytest

from support import NOTEBOOKS, labs

every_lab = pytest.mark.parametrize(
    "lab",
    [pytest.param(lab, id=name) for chapter in NOTEBOOKS for name, lab in labs(chapter).items()],
)
SOURCE = re.compile(
    r"simulated|exact|made up|the proof, running|your own (calls|moves)|real data[:,] .+"
)
APPEARANCE = re.compile(
    r"\b(red|blue|green|orange|purple|grey|olive|indigo|amber|coloured|pale|darker|lighter|bright)\b",
    re.IGNORECASE,
)


@every_lab
def test_a_takeaway_has_at_most_16_words(lab):
    assert 0 < len(lab.takeaway.split()) <= 16


@every_lab
def test_a_caption_has_at_most_40_words(lab):
    """The paragraphs that are shown only on screen count too."""
    assert 0 < len(lab.caption.split()) <= 40


@every_lab
def test_a_lab_says_where_its_data_come_from(lab):
    assert SOURCE.fullmatch(lab.data_source)


@every_lab
def test_a_lab_names_its_marks_and_not_their_colours(lab):
    """Colours differ between the light and the dark theme, and not every reader sees them."""
    assert not APPEARANCE.findall(f"{lab.takeaway} {lab.caption} {lab.fine_print}")
