#!/usr/bin/env python3
"""Draws `sample.pdf`, the book that is built into Riffle and teaches its controls. Needs reportlab."""

import math
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from reportlab.lib.colors import HexColor
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

HERE = Path(__file__).resolve().parent
WIDTH, HEIGHT, MARGIN = 420, 594, 44
PAPER, INK, SOFT_INK, GOLD = "#FBF7EE", "#23263A", "#5B5E72", "#F2B552"
# The sky from top to horizon, then the hills from far to near.
DAWN = ["#5A6FB5", "#F3B6A0", "#FCE3B4", "#C98E9B", "#8C6A93", "#4E4A7A"]
NOON = ["#3F9BD1", "#9ED6E6", "#F1F4D6", "#8CC5A2", "#4F9F83", "#27695F"]
DUSK = ["#3B2A68", "#D3607A", "#FBB46B", "#A8507A", "#66346B", "#2E1F4D"]
NIGHT = ["#0E1638", "#24397A", "#5C74B8", "#2E4489", "#1D2C66", "#111A42"]

Point = tuple[float, float]


@contextmanager
def placed(page: Canvas, x: float, y: float, scale: float = 1, angle: float = 0) -> Iterator[None]:
    page.saveState()
    page.translate(x, y)
    page.rotate(angle)
    page.scale(scale, scale)
    yield
    page.restoreState()


def shape(page: Canvas, colour: str, points: list[Point], alpha: float = 1) -> None:
    path = page.beginPath()
    path.moveTo(*points[0])
    for point in points[1:]:
        path.lineTo(*point)
    page.setFillColor(HexColor(colour), alpha=alpha)
    page.drawPath(path, stroke=0, fill=1)
    page.setFillAlpha(1)


def disc(page: Canvas, colour: str, centre: Point, radius: float, alpha: float = 1) -> None:
    page.setFillColor(HexColor(colour), alpha=alpha)
    page.circle(*centre, radius, stroke=0, fill=1)
    page.setFillAlpha(1)


def star(page: Canvas, centre: Point, radius: float, colour: str = "#FFF3D0") -> None:
    turns = [step * math.tau / 32 for step in range(32)]
    shape(page, colour, [(centre[0] + radius * math.cos(t) ** 3, centre[1] + radius * math.sin(t) ** 3) for t in turns])


def bird(page: Canvas, x: float, y: float, scale: float, flap: float) -> None:
    """A crane of folded paper, its wings raised by `flap`, from -1 to 1."""
    with placed(page, x, y, scale, 8):
        shape(page, "#D9D2C8", [(-2, 2), (12, 2), (12, 30 * flap + 6)])
        shape(page, "#FFFDF8", [(-34, 12), (-8, -5), (6, -9), (16, -2), (27, 16), (14, 3), (-6, 3)])
        shape(page, GOLD, [(27, 16), (36, 10), (24.5, 12)])
        shape(page, "#EFE9DF", [(-10, 1), (10, 0), (-14, 38 * flap)])


def landscape(page: Canvas, colours: list[str], width: float, bottom: float, sun: Point, seed: int) -> None:
    luck = random.Random(seed)
    page.saveState()
    frame = page.beginPath()
    frame.rect(0, bottom, width, HEIGHT - bottom)
    page.clipPath(frame, stroke=0)
    horizon = bottom + 0.3 * (HEIGHT - bottom)
    page.linearGradient(0, HEIGHT, 0, horizon, [HexColor(colour) for colour in colours[:3]], (0, 0.62, 1))
    if colours in (NIGHT, DUSK):
        for _ in range(int(width / 11)):
            star(page, (luck.uniform(0, width), luck.uniform(horizon + 120, HEIGHT)), luck.uniform(1, 4))
    for radius, alpha in ((74, 0.1), (54, 0.16), (36, 1)):
        disc(page, "#FFF3D0", sun, radius, alpha)
    for depth, colour in enumerate(colours[3:]):
        level = horizon - depth * 0.3 * (horizon - bottom)
        waves = [(luck.uniform(7, 15), luck.uniform(38, 110), luck.uniform(0, math.tau)) for _ in range(3)]
        ridge = [
            (float(x), level + sum(a * math.sin(x / b + c) for a, b, c in waves)) for x in range(0, int(width) + 4, 4)
        ]
        shape(page, colour, [(0, bottom), *ridge, (width + 4, bottom)])
        for x, y in luck.sample(ridge, int(depth * width / 70)):
            tall = luck.uniform(9, 15) * depth
            shape(page, colour, [(x - tall / 3.4, y - 4), (x, y + tall), (x + tall / 3.4, y - 4)])
    page.restoreState()


def write(page: Canvas, text: str, at: Point, size: float, colour: str, font: str = "Regular") -> None:
    page.setFillColor(HexColor(colour))
    page.setFont(font, size)
    page.drawString(*at, text)


def lesson(page: Canvas, colours: list[str], title: str, text: str, keys: list[tuple[str, str]]) -> None:
    number = page.getPageNumber()
    shape(page, PAPER, [(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)])
    landscape(page, colours, WIDTH, 290, (70 + number * 131 % 280, 440 + number * 17 % 60), number)
    for index in range(1 + number % 3):
        bird(
            page,
            120 + number * 53 % 120 + 74 * index,
            470 + 26 * index,
            1.25 - 0.28 * index,
            math.cos(number + 2 * index),
        )
    write(page, title, (MARGIN, 240), 25, INK, "SemiBold")
    lines = simpleSplit(text, "Regular", 12.5, WIDTH - 2 * MARGIN)
    for index, line in enumerate(lines):
        write(page, line, (MARGIN, 212 - 18 * index), 12.5, SOFT_INK)
    for index, (key, meaning) in enumerate(keys):
        y = 192 - 18 * len(lines) - 29 * index
        page.setFillColor(HexColor("#ECE5D6"))
        page.roundRect(MARGIN, y - 7, pdfmetrics.stringWidth(key, "SemiBold", 11) + 18, 22, 5, stroke=0, fill=1)
        write(page, key, (MARGIN + 9, y), 11, INK, "SemiBold")
        write(page, meaning, (MARGIN + 104, y), 12, INK)


def cover(page: Canvas) -> None:
    landscape(page, NIGHT, WIDTH, 0, (300, 270), 4)
    for index in range(6):
        along = index / 5
        bird(page, 62 + 262 * along, 190 + 190 * along**1.5, 0.55 + 1.0 * along, math.cos(2.5 * index + 0.1))
    write(page, "Riffle", (MARGIN, 480), 68, PAPER, "SemiBold")
    write(page, "A short book about turning pages", (MARGIN + 3, 450), 15, "#BFC9F2")
    write(page, "Take this corner and pull it left", (204, 26), 13, GOLD, "SemiBold")


def panorama(page: Canvas) -> None:
    page.setPageSize((2 * WIDTH, HEIGHT))
    landscape(page, DUSK, 2 * WIDTH, 0, (560, 232), 11)
    for index in range(9):
        bird(
            page,
            90 + 82 * index,
            330 + 60 * math.sin(index * 0.8) + 9 * index,
            0.6 + 0.11 * index,
            math.cos(2.2 * index),
        )
    write(page, "A wide page lies across both halves.", (MARGIN, 40), 19, PAPER, "SemiBold")


def balloon(page: Canvas, lines: list[str], centre: Point, speaker: Point) -> None:
    x, y = centre
    width = max(pdfmetrics.stringWidth(line, "SemiBold", 10) for line in lines) + 24
    height = 13 * len(lines) + 14
    shape(page, "#FFFFFF", [(x - 7, y), (x + 7, y), speaker])
    page.roundRect(x - width / 2, y - height / 2, width, height, 12, stroke=0, fill=1)
    for index, line in enumerate(lines):
        left = x - pdfmetrics.stringWidth(line, "SemiBold", 10) / 2
        write(page, line, (left, y + height / 2 - 17 - 13 * index), 10, INK, "SemiBold")


def comic(page: Canvas) -> None:
    """A page for guided view. Each panel has its left, bottom, width and height."""
    shape(page, PAPER, [(0, 0), (WIDTH, 0), (WIDTH, HEIGHT), (0, HEIGHT)])
    panels = [
        ((24, 404, 372, 166), DAWN, ["Press Z, and then Space."]),
        ((24, 214, 150, 178), NOON, ["Space goes to", "the next panel."]),
        ((186, 214, 210, 178), DUSK, ["Riffle finds the panels", "by itself."]),
        ((24, 24, 372, 178), NIGHT, ["Z again gives you", "the whole page back."]),
    ]
    for index, ((left, bottom, width, height), colours, lines) in enumerate(panels):
        scale = height / HEIGHT
        with placed(page, left, bottom, scale):
            landscape(page, colours, width / scale, 0, (0.2 * width / scale, 300), 20 + index)
        bird(page, left + 0.56 * width, bottom + 0.42 * height, 0.8 + width / 700, math.cos(2.4 * index + 0.5))
        speaker = (left + 0.56 * width + 26, bottom + 0.42 * height + 30)
        balloon(page, lines, (left + 0.56 * width, bottom + height - 32), speaker)
        page.setStrokeColor(HexColor(INK))
        page.setLineWidth(1.5)
        page.rect(left, bottom, width, height, stroke=1, fill=0)


def back_cover(page: Canvas) -> None:
    landscape(page, NIGHT, WIDTH, 0, (110, 240), 9)
    bird(page, 270, 350, 1.6, 0.9)
    write(page, "Now open a book of your own.", (MARGIN, 480), 22, PAPER, "SemiBold")
    write(page, "Drop it on this window, or press Ctrl+O for a", (MARGIN, 452), 14, "#BFC9F2")
    write(page, "folder and Ctrl+Shift+O for a file.", (MARGIN, 432), 14, "#BFC9F2")


def teach(colours: list[str], title: str, text: str, *keys: tuple[str, str]) -> Callable[[Canvas], None]:
    return lambda page: lesson(page, colours, title, text, list(keys))


PAGES = [
    cover,
    teach(
        DAWN,
        "Take hold of the paper",
        "Drag a page by a corner and it curls; by the middle and it arches. Let go early and it falls back. "
        "Flick it and it flies.",
        ("Drag", "Turn either way"),
        ("Click", "Turn on that side"),
    ),
    teach(
        DAWN,
        "Or keep to the keys",
        "The wheel turns pages too. Hold a key down to riffle through the book.",
        ("←  →", "Turn a page"),
        ("Space", "Read on"),
        ("Home  End", "First and last page"),
    ),
    teach(
        NOON,
        "Find your way",
        "The strip below scrolls, and a click on it takes you there. Every book reopens where you left it.",
        ("T", "Show or hide the strip"),
        ("O", "See all pages"),
        ("B", "Leave a bookmark"),
    ),
    teach(
        NOON,
        "Look closer",
        "Zoom goes down to the last dot of the scan. While zoomed, a drag moves the page.",
        ("+  −", "Zoom, as does Ctrl+wheel"),
        ("L", "Pick up the loupe"),
        ("F", "Fill the screen"),
    ),
    panorama,
    teach(
        DUSK,
        "Read it your way",
        "Manga goes from right to left, and webtoons go down. Each book remembers how you read it.",
        ("M", "Right to left"),
        ("D", "One page or two"),
        ("V", "One column"),
    ),
    teach(
        DUSK,
        "Look for a word",
        "Riffle finds and copies the text of a PDF, and can recognise the text of a scan. Try it: find “crane”.",
        ("Ctrl+F", "Find"),
        ("Q", "Select text, or stop"),
    ),
    comic,
    teach(
        NOON,
        "Go panel by panel",
        "Guided view fills the window with one panel of a comic at a time. Try it on the comic here.",
        ("Z", "Guided view"),
        ("Space", "The next panel"),
    ),
    teach(
        NIGHT,
        "Keep a library",
        "Add your folders, and Riffle sorts them into series and offers what to read next.",
        ("S", "The library"),
        ("Escape", "Back to this book"),
    ),
    teach(
        NIGHT,
        "Make a book",
        "Order, crop and split a folder of scans, then pack it as a CBZ, a PDF, an EPUB or a flip-book for the web. "
        "Your files are never touched.",
        ("A", "Arrange the pages"),
        ("Ctrl+Shift+E", "Pack the book"),
        ("F1", "See every key"),
    ),
    back_cover,
]


def load_fonts() -> None:
    for weight in ("Regular", "SemiBold"):
        pdfmetrics.registerFont(TTFont(weight, str(HERE / f"fonts/Inter-{weight}.ttf")))


def main() -> None:
    load_fonts()
    book = Canvas(str(HERE / "sample.pdf"), invariant=True, pageCompression=1)
    book.setTitle("Welcome to Riffle")
    book.setAuthor("Riffle")
    for draw in PAGES:
        book.setPageSize((WIDTH, HEIGHT))
        draw(book)
        book.showPage()
    book.save()


if __name__ == "__main__":
    main()
