"""A loopback stand-in for the providers' counting endpoints. Its count is the text's length."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

KEY = "made-up-key-123"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        if self.server.replies:
            status, headers, reply = self.server.replies.pop(0)
        elif "messages" in body:
            status, headers, reply = 200, {}, {"input_tokens": len(body["messages"][0]["content"])}
        else:
            text = body["contents"][0]["parts"][0]["text"]
            status, headers, reply = 200, {}, {"totalTokens": len(text)}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def provider_server(monkeypatch):
    """Put (status, headers, body) into `replies` to script it, and read `requests`."""
    with HTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.replies = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        for name in ("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
            monkeypatch.setenv(name, server.url)
        for name in ("ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
            monkeypatch.setenv(name, KEY)
        monkeypatch.delenv("GOOGLE_API_KEY", raising=False)
        monkeypatch.setenv("no_proxy", "*")
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
