"""Copies the files and folders that pages link to, such as results and recipes, so that the site stands alone."""

import os
import shutil
import subprocess
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes

SHOWN_BY_BROWSERS = {".html", ".json", ".txt", ".png", ".gif", ".svg", ".pdf"}  # any other is text, and gets `.txt`


def contents(folder: Path) -> list[Path]:
    """Leave out what git does not track, such as a run or a recipe of one's own."""
    command = ["git", "ls-files", "-z", "--others", "--directory"]
    listed = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout if shutil.which("git") else ""
    untracked = {folder / name for name in listed.split("\0")}
    return sorted(set(folder.glob("[!._]*")) - untracked)


def publish(app: Any, source: Path) -> Path:
    """Return the copy of a file, or a page that lists the copies of a folder's files."""
    copy = app.outdir / source.relative_to(app.srcdir)
    (copy if source.is_dir() else copy.parent).mkdir(parents=True, exist_ok=True)
    if source.is_file():
        return shutil.copy(source, copy if copy.suffix in SHOWN_BY_BROWSERS else Path(f"{copy}.txt"))
    links = {one.name: publish(app, one).relative_to(copy).as_posix() for one in contents(source)}
    items = "".join(f'<li><a href="{escape(link)}">{escape(name)}</a></li>' for name, link in links.items())
    head = (
        f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(source.name)}</title>'
    )
    (copy / "index.html").write_text(f"<!doctype html>{head}<h1>{escape(source.name)}/</h1><ul>{items}</ul>", "utf-8")
    return copy / "index.html"


def link_to_copies(app: Any, page: nodes.document) -> None:
    """MyST would offer a file as a download, and call a link to a folder dead."""
    folder = Path(app.env.docname).parent
    for link in list(page.findall(lambda node: isinstance(node, addnodes.download_reference | addnodes.pending_xref))):
        if link["reftype"] != "myst" or link.get("refdomain") == "doc":
            continue
        if (source := (app.srcdir / folder / link["reftarget"]).resolve()).exists():
            address = Path(os.path.relpath(publish(app, source), app.outdir / folder)).as_posix()
            link.replace_self(nodes.reference("", "", *link[0].children, refuri=address, internal=True))


def setup(app: Any) -> None:
    app.connect("doctree-read", link_to_copies, priority=400)  # before Sphinx collects the downloads
