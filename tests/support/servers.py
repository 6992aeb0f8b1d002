"""A scriptable HTTP server on loopback, and a scriptable resolver."""

import contextlib
import json
import socket
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

PARAGRAPH = "<p>Water stays in hollows of the rock when the tide goes out, and the pools refill twice a day.</p>"
ARTICLE = f"<html><head><title>Tide pools</title></head><body><article><h1>Tide pools</h1>{PARAGRAPH * 8}</article>"


@dataclass
class Seen:
    method: str
    target: str
    headers: dict
    body: bytes
    client_port: int


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        if self.server.tls:
            self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        super().setup()

    def finish(self):
        with contextlib.closing(self.request):
            super().finish()

    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(Seen(self.command, self.path, dict(self.headers), self.body, self.client_address[1]))
        self.server.routes.get(self.path.partition("?")[0], lambda h: h.reply("<h1>Not here</h1>", 404))(self)

    do_GET = do_POST = do_HEAD = do_PUT = answer

    def reply(self, body=b"", status=200, headers=None):
        if isinstance(body, dict):
            body, headers = json.dumps(body), {"Content-Type": "application/json", **(headers or {})}
        if isinstance(body, str):
            body = body.encode()
        self.send_response(status)
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
        for name, value in (usual | (headers or {})).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, host="127.0.0.1", tls=None, port=0):
        super().__init__((host, port), Handler)
        self.tls, self.routes, self.seen, self.connections = tls, {}, [], 0
        self.host, self.port = self.server_address
        scheme = "http"
        if tls:
            scheme = "https"
        self.url = f"{scheme}://{self.host}:{self.port}"
        self.over = threading.Event()

    def server_bind(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.over.set()
        self.shutdown()
        self.server_close()

    def process_request(self, *args):
        self.connections += 1
        super().process_request(*args)

    def handle_error(self, *_):
        """Clients hang up on purpose."""

    def route(self, path, handler):
        self.routes[path] = handler
        return self.url + path

    def page(self, path, body=ARTICLE, status=200, headers=None):
        return self.route(path, lambda handler: handler.reply(body, status, headers))

    def redirect(self, path, location, status=302, headers=None):
        return self.page(path, "", status, {"Location": location, **(headers or {})})

    def hang(self, path):
        return self.route(path, lambda _: self.over.wait())

    def raw(self, path, first, forever=b"", pause=0.02):
        """Send `first` as it is; then repeat `forever`, or hang up."""

        def send(handler):
            handler.close_connection = True
            handler.wfile.write(first)
            while forever and not self.over.wait(pause):
                handler.wfile.write(forever)

        return self.route(path, send)

    def asked(self, path):
        return [seen for seen in self.seen if seen.target.partition("?")[0] == path]


class Dns:
    """Knows addresses, `localhost` and the names that a test adds. No other name exists."""

    def __init__(self, real):
        self._real = real
        self.reset()

    def reset(self):
        self._answers, self.asked = {"localhost": [["127.0.0.1"]]}, []

    def add(self, name, *answers):
        """Each look-up gets the next list of addresses, or calls the next function; the last one repeats."""
        self._answers[name] = list(answers)

    def getaddrinfo(self, host, *args, **kwargs):
        with contextlib.suppress(ValueError):
            if not host or ip_address(host):
                return self._real(host, *args, **kwargs)
        self.asked.append(host)
        answers = self._answers.get(host, [[]])
        addresses = answers[0]
        if len(answers) > 1:
            del answers[0]
        if callable(addresses):
            addresses = addresses()
        if not addresses:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [row for address in addresses for row in self._real(address, *args, **kwargs)]
