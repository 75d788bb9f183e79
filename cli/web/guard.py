"""Keeps other sites, and oversized requests, away from the server."""

from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

MAX_BODY_BYTES = 16 << 10
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def error_response(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message.encode(errors="replace").decode()}, status)


async def guard(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _refuse_if_unsafe(request) or await call_next(request)
    response.headers.update(HEADERS)
    return response


def _refuse_if_unsafe(request: Request) -> Response | None:
    headers, port = request.headers, request.scope["server"][1]
    # Checking Host stops a page whose own name has been pointed at 127.0.0.1.
    hosts = {f"{name}:{port}" if port != 80 else name for name in ("127.0.0.1", "localhost")}
    if (host := headers.get("host", "").lower()) not in hosts:
        return error_response(403, f"Open this server as {min(hosts)}.")
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return error_response(403, "Requests from other sites are refused.")
    if request.method != "POST":
        return None
    if not headers.get("content-length", "").isdecimal() or "transfer-encoding" in headers:
        return error_response(411, "A request must state its length.")
    if int(headers["content-length"]) > MAX_BODY_BYTES:
        return error_response(413, f"A request is limited to {MAX_BODY_BYTES >> 10} KiB.")
    if headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        return error_response(415, "A request must be application/json.")
    return None
