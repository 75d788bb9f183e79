import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from clockwork_rl.envs.support import replacing, replacing_together, write_file

NAMES = ("main.json", "a.csv", "b.csv")


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def write_set(folder, text, names=NAMES):
    with replacing_together(folder, "main.json") as stage:
        for name in names:
            write_file(stage(name), text)


@pytest.fixture
def open_elsewhere(monkeypatch):
    """As on Windows, a file whose name is in this set can be neither replaced nor renamed."""
    names, replace = set(), Path.replace

    def refusing(source, target):
        if names & {source.name, target.name}:
            raise PermissionError(errno.EACCES, "Access is denied", str(source), 5, str(target))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    return names


def test_a_set_loses_the_files_that_it_no_longer_has_and_keeps_others(tmp_path):
    write_set(tmp_path, "old")
    write_file(tmp_path / "notes.partial", "mine")
    with replacing_together(tmp_path, "main.json") as stage:
        stage("a.csv")
        write_file(stage("b.csv"), "new")
        write_file(stage("main.json"), "new")
    assert contents(tmp_path) == {"main.json": "new", "b.csv": "new", "notes.partial": "mine"}


@pytest.mark.parametrize("name", NAMES)
def test_a_file_that_is_open_elsewhere_keeps_the_whole_old_set(tmp_path, open_elsewhere, name):
    write_set(tmp_path, "old")
    open_elsewhere.add(name)
    with pytest.raises(PermissionError, match="another program") as refused:
        write_set(tmp_path, "new")
    assert (refused.value.filename, contents(tmp_path)) == (str(tmp_path / name), dict.fromkeys(NAMES, "old"))


@pytest.mark.parametrize("stop_at", range(1, 7))
def test_old_and_new_never_stand_side_by_side(tmp_path, monkeypatch, stop_at):
    """What is there after each rename is what a kill would leave. A Ctrl-C must leave a whole set."""
    write_set(tmp_path, "old")
    replace, seen = Path.replace, []

    def watched(source, target):
        replace(source, target)
        if not target.name.endswith((".0.partial", ".1.partial", ".2.partial")):
            seen.append({name: text for name, text in contents(tmp_path).items() if name in NAMES})
            if len(seen) == stop_at:
                raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", watched)
    try:
        write_set(tmp_path, "new")
    except KeyboardInterrupt:
        assert len(seen) >= stop_at
    assert all("main.json" in files and len(set(files.values())) == 1 for files in seen)
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old" if stop_at < len(NAMES) else "new")


def test_a_folder_in_the_way_is_left_alone(tmp_path):
    (tmp_path / "a.csv").mkdir()
    with pytest.raises(IsADirectoryError):
        write_set(tmp_path, "new")
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_files_that_are_being_written_are_not_leftovers(tmp_path):
    with replacing(tmp_path / "one.txt") as file, replacing_together(tmp_path, "other.json") as stage:
        file.write(b"one")
        write_file(stage("other.json"), "other")
        write_set(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "new") | {"one.txt": "one", "other.json": "other"}


@pytest.mark.slow
def test_the_next_writer_removes_what_a_killed_one_left(tmp_path):
    code = (
        "import os, pathlib; from clockwork_rl.envs.support import *\n"
        "with replacing_together(pathlib.Path(), 'a') as stage, replacing(stage('b')):\n"
        "    write_file(stage('a'), 'a'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 9
    assert len(contents(tmp_path)) == 3
    write_file(tmp_path / "c", "c")
    assert contents(tmp_path) == {"c": "c"}


def test_a_full_disk_names_the_file_and_changes_nothing(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_set(tmp_path, "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"main\.json"):
        write_set(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")


def test_a_spare_stands_in_while_a_file_is_open_elsewhere(tmp_path, open_elsewhere):
    write_file(tmp_path / "a.csv", "1")
    open_elsewhere.add("a.csv")
    with pytest.warns(UserWarning, match=r"see a\.new\.csv"):
        write_file(tmp_path / "a.csv", "2", spare=True)
    assert contents(tmp_path) == {"a.csv": "1", "a.new.csv": "2"}
    open_elsewhere.clear()
    write_file(tmp_path / "a.csv", "3", spare=True)
    assert contents(tmp_path) == {"a.csv": "3"}
