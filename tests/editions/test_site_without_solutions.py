import json
import re
import shutil
import subprocess
import sys
import zipfile
from html import unescape

import nbformat
import pytest
import yaml

from support import ROOT
from support.answers import checked, leaks


def texts(site):
    for path in site.rglob("*"):
        if path.suffix == ".html":
            yield path, unescape(re.sub(r"<[^>]*>", "", path.read_text(encoding="utf-8")))
        elif path.suffix in (".ipynb", ".md", ".js", ".json", ".txt"):
            yield path, path.read_text(encoding="utf-8")
        elif path.suffix == ".whl":  # the page's own copy of the library is a part of this
            with zipfile.ZipFile(path) as archive:
                yield path, b"".join(map(archive.read, archive.namelist())).decode("latin-1")


@pytest.mark.slow
def test_one_setting_takes_the_solutions_out_of_a_site_that_had_them(tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMES", "none")
    chapter = "chapters/01-vanilla-bandit"
    (tmp_path / "chapters").mkdir()
    book = nbformat.read(ROOT / f"{chapter}.ipynb", 4)
    hidden = '@exercise("write-exp3", hidden=True)\ndef for_my_eyes(answer, rng): pass'
    book.cells.insert(2, nbformat.v4.new_code_cell(hidden, metadata={"tags": ["live"]}))
    nbformat.write(book, tmp_path / f"{chapter}.ipynb")
    others = shutil.ignore_patterns("01-*")
    shutil.copytree(ROOT / "chapters", tmp_path / "chapters", ignore=others, dirs_exist_ok=True)
    (tmp_path / "_toc.yml").write_text(json.dumps({"format": "jb-book", "root": chapter}))
    config = yaml.safe_load((ROOT / "_config.yml").read_text())
    config["sphinx"]["local_extensions"]["bookpage"] = str(ROOT / "web")
    site, found = tmp_path / "_build" / "html", {}
    for hide in False, True:
        config["sphinx"]["config"]["hide_solutions"] = hide
        (tmp_path / "_config.yml").write_text(yaml.safe_dump(config))
        build = "from jupyter_book.cli.main import main; main()"
        subprocess.run(
            [sys.executable, "-c", build, "build", tmp_path], check=True, capture_output=True
        )
        found[hide] = {path.name for path, text in texts(site) if leaks(text)}
        assert [path.name for path, text in texts(site) if "for_my_eyes" in text] == []
        indexed = "begin_epoch" in (site / "searchindex.js").read_text(encoding="utf-8")
        assert indexed != hide
    assert found == {False: {"01-vanilla-bandit.html", "01-vanilla-bandit.ipynb"}, True: set()}
    page = (site / f"{chapter}.html").read_text(encoding="utf-8")
    assert page.count("data-exercise=") == len(checked("01-vanilla-bandit"))
