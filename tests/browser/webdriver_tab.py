"""Drives the system's own Firefox and WebKit through WebDriver, in a window on the display.

WebDriver can do less than Playwright, so a script in the page stands in for the rest: it sets the size, the language and
the user agent, collects the errors and the downloads, and answers the file dialog.
"""

import base64
import io
import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.command import Command
from selenium.webdriver.remote.webdriver import WebDriver
from tab import MAKE_TRANSFER, PATIENCE, Device, Point, Tab, encoded

# The window is larger than any page, and the page takes its top left corner. No window can be as narrow as a phone.
OUTER_SIZE = (1250, 950)
STAND_IN = """
window.seen = { errors: [], downloads: [] };
addEventListener("error", (event) => seen.errors.push(event.message));
addEventListener("unhandledrejection", (event) => seen.errors.push(String(event.reason)));
console.error = (...parts) => seen.errors.push(parts.join(" "));
HTMLAnchorElement.prototype.click = function () { seen.downloads.push([this.download, blobs.get(this.href)]) };
const blobs = new Map(), createObjectURL = URL.createObjectURL;
URL.createObjectURL = (blob) => { const address = createObjectURL(blob); blobs.set(address, blob); return address };
for (const [name, value] of Object.entries(device.navigator)) value && Object.defineProperty(navigator, name, { value });
window.setSize = ([width, height]) => (document.documentElement.style = `width: ${width}px; height: ${height}px; contain: layout`);
setSize(device.size);
"""
# WebKit's real dialog is asked for, and cancels itself under WebDriver. Firefox's would wait for a person.
ANSWER_DIALOG = f"""([files, opensRealDialog]) => {{
    const showPicker = HTMLInputElement.prototype.showPicker;
    HTMLInputElement.prototype.showPicker = function () {{
        this.oncancel = () => {{
            this.files = ({MAKE_TRANSFER})(files).files;
            this.dispatchEvent(new Event("change"));
            seen.hasAnswered = true;
        }};
        if (opensRealDialog) showPicker.call(this);
        else if (navigator.userActivation.isActive) this.oncancel();
        else throw new DOMException("", "NotAllowedError");
    }};
}}"""
READ_DOWNLOAD = """async () => {
    const [name, blob] = seen.downloads.shift(), reader = new FileReader();
    await new Promise((resolve) => { reader.onload = resolve; reader.readAsDataURL(blob) });
    return [name, reader.result.split(",")[1]];
}"""
SEND_TOUCHES = """([type, fingers]) => fingers.forEach(([clientX, clientY], index) => {
    const details = { clientX, clientY, pointerId: 10 + index, pointerType: "touch", isPrimary: index === 0, bubbles: true };
    Object.assign(details, { button: type === "pointermove" ? -1 : 0, buttons: type === "pointerup" ? 0 : 1 });
    const event = new PointerEvent(type, details);
    lab.dispatchEvent(Object.assign(event, { getCoalescedEvents: () => [event] }));
})"""
PRESS, RELEASE = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}


def move_to(place: Point) -> dict[str, object]:
    return {"type": "pointerMove", "x": place[0], "y": place[1], "duration": 0}


def key_action(name: str, is_down: bool) -> dict[str, object]:
    """`name` is as in a KeyboardEvent, such as "PageDown" for Selenium's PAGE_DOWN."""
    named_keys = {key.replace("_", ""): value for key, value in vars(Keys).items()} | {"ENTER": Keys.RETURN}
    return {"type": "keyDown" if is_down else "keyUp", "value": name if len(name) == 1 else named_keys[name.upper()]}


class WebDriverTab(Tab):
    """All tabs share the one window, so only the newest can be used."""

    def __init__(self, driver: WebDriver, device: Device) -> None:
        super().__init__()
        self.driver = driver
        self.is_webkit = driver.name != "firefox"
        self.size = device.size
        self.pointer = (0, 0)
        self.fingers: list[Point] = []
        self.earlier_errors: list[str] = []
        self.earlier_hosts: set[str] = set()
        settings = {"size": device.size, "navigator": {"language": device.language, "userAgent": device.user_agent}}
        self.server.extra_head = f"<script>{{ const device = {json.dumps(settings)}; {STAND_IN} }}</script>"

    def go(self, address: str) -> None:
        # A blank page has nothing to tell, and WebKit sometimes never answers a script there.
        if self.driver.current_url != "about:blank":
            self.earlier_errors, self.earlier_hosts = self.errors(), self.hosts()
        self.driver.get(address)

    def evaluate(self, function: str, argument: object = None) -> Any:
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)

    def screenshot(self) -> bytes:
        file = io.BytesIO()
        Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).crop((0, 0, *self.size)).save(file, "BMP")
        return file.getvalue()

    def resize(self, size: Point) -> None:
        self.size = size
        self.evaluate("setSize", size)

    def _perform(self, *sources: dict[str, object]) -> None:
        self.driver.execute(Command.W3C_ACTIONS, {"actions": sources})

    def _mouse(self, *actions: dict[str, object]) -> None:
        self._perform({"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}, "actions": actions})

    def _keys(self, *actions: dict[str, object]) -> None:
        self._perform({"type": "key", "id": "keys", "actions": actions})

    def _fingers(self, actions_of_each: list[list[dict[str, object]]]) -> None:
        source = {"type": "pointer", "parameters": {"pointerType": "touch"}}
        self._perform(*({**source, "id": f"finger {index}", "actions": actions} for index, actions in enumerate(actions_of_each)))

    def move(self, place: Point) -> None:
        self.pointer = place
        self._mouse(move_to(place))

    def button(self, is_down: bool) -> None:
        self._mouse(PRESS if is_down else RELEASE)

    def click_and_move(self, place: Point, next_place: Point) -> None:
        self._mouse(move_to(place), PRESS, RELEASE, move_to(next_place))

    def wheel(self, distance: int) -> None:
        scroll = {"type": "scroll", "x": self.pointer[0], "y": self.pointer[1], "deltaX": 0, "deltaY": distance}
        self._perform({"type": "wheel", "id": "wheel", "actions": [scroll]})

    def key(self, name: str, is_down: bool) -> None:
        self._keys(key_action(name, is_down))

    def strike(self, keys: str) -> None:
        names = keys.split("+")
        self._keys(*(key_action(name, True) for name in names), *(key_action(name, False) for name in reversed(names)))

    def touch(self, fingers: list[Point]) -> None:
        if self.is_webkit:
            # Its WebDriver would turn a finger into a mouse.
            kind = "pointerup" if not fingers else "pointermove" if self.fingers else "pointerdown"
            self.evaluate(SEND_TOUCHES, [kind, fingers or self.fingers])
        elif fingers:
            self._fingers([[move_to(place)] if self.fingers else [move_to(place), PRESS] for place in fingers])
        else:
            self._fingers([[RELEASE] for _ in self.fingers])
        self.fingers = fingers

    def tap(self, place: Point) -> None:
        if self.is_webkit:
            self.evaluate(f"(place) => ['pointerdown', 'pointerup'].forEach((type) => ({SEND_TOUCHES})([type, [place]]))", place)
        else:
            self._fingers([[move_to(place), PRESS, RELEASE]])

    def download(self, ask: Callable[[], None]) -> tuple[str, bytes]:
        ask()
        self.until(lambda: self.value("seen.downloads.length"))
        name, text = self.evaluate(READ_DOWNLOAD)
        return name, base64.b64decode(text)

    def choose_files(self, ask: Callable[[], None], files: dict[str, bytes]) -> None:
        self.evaluate(ANSWER_DIALOG, [encoded(files), self.is_webkit])
        ask()
        self.until(lambda: self.value("seen.hasAnswered"))

    def errors(self) -> list[str]:
        return self.earlier_errors + self.value("window.seen?.errors ?? []")

    def hosts(self) -> set[str]:
        addresses = self.value("performance.getEntriesByType('resource').map((entry) => entry.name)")
        return self.earlier_hosts | {host for address in addresses if (host := urlsplit(address).hostname)}

    def close(self) -> None:
        self.driver.execute(Command.W3C_CLEAR_ACTIONS)
        self.driver.get("about:blank")
        super().close()


def start_firefox() -> WebDriver:
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or "firefox"
    options.page_load_strategy = "eager"
    # Firefox would otherwise ask its maker for updates and settings.
    options.set_preference("network.dns.disabled", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver") or "geckodriver"))


def start_webkit() -> WebDriver:
    options = webdriver.WebKitGTKOptions()
    options.page_load_strategy = "eager"
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver") or "WebKitWebDriver"))


@contextmanager
def by_webdriver(name: str) -> Iterator[Callable[[Device], WebDriverTab]]:
    """Starts "firefox" or "webkit", and gives a function that opens a tab."""
    with {"firefox": start_firefox, "webkit": start_webkit}[name]() as driver:
        driver.set_window_size(*OUTER_SIZE)
        driver.set_script_timeout(PATIENCE)
        yield lambda device: WebDriverTab(driver, device)
