"""Each lab's stored frames, which answer its controls before Python has loaded."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sphinx.util.logging import getLogger

from banditbook.course.book import PublicPage
from banditbook.course.book.lectures import Slide, check_settings
from banditbook.course.files import write_all
from banditbook.course.handouts.wheel import library_files

from . import jobs
from .cache import CacheEntry
from .runtime import Runtime
from .tools import CACHE, WEB, BuildError, digest, program

#: The most text in one file of frames, unless it has only one. It compresses about fivefold.
PACK_SIZE = 300_000
LOG = getLogger(__name__)


def _packs(charts: Sequence[Any]) -> Iterator[list[str]]:
    pack: list[str] = []
    for text in (json.dumps(chart, separators=(",", ":")) for chart in charts):
        if pack and sum(map(len, pack)) + len(text) > PACK_SIZE:
            yield pack
            pack = []
        pack.append(text)
    yield pack


def _packed(name: str, made: dict[str, Any]) -> dict[str, Any]:
    """Write a lab's frames into the cache. Returns what its page needs in order to find them."""
    first, *others = made["charts"]
    packs = []
    for pack in _packs(others):
        text = f"[{','.join(pack)}]"
        address = f"frames/{name}-{digest([text])}.json"
        write_all({CACHE / address: text})
        packs.append([address, len(pack)])
    return {
        "chart": first,
        "stored": {"settings": made["settings"], "packs": packs},
        "longest note": max((chart["note"] for chart in made["charts"]), key=len),
    }


class Frames:
    """The stored frames of one page's labs. The page's own Python computes them, under Node."""

    def __init__(self, page: PublicPage, runtime: Runtime, slides: Sequence[Slide]) -> None:
        self.page, self.runtime = page, runtime
        self.slides = [one for one in slides if one.kind == "lab" and one.label in page.labs]
        #: Its labs that have controls, each with the settings at which slides open it.
        self.wanted = {
            name: [values for one in self.slides if one.label == name for values in one.settings]
            for name, cell in page.labs.items()
            if cell.has_controls
        }
        self.entry = CacheEntry(
            "labs", [page.live, self.wanted, runtime.engine, Path(__file__)], page.path.parent
        )
        #: For each lab, its first `chart`, and where the others are `stored`.
        self.labs: dict[str, Any] = self.entry.load() or {}
        self.job: jobs.BuildJob | None = None

    def start(self) -> None:
        """Begin computing them in the background, unless they are cached."""
        if self.wanted and not self.labs:
            for slide in self.slides:
                check_settings(slide)
            request = {"folder": str(CACHE), "runtime": self.runtime.files, "labs": self.wanted}
            command: list[str | Path] = [program("node"), WEB / "runtime" / "store.mjs"]
            name, after = f"frames {self.page.path}", self.runtime.jobs
            self.job = jobs.start(name, command, request | {"cells": self.page.live}, after)

    def wait(self) -> None:
        if not self.job:
            return
        job, self.job = self.job, None
        try:
            reply = job.result()
        except BuildError as error:
            raise BuildError(
                f"{self.page.path}: a lab failed in the page's Python.\n{error}"
            ) from None
        self.labs = {name: _packed(name, made) for name, made in reply["labs"].items()}
        loaded = {name.removesuffix("c") for name in reply["modules"]}
        files = library_files().items()
        used = [path for name, path in files if name in loaded or not name.endswith(".py")]
        self.entry.store(self.labs, used, self.runtime.began)
        LOG.info("%s: frames computed", self.page.path.name)

    def files(self) -> dict[str, bytes | Path]:
        """The cached files that the site needs, by their names in its folder of frames."""
        packs = (pack for lab in self.labs.values() for pack, _ in lab["stored"]["packs"])
        return {Path(pack).name: CACHE / pack for pack in packs}
