"""A student, and the files that they handed in."""

from dataclasses import dataclass, field
from datetime import datetime

from .notebook import Submission
from .uploads import Upload


@dataclass
class Student:
    #: Identifies the student in every delivery.
    key: str
    name: str
    #: The student's id in the course system.
    id: str = ""
    email: str = ""
    #: Whether the course system calls the work late, and when it received the work, if it says.
    late: bool | None = None
    submitted: datetime | None = None
    #: Pairs of an order and a file. The order is larger for a later hand-in, and 0 if unknown.
    files: list[tuple[float, Upload]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def notebooks(self) -> list[tuple[Upload, Submission]]:
        """The notebooks that can be read, the latest first."""
        read = [
            (order, upload, upload.work)
            for order, upload in self.files
            if upload.is_notebook and isinstance(upload.work, Submission)
        ]
        dated = all(work.saved and work.editors for _, _, work in read)

        def age(found: tuple[float, Upload, Submission]) -> tuple[float, float, int, str]:
            order, upload, work = found
            when = work.saved.timestamp() if dated and work.saved else upload.changed
            return order, when, len(upload.name), upload.name  # "work (1)" comes after "work"

        return [(upload, work) for _, upload, work in sorted(read, key=age, reverse=True)]
