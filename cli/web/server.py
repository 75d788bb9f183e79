"""The routes, and listening for them."""

import json
import socket
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import ConfigDict, Field

from ...envs.core import MAX_SEATS, InputError
from ...envs.support import Schema
from ...training.runs import torch_threads
from .catalog import Offers
from .guard import guard, refusal
from .session import Forbidden, Stale
from .store import Hall, Missing

ADDRESS = "127.0.0.1"
STATUSES = {Forbidden: 403, Missing: 404, Stale: 409}


class Body(Schema):
    model_config = ConfigDict(defer_build=False)  # built late, it warns of the alias that FastAPI gives it


class Setting(Body):
    game: str
    options: dict[str, bool | int | float | str | None] = Field(default_factory=dict)


class NewTable(Setting):
    players: Annotated[list[str | None], Field(max_length=MAX_SEATS)]
    adviser: str | None = None


class Replay(Body):
    record: str
    adviser: str | None = None


class Move(Body):
    action: str
    at: int  # the moves made before it


class PlainJSON(Response):
    """ASCII only, so that a file name that is not valid Unicode can still be sent."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def make_app(offers: Offers, seed: int | None = None) -> FastAPI:
    # FastAPI's own documentation pages load from a CDN.
    app, hall = FastAPI(openapi_url=None, default_response_class=PlainJSON), Hall(offers, seed)
    app.middleware("http")(guard)

    @app.exception_handler(InputError)
    def refuse(_request: Request, error: InputError) -> Response:
        return refusal(STATUSES.get(type(error), 400), str(error))

    @app.exception_handler(RequestValidationError)
    def refuse_shape(_request: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        return refusal(400, f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}")

    _add_lobby(app, offers, hall)
    _add_tables(app, hall)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _add_lobby(app: FastAPI, offers: Offers, hall: Hall) -> None:
    @app.get("/api/offers")
    def offered() -> Any:
        return {"games": list(map(offers.listing, offers.games.values())), "records": offers.records}

    @app.post("/api/seats")
    def seats(setting: Setting) -> Any:
        return {"seats": offers.variant(setting.game, setting.options).seats}

    @app.post("/api/tables")
    def begin(wish: NewTable) -> Any:
        return {"id": hall.begin(offers.variant(wish.game, wish.options), wish.players, wish.adviser)}

    @app.post("/api/replays")
    def replay(wish: Replay) -> Any:
        return {"id": hall.replay(wish.record, wish.adviser)}

    @app.get("/api/runs")
    def runs() -> Any:
        return [{"id": key, "name": name, **run.summary()} for key, (name, run) in offers.runs().items()]

    @app.get("/api/runs/{key}/curve.png")
    def curve(key: str) -> Response:
        _, run = offers.runs().get(key, ("", None))
        if not run or not run.has_curve:
            raise Missing("There is no such learning curve.")
        return Response(run.learning_curve.read_bytes(), media_type="image/png")


def _add_tables(app: FastAPI, hall: Hall) -> None:
    @app.get("/api/tables/{key}")
    def state(key: str, seat: int | None = None) -> Response:
        with hall.table(key) as table:
            return PlainJSON(table.state(seat))

    @app.post("/api/tables/{key}/moves")
    def move(key: str, wish: Move) -> Response:
        with hall.table(key) as table:
            table.move(wish.action, wish.at)
            return PlainJSON(table.state())

    @app.post("/api/tables/{key}/advance")
    def advance(key: str, seat: int | None = None) -> Response:
        with hall.table(key) as table:
            table.advance()
            return PlainJSON(table.state(seat))

    @app.post("/api/tables/{key}/hint")
    def hint(key: str) -> Any:
        with hall.table(key) as table:
            return table.hint()

    @app.get("/api/tables/{key}/frames/{number}")
    def frame(key: str, number: int, seat: int | None = None) -> Response:
        with hall.table(key) as table:
            return PlainJSON(table.frame(number, seat))

    @app.get("/api/tables/{key}/boards/{number}")
    def board(key: str, number: int, seat: int | None = None) -> Response:
        with hall.table(key) as table:
            picture, targets = table.board(number, seat)
        return Response(picture, media_type="image/png", headers={"X-Targets": json.dumps(targets)})

    @app.get("/api/tables/{key}/record")
    def record(key: str) -> Response:
        with hall.table(key) as table:
            return Response(table.record(), media_type="application/json")


def run(offers: Offers, port: int, seed: int | None) -> None:
    try:
        listener = socket.create_server((ADDRESS, port))
    except OSError as error:
        raise InputError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an acknowledgement
    with listener, torch_threads(1):
        server = uvicorn.Server(uvicorn.Config(make_app(offers, seed), log_level="warning", proxy_headers=False))
        print(f"The table is at http://{ADDRESS}:{listener.getsockname()[1]}/ until you press Ctrl-C.", flush=True)
        server.run([listener])
