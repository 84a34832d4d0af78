"""Drives headless Chromium through Playwright."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Browser, sync_playwright
from tab import PATIENCE, Device, Point, Tab

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
SOFTWARE_GL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


class ChromiumTab(Tab):
    def __init__(self, browser: Browser, device: Device) -> None:
        super().__init__()
        self.context = browser.new_context(
            viewport={"width": device.size[0], "height": device.size[1]},
            locale=device.language,
            user_agent=device.user_agent,
            has_touch=device.has_touch,
            is_mobile=device.has_touch and device.user_agent is not None,
        )
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page = self.context.new_page()
        self.devtools = self.context.new_cdp_session(self.page)
        self.is_touched = False
        self.logged: list[str] = []
        self.requested: list[str] = []
        self.context.on("console", lambda line: self.logged.append(line.text) if line.type == "error" else None)
        self.context.on("weberror", lambda error: self.logged.append(str(error.error)))
        self.context.on("request", lambda request: self.requested.append(request.url))

    def go(self, address: str) -> None:
        self.page.goto(address, wait_until="commit")

    def evaluate(self, function: str, argument: object = None) -> Any:
        return self.page.evaluate(function, argument)

    def screenshot(self) -> bytes:
        return self.page.screenshot()

    def resize(self, size: Point) -> None:
        self.page.set_viewport_size({"width": size[0], "height": size[1]})

    def move(self, place: Point) -> None:
        self.page.mouse.move(*place)

    def button(self, is_down: bool) -> None:
        (self.page.mouse.down if is_down else self.page.mouse.up)()

    def click_and_move(self, place: Point, next_place: Point) -> None:
        self.page.mouse.click(*place)
        self.move(next_place)

    def wheel(self, distance: int) -> None:
        self.page.mouse.wheel(0, distance)

    def key(self, name: str, is_down: bool) -> None:
        (self.page.keyboard.down if is_down else self.page.keyboard.up)(name)

    def strike(self, keys: str) -> None:
        self.page.keyboard.press(keys)

    def touch(self, fingers: list[Point]) -> None:
        kind = "touchEnd" if not fingers else "touchMove" if self.is_touched else "touchStart"
        points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)]
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.is_touched = bool(fingers)

    def tap(self, place: Point) -> None:
        self.page.touchscreen.tap(*place)

    def download(self, ask: Callable[[], None]) -> tuple[str, bytes]:
        with self.page.expect_download() as download:
            ask()
        return download.value.suggested_filename, Path(download.value.path()).read_bytes()

    def choose_files(self, ask: Callable[[], None], files: dict[str, bytes]) -> None:
        with self.page.expect_file_chooser() as chooser:
            ask()
        chooser.value.set_files([{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()])

    def errors(self) -> list[str]:
        return self.logged

    def hosts(self) -> set[str]:
        return {host for address in self.requested if (host := urlsplit(address).hostname)}

    def close(self) -> None:
        self.context.close()
        super().close()


@contextmanager
def chromium() -> Iterator[Callable[[Device], ChromiumTab]]:
    """Gives a function that opens a tab."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET + SOFTWARE_GL)
        yield lambda device: ChromiumTab(browser, device)
