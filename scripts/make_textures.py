#!/usr/bin/env python3
"""Draw the room's tiling floor and wall, its globe, and a normal map into assets/textures.

It needs numpy and pillow. The colours, and the sizes and strengths of the noise, were chosen by eye.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.float64]
SIDE = 1024
FOLDER = Path(__file__).parent.parent / "assets" / "textures"
RANDOM = np.random.default_rng(4)
ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE]


def noise(across: float, down: float) -> Field:
    """Noise blurred by so many pixels each way. Blurring its spectrum makes it tile."""
    frequency = np.fft.fftfreq(SIDE) * 2 * np.pi
    blur = np.exp(-((frequency[None] * across) ** 2 + (frequency[:, None] * down) ** 2) / 2)
    field = np.fft.ifft2(np.fft.fft2(RANDOM.normal(size=(SIDE, SIDE))) * blur).real
    return field / field.std()


def joint(position: Field, period: int, width: float) -> Field:
    """1 on lines `period` apart, and 0 between them."""
    return np.exp(-((((position + period / 2) % period - period / 2) / width) ** 2))


def floor() -> Field:
    """Eight oak boards, with their ends staggered."""
    width = SIDE // 8
    board = COLUMNS // width
    stagger_in_eighths = np.array([0, 5, 2, 7, 3, 6, 1, 4])
    along = (ROWS + stagger_in_eighths[board] * SIDE // 8) % SIDE
    # The growth rings are stripes along the board, which slow noise bends. Finer noise adds the fibres.
    rings = np.sin(COLUMNS * 0.33 + 7 * noise(26, 170)[along, COLUMNS] + board * 2)
    grain = 0.028 * rings + 0.03 * noise(0.8, 30)[along, COLUMNS] + 0.025 * noise(14, 90)[along, COLUMNS]
    tone = 1 + RANDOM.uniform(-0.09, 0.09, 8)[board] + grain
    tone *= 1 - 0.5 * np.maximum(joint(COLUMNS, width, 1.8), joint(along, SIDE, 1.8))
    # Blue falls faster than red, so the darker wood is also warmer.
    return np.array([214, 170, 122]) * tone[..., None] ** np.array([0.85, 1.05, 1.3])


def wall() -> Field:
    """Pale stone blocks, with every other row shifted by half a block."""
    height = SIDE // 8
    length = SIDE // 4
    row = ROWS // height
    along = (COLUMNS + row % 2 * length // 2) % SIDE
    tone = 1 + RANDOM.uniform(-0.035, 0.035, (8, 4))[row, along // length]
    tone += 0.012 * noise(22, 12) + 0.01 * noise(4, 3) + 0.012 * noise(0.8, 0.8)
    tone *= 1 - 0.24 * np.maximum(joint(ROWS, height, 2.6), joint(along, length, 2.6))
    return np.array([228, 222, 211]) * tone[..., None]


def globe() -> Field:
    """NASA's Earth with the bright seas and lifted land of a classroom globe."""
    day = np.asarray(Image.open(FOLDER / "earth_day.jpg"), np.float64) / 255
    water = np.asarray(Image.open(FOLDER / "earth_ocean_mask.png"), np.float64)[..., None] / 255
    sea = np.array([0.13, 0.42, 0.74]) + day[..., 1:2] * np.array([0.7, 0.9, 0.5])
    land = day ** np.array([0.66, 0.6, 0.8])
    return 255 * (water * sea + (1 - water) * land)


def tiles_normal() -> Field:
    """Bevelled tiles, four by four, with a dome on every other one. Green is up."""
    side = 256
    tile = 64
    down, across = (np.mgrid[:side, :side] + 0.5) % tile - tile / 2
    has_dome = np.add.outer(np.arange(side) // tile, np.arange(side) // tile) % 2 == 0
    bevel_slope = 0.8
    bevel_width = 6
    dome_radius = 18
    distance_from_edge = tile / 2 - 1 - np.maximum(abs(down), abs(across))
    height = bevel_slope * np.clip(distance_from_edge, 0, bevel_width)
    # The dome is a paraboloid, whose slope is 1 at its rim.
    height += has_dome * np.maximum(0, dome_radius**2 - down**2 - across**2) / (2 * dome_radius)
    rise_down, rise_across = np.gradient(height)
    normal = np.dstack([-rise_across, rise_down, np.ones_like(height)])
    return 127.5 * normal / np.linalg.norm(normal, axis=2, keepdims=True) + 128


Image.fromarray(tiles_normal().astype(np.uint8)).save(FOLDER / "tiles_normal.png")
for name, pixels in (("floor", floor()), ("wall", wall()), ("earth_globe", globe())):
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(FOLDER / f"{name}.jpg", quality=90)
