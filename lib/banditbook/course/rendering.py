"""Render the HTML templates in `templates/`. They escape every value that is not `Markup`."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def templates(package: str) -> Environment:
    """The templates in this package's folder `templates`."""
    loader = PackageLoader(package)
    return Environment(loader=loader, undefined=StrictUndefined, autoescape=True, trim_blocks=True)


TEMPLATES = templates(__package__)
