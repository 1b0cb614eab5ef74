"""Grade a simulated class of eighty on chapter 1, against starting Python for each answer."""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from banditbook.course.book import read_book
from banditbook.course.handouts.assignment import whole_chapters
from banditbook.course.handouts.notebooks import handout

STUDENTS, MOST_SECONDS = 80, 300


def seconds(commands: list[list[str]]) -> float:
    began = time.perf_counter()
    with ThreadPoolExecutor(cpu_count()) as pool:
        list(pool.map(lambda words: subprocess.run(words, check=True), commands))
    return time.perf_counter() - began


def main() -> None:
    book = read_book()
    chapter = whole_chapters(book.chapter(1))
    answers = [task.exercise.answer for task in chapter.tasks if task.exercise.answer]
    solved = handout(chapter, book, solved=True)
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "class")).mkdir()
        for k in range(STUDENTS):
            text = solved
            for name in answers:  # or the grader would run one student's code for them all
                text = text.replace(f" {name}(", f" {name}{k}(").replace(
                    f" {name}:", f" {name}{k}:"
                )
                text = text.replace(f", {name})", f", {name}{k})")
            (folder / f"student{k}.ipynb").write_text(text, encoding="utf-8")
        grade = [sys.executable, "-m", "banditbook", "grade", str(folder)]
        first, again = seconds([grade]), seconds([grade])
        marks = Path(scratch, "class-marks", "marks.csv").read_text(encoding="utf-8")
    assert marks.count(f",{len(answers)},,{len(answers)},") == STUDENTS
    bare = seconds([[sys.executable, "-c", "import numpy"]] * STUDENTS) * len(answers)
    print(
        f"{STUDENTS} students, {len(answers)} answers each: {first:.0f} s (at most {MOST_SECONDS})"
    )
    print(f"That / starting Python with numpy for each answer: {first / bare:.1f}")
    print(f"Grading again / grading first: {again / first:.2f}")


if __name__ == "__main__":
    main()
