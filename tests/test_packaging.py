import os
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import distributions
from types import SimpleNamespace

import pytest
from IPython.core.inputtransformer2 import TransformerManager
from packaging.requirements import Requirement

from banditbook.course.handouts import wheel as wheel_module
from banditbook.course.handouts.wheel import install_cell, student_wheel, wheel_name
from bookpage.tools import TEMPLATES
from support import NOTEBOOKS, ROOT, parsed
from support.course import ESTIMATE, cell, lay_out
from support.site import served

GAME = """
import banditbook as bb
from banditbook.data import pollsters
print(bb.__file__, bb.play(bb.Exp3(), pollsters().losses).regret.shape)
"""


@pytest.mark.slow
def test_the_wheel_holds_the_library_and_runs_a_notebook_outside_the_checkout(tmp_path):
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

    chapter = shutil.copy(NOTEBOOKS["index"], tmp_path)
    run = [sys.executable, "-c", "import nbclient.cli; nbclient.cli.main()", chapter]
    subprocess.run(run, cwd=tmp_path, env=env, check=True, capture_output=True)


def test_the_students_wheel_installs_and_checks_an_answer(tmp_path):
    (wheel := tmp_path / wheel_name()).write_bytes(student_wheel())
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path / "site", wheel], check=True, capture_output=True)
    assert not [*tmp_path.rglob("*.ipynb"), *tmp_path.rglob("course")]
    [installed] = distributions(name="banditbook", path=[str(tmp_path / "site")])
    required = [Requirement(one) for one in installed.requires]
    assert {one.name for one in required if not one.marker} == {*wheel_module.REQUIRED.split()}
    assert [one.name for one in required if one.marker] == ["scipy"]
    code = "\n".join([*parsed("01-vanilla-bandit").set_up, "print(bb.__file__)", cell(ESTIMATE)])
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert said.startswith(str(tmp_path)) and said.endswith("Passed.\n")
    said = subprocess.check_output([sys.executable, "-m", "banditbook", "-h"], env=env, text=True)
    assert "race" in said and "students' wheel" in said


def test_the_wheels_version_follows_its_contents(tmp_path, monkeypatch):
    package = shutil.copytree(wheel_module.PACKAGE, tmp_path / "banditbook")
    monkeypatch.setattr(wheel_module, "PACKAGE", package)
    version, versions = wheel_module.wheel_version.__wrapped__, []
    for edited in "course/files.py", "vanilla/bounds.py", "data/example.csv":
        with open(package / edited, "a") as file:
            file.write("\n")
        versions.append(version())
    monkeypatch.undo()
    assert versions[0] == version() and len(set(versions)) == 3


def pip_commands(site, installed, monkeypatch):
    """What a handout's first cell would ask of pip, where these versions are installed."""
    commands, found = [], [SimpleNamespace(version=one) for one in installed]
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: found)
    shell = SimpleNamespace(run_line_magic=lambda _, line: commands.append(line.format(**names)))
    names = {"get_ipython": lambda: shell}
    exec(TransformerManager().transform_cell(install_cell(site)), names)
    monkeypatch.undo()
    return commands


@pytest.mark.parametrize(
    ("installed", "installs"),
    [([], True), (["0.2.0"], True), (["0.3.0+h0"], True), (["0.3.0"], False), (None, False)],
)
def test_a_handout_installs_its_wheel_but_never_over_a_lecturers_tools(
    installed, installs, monkeypatch
):
    installed = [wheel_module.wheel_version()] if installed is None else installed
    assert bool(pip_commands(None, installed, monkeypatch)) == installs


def test_a_handout_takes_another_wheel_beside_it_only_if_its_own_is_missing(tmp_path, monkeypatch):
    def chosen():
        monkeypatch.chdir(tmp_path)
        return pip_commands(None, [], monkeypatch)[0].split()[-1]

    (tmp_path / wheel_name("0.3.0+h1")).touch()
    assert chosen() == wheel_name("0.3.0+h1")
    (tmp_path / wheel_name()).touch()
    os.utime(tmp_path / wheel_name(), (0, 0))
    assert chosen() == wheel_name()


def test_a_handout_still_installs_after_the_sites_wheel_has_changed(tmp_path, monkeypatch):
    newer = "0.3.0+h1"
    link = TEMPLATES.get_template("wheels.html").render(wheel=wheel_name(newer))
    lay_out(tmp_path / "handouts", {wheel_name(newer): student_wheel(newer), "wheels.html": link})
    with served(tmp_path) as site:
        library, others = pip_commands(f"{site}/", [], monkeypatch)
        command = [sys.executable, "-m", "pip", *shlex.split(library), "--no-compile"]
        subprocess.run([*command, "--target", tmp_path / "site"], check=True, capture_output=True)
    assert [one.version for one in distributions(path=[str(tmp_path / "site")])] == [newer]
    assert "numpy" in others and "banditbook" not in others  # that name is not ours on any index


def test_the_lock_file_fixes_every_requirement():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = dict(line.split(" ;")[0].split("==") for line in lines if not line.startswith("#"))
    extras = [one for extra in project["optional-dependencies"].values() for one in extra]
    for one in map(Requirement, project["dependencies"] + extras):
        assert one.name == "banditbook" or pins[one.name.lower()] in one.specifier, one
