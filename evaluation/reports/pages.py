"""A report as HTML: a self-contained page, or a part of a notebook."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...envs.support import write_file
from .summary import Summary


def write_page(path: Path, title: str, summary: Summary, plots: Mapping[str, bytes], method: str) -> None:
    """Write the page. `plots` holds PNGs, keyed by the title of the table that each is shown above."""
    page = _render("page.html", summary, plots, title=title, method=method)
    write_file(path, page.encode(errors="replace"))


def fragment(summary: Summary, plots: Mapping[str, bytes]) -> str:
    """Return what a page holds, with no styles, so that it takes the notebook's."""
    return _render("results.html", summary, plots)


def _render(template: str, summary: Summary, plots: Mapping[str, bytes], **page: Any) -> str:
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    images = {name: base64.b64encode(image).decode() for name, image in plots.items()}
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    return templates.get_template(template).render(**summary._asdict(), plots=images, **page)
