"""Lay out a lab's panels in a matplotlib figure, as the page does. Lengths are in pixels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.image import BboxImage
from matplotlib.ticker import FixedLocator, Locator, MaxNLocator, NullLocator
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox

from .fitting import keyed, ramp_of, shape_of
from .model import Axis, Panel
from .mpl_ends import draw_ends, in_lines, room_for_ends, width_of
from .mpl_marks import TYPE, colour_map, draw_marks, literal, set_axes
from .palette import GRID, MUTED, PALETTE

#: The height of a line of a heading, the space around a panel, and the width of a ramp.
LINE, EDGE, RAMP = 18, 13, 56
#: The width that an entry of a key takes besides its words.
SWATCH = 34
TITLE_TYPE = 9.5


def _written(value: float, _: object = None) -> str:
    """A very large or very small number is written with a power of ten."""
    digits, _, power = f"{value:,.8g}".partition("e")
    if power:
        raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        digits = f"10{raised}" if digits == "1" else f"{digits}×10{raised}"
    return digits.replace("-", "−")


def _number(value: float, _: object = None) -> str:
    return _written(round(value, 12) + 0.0)


def _locator(count: float) -> MaxNLocator:
    return MaxNLocator(int(np.clip(count, 2, 8)), steps=[1, 2, 5, 10])


def _ramp_words(shade: Axis) -> tuple[str, str]:
    low, high = (
        _number(round(x) if abs(x) >= 100 else float(f"{x:.3g}")) for x in shade.domain or ()
    )
    return f"{shade.label}   {low}", high


def _axis_name(panel: Panel) -> str:
    is_said = panel.diagram or panel.y.label.lower() == panel.title.lower()
    return "" if is_said else panel.y.label


def _numbers(axis: Axis) -> list[str]:
    """Texts as wide as any that the axis's ticks will have."""
    low, high = sorted(axis.domain or ())
    if axis.ticks is not None:
        return list(axis.ticks.values())
    if axis.log:
        return [_number(10.0 ** np.floor(np.log10(end))) for end in (low, high)]
    return list(map(_number, _locator(8).tick_values(low, high)))


def _foot(panel: Panel, width: float) -> float:
    """The height of the ticks and the name under axes of this width."""
    is_staggered = bool(panel.x.ticks) and any("\n" in t for t in _uncrowded(panel.x, width)[1])
    return (
        0 if panel.diagram else 26 + 14 * (len(in_lines(panel.x.label, width + 64)) + is_staggered)
    )


@dataclass(frozen=True)
class Heading:
    """The lines above a panel: its title and ramp, then its key and its vertical axis's name."""

    top_lines: int
    is_ramp_beside_name: bool
    key_columns: int
    key_lines: int
    name: str
    is_key_beside_name: bool

    @classmethod
    def of(cls, panel: Panel, width: float) -> Heading:
        ramp = RAMP + 22 + sum(map(width_of, _ramp_words(panel.shade))) if panel.shade else 0
        title = width_of(panel.title, TITLE_TYPE, bold=True)
        entries = [SWATCH + width_of(panel.marks[k].label) for k in keyed(panel)]
        name, columns = _axis_name(panel), max(1, len(entries))
        while columns > 1 and sum(map(max, np.array_split(entries, columns))) > width:
            columns -= 1
        is_beside = bool(name and entries) and width_of(name) + sum(entries) + 6 <= width
        is_crowded = bool(title and ramp) and title + ramp > width
        is_low = is_crowded and bool(name) and not entries and width_of(name) + ramp <= width
        top_lines = 2 if is_crowded and not is_low else int(bool(title or ramp))
        return cls(top_lines, is_low, columns, ceil(len(entries) / columns), name, is_beside)

    @property
    def key_height(self) -> float:
        return LINE * (self.key_lines + bool(self.name) - self.is_key_beside_name)


@dataclass(frozen=True)
class Place:
    """Where a panel goes. Lengths are measured from the figure's lower left corner."""

    #: The left edge, bottom edge, width and height of its axes, as fractions of the figure's size.
    box: tuple[float, float, float, float]
    #: The width and height of its axes.
    size: tuple[float, float]
    #: The panel's edges, and the bottom of its heading.
    left: float
    right: float
    top: float
    neck: float
    heading: Heading
    #: The greatest width of a line of a curve's label.
    limit: float

    def draw_frame(self, ax: Axes, panel: Panel) -> list[Artist]:
        """Draw the marks, axes, key and ramp. Return the artists that the figure itself holds."""
        entries = draw_marks(ax, panel)
        set_axes(ax, panel)
        self._calm(ax, panel)
        heading, pixels = self.heading, _pixels(ax)
        if entries:
            above = LINE * (bool(heading.name) and not heading.is_key_beside_name)
            across = (self.left + self.right) / 2 if panel.diagram else self.right
            key = ax.legend(
                entries.values(),
                entries.keys(),
                loc="lower center" if panel.diagram else "lower right",
                bbox_to_anchor=(across, self.neck + above + 1),
                bbox_transform=pixels,
                ncols=heading.key_columns,
                **KEY_STYLE,
            )
            for swatch in key.legend_handles:
                if isinstance(swatch, PathCollection):
                    swatch.set_sizes(np.array([36]))  # a large disc would cover its words
        style: dict[str, Any] = {"size": TYPE, "color": MUTED, "transform": pixels}
        on = ax.figure
        held: list[Artist] = [on.text(self.left, self.neck + 4, literal(heading.name), **style)]
        if panel.shade:
            low, high = _ramp_words(panel.shade)
            y = 4 + (
                self.neck if heading.is_ramp_beside_name else self.top - LINE * heading.top_lines
            )
            x = self.right - width_of(high) - 5 - RAMP
            box = TransformedBbox(Bbox.from_bounds(x, y, RAMP, 8), pixels)
            ramp = BboxImage(box, cmap=colour_map(ramp_of(panel.shade)[0]))
            ramp.set_data(np.linspace(0, 1, 64)[None])
            held.append(on.add_artist(ramp))
            held.append(on.text(x - 5, y, literal(low), ha="right", **style))
            held.append(on.text(self.right, y, high, ha="right", **style))
        return held

    def finish(self, ax: Axes, panel: Panel) -> None:
        """Add the title and the curves' labels, which may change while the frame stays.

        A curve or a disc on the edge of the axes is shown whole.
        """
        reach = Bbox.unit().expanded(*(1 + 2 * EDGE / side for side in self.size))
        for artist in *ax.lines, *ax.collections:
            artist.set_clip_box(TransformedBbox(reach, ax.transAxes))
        draw_ends(ax, panel, self.size, self.limit)
        if panel.title:
            style: dict[str, Any] = {"size": TITLE_TYPE, "weight": "bold", "transform": _pixels(ax)}
            y = self.top - LINE + 4
            ax.text(self.left, y, literal(panel.title), color=PALETTE["ink"][0], **style)

    def _calm(self, ax: Axes, panel: Panel) -> None:
        """Leave the axes with a few numbers and a light grid."""
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0, pad=5, labelcolor=MUTED)
        ax.set_ylabel("")
        name = "\n".join(in_lines(panel.x.label, self.size[0] + 64))
        ax.set_xlabel(literal(name), size=TYPE, color=MUTED)
        widest = max(map(width_of, _numbers(panel.x)), default=0)
        counts = self.size[0] / max(36, widest + 14), self.size[1] / 27
        for scale, axis, count in zip(
            (ax.xaxis, ax.yaxis), (panel.x, panel.y), counts, strict=True
        ):
            scale.set_minor_locator(NullLocator())
            if axis.ticks is None:
                scale.set_major_formatter(_written if axis.log else _number)
                scale.set_major_locator(_log_locator(axis, count) if axis.log else _locator(count))
        if panel.x.ticks:
            ax.set_xticks(*_uncrowded(panel.x, self.size[0]))
        ax.set_axisbelow(True)
        ax.yaxis.grid(True, color=GRID, linewidth=0.7, clip_on=False)
        ax.yaxis.grid(shape_of(panel) == "plot" and (panel.y.ticks is None or panel.y.log))


KEY_STYLE: dict[str, Any] = {
    "frameon": False,
    "fontsize": TYPE,
    "labelcolor": MUTED,
    "borderpad": 0,
    "borderaxespad": 0,
    "columnspacing": 1,
    "handlelength": 1.4,
    "handletextpad": 0.45,
}


def _pixels(ax: Axes) -> Transform:
    """The transform from pixels to the figure, which holds when `savefig` crops the figure."""
    width, height = np.array(ax.figure.bbox.size) / ax.figure.dpi * 100
    return Affine2D().scale(1 / width, 1 / height) + ax.figure.transFigure


def _log_locator(axis: Axis, count: float) -> Locator:
    """Ticks at 1, 2 and 5 times the powers of ten, or at fewer if there would be too many."""
    low, high = sorted(axis.domain or ())
    count = min(count, 7)
    powers = 10.0 ** np.arange(np.floor(np.log10(low)), np.ceil(np.log10(high)) + 1)
    for factors in (1, 2, 5), (1, 3), (1,):
        values = np.outer(powers, factors).ravel()
        values = values[(values >= 0.9999 * low) & (values <= 1.0001 * high)]
        if len(values) <= count + 1:
            break
    if len(values) < 2:
        return _locator(count)
    return FixedLocator(values[:: ceil(len(values) / (count + 1))].tolist())


def _uncrowded(axis: Axis, width: float) -> tuple[list[float], list[str]]:
    """A horizontal axis's own ticks. Crowded numbers are thinned, and crowded names staggered."""
    at, texts = list(axis.ticks or ()), list(map(literal, (axis.ticks or {}).values()))
    stride = ceil((max(map(width_of, texts)) + 4) * len(texts) / width)
    if all(text.replace(".", "").isdigit() for text in texts):
        return at[::stride], texts[::stride]
    return at, [f"\n{text}" if stride > 1 and k % 2 else text for k, text in enumerate(texts)]


def _shares(panels: Sequence[Panel], row: Sequence[Panel]) -> list[float]:
    """How the panels of a row divide its width. Curves get more than the picture before them."""
    is_uneven = [shape_of(panel) == "plot" for panel in panels] == [False, True]
    return [0.4, 0.6] if is_uneven else [1 / len(row)] * len(row)


def places(panels: Sequence[Panel], width: int, row_height: int) -> Iterator[Place]:
    """Lay out labelled panels, two to a row."""
    height = row_height * ceil(len(panels) / 2)
    for start in range(0, len(panels), 2):
        row, top = panels[start : start + 2], height - start // 2 * row_height - EDGE / 2
        edges = (width * np.cumsum([0, *_shares(panels, row)])).tolist()
        sides = [(left + EDGE, right - EDGE) for left, right in pairwise(edges)]
        headings = [Heading.of(one, b - a) for one, (a, b) in zip(row, sides, strict=True)]
        # Panels side by side give their headings the same room, so that their axes line up.
        head = max(LINE * one.top_lines + one.key_height for one in headings)
        neck = top - min(head, 0.6 * row_height)
        for panel, (left, right), heading in zip(row, sides, headings, strict=True):
            floor = top - row_height + EDGE
            margin, limit = room_for_ends(panel, right - left, neck - floor - 2 * LINE)
            ticks = 8 + max([24, *map(width_of, _numbers(panel.y))])
            x = left + (0 if panel.diagram else min(ticks, 0.4 * (right - left)))
            wide = right - x - (0 if panel.diagram else min(margin, 0.5 * (right - left)))
            bottom = floor + _foot(panel, wide)
            tall = max(neck - 8 - bottom, LINE)
            box = x / width, bottom / height, wide / width, tall / height
            yield Place(box, (wide, tall), left, right, top, neck, heading, limit)


def inches(count: int, width: int, row_height: int) -> tuple[float, float]:
    """The size of a figure with this many panels."""
    return width / 100, ceil(count / 2) * row_height / 100
