"""How well games overlap while they wait for a server. Each reply takes 0.2 s, and names a move at random.

Run it idle.
"""

import asyncio
import json
import os
import random
import re
import socket
import tempfile
import threading
import time
from typing import Any

import uvicorn
from fastapi import FastAPI

from clockwork_rl import training
from clockwork_rl.evaluation.records import record_files
from clockwork_rl.evaluation.reports.provenance import hardware

SECONDS, GAMES, UNREADABLE = 0.2, 32, 0.06
TABLES = [("cabal", {}), ("clockworks", {}), ("clockworks-table", {}), ("air-pirates", {"players": 4})]
TABLES += [("thunderstone", {"turns": 4})]

app = FastAPI()


@app.post("/v1/chat/completions")
async def complete(request: dict[str, Any]) -> dict[str, Any]:
    messages = request["messages"]
    rng, listings = (
        random.Random(str(messages)),
        (re.findall(r"^(\d+)\. ", one["content"], re.M) for one in messages[::-1]),
    )
    reply = "Hmm." if rng.random() < UNREADABLE else rng.choice(next(filter(None, listings)))
    await asyncio.sleep(SECONDS)
    return {"choices": [{"message": {"role": "assistant", "content": reply}}]}


def measure(game: str, options: dict[str, Any], url: str) -> dict[str, Any]:
    agent = f"chat:model=random,url={url},concurrency={GAMES}"
    training.evaluate(game, "scripted", games=1, **options)  # compiles
    with tempfile.TemporaryDirectory() as folder:
        started, used = time.perf_counter(), time.process_time()
        training.evaluate(game, agent, games=GAMES, record=folder, **options)
        times = {"seconds": time.perf_counter() - started, "cpu_seconds": time.process_time() - used}
        replies = [sum(map(len, training.read_record(file).replies)) for file in record_files([folder])]
    return {"game": game, "options": options, **times, "replies": sum(replies), "longest": max(replies)}


def main() -> None:
    os.environ["OPENAI_API_KEY"] = ""  # no real key is needed
    import openai  # noqa: F401 (so that its import is not timed)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        threading.Thread(target=server.run, args=[[listener]], daemon=True).start()
        rows = [measure(*table, f"http://127.0.0.1:{listener.getsockname()[1]}/v1") for table in TABLES]
    found = {"format": 1, "hardware": hardware(), "seed": 0, "games": GAMES, "reply_seconds": SECONDS, "rows": rows}
    print(json.dumps(found, indent=2))


if __name__ == "__main__":
    main()
