"""What the tests of the site share. PHONG_LAB_BROWSER chooses the browser: chromium, firefox or webkit."""

import json
import os
import unittest

from chromium_tab import chromium
from tab import Device, Tab
from webdriver_tab import by_webdriver

BROWSER = os.environ.get("PHONG_LAB_BROWSER", "chromium")
BALL = b"""camera = { position = [0, 0, 12], look_at = [0, 0, 0] }
lighting = { ambient = 1 }
motion = { bounds_max = [5, 9, 9] }
material.paint = { ambient = [0.8, 0, 0], diffuse = 0 }
object = [{ shape = "sphere", material = "paint", steered = true }]
"""
LIT_BALL = b"""camera = { position = [0, 0, 12], look_at = [0, 0, 0] }
lighting = { specular = "phong" }
light = [{ position = [6, 3, 12] }]
material.paint = { ambient = [0.8, 0, 0], diffuse = [0.8, 0, 0], specular = 1, shininess = 4 }
object = [{ shape = "sphere", material = "paint", radius = 4 }]
"""
RED = (204, 0, 0)
FILE_MENU, EDIT_MENU, VIEW_MENU = (26, 16), (66, 16), (108, 16)
OPEN, SHARE, SCREENSHOT, PACK = [(60, y) for y in (74, 158, 216, 268)]
SCENE_TEXT, SHADER_TEXT = (110, 190), (110, 216)
LEARN, PRACTISE, CHECK_HOMEWORK, PROBE_TAB = (272, 16), (336, 16), (445, 16), (1064, 54)
CHOOSE_CPU = ("F10", *["ArrowRight"] * 2, *["ArrowDown"] * 4, "ArrowRight", "ArrowDown", "Enter")


def progress(tab: Tab) -> dict:
    return json.loads(tab.stored("progress.json") or '{"lessons": {}, "games": []}')


class SiteTest(unittest.TestCase):
    """No test may leave an error in the console, or ask another host."""

    @classmethod
    def setUpClass(cls):
        cls.new_tab = staticmethod(cls.enterClassContext(chromium() if BROWSER == "chromium" else by_webdriver(BROWSER)))

    def setUp(self):
        self.open_tab = None
        self.addCleanup(self.close_tab)

    def close_tab(self):
        tab, self.open_tab = self.open_tab, None
        if tab:
            errors, hosts = tab.errors(), tab.hosts()
            tab.close()
            # Chromium logs each request that gets no answer.
            self.assertEqual([error for error in errors if not (tab.server.unreachable and "net::ERR" in error)], [])
            self.assertEqual(hosts, {"127.0.0.1"})

    def empty_tab(self, **device) -> Tab:
        """A new visitor, who takes the place of any earlier one."""
        self.close_tab()
        self.open_tab = self.new_tab(Device(**device))
        return self.open_tab

    def tab(self, ending="", **device) -> Tab:
        tab = self.empty_tab(**device)
        tab.open(ending)
        return tab

    def ball(self, **device) -> Tab:
        tab = self.tab("?scene=blank", **device)
        tab.give({"ball.toml": BALL})
        tab.until(lambda: "ball.toml" in tab.title() and (tab.pixels() == RED).all(axis=2).any())
        return tab
