"""The written answers on one page, question by question."""

from collections.abc import Mapping
from secrets import token_hex

from ..rendering import TEMPLATES
from .mathml import typeset
from .record import GradingRecord
from .sheet import Row


def written_page(record: GradingRecord, table: Mapping[str, Row]) -> str:
    students = [(name, row, record.entries[name].marked) for name, row in table.items()]
    return TEMPLATES.get_template("written.html").render(
        nonce=token_hex(16),
        title=record.title,
        parts=[part for part in record.parts if part.written],
        students=[student for student in students if student[-1]],
        typeset=typeset,
    )
