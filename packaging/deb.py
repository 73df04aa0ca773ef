#!/usr/bin/env python3
"""Builds target/riffle_VERSION_ARCH.deb. Needs Debian's dpkg-dev."""

import gzip
import json
import os
import shutil
import subprocess
import tempfile
from collections import defaultdict
from email.utils import formatdate
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
MAINTAINER = os.environ.get("DEBEMAIL", "The Riffle developers <riffle@example.org>")
# These are opened at run time, so dpkg-shlibdeps cannot see them.
LOADED = [
    "libvulkan1 | libegl1",
    "mesa-vulkan-drivers | vulkan-icd | libegl-mesa0",
    "libfontconfig1",
    "libwayland-client0",
    "libx11-6",
    "libx11-xcb1",
    "libxcb1",
    "libxcursor1",
    "libxi6",
    "libxkbcommon0",
    "libxkbcommon-x11-0",
]
RECOMMENDED = ["xdg-desktop-portal | zenity", "libdbus-1-3", "libwayland-egl1", "fonts-noto-cjk", "tesseract-ocr"]
SHARED_FILES = {
    "packaging/riffle.desktop": "applications/riffle.desktop",
    "packaging/riffle.metainfo.xml": "metainfo/app.riffle.riffle.metainfo.xml",
    "packaging/riffle.mime.xml": "mime/packages/riffle.xml",
    "packaging/riffle.thumbnailer": "thumbnailers/riffle.thumbnailer",
    "packaging/riffle.svg": "icons/hicolor/scalable/apps/riffle.svg",
    "assets/icon.png": "icons/hicolor/64x64/apps/riffle.png",
    "packaging/completions/riffle.bash": "bash-completion/completions/riffle",
    "packaging/completions/_riffle": "zsh/vendor-completions/_riffle",
    "packaging/completions/riffle.fish": "fish/vendor_completions.d/riffle.fish",
}


def output_of(*command: str | Path, folder: Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def install(path: Path, contents: bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(contents, mtime=0) if path.suffix == ".gz" else contents)
    path.chmod(mode)


def third_party_licences(packages: list[dict[str, Any]]) -> str:
    """Each distinct licence text of the crates in the binary, under the names of those that carry it."""
    linked = set(output_of("cargo", "tree", "--locked", "-e", "normal", "--prefix", "none", "-f", "{p}").splitlines())
    texts: dict[str, list[str]] = defaultdict(list)
    texts[(ROOT / "assets/fonts/OFL.txt").read_text()].append("The Inter typeface")
    for package in packages:
        name = f"{package['name']} v{package['version']}"
        if name in linked:
            files = sorted(Path(package["manifest_path"]).parent.rglob("*"))
            files = [
                file
                for file in files
                if file.is_file() and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))
            ]
            for text in {file.read_text(errors="replace") for file in files} or {"The crate ships no licence text."}:
                texts[text].append(f"{name} ({package['license']})")
    return "\n".join(f"{'=' * 79}\n" + "\n".join(names) + f"\n\n{text}" for text, names in sorted(texts.items()))


def linked_libraries(binary: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        install(Path(scratch, "debian/control"), b"Source: riffle\n")
        return output_of("dpkg-shlibdeps", "-O", binary, folder=Path(scratch)).removeprefix("shlibs:Depends=")


def main() -> None:
    os.umask(0o022)
    subprocess.run(["cargo", "build", "--locked", "--release", "--features", "asm"], cwd=ROOT, check=True)
    host = output_of("rustc", "--print", "host-tuple")
    cargo = json.loads(output_of("cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", host))
    own = next(package for package in cargo["packages"] if package["name"] == "riffle")
    target, architecture = Path(cargo["target_directory"]), output_of("dpkg", "--print-architecture")
    binary, tree = target / "release/riffle", target / "deb"
    shutil.rmtree(tree, ignore_errors=True)

    share, docs = tree / "usr/share", tree / "usr/share/doc/riffle"
    install(tree / "usr/bin/riffle", binary.read_bytes(), 0o755)
    for source, destination in SHARED_FILES.items():
        install(share / destination, (ROOT / source).read_bytes())
    for page in (ROOT / "packaging/man").iterdir():
        install(share / f"man/man1/{page.name}.gz", page.read_bytes())
    for page in (ROOT / "docs").glob("*.md"):
        install(docs / ("NEWS.gz" if page.stem == "changelog" else page.name), page.read_bytes())
    pointer = "\nThe libraries and the typeface in the program have their licences in third-party-licences.gz.\n"
    pointer += "The program is based in part on the work of the Independent JPEG Group.\n"
    install(docs / "copyright", ((ROOT / "LICENSE").read_text() + pointer).encode())
    install(docs / "third-party-licences.gz", third_party_licences(cargo["packages"]).encode())
    entry = (
        f"riffle ({own['version']}) unstable; urgency=medium\n\n  * See NEWS.gz.\n\n -- {MAINTAINER}  {formatdate()}\n"
    )
    install(docs / "changelog.gz", entry.encode())

    fields = {
        "Package": "riffle",
        "Version": own["version"],
        "Architecture": architecture,
        "Maintainer": MAINTAINER,
        "Installed-Size": output_of("du", "-sk", tree).split()[0],
        "Depends": ", ".join([linked_libraries(binary), *LOADED]),
        "Recommends": ", ".join(RECOMMENDED),
        "Section": "graphics",
        "Priority": "optional",
        "Description": "flip-book reader for comics, manga and scanned books\n"
        " Riffle opens a folder of images, a comic archive, a PDF or a fixed-layout\n"
        " EPUB as a book whose pages you drag to turn.",
    }
    install(tree / "DEBIAN/control", "".join(f"{key}: {value}\n" for key, value in fields.items()).encode())
    package = target / f"riffle_{own['version']}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "--build", tree, package], check=True)


if __name__ == "__main__":
    main()
