"""Tasks in processes on this machine."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from clockwork_rl.evaluation.parallel import LocalPool, Task, TaskFailed, pool

pytestmark = pytest.mark.slow

# It says its process id through a named pipe, which then stays open for as long as it lives.
STALL = "import os, time; pipe = open({!r}, 'w'); print(os.getpid(), file=pipe, flush=True); time.sleep(600)"
DRIVER = """
import functools, sys
from clockwork_rl.evaluation.parallel import LocalPool, Task

list(LocalPool(1).run([Task(functools.partial(exec, sys.argv[1], {}))]))
"""


def running(code):
    return Task(partial(exec, code, {}))


@pytest.fixture
def pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


def test_only_a_lost_task_is_run_again_and_not_for_ever(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pool, "RETRIES", 1)
    note = "import os; log = open('log', 'a'); log.write({!r}); "
    tasks = [
        running(note.format("r") + "os.log = log; 1 / 0"),
        running(note.format("k") + "log.close(); os.kill(os.getpid(), 9)"),
    ]
    results = dict(LocalPool(1).run(tasks))
    assert [type(result) for result in results.values()] == [TaskFailed] * 2
    assert str(results[0]).startswith("ZeroDivisionError: division by zero")
    assert str(results[1]).startswith("Its process was lost 2 times. The last was killed by signal 9.")
    assert (tmp_path / "log").read_text() == "rkk"  # the first never closed the file


def test_tasks_run_side_by_side_with_stdin_free_and_closing_ends_them(pipe):
    # On Windows, a library that inspects stdin as it loads would hang if another thread were reading the same pipe.
    read = f"(open({str(pipe)!r}).readline(), __import__('sys').stdin.read())"
    with closing(LocalPool(2).run([running(STALL.format(str(pipe))), Task(partial(eval, read, {}))])) as results:
        index, (process, typed) = next(results)
        assert (index, typed) == (1, "")
        os.kill(int(process), 0)
    with pytest.raises(ProcessLookupError):
        os.kill(int(process), 0)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_no_task_outlives_a_script_with_no_main_guard(stop, pipe):
    with subprocess.Popen([sys.executable, "-c", DRIVER, STALL.format(str(pipe))]) as driver, pipe.open() as said:
        assert int(said.readline()) != driver.pid
        driver.send_signal(stop)
        assert (said.read(), driver.wait(60)) == ("", -stop)
