"""Chapter 1's questions and folds, on the built site. test_questions.py goes into depth."""

import json

import pytest
from playwright.sync_api import expect

from support import parsed
from support.page import without_python

from .test_accessibility import AXE, SERIOUS

CHAPTER = "01-vanilla-bandit"


@pytest.mark.slow
def test_every_question_takes_its_right_answer_and_every_fold_opens_by_keyboard(visit):
    page = visit(CHAPTER, without_python)
    for fold in page.locator("details.bb-fine-print, details.bb-optional").all():
        fold.locator("> summary").press("Enter")
        expect(fold).to_have_attribute("open", "")
    for label, question in parsed(CHAPTER).questions.items():
        root = page.locator(f'[data-question="{label}"]')
        expect(root.get_by_role("status")).to_be_attached()
        case = json.loads(root.locator('[data-verdict="right"]').get_attribute("data-case"))
        if question.kind == "choice":
            root.locator(".bb-choices > button").nth(case).press("Enter")
        elif question.kind == "number":
            root.get_by_role("textbox").press_sequentially(f"{case}\n")
        else:
            for index in reversed(case):
                root.get_by_role("button", name=f"Move step {chr(ord('A') + index)} up").focus()
                for _ in case:
                    page.keyboard.press("ArrowUp")
            root.get_by_role("button", name="Check").press("Enter")
        expect(root).to_have_attribute("data-state", "right")
    page.add_script_tag(path=AXE)
    assert page.evaluate(SERIOUS.replace("axe.run(", "axe.run('[data-question], summary', ")) == []
