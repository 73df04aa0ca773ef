#!/usr/bin/env python3
"""Draws a few series of short books into a folder, for the README's picture of the library. Needs reportlab."""

import math
import random
import sys
from pathlib import Path

import sample
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas
from sample import DAWN, DUSK, HEIGHT, MARGIN, NIGHT, NOON, PAPER, WIDTH

FROST = ["#27506B", "#7FB3C8", "#E8F3F2", "#B4CFD9", "#7C9FB3", "#44657F"]
EMBER = ["#5B1A22", "#C8452C", "#F7B24A", "#A23A2B", "#6A2226", "#35121B"]
# Each series has its colours and its number of volumes.
SERIES = {
    "Paper Cranes": (NIGHT, 4),
    "The Far Hills": (NOON, 6),
    "Evening Post": (DUSK, 3),
    "First Light": (DAWN, 5),
    "North by Wing": (FROST, 2),
    "Ember Valley": (EMBER, 3),
    "A Long Way Home": (DUSK, 1),
}
PAGES = 12


def cover(page: Canvas, title: str, colours: list[str], volume: str) -> None:
    luck = random.Random(title + volume)
    sample.landscape(page, colours, WIDTH, 0, (luck.uniform(80, 340), luck.uniform(200, 300)), luck.randrange(100))
    for index in range(luck.randint(1, 3)):
        x = luck.uniform(130, 190) + 90 * index
        sample.bird(page, x, 270 + 45 * index, 2.4 - 0.7 * index, math.cos(luck.uniform(0, 2)))
    for index, line in enumerate(simpleSplit(title, "SemiBold", 54, WIDTH - 2 * MARGIN)):
        sample.write(page, line, (MARGIN, 500 - 58 * index), 54, PAPER, "SemiBold")
    sample.write(page, volume, (MARGIN, 36), 48, PAPER, "SemiBold")


def main() -> None:
    sample.load_fonts()
    for title, (colours, volumes) in SERIES.items():
        folder = Path(sys.argv[1], title)
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(1, volumes + 1):
            volume = str(number) if volumes > 1 else ""
            name = f"{title} {volume}".strip()
            book = Canvas(str(folder / f"{name}.pdf"), pagesize=(WIDTH, HEIGHT), invariant=True)
            book.setTitle(name)
            book.setAuthor("")
            cover(book, title, colours, volume)
            for _ in range(PAGES - 1):
                book.showPage()
                sample.comic(book)
            book.save()


if __name__ == "__main__":
    main()
