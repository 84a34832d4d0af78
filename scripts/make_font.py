#!/usr/bin/env python3
"""Cut the two fonts in assets/fonts from Noto Sans CJK SC. Needs fonttools, and Debian's fonts-noto-cjk.

Run it when a locale or the source comes to use a character that the font lacks.
"""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

ROOT = Path(__file__).parent.parent
COLLECTION = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
SIMPLIFIED_CHINESE = 2
# Noto gives these a whole square each; egui's own font has narrow ones.
TOO_WIDE = set("·×…‘’“”")


def gb2312() -> str:
    """The 6,763 characters of everyday Chinese, with its punctuation, Greek and common symbols."""
    pairs = (bytes([high, low]) for high in range(0xA1, 0xF8) for low in range(0xA1, 0xFF))
    return "".join(pair.decode("gb2312", "ignore") for pair in pairs)


def used(*patterns: str) -> str:
    return "".join(file.read_text(encoding="utf-8") for pattern in patterns for file in ROOT.glob(pattern))


def cut(file: str, letters: str) -> None:
    font = TTFont(COLLECTION, fontNumber=SIMPLIFIED_CHINESE, recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(layout_features=["kern"], hinting=False, name_IDs=[0, 13, 14]))
    cutter.populate(text="".join(set(letters).union(map(chr, range(0x20, 0x100))) - TOO_WIDE))
    cutter.subset(font)
    for name_id, name in ((1, "Phong Lab Sans"), (2, "Regular"), (4, "Phong Lab Sans"), (6, "PhongLabSans")):
        font["name"].setName(name, name_id, 3, 1, 0x409)
    font.save(ROOT / "assets" / "fonts" / file)


everything = used("assets/*/*.ftl", "assets/*/*.toml", "assets/*/*.wgsl", "src/**/*.rs")
cut("PhongLabSans.otf", gb2312() + everything)
# A browser starts with this one, and fetches the other when it has Chinese to show.
cut("PhongLabSans-Latin.otf", "".join(it for it in everything if it < "\u3000") + used("assets/locales/en.ftl") + "简体中文")
