"""A reader on a virtual display, driven by real keys and watched through the display's own memory."""

import mmap
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext.xtest import fake_input

Word = str | Path
Colour = tuple[int, int, int]
PATIENCE_S = 30
FILL_THE_SCREEN = (
    '<openbox_config xmlns="http://openbox.org/3.4/rc"><applications><application class="*">'
    "<maximized>true</maximized><decor>no</decor></application></applications></openbox_config>"
)


@contextmanager
def running(command: Sequence[Word], environment: dict[str, str] | None = None) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    )
    try:
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def usage(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """Processor seconds so far, finished children included, and the peak resident MiB."""
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()[11:15]
    status = dict(line.split(":", 1) for line in Path(f"/proc/{process.pid}/status").read_text().splitlines())
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), int(status["VmHWM"].split()[0]) / 1024


class Screen(ExitStack):
    def __init__(self, width: int = 1920, height: int = 1080) -> None:
        super().__init__()
        self.width, self.height = width, height
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        options = f"-displayfd 1 -nolisten tcp -nocursor -screen 0 {width}x{height}x24 -fbdir".split()
        server = self.enter_context(running(["Xvfb", *options, self.folder]))
        assert server.stdout
        self.name = f":{int(server.stdout.readline())}"
        self.display = Display(self.name)
        (self.folder / "openbox.xml").write_text(FILL_THE_SCREEN)
        manager: list[Word] = ["openbox", "--config-file", self.folder / "openbox.xml"]
        self.enter_context(running(manager, self.environment(self.folder)))
        with (self.folder / "Xvfb_screen0").open("rb") as file:
            self.memory = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        time.sleep(0.5)

    def environment(self, home: Path) -> dict[str, str]:
        places = {"HOME": home, "XDG_RUNTIME_DIR": home, "MESA_SHADER_CACHE_DIR": self.folder, "DISPLAY": self.name}
        return {name: str(value) for name, value in places.items()} | {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}

    @contextmanager
    def start(self, command: Sequence[Word], home: Path) -> Iterator[tuple[subprocess.Popen[bytes], float]]:
        """The process, and when it was started."""
        time.sleep(0.4)
        self.display.screen().root.change_attributes(background_pixel=0)
        self.display.screen().root.clear_area()
        self.display.sync()
        started = time.perf_counter()
        with running(command, self.environment(home)) as process:
            yield process, started

    def send(self, kind: int, detail: int = 0, x: int = 0, y: int = 0) -> float:
        sent = time.perf_counter()
        fake_input(self.display, kind, detail, x=x, y=y)
        self.display.flush()
        return sent

    def code(self, key: str) -> int:
        return int(self.display.keysym_to_keycode(XK.string_to_keysym(key)))

    def press(self, key: str) -> float:
        code = self.code(key)
        pressed = self.send(X.KeyPress, code)
        self.send(X.KeyRelease, code)
        return pressed

    def row(self, share: float) -> bytes:
        start = len(self.memory) - 4 * self.width * (self.height - int(share * self.height))
        return self.memory[start : start + 4 * self.width]

    def shows(self, colour: Colour) -> bool:
        """Whether a page with this colour at its heart lies open."""
        row = self.row(0.47)
        pixels = (row[4 * int(share * self.width) :][2::-1] for share in (0.36, 0.5, 0.64))
        return any(all(abs(seen - wanted) < 18 for seen, wanted in zip(it, colour, strict=True)) for it in pixels)

    def ms_until(self, has_happened: Callable[[], bool], since: float) -> float:
        while not has_happened():
            if time.perf_counter() - since > PATIENCE_S:
                raise TimeoutError("the screen never showed it")
            time.sleep(0.001)
        return 1000 * (time.perf_counter() - since)

    def changes(self, rows: Sequence[float], quiet_s: float, each_ms: Callable[[], object] = int) -> list[float]:
        """The times at which these rows changed, until they have been still for a while."""
        times, seen = [time.perf_counter()], [self.row(share) for share in rows]
        while time.perf_counter() - times[-1] < quiet_s:
            each_ms()
            time.sleep(0.001)
            if seen != (now := [self.row(share) for share in rows]):
                seen = now
                times.append(time.perf_counter())
        return times
