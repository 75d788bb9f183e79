"""Sphinx's settings. `make docs` builds the site from the checkout's pages, which stay plain GitHub Markdown."""

import sys
from importlib import metadata
from pathlib import Path

sys.path.append(str(Path(__file__).parent))

project, release = "Clockwork RL", metadata.version("clockwork-rl")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "navigation", "linked_files", "docstrings"]

root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**.md", "results/**.md"]
exclude_patterns = [".*", "build", "runs"]  # so that they are not even searched
myst_heading_anchors = 6
suppress_warnings = ["misc.highlighting_failure"]  # a fragment of TOML is highlighted as far as it goes

default_role = "literal"  # docstrings mark code as Markdown does
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # the docstrings give types in words, and many annotations name private classes
napoleon_custom_sections = [
    (title, "params_style")
    for title in ("Attributes", "Optional facts", "Optional classes", "Optional rules", "Optional functions")
]
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_favicon = "../../cli/web/static/icon.svg"
html_static_path = ["static"]
html_css_files = ["style.css"]
html_js_files = ["sidebar.js"]
html_show_search_summary = False  # a browser refuses to fetch the excerpts from the disk
html_copy_source = html_show_copyright = html_use_index = False
