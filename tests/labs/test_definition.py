import asyncio
import io
import json

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import banditbook as bb
from banditbook.charts import Axis, Band, Cells, Chart, Line, Panel, Rule, Text, colours
from banditbook.labs import Choice, Clicks, LogSlider, Seed, Slider, Toggle, Toggles, lab
from banditbook.labs.jupyter import LabWidget
from banditbook.labs.page import output
from banditbook.labs.source import excerpt


@lab(
    n=Slider(0, 9, default=2),
    eta=LogSlider(0.001, 1, tuned=lambda n: 1 / (n + 1.5)),
    kind=Choice(["a", "b"]),
    on=Toggle(),
    picks=Clicks(["x", "y"], limit=2),
    arcs=Toggles(np.eye(2)),
    seed=Seed(),
)
def example(n, eta, kind, on, picks, arcs, seed):
    """A </script> caption."""
    return Chart(Panel([Line([0, 1], [np.nan, 1 / n])]), note=f"<b>{n} {picks} {seed}")


@pytest.mark.parametrize(
    "change",
    [
        {"n": 10},
        {"n": 2.5},
        {"n": True},
        {"eta": float("nan")},
        {"eta": "0.1"},
        {"kind": "c"},
        {"on": 1},
        {"picks": [2]},
        {"picks": [0, 0, 0]},
        {"arcs": [[0, 0], [0, 1]]},
        {"arcs": [[1]]},
        {"seed": -1},
        {"other": 1},
    ],
    ids=str,
)
def test_a_value_that_its_control_cannot_have_is_refused(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        example(**change)


def test_a_tuned_slider_starts_exactly_at_the_theorems_value():
    assert example.defaults["eta"] == 1 / 3.5


def test_a_lab_needs_a_caption_matching_controls_and_a_chart():
    with pytest.raises(ValueError, match="docstring"):
        lab()(lambda: None)
    with pytest.raises(ValueError, match="its controls are"):
        lab(n=Slider(0, 1))(example.function)

    @lab()
    def forgetful():
        """It returns nothing."""

    with pytest.raises(TypeError, match="None in place of a Chart"):
        forgetful()


def test_chart_data_is_strict_json_and_embedded_text_stays_text():
    data = json.loads(json.dumps(example().to_data(), allow_nan=False))
    assert data["panels"][0]["marks"][0]["y"] == [None, 0.5]
    html = output(example)[0]["text/html"]
    assert html.count("</script>") == html.count("<script") == 2 and "<b>" not in html


def test_marks_refuse_mismatched_series_and_unknown_colours():
    with pytest.raises(ValueError, match="differ in length"):
        Line([1, 2], [1])
    with pytest.raises(ValueError, match="unknown colour"):
        Line([1], [1], colour="puce")
    with pytest.raises(ValueError, match="diagram needs a domain"):
        Panel([], Axis(), Axis(), diagram=True)


def test_a_learner_keeps_its_colour_and_twins_get_another():
    chosen = colours({"mine": object(), "a": bb.Exp3(), "b": bb.Exp3(0.1), "c": bb.UCB()})
    assert (chosen["a"], chosen["c"]) == ("blue", "orange")
    assert len(set(chosen.values())) == 4


def test_the_widget_ends_on_the_latest_value_and_puts_errors_in_words():
    widget = LabWidget(example)
    slider = widget.fields["n"].widget.children[0]
    for n in [3, 4, 5, 6, 7]:
        slider.value = n
    assert "&lt;b&gt;7 " in widget.picture.html.value
    slider.value = 0
    assert "ZeroDivisionError" in widget.status.value
    widget.set(example.defaults)
    assert (widget.status.value, slider.value) == ("", 2)
    assert widget.values["eta"] == 1 / 3.5  # showing it did not round it to a stop


def test_an_excerpt_is_the_real_source_and_runs_alone():
    code = excerpt(bb.Exp3)
    assert '"""' not in code and "bound" not in code
    names = dict(vars(bb.vanilla.exponential))
    exec(code, names)
    losses = bb.vanilla.bernoulli(50, 3)
    assert (bb.play(names["Exp3"](), losses).regret == bb.play(bb.Exp3(), losses).regret).all()


class Shown:
    colour, samples, round_cost = "sky", True, 2

    def act(self):
        """A subclass supplies this."""


def test_an_excerpt_drops_bookkeeping_from_a_tuple_and_leaves_no_method_empty():
    body = '    samples = True\n\n    def act(self):\n        """A subclass supplies this."""'
    assert excerpt(Shown) == f"class Shown:\n{body}"


def test_a_newer_value_cancels_the_charts_that_an_older_one_has_yet_to_draw():
    computed = []

    @lab(n=Slider(0, 9, default=0))
    def refining(n):
        """It improves."""
        for stage in range(3):
            computed.append((n, stage))
            yield Chart(Panel([Line([0, 1], [0, n])]), note=f"stage {stage} of {n}")

    async def drag():
        widget = LabWidget(refining)
        computed.clear()
        for n in 1, 2, 3:
            widget.fields["n"].widget.children[0].value = n
        while widget.status.value:
            await asyncio.sleep(0.01)
        return widget.picture.html.value

    assert "stage 2 of 3" in asyncio.run(drag())
    assert computed == [(1, 0), (2, 0), (3, 0), (3, 1), (3, 2)]


def test_a_called_lab_gives_its_figure_and_its_numbers():
    marks = [Line([1, 2], [3, 4], label="a"), Band([1], [0], [5]), Rule(y=2), Text([1], [1], ["t"])]
    cells = Panel([Cells([[7, 8]], (0, 2, 0, 1))], title="heat", shade=Axis(domain=(0, 9)))
    chart = Chart(Panel(marks), cells)
    table = pd.DataFrame(chart.tidy())
    assert list(table) == ["panel", "mark", "series", "x", "y", "low", "high", "texts", "shade"]
    assert table.query("series == 'a'").y.tolist() == [3, 4] and table.high.max() == 5
    assert table.query("panel == 'heat'")[["x", "shade"]].values.tolist() == [[0.5, 7], [1.5, 8]]
    figure = chart.figure()
    assert figure.axes[0].lines[0].get_ydata().tolist() == [3, 4]
    figure.savefig(file := io.BytesIO(), format="pdf")
    assert b"Type3" not in file.getvalue() and b"CIDFontType2" in file.getvalue()
    plt.close(figure)
