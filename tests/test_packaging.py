import os
import shutil
import subprocess
import sys
import zipfile

from banditbook.classroom.chapter import set_up

from banditbook.course.handouts.wheel import student_wheel, wheel_name
from support import NOTEBOOKS, ROOT, notebook
from support.course import ESTIMATE, cell

GAME = """
import banditbook as bb
from banditbook.data import pollsters
print(bb.__file__, bb.play(bb.Exp3(), pollsters().losses).regret.shape)
"""


def test_the_wheel_holds_the_library_and_runs_a_chapter_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", ROOT]
    subprocess.run(build, check=True, capture_output=True)  # the wheel is built from the sdist
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert "banditbook/data/CREDITS.md" in wheel.namelist()
        wheel.extractall(tmp_path / "site")
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.check_output([sys.executable, "-c", GAME], cwd=tmp_path, env=env, text=True)
    assert said.startswith(str(tmp_path)) and "(32, 1001)" in said

    handout = [sys.executable, "-m", "banditbook", "handout", "1"]
    subprocess.run(handout, cwd=tmp_path, env=env, check=True, capture_output=True)
    assert (tmp_path / "01-vanilla-bandit-student.ipynb").exists()

    chapter = shutil.copy(NOTEBOOKS["04a-lipschitz-balls"], tmp_path)
    run = [sys.executable, "-c", "import nbclient.cli; nbclient.cli.main()", chapter]
    subprocess.run(run, cwd=tmp_path, env=env, check=True, capture_output=True)


def test_the_students_wheel_installs_and_checks_an_answer(tmp_path):
    (wheel := tmp_path / wheel_name()).write_bytes(student_wheel())
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path / "site", wheel], check=True, capture_output=True)
    assert not list(tmp_path.rglob("*.ipynb"))
    code = "\n".join([*set_up(notebook("01-vanilla-bandit")), "print(bb.__file__)", cell(ESTIMATE)])
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert said.startswith(str(tmp_path)) and said.endswith("Passed.\n")
