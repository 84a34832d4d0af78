"""A visitor's tab, as the tests work it in any browser. `chromium_tab.py` and `webdriver_tab.py` drive the browsers."""

import base64
import io
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from server import Server

Point = tuple[int, int]
# As the desktop's window, which leaves 800×600 for the view, below the menus.
WINDOW = (1172, 656)
VIEW_TOP = 32
# In seconds. The limit only keeps a failure from hanging.
PATIENCE = 120

MAKE_TRANSFER = """(files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of files) transfer.items.add(new File([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))], name));
    return transfer;
}"""
# Not every browser lets a script put files into a drop or a paste, so the event is a plain one with the same fields.
GIVE_FILES = f"""([kind, files]) => {{
    const transfer = ({MAKE_TRANSFER})(files);
    const event = new Event(kind, {{ bubbles: true, cancelable: true }});
    document.activeElement.dispatchEvent(Object.assign(event, {{ dataTransfer: transfer, clipboardData: transfer }}));
}}"""
ADD_SCRATCH_FIELD = """(text) => {
    window.focusedBefore = document.activeElement;
    window.scratch = Object.assign(document.body.appendChild(document.createElement("textarea")), { value: text, className: "unseen" });
    for (const type of ["copy", "paste"]) scratch.addEventListener(type, (event) => event.stopPropagation());
    scratch.focus();
    scratch.select();
}"""


@dataclass(frozen=True)
class Device:
    size: Point = WINDOW
    language: str = "en-US"
    # None stands for the browser's own.
    user_agent: str | None = None
    has_touch: bool = False


def encoded(files: dict[str, bytes]) -> list[list[str]]:
    return [[name, base64.b64encode(data).decode()] for name, data in files.items()]


class Tab(ABC):
    """It has a server of its own, and so starts with no storage and no cache."""

    def __init__(self) -> None:
        self.server = Server()

    @abstractmethod
    def go(self, address: str) -> None:
        """Returns without waiting for the page's files."""

    @abstractmethod
    def evaluate(self, function: str, argument: object = None) -> Any:
        """Calls a JavaScript function, and waits for its result."""

    @abstractmethod
    def screenshot(self) -> bytes: ...

    @abstractmethod
    def resize(self, size: Point) -> None: ...

    @abstractmethod
    def move(self, place: Point) -> None: ...

    @abstractmethod
    def button(self, is_down: bool) -> None: ...

    @abstractmethod
    def click_and_move(self, place: Point, next_place: Point) -> None:
        """With no pause between the press, the release and the move."""

    @abstractmethod
    def wheel(self, distance: int) -> None: ...

    @abstractmethod
    def key(self, name: str, is_down: bool) -> None: ...

    @abstractmethod
    def strike(self, keys: str) -> None:
        """Presses and releases a key, or a combination such as "Control+s"."""

    @abstractmethod
    def touch(self, fingers: list[Point]) -> None:
        """Puts fingers down, or moves those that are down. With none, it lifts them."""

    @abstractmethod
    def tap(self, place: Point) -> None: ...

    @abstractmethod
    def download(self, ask: Callable[[], None]) -> tuple[str, bytes]:
        """The name and the contents of the file that `ask` makes the page download."""

    @abstractmethod
    def choose_files(self, ask: Callable[[], None], files: dict[str, bytes]) -> None:
        """Answers the file dialog that `ask` makes the page open."""

    @abstractmethod
    def errors(self) -> list[str]:
        """What has been logged as an error, or thrown and not caught."""

    @abstractmethod
    def hosts(self) -> set[str]:
        """Those that the page has asked for anything."""

    def close(self) -> None:
        self.server.delayed = ()
        self.server.shutdown()
        self.server.server_close()

    def open(self, ending: str = "") -> None:
        """Opens the lab's address with this ending, and waits for the picture."""
        self.go("about:blank")
        self.go(self.server.lab + ending)
        self.until(lambda: self.evaluate("() => window.reload && (cover.hidden || !reload.hidden)"))
        assert self.value("cover.hidden"), self.value("cover.innerText")

    def value(self, expression: str) -> Any:
        return self.evaluate(f"() => {expression}")

    def until(self, holds: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert time.monotonic() < deadline, f"it never happened: {self.news()} {self.errors()}"
            time.sleep(0.1)

    def frames(self, count: int = 4) -> None:
        self.evaluate("async (count) => { while (count--) await new Promise(requestAnimationFrame) }", count)

    def click(self, *places: Point) -> None:
        for place in places:
            self.move(place)
            self.frames()
            self.click_and_move(place, place)
            self.frames()

    def press(self, *keys: str) -> None:
        for key in keys:
            self.strike(key)
            self.frames()

    def insert_text(self, text: str) -> None:
        """As an input method or a phone's keyboard does, with no key presses."""
        self.evaluate("(text) => document.execCommand('insertText', false, text)", text)

    def give(self, files: dict[str, bytes], by: str = "drop") -> None:
        self.evaluate(GIVE_FILES, [by, encoded(files)])

    def _press_in_scratch_field(self, text: str, keys: str) -> str:
        self.evaluate(ADD_SCRATCH_FIELD, text)
        self.press(keys)
        return self.value("(scratch.remove(), focusedBefore.focus(), scratch.value)")

    def clipboard(self) -> str:
        return self._press_in_scratch_field("", "Control+v")

    def set_clipboard(self, text: str) -> None:
        self._press_in_scratch_field(text, "Control+c")

    def pixels(self) -> NDArray[np.int16]:
        return np.asarray(Image.open(io.BytesIO(self.screenshot())).convert("RGB"), np.int16)

    def pixel(self, x: int, y: int) -> tuple[int, ...]:
        """Of the view."""
        return tuple(self.pixels()[VIEW_TOP + y, x])

    def title(self) -> str:
        return self.value("document.title")

    def ending(self) -> str:
        """What the address has after the lab's own."""
        return self.value("location.search + location.hash")

    def news(self) -> str:
        """What a screen reader is told."""
        return self.value("document.getElementById('news')?.textContent") or ""

    def stored(self, name: str) -> str | None:
        """The text in the browser's storage whose key ends with this name."""
        return self.evaluate("(name) => Object.entries(localStorage).find(([key]) => key.endsWith(name))?.[1]", name)
