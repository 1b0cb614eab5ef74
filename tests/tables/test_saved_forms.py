"""Random tables, saved in random ordinary forms, come back as themselves or as a question."""

import csv
import io
import re
from datetime import datetime, timedelta
from itertools import chain

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from openpyxl import Workbook

import banditbook as bb
from banditbook.data import Question
from banditbook.tables.questions import Blank

NAMES = ["Müller", "=1+1", "café; bar, <b>", "Øst €", "no", "day", "March model", "mean"]


def dated(form, hours=24):
    return lambda t: (datetime(2023, 12, 27) + timedelta(hours=hours * t)).strftime(form)


#: A column that labels the rounds: its name, its cells, and whether they show which way time runs.
LABELS = [
    None,
    ("round", lambda t: str(t + 1), True),
    ("", str, False),
    ("epoch", lambda t: str(5 * t), True),
    ("Datum", dated("%d.%m.%Y"), True),
    ("Date", dated("%m/%d/%Y"), True),
    ("when", dated("%Y-%m-%dT%H:%M:%S", 7), True),
    ("Day", dated("%a %d %b %Y"), True),
    ("Month", dated("%b %Y", 24 * 31), True),
    ("Time", lambda t: f"{t / 100:g}", False),
    ("task", lambda t: ["iris", "wine", "cars", "moons", "digits"][t % 5], False),
]
#: How a loss is written, and the options that this calls for.
VALUES = [
    (lambda x: f"{x:.3f}", {}),
    (lambda x: f"{x:g}", {}),
    (lambda x: f"{x:.18e}", {}),
    (lambda x: f"{100 * x:.1f}%", {}),
    (lambda x: f"{100 - 100 * x:.1f} %", {"scale": (0, 100), "rewards": True}),
    (lambda x: f"{100 * x:.1f}", {"scale": (0, 100)}),
    (lambda x: f"{5000 * x:,.0f}", {"scale": (0, 5000)}),
    (lambda x: f"{5000 * x - 2500:,.2f} €", {"scale": (-2500, 2500)}),
]
forms = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 10**6),
        "label": st.sampled_from(LABELS),
        "value": st.sampled_from(VALUES),
        "delimiter": st.sampled_from([",", ";", "\t", " ", "|", "xlsx"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "newline": st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
        "extras": st.sets(
            st.sampled_from(
                [
                    "header",
                    "comma",
                    "title",
                    "note",
                    "gap",
                    "remarks",
                    "margin",
                    "backwards",
                    "average",
                    "quotes",
                    "truth",
                ]
            )
        ),
    }
)


def rows_of(form):
    """The table, its rows as they are saved, and the options that its author knows to give."""
    rng, extras, label = np.random.default_rng(form["seed"]), form["extras"], form["label"]
    table = rng.integers(1001, size=(rng.integers(4, 14), rng.integers(2, 5))) / 1000
    write, options = form["value"]
    comma = "comma" in extras and form["delimiter"] in ";\t|"
    marks = str.maketrans(".,", ",.") if comma else {}
    rows = [[write(x).translate(marks) for x in row] for row in table]
    if "truth" in extras and not options:
        table[:, 0] = table[:, 0] > 0.5
        rows = [[str(bool(x)), *row[1:]] for x, row in zip(table[:, 0], rows, strict=True)]
    names = list(rng.permutation(NAMES)[: table.shape[1]])
    if label:
        rows, names = [[label[1](t), *row] for t, row in enumerate(rows)], [label[0], *names]
    if "backwards" in extras and label and label[2]:
        rows.reverse()
    if "average" in extras:
        means = [write(x).translate(marks) for x in table.mean(axis=0)]
        rows.append(["Average"] * bool(label) + means)
    if "remarks" in extras:
        remarks = rng.choice(["", "wet, cold", "bridge shut; 2 lanes", "ok"], len(rows))
        rows, names = (
            [[*row, str(x)] for row, x in zip(rows, remarks, strict=True)],
            [*names, "remarks"],
        )
    rows = [list(map(str, names))] * ("header" in extras) + rows
    if "gap" in extras:
        rows.insert(3, [])
    rows = [["Losses in 2024"], []] * ("title" in extras) + rows
    rows += [[], ["Source: our own survey"]] * ("note" in extras)
    if "margin" in extras and form["delimiter"] != " ":
        rows = [["", *row, ""] for row in rows]
    return table, rows, options


def save(rows, form, path):
    if form["delimiter"] == "xlsx":
        book = Workbook()
        for row in rows:
            book.active.append([cell.lstrip("=") or None for cell in row])
        for cell in (cell for row in book.active for cell in row if cell.value):
            if cell.value.replace(".", "", 1).isdecimal():
                cell.value = float(cell.value)
        return book.save(path)
    text, spaced = io.StringIO(), form["delimiter"] == " "
    quoting = csv.QUOTE_ALL if "quotes" in form["extras"] else csv.QUOTE_MINIMAL
    writer = csv.writer(
        text, delimiter=form["delimiter"], lineterminator=form["newline"], quoting=quoting
    )
    writer.writerows(
        [
            [cell or "row" * (k == 0) for k, cell in enumerate(row)] if spaced else row
            for row in rows
        ]
    )
    return path.write_bytes(text.getvalue().encode(form["encoding"]))


def outcomes(path, options, depth=4):
    """What can be had by answering its questions."""
    try:
        yield bb.read_losses(path, **options)
    except Question as question:
        for answer in question.answers.values() if depth else ():
            if Blank not in map(type, answer.values()):
                yield from outcomes(path, options | answer, depth - 1)


def assert_comes_back(form, path):
    table, rows, options = rows_of(form)
    if form["delimiter"] == " " and any(re.search(r"\d,\d", cell) for row in rows for cell in row):
        form = form | {"delimiter": "\t"}  # nobody parts such numbers by spaces alone
        table, rows, options = rows_of(form)
    save(rows, form, path)
    try:
        assert_allclose(bb.read_losses(path, **options), table, atol=1e-9)
    except Question:
        first = bool(form["label"]) + ("margin" in form["extras"] and form["delimiter"] != " ")
        ticked = {"columns": list(range(first, first + table.shape[1]))}
        answered = chain(outcomes(path, options), outcomes(path, options | ticked))
        right = (one.shape == table.shape and np.allclose(one, table) for one in answered)
        assert any(right), "no answer to its questions gives the table"


@pytest.mark.slow
@settings(max_examples=200)
@given(forms)
def test_the_table_comes_back_or_a_question_does(tmp_path_factory, form):
    assert_comes_back(form, tmp_path_factory.getbasetemp() / "saved")


@pytest.mark.slow
@settings(max_examples=8000)
@given(forms)
def test_the_same_in_many_more_forms(tmp_path_factory, form):
    assert_comes_back(form, tmp_path_factory.getbasetemp() / "saved")
