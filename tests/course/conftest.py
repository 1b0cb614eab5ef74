from functools import cache

import pytest

from banditbook.course.book import read_book
from banditbook.course.marks import grading

_read_once = cache(read_book)


@pytest.fixture
def book_read_once(monkeypatch):
    """For tests that add no exercises of their own to the book."""
    monkeypatch.setattr(grading, "read_book", _read_once)
