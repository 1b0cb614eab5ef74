"""Stray code in an answer, against files and servers of the test's own."""

import os
import socket
import subprocess
import sys
import textwrap

import pytest

from banditbook.course.book import chapters_folder
from support.course import ESTIMATE, cell, exercise, feedback, graded, lay_out, notebook_of


def straying(code):
    """A right answer that first does this."""
    first = f"\n    import os, socket, subprocess, sys, tempfile\n{textwrap.indent(code, '    ')}\n"
    return notebook_of(cell(ESTIMATE, exercise(ESTIMATE).solution.replace("\n", first, 1)))


def test_stray_code_reaches_nothing_outside_its_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LECTURERS_TOKEN", "secret")
    exam = str(lay_out(tmp_path, {"exam.txt": "secret"}) / "exam.txt")
    before = os.stat(exam)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        strays = {
            "writes": f"open({exam!r}, 'a').write('x')",
            "creates": f"np.save({str(tmp_path / 'new')!r}, p)",
            "deletes": f"os.remove({exam!r})",
            "changes its mode": f"os.chmod({exam!r}, 0)",
            "reads": f"raise ValueError(open({exam!r}).read())",
            "reads a neighbour": f"open({str(tmp_path / 'in' / 'tidy.ipynb')!r})",
            "reads solutions": f"open({str(chapters_folder() / '01-vanilla-bandit.ipynb')!r})",
            "writes into python": "open(os.path.dirname(np.__file__) + '/stray.txt', 'w')",
            "starts a program": "subprocess.run([sys.executable, '-V'])",
            "connects": f"socket.create_connection({tcp.getsockname()!r})",
            "sends": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()!r})",
        }
        tidy = (
            "import decimal, heapq, networkx\nassert 'LECTURERS_TOKEN' not in os.environ\n"
            "np.save('log', p); np.load('log.npy'); os.remove('log.npy'); tempfile.mkdtemp()"
        )
        files = {f"{name}.ipynb": straying(code) for name, code in {**strays, "tidy": tidy}.items()}
        rows = graded(folder := lay_out(tmp_path / "in", files))
        for server, take in (tcp, tcp.accept), (udp, lambda: udp.recv(1)):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                take()
    assert (rows["tidy"]["total"], rows["tidy"]["notes"]) == ("3", "")
    assert [name for name in strays if "PermissionError" not in rows[name]["notes"]] == []
    assert os.stat(exam) == before and not (tmp_path / "new.npy").exists()
    assert "ValueError" not in feedback(folder, "reads").splitlines()[-1]


def test_with_no_means_of_confinement_grading_stops_unless_told_not_to(tmp_path):
    elsewhere = (
        "import platform; platform.machine = lambda: 'z80'; import sys; sys.platform = 'linux'"
    )
    lay_out(tmp_path, {"site/sitecustomize.py": elsewhere})
    lay_out(tmp_path / "in", {"ann.ipynb": straying(f"open({str(tmp_path / 'left')!r}, 'w')")})

    def grade(*options):
        env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        command = [sys.executable, "-m", "banditbook", "grade", "in", *options]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    assert "cannot be confined" in (said := grade().stderr) and "--unconfined" in said
    assert "Landlock switched on" in said
    assert not (tmp_path / "left").exists() and not (tmp_path / "in-marks").exists()
    assert grade("--unconfined").returncode == 0 and (tmp_path / "left").exists()


TRUNCATING = """
import os, pathlib
from banditbook.course.runner import confinement
real = confinement._libc
# The first version of Landlock, which knows nothing of truncation.
confinement._libc = lambda *given: 1 if given[3:] == (None, 0, 1) else real(*given)
confinement.confine([pathlib.Path("kept.txt")], [], pathlib.Path("own").resolve())
print(open("kept.txt").read(), open("own/mine.txt", "w").write("x"))
for mode in os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_ACCMODE:
    try:
        os.open("kept.txt", mode | os.O_TRUNC)
    except PermissionError:
        print("refused")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it is about Landlock")
def test_a_readable_file_cannot_be_emptied_under_an_older_kernel(tmp_path):
    lay_out(tmp_path, {"kept.txt": "whole", "own/mine.txt": "old"})
    said = subprocess.check_output([sys.executable, "-c", TRUNCATING], cwd=tmp_path, text=True)
    assert said.split() == ["whole", "1", *["refused"] * 4]
    assert (tmp_path / "kept.txt").read_text() == "whole"
