#!/usr/bin/env python3
"""Cut the two fonts in assets/fonts from Noto Sans CJK SC. Needs fonttools, and Debian's fonts-noto-cjk.

Run it when a locale or the source comes to use a character that the font lacks.
"""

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
    cutter.populate(text="".join(set(letters).union(map(chr, range(0x20, 0x100))) - TOO_WIDE))
    cutter.subset(font)
    for name_id, name in ((1, "Phong Lab Sans"), (2, "Regular"), (4, "Phong Lab Sans"), (6, "PhongLabSans")):
        font["name"].setName(name, name_id, 3, 1, 0x409)
    font.save(ROOT / "assets" / "fonts" / file)


project_text = text_of_files("assets/*/*.ftl", "assets/*/*.toml", "assets/*/*.wgsl", "src/**/*.rs")
write_subset("PhongLabSans.otf", gb2312() + project_text)
# A browser starts with this one, and fetches the other when it has Chinese to show.
without_chinese = "".join(letter for letter in project_text if letter < FIRST_CJK_CHARACTER)
write_subset("PhongLabSans-Latin.otf", without_chinese + text_of_files("assets/locales/en.ftl") + "简体中文")
