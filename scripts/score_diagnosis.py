#!/usr/bin/env python3
"""score_diagnosis.py PHONG_LAB: how often `compare` is right about pictures that OpenGL drew.

Each scene in tests/opengl/cases is drawn rightly, then with each mistake that OpenGL can be made to make, then from
another place and under another light. Needs what render_reference.py needs.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from itertools import cycle
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from PIL import Image, ImageOps

OPENGL = Path(__file__).parent.parent / "tests" / "opengl"
sys.dont_write_bytecode = True
sys.path.insert(0, str(OPENGL))
import render_reference as reference

Scene = dict[str, Any]
GL = reference.GL
# A change counts where it moves this share of the pixels by more than so many levels.
VISIBLE_SHARE, VISIBLE_LEVELS = 0.002, 8
# As students post them: file name, size, and JPEG quality.
FORMS = [("a.png", (800, 600), 0), ("a.jpg", (800, 600), 80), ("a.png", (640, 480), 0), ("a.jpg", (1024, 768), 70)]


def no_ambient(scene: Scene) -> None:
    for table in [scene["lighting"], *scene["light"]]:
        table["ambient"] = [0, 0, 0]


def reversed_light(scene: Scene) -> None:
    # OpenGL works out L itself, so only that of a directional light can be turned round.
    if all(light.get("kind") == "directional" for light in scene["light"]):
        for light in scene["light"]:
            light["direction"] = [-part for part in light["direction"]]


def other_viewer(scene: Scene) -> None:
    scene["lighting"]["local_viewer"] = not scene["lighting"].get("local_viewer", True)


def per_vertex(scene: Scene) -> None:
    scene["lighting"]["shading"] = "gouraud"


def moved_camera(scene: Scene) -> None:
    camera = scene["camera"]
    camera["position"][0] += 0.15 * float(np.linalg.norm(np.subtract(camera["position"], camera["look_at"])))
    camera["look_at"][0] += 1


def green_light(scene: Scene) -> None:
    for light in scene["light"]:
        light["diffuse"] = np.multiply(light.get("diffuse", 1), [0.5, 1, 0.5])


def without(capability: int) -> AbstractContextManager[Any]:
    enable = GL.glEnable
    return patch.object(GL, "glEnable", lambda wanted: wanted == capability or enable(wanted))


IN_THE_SCENE: dict[str, Callable[[Scene], None]] = {
    "no-ambient": no_ambient,
    "reversed-light": reversed_light,
    "other-viewer": other_viewer,
    "per-vertex": per_vertex,
    "geometry": moved_camera,
    "unexplained": green_light,
}
IN_THE_PROGRAM: dict[str, Callable[[], AbstractContextManager[Any]]] = {
    "unnormalized-normals": lambda: without(GL.GL_NORMALIZE),
    "untransformed-normals": lambda: patch.object(np.linalg, "inv", np.transpose),
    "double-shadow": lambda: patch.object(GL, "GL_INVERT", GL.GL_KEEP),
    "false-shadow": lambda: patch.object(reference, "in_front_of", lambda _, triangles: triangles),
}
IN_THE_PICTURE: dict[str, Callable[[Image.Image], Image.Image]] = {
    "gamma": lambda picture: picture.point(lambda level: round(255 * (level / 255) ** (1 / 2.2))),
    "swapped-channels": lambda picture: Image.merge("RGB", picture.split()[::-1]),
    "upside-down": ImageOps.flip,
}


def drawn(path: Path, change: str) -> Image.Image:
    scene = {"lighting": {}} | tomllib.loads(path.read_text())
    IN_THE_SCENE.get(change, lambda _: None)(scene)
    with patch.object(tomllib, "loads", lambda _: scene), IN_THE_PROGRAM.get(change, nullcontext)():
        reference.render(path)
    return Image.open(path.with_suffix(".png")).convert("RGB")


def differs(one: Image.Image, other: Image.Image) -> bool:
    levels = np.abs(np.asarray(one, int) - np.asarray(other, int)).max(-1)
    return bool((levels > VISIBLE_LEVELS).mean() > VISIBLE_SHARE)


def answer(program: str, scene: Path, picture: Path) -> str:
    """The first cause, or else the verdict."""
    run = subprocess.run([program, "compare", scene, picture, "--json"], capture_output=True, check=False)
    result = json.loads(run.stdout)
    return result["causes"][0]["mistake"] if result["causes"] else result["verdict"]


def score(program: str, folder: Path) -> None:
    tried, right = Counter[str](), Counter[str]()
    forms = cycle(FORMS)
    # The chart is not OpenGL's.
    for scene in sorted(set(folder.glob("*.toml")) - {folder / "sphere-chart.toml"}):
        plain = Image.open(scene.with_suffix(".png")).convert("RGB")
        changed = {name: change(plain) for name, change in IN_THE_PICTURE.items()}
        changed |= {name: drawn(scene, name) for name in [*IN_THE_SCENE, *IN_THE_PROGRAM]}
        trials = [("matches", plain)] * len(FORMS) + [item for item in changed.items() if differs(plain, item[1])]
        for (wanted, picture), (name, size, quality) in zip(trials, forms):
            picture.resize(size, Image.Resampling.BICUBIC).save(folder / name, quality=quality)
            found = answer(program, scene, folder / name)
            tried[wanted] += 1
            right[wanted] += found == wanted
            if found != wanted:
                print(f"{scene.stem}, {name} at {size}: {found} in place of {wanted}", file=sys.stderr)
    for wanted in sorted(tried):
        print(f"{wanted:24}{right[wanted]:4} of {tried[wanted]}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        score(sys.argv[1], shutil.copytree(OPENGL / "cases", Path(scratch) / "cases"))
