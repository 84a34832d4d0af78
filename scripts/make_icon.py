#!/usr/bin/env python3
"""Draw the icon, a Phong sphere, into assets/icon for each system. Needs numpy and pillow."""

import io
import struct
from pathlib import Path

import numpy as np
from PIL import Image

FOLDER = Path(__file__).parent.parent / "assets" / "icon"
# The first setting has Windows 11 open no console for a program that no shell has started.
MANIFEST = b"""<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <application xmlns="urn:schemas-microsoft-com:asm.v3">
    <windowsSettings>
      <consoleAllocationPolicy xmlns="http://schemas.microsoft.com/SMI/2024/WindowsSettings">detached</consoleAllocationPolicy>
    </windowsSettings>
  </application>
</assembly>
"""
# The numbers of Windows' resource types.
RT_ICON = 3
RT_GROUP_ICON = 14
RT_MANIFEST = 24


def sphere(side: int) -> Image.Image:
    y, x = ((np.mgrid[:side, :side] + 0.5) / side * 2 - 1) / 0.9
    normal = np.dstack([x, y, np.sqrt(np.maximum(0, 1 - x * x - y * y))])
    light = np.array([-0.5, -0.5, 0.5**0.5])
    halfway = (light + [0, 0, 1]) / np.linalg.norm(light + [0, 0, 1])
    diffuse = np.maximum(normal @ light, 0)[..., None]
    highlight = np.maximum(normal @ halfway, 0)[..., None] ** 50
    color = np.array([0.16, 0.45, 0.9]) * (0.3 + 0.75 * diffuse) + 0.8 * highlight
    alpha = (1 - np.hypot(x, y)) * 0.45 * side + 0.5
    return Image.fromarray((255 * np.dstack([color, alpha]).clip(0, 1)).astype(np.uint8))


def png(side: int) -> bytes:
    file = io.BytesIO()
    sphere(side).save(file, "PNG", optimize=True)
    return file.getvalue()


def resource(kind: int, number: int, data: bytes) -> bytes:
    """One entry of a .res file, which Microsoft's linker takes as it is."""
    header = struct.pack("<2I4HI2H2I", len(data), 32, 0xFFFF, kind, 0xFFFF, number, 0, 0, 0, 0, 0)
    return header + data + bytes(-len(data) % 4)


def windows_resources() -> bytes:
    icons = {side: png(side) for side in (16, 32, 48, 256)}
    group = struct.pack("<3H", 0, 1, len(icons))
    entries = resource(0, 0, b"")
    for number, (side, data) in enumerate(icons.items(), 1):
        group += struct.pack("<4B2HIH", side % 256, side % 256, 0, 0, 1, 32, len(data), number)
        entries += resource(RT_ICON, number, data)
    return entries + resource(RT_GROUP_ICON, 1, group) + resource(RT_MANIFEST, 1, MANIFEST)


def macos_icon() -> bytes:
    parts = b"".join(kind + struct.pack(">I", 8 + len(png(side))) + png(side) for kind, side in ((b"ic07", 128), (b"ic09", 512)))
    return b"icns" + struct.pack(">I", 8 + len(parts)) + parts


FOLDER.mkdir(exist_ok=True)
for name, contents in (("icon.png", png(128)), ("windows.res", windows_resources()), ("macos.icns", macos_icon())):
    (FOLDER / name).write_bytes(contents)
