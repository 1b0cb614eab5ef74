from functools import cache

import pytest

from banditbook.course.book import contents, read_page
from banditbook.course.runner.check_runner import CheckRunner
from support import ROOT

_read_once = cache(read_page)
_verdicts = {}


@pytest.fixture(autouse=True)
def chapters_read_once(monkeypatch):
    def read(path):
        return (_read_once if path.parent == ROOT / "chapters" else read_page)(path)

    monkeypatch.setattr(contents, "read_page", read)


@pytest.fixture
def answers_run_once(monkeypatch):
    """For tests of what becomes of verdicts, which all grade the same few answers."""
    run = CheckRunner.run

    def run_once(runner, job):
        key = job.label, job.answer.program and job.answer.program.code
        if key not in _verdicts:
            _verdicts[key] = run(runner, job)
        return _verdicts[key]

    monkeypatch.setattr(CheckRunner, "run", run_once)
