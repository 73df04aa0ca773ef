"""Measures the web flip-book in Chromium: its player's size, its first page against StPageFlip's, and its memory.

Usage: web.py RIFFLE PAGE_FLIP_JS PICTURE...

PAGE_FLIP_JS is dist/js/page-flip.browser.js of the npm package page-flip. The pictures are repeated to make the books.
"""

import contextlib
import gzip
import itertools
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

RUNS = 3
# Lighthouse's mobile link: 1.6 Mbit/s, and 150 ms for a round trip.
LINK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 94_000}
SCREENS = {"desk": (1280, 800, 1), "phone": (390, 844, 3)}
# Each records when the first page's picture is put on the screen.
WATCH = """
const drawImage = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (image, ...rest) {
  if (/[/]001/.test(image.src) && image.complete) window.shownMs ??= performance.now();
  drawImage.call(this, image, ...rest);
};
(function watch() {
  if (document.querySelector(".half img")?.complete) window.shownMs ??= performance.now();
  else requestAnimationFrame(watch);
})();
"""
RIVAL = """<!doctype html><meta name="viewport" content="width=device-width"><div id="book"></div>
<script src="page-flip.js"></script><script>
const settings = {width: 550, height: 780, size: "stretch", minWidth: 315, maxWidth: 1000, showCover: true};
new St.PageFlip(document.getElementById("book"), settings).loadFromImages(PICTURES);
</script>"""


class Browser:
    """Headless Chromium with one tab, driven through its debugging pipe."""

    def __init__(self, profile: str, screen: tuple[int, int, int]) -> None:
        flags = "--headless --no-sandbox --enable-unsafe-swiftshader --disable-background-networking"
        script = f'exec chromium {flags} --remote-debugging-pipe --user-data-dir="$0" 3<&0 4>&1 >/dev/null 2>&1'
        self.process = subprocess.Popen(["sh", "-c", script, profile], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ids = itertools.count(1)
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        width, height, scale = screen
        self.call("Page.enable")
        self.call(
            "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=scale, mobile=scale > 1
        )

    def call(self, method: str, **parameters: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        request = {"id": next(self.ids), "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            message = bytearray()
            while (byte := self.process.stdout.read(1)) not in (b"\0", b""):
                message += byte
            reply = json.loads(message)
            if reply.get("id") == request["id"]:
                return reply["result"]

    def evaluate(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        return reply["result"].get("value")

    def wait_for(self, expression: str) -> Any:
        deadline = time.monotonic() + 120
        while not (value := self.evaluate(expression)):
            assert time.monotonic() < deadline, expression
            time.sleep(0.02)
        return value

    def memory_mib(self) -> float:
        """The proportional set size of the browser and all of its processes."""
        total = 0
        waiting = [str(self.process.pid)]
        while waiting:
            folder = Path("/proc", waiting.pop())
            with contextlib.suppress(OSError):
                total += int(re.findall(r"Pss: +(\d+)", (folder / "smaps_rollup").read_text())[0])
                for children in folder.glob("task/*/children"):
                    waiting += children.read_text().split()
        return total / 1024


@contextlib.contextmanager
def browser(screen: tuple[int, int, int]) -> Iterator[Browser]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        opened = Browser(profile, screen)
        try:
            yield opened
        finally:
            opened.process.terminate()
            opened.process.wait()


class QuietHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, format: str, *arguments: Any) -> None:
        pass

    def handle(self) -> None:
        # The browser is closed while it is still loading.
        with contextlib.suppress(ConnectionError):
            super().handle()


def pack(riffle: str, pictures: list[Path], count: int, output: str) -> None:
    with tempfile.TemporaryDirectory() as book:
        for number, picture in zip(range(1, count + 1), itertools.cycle(pictures)):
            shutil.copy(picture, Path(book, f"{number:03}{picture.suffix}"))
        subprocess.run([riffle, "pack", book, "-o", output], check=True)


def first_page_s(address: str, screen: tuple[int, int, int]) -> float:
    with browser(screen) as tab:
        tab.call("Network.enable")
        tab.call("Network.emulateNetworkConditions", **LINK)
        tab.call("Page.addScriptToEvaluateOnNewDocument", source=WATCH)
        tab.call("Page.navigate", url=address)
        return float(tab.wait_for("window.shownMs")) / 1000


def memory_while_reading(address: str) -> list[int]:
    """In MiB, after each hundred pages."""
    readings = []
    with browser(SCREENS["desk"]) as tab:
        tab.call("Page.navigate", url=address)
        for turn in range(1, 251):
            tab.wait_for("document.querySelector('#stage:not([data-loading]) img') !== null")
            tab.call("Input.dispatchKeyEvent", type="keyDown", key="PageDown")
            if turn % 50 == 0:
                readings.append(round(tab.memory_mib()))
    return readings


def main(riffle: str, page_flip: str, pictures: list[Path], folder: Path) -> None:
    site = folder / "site"
    pack(riffle, pictures, 200, f"{site}/")
    index = (site / "index.html").read_text()
    player = re.sub(r'<script type="application/json".*|<img .*', "", index) + (site / "paper.js").read_text()
    print(f"player: {len(gzip.compress(player.encode())) / 1000:.1f} KB gzipped")

    # StPageFlip gets the very files that Riffle chooses on that screen.
    shutil.copy(page_flip, site / "page-flip.js")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(folder)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    host = f"http://127.0.0.1:{server.server_port}"
    choices = [[choice.split()[0] for choice in it.split(", ")] for it in re.findall('srcset="(.*?)"', index)]
    for name, screen in SCREENS.items():
        with browser(screen) as tab:
            tab.call("Page.navigate", url=f"{host}/site/")
            size = choices[0].index(tab.wait_for("document.querySelector('.half img')?.getAttribute('src')"))
        files = [sizes[min(size, len(sizes) - 1)] for sizes in choices]
        (site / "rival.html").write_text(RIVAL.replace("PICTURES", json.dumps(files)))
        for player, page in {"Riffle": "index.html", "StPageFlip": "rival.html"}.items():
            median = statistics.median(first_page_s(f"{host}/site/{page}", screen) for _ in range(RUNS))
            print(f"first page, {name}, {player}: {median:.2f} s", flush=True)

    pack(riffle, pictures, 500, f"{folder}/long/")
    print("MiB after each 100 pages of a site:", memory_while_reading(f"{host}/long/"), flush=True)
    pack(riffle, pictures, 500, f"{folder}/long.html")
    print("MiB after each 100 pages of one file:", memory_while_reading((folder / "long.html").as_uri()))


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], [Path(name) for name in sys.argv[3:]], Path(scratch))
