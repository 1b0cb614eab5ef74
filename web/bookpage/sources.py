"""Decide which pages Sphinx must read again, and give it their sources."""

import json
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from sphinx.application import Sphinx

from banditbook.course.book import public, read_page
from banditbook.course.book.reading import SUFFIXES
from banditbook.course.files import write_all
from banditbook.course.handouts.wheel import library_files

from .cells import for_download, for_sphinx
from .edition import edition_of
from .outputs import Outputs
from .tools import WEB, digest, files_in, sync


class Stamps:
    """For each step of the build, a digest of the input that it last succeeded with."""

    def __init__(self, file: Path) -> None:
        self.file, self.begun = file, dict[str, str]()
        self.done: dict[str, str] = json.loads(file.read_bytes()) if file.exists() else {}

    def begin(self, step: str, key: str) -> None:
        """Forget the step's last success, so that it is done again unless this build succeeds."""
        self.done[step], self.begun[step] = "", key
        write_all({self.file: json.dumps(self.done)})

    def finish(self) -> None:
        write_all({self.file: json.dumps(self.done | self.begun)})


class Sources:
    """The sources of one build."""

    def __init__(self, app: Sphinx) -> None:
        self.app, self.edition = app, edition_of(app)
        self.stamps = Stamps(Path(app.doctreedir, "stamps.json"))
        self.tools = digest(files_in(WEB / "bookpage", WEB / "templates"))
        root, timeout = Path(app.srcdir), app.config.nb_execution_timeout
        self.outputs = {k: Outputs(page, root, timeout) for k, page in self.edition.pages.items()}

    def start(self, names: Collection[str]) -> None:
        """Begin running those of these pages whose outputs are not cached."""
        for name in names:
            self.outputs[name].start()

    def outdated(self, names: Collection[str]) -> list[str]:
        """Wait for these pages' outputs, and return those whose sources have changed."""
        for name in names:
            self.outputs[name].wait()
        return [
            k for k in names if self.stamps.done.get(f"read {k}") != self._key(k, self._text(k))
        ]

    def _text(self, name: str) -> str:
        title = self.app.config.html_title if name == self.app.config.root_doc else None
        return for_sphinx(self.edition.pages[name], self.edition, self.outputs[name], title)

    def _key(self, name: str, text: str) -> str:
        has_docstrings = any(self.edition.pages[name].directives("eval-rst"))
        return digest([text, self.tools, *(library_files().values() if has_docstrings else ())])

    def read(self, name: str) -> str:
        text = self._text(name)
        self.stamps.begin(f"read {name}", self._key(name, text))
        return text

    def publish(self) -> None:
        """Write what readers may download of each page, and of any source that a page links to."""
        app, site = self.app, Path(self.app.outdir)
        pages = self.edition.pages.items()
        sync(site / "_sources", {k + v.path.suffix: for_download(v).encode() for k, v in pages})
        files: dict[str, bytes | Path] = {}
        for name, (_, address) in app.env.dlfiles.items():
            if (path := Path(app.srcdir, name)).suffix in SUFFIXES:
                shown = public(read_page(path), self.edition.solutions)
                files[address] = for_download(shown).encode()
            else:
                files[address] = path.read_bytes()
        sync(site / "_downloads", files)


sources_of = lru_cache(maxsize=1)(Sources)
