"""How long a user waits: for help, for a quick run, and for a move in the browser. Run it idle."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request

from clockwork_rl.evaluation.reports.provenance import hardware

CLOCKWORK = [sys.executable, "-m", "clockwork_rl.cli"]
TABLES = [("cabal", []), ("clockworks", []), ("air-pirates", ["scripted"]), ("air-pirates", ["pretrained"])]
TABLES += [("clockworks-table", ["pretrained"] * 5), ("thunderstone", ["scripted"]), ("thunderstone", ["pretrained"])]
TABLES += [("fleet", ["scripted"]), ("fleet-campaign", ["scripted"])]
MOVES = 100
LOOPBACK_ONLY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def report(what: str, samples: list[float], form: str = ".2f") -> None:
    spread = f" ({min(samples):{form}} to {max(samples):{form}}, n = {len(samples)})" if len(samples) > 1 else ""
    print(f"| {what} | {statistics.median(samples):{form}}{spread} |", flush=True)


def fetch(url: str, body: object = None) -> bytes:
    content = None if body is None else json.dumps(body).encode()
    with LOOPBACK_ONLY.open(urllib.request.Request(url, content, {"Content-Type": "application/json"})) as reply:
        return reply.read()


def move_milliseconds(api: str, game: str, opponents: list[str]) -> tuple[list[float], list[float]]:
    """From sending a move to holding its board; and to holding all the agents' replies in words, and their board."""
    own, whole = [], []
    while len(own) < MOVES:
        key = json.loads(fetch(f"{api}/tables", {"game": game, "players": [None, *opponents]}))["id"]
        table = f"{api}/tables/{key}"
        state = caught_up(table, json.loads(fetch(table)))
        while not state["over"]:
            at, action = state["moves"], json.loads(fetch(f"{table}/hint", {}))["action"]
            started = time.perf_counter()
            state = json.loads(fetch(f"{table}/moves?known={at}", {"action": action, "at": at}))
            fetch(f"{table}/frames/{at + 1}")
            own.append(1000 * (time.perf_counter() - started))
            if (state := caught_up(table, state))["moves"] > at + 1:
                fetch(f"{table}/frames/{state['moves']}")
            whole.append(1000 * (time.perf_counter() - started))
    return own, whole


def caught_up(table: str, state: dict) -> dict:
    while (told := state["known"] + len(state["log"])) < state["moves"] or state["waiting"]:
        state = json.loads(fetch(f"{table}/advance?known={told}", {}))
    return state


def main() -> None:
    print(f"| On {hardware()} | Median (range) |\n|---|---|")
    report("`clockwork --help`, s", [seconds([*CLOCKWORK, "--help"]) for _ in range(7)])
    with tempfile.TemporaryDirectory() as runs:
        quick = [*CLOCKWORK, "train", "cabal-quick", "--seed=1"]
        seconds([*quick, "--steps=1", f"--out={runs}/compiles"])
        report("`clockwork train cabal-quick`, once compiled, s", [seconds([*quick, f"--out={runs}/timed"])], ".0f")
    with subprocess.Popen([*CLOCKWORK, "serve", "--port=0", "--seed=0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            api = re.search(r"http\S+", server.stdout.readline())[0] + "api"
            answers = []
            for game, opponents in TABLES:
                against = f" against `{opponents[0]}`" if opponents else ""
                own, whole = move_milliseconds(api, game, opponents)
                report(f"`clockwork serve`: a move in {game}{against}, ms", whole, ".0f")
                answers += own
            report("`clockwork serve`: at all these tables, until your own move is shown, ms", answers, ".0f")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
