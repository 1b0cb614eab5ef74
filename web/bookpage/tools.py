"""Where the build keeps things, and how it names contents and calls other programs."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from banditbook.course.rendering import templates

WEB = Path(__file__).resolve().parents[1]
ROOT = WEB.parent
MODULES = ROOT / "node_modules"
CACHE = ROOT / "_build" / "cache"
TEMPLATES = templates(__package__)


class BuildError(Exception):
    """The build cannot go on. The message says why, so no traceback is shown."""


def program(name: str) -> str:
    if (found := shutil.which(name)) is None:
        raise BuildError(f"building the book needs Node 20 or newer, and {name} was not found")
    return found


def run(name: str, *arguments: str | Path) -> str:
    """What a program prints. If it fails, its own message is the error."""
    command = [program(name), *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise BuildError(f"{Path(name).name} failed:\n{done.stderr[-3000:]}")
    return done.stdout


def digest(parts: Iterable[object]) -> str:
    """A short name for these contents. A path stands for its file, and other data for its repr."""
    whole = hashlib.sha256()
    for part in parts:
        data = part.read_bytes() if isinstance(part, Path) else part
        whole.update(
            hashlib.sha256(data if isinstance(data, bytes) else ascii(data).encode()).digest()
        )
    return whole.hexdigest()[:12]


def is_chosen(page: str, variable: str) -> bool:
    """Whether the environment variable lists the page. If it is not set, every page is chosen."""
    return variable not in os.environ or Path(page).name in os.environ[variable].split()


def files_in(*folders: Path) -> list[Path]:
    """Every file below these folders, less Python's bytecode and editors' hidden files."""
    paths = (path for folder in folders for path in sorted(folder.rglob("[!.]*")))
    return [path for path in paths if path.is_file() and "__pycache__" not in path.parts]


def sync(folder: Path, files: dict[str, bytes | Path]) -> None:
    """Leave `folder` with just these files. A path is copied only if its name is missing there."""
    for stale in set(files_in(folder)) - {folder / name for name in files}:
        stale.unlink()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            (folder / name).write_bytes(content)
        elif not (folder / name).exists():
            shutil.copy(content, folder / name)


def install_modules() -> None:
    installed, lock = MODULES / ".package-lock.json", ROOT / "package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < lock.stat().st_mtime:
        run("npm", "ci", "--no-audit", "--no-fund")
