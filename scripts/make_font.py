#!/usr/bin/env python3
"""Cut the fonts in assets/fonts from Noto Sans CJK SC and from egui's fonts. Needs fonttools, and Debian's fonts-noto-cjk.

Run it when a locale or the source comes to use a character that the font lacks.
"""

import json
import subprocess
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

ROOT = Path(__file__).parent.parent
COLLECTION = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
# The index of the face in that collection.
SIMPLIFIED_CHINESE = 2
FIRST_CJK_CHARACTER = "\u3000"
# Noto gives these a whole square each; egui's own font has narrow ones.
TOO_WIDE = set("·×…‘’“”")
# What egui's own widgets show, and its stand-in for a missing character.
EGUI_SYMBOLS = "⏴⏵⏶⏷−°…•◻📋⚠⌥⌃⇧⌘"
LATIN_1 = "".join(map(chr, range(0x20, 0x100)))


def gb2312() -> str:
    """The 6,763 characters of everyday Chinese, with its punctuation, Greek and common symbols."""
    pairs = (bytes([high, low]) for high in range(0xA1, 0xF8) for low in range(0xA1, 0xFF))
    return "".join(pair.decode("gb2312", "ignore") for pair in pairs)


def text_of_files(*patterns: str) -> str:
    return "".join(file.read_text(encoding="utf-8") for pattern in patterns for file in ROOT.glob(pattern))


def write_subset(file: str, letters: str) -> None:
    """Writes a font that has only these letters and those of Latin-1."""
    font = TTFont(COLLECTION, fontNumber=SIMPLIFIED_CHINESE, recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(layout_features=["kern"], hinting=False, name_IDs=[0, 13, 14]))
    cutter.populate(text="".join(set(letters).union(LATIN_1) - TOO_WIDE))
    cutter.subset(font)
    for name_id, name in ((1, "Phong Lab Sans"), (2, "Regular"), (4, "Phong Lab Sans"), (6, "PhongLabSans")):
        font["name"].setName(name, name_id, 3, 1, 0x409)
    font.save(ROOT / "assets" / "fonts" / file)


def egui_fonts() -> list[Path]:
    """The files in the crate that Cargo has downloaded."""
    command = ["cargo", "metadata", "--format-version", "1", "--filter-platform", "host-tuple"]
    packages = json.loads(subprocess.check_output(command, cwd=ROOT))["packages"]
    manifest = next(package["manifest_path"] for package in packages if package["name"] == "epaint_default_fonts")
    return sorted(Path(manifest).parent.glob("fonts/*.ttf"))


def write_small_copy(original: Path, letters: str) -> None:
    """Writes a copy that has only these letters. It is named as the Ubuntu Font Licence asks."""
    font = TTFont(original, recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(name_IDs=[0, 1, 2, 13, 14], notdef_outline=True))
    cutter.populate(text=letters)
    cutter.subset(font)
    for record in font["name"].names:
        if record.nameID == 1:
            record.string = f"{record.toUnicode()} derivative Phong Lab"
    font.save(ROOT / "assets" / "fonts" / "small" / original.name)


project_text = text_of_files("assets/*/*.ftl", "assets/*/*.toml", "assets/*/*.wgsl", "src/**/*.rs")
write_subset("PhongLabSans.otf", gb2312() + project_text)
# A browser starts with this one, and fetches the other when it has Chinese to show.
without_chinese = "".join(letter for letter in project_text if letter < FIRST_CJK_CHARACTER)
write_subset("PhongLabSans-Latin.otf", without_chinese + text_of_files("assets/locales/en.ftl") + "简体中文")
# A browser starts with these too, in place of egui's whole fonts.
ours = set(map(chr, TTFont(ROOT / "assets/fonts/PhongLabSans-Latin.otf").getBestCmap() or {}))
wanted = set(without_chinese + EGUI_SYMBOLS + LATIN_1)
for file in egui_fonts():
    # Only the monospace font is tried before ours.
    write_small_copy(file, "".join(wanted if file.name.startswith("Hack") else wanted - ours))
