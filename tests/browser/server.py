"""The built site under a sub-path of a plain static server."""

import gzip
import io
import os
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

TESTS = Path(__file__).parent.parent
LAB_PATH = "/some/lab/"


class Server(ThreadingHTTPServer):
    """Each has a port of its own, so a browser gives it fresh storage."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Files)
        self.lab = f"http://127.0.0.1:{self.server_port}{LAB_PATH}"
        self.folders = {LAB_PATH: Path(os.environ["PHONG_LAB_SITE"]), "/course/": TESTS}
        # The files whose contents were sent.
        self.sent: list[Path] = []
        # A request whose path ends with one of these gets no answer, as without a network. "" stands for all.
        self.unreachable: tuple[str, ...] = ()
        # A request whose path ends with one of these waits until that changes.
        self.delayed: tuple[str, ...] = ()
        # This goes at the start of the page's head.
        self.extra_head = ""
        # If set, a browser may use what it has fetched for this many seconds without asking again.
        self.max_age: int | None = None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """A browser hangs up whenever it leaves a page."""

    def compressed_bytes_sent(self) -> int:
        """As a host that compresses with gzip would count them."""
        contents = (file.read_bytes() for file in set(self.sent))
        return sum(min(len(data), len(gzip.compress(data))) for data in contents)


class Files(SimpleHTTPRequestHandler):
    server: Server

    def translate_path(self, path: str) -> str:
        for start, folder in self.server.folders.items():
            if path.startswith(start):
                self.directory = str(folder)
                return super().translate_path(path.removeprefix(start))
        return ""

    def send_head(self) -> BinaryIO | None:
        path = urlsplit(self.path).path
        while path.endswith(self.server.delayed):
            time.sleep(0.05)
        if path.endswith(self.server.unreachable):
            return None
        if path == LAB_PATH and self.server.extra_head:
            return self.send_changed_page()
        file = super().send_head()
        if file:
            self.server.sent.append(Path(file.name))
        return file

    def end_headers(self) -> None:
        if self.server.max_age:
            self.send_header("Cache-Control", f"max-age={self.server.max_age}")
        super().end_headers()

    def send_changed_page(self) -> BinaryIO:
        page = (self.server.folders[LAB_PATH] / "index.html").read_text(encoding="utf-8")
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        return io.BytesIO(page.replace("<head>", "<head>" + self.server.extra_head).encode())

    def log_message(self, *_: object) -> None:
        pass
