"""One marked hand-in, and how a student's hand-ins from several deliveries make one result."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from ..submissions.names import may_be_one, one_persons_files, personal
from ..submissions.students import BY_FILE

NO_ANSWER = "No answer was found."
SUPERSEDED = "these marks are for a later hand-in, from another delivery, and were not regraded"
BY_DATES = "only the files' dates show which of two deliveries has the later hand-in"


@dataclass
class Marked:
    """All that grading finds out about a hand-in, as JSON data."""

    key: str
    #: The signature.
    name: str
    id: str
    email: str
    #: "yes", "no", or "" if nothing tells.
    late: str = ""
    #: By label: whether it passed, and what to tell the student.
    verdicts: dict[str, tuple[bool, str]] = field(default_factory=dict)
    #: By label: the text, and the pictures.
    written: dict[str, tuple[str, list[tuple[str, str]]]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    #: Notes that must not reach the student.
    private: list[str] = field(default_factory=list)
    #: Larger for a later hand-in, or 0 if the course system does not say.
    order: float = 0
    #: The name that the course system, or the name of a file, gives.
    called: str = ""
    #: The labels of the exercises that it has.
    held: list[str] = field(default_factory=list)
    #: A digest of its files, and the path of the delivery that they came in.
    digest: str = ""
    delivery: str = ""
    #: When it was downloaded from the page, and when its files were last changed. 0 is unknown.
    downloaded: float = 0
    changed: float = 0
    #: The name of any file that only its signature joins to a course system's student.
    joined: str = ""

    @property
    def system(self) -> str:
        """The course system that `id` belongs to, if any."""
        return "" if self.key.startswith(BY_FILE) else self.key.partition(" ")[0]

    def has_key_of(self, new: "Marked") -> bool:
        """Whether both are one student's by their key. Many files have the handout's name."""
        is_regrade = self.digest == new.digest or self.delivery in ("", new.delivery)
        is_named = is_regrade or personal(new.called) or (self.name and new.name)
        return self.key == new.key and bool(
            new.system or (is_named and may_be_one(self.name, new.name))
        )

    def seems_by_author_of(self, new: "Marked") -> bool:
        """Whether signatures and file names show one author, where no course system says."""
        names = [one.name if one.system else one.called for one in (self, new)]
        is_unnamed = not (self.system and new.system)
        return is_unnamed and one_persons_files(names[0], self.name, names[1], new.name)


def _times(old: Marked, new: Marked) -> tuple[Any, Any, bool]:
    """When each was handed in, by the best evidence that both have, and whether that is sound."""
    if old.order and new.order and old.system == new.system:
        return old.order, new.order, True
    if old.downloaded and new.downloaded:
        return old.downloaded, new.downloaded, True
    if old.delivery in ("", new.delivery):  # the delivery itself has changed
        return 0, 1, True
    return old.changed, new.changed, False


def with_hand_in(known: list[Marked], new: Marked) -> list[Marked]:
    """A student's hand-ins, the earliest first, with this one in its place among them."""
    for k, old in enumerate(known):
        if (old.digest, old.order, old.key) == (new.digest, new.order, new.key):
            new.late = new.late or old.late  # a worksheet may have told, in an earlier run
            new.private += [BY_DATES] * (BY_DATES in old.private)
            return [*known[:k], new, *known[k + 1 :]]
    times = [_times(old, new) for old in known]
    new.private += [BY_DATES] * (not all(is_sound for _, _, is_sound in times))
    place = next((k for k, (before, after, _) in enumerate(times) if before > after), len(known))
    return [*known[:place], new, *known[place:]]


def combined(hand_ins: list[Marked], just_graded: Marked) -> Marked:
    """The latest hand-in, with each exercise that it lacks from the latest that has it."""
    whole, *earlier = deepcopy(hand_ins[::-1])
    for older in earlier:
        for label in (label for label in older.held if label not in whole.held):
            whole.verdicts |= {k: v for k, v in older.verdicts.items() if k == label}
            whole.written |= {k: v for k, v in older.written.items() if k == label}
            whole.notes.append(f"{label} is taken from an earlier hand-in")
            whole.notes += [note for note in older.notes if note.startswith(f"{label} ")]
            whole.held.append(label)
        whole.name = whole.name or older.name
        if older.system and not whole.system:  # the latest came by mail, say
            whole.joined, whole.called = whole.called, older.called
            whole.key, whole.id, whole.email = older.key, older.id, older.email
        if BY_DATES in older.private and BY_DATES not in whole.private:
            whole.private.append(BY_DATES)
    whole.private += [SUPERSEDED] * (just_graded is not hand_ins[-1])
    return whole
