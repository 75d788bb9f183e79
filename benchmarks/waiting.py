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


def move_milliseconds(api: str, game: str, opponents: list[str]) -> list[float]:
    """From sending a move to holding all the agents' replies in words, the next moves and the board."""
    taken = []
    while len(taken) < MOVES:
        table = (
            f"{api}/tables/{json.loads(fetch(f'{api}/tables', {'game': game, 'players': [None, *opponents]}))['id']}"
        )
        state, started = json.loads(fetch(table)), None
        while True:
            while (at := state["known"] + len(state["log"])) < state["moves"] or state["waiting"]:
                state = json.loads(fetch(f"{table}/advance?known={at}", {}))
            fetch(f"{table}/frames/{at}")
            taken += [1000 * (time.perf_counter() - started)] if started else []
            if state["over"]:
                break
            action, started = json.loads(fetch(f"{table}/hint", {}))["action"], time.perf_counter()
            state = json.loads(fetch(f"{table}/moves?known={at}", {"action": action, "at": at}))
    return taken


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
            for game, opponents in TABLES:
                against = f" against `{opponents[0]}`" if opponents else ""
                report(
                    f"`clockwork serve`: a move in {game}{against}, ms", move_milliseconds(api, game, opponents), ".0f"
                )
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
