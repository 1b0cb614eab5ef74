"""The readers' notebooks: what they hold, how `make lab` writes them, and that they run alone."""

import json
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import urldefrag

import nbformat
import pytest
from markdown_it import MarkdownIt

from banditbook.course.handouts.wheel import wheel_name
from banditbook.course.submissions.notebook import read_submission
from bookpage import header
from bookpage.lab import read_notebooks, renew
from support import ROOT, SITE, labs
from support.course import ESTIMATE, PROOF, cell, graded
from support.small_book import environment, replace_in, small_book

FIRST = "chapters/01-vanilla-bandit"
RAW = re.compile(
    r"\{[\w:-]+\}`|^\W*(:::|```\{|:label:|:class:|\([\w-]+\)=$)|\(lab:|bb-screen|bb-page", re.M
)


@cache
def book():
    return read_notebooks(ROOT)


@cache
def written():
    """Every notebook by its file's name. It has outputs only if a build has cached them."""
    return {file: book().notebook(name).decode() for name, file in book().files.items()}


def sources(text, kind):
    return "\n\n".join(c.source for c in nbformat.reads(text, 4).cells if c.cell_type == kind)


def links_in(text):
    return re.findall(
        r"\]\(([^)\s]+)\)", re.sub(r"```.*?```|\$.*?\$", "", sources(text, "markdown"), flags=re.S)
    )


@pytest.mark.slow
def test_no_notebook_holds_raw_markup_or_the_books_own_assertions():
    assert len(written()) > 10
    for name, text in written().items():
        nbformat.validate(json.loads(text))
        prose = sources(text, "markdown")
        assert not RAW.search(prose), name
        assert not [key for key in book().edition.book.bibliography if key in prose], name
        assert not re.search("^assert |^show_source", sources(text, "code"), re.M), name
        # VS Code does not end a formula at a dollar sign that a letter follows.
        assert not [one for one in re.findall(r"\$+[^$]+\$+(\w?)", prose) if one], name
        assert not re.search(r"^> *\|", prose, re.M), name  # nbconvert would show its bars
        # An indented formula or paragraph would be shown as code.
        assert not [one for one in MarkdownIt().parse(prose) if one.type == "code_block"], name
    first = sources(written()["01-vanilla-bandit.ipynb"], "markdown")
    assert "**Theorem 1.1 (" in first and r"\tag{1.1}" in first and "The page saves" not in first
    assert " (2002b)" in first and "The nonstochastic multiarmed bandit" in first


def test_every_link_leads_to_an_anchor_in_a_notebook():
    links = [(name, link) for name, text in written().items() for link in links_in(text)]
    links = [(name, link) for name, link in links if not link.startswith("https://")]
    assert len(links) > 300
    for name, link in links:
        file, fragment = urldefrag(link)
        assert not fragment or f'<a id=\\"{fragment}\\"' in written()[file or name], (name, link)
        assert fragment or file in written()


def test_code_that_is_not_the_readers_is_folded():
    cells = nbformat.reads(written()["01-vanilla-bandit.ipynb"], 4).cells
    for one in cells:
        is_ours = one.cell_type == "code" and re.search(
            "@lab|import banditbook|%pip|show_question|A computation that the text uses", one.source
        )
        assert bool(is_ours) == one.metadata.get("jupyter", {}).get("source_hidden", False)
    assert "%pip" in cells[0].source


def test_a_cell_that_needs_a_package_comes_after_one_that_installs_it():
    code = sources(written()["05-thompson-sampling.ipynb"], "code")
    assert code.index("%pip install --quiet scipy") < code.index("multistart_lbfgs")


def test_a_chapter_is_graded_as_a_handout_is_and_its_solutions_earn_nothing(tmp_path):
    notebook = nbformat.reads(written()["01-vanilla-bandit.ipynb"], 4)
    (tmp_path / "class").mkdir()
    nbformat.write(notebook, tmp_path / "class" / "bo.ipynb")
    place = dict(enumerate(notebook.cells))
    next(c for c in place.values() if f'check("{ESTIMATE}"' in c.source).source = cell(ESTIMATE)
    stated = next(k for k, c in place.items() if f"<!-- banditbook {PROOF} " in c.source)
    place[stated + 1].source += " By induction."
    nbformat.write(notebook, tmp_path / "class" / "ada.ipynb")
    sheet = graded(tmp_path / "class")
    assert (sheet["ada"][ESTIMATE], sheet["bo"][ESTIMATE]) == ("3", "0")
    writings = read_submission((tmp_path / "class" / "ada.ipynb").read_bytes()).writings
    assert {k: one.text for k, one in writings.items() if one.text} == {PROOF: "By induction."}


@pytest.mark.parametrize("hidden", ["true", "false"])
def test_solutions_are_folded_or_absent(tmp_path, hidden):
    (tmp_path / "chapters").symlink_to(ROOT / "chapters")
    (tmp_path / "_toc.yml").write_text(f"root: {FIRST}")
    config = (ROOT / "_config.yml").read_text(encoding="utf-8")
    (tmp_path / "_config.yml").write_text(
        config.replace("hide_solutions: false", f"hide_solutions: {hidden}")
    )
    prose = sources(read_notebooks(tmp_path).notebook(FIRST).decode(), "markdown")
    unfolded = re.sub("<details>.*?</details>", "", prose, flags=re.S)
    assert ("z[action] = loss / (p[action] + gamma)" in prose) == (hidden == "false")
    assert "z[action] =" not in unfolded and "Consider a cheat" in prose.replace(unfolded, "")
    assert (
        "Consider a cheat" not in unfolded and ".ipynb" not in unfolded
    )  # no other chapter is kept


def test_a_named_repository_gives_buttons_and_a_site_to_install_from():
    def addresses(notebooks):
        source = {"type": "link", "text": ".ipynb", "url": "_sources"}
        buttons = [{"label": "download-buttons", "buttons": [source]}]
        context = {"header_buttons": buttons, "pathto": lambda name, *_: f"../{name}"}
        header.add_buttons(context, FIRST, notebooks, [])
        return [one["url"] for group in buttons for one in group["buttons"]]

    own = ["../notebooks/01-vanilla-bandit.ipynb", "../notebooks/all-notebooks.zip"]
    assert addresses(book()) == own
    named = replace(book(), repository="https://github.com/Ada/bandits.git")
    path = "Ada/bandits/blob/notebooks/01-vanilla-bandit.ipynb"
    hosts = "https://colab.research.google.com/github", "https://github.com"
    assert addresses(named) == [*(f"{host}/{path}" for host in hosts), *own]
    assert "https://ada.github.io/bandits/handouts/wheels.html" in named.notebook(FIRST).decode()


def test_a_notebook_is_renewed_only_while_the_reader_has_not_changed_it(tmp_path, capsys):
    path = tmp_path / "one.ipynb"
    renew(path, b"first")
    renew(path, b"second")
    assert path.read_bytes() == b"second"
    path.write_bytes(b"mine")
    renew(path, b"second")
    assert not capsys.readouterr().out
    renew(path, b"third")
    assert "has your changes" in capsys.readouterr().out
    (tmp_path / ".written.json").unlink()
    renew(path, b"third")
    assert path.read_bytes() == b"mine"


@pytest.mark.slow
def test_make_lab_opens_the_first_chapter_with_its_values_and_builds_no_site(tmp_path):
    small_book(tmp_path)
    command = [sys.executable, "-m", "bookpage.lab", "mine", "echo", "opening"]

    def said():
        return subprocess.check_output(command, cwd=tmp_path, env=environment(tmp_path), text=True)

    assert "opening mine/01-ramps.ipynb" in said() and not (tmp_path / "_build" / "html").exists()
    first, second = (tmp_path / "mine" / f"0{name}.ipynb" for name in ("1-ramps", "2-other"))
    assert "The table holds 0.75, and the file seven." in first.read_text()
    assert "image/png" in first.read_text()
    replace_in(first, "aardvark", "anteater")
    replace_in(tmp_path / "chapters" / "01-ramps.ipynb", "agrees", "differs")
    replace_in(tmp_path / "chapters" / "02-other.ipynb", "6 * 7", "6 * 9")
    assert "01-ramps.ipynb has your changes" in said()
    assert "anteater agrees" in first.read_text() and '"54\\n"' in second.read_text()


@pytest.mark.slow
def test_the_sites_notebooks_hold_every_picture_and_link_to_places_on_the_site():
    named = replace(book(), address="https://example.org/")
    for name, file in named.files.items():
        text = (SITE / "notebooks" / file).read_text(encoding="utf-8")
        if (ROOT / "chapters" / file).exists():
            drawn = [lab for lab in labs(Path(file).stem).values() if not hasattr(lab(), "as_html")]
            assert text.count('"image/png": "') == len(drawn)
        for link in links_in(named.notebook(name).decode()):
            if link.startswith("https://") and not link.startswith(named.site):
                continue
            address, fragment = urldefrag(link)
            page = SITE / (address.removeprefix(named.site) or f"{name}.html")
            assert f'id="{fragment or "main-content"}"' in page.read_text(encoding="utf-8"), link
    first = (SITE / "notebooks" / "01-vanilla-bandit.ipynb").read_text(encoding="utf-8")
    assert re.search(r"has mean regret \d+, with a standard error of \d+,", first)


@pytest.mark.slow
def test_the_zip_runs_under_nbval_with_only_the_students_wheel(tmp_path):
    with zipfile.ZipFile(SITE / "notebooks" / "all-notebooks.zip") as archive:
        archive.extractall(tmp_path)
    folder, python = tmp_path / "notebooks", tmp_path / "venv" / "bin" / "python"
    uv = Path(sys.executable).with_name("uv")
    subprocess.run(
        [uv, "venv", "--quiet", "--python", sys.executable, tmp_path / "venv"], check=True
    )
    install = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", python]
    wanted = ["--constraints", ROOT / "constraints.txt", "nbval", "pip", folder / wheel_name()]
    wanted.append("scipy")  # chapter 5's notebook would fetch it, and its kernel has no index
    subprocess.run([*install, *wanted], cwd=tmp_path, check=True)
    nbval = [python, "-m", "pytest", "--quiet", "--nbval-lax", "--nbval-current-env"]
    env = {"PATH": str(python.parent), "HOME": str(tmp_path), "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(nbval, cwd=folder, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-5000:]
    cells = [c for p in folder.glob("*.ipynb") for c in nbformat.read(p, 4).cells if "outputs" in c]
    assert f"{len(cells)} passed" in done.stdout and len(cells) > 150
