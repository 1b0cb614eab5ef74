"""Have nbval also evaluate each expression that a chapter's prose quotes with `{eval}`."""

import pytest
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell

from banditbook.course.book import CodeCell

from . import NOTEBOOKS, parsed


def _quoted_after_each_cell(path):
    quoted = [[]]
    for cell in parsed(path.stem).cells:
        if isinstance(cell, CodeCell):
            quoted.append([])
        else:
            quoted[-1] += [n.body for n in cell.nodes if (n.kind, n.name) == ("role", "eval")]
    return quoted[1:]


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if collector.path in NOTEBOOKS.values() and report.passed:
        cells, report.result = report.result, []
        for cell, quoted in zip(cells, _quoted_after_each_cell(collector.path), strict=True):
            report.result.append(cell)
            if quoted:
                code = new_code_cell("\n".join(f"assert ({one}) is not None" for one in quoted))
                same = {"cell_num": cell.cell_num, "options": cell.options}
                name = f"What is quoted after {cell.name}"
                report.result.append(IPyNbCell.from_parent(collector, name=name, cell=code, **same))
    return report
