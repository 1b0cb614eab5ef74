"""Run the build's slow steps as programs in the background, one for each processor at a time."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from queue import Queue
from threading import Lock
from typing import Any

from banditbook.course.book import SourceError

from .tools import ROOT, BuildError

_POOL = ThreadPoolExecutor(os.cpu_count())
#: Each job's latest run, by name. A preview's builds share them.
_JOBS: dict[str, "BuildJob"] = {}
#: The builds that a preview has been asked for, each as the pages that a browser has open.
REQUESTS: Queue[list[str]] = Queue()
#: BLAS's threads would compete with the other jobs, which can make a notebook 20 times slower.
ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Interrupted(BaseException):
    """A preview's build gives way to a newer one. Sphinx lets this pass, and keeps its state."""


class BuildJob:
    """A program that reads one JSON request and prints one JSON reply."""

    def __init__(
        self, command: list[str | Path], request: Any, after: Sequence["BuildJob"]
    ) -> None:
        self.command, self.request = command, request
        self.process: subprocess.Popen[bytes] | None = None
        self.lock, self.stopped = Lock(), False
        #: When the program started, as `time.time` gives it.
        self.began = 0.0
        self.future = _POOL.submit(self._run, after)

    def _run(self, after: Sequence["BuildJob"]) -> Any:
        for job in after:
            job.future.result()
        with self.lock:
            if self.stopped:
                return None
            self.began, pipe = time.time(), subprocess.PIPE
            options: dict[str, Any] = {"cwd": ROOT, "env": os.environ | ONE_THREAD}
            self.process = subprocess.Popen(
                self.command, stdin=pipe, stdout=pipe, stderr=pipe, **options
            )
        reply, errors = self.process.communicate(json.dumps(self.request).encode())
        if self.process.returncode:
            raise BuildError(
                errors.decode(errors="replace")[-3000:] or f"{self.command} was killed"
            )
        return json.loads(reply)

    def result(self) -> Any:
        """Wait for the reply. The job is then forgotten, so that `start` would run it again."""
        while not wait([self.future], timeout=0.1).done:
            raise_if_superseded()
        for name in [name for name, job in _JOBS.items() if job is self]:
            del _JOBS[name]
        return self.future.result()

    def stop(self) -> None:
        with self.lock:
            self.stopped = True
            if self.process:
                self.process.kill()


def raise_if_superseded() -> None:
    """Raise `Interrupted` if a newer build is waiting."""
    if not REQUESTS.empty():
        raise Interrupted


def start(
    name: str, command: list[str | Path], request: Any, after: Sequence[BuildJob] = ()
) -> BuildJob:
    """Queue a job, unless it is queued already. A different job of that name is stopped."""
    if name in _JOBS and _JOBS[name].request != request:
        stop(name)
    if name not in _JOBS:
        _JOBS[name] = BuildJob(command, request, after)
    return _JOBS[name]


def stop(name: str) -> None:
    if job := _JOBS.pop(name, None):
        job.stop()


def stop_all() -> None:
    for name in list(_JOBS):
        stop(name)


def without_traceback(handler: Callable[..., Any]) -> Callable[..., Any]:
    """Make a Sphinx handler stop the jobs and exit with an error's message, and no traceback."""

    def guarded(*arguments: Any) -> Any:
        try:
            return handler(*arguments)
        except (SourceError, BuildError) as error:
            stop_all()
            raise SystemExit(f"The book cannot be built. {error}") from None
        except KeyboardInterrupt:
            stop_all()
            raise

    return guarded
