"""The written answers on one page, question by question."""

from collections.abc import Mapping
from secrets import token_hex

from ..rendering import TEMPLATES
from .mathml import typeset
from .record import GradingRecord
from .sheet import Row


def written_page(record: GradingRecord, table: Mapping[str, Row]) -> str:
    graded = [(name, table[name], record.entries[name]) for name in table if name in record.graded]
    parts = [part for part in record.parts if part.written]
    # Answers that have changed since they were marked come first, in a section of their own.
    changed = [(part, [one for one in graded if part.column in one[2].withheld]) for part in parts]
    rest = [(part, [one for one in graded if one not in first]) for part, first in changed]
    return TEMPLATES.get_template("written.html").render(
        nonce=token_hex(16),
        title=record.title,
        sections=[(part, True, first) for part, first in changed if first]
        + [(part, False, others) for part, others in rest],
        typeset=typeset,
    )
