"""Grade submissions, and keep the record, the sheet, the gradebook and the marking page."""

from .grading import grade
from .report import Grading

__all__ = ["Grading", "grade"]
