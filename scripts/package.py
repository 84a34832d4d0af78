#!/usr/bin/env python3
"""package.py linux|windows|macos PROGRAM FOLDER: writes that system's archive of a built program into the folder."""

import plistlib
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent
VERSION: str = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]["version"]
DOCUMENTS = ("README.md", "README.zh-CN.md", "LICENSE-MIT", "LICENSE-APACHE", "assets/CREDITS.md", "assets/fonts/OFL.txt")


def bundle(program: Path, app: Path) -> None:
    for folder in ("MacOS", "Resources"):
        (app / "Contents" / folder).mkdir(parents=True)
    shutil.copy(program, app / "Contents/MacOS/phong-lab")
    shutil.copy(ROOT / "assets/icon/macos.icns", app / "Contents/Resources")
    properties = {
        "CFBundleName": "Phong Lab",
        "CFBundleIdentifier": "rs.phong-lab",
        "CFBundleExecutable": "phong-lab",
        "CFBundleIconFile": "macos.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": VERSION,
        "NSHighResolutionCapable": True,
    }
    (app / "Contents/Info.plist").write_bytes(plistlib.dumps(properties))
    if sys.platform == "darwin":
        # With no signature at all, macOS calls a download damaged.
        subprocess.run(["codesign", "--force", "--sign", "-", app], check=True)


def package(system: str, program: Path, output: Path) -> str:
    name = f"phong-lab-{VERSION}-{system}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / name
        shutil.copytree(ROOT / "docs", folder / "docs")
        for document in DOCUMENTS:
            (folder / document).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / document, folder / document)
        if system == "macos":
            bundle(program, folder / "Phong Lab.app")
        else:
            shutil.copy(program, folder)
        return shutil.make_archive(str(output.resolve() / name), "gztar" if system == "linux" else "zip", scratch)


if len(sys.argv) != 4 or sys.argv[1] not in ("linux", "windows", "macos"):
    sys.exit(__doc__)
print(package(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
