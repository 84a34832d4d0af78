"""The Windows program under Wine, which `scripts/wine` builds and starts this with."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path
from unittest.mock import patch

from compare import compare

ROOT = Path(__file__).parent.parent.parent
TOOLS = Path(os.environ["PHONG_LAB_TOOLS"])
PREFIX = Path(os.environ["WINEPREFIX"])
# Wine is told to be quiet, and not to offer downloads of .NET and a browser.
ENVIRONMENT = os.environ | {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=", "LC_ALL": "C.UTF-8", "NODEVICE_SELECT": "1"}
# Wine cannot compile the shaders of Direct3D 12, so the program is told to use Vulkan.
ENVIRONMENT["WGPU_BACKEND"] = "vulkan"
# In seconds. The limit only keeps a failure from hanging.
PATIENCE = 300
BALL = """# 我的球
camera = { position = [0, 0, 12], look_at = [0, 0, 0] }
lighting = { ambient = 1 }
motion = { bounds_max = [5, 9, 9] }
material.paint = { ambient = [0.8, 0, 0], diffuse = 0 }
object = [{ shape = "sphere", material = "paint", steered = true }]
"""


def setUpModule():
    subprocess.run(["wineboot", "--init"], env=ENVIRONMENT, check=True, capture_output=True)
    subprocess.run(["winecfg", "-v", "win10"], env=ENVIRONMENT, check=True)


def tearDownModule():
    subprocess.run(["wineserver", "--kill"], env=ENVIRONMENT, check=False)


def until(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], env=ENVIRONMENT, capture_output=True, text=True, check=False).stdout.strip()


class Windows(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="张三 的作业 ", dir=PREFIX / "drive_c")))

    def start(self, program, *arguments, **options):
        process = subprocess.Popen(["wine", TOOLS / program, *arguments], cwd=self.folder, env=ENVIRONMENT, **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def lab(self, *arguments, status=0):
        """Returns what the program has printed, or its errors if it is meant to fail."""
        process = self.start("phong-lab.exe", *arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")
        output, errors = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, status, errors + output)
        return errors if status == 2 else output

    def copy(self, original, name):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / original, self.folder / name)

    def test_both_renderers_draw_what_opengl_does(self):
        shutil.copytree(ROOT / "tests/opengl/cases", self.folder / "参考 图")
        scenes = sorted((self.folder / "参考 图").glob("*.toml"))
        self.assertEqual(len(scenes), 22)
        for scene in scenes:
            for renderer, backend in (("cpu", "vulkan"), ("gpu", "vulkan"), ("gpu", "gl")):
                with self.subTest(scene=scene.stem, renderer=renderer, backend=backend), patch.dict(ENVIRONMENT, WGPU_BACKEND=backend):
                    self.lab("render", f"参考 图\\{scene.name}", "--renderer", renderer, "-o", "图 1.png")
                    agrees, figures = compare(scene.with_suffix(".png"), self.folder / "图 1.png")
                    self.assertTrue(agrees, figures)

    def test_compare_names_the_mistake_with_absolute_paths(self):
        self.copy("tests/homework/yard.toml", "院子.toml")
        self.copy("tests/homework/yard-061.png", "对 的.png")
        self.copy("tests/homework/yard-114.png", "错 的.png")
        folder = f"C:\\{self.folder.name}\\"
        self.lab("compare", folder + "院子.toml", folder + "对 的.png")
        answer = json.loads(self.lab("compare", folder + "院子.toml", folder + "错 的.png", "--json", status=1))
        self.assertEqual([cause["mistake"] for cause in answer["causes"]], ["gamma"])

    def test_review_and_grade_read_a_folder_with_windows_line_endings(self):
        self.copy("tests/homework/yard.toml", "班 级/李四/场景/院子.toml")
        self.copy("tests/homework/yard-061.png", "班 级/李四/输出/院子.png")
        for name in ("phong.vert", "phong.frag"):
            text = (ROOT / "assets/shaders" / name).read_bytes().replace(b"(-L, N)", b"(L, N)")
            (self.folder / "班 级/李四" / name).write_bytes(text.replace(b"\n", b"\r\n"))
        items = {item["kind"]: item for item in json.loads(self.lab("review", "班 级\\李四", "--json", status=1))["items"]}
        self.assertEqual(items["picture"]["verdict"], "matches")
        self.assertEqual([cause["line"] for cause in items["shader"]["causes"]], [18])

        self.lab("grade", "班 级\\李四\\场景\\院子.toml", "班 级", "-o", "成 绩")
        self.assertIn("李四", (self.folder / "成 绩/gradebook.csv").read_text(encoding="utf-8"))

    def test_new_and_pack_write_files_that_open_again(self):
        self.lab("new", "我的 实验")
        self.lab("pack", "我的 实验\\scenes\\globe-room.toml", "-o", "讲 义.zip")
        self.assertFalse(any("\\" in name for name in zipfile.ZipFile(self.folder / "讲 义.zip").namelist()))
        self.lab("check", "讲 义.zip")

    def test_a_file_in_use_is_waited_for_and_never_lost(self):
        draw = ("render", "blank", "--renderer", "cpu", "--size", "8x8", "-o", "图.png")
        (self.folder / "图.png").write_bytes(b"old")
        holder = self.start("hold_open.exe", "图.png", stdout=subprocess.PIPE)
        holder.stdout.readline()
        self.assertIn("another program has it open", self.lab(*draw, status=2))
        self.assertEqual([(file.name, file.read_bytes()) for file in self.folder.iterdir()], [("图.png", b"old")])

        # The file is let go only once the program has written the temporary one that is to replace it.
        drawing = self.start("phong-lab.exe", *draw)
        until(lambda: len(list(self.folder.iterdir())) > 1)
        holder.kill()
        self.assertEqual(drawing.wait(PATIENCE), 0)
        self.assertEqual([file.read_bytes()[1:4] for file in self.folder.iterdir()], [b"PNG"])

    def test_a_scene_opens_no_network_share_but_its_own(self):
        # Wine looks for \\host\share in this folder.
        share = PREFIX / "dosdevices/unc/host/share"
        share.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / "assets/icon/icon.png", share / "a.png")
        for path in ("//host/share/a.png", "\\\\HOST\\share\\a.png", "//?/UNC/host/share/a.png", "//./UNC/host/share/a.png"):
            with self.subTest(path):
                (self.folder / "a.toml").write_text(BALL.replace("diffuse = 0", f"texture = '{path}'"), encoding="utf-8")
                self.assertIn("network share", self.lab("check", "a.toml", status=2))
        (share / "a.toml").write_text(BALL.replace("diffuse = 0", "texture = '//host/share/a.png'"), encoding="utf-8")
        self.lab("check", "\\\\host\\share\\a.toml")

        # A share that the user types is opened, and is saved under a name that can be read again.
        (self.folder / "a.toml").write_text(BALL, encoding="utf-8")
        self.lab("convert", "a.toml", "--set", "material.paint.texture=//host/share/a.png", "-o", "b.toml")
        self.assertIn('"//host/share/a.png"', (self.folder / "b.toml").read_text(encoding="utf-8"))

    def test_the_window_steers_saves_and_reloads(self):
        scene = self.folder / "我的 球.toml"
        scene.write_bytes(BALL.replace("\n", "\r\n").encode())
        program = self.start("phong-lab.exe", scene.name)
        until(lambda: xdotool("search", "--onlyvisible", "--name", "Phong Lab"))
        window = xdotool("search", "--onlyvisible", "--name", "Phong Lab")
        title = lambda: xdotool("getwindowname", window)
        until(lambda: scene.name in title())

        xdotool("windowfocus", window, "mousemove", "--window", window, "30", "500", "click", "1", "sleep", "1", "keydown", "d")
        until(lambda: title().startswith("●"))
        xdotool("keyup", "d", "sleep", "1", "key", "ctrl+s")
        until(lambda: not title().startswith("●"))
        saved = scene.read_text(encoding="utf-8")
        self.assertTrue(saved.startswith("# 我的球") and "position" in saved.partition("object")[2], saved)

        # Once the window has reloaded a change from outside, its next save holds that change.
        scene.write_text(saved.replace("[0.8, 0, 0]", "[0, 0.5, 0]"), encoding="utf-8")
        xdotool("sleep", "3", "keydown", "a")
        until(lambda: title().startswith("●"))
        xdotool("keyup", "a", "sleep", "1", "key", "ctrl+s")
        until(lambda: not title().startswith("●"))
        self.assertIn("[0, 0.5, 0]", scene.read_text(encoding="utf-8"))
        xdotool("key", "ctrl+q")
        self.assertEqual(program.wait(PATIENCE), 0)
