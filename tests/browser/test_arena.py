import csv
import json
import re
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from banditbook.cli import main
from support import labs
from support.page import live_lab, picture, press, settle, submit, use_tool

LEARNER = """
class Lazy:
    def start(self, game): self.N = game.n_actions
    def act(self): return [1 / self.N] * self.N
    def update(self, feedback): print("a line for every round of every run")

import networkx as nx
table = bb.read_losses(FILE, **CHOICES)
results = bb.race(table, {"<b>lazy": Lazy()}, nx.empty_graph(2), runs=32)
print(table, results, sep="\\n")
regret_chart(results)
"""


def picked(root, path):
    root.locator("input[type=file]").set_input_files(path)
    return understood(root)


def understood(root):
    view = root.locator(".bb-understood")
    expect(view).to_have_attribute("data-state", re.compile("read|asking"))
    return view


@pytest.mark.slow
def test_a_file_is_shown_as_understood_mended_and_raced(visit, tmp_path):
    sent, path = [], tmp_path / "mine.csv"
    page = visit("arena", lambda page: page.on("request", lambda r: sent.append(r.method)))
    root = page.locator('[data-playground="own-data"]')
    text = "Verluste\r\n\r\nTag;Müller;<img src=x>\r\n" + "01.02.2024;0,25;0,75\r\n" * 40
    path.write_bytes(text.replace("0,75", "o,75", 1).encode("cp1252"))
    view = picked(root, path)
    expect(view.get_by_role("alert")).to_contain_text("Row 4, column 3 ('<img src=x>') is not a")
    assert "--" not in view.inner_text()

    path.write_bytes(text.encode("cp1252"))
    expect(picked(root, path)).to_contain_text("Set aside column 1 ('Tag'): dates")
    said = submit(root, LEARNER, "Run")
    assert "40 rounds of 2 actions: Müller, <img src=x>" in said
    assert re.search(r"^<b>lazy +bandit +10\.0 ", said, re.M)
    expect(root.locator(".bb-panel").get_by_text("<b>lazy")).to_be_visible()
    assert root.locator("img[src=x], b").count() == 0 and set(sent) <= {"GET", "HEAD"}
    page.set_viewport_size({"width": 375, "height": 700})
    expect(root.locator(".bb-panel > svg")).to_have_attribute("width", re.compile(r"^3\d\d$"))

    page.reload()
    assert "Pick mine.csv again" in submit(root, "print(FILE.name)", "Run")
    root.get_by_role("button", name="Use the example").click()
    expect(understood(root)).to_contain_text("400 rounds of 3 actions")
    assert "example.csv" in submit(root, "print(FILE.name)", "Run")


@pytest.mark.slow
def test_a_workbook_is_raced_with_no_code(visit, tmp_path):
    book, root = Workbook(), visit("arena").locator('[data-playground="own-data"]')
    book.active.append(["week", "north", "south", "west"])
    for week in range(1, 31):
        book.active.append([week, 400 - week % 3, 100 + week % 4, 250 + week % 5])
    book.save(tmp_path / "profits.xlsx")
    view = picked(root, tmp_path / "profits.xlsx")
    expect(view.get_by_role("alert")).to_contain_text("outside [0, 1]")
    assert press(root, "Run").startswith("There is a question about your file above")
    view.get_by_label("to", exact=True).clear()
    root.page.keyboard.press("Enter")
    expect(view.get_by_role("alert")).to_contain_text("The scale must be two numbers")
    root.page.keyboard.type("500")
    root.page.keyboard.press("Tab")  # on to the box for rewards
    root.page.keyboard.press("Space")
    view.get_by_role("button", name="Leave that column out").click()
    expect(view).to_contain_text("30 rounds of 3 actions")
    view.get_by_label("west").uncheck()
    expect(view).to_contain_text("30 rounds of 2 actions: north, south")
    root.get_by_role("button", name="Run").click()
    expect(root.locator(".bb-printed")).to_contain_text("follow-the-leader")
    assert submit(root, "print(bb.read_losses(FILE, **CHOICES)[0])", "Run").split() == [
        "[0.202",
        "0.798]",
    ]


@pytest.mark.slow
def test_an_entry_goes_from_the_page_to_a_leaderboard(visit, tmp_path):
    page = visit("arena")
    root = page.locator('[data-playground="entry"]')
    root.scroll_into_view_if_needed()
    root.get_by_label("Your name").press_sequentially("Zoë Lee")
    with page.expect_download() as saved:
        root.get_by_role("button", name="Download your entry").click()
    saved.value.save_as(tmp_path / "class" / saved.value.suggested_filename)
    main(["tournament", str(tmp_path / "class")])
    page.set_content((tmp_path / "class-tournament" / "leaderboard.html").read_text("utf-8"))
    expect(page.get_by_role("row", name="Zoë Lee")).to_contain_text(re.compile(r"^1=?Zoë Lee\s+\d"))


@pytest.mark.slow
def test_a_lab_can_be_shared_saved_and_projected(visit, tmp_path):
    name, values = "signal_and_noise", {"runs": 4, "losses": "an ambush", "seed": 3}
    page = visit("arena#" + urlencode({"share": 1, "lab": name, "values": json.dumps(values)}))
    root = page.locator(f'[data-lab="{name}"]')
    expect(root.locator(".bb-note")).to_have_text(labs("arena")[name](**values).note)
    root.get_by_role("button", name="New seed").click()
    settle(root)
    shown = picture(root)
    use_tool(root, "Copy a link")
    page.reload()
    expect(root.get_by_role("button", name="New seed")).to_have_attribute("title", "Now at seed 4")
    assert picture(live_lab(page, name)) == shown

    for kind, tool in {"SVG": "Save the picture", "CSV": "Save the data"}.items():
        with page.expect_download() as saved:
            use_tool(root, tool)
        saved.value.save_as(tmp_path / kind)
    svg = (tmp_path / "SVG").read_text("utf-8")
    assert (
        "Tsallis-INF" in "".join(ElementTree.fromstring(svg).itertext()) and "var(--bb" not in svg
    )
    rows = list(csv.DictReader((tmp_path / "CSV").read_text("utf-8-sig").splitlines()))
    last = [row for row in rows if row["series"] == "Exp3"][-1]
    assert (
        last["x"] == "1000"
        and f"Exp3: {float(last['y']):.0f} " in root.locator(".bb-note").inner_text()
    )

    use_tool(root, "Full screen")
    page.wait_for_function(
        "document.querySelector(':fullscreen .bb-panel > svg')?.clientWidth > 1200"
    )

    for bad in '{"runs": 5}', '{"losses": "__import__(\'os\')"}', "[1", "7":
        page.evaluate(
            "(hash) => { location.hash = hash; }",
            urlencode({"share": 1, "lab": name, "values": bad}),
        )
        expect(root.get_by_role("status")).to_contain_text("link's settings cannot be used")
        root.get_by_role("button", name="Reset").click()
        settle(root)
