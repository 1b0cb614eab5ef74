"""Search and rewrite a lecturer's Markdown, and leave the code in it as it was typed."""

import re
from collections.abc import Callable, Iterator

#: A fence, which may follow a list's marker, or a span between backticks.
CODE = (
    r"^[ \t]*(?:(?:[-+*]|\d+[.)])[ \t]+)*(?P<fence>`{3,}|~{3,}) *(?P<info>[^`\n]*)$"
    r"|(?P<ticks>`+)[^\n]+?(?P=ticks)"
)
#: HTML's kind, and MyST's.
COMMENT = re.compile(r"<!--(?s:.*?)-->|^%.*\n?")


def in_prose(text: str, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """The matches that start outside code, which is fenced or between backticks.

    Indenting is not enough to make code, or a private comment could be published by accident.
    """
    either = re.compile(f"{pattern.pattern}|{CODE}", pattern.flags | re.M)
    directives: list[str] = []
    at = 0
    while found := either.search(text, at):
        at, fence = found.end(), found["fence"]
        if not fence:
            if not found["ticks"]:
                yield found
        elif re.match(r"\{(?!code)", found["info"]):
            directives.append(fence)
        elif directives and fence.startswith(directives[-1]) and not found["info"]:
            directives.pop()
        else:
            closing = re.compile(rf"^[ \t]*{fence}+[ \t]*$", re.M).search(text, at)
            at = closing.end() if closing else len(text)


def rewritten(text: str, pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]) -> str:
    """As `pattern.sub`, outside code."""
    for found in reversed(list(in_prose(text, pattern))):
        text = text[: found.start()] + change(found) + text[found.end() :]
    return text


def without_comments(text: str) -> str:
    """The text as others may see it.

    >>> without_comments("Type `<!--` first<!-- private -->.")
    'Type `<!--` first.'
    """
    return rewritten(text, COMMENT, lambda _: "")
