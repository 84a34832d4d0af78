"""The site, worked as a visitor would with a mouse and a keyboard."""

import io
import time
import zipfile

from compare import compare
from harness import (
    BALL,
    CHECK_HOMEWORK,
    CHOOSE_CPU,
    EDIT_MENU,
    FILE_MENU,
    LEARN,
    LIT_BALL,
    OPEN,
    PACK,
    PRACTISE,
    PROBE_TAB,
    RED,
    SCENE_TEXT,
    SCREENSHOT,
    SHADER_TEXT,
    SHARE,
    VIEW_MENU,
    SiteTest,
    progress,
)
from PIL import Image
from server import TESTS


def png(color):
    file = io.BytesIO()
    Image.new("RGB", (2, 2), color).save(file, "PNG")
    return file.getvalue()


class Page(SiteTest):
    def copied_link(self, tab):
        """What the link on the clipboard has after the lab's address."""
        tab.until(lambda: tab.clipboard().startswith(tab.server.lab))
        return tab.clipboard().removeprefix(tab.server.lab)

    def test_the_reference_scenes_are_opengls(self):
        scenes = sorted((TESTS / "opengl/cases").glob("*.toml"))
        self.assertEqual(len(scenes), 22)
        tab = self.tab("?scene=blank", size=(800, 600))
        for scene in scenes:
            with self.subTest(scene.stem):
                tab.open(f"?scene=../../course/opengl/cases/{scene.name}&ui=0")
                tab.frames()
                agrees, figures = compare(scene.with_suffix(".png"), io.BytesIO(tab.screenshot()))
                self.assertTrue(agrees, figures)

    def test_a_slider_changes_the_picture_and_the_edit_outlives_a_reload(self):
        tab = self.tab("?scene=materials")
        before = tab.pixels()[:400, :800]
        tab.move((1060, 202))
        tab.frames()
        tab.button(True)
        tab.until(lambda: (tab.pixels()[:400, :800] != before).mean() > 0.005)
        tab.button(False)
        tab.until(lambda: tab.stored("scene.toml"))
        edited = tab.pixels()[:400, :800]
        tab.open("?scene=blank")
        tab.frames()
        tab.press("Enter")
        tab.until(lambda: (tab.pixels()[:400, :800] == edited).all())

    def test_the_language_is_the_browsers_until_one_is_chosen_and_that_outlives_a_reload(self):
        self.assertIn("新", self.tab("?scene=blank", language="zh-CN").title())
        tab = self.tab("?scene=blank")
        tab.click(VIEW_MENU)
        tab.move((170, 294))
        tab.frames()
        tab.click((330, 345))
        tab.until(lambda: "新" in tab.title())
        tab.open("?scene=blank")
        tab.until(lambda: "新" in tab.title() and any(file.name == "PhongLabSans.otf" for file in tab.server.sent))

    def test_a_dropped_picture_and_a_pasted_screenshot_are_diagnosed(self):
        tab = self.tab("?scene=/course/homework/yard.toml")
        tab.click(CHECK_HOMEWORK)
        tab.give({"mine.png": (TESTS / "homework/yard-061.png").read_bytes()})
        tab.until(lambda: "matches" in tab.news())
        tab.give({"image.png": (TESTS / "homework/yard-114.png").read_bytes()}, "paste")
        tab.until(lambda: "gamma" in tab.news().lower())

    def test_a_homework_zip_is_checked_and_its_first_fault_is_shown(self):
        work = io.BytesIO()
        with zipfile.ZipFile(work, "w") as archive:
            archive.write(TESTS / "homework/yard.toml", "work/scenes/yard.toml")
            archive.write(TESTS / "homework/yard-061.png", "work/out/first.png")
            archive.write(TESTS / "homework/yard-114.png", "work/out/second.png")
        tab = self.tab("?scene=challenge-8")
        tab.click(CHECK_HOMEWORK)
        tab.give({"work.zip": work.getvalue()})
        # The second "Gamma" is that of the picture which the list opens by itself.
        tab.until(lambda: "1 of 2" in tab.news() and tab.news().count("Gamma applied") == 2)

    def test_dropped_glsl_is_reviewed_and_draws_the_textbooks_picture_once_it_is_right(self):
        shaders = {name: (TESTS.parent / "assets/shaders" / name).read_bytes() for name in ("phong.vert", "phong.frag")}
        tab = self.tab("?scene=blank")
        tab.give({"ball.toml": LIT_BALL})
        tab.until(lambda: tab.pixel(400, 300)[0] > 150)
        textbook = tab.pixels()[220:440, 420:520]
        # The review's panel is wider, which moves the ball 60 pixels to the left. This part is right of the split.
        is_like_textbook = lambda: abs(tab.pixels()[220:440, 360:460] - textbook).mean() < 0.5

        tab.give(shaders | {"phong.frag": shaders["phong.frag"].replace(b"(-L, N)", b"(L, N)")})
        tab.until(lambda: "line 18" in tab.news() and "R is reversed" in tab.news() and not is_like_textbook())
        tab.give(shaders)
        tab.until(lambda: "compute the textbook" in tab.news() and is_like_textbook())

    def test_a_shared_link_holds_the_scene_the_camera_and_the_probe(self):
        tab = self.ball()
        tab.move((400, 200))
        tab.wheel(-200)
        tab.until(lambda: tab.pixel(452, 300) == RED)
        tab.frames(30)
        tab.click(PROBE_TAB, (410, 340))
        tab.until(tab.news)
        picture, probed = tab.pixels()[32:632, :800], tab.news()
        tab.click(FILE_MENU, SHARE)
        link = self.copied_link(tab)
        other = self.tab(link)
        other.until(lambda: other.news() == probed and (other.pixels()[32:632, :800] == picture).all())
        for fragment, said in ((link[:-9], "damaged"), (f"#1.{'A' * 70000}", "too large"), ("#<img src=x>", "damaged")):
            other.open(fragment)
            self.assertIn(said, other.news())
        other.open("?scene=<b>x")
        self.assertEqual(other.value("document.querySelectorAll('b').length"), 0)
        other.open("?scene=//localhost/a.toml")
        self.assertIn("own site", other.news())

    def test_files_come_together_by_picker_and_leave_as_downloads(self):
        tab = self.tab("?scene=blank")
        scene = BALL.replace(b"[0.8, 0, 0]", b"1, texture = '../textures/a.png'")
        tab.choose_files(lambda: tab.click(FILE_MENU, OPEN), {"a.png": png((0, 90, 0)), "ball.toml": b"# Mine\n" + scene})
        tab.until(lambda: tab.pixel(400, 300) == (0, 90, 0))
        tab.give({"a.png": png((0, 0, 90))})
        tab.until(lambda: tab.pixel(400, 300) == (0, 0, 90))

        name, picture = tab.download(lambda: tab.click(FILE_MENU, SCREENSHOT))
        self.assertEqual((name, Image.open(io.BytesIO(picture)).getpixel((400, 300))), ("ball.png", (0, 0, 90)))
        name, text = tab.download(lambda: tab.press("Control+s"))
        self.assertTrue(name == "ball.toml" and text.startswith(b"# Mine"), text)
        name, hand_out = tab.download(lambda: tab.click(FILE_MENU, PACK))
        self.assertEqual(zipfile.ZipFile(io.BytesIO(hand_out)).namelist(), ["scene.toml", "a.png"])
        tab.open("?scene=blank")
        tab.give({name: hand_out})
        tab.until(lambda: tab.pixel(400, 300) == (0, 0, 90))

    def test_text_applies_as_it_is_typed_and_a_bad_shader_leaves_the_picture(self):
        tab = self.ball()
        tab.click(EDIT_MENU, SCENE_TEXT, (1000, 500))
        tab.press("Control+End", "Enter")
        tab.insert_text("[render] # 绿")
        tab.press("Enter")
        tab.press(*"background = [0, 1, 0]")
        tab.until(lambda: tab.pixel(20, 500) == (0, 255, 0))
        self.assertIn("# 绿".encode(), tab.download(lambda: tab.press("Control+s"))[1])

        tab.click(EDIT_MENU, SHADER_TEXT, (1000, 300))
        shader = (TESTS.parent / "assets/shaders/lighting.wgsl").read_text()
        for text, color in ((shader.replace("saturate(primary) * texel", "primary.bgr"), (0, 0, 204)), ("fn (", (0, 0, 204)), (shader, RED)):
            tab.press("Control+a")
            tab.set_clipboard(text)
            tab.press("Control+v")
            time.sleep(1)
            tab.until(lambda color=color: tab.pixel(340, 300) == color)

    def test_shadow_maps_are_the_same_on_both_renderers(self):
        tab = self.tab("?scene=lesson-shadow-maps")
        time.sleep(1)

        def view():
            file = io.BytesIO()
            Image.open(io.BytesIO(tab.screenshot())).crop((0, 32, 800, 432)).save(file, "PNG")
            return file.getvalue()

        on_gpu = view()
        tab.press(*CHOOSE_CPU)

        def shows_traced_picture():
            shown = view()
            agrees, _ = compare(io.BytesIO(on_gpu), io.BytesIO(shown))
            return shown != on_gpu and agrees

        tab.until(shows_traced_picture)

    def test_a_page_at_rest_follows_a_resize_and_a_rotation(self):
        tab = self.ball()
        tab.press("p")

        def is_drawn_for(size: list[int]) -> bool:
            """The ball is as wide as it is high only in a picture that was drawn for the page's size."""
            red = (tab.pixels() == RED).all(axis=2)
            is_round = red.any() and abs(red.any(axis=0).sum() - red.any(axis=1).sum()) <= 1
            return tab.value("[lab.width, lab.height]") == size and is_round

        for width, height in ((900, 500), (420, 800), (800, 420)):
            time.sleep(1.5)
            tab.resize((width, height))
            tab.until(lambda size=[width, height]: is_drawn_for(size))

    def test_a_moved_object_is_unsaved_work_that_comes_back_under_its_own_name(self):
        tab = self.ball()
        tab.download(lambda: tab.press("Control+s"))
        tab.key("d", True)
        tab.until(lambda: tab.pixel(400, 300) != RED and tab.title().startswith("● ball.toml"))
        tab.key("d", False)
        tab.until(lambda: tab.stored("context.json"))
        tab.open("?scene=blank")
        tab.frames()
        tab.press("Enter")
        tab.until(lambda: tab.title().startswith("● ball.toml"))
        name, text = tab.download(lambda: tab.press("Control+s"))
        self.assertTrue(name == "ball.toml" and b"position" in text.partition(b"object")[2], text)

    def test_a_dialog_takes_tab_and_enter(self):
        tab = self.ball()
        tab.key("d", True)
        tab.until(lambda: tab.title().startswith("●"))
        tab.key("d", False)
        tab.give({"other.toml": BALL})
        tab.frames(10)
        tab.press("Tab", "Enter")
        tab.until(lambda: tab.title().startswith("other.toml"))

    def test_a_scenes_missing_model_is_supplied_by_a_second_drop(self):
        tab = self.tab("?scene=blank")
        tab.give({"ball.toml": BALL.replace(b'"sphere"', b'"mesh", file = "models/a.obj"')})
        tab.until(lambda: "a.obj" in tab.news())
        self.assertNotIn("memory:", tab.news())
        tab.give({"a.obj": b"v -2 -2 0\nv 2 -2 0\nv 0 2 0\nf 1 2 3\n"})
        tab.until(lambda: tab.pixel(400, 300) == RED and "ball.toml" in tab.title())

    def test_the_view_menu_enters_and_leaves_full_screen(self):
        tab = self.tab("?scene=blank")
        for filling in ("HTML", None):
            tab.click(VIEW_MENU, (170, 190))
            tab.until(lambda filling=filling: tab.value("document.fullscreenElement?.tagName") == filling)

    def test_a_reload_comes_back_to_the_lessons_step(self):
        tab = self.tab()
        tab.click(LEARN, (300, 48))
        tab.until(lambda: tab.ending().endswith("?scene=lesson-terms"))
        tab.press("3", "PageDown", "PageDown")
        place = [{"step": 2, "step_count": 5, "solved": [0]}]
        tab.until(lambda: list(progress(tab)["lessons"].values()) == place and tab.news())
        probed = tab.news()
        tab.open(tab.ending())
        tab.until(lambda: tab.news() == probed)
        self.assertEqual(list(progress(tab)["lessons"].values()), place)

    def test_a_games_link_gives_another_visitor_the_same_round(self):
        tab = self.tab()
        tab.click(PRACTISE)
        tab.until(lambda: "?practice=mixed-" in tab.ending())
        tab.click(FILE_MENU, SHARE)
        link = self.copied_link(tab)
        self.assertEqual(link, tab.ending())
        tab.press("Escape")
        tab.frames(10)
        picture = tab.pixels()[32:632, :800]
        other = self.tab(link)
        other.until(lambda: other.pixel(600, 300) != other.pixel(600, 20) and (other.pixels()[32:632, :800] == picture).all())
        other.open("?practice=nonsense")
        self.assertIn("class code", other.news())

    def test_the_browsers_own_shortcuts_are_left_alone(self):
        tab = self.ball()
        is_held_back = "([key, ctrlKey]) => !lab.dispatchEvent(new KeyboardEvent('keydown', { key, ctrlKey, cancelable: true }))"
        keys = [("F5", False), ("F12", False), *((key, True) for key in "rltndf+-0"), (" ", False), ("z", True)]
        self.assertEqual([key for key in keys if tab.evaluate(is_held_back, key)], keys[-2:])

    def test_a_lost_or_missing_webgl2_gets_a_plain_message(self):
        tab = self.ball()
        tab.value("lab.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()")
        tab.until(lambda: "graphics card" in tab.value("cover.innerText"))
        without = self.empty_tab()
        without.server.extra_head += "<script>HTMLCanvasElement.prototype.getContext = () => null</script>"
        without.go(without.server.lab)
        without.until(lambda: "needs WebGL2" in without.value("document.body?.innerText ?? ''"))

    def test_cmd_s_works_again_although_macos_sends_no_keyup(self):
        tab = self.ball(user_agent="Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)")

        def send(*events):
            for kind, key, code in events:
                details = {"key": key, "code": code, "metaKey": kind == "keydown", "bubbles": True, "cancelable": True}
                tab.evaluate("([kind, details]) => lab.dispatchEvent(new KeyboardEvent(kind, details))", [kind, details])
                tab.frames()

        command, s, release = ("keydown", "Meta", "MetaLeft"), ("keydown", "s", "KeyS"), ("keyup", "Meta", "MetaLeft")
        for events in ([command, s], [s, release], [command, s, release]):
            self.assertEqual(tab.download(lambda events=events: send(*events))[0], "ball.toml")
            tab.frames(10)
        # An S that still seemed to be down would steer the ball.
        tab.frames(20)
        self.assertNotIn("●", tab.title())

    def test_open_and_share_work_while_the_pointer_moves_on(self):
        tab = self.tab("?scene=blank")

        def click_in_passing(item):
            tab.click(FILE_MENU)
            tab.move(item)
            tab.frames()
            # With frames already on their way, the click does not ask for the one that acts on it.
            tab.value("window.waving = setInterval(() => dispatchEvent(new Event('resize')), 5)")
            tab.click_and_move(item, (item[0] + 30, item[1]))
            tab.frames(10)
            tab.value("clearInterval(waving)")

        tab.choose_files(lambda: click_in_passing(OPEN), {"ball.toml": BALL})
        tab.until(lambda: tab.pixel(400, 300) == RED)
        click_in_passing(SHARE)
        self.assertRegex(self.copied_link(tab), "^#1")

    def test_a_refused_copy_is_not_claimed_and_gets_a_button_of_its_own(self):
        tab = self.empty_tab()
        tab.server.extra_head += """<script>
            const writeText = Clipboard.prototype.writeText;
            Clipboard.prototype.writeText = function (text) { return window.ask.open ? writeText.call(this, text) : Promise.reject() };
        </script>"""
        tab.open("?scene=blank")
        tab.click(FILE_MENU, SHARE)
        tab.until(lambda: tab.value("ask.open"))
        link = tab.value("document.getElementById('ask-text').value")
        self.assertFalse(tab.evaluate("(link) => page.hasCopied(link)", link))
        tab.press("Enter")
        tab.until(lambda: tab.evaluate("(link) => page.hasCopied(link)", link) and not tab.value("ask.open"))
        self.assertEqual(tab.clipboard(), link)

    def test_a_page_without_a_clipboard_offers_the_link_to_be_copied_by_hand(self):
        tab = self.empty_tab()
        tab.server.extra_head += "<script>delete Navigator.prototype.clipboard</script>"
        tab.open("?scene=blank")
        tab.click(FILE_MENU, SHARE)
        tab.until(lambda: "yourself" in tab.value("ask.innerText") and tab.value("ask.open"))
        tab.press("Control+c", "Escape")
        self.assertRegex(self.copied_link(tab), "^#1")
