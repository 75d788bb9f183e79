"""A report as one self-contained HTML page."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...envs.support import write_file
from .summary import TextTable


def write_page(
    path: Path, title: str, headline: str, findings: Sequence[str], tables: Sequence[TextTable],
    plots: Mapping[str, bytes], method: str,
) -> None:  # fmt: skip
    """Write the page. `plots` holds PNGs, keyed by the title of the table that each is shown above."""
    import jinja2

    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    images = {name: base64.b64encode(image).decode() for name, image in plots.items()}
    page = jinja2.Template(template, autoescape=True, trim_blocks=True).render(
        title=title, headline=headline, findings=findings, tables=tables, plots=images, method=method
    )
    write_file(path, page.encode(errors="replace"))
