"""The one parser of chapters, lectures and lecturers' own files, and the model that it builds.

`read_page` gives a `Page`, and `public` gives the part of a page that students may receive. A
`Book` is a set of pages, with their numbers and cross-references.
"""

from .code import CodeCell
from .contents import Book, chapters_folder, read_book
from .page import Exercise, Numbered, Page, prefix_of
from .publishing import PublicPage, public
from .reading import read_page
from .text import SourceError, TextCell

__all__ = [
    "Book",
    "CodeCell",
    "Exercise",
    "Numbered",
    "Page",
    "PublicPage",
    "SourceError",
    "TextCell",
    "chapters_folder",
    "prefix_of",
    "public",
    "read_book",
    "read_page",
]
