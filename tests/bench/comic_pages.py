#!/usr/bin/env python3
"""Makes comic pages whose panels are known, from a folder of single pictures, and degrades them as scans are."""

import argparse
import json
import random
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageOps

Point = tuple[float, float]
Box = tuple[float, float, float, float]
# Top left, top right, bottom right, bottom left.
Quad = tuple[Point, Point, Point, Point]
WORDS = ["WELL", "THE", "CAT", "HAS", "IT", "NEVER", "LOOK", "OUT", "WHY", "NOT", "AGAIN?"]


@dataclass
class Style:
    ground: str = "white"
    gutter: tuple[int, int] = (14, 36)
    frame: int = 4
    slant: int = 0
    bleeds: bool = False
    balloons: int = 1
    is_scanned: bool = False


STYLES = {
    "framed": Style(),
    "frameless": Style(frame=0),
    "black": Style(ground="black", frame=0),
    "coloured": Style(ground="#7fb2c9"),
    "thin": Style(gutter=(2, 4), frame=0),
    "thin-framed": Style(gutter=(2, 4), frame=3),
    "slanted": Style(slant=70, bleeds=True),
    "crossed": Style(balloons=4),
    "crossed-frameless": Style(balloons=4, frame=0),
    "scanned": Style(slant=25, is_scanned=True),
}


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def box_of(points: Quad) -> Box:
    xs, ys = [x for x, _ in points], [y for _, y in points]
    return min(xs), min(ys), max(xs), max(ys)


def rows_of(quad: Quad, count: int, gutter: float, slant: int, chance: random.Random) -> list[Quad]:
    height = quad[3][1] - quad[0][1]
    weights = [chance.uniform(1, 1.7) for _ in range(count)]
    rows, top = [], (quad[0], quad[1])
    for index in range(1, count):
        share, tilt = sum(weights[:index]) / sum(weights), chance.choice([0, 1]) * chance.uniform(-slant, slant)
        foot, below = (
            (
                between(quad[0], quad[3], share + (by - tilt) / height),
                between(quad[1], quad[2], share + (by + tilt) / height),
            )
            for by in (-gutter / 2, gutter / 2)
        )
        rows.append((top[0], top[1], foot[1], foot[0]))
        top = below
    return [*rows, (top[0], top[1], quad[2], quad[3])]


def transposed(quad: Quad) -> Quad:
    a, b, c, d = ((y, x) for x, y in quad)
    return a, d, c, b


def layout(size: tuple[int, int], style: Style, chance: random.Random) -> list[Quad]:
    left, top, right, foot = (0 if style.bleeds and chance.random() < 0.5 else chance.randint(45, 80) for _ in range(4))
    right, foot = size[0] - right, size[1] - foot
    gutter = chance.randint(*style.gutter)
    page = (left, top), (right, top), (right, foot), (left, foot)
    panels = []
    for row in rows_of(page, chance.randint(2, 4), gutter, style.slant, chance):
        cells = [
            transposed(it) for it in rows_of(transposed(row), chance.randint(1, 3), gutter, style.slant // 2, chance)
        ]
        stacked = chance.randrange(len(cells)) if len(cells) > 1 and row[3][1] - row[0][1] > 650 else None
        for index, cell in enumerate(cells):
            panels += rows_of(cell, 2 if index == stacked else 1, gutter, 0, chance)
    return panels


def add_balloon(page: Image.Image, panel: Box, style: Style, chance: random.Random) -> Box:
    """Puts one over the panel's top or side, and returns the panel with it."""
    width, height = min(chance.uniform(200, 330), 0.7 * (panel[2] - panel[0])), chance.uniform(120, 190)
    left, top = chance.uniform(panel[0], panel[2] - width), max(4.0, panel[1] - 0.33 * height)
    if chance.random() < 0.4:
        left, top = max(4.0, panel[0] - 0.3 * width), chance.uniform(panel[1], panel[3] - height)
    pen = ImageDraw.Draw(page)
    pen.ellipse((left, top, left + width, top + height), "white", "black" if style.frame else None, 3)
    words = "\n".join(" ".join(chance.sample(WORDS, 1 + (width > 250))) for _ in range(3))
    pen.text((left + width / 2, top + height / 2), words, "black", ImageFont.load_default(25), "mm", align="center")
    return min(panel[0], left), min(panel[1], top), panel[2], panel[3]


def scanned(page: Image.Image, chance: random.Random) -> Image.Image:
    shade = Image.linear_gradient("L").rotate(chance.choice([90, 180])).resize(page.size)
    paper = ImageOps.colorize(shade, (244, 232, 196), (228, 212, 170))
    page = ImageChops.multiply(page.point(lambda level: 35 + level * 220 // 255), paper)
    pen = ImageDraw.Draw(page)
    for _ in range(25):
        x, y = chance.uniform(0, page.width), chance.uniform(0, page.height)
        pen.ellipse((x, y, x + chance.uniform(1, 4), y + chance.uniform(1, 4)), (70, 60, 50))
    if chance.random() < 0.5:
        pen.rectangle((0, 0, *page.size), outline=(12, 12, 14), width=chance.randint(10, 22))
    page = page.rotate(chance.uniform(-0.6, 0.6), Image.Resampling.BICUBIC, fillcolor=page.getpixel((2, 2)))
    grain = Image.frombytes("L", page.size, chance.randbytes(page.width * page.height)).point(lambda level: level // 12)
    return ImageChops.add(page.filter(ImageFilter.GaussianBlur(0.9)), grain.convert("RGB"), offset=-10)


def make_page(art: list[Path], style: Style, chance: random.Random) -> tuple[Image.Image, list[Box]]:
    page = Image.new("RGB", (1400, 2000), style.ground)
    panels = layout(page.size, style, chance)
    for panel in panels:
        left, top, right, foot = (round(side) for side in box_of(panel))
        size, centring = (right - left + 1, foot - top + 1), (chance.random(), chance.random())
        picture = ImageOps.fit(Image.open(chance.choice(art)).convert("RGB"), size, centering=centring)
        mask = Image.new("L", size)
        ImageDraw.Draw(mask).polygon([(x - left, y - top) for x, y in panel], 255)
        page.paste(picture, (left, top), mask)
        if style.frame:
            ImageDraw.Draw(page).polygon(panel, outline="black", width=style.frame)
    boxes = [box_of(panel) for panel in panels]
    for index in chance.sample(range(len(boxes)), min(len(boxes), chance.randint(0, style.balloons))):
        boxes[index] = add_balloon(page, boxes[index], style, chance)
    return scanned(page, chance) if style.is_scanned else page, boxes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("art", type=Path, help="a folder of pictures that have no panels of their own")
    parser.add_argument("output", type=Path, help="gets a folder for each style, with its pages and labels.json")
    parser.add_argument("--pages", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    art, chance = sorted(arguments.art.iterdir()), random.Random(arguments.seed)
    for name, style in STYLES.items():
        folder = arguments.output / name
        folder.mkdir(parents=True, exist_ok=True)
        labels = []
        for file in (f"{number:03}.jpg" for number in range(arguments.pages)):
            page, boxes = make_page(art, style, chance)
            page.save(folder / file, quality=chance.randint(35, 60) if style.is_scanned else 85)
            for left, top, right, foot in boxes:
                shares = left / page.width, top / page.height, (right - left) / page.width, (foot - top) / page.height
                fragment = ",".join(f"{100 * share:.2f}" for share in shares)
                labels.append({"role": ["panel"], "imgref": f"{file}#xywh=percent:{fragment}"})
        (folder / "labels.json").write_text(json.dumps({"guided": labels}))


if __name__ == "__main__":
    main()
