#!/usr/bin/env python3
"""Times the release build from real keys to real pixels, beside MComix. docs/performance.md has the method."""

import argparse
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import library
from library import COMIC, RIFFLE, SCAN, SMALL, container, folder, heart
from screen import Screen, Word, usage
from Xlib import X

PLAIN: list[Word] = [RIFFLE, "--layout", "single", "--no-animation"]
Figures = dict[str, float]


def table(title: str, rows: Iterator[tuple[str, Figures]]) -> None:
    for number, (name, figures) in enumerate(rows):
        if number == 0:
            print(f"\n| {title} | {' | '.join(figures)} |\n|---|{'--:|' * len(figures)}")
        cells = (f"{value:.0f}" if value >= 10 else f"{value:.2f}" for value in figures.values())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def medians(runs: Sequence[Figures]) -> Figures:
    return {column: median(run[column] for run in runs) for column in runs[0]}


def until_page(screen: Screen, index: int, since: float) -> float:
    return screen.ms_until(lambda: screen.shows(heart(index)), since)


@contextmanager
def used_home(screen: Screen, reader: Sequence[Word]) -> Iterator[Path]:
    """The home of someone who has started this reader before, on another book."""
    used = screen.folder / f"home-{Path(reader[0]).name}"
    if not used.exists():
        used.mkdir()
        with screen.start([*reader, folder(3, SMALL)], used):
            time.sleep(3)
    with tempfile.TemporaryDirectory() as home:
        yield Path(shutil.copytree(used, home, dirs_exist_ok=True))


def turns(screen: Screen, key: str, pages: range) -> float:
    times = []
    for index in pages:
        time.sleep(0.5)
        times.append(until_page(screen, index, screen.press(key)))
    return median(times)


def read(screen: Screen, reader: Sequence[Word], onward: str, book: Path, pages: int) -> Figures:
    with used_home(screen, reader) as home, screen.start([*reader, book], home) as (process, started):
        launch = until_page(screen, 0, started)
        time.sleep(0.5)
        turn = turns(screen, onward, range(1, 7))
        for _ in range(30):
            time.sleep(1 / 30)
            pressed = screen.press(onward)
        skim = until_page(screen, 36, pressed)
        jump = turns(screen, "End", range(pages - 1, pages))
        time.sleep(2)
        cpu_s, peak = usage(process)
        time.sleep(1)
        idle = 100 * (usage(process)[0] - cpu_s)
    times = {"launch ms": launch, "turn ms": turn, "skim ms": skim, "jump ms": jump}
    return times | {"cpu s": cpu_s, "idle %": idle, "peak MiB": peak}


def rivals(screen: Screen) -> Iterator[tuple[str, Figures]]:
    books = [("comic", folder(200, COMIC), 200), ("scan", folder(48, SCAN), 48)]
    readers: dict[str, tuple[Sequence[Word], str]] = {"Riffle": (PLAIN, "Right"), "MComix": (["mcomix"], "Next")}
    readers |= {"YACReader": (["YACReader"], "Right")} if shutil.which("YACReader") else {}
    books += [("long", container(folder(2000, SMALL), "cbz"), 2000)]
    books += [(kind, container(folder(60, COMIC, kind), "cbz"), 60) for kind in ("webp", "png")]
    for name, book, pages in books:
        rounds = [{it: read(screen, *readers[it], book, pages) for it in readers} for _ in range(3)]
        for reader in readers:
            yield f"{name}, {reader}", medians([runs[reader] for runs in rounds])


def go_to(screen: Screen, index: int) -> float:
    for key in ["g", *str(index + 1)]:
        screen.press(key)
        time.sleep(0.25)
    return screen.press("Return")


def browse(screen: Screen, book: Path, pages: int) -> Figures:
    """Opens a book, reads on, goes to a page far in, and reads back from there."""
    with used_home(screen, PLAIN) as home:
        with screen.start([*PLAIN, book], home) as (process, started):
            launch = until_page(screen, 0, started)
            turn = turns(screen, "Right", range(1, 4))
            far = pages - 7
            pressed = go_to(screen, far)
            # The dialog dims the page until it closes, so this includes that.
            jump = until_page(screen, far, pressed)
            sharp = 1000 * (screen.changes([0.2], 0.6)[-1] - pressed)
            back = turns(screen, "Left", range(far - 1, far - 4, -1))
            time.sleep(0.6)
            peak = usage(process)[1]
        with screen.start([*PLAIN, book], home) as (_, started):
            resume = until_page(screen, far - 3, started)
    times = {"launch ms": launch, "turn ms": turn, "go to ms": jump, "sharp ms": sharp, "back ms": back}
    return times | {"resume ms": resume, "peak MiB": peak}


def kinds(screen: Screen) -> Iterator[tuple[str, Figures]]:
    for kind in ("jpg", "progressive.jpg", "png", "webp", "avif", "jxl"):
        yield f"comic pages, {kind}", browse(screen, folder(40, COMIC, kind), 40)
    for kind in ("jpg", "progressive.jpg", "png"):
        yield f"scans, {kind}", browse(screen, folder(14, SCAN, kind), 14)
    for kind in ("cbz", "7z", "rar", "tar.gz", "pdf"):
        if kind != "rar" or shutil.which("rars"):
            yield f"200 pages, {kind}", browse(screen, container(folder(200, SMALL), kind), 200)
    yield "500 pages, vector pdf", browse(screen, library.vector_pdf(500), 500)
    with Screen(3840, 2160) as large:
        yield "comic pages, jpg, 3840x2160", browse(large, folder(40, COMIC), 40)


def growth(screen: Screen) -> Iterator[tuple[str, Figures]]:
    def launch(book: Path) -> float:
        with used_home(screen, PLAIN) as home, screen.start([*PLAIN, book], home) as (_, started):
            return until_page(screen, 0, started)

    pairs = {
        "folder, 200 and 20,000": [folder(count, SMALL) for count in (200, 20_000)],
        "cbz, 10 and 2,000": [container(folder(count, SMALL), "cbz") for count in (10, 2000)],
        "scanned pdf, 10 and 500": [container(folder(count, SMALL), "pdf") for count in (10, 500)],
        "vector pdf, 10 and 500": [library.vector_pdf(count) for count in (10, 500)],
    }
    for name, (short, long) in pairs.items():
        figures = medians([{"short ms": launch(short), "long ms": launch(long)} for _ in range(7)])
        yield name, figures | {"ratio": figures["long ms"] / figures["short ms"]}


def features(screen: Screen) -> Iterator[tuple[str, Figures]]:
    def filled(name: str, since: float, *rows: float) -> tuple[str, Figures]:
        return f"{name}, ms", {"figure": 1000 * (screen.changes(rows, 0.7)[-1] - since)}

    comic, grid = folder(200, COMIC), (0.15, 0.4, 0.65, 0.9)
    with used_home(screen, PLAIN) as home:
        with screen.start([*PLAIN, comic], home) as (_, started):
            yield filled("Launch until the strip is full", started, 0.93)
            yield filled("Overview full, first time", screen.press("o"), *grid)
            screen.changes(grid, 0.1, lambda: screen.press("Escape"))
            yield filled("Overview full, again", screen.press("o"), *grid)
            screen.changes(grid, 0.1, lambda: screen.press("Escape"))
            yield filled("Resize until sharp", screen.press("F11"), 0.2)
        with screen.start([*PLAIN, library.shelf(500)], home) as (_, started):
            yield filled("Launch until a folder of 500 books is full", started, *grid)

        with screen.start([RIFFLE, "--page", "2", comic], home):
            time.sleep(4)
            pressed = screen.press("Right")
            motion = screen.changes([0.47], 0.3)
            yield "Animated spread, key until the leaf moves, ms", {"figure": 1000 * (motion[1] - pressed)}
            time.sleep(3)
            screen.send(X.MotionNotify, x=1550, y=940)
            path = iter(range(1550, 400, -1))
            screen.send(X.ButtonPress, 1)
            frames = screen.changes([0.7], 0.3, lambda: screen.send(X.MotionNotify, x=next(path, 400), y=900))
            screen.send(X.ButtonRelease, 1)
            yield "Dragging a leaf, frames a second", {"figure": frames_a_second(frames)}

        slow: list[Word] = ["strace", "-f", "--seccomp-bpf", "-e", "pread64", "-e", "inject=pread64:delay_enter=20ms"]
        with screen.start([*slow, *PLAIN, "--page", "50", comic], home) as (_, started):
            until_page(screen, 49, started)
            answers = [screen.changes([0.02], 0.1, once(screen, "Right"))[:2] for _ in range(30)]
            slowest = max(1000 * (times[1] - times[0]) if times[1:] else float("inf") for times in answers)
            yield "20 ms a read: slowest answer to 30 keys, ms", {"figure": slowest}

        with screen.start([*PLAIN, folder(20_000, SMALL)], home) as (process, started):
            until_page(screen, 0, started)
            for turn in range(1, 5001):
                screen.press("Right")
                time.sleep(0.01)
                if turn in (500, 5000):
                    yield f"Peak after {turn:,} turns, MiB", {"figure": usage(process)[1]}


def once(screen: Screen, key: str) -> Callable[[], object]:
    keys = [key]
    return lambda: keys and screen.press(keys.pop())


def frames_a_second(changes: Sequence[float]) -> float:
    """One frame can be seen arriving in pieces, so changes close together count as one."""
    frames = 1 + sum(later - earlier > 0.004 for earlier, later in zip(changes[1:], changes[2:], strict=False))
    return frames / (changes[-1] - changes[0])


def commands(screen: Screen) -> Iterator[tuple[str, Figures]]:
    def timed(script: str) -> Figures:
        with tempfile.TemporaryDirectory() as scratch:
            report = Path(scratch, "time")
            command: list[Word] = ["/usr/bin/time", "-f", "%e %M", "-o", report, "sh", "-ec", script]
            subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
            seconds, kibibytes = map(float, report.read_text().split())
        return {"s": seconds, "peak MiB": kibibytes / 1024}

    long, pages = folder(2000, SMALL), folder(200, SMALL)
    scripts = {
        "riffle manifest, 2,000 pages": f"'{RIFFLE}' manifest '{long}'",
        "sha256sum": f"sha256sum '{long}'/*",
        "riffle pack": f"'{RIFFLE}' pack '{long}' -o out.cbz",
        "riffle pack, as PDF": f"'{RIFFLE}' pack '{long}' -o out.pdf",
        "riffle pack, as EPUB": f"'{RIFFLE}' pack '{long}' -o out.epub",
        "riffle pack, 200 pages as a web file": f"'{RIFFLE}' pack '{pages}' -o out.html",
        "riffle panels, 200 pages": f"'{RIFFLE}' panels '{pages}'",
        "sha256sum and zip -0": f"sha256sum '{long}'/*; zip -qr0 out.zip '{long}'",
        "riffle page, a scan at 256 px": f"'{RIFFLE}' page '{folder(14, SCAN)}' 1 --size 256 -o out.png",
    }
    if shutil.which("img2pdf"):
        scripts["img2pdf"] = f"img2pdf '{long}'/* -o out.pdf"
    for kind, tool in {"7z": "7z x", "rar": "rars x", "tar.gz": "tar xf"}.items():
        if shutil.which(tool.split()[0]):
            archive = container(pages, kind)
            scripts[f"riffle check, solid {kind}"] = f"'{RIFFLE}' check '{archive}'"
            scripts[f"{tool}, then check the folder"] = (
                f"{tool} '{archive}' {'.' * (kind == 'rar')}; '{RIFFLE}' check ."
            )
    for name, script in scripts.items():
        yield name, medians([timed(script) for _ in range(3)])


def decoders(_: Screen) -> Iterator[tuple[str, Figures]]:
    def milliseconds(script: str, scratch: str) -> float:
        started = time.perf_counter()
        subprocess.run(script, shell=True, cwd=scratch, check=True, capture_output=True)
        return 1000 * (time.perf_counter() - started)

    # Each has its extension, the command that makes it, and the reference decoder's, which writes raw pixels.
    kinds = {
        "JPEG": ("jpg", "cjpeg -quality 90 -outfile {} in.ppm", "djpeg -outfile out.ppm {}"),
        "WebP": ("webp", "cwebp -q 85 -m 2 in.ppm -o {}", "dwebp {} -ppm -o out.ppm"),
        "AVIF": ("avif", "pnmtopng in.ppm >in.png && avifenc -s 9 -y 420 in.png {}", "avifdec -j 2 {} out.y4m"),
        "JPEG 2000": ("jp2", "opj_compress -I -r 20 -i in.ppm -o {}", "opj_decompress -i {} -o out.ppm"),
        "DjVu, colour": ("djvu", "c44 in.ppm {}", "ddjvu -format=ppm {} out.ppm"),
        "DjVu, print": ("djvu", "cjb2 in.pbm {}", "ddjvu -format=pbm {} out.pbm"),
        "TIFF, LZW": ("tif", "ppm2tiff -c lzw:2 in.ppm {}", "tiffcp -c none {} out.tif"),
        "TIFF, fax": ("tif", "ppm2tiff -c g4 in.pbm {}", "tiffcp -c none {} out.tif"),
        "PNM": ("ppm", "cp in.ppm {}", "pamtopnm {} >out.ppm"),
        "TGA": ("tga", "pamtotga -rgb in.ppm >{}", "tgatoppm {} >out.ppm"),
    }
    for size in (COMIC, SCAN):
        for name, (extension, make, decode) in kinds.items():
            with tempfile.TemporaryDirectory() as scratch:
                art = library.art(size)
                art.save(Path(scratch, "in.ppm"))
                art.convert("L").point(lambda grey: 255 * (grey > 128), "1").save(Path(scratch, "in.pbm"))
                Path(scratch, "book").mkdir()
                file = f"book/1.{extension}"
                milliseconds(make.format(file), scratch)
                page = f"'{RIFFLE}' page {file} 1 -o out.bmp --force"
                scripts = {
                    "own size ms": page,
                    "1000 px ms": f"{page} --size 1000",
                    "reference ms": decode.format(file),
                }
                runs = [{column: milliseconds(it, scratch) for column, it in scripts.items()} for _ in range(3)]
                yield f"{name}, {size[0]}x{size[1]}", medians(runs)


def words(screen: Screen) -> Iterator[tuple[str, Figures]]:
    def milliseconds(*command: Word) -> float:
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return 1000 * (time.perf_counter() - started)

    def page() -> list[bytes]:
        return [screen.row(share)[: 4 * 1400] for share in (0.2, 0.205, 0.21, 0.215)]

    def first_hit(book: Path) -> float:
        """From typing a letter until the page, left of the list, has changed."""
        with used_home(screen, PLAIN) as home, screen.start([*PLAIN, "--page", "250", book], home):
            time.sleep(2)
            screen.send(X.KeyPress, screen.code("Control_L"))
            screen.press("f")
            screen.send(X.KeyRelease, screen.code("Control_L"))
            time.sleep(1)
            before = page()
            return screen.ms_until(lambda: page() != before, screen.press("e"))

    book = library.vector_pdf(500)
    commands: dict[str, list[Word]] = {
        "riffle text": [RIFFLE, "text", book],
        "riffle find": [RIFFLE, "find", book, "e"],
        "pdftotext": ["pdftotext", book, "-"],
    }
    for name, command in commands.items():
        yield name, {"ms": median(milliseconds(*command) for _ in range(5))}
    yield "Key until hits are marked on the open page", {"ms": median(first_hit(book) for _ in range(3))}


def panels(screen: Screen) -> Iterator[tuple[str, Figures]]:
    for name, book in {"comic": folder(40, COMIC), "scan": folder(14, SCAN)}.items():
        with used_home(screen, PLAIN) as home, screen.start([RIFFLE, "--layout", "panels", book], home):
            glides = []
            for _ in range(3):
                time.sleep(3)
                pressed = screen.press("space")
                changes = screen.changes([0.3], 0.3)
                glides.append({"frames a second": frames_a_second(changes), "sharp ms": 1000 * (changes[-1] - pressed)})
            yield name, medians(glides)


def collections(screen: Screen) -> Iterator[tuple[str, Figures]]:
    grid = (0.3, 0.55, 0.8)

    def browse(home: Path, book: Path) -> Figures:
        # A cover under the pointer would sparkle.
        screen.send(X.MotionNotify, x=90, y=600)
        with screen.start([RIFFLE], home) as (process, started):
            screen.ms_until(lambda: any(screen.row(0.5)[::4]), started)
            figures = {"launch ms": 1000 * (screen.changes(grid, 0.4)[-1] - started)}
            time.sleep(4)
            pressed = [screen.changes(grid, 0.4, once(screen, key))[:2] for key in ("k", "e", "Escape") * 2]
            figures["search ms"] = 1000 * median(times[1] - times[0] for times in pressed if len(times) == 2)
            screen.send(X.MotionNotify, x=90, y=103)
            screen.send(X.ButtonPress, 1)
            screen.send(X.ButtonRelease, 1)
            screen.send(X.MotionNotify, x=1000, y=600)
            time.sleep(1)
            ticks = iter(range(1500))

            def roll() -> None:
                if next(ticks, 1) % 60 == 0:
                    screen.send(X.ButtonPress, 5)
                    screen.send(X.ButtonRelease, 5)

            figures["scroll fps"] = frames_a_second(screen.changes([0.55], 0.4, roll))
            figures["peak MiB"] = usage(process)[1]
        with screen.start([*PLAIN, "--page", "1", book], home) as (_, started):
            figures["open a book ms"] = until_page(screen, 0, started)
            return figures | {"turn ms": turns(screen, "Right", range(1, 6))}

    for count in (500, 50_000):
        books = library.collection(count)
        with used_home(screen, PLAIN) as home:
            started = time.perf_counter()
            add: list[Word] = [RIFFLE, "library", "add", books]
            subprocess.run(add, env=screen.environment(home), check=True, capture_output=True)
            added = {"add s": time.perf_counter() - started}
            yield f"{count:,} books", added | medians([browse(home, min(books.glob("*/*"))) for _ in range(3)])


def main() -> None:
    parts = {
        part.__name__: part
        for part in (rivals, kinds, growth, features, commands, decoders, words, panels, collections)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="+", choices=parts)
    with Screen() as screen:
        for name in parser.parse_args().part:
            table(name, parts[name](screen))


if __name__ == "__main__":
    main()
