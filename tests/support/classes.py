"""Random classes, as each course system delivers them and lists them in its export."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass, field

import yaml
from hypothesis import strategies as st

from .course import PROOF, notebook_of, proof

NAMES = [
    ("Ida", "Brook"),
    ("Ida", "Brook"),
    ("Ida", "Brooks"),
    (".", "Wulandari"),
    ("İpek", "Kaya"),
    ("अमित", "शर्मा"),
    ("สมชาย", "ใจดี"),
    ("伟", "王"),
    ("Zoë", "O'Brien-Łuk"),
    ("Late", "Work"),
    ("=Omar", "Vale, Jr"),
    ("Pia", "Stone"),
]
GROUPS = ["101", "3 Bandits", "Owls", "Team_1"]
FILES = [
    "hw1",
    "2027_11_30_hw1",
    "cs_570_1_hw1-student",
    "hw1-work",
    ".hw1",
    "a_5_assignsubmission",
]
SYSTEMS = ["canvas", "moodle", "blackboard", "brightspace", "gradescope", "folder"]
WORDS = {
    "en": ("Identifier|Full name|Status|Group|Grade|Maximum grade", "Participant {}"),
    "de": ("ID|Vollständiger Name|Status|Gruppe|Bewertung|Bestwertung", "Teilnehmer/in{}"),
    "fr": ("Identifiant|Nom complet|Statut|Groupe|Note|Note maximale", "Participant{}"),
}


@dataclass
class Member:
    first: str
    last: str
    #: The system's own id, and the student number. One member's may be another's of the other kind.
    id: int
    number: int

    @property
    def name(self):
        return f"{self.first} {self.last}"


@dataclass
class Team:
    """Whoever hands in: one student, or a group. Its hand-in `v` should be given `mark(v)`."""

    index: int
    members: list
    group: str
    file: str
    is_signed: bool
    #: For each of its hand-ins, the earliest first, the batch that it is in.
    batches: list

    def mark(self, version):
        return 10 * self.index + version + 1

    def notebook(self, version):
        name = ("markdown", f"**Your name:** {self.members[0].name if self.is_signed else ''}")
        cells = name, *proof(PROOF, f"Worth {self.mark(version)}.")
        return notebook_of(*cells, format=2, saved=f"2027-01-{10 + version}T10:00:00Z")


@dataclass
class Class:
    system: str
    language: str
    teams: list = field(default_factory=list)

    def delivery(self, batch):
        files, listing = {}, {}
        for team in self.teams:
            versions = [v for v, one in enumerate(team.batches) if one == batch]
            for v in versions[-1:] if self.system in ("moodle", "gradescope") else versions:
                files[_path(self.system, team, v)] = team.notebook(v)
                people = [
                    {":name": m.name, ":sid": str(m.number), ":email": f"{m.id}@example.org"}
                    for m in team.members
                ]
                about = {":submitters": people, ":created_at": f"2027-01-{10 + v} 10:00:00.0 Z"}
                listing[f"submission_{team.mark(v)}"] = about
        if self.system == "gradescope" and files:
            files["export/submission_metadata.yml"] = yaml.dump(listing, allow_unicode=True)
        return files

    def export(self):
        """The export, and its column for the work. Each member has a row, in the teams' order."""
        people = [(team, member) for team in self.teams for member in team.members]
        if self.system == "moodle":
            header, participant = WORDS[self.language]
            rows = [[participant.format(m.id), m.name, "-", t.group, "", "100"] for t, m in people]
            return _csv(header.split("|"), rows), 4
        if self.system == "blackboard":
            header = ["Last Name", "First Name", "Username", "Homework [Total Pts: 100 Score] |7"]
            return _csv(header, [[m.last, m.first, f"u{m.id}", ""] for _, m in people]), 3
        if self.system == "brightspace":
            header = ["OrgDefinedId", "Last Name", "First Name"]
            header += ["Homework Points Grade <Numeric MaxPoints:100>", "End-of-Line Indicator"]
            return _csv(header, [[f"#{m.number}", m.last, m.first, "", "#"] for _, m in people]), 3
        rows = [[f"{m.last}, {m.first}", m.id, m.number, ""] for _, m in people]
        return _csv(["Student", "ID", "SIS User ID", "Homework (12)"], rows), 3


def _csv(header, rows):
    csv.writer(text := io.StringIO()).writerows([header, *rows])
    return text.getvalue()


def _path(system, team, v):
    one, file = team.members[0], f"{team.file}.ipynb"
    if system == "canvas":
        name = (team.group or one.last + one.first).lower()
        kept = "".join(c for c in name if c == "_" or unicodedata.category(c)[0] in "LMN")
        return f"{kept}_{'LATE_' * team.batches[v]}{one.id}_{900 + team.mark(v)}_{file}"
    if system == "moodle":
        name, number = (team.group, 100 + team.index) if team.group else (one.name, one.id)
        return f"{name.replace('_', ' ')}_{number}_assignsubmission_file/{file}"
    if system == "blackboard":
        return f"Homework_u{one.id}_attempt_2027-01-{10 + v}-10-00-00_{file}"
    if system == "brightspace":
        return f"{one.id}-777 - {one.name} - Jan {10 + v}, 2027 926 PM/{file}"
    if system == "gradescope":
        return f"export/submission_{team.mark(v)}/{file}"
    name = "-".join(re.sub(r"[.,'=]", "", one.name).split())
    return f"{name}{f' ({v})' * (v > 0)}.ipynb"


@st.composite
def classes(draw):
    made = Class(draw(st.sampled_from(SYSTEMS)), draw(st.sampled_from(list(WORDS))))
    pool = sorted(set(NAMES)) if made.system == "folder" else NAMES  # no two files have one name
    names = draw(st.permutations(pool))[: draw(st.integers(1, 7))]
    ids, numbers = (draw(st.permutations(range(100, 107))) for _ in range(2))
    people = [Member(*name, ids[k], numbers[k]) for k, name in enumerate(names)]
    in_groups = made.system in ("canvas", "moodle", "gradescope") and draw(st.booleans())
    size = 2 if in_groups else 1
    for k, start in enumerate(range(0, len(people), size)):
        batches = sorted(draw(st.lists(st.integers(0, 1), max_size=3)))
        about = GROUPS[k] if in_groups else "", draw(st.sampled_from(FILES)), draw(st.booleans())
        made.teams.append(Team(k, people[start : start + size], *about, batches))
    return made
