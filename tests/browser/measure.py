"""What a visit costs in Chromium: bytes and seconds before the room shows, its frame time, and the longest freeze."""

import statistics
import time

from chromium_tab import chromium
from server import TESTS
from tab import Device

VISITS = 5
# A new browser is busy with its own start for about a second. A visitor's is already open.
BROWSER_START_SECONDS = 3
# A modest connection: 20 Mbit/s in bytes, and the milliseconds of a round trip.
MODEST_NETWORK = {"offline": False, "latency": 40, "downloadThroughput": 2.5e6, "uploadThroughput": 2.5e6}
GAPS = """async (seconds) => {
    const times = [await new Promise(requestAnimationFrame)];
    while (times.at(-1) < times[0] + 1000 * seconds) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - times[index]);
}"""
PICTURE_TIME = """() => new Promise((resolve) => new PerformanceObserver((list) => {
    const paint = list.getEntries().find((entry) => entry.id === "room");
    if (paint) resolve(paint.startTime / 1000);
}).observe({ type: "element", buffered: true }))"""
WATCH_TASKS = """() => {
    window.tasks = [0];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
}"""


def visit_twice() -> dict[str, float]:
    """The first visit is in a new browser."""
    figures = {}
    with chromium() as new_tab:
        tab = new_tab(Device())
        tab.devtools.send("Network.enable")
        tab.devtools.send("Network.emulateNetworkConditions", MODEST_NETWORK)
        # The service worker fetches the rest of the site after the room shows.
        tab.server.delayed = ("offline.js",)
        time.sleep(BROWSER_START_SECONDS)
        tab.open()
        figures["to the running room, in s"] = tab.value("performance.now() / 1000")
        figures["to the picture of the room, in s"] = tab.evaluate(PICTURE_TIME)
        figures["fetched before the room runs, compressed, in MB"] = tab.server.compressed_bytes_sent() / 1e6
        tab.server.delayed = ()
        tab.until(lambda: tab.value("navigator.serviceWorker.controller?.state") == "activated")
        figures["fetched in all, compressed, in MB"] = tab.server.compressed_bytes_sent() / 1e6
        figures["a frame, in ms"] = statistics.median(tab.evaluate(GAPS, 3))

        tab.server.sent.clear()
        tab.open()
        figures["a second visit, to the running room, in s"] = tab.value("performance.now() / 1000")
        figures["a second visit, fetched, in kB"] = tab.server.compressed_bytes_sent() / 1e3
        tab.close()
    return figures


def main() -> None:
    visits = [visit_twice() for _ in range(VISITS)]
    for name in visits[0]:
        values = [visit[name] for visit in visits]
        print(f"{name}: {statistics.median(values):.2f}, of {min(values):.2f} to {max(values):.2f}")

    with chromium() as new_tab:
        tab = new_tab(Device())
        tab.open("?scene=/course/homework/yard.toml")
        tab.evaluate(WATCH_TASKS)
        start = time.monotonic()
        tab.give({"a.png": (TESTS / "homework/yard-116.png").read_bytes()}, "paste")
        tab.until(tab.news)
        seconds = time.monotonic() - start
        print(f"tracing and diagnosing a screenshot: {seconds:.1f} s, in tasks of at most {max(tab.value('tasks')):.0f} ms")


if __name__ == "__main__":
    main()
