"""Drive a lab on the published page."""

import json
import re

import nbformat
from playwright.sync_api import expect

from banditbook.labs import Choice, Clicks, Seed, Steps, Table, Toggle, Toggles


def without_python(page):
    """Keep Python waiting, as a slow connection would. Pass it to `visit`."""
    page.context.route("**/python/**", lambda route: None)


def live_lab(page, name):
    root = unveiled_lab(page, name)
    settle(root)
    return root


def unveiled_lab(page, name):
    """The lab, with any fold around it opened, and any prediction skipped."""
    root = page.locator(f"#lab-{name}")
    expect(root).to_contain_class("bb-drawn")
    for fold in page.locator(f"details:not([open]):has(#lab-{name})").all():
        fold.locator("> summary").click()
    if root.get_attribute("data-veiled") is not None:
        root.get_by_role("button", name="Skip").click()
    return root


def settle(root):
    expect(root).to_have_attribute("data-state", re.compile("live|error"))
    assert root.get_attribute("data-state") == "live", root.locator(".bb-status").inner_text()


def picture(root):
    """What the figure and its note show, less the ids that Plot makes afresh for each drawing."""
    root.page.mouse.move(0, 0)  # no tooltip
    html = root.locator("[data-figure]").inner_html() + root.locator(".bb-note").inner_text()
    return re.sub(r"plot-clip-\d+", "", html)


def use_tool(root, name):
    """Choose an item of a lab's menu."""
    root.get_by_label("Tools and code").click()
    root.get_by_role("button", name=name).click()


def move(root, name, control):
    """Give a control another value, by the keyboard where that is how one would."""
    field = root.locator(f'[name="{name}"]:enabled').first
    match control:
        case Steps():
            field.press("End" if field.input_value() == "0" else "Home")
        case Choice():
            field.select_option(next(o for o in control.options if o != field.input_value()))
        case Toggle() | Toggles():
            field.press("Space")
        case Table():
            field.fill("0.25")
            field.press("Enter")
        case Seed() | Clicks():
            field.press("Enter")


def bench(page, label):
    root = page.locator(f'[data-exercise="{label}"]')
    root.scroll_into_view_if_needed()
    return root


def editor_text(root):
    root.scroll_into_view_if_needed()
    root.get_by_role("textbox").wait_for()
    return "\n".join(root.locator(".cm-line").all_text_contents())


def type_code(root, source):
    """Replace an editor's code key by key, deleting the indentation that it offers."""
    keyboard = root.page.keyboard
    root.get_by_role("textbox").press("ControlOrMeta+a")
    for k, line in enumerate(source.split("\n")):
        if k:
            keyboard.press("Enter")
            if root.locator(".cm-line").last.text_content():
                keyboard.press("Shift+Home")
                keyboard.press("Delete")
        keyboard.type(line)


def press(root, button):
    """Press one of an editor's buttons, and read what comes back."""
    root.get_by_role("button", name=button).click()
    expect(root).not_to_have_attribute("data-state", "busy")
    return root.get_by_role("status").inner_text().strip()


def submit(root, source, button="Check"):
    """Paste code into an editor, and run or check it."""
    root.get_by_role("textbox").press("ControlOrMeta+a")
    root.page.keyboard.insert_text(source)
    return press(root, button)


def box(page, label):
    root = page.locator(f'[data-written="{label}"]')
    root.scroll_into_view_if_needed()
    return root.get_by_role("textbox")


def download(page, path, button="Download your work"):
    with page.expect_download() as saved:
        page.get_by_role("button", name=button).first.click()
    saved.value.save_as(path)
    nbformat.validate(nbformat.read(path, 4))
    return saved.value.suggested_filename


def load(page, path, words):
    page.get_by_label("Load your work").set_input_files(path)
    expect(page.locator(".bb-hand-in [role=status]")).to_contain_text(words)


def saved_work(page):
    stored = page.evaluate(
        "Object.entries(localStorage).filter(([key]) => /^banditbook:/.test(key))"
    )
    return {key.rpartition(":")[2]: json.loads(entry)["source"] for key, entry in stored}
