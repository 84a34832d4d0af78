"""The site at a phone's size, worked by touch."""

import time

from harness import BALL, PROBE_TAB, RED, SiteTest, progress

PHONE = {"size": (390, 760), "has_touch": True, "user_agent": "Mozilla/5.0 (Linux; Android 15) Mobile"}
MENUS, EDIT_MENU, SCENE_TEXT, END_OF_TEXT = (24, 18), (50, 82), (70, 305), (300, 690)
# It is to the right of what the camera looks at, so it moves when the camera orbits.
OFF_CENTRE_BALL = BALL.replace(b"steered = true", b"position = [2, 0, 0]")


def red_columns(tab):
    """Of the picture, which is above the panel."""
    return (tab.pixels()[:380] == RED).all(axis=2).any(axis=0).nonzero()[0].tolist()


class Phone(SiteTest):
    def tap_each(self, tab, *places):
        for place in places:
            tab.tap(place)
            tab.frames(6)

    def test_a_tablet_probes_by_touch_and_follows_the_windows_size(self):
        tab = self.ball(has_touch=True)
        self.tap_each(tab, PROBE_TAB, (400, 332))
        tab.until(lambda: "(204, 0, 0)" in tab.news())
        tab.resize((900, 500))
        tab.until(lambda: tab.value("[lab.width, lab.height]") == [900, 500] and tab.pixel(250, 210) == RED)

    def test_a_round_is_won_as_the_desktop_deals_it(self):
        tab = self.tab("?practice=mistakes-7", **PHONE)
        tab.until(lambda: tab.pixel(290, 225)[0] > 60)
        # The third choice is the right one, as in the desktop's test of this game.
        tab.tap((80, 557))
        tab.until(lambda: [game["wins"] for game in progress(tab)["games"]] == [1])

    def test_fingers_that_rest_first_still_orbit_and_zoom(self):
        tab = self.tab("?scene=blank", **PHONE)
        tab.give({"ball.toml": OFF_CENTRE_BALL})
        tab.until(lambda: red_columns(tab))

        def rest_and_slide(*paths):
            for step, fingers in enumerate(zip(*paths, strict=True)):
                tab.touch(list(fingers))
                # egui takes 0.8 seconds for a long press.
                time.sleep(1.5 if step == 0 else 0)
                tab.frames()
            tab.touch([])
            tab.frames()

        before = red_columns(tab)
        rest_and_slide([(x, 250) for x in range(100, 260, 40)])
        orbited = red_columns(tab)
        self.assertLess(orbited[0], before[0] - 10)
        rest_and_slide([(x, 250) for x in range(150, 100, -15)], [(x, 250) for x in range(240, 290, 15)])
        self.assertGreater(len(red_columns(tab)), 1.3 * len(orbited))

    def test_one_backspace_deletes_one_letter(self):
        tab = self.ball(**PHONE)
        self.tap_each(tab, MENUS, EDIT_MENU, SCENE_TEXT, END_OF_TEXT)
        tab.until(lambda: tab.value("document.activeElement.id") == "egui_text_agent")
        tab.press("Control+End", "Enter")
        tab.insert_text("# 123456")
        tab.frames()
        tab.press("Backspace")
        self.assertIn(b"# 12345\n", tab.download(lambda: tab.press("Control+s"))[1] + b"\n")
