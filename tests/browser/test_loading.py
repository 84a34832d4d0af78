"""What a first visit fetches and shows, and what later visits need of the network."""

import os
import shutil
import tempfile
import time
from pathlib import Path

from harness import CHECK_HOMEWORK, SiteTest
from PIL import Image
from server import LAB_PATH, TESTS

YARD = {"yard.toml": (TESTS / "homework/yard.toml").read_bytes()}
RIGHT_PICTURE = {"mine.png": (TESTS / "homework/yard-061.png").read_bytes()}


def has_globe_at(tab, x):
    """Only the oceans are bluer than they are red, even at night."""
    return (tab.pixels()[300:360, x] @ [-1, 0, 1]).max() > 30


def wait_until_kept(tab):
    tab.until(lambda: tab.value("navigator.serviceWorker.controller?.state") == "activated")


def diagnose(tab):
    tab.give(YARD)
    tab.until(lambda: "yard" in tab.title())
    tab.click(CHECK_HOMEWORK)
    tab.give(RIGHT_PICTURE)
    tab.until(tab.news)


class Loading(SiteTest):
    def test_the_room_shows_within_six_megabytes_and_the_keys_move_its_globe(self):
        tab = self.empty_tab()
        # The rest of the site is fetched only through this, which the page asks for once the room shows.
        tab.server.delayed = ("offline.js",)
        tab.open()
        tab.until(lambda: has_globe_at(tab, 365))
        self.assertLess(tab.server.compressed_bytes_sent(), 6e6)
        self.assertFalse(has_globe_at(tab, 150))
        tab.key("a", True)
        tab.until(lambda: has_globe_at(tab, 150))

    def test_a_picture_of_the_room_shows_before_the_program_has_come(self):
        tab = self.empty_tab(size=(1000, 600))
        tab.server.delayed = ("lab.wasm.bin",)
        tab.go(tab.server.lab)
        tab.until(lambda: tab.value("window.room?.naturalWidth") and has_globe_at(tab, 470))
        waiting = Image.fromarray(tab.pixels()[:450].astype("uint8")).resize((20, 9), Image.Resampling.BOX)

        # It must be the room of today.
        tab.server.delayed = ()
        tab.open("?scene=globe-room&ui=0")
        running = Image.fromarray(tab.pixels()[:450].astype("uint8")).resize((20, 9), Image.Resampling.BOX)
        differences = sorted(abs(a - b) for a, b in zip(waiting.tobytes(), running.tobytes(), strict=True))
        self.assertLess(differences[len(differences) * 9 // 10], 5)

    def test_a_second_visit_fetches_nothing_and_works_without_a_network(self):
        tab = self.tab("?scene=blank")
        wait_until_kept(tab)
        tab.server.sent.clear()
        tab.open()
        tab.until(lambda: has_globe_at(tab, 365))
        self.assertLessEqual({file.name for file in tab.server.sent}, {"index.html", "offline.js"})

        tab.server.unreachable = ("",)
        tab.open("?scene=materials")
        self.assertEqual(tab.news(), "")
        diagnose(tab)
        self.assertIn("matches", tab.news())

    def test_a_diagnosis_that_cannot_fetch_its_worker_says_so(self):
        tab = self.empty_tab()
        tab.server.delayed, tab.server.unreachable = ("offline.js",), ("worker.js",)
        tab.open("?scene=blank")
        diagnose(tab)
        self.assertIn("could not be fetched", tab.news())

    def test_a_new_version_is_used_at_once_and_whole(self):
        tab = self.empty_tab()
        # As on GitHub Pages.
        tab.server.max_age = 600
        tab.open("?scene=materials")
        wait_until_kept(tab)
        # This leaves the old page in the browser's ordinary cache. It is a new address, since a WebKit tab keeps the page of
        # a very first visit in memory, and shows it again without asking the service worker.
        tab.open("?scene=blank")
        site = Path(self.enterContext(tempfile.TemporaryDirectory())) / "site"
        shutil.copytree(tab.server.folders[LAB_PATH], site)
        [old] = site.glob("version-*")
        new = old.rename(site / "version-2")
        for file in (site / "index.html", site / "offline.js"):
            file.write_text(file.read_text(encoding="utf-8").replace(old.name, new.name), encoding="utf-8")
            os.utime(file, (time.time() + 5,) * 2)
        tab.server.folders[LAB_PATH] = site

        tab.open("?scene=blank")
        used = tab.value("performance.getEntriesByType('resource').map((entry) => entry.name)")
        self.assertEqual([address for address in used if old.name in address], [])
        self.assertTrue(any(address.endswith("version-2/cover.js") for address in used), used)
