"""On a desktop, every displayed formula fits its column."""

import pytest

from support import CHAPTERS
from support.page import without_python

TOO_WIDE = """async () => {
  for (const fold of document.querySelectorAll("article details")) fold.open = true;
  await document.fonts.ready;
  await new Promise(requestAnimationFrame);
  const overflows = (box) => box.scrollWidth > box.clientWidth + 1;
  return [...document.querySelectorAll("article div.math")]
    .filter((display) => [display, ...display.children].some(overflows))
    .map((display) => (display.previousElementSibling ?? display).textContent.trim().slice(-80));
}"""


@pytest.mark.slow
@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_display_overflows_its_column(visit, chapter):
    """A failure lists the words before each display that is too wide."""
    page = visit(chapter, without_python)
    assert page.evaluate(TOO_WIDE) == []
    page.add_style_tag(content="article div.math mjx-math { padding-left: 2000px !important }")
    assert page.evaluate(TOO_WIDE)
