"""The built site under a sub-path of a plain static server, and a tab of headless Chromium on it."""

import base64
import io
import os
import shutil
import threading
import time
from collections.abc import Callable
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Browser, Playwright

TESTS = Path(__file__).parent.parent
FOLDERS = {"/some/lab/": Path(os.environ["PHONG_LAB_SITE"]), "/course/": TESTS}
# As the desktop's window, which leaves 800×600 for the view, below the menus.
WINDOW = (1172, 656)
VIEW_TOP = 32
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
GIVE_FILES = """([kind, files]) => {
    const transfer = new DataTransfer();
    for (const [name, text] of files) transfer.items.add(new File([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))], name));
    const details = { bubbles: true, cancelable: true, dataTransfer: transfer, clipboardData: transfer };
    document.activeElement.dispatchEvent(kind === "drop" ? new DragEvent(kind, details) : new ClipboardEvent(kind, details));
}"""


class Files(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        for start, folder in FOLDERS.items():
            if path.startswith(start):
                self.directory = str(folder)
                return super().translate_path(path.removeprefix(start))
        return ""

    def log_message(self, *_: object) -> None:
        pass


def serve() -> str:
    """Returns the lab's address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Files)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/some/lab/"


def launch(playwright: Playwright, graphics: list[str] = SOFTWARE_GL) -> Browser:
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    return playwright.chromium.launch(executable_path=program, args=QUIET + graphics)


class Tab:
    def __init__(self, browser: Browser, size: tuple[int, int] = WINDOW, **options: object) -> None:
        viewport = {"width": size[0], "height": size[1]}
        self.context = browser.new_context(viewport=viewport, permissions=["clipboard-read", "clipboard-write"], **options)
        self.context.set_default_timeout(120_000)
        self.page = self.context.new_page()
        self.errors: list[str] = []
        self.requests: list[str] = []
        self.context.on("console", lambda line: self.errors.append(line.text) if line.type == "error" else None)
        self.context.on("weberror", lambda error: self.errors.append(str(error.error)))
        self.context.on("request", lambda request: self.requests.append(request.url))

    def open(self, address: str) -> None:
        self.page.goto("about:blank")
        self.page.goto(address)
        self.until(lambda: self.page.is_hidden("#cover") or self.page.is_visible("#reload"))
        assert self.page.is_hidden("#cover"), self.page.inner_text("#cover")

    def until(self, holds: Callable[[], object]) -> None:
        """The limit only keeps a failure from hanging."""
        deadline = time.monotonic() + 120
        while not holds():
            assert time.monotonic() < deadline, f"it never happened: {self.news()} {self.errors}"
            self.page.wait_for_timeout(100)

    def frames(self, count: int = 4) -> None:
        self.page.evaluate("async (count) => { while (count--) await new Promise(requestAnimationFrame) }", count)

    def click(self, *places: tuple[int, int]) -> None:
        for place in places:
            self.page.mouse.move(*place)
            self.frames()
            self.page.mouse.click(*place)
            self.frames()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)
            self.frames()

    def give(self, files: dict[str, bytes], by: str = "drop") -> None:
        self.page.evaluate(GIVE_FILES, [by, [[name, base64.b64encode(data).decode()] for name, data in files.items()]])

    def pixels(self) -> NDArray[np.int16]:
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"), np.int16)

    def pixel(self, x: int, y: int) -> tuple[int, ...]:
        """Of the view."""
        return tuple(self.pixels()[VIEW_TOP + y, x])

    def news(self) -> str:
        """What a screen reader is told."""
        return self.page.text_content("#news") or ""
