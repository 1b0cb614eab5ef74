"""What each of the two processes is told, and the limits under which it runs."""

import math
import signal
import sys
import sysconfig
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ...classroom.answers import Slice
from ...classroom.running import PACKAGES
from .confinement import confine

#: A job's limit on wall time, as a multiple of its limit on CPU time.
CLOCK_FACTOR = 3
LARGEST_FILE = 50 * 2**20
SYSTEM = "/lib /lib64 /usr/lib /usr/lib64 /etc/ld.so.cache /dev/urandom /System/Library"
#: In a process's own folder: its job, which it deletes, and the check's report.
JOB_FILE, REPORT_FILE = "job.pickle", "report.json"


@dataclass(frozen=True)
class Limits:
    """The limits and confinement with which every answer is run."""

    seconds: int = 20
    megabytes: int = 2048
    confined: bool = True


@dataclass(frozen=True)
class AnswerJob:
    """All that the answer's process knows."""

    set_up: list[str]
    #: None for a dry run, which only shows that the checks can be set up.
    program: Slice | None
    limits: Limits
    #: Paths that the answer may not read, even if they lie among Python's own files.
    private: list[Path]


@dataclass(frozen=True)
class Job:
    """What the check's process knows."""

    answer: AnswerJob
    label: str
    #: Code that registers the check, if the set-up's own is not to be run.
    hidden: list[str]
    #: The seed of the fresh inputs. With 0, only the page's inputs are tried.
    seed: int


def restrict(job: AnswerJob) -> None:
    """Put this process under the job's limits, for good."""
    _limit(job.limits)
    if job.limits.confined:
        confine(_readable(), job.private, Path.cwd())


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
    wanted = {
        resource.RLIMIT_CPU: (seconds, seconds + 1),
        resource.RLIMIT_CORE: (0, 0),
        resource.RLIMIT_FSIZE: (LARGEST_FILE, LARGEST_FILE),
    }
    if sys.platform == "linux":  # elsewhere the limit is not enforced
        wanted[resource.RLIMIT_DATA] = (limits.megabytes * 2**20, limits.megabytes * 2**20)
    for kind, (soft, hard) in wanted.items():
        if (most := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
            soft, hard = min(soft, most), min(hard, most)  # no process may raise a hard limit
        resource.setrlimit(kind, (soft, hard))
    signal.alarm(CLOCK_FACTOR * limits.seconds)
