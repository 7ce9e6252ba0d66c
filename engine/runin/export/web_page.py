"""Writes the page for readers: one HTML file, with its styles, script and figures inside it."""

from pathlib import Path
from typing import TYPE_CHECKING

from runin.export.write import check_path
from runin.files import atomic_write
from runin.progress import Progress, no_progress
from runin.report.colours import visible_on
from runin.report.palette import ROLES
from runin.report.report import fact_text
from runin.text_direction import isolate_names
from runin_data import FOLDER

if TYPE_CHECKING:
    from runin.report.context import ReportContext


def is_web_page(path: Path) -> bool:
    return path.suffix.lower() == ".html"


def write_page(path: Path, context: "ReportContext", progress: Progress = no_progress) -> None:
    """Forecast each result of the next round, and write the page that shows them."""
    from runin.report.page.readers_page import readers_page

    check_path(path)
    html = fill_template(
        "readers_page.html", page=readers_page(context, progress), paint=_colour_properties
    )
    with atomic_write(path) as file:
        file.write(html.encode())
        progress(1)


def fill_template(name: str, **values: object) -> str:
    """Fill a template, escaping all text and keeping right-to-left names in their places."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(str(FOLDER)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: isolate_names(value) if type(value) is str else value,
    )
    environment.filters |= {"kind": lambda part: type(part).__name__, "isolated": isolate_names}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template(name).render(roles=ROLES, fact_text=fact_text, **values)


def _colour_properties(colour: str) -> str:
    """Write a role or "#rrggbb" as CSS properties, on light, for an edge there, and on dark."""
    light, dark = ROLES.get(colour) or (visible_on(colour, paper) for paper in ROLES["paper"])
    return f"--l:{light if colour in ROLES else colour};--e:{light};--d:{dark}"
