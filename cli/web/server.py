"""The routes, and listening for them."""

import gc
import json
import mimetypes
import operator
import socket
from pathlib import Path
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import ConfigDict, Field

from ...envs.core import MAX_SEATS, InputError
from ...envs.support import Schema
from ...training.recipes import torch_threads
from .catalog import Catalog
from .guard import error_response, guard
from .session import Forbidden, Stale
from .store import Missing, SessionStore

ADDRESS = "127.0.0.1"
STATUSES = {Forbidden: 403, Missing: 404, Stale: 409}
# Python takes these from the system, and Windows' registry often says text/plain, which browsers refuse to run.
MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html", ".svg": "image/svg+xml"}

Count = Annotated[int, Query(ge=0)]


class Body(Schema):
    model_config = ConfigDict(defer_build=False)  # built late, it warns of the alias that FastAPI gives it


class GameChoice(Body):
    game: str
    options: dict[str, bool | int | float | str | None] = Field(default_factory=dict)


class NewGame(GameChoice):
    players: Annotated[list[str | None], Field(max_length=MAX_SEATS)]
    adviser: str | None = None


class Replay(Body):
    record: str
    adviser: str | None = None


class Visit(Body):
    playing: bool  # or else watching


class Move(Body):
    action: str
    then: list[str] = Field(default_factory=list)
    at: int  # the moves made before it


class TakeBack(Body):
    at: int


class PlainJSON(Response):
    """ASCII only, so that a file name that is not valid Unicode can still be sent. NumPy's numbers are taken too."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content, default=operator.methodcaller("tolist")).encode()


def make_app(catalog: Catalog, seed: int | None = None) -> FastAPI:
    # FastAPI's own documentation pages load from a CDN.
    app, sessions = FastAPI(openapi_url=None, default_response_class=PlainJSON), SessionStore(catalog, seed)
    app.middleware("http")(guard)

    @app.exception_handler(InputError)
    def refuse(_request: Request, error: InputError) -> Response:
        return error_response(STATUSES.get(type(error), 400), str(error))

    @app.exception_handler(RequestValidationError)
    def refuse_shape(_request: Request, error: RequestValidationError) -> Response:
        problem = error.errors()[0]
        return error_response(400, f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}")

    _add_lobby_routes(app, catalog, sessions)
    _add_game_routes(app, sessions)
    _add_advice_routes(app, sessions)
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _add_lobby_routes(app: FastAPI, catalog: Catalog, sessions: SessionStore) -> None:
    @app.get("/api/offers")
    def offered() -> Any:
        return {"games": catalog.games.listings(), "records": catalog.records.listings}

    @app.post("/api/seats")
    def seats(body: GameChoice) -> Any:
        variant = catalog.games.variant(body.game, body.options)
        return {"seats": variant.seats, "agents": catalog.games.fitting(variant), "cards": variant.option_cards()}

    @app.get("/api/tables")
    def tables() -> Any:
        return sessions.listings()

    @app.post("/api/tables")
    def begin(body: NewGame) -> Any:
        return {"id": sessions.begin(catalog.games.variant(body.game, body.options), body.players, body.adviser)}

    @app.post("/api/replays")
    def replay(body: Replay) -> Any:
        return {"id": sessions.replay(body.record, body.adviser)}

    @app.get("/api/runs")
    def runs() -> Any:
        return catalog.runs.listings()

    @app.post("/api/runs/{key}/tables")
    def visit(key: str, body: Visit) -> Any:
        return {"id": sessions.visit(key, body.playing)}

    @app.get("/api/runs/{key}/curve.png")
    def curve(key: str) -> Response:
        run = catalog.runs.find(key)
        if not run or not run.has_curve:
            raise Missing("There is no such learning curve.")
        return Response(run.learning_curve.read_bytes(), media_type="image/png")


def _add_game_routes(app: FastAPI, sessions: SessionStore) -> None:
    @app.get("/api/tables/{key}/about")
    def about(key: str) -> Response:
        with sessions.use(key) as session:
            return PlainJSON(session.about())

    @app.get("/api/tables/{key}")
    def state(key: str, seat: int | None = None, known: Count = 0) -> Response:
        with sessions.use(key) as session:
            return PlainJSON(session.state(seat, known))

    @app.post("/api/tables/{key}/moves")
    def move(key: str, body: Move, known: Count = 0) -> Response:
        with sessions.use(key) as session:
            session.move(body.action, body.then, body.at)
            return PlainJSON(session.state(None, known))

    @app.post("/api/tables/{key}/take-back")
    def take_back(key: str, body: TakeBack) -> Response:
        with sessions.use(key) as session:
            session.take_back(body.at)
            return PlainJSON(session.state(None, 0))

    @app.post("/api/tables/{key}/advance")
    def advance(key: str, seat: int | None = None, known: Count = 0) -> Response:
        with sessions.use(key) as session:
            session.advance()
            return PlainJSON(session.state(seat, known))

    @app.get("/api/tables/{key}/frames/{number}")
    def frame(key: str, number: int, seat: int | None = None, stop: int | None = None) -> Response:
        with sessions.use(key) as session:
            return PlainJSON(session.frame(number, seat, stop))

    @app.get("/api/tables/{key}/record")
    def record(key: str) -> Response:
        with sessions.use(key) as session:
            text, name = session.record()
        return Response(text, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, "application/json")


def _add_advice_routes(app: FastAPI, sessions: SessionStore) -> None:
    @app.post("/api/tables/{key}/hint")
    def hint(key: str) -> Any:
        with sessions.use(key) as session:
            return session.hint()

    @app.post("/api/tables/{key}/win-chances")
    def win_chances(key: str, moves: Count, seat: int | None = None) -> Any:
        with sessions.use(key) as session:
            work = session.win_chances(seat, moves)
        return work()

    @app.post("/api/tables/{key}/verdict")
    def verdict(key: str, seat: int | None = None) -> Any:
        with sessions.use(key) as session:
            work = session.verdict(seat)
        return work()


def run(catalog: Catalog, port: int, seed: int | None) -> None:
    try:
        listener = socket.create_server((ADDRESS, port))
    except OSError as error:
        raise InputError(f"Port {port} cannot be used: {error.strerror}. Choose another with --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an acknowledgement
    with listener, torch_threads(1):
        server = uvicorn.Server(uvicorn.Config(make_app(catalog, seed), log_level="warning", proxy_headers=False))
        gc.set_threshold(*gc.get_threshold()[:2], 1000)  # a full collection delays a move by 0.1 s, so make them rare
        print(f"Serving at http://{ADDRESS}:{listener.getsockname()[1]}/ until you press Ctrl-C.", flush=True)
        server.run([listener])
