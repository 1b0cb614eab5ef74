import json
import re

import numpy as np
import pytest

from banditbook.charts import Band
from banditbook.charts.canvas import Canvas
from support import NOTEBOOKS, labs, lesson_tests, notebook, slow_except

EVERY_LAB = [
    pytest.param(chapter, lab, id=name)
    for chapter in NOTEBOOKS
    for name, lab in labs(chapter).items()
]
BY_NAME = {name: lab for chapter in NOTEBOOKS for name, lab in labs(chapter).items()}


def corners(lab):
    """Each control at each of its ends; then all at their first ends, and all at their last."""
    ends = {name: control.ends() for name, control in lab.controls.items()}
    settings = [{name: end} for name in ends for end in ends[name] if end != lab.defaults[name]]
    return settings + [{name: ends[name][k] for name in ends} for k in (0, -1) if len(ends) > 1]


def marks_outside(chart):
    def outside(axis, series):
        low, high = sorted(axis["domain"] or (-np.inf, np.inf))
        places, slack = np.ravel(series).astype(float), 1e-5 * (high - low)
        return (places < low - slack).any() or (places > high + slack).any()

    return [
        (mark["kind"], mark["label"], name)
        for panel in chart["panels"]
        for mark in panel["marks"]
        for axis, names in {"x": ["x", "x2"], "y": ["y", "y2", "low", "high"]}.items()
        for name in names
        if outside(panel[axis], mark.get(name, []))
    ]


@pytest.mark.parametrize("name", slow_except(BY_NAME, *labs("index")))
def test_a_lab_runs_at_the_ends_of_its_controls(name):
    """The build too runs each control to its ends, one at a time."""
    lab = BY_NAME[name]
    panels, canvas, picture = set(), Canvas(), None
    for changes in corners(lab):
        for chart in lab.frames(changes):
            panels.add(len(chart.panels))
            assert not marks_outside(json.loads(json.dumps(chart.to_data(), allow_nan=False)))
            assert not re.search(r"(?<![\d,.])1 (arrow|ball|context|hop|round)s", chart.note)
            for panel in chart.panels:
                bands = [mark for mark in panel.marks if isinstance(mark, Band)]
                assert not bands or panel.bands or all(band.label for band in bands)
            assert "nan" not in chart.note.split()
        picture = canvas.png(chart)
        assert len(chart.tidy()["x"])
    assert not picture or picture == Canvas().png(chart), "a picture depends on those before"
    assert len(panels) <= 1, "a lab that changes its number of panels makes the layout jump"


@pytest.mark.parametrize(("chapter", "lab"), EVERY_LAB)
def test_a_lab_has_a_test_of_its_lesson(chapter, lab):
    assert f"def test_{lab.name}(" in lesson_tests(chapter)


@pytest.mark.parametrize("chapter", NOTEBOOKS)
def test_notebooks_are_stored_without_outputs(chapter):
    assert not any(
        cell.get("outputs") or cell.get("execution_count") for cell in notebook(chapter).cells
    )


def test_no_two_labs_share_a_name():
    """Saved edits, lectures and the printed figures all go by it."""
    names = [name for chapter in NOTEBOOKS for name in labs(chapter)]
    assert len(names) == len(set(names))
