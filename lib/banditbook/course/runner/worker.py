"""The process that checks one slice of one answer. `CheckRunner` starts it.

It reads a pickled `Job`. It writes two lines of JSON: any reason why it could not get ready, and
then the verdict. Only the first is written before a student's code has run.
"""

import json
import math
import os
import pickle
import signal
import sys
import sysconfig
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ...classroom.answers import Slice, judge_slice
from ...classroom.checks import CHECKS, HIDDEN_CHECKS
from ...classroom.running import PACKAGES, set_up_names
from ...classroom.verdict import Verdict
from .confinement import Unconfinable, confine, die_with_parent

#: A job's limit on wall time, as a multiple of its limit on CPU time.
CLOCK_FACTOR = 3
LARGEST_FILE = 50 * 2**20
SYSTEM = "/lib /lib64 /usr/lib /usr/lib64 /etc/ld.so.cache /dev/urandom /System/Library"
FRESH_INPUTS = "It passes on the inputs that the page tries, and fails on fresh ones."


@dataclass(frozen=True)
class Limits:
    """The seed, limits and confinement with which every answer is run."""

    seed: int
    seconds: int = 20
    megabytes: int = 2048
    confined: bool = True


@dataclass(frozen=True)
class Job:
    label: str
    set_up: list[str]
    #: Code that registers hidden checks. If there is any, the public check is not run.
    hidden: list[str]
    #: None for a dry run, which only shows that the checks can be set up.
    program: Slice | None
    limits: Limits
    #: Paths that the answer may not read, even if they lie among Python's own files.
    private: list[Path]


def _readable() -> list[Path]:
    """Python, and its installed packages."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    folders += [entry for entry in sys.path if entry.endswith(("-packages", "lib-dynload"))]
    for spec in filter(None, map(find_spec, PACKAGES)):
        folders += spec.submodule_search_locations or []
    return [Path(sys.base_prefix, "lib"), *map(Path, [*folders, *SYSTEM.split()])]


def _limit(limits: Limits) -> None:
    if sys.platform == "win32":
        return
    import resource

    seconds = math.ceil(time.process_time()) + limits.seconds
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
    if sys.platform == "linux":  # elsewhere the limit is not enforced
        resource.setrlimit(resource.RLIMIT_DATA, (limits.megabytes * 2**20,) * 2)
    signal.alarm(CLOCK_FACTOR * limits.seconds)


def main() -> None:
    die_with_parent()
    job: Job = pickle.load(sys.stdin.buffer)
    with os.fdopen(os.dup(1), "w", buffering=1) as replies, open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
        try:
            names = set_up_names(job.set_up)
            if job.hidden:
                exec("\n".join(job.hidden), dict(names))
            test = (HIDDEN_CHECKS if job.hidden else CHECKS).get(job.label)
            if test is None and not job.hidden:
                raise LookupError(f"nothing registers a check for {job.label}")
            _limit(job.limits)
            if job.limits.confined:
                confine(_readable(), job.private, Path.cwd())
        except Exception as error:
            kind = "unconfinable" if isinstance(error, Unconfinable) else type(error).__name__
            line = error.text if isinstance(error, SyntaxError) else None
            why = f"{error.args[0]}, in: {line.strip()}" if line else str(error)
            print(json.dumps([kind, why]), file=replies)
            return
        print("null", file=replies)
        os.dup2(nowhere.fileno(), 2)
        verdict = Verdict(True, "")
        if job.program and test:
            verdict = judge_slice(job.program, test, names)
            seed = job.limits.seed  # 0 is the page's own, which has just been tried
            fresh = verdict.passed and seed and judge_slice(job.program, test, names, seed)
            if fresh and not fresh.passed:
                verdict = Verdict(False, f"{FRESH_INPUTS}\n{fresh.message}")
        print(json.dumps([verdict.passed, verdict.message[:50_000]]), file=replies)
    os._exit(0)  # nothing that the student's code has left behind may run
