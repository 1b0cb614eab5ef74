"""The printed book: Sphinx's LaTeX, made into that of a book of mathematics."""

import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.texescape import escape

from banditbook.course.handouts.wheel import library_files

from ..tools import WEB, digest
from .asides import Asides
from .cells import Cells
from .matter import Matter
from .questions import Questions
from .references import References
from .statements import Statements
from .typography import Typography

PDF = "book.pdf"
ELEMENTS = {
    "papersize": "a4paper",
    "pointsize": "11pt",
    "fncychap": "",
    "fontpkg": r"\usepackage{lmodern}",
    "passoptionstopackages": r"\PassOptionsToPackage{bookmarksdepth=2,pdfusetitle}{hyperref}",
    "preamble": r"\usepackage{bookprint}",
    "maketitle": r"\bbtitle",
    "tableofcontents": r"\bbcontents",
    "fvset": r"\fvset{fontsize=\scriptsize}",
    "sphinxsetup": "hmargin=28mm, vmargin=30mm, HeaderFamily=\\rmfamily\\bfseries, "
    "TitleColor={rgb}{0,0,0}, InnerLinkColor={rgb}{0,0,.35}, OuterLinkColor={rgb}{0,0,.35}, "
    "verbatimhintsturnover=false, verbatimwithframe=false, "
    "VerbatimColor={gray}{.97}, pre_border-radius=0pt",
}


def _stamp(app: Sphinx) -> str:
    """A name for everything that a PDF is made from."""
    root = Path(app.srcdir)
    chapters = (path for path in root.glob("chapters/*") if path.is_file())
    toc = root / app.config.external_toc_path
    paths = sorted([*chapters, toc, root / "_config.yml", *library_files(without=()).values()])
    return digest([app.config.hide_solutions, *paths])


def _folder(app: Sphinx) -> Path:
    return Path(app.outdir).with_name("latex")


def _configure(app: Sphinx, config: Config) -> None:
    config.latex_elements = ELEMENTS | config.latex_elements
    config.latex_additional_files = [str(WEB / "paper" / "bookprint.sty")]
    config.latex_table_style, config.latex_domain_indices = ["booktabs"], False
    # A stale PDF is never offered: it might hold solutions that have since been hidden.
    stamp, made = _folder(app) / "stamp", (_folder(app) / PDF).exists()
    config.offer_pdf = made and stamp.exists() and stamp.read_text() == _stamp(app)


def _begin(app: Sphinx) -> None:
    if app.builder.format == "latex":
        shutil.rmtree(app.outdir, ignore_errors=True)
        Path(app.outdir).mkdir(parents=True)
        Path(app.outdir, "stamp").write_text(_stamp(app))


def _escape_title(app: Sphinx, *_: object) -> None:
    """Just before it builds, Jupyter Book sets the title as if it were LaTeX."""
    if app.builder.format == "latex":
        app.config.latex_documents = [
            (root, file, escape(title), *rest)
            for root, file, title, *rest in app.config.latex_documents
        ]


def offer(app: Sphinx, context: dict[str, Any]) -> None:
    """Put the whole book's PDF among a page's downloads."""
    for group in context.get("header_buttons", ()) if app.config.offer_pdf else ():
        if group.get("label") == "download-buttons":
            link = {"type": "link", "url": context["pathto"](PDF, 1), "icon": "fas fa-book"}
            words = {"text": "The whole book (PDF)", "tooltip": "Typeset for printing"}
            group["buttons"].append(link | words | {"label": "book"})


def publish(app: Sphinx) -> None:
    Path(app.outdir, PDF).unlink(missing_ok=True)
    if app.config.offer_pdf:
        shutil.copy(_folder(app) / PDF, app.outdir)


def setup(app: Sphinx) -> None:
    app.add_config_value("offer_pdf", False, "html")
    app.add_config_value("screen_only_pages", [], "")
    app.connect("config-inited", _configure)
    app.connect("builder-inited", _begin)
    app.connect("env-before-read-docs", _escape_title)
    for transform in Cells, References, Statements, Questions, Asides, Matter, Typography:
        app.add_post_transform(transform)
