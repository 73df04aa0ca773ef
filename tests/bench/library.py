"""Books for the benchmarks, made once under target/. Each page has a colour of its own at its heart."""

import os
import subprocess
import tarfile
import zipfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from PIL import Image, ImageChops, ImageFilter
from reportlab import rl_config
from reportlab.pdfgen.canvas import Canvas
from screen import Colour

ROOT = Path(__file__).resolve().parents[2]
RIFFLE = ROOT / "target/release/riffle"
BOOKS = ROOT / "target/books"
COMIC, SCAN, SMALL = (1988, 3056), (4960, 7016), (1200, 1700)
# Longer books repeat their pages, as hard links.
DISTINCT = 200


def heart(index: int) -> Colour:
    index %= DISTINCT
    return (20 + 40 * (index % 6), 20 + 40 * (index // 6 % 6), 250 - 40 * (index // 36))


def once(name: str, make: Callable[[Path], object]) -> Path:
    path, partial = BOOKS / name, BOOKS / f"partial-{name}"
    if not path.exists():
        BOOKS.mkdir(parents=True, exist_ok=True)
        make(partial)
        partial.rename(path)
    return path


@cache
def art(size: tuple[int, int]) -> Image.Image:
    """A page of the sample book with grain, which makes it as costly to decode as painted art."""
    cover: list[str | Path] = [RIFFLE, "page", ROOT / "assets/sample.pdf", "2", "-o"]
    drawn = Image.open(once("art.png", lambda path: subprocess.run([*cover, path], check=True))).convert("RGB")
    grain = Image.effect_noise(size, 14).filter(ImageFilter.GaussianBlur(1)).convert("RGB")
    return ImageChops.add(drawn.resize(size), grain, offset=-128)


def folder(pages: int, size: tuple[int, int], kind: str = "jpg") -> Path:
    """`kind` is an extension, or `progressive.jpg`."""

    def make(path: Path) -> None:
        path.mkdir()
        for index in range(pages):
            file = path / f"{index + 1:05}.{kind}"
            if index >= DISTINCT:
                os.link(path / f"{index % DISTINCT + 1:05}.{kind}", file)
                continue
            page = art(size).copy()
            page.paste(heart(index), (size[0] // 8, 2 * size[1] // 5, 7 * size[0] // 8, 3 * size[1] // 5))
            if kind == "jxl":
                page.save(BOOKS / "page.ppm")
                subprocess.run(["cjxl", "-e", "3", BOOKS / "page.ppm", file], check=True, capture_output=True)
            else:
                quality = 60 if kind == "avif" else 90
                page.save(file, quality=quality, progressive="progressive" in kind, speed=9, compress_level=3)

    return once(f"{pages}-{size[1]}-{kind.replace('.', '-')}", make)


def container(source: Path, kind: str) -> Path:
    """`kind` is cbz, 7z, rar, tar.gz or pdf. The 7z and the RAR are solid."""
    files = sorted(source.iterdir())

    def make(path: Path) -> None:
        if kind == "cbz":
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for file in files:
                    archive.write(file, file.name)
        elif kind == "tar.gz":
            with tarfile.open(path, "w:gz", compresslevel=1) as tar:
                tar.add(source, ".")
        elif kind == "pdf":
            rl_config.useA85 = 0
            book = Canvas(str(path), pagesize=(420, 594))
            for file in files:
                book.drawImage(str(file), 0, 0, 420, 594)
                book.showPage()
            book.save()
        else:
            tool = {"7z": ["7z", "a", "-ms=on", "-mx=3"], "rar": ["rars", "a", "--solid", "--level", "1"]}[kind]
            subprocess.run([*tool, path, *(file.name for file in files)], cwd=source, check=True, capture_output=True)

    return once(f"{source.name}.{kind}", make)


def vector_pdf(pages: int) -> Path:
    def make(path: Path) -> None:
        book = Canvas(str(path), pagesize=(420, 594))
        for index in range(pages):
            book.setFont("Times-Roman", 9)
            for line in range(52):
                book.drawString(30, 570 - 10.5 * line, f"{index} {line} " + "The leaf bends under the hand. " * 3)
            book.setFillColorRGB(*(channel / 255 for channel in heart(index)))
            book.rect(50, 238, 320, 118, stroke=0, fill=1)
            book.showPage()
        book.save()

    return once(f"{pages}-vector.pdf", make)


def shelf(count: int) -> Path:
    volume = container(folder(10, SMALL), "cbz")

    def make(path: Path) -> None:
        path.mkdir()
        for number in range(count):
            os.link(volume, path / f"Volume {number + 1}.cbz")

    return once(f"shelf-{count}", make)


def collection(count: int) -> Path:
    """Series of 25 volumes. All are links to one file, so that a large collection takes little room."""
    volume = container(folder(10, (300, 425)), "cbz")
    words = ["Amber", "Birch", "Comet", "Delta", "Ember", "Fjord", "Grove", "Heron", "Iris", "Juniper", "Kestrel"]

    def make(path: Path) -> None:
        for number in range(count):
            name = " ".join(words[number // 25 // len(words) ** place % len(words)] for place in range(4))
            (path / name).mkdir(parents=True, exist_ok=True)
            os.link(volume, path / name / f"{name} v{number % 25 + 1:02}.cbz")

    return once(f"collection-{count}", make)
