"""Run each slice of an answer in a process of its own, and remember its verdict."""

import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from threading import Lock

from ...classroom.answers import Slice
from ...classroom.verdict import Verdict
from ..files import write_all
from ..handouts.assignment import Task
from ..handouts.wheel import library_files
from .worker import CLOCK_FACTOR, Job, Limits

START = "from banditbook.course.runner.worker import main; main()"
#: The rest of the environment may hold the lecturer's secrets.
INHERITED = ("SYSTEMROOT", "PATH", "LD_LIBRARY_PATH", "PYTHONHOME", "OPENBLAS_")
#: Time for Python to start on a busy machine. The worker's own limits act first.
START_UP_SECONDS = 120
UNCONFINABLE = (
    "students' code cannot be confined here: {}. Grade on Linux or macOS. Or pass --unconfined, "
    "to run it with your own access to files and the network"
)


class CheckRunner:
    """Runs checks. It caches each verdict in the folder `cache`, under a digest of its inputs."""

    def __init__(self, limits: Limits, private: list[Path], cache: Path | None = None) -> None:
        installed = [Path(entry, "banditbook", "chapters") for entry in sys.path]
        self.private = [path.resolve() for path in [*private, *installed] if path.exists()]
        self.limits, self.cache = limits, cache
        files = library_files(without=()).values()
        self.library = sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
        self.running: set[subprocess.Popen[bytes]] = set()
        self.stopped, self.lock = False, Lock()

    def dry_run(self, task: Task) -> None:
        """Set up the exercise's checks without an answer, so that any error is raised early."""
        self.run(self._job(task, None, hidden=False))
        if task.page.hidden:
            self.run(self._job(task, None, hidden=True))

    def verdict(self, task: Task, program: Slice, hidden: bool = False) -> Verdict:
        job = self._job(task, program, hidden)
        if self.cache is None:
            return self.run(job)
        # A verdict quotes lines of these cells, so their text is part of the key.
        cells = sorted({one.cell.source for one in program.statements})
        about = replace(job, program=None, private=[]), program.code, cells, self.library
        path = self.cache / sha256(ascii(about).encode()).hexdigest()[:32]
        with suppress(OSError, ValueError):
            return Verdict(*json.loads(path.read_text()))
        verdict = self.run(job)
        with self.lock:
            write_all({path: json.dumps([verdict.passed, verdict.message])})
        return verdict

    def stop(self) -> None:
        """End what is running. Every call still waiting for a verdict raises `CancelledError`."""
        with self.lock:
            self.stopped = True
            for process in self.running:
                process.kill()

    def _job(self, task: Task, program: Slice | None, hidden: bool) -> Job:
        secret = task.page.hidden if hidden else []
        return Job(task.label, task.page.set_up, secret, program, self.limits, self.private)

    def _start(self, scratch: str) -> subprocess.Popen[bytes]:
        environment = {k: v for k, v in os.environ.items() if k.upper().startswith(INHERITED)}
        environment |= dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], scratch)
        environment |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0"}
        environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path[1:]))
        pipe = subprocess.PIPE
        with self.lock:
            if self.stopped:
                raise CancelledError
            process = subprocess.Popen(
                [sys.executable, "-P", "-X", "utf8", "-c", START],
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=scratch,
                env=environment,
                start_new_session=True,  # Ctrl-C is for the grader, and must not look like a crash
            )
            self.running.add(process)
        return process

    def run(self, job: Job) -> Verdict:
        """Run the job in a new process, without the cache."""
        request, late = pickle.dumps(job), False
        with (
            tempfile.TemporaryDirectory(
                prefix="banditbook-", ignore_cleanup_errors=True
            ) as scratch,
            self._start(scratch) as process,
        ):
            try:
                limit = CLOCK_FACTOR * job.limits.seconds + START_UP_SECONDS
                said, errors = process.communicate(request, limit)
            except subprocess.TimeoutExpired as expired:
                said, errors, late = expired.stdout or b"null", b"", True
            finally:
                process.kill()
                with self.lock:
                    self.running.discard(process)
        if self.stopped:
            raise CancelledError
        first, _, rest = said.partition(b"\n")
        if obstacle := json.loads(first) if first else ("Python", errors.decode(errors="replace")):
            kind, why = obstacle
            failed = f"the checks of {job.label} could not be set up. {kind}: {why}"
            raise ValueError(UNCONFINABLE.format(why) if kind == "unconfinable" else failed)
        with suppress(ValueError, TypeError):
            passed, message = json.loads(rest)
            return Verdict(passed is True, str(message))
        limits = {getattr(signal, name, None) for name in ("SIGXCPU", "SIGALRM")}
        hung = late or -process.returncode in limits
        fate = f"ran for more than {job.limits.seconds} s" if hung else "crashed Python"
        return Verdict(False, f"It {fate}.")
