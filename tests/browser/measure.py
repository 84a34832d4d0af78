"""What a first visit costs: bytes and seconds before the room shows, its frame time, and the longest freeze."""

import gzip
import statistics
import time
from urllib.parse import urlsplit

from harness import FOLDERS, TESTS, Tab, launch, serve
from playwright.sync_api import sync_playwright

GAPS = """async (seconds) => {
    const times = [await new Promise(requestAnimationFrame)];
    while (times.at(-1) < times[0] + 1000 * seconds) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - times[index]);
}"""
WATCH_TASKS = """() => {
    window.tasks = [0];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
}"""


def packed_size(address: str) -> int:
    name = urlsplit(address).path.removeprefix("/some/lab/") or "index.html"
    data = (FOLDERS["/some/lab/"] / name).read_bytes()
    return min(len(data), len(gzip.compress(data)))


def main() -> None:
    lab = serve()
    starts = []
    frames = []
    with sync_playwright() as playwright:
        for _ in range(5):
            tab = Tab(launch(playwright))
            start = time.monotonic()
            tab.open(lab)
            tab.until(lambda tab=tab: tab.pixel(400, 550)[0] > 100)
            starts.append(time.monotonic() - start)
            fetched = sum(map(packed_size, set(tab.requests)))
            frames.append(statistics.median(tab.page.evaluate(GAPS, 3)))
            tab.context.browser.close()
        print(f"fetched before the room shows, compressed: {fetched / 1e6:.2f} MB")
        print(f"to the first picture: {statistics.median(starts):.1f} s, of {min(starts):.1f} to {max(starts):.1f}")
        print(f"a frame: {statistics.median(frames):.0f} ms")

        tab = Tab(launch(playwright))
        tab.open(f"{lab}?scene=/course/homework/yard.toml")
        tab.page.evaluate(WATCH_TASKS)
        start = time.monotonic()
        tab.give({"a.png": (TESTS / "homework/yard-116.png").read_bytes()}, "paste")
        tab.until(tab.news)
        seconds = time.monotonic() - start
        longest = max(tab.page.evaluate("tasks"))
        print(f"tracing and diagnosing a screenshot: {seconds:.1f} s, in tasks of at most {longest:.0f} ms")


if __name__ == "__main__":
    main()
