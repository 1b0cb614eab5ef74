"""Print why the book in this folder is a lecturer's edition. For the full book, print nothing."""

from pathlib import Path

import yaml

from banditbook.course.book import read_page

TITLE = "Bandits with Structure"


def reasons(root: Path) -> list[str]:
    config = yaml.safe_load((root / "_config.yml").read_bytes())
    toc = yaml.safe_load((root / "_toc.yml").read_bytes())
    parts = toc.get("parts") or [toc]
    listed = [toc["root"], *(one.get("file") for part in parts for one in part.get("chapters", ()))]
    paths = [*root.glob("chapters/*.ipynb"), *root.glob("chapters/**/*.md")]
    present = {path.relative_to(root).with_suffix("").as_posix(): path for path in paths}
    chapters = [name for name in listed if name in present and present[name].name[0].isdigit()]
    settings = config["sphinx"]["config"]
    signs = {
        "it says so": settings.get("own_edition"),
        "it hides the solutions": settings.get("hide_solutions"),
        "it has another title": config["title"] != TITLE,
        "it leaves out, adds or moves pages": {*listed} != {*present}
        or chapters != sorted(chapters),
        "it has exercises of its own": any(read_page(path).custom for path in paths),
    }
    return [reason for reason, holds in signs.items() if holds]


if __name__ == "__main__":
    print("; ".join(reasons(Path.cwd())))
