import re
import tomllib

from helpers import ROOT


def test_the_citation_and_the_changelog_name_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    newest, date = re.search(r"^## (\S+) \((.+)\)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE).groups()
    assert newest == version
    assert f"\nversion: {version}\ndate-released: {date}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"version = {{{version}}},\n  year = {{{date[:4]}}}" in (ROOT / "README.md").read_text()
