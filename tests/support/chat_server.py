"""An OpenAI-compatible server on loopback, which answers as it is told to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, ending="stop", **message):
    choice = {"index": 0, "finish_reason": ending, "message": {"role": "assistant", "content": text, **message}}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 2}}


class ChatServer(ThreadingHTTPServer):
    """`answer(number)` returns the status and the body for each request, counted from 0."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer, self.requests, self.keys = lambda _number: completion("<move>1</move>"), [], set()
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def agent(self, **settings):
        return ",".join([f"chat:model=tiny:1b,url={self.url}", *(f"{key}={value}" for key, value in settings.items())])

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A client that has timed out no longer listens."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.lock:
            number = len(self.server.requests)
            self.server.requests.append(request)
            self.server.keys.add(self.headers["Authorization"])
        status, body = self.server.answer(number)
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in (
            ("Content-Type", "application/json"),
            ("Content-Length", len(content)),
            ("Retry-After-Ms", 1),
        ):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
