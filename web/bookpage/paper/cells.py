"""A notebook's cells on paper: labs as vector figures, editors as listings, and no instructions."""

import json
import re
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import matplotlib
from bs4 import BeautifulSoup
from docutils import nodes
from docutils.utils.smartquotes import smartyPants
from sphinx import addnodes

from banditbook.charts import Chart
from banditbook.charts.mpl import figure

from .latex import ForPaper, tex

#: In pixels of a hundredth of an inch. Scaled to the page, the type is about 8 points.
SIZE = 660, 270
STYLE: Any = {
    "pdf.fonttype": 42,
    "font.family": ["STIXGeneral", "DejaVu Serif", "DejaVu Sans"],
    "mathtext.fontset": "stix",
}
STOPS = ".?!:"
#: How a panel's title or a setting begins, if it is about the reader's hand.
GESTURE = re.compile(r"(drag|press|click|tap|tick) ", re.IGNORECASE)
NOT_PRINTED = '<span class="bb-screen">', '<span class="bb-page">'


def _cell_of(node: Any) -> nodes.Element:
    while "cell" not in node["classes"]:
        node = node.parent
    return node


def _words(*sentences: str) -> nodes.Text:
    """The sentences that are not empty, each followed by a space."""
    return nodes.Text("".join(f"{smartyPants(text, 'q')} " for text in sentences if text))


def _bold(text: str) -> nodes.strong:
    return nodes.strong("", "", _words(text))


def _labelled(label: str, text: str) -> str:
    return text and f"{label}: {text}."


def without_gestures(lab: dict[str, Any]) -> dict[str, Any]:
    """The lab's data, less the handles, titles and settings that make sense only on a screen."""
    settings = "; ".join(one for one in lab["settings"].split("; ") if not GESTURE.match(one))
    panels = [
        panel
        | {"marks": [mark for mark in panel["marks"] if not mark.get("control")]}
        | ({"title": ""} if GESTURE.match(panel.get("title") or "") else {})
        for panel in lab["chart"]["panels"]
    ]
    return lab | {"settings": settings, "chart": lab["chart"] | {"panels": panels}}


def _lettered(question: str) -> str:
    """Options that end a question get letters, since "3 / 1, 2 and 3" would read as a fraction."""
    asked, _, listed = question.rpartition(" (")
    if " / " not in listed or not listed.endswith(")"):
        return question
    options = zip(ascii_uppercase, listed[:-1].split(" / "), strict=False)
    lettered = (f"({letter})\N{NO-BREAK SPACE}{option}" for letter, option in options)
    return f"{asked} {'; '.join(lettered)}."


def prediction(lab: dict[str, Any]) -> nodes.paragraph:
    """The lab's question. The figure's number comes first, since options may end the question."""
    number = tex(rf"\bbseefigure{{{lab['name']}}}")
    parts = _bold("Predict first"), number, nodes.Text(". "), _words(_lettered(lab["question"]))
    return nodes.paragraph("", "", *parts, numbered=True)


def source_of_data(source: str) -> str:
    """A sentence such as "Data: simulated." A source that has the word "data" needs no label."""
    if re.search(r"\bdata\b", source):
        return f"{source[0].upper()}{source[1:]}."
    return _labelled("Data", source)


def _small_print(lab: dict[str, Any], live: nodes.reference) -> list[nodes.Node]:
    words = _words(source_of_data(lab["dataSource"]), lab["finePrint"])
    return [tex(r"{\footnotesize\upshape "), words, live, tex("}")]


def _in_place(lab: dict[str, Any], live: nodes.reference) -> nodes.paragraph:
    """A chart that typesets itself belongs to the text around it, so it does not float."""
    new_line = r"\par\nopagebreak\medskip\noindent "
    blocks = r"\qquad ".join(lab["given"]), lab["latex"]
    parts = (
        tex(rf"\begin{{bbinplace}}{{{lab['name']}}}"),
        _bold(lab["takeaway"]),
        tex("".join(new_line + block for block in blocks if block) + new_line),
        _words(lab["chart"]["note"], lab["caption"], _labelled("Settings", lab["settings"])),
        *_small_print(lab, live),
        tex(r"\end{bbinplace}"),
    )
    return nodes.paragraph("", "", *parts)


class Cells(ForPaper):
    default_priority = 3  # myst-nb discards HTML at 4

    def run(self, **_: Any) -> None:
        for page in list(self.document.findall(addnodes.start_of_file)):
            for child in page.children:
                child.parent = page  # Sphinx leaves them pointing at the trees that they came from
            if not self.is_printed(page["docname"]):
                page.parent.remove(page)
        figures = []
        for raw in list(self.document.findall(nodes.raw)):
            html = raw.astext()
            if html in NOT_PRINTED:
                self._cut(raw)
            elif 'class="bb-lab"' in html:
                paragraphs = self._lab(raw)
                figures += [one for one in paragraphs if "lab" in one]
                _cell_of(raw).replace_self(paragraphs)
            elif 'class="bb-exercise"' in html:
                code = BeautifulSoup(html, "html.parser").get_text()
                raw.replace_self(nodes.literal_block(code, code, language="python", starter=True))
        for cell in list(self.document.findall(nodes.container)):
            if "tag_hide-input" in cell["classes"]:
                cell.parent.remove(cell)
            elif "cell" in cell["classes"]:
                for part in cell.findall(nodes.container):
                    part["classes"] = []  # or myst-nb frames each listing a second time
        for one in figures:
            self._announce(one)

    @staticmethod
    def _announce(placed: nodes.paragraph) -> None:
        """A figure may float away, so the sentence that leads up to it gives its number."""
        earlier = placed.parent[: placed.parent.index(placed)]
        lead = next((node for node in reversed(earlier) if node.astext().strip()), None)
        if isinstance(lead, nodes.paragraph) and "lab" not in lead and "numbered" not in lead:
            texts = (one for one in reversed(lead) if isinstance(one, nodes.Text))
            last = next((one for one in texts if one.rstrip().endswith((*STOPS,))), None)
            if last is None:
                lead += (last := nodes.Text(""))
            words = last.rstrip().rstrip(STOPS)
            number = tex(rf"~\bbseefigure{{{placed['lab']}}}")
            place = next(k for k, one in enumerate(lead) if one is last)
            lead[place : place + 1] = [nodes.Text(words), number, nodes.Text(last[len(words) :])]

    @staticmethod
    def _cut(opening: nodes.raw) -> None:
        siblings = opening.parent.children
        start = siblings.index(opening)
        end = next(k for k in range(start, len(siblings)) if siblings[k].astext() == "</span>")
        del siblings[start : end + 1]

    def _lab(self, raw: nodes.raw) -> list[nodes.paragraph]:
        """The lab's paragraphs: its question if it has one, and then its figure or its own view."""
        script = BeautifulSoup(raw.astext(), "html.parser").select_one("script.bb-print")
        assert script is not None
        lab = without_gestures(json.loads(str(script.string)))
        address = self.on_the_site(self.page_of(raw), f"lab-{lab['name']}")
        live = nodes.reference("", "", nodes.Text("Live figure."), refuri=address)
        shown = _in_place(lab, live) if lab["latex"] else self._floating(lab, live)
        if not lab["question"]:
            return [shown]
        asked = prediction(lab)
        asked.insert(0, tex(r"\bbsettle{}"))  # no earlier figure may come between the two
        return [asked, shown]

    def _floating(self, lab: dict[str, Any], live: nodes.reference) -> nodes.paragraph:
        chart, name = Chart.from_data(lab["chart"]), lab["name"]
        with matplotlib.rc_context(STYLE):
            file = Path(self.app.outdir, f"lab-{name}.pdf")
            figure(chart, *SIZE).savefig(
                file, bbox_inches="tight", dpi=300, metadata={"CreationDate": None}
            )
        place = "[H]" if lab["question"] else ""  # or the explanation could follow the question
        parts = (
            tex(rf"{{\renewcommand\figurename{{Lab}}\bbfigure{place}{{{name}}}{{"),
            _bold(lab["takeaway"]),
            _words(lab["caption"]),
            tex("}{"),
            _words(chart.note, _labelled("Settings", lab["settings"])),
            *_small_print(lab, live),
            tex("}}"),
        )
        return nodes.paragraph("", "", *parts, lab=name)
