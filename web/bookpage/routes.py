"""Routes through the book: each is a folder of `routes/`, with its weeks and its assignments."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from banditbook.course.book import Book
from banditbook.course.book.lectures import Lecture
from banditbook.course.files import read_text
from banditbook.course.handouts.assignment import Assignment, read_assignment
from banditbook.course.handouts.chapter import literal

from .tools import BuildError, sync

FOLDER = "routes"


@dataclass(frozen=True)
class Week:
    lectures: list[Lecture]
    homework: Assignment | None


@dataclass(frozen=True)
class Route:
    folder: Path
    title: str
    summary: str
    weeks: list[Week]

    @property
    def files(self) -> list[str]:
        """Its assignments' files, by their places in `routes/`."""
        set_work = (week.homework for week in self.weeks if week.homework)
        return [f"{self.folder.name}/{one.name}.toml" for one in set_work]

    def as_myst(self, lectures: list[Lecture]) -> str:
        """Its table. Each lecture has its number among the edition's `lectures`."""
        numbers = {one.path: number for number, one in enumerate(lectures, 1)}
        rows = ["| Week | Lectures | Homework to set |", "|---|---|---|"]
        for number, week in enumerate(self.weeks, 1):
            homework = ""
            if one := week.homework:
                file = f"../{FOLDER}/{quote(self.folder.name)}/{quote(one.name)}.toml"
                opened = f'<a href="../{one.link}">{literal(one.title)}</a>'
                homework = f'{opened} (<a download href="{file}">file</a>)'
            links = (f"{numbers[one.path]}. {deck_link(one, one.title)}" for one in week.lectures)
            rows.append(f"| {number} | {'<br>'.join(links)} | {homework} |")
        return "\n\n".join([f"### {self.title}", self.summary, "\n".join(rows)])


def deck_link(lecture: Lecture, words: str) -> str:
    return f'<a href="../slides/{quote(lecture.path.stem)}.html">{words}</a>'


def _read(path: Path, lectures: dict[str, Lecture], book: Book) -> Route | None:
    """None if the edition lacks one of its lectures."""
    data = tomllib.loads(read_text(path))
    names = [name for week in data["weeks"] for name in week["lectures"]]
    for name in names:
        if not (path.parents[2] / "lectures" / f"{name}.md").exists():
            raise ValueError(f"there is no lecture called {name!r}")
    if not lectures.keys() >= {*names}:
        return None

    def week(given: dict[str, str]) -> Week:
        file = given.get("homework")
        homework = read_assignment(path.with_name(file), Book(book.pages)) if file else None
        return Week([lectures[name] for name in given["lectures"]], homework)

    return Route(path.parent, data["title"], data["summary"], list(map(week, data["weeks"])))


def read_routes(root: Path, lectures: list[Lecture], book: Book) -> list[Route]:
    """Those that these lectures allow, in the order of their folders' names."""
    routes = []
    for path in sorted(root.glob(f"{FOLDER}/*/route.toml")):
        try:
            routes.append(_read(path, {one.path.stem: one for one in lectures}, book))
        except KeyError as error:
            raise BuildError(f"{path}: the setting {error} is missing") from None
        except (ValueError, TypeError, OSError) as error:
            raise BuildError(f"{path}: {error}") from None
    return [route for route in routes if route]


def publish(routes: list[Route], site: Path) -> None:
    files = ((route.folder.parent, name) for route in routes for name in route.files)
    sync(site / FOLDER, {name: (folder / name).read_bytes() for folder, name in files})
