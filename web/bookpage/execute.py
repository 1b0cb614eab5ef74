"""Run a page's code in a Jupyter kernel, for the build. It reads and prints JSON.

The request has the `cells`, the `folder` to run them in, the `roots` below which files are tracked,
and a `timeout`. The reply has each cell's `outputs` and the `files` that were loaded; or else the
index of the cell that `failed`, the `line` in it, and the `error`.
"""

import json
import os
import re
import sys

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

WATCH = """\
def _watch_files():
    import json, os, sys

    read, written = set(), set()

    def hook(event, arguments):
        if event == "open" and isinstance(arguments[0], (str, os.PathLike)):
            writing = arguments[2] & (os.O_WRONLY | os.O_RDWR)
            (written if writing else read).add(os.path.abspath(arguments[0]))

    def report():
        modules = (getattr(m, "__dict__", {}).get("__file__") for m in list(sys.modules.values()))
        files = [one for one in [*(read - written), *modules] if isinstance(one, str)]
        print(json.dumps(files, indent=0))  # nbclient takes quadratic time over one long line

    sys.addaudithook(hook)
    return report

_report_files = _watch_files()"""


def main() -> None:
    request = json.load(sys.stdin)
    reply_to = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # the kernel shares this output, and may write to it
    # A lab then shows itself as the page needs it, and no progress bar is published.
    os.environ |= {"BANDITBOOK_HOST": "page", "TQDM_DISABLE": "1"}
    given: list[tuple[str, list[str]]] = [(WATCH, []), *request["cells"], ("_report_files()", [])]
    cells = [new_code_cell(source, metadata={"tags": tags}) for source, tags in given]
    reached: list[int] = []
    client = NotebookClient(
        new_notebook(cells=cells),
        timeout=request["timeout"],
        resources={"metadata": {"path": request["folder"]}},
        coalesce_streams=True,
        shutdown_kernel="immediate",
        extra_arguments=["--HistoryManager.hist_file=:memory:"],
        on_cell_start=lambda cell, cell_index: reached.append(cell_index),
    )
    try:
        _, *ran, last = client.execute().cells
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        said = re.sub(r"\x1b\[[\d;]*m", "", str(error)).rpartition("------------------\n")[2]
        lines = re.findall(rf"Cell In\[{reached[-1] + 1}\], line (\d+)", said) or ["1"]
        trace = said.strip("-\n")
        summary = (
            f"{error.ename}: {error.evalue}\n\n" if isinstance(error, CellExecutionError) else ""
        )
        failure = {"failed": reached[-1] - 1, "line": int(lines[-1]), "error": summary + trace}
        json.dump(failure, reply_to)
    else:
        paths = filter(os.path.isfile, map(os.path.realpath, json.loads(last.outputs[0].text)))
        inside = tuple(os.path.join(os.path.realpath(root), "") for root in request["roots"])
        library, python = inside[0], os.path.join(os.path.realpath(sys.prefix), "")
        ours = (p for p in paths if p.startswith(inside) and not p.endswith(".pyc"))
        files = [p for p in ours if p.startswith(library) or not p.startswith(python)]
        json.dump({"outputs": [cell.outputs for cell in ran], "files": files}, reply_to)
    reply_to.close()


if __name__ == "__main__":
    main()
