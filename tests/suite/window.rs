//! The real program in a real window, on a display of its own.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::fixtures::{Scratch, colour, finish, numbered, program};

const WIDTH: usize = 1280;
const HEIGHT: usize = 900;

/// Killed when dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

pub struct Display {
    name: String,
    screen: PathBuf,
    _server: Process,
}

impl Display {
    pub fn start(scratch: &Scratch) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-noreset",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("{WIDTH}x{HEIGHT}x24"),
            "-fbdir",
        ])
        .arg(scratch.path(""));
        let mut server = Process(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), screen: scratch.path("Xvfb_screen0"), _server: server }
    }

    pub fn riffle(&self, scratch: &Scratch, arguments: &[&dyn AsRef<std::ffi::OsStr>]) -> Command {
        let mut command = program(arguments);
        command.env("DISPLAY", &self.name).env("HOME", scratch.path("home")).env("XDG_RUNTIME_DIR", scratch.path(""));
        command
    }

    pub fn xdotool(&self, words: &str) {
        assert!(
            Command::new("xdotool")
                .env("DISPLAY", &self.name)
                .args(words.split(' '))
                .status()
                .expect("xdotool")
                .success()
        );
    }

    /// Waits until this pixel shows this page, in any light.
    #[track_caller]
    pub fn wait_for(&self, (x, y): (usize, usize), page: usize) {
        let deadline = Instant::now() + Duration::from_secs(30);
        let wanted = glam::U8Vec3::from(colour(page)).as_vec3();
        loop {
            let file = std::fs::read(&self.screen).unwrap();
            let pixel = &file[file.len() - 4 * (WIDTH * (HEIGHT - y) - x)..];
            let seen = glam::U8Vec3::new(pixel[2], pixel[1], pixel[0]).as_vec3();
            if seen.angle_between(wanted) < 0.12 {
                return;
            }
            assert!(Instant::now() < deadline, "({x}, {y}) shows {seen}, not page {page}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

#[test]
fn a_real_drag_turns_a_leaf_and_the_place_survives_a_kill() {
    let scratch = Scratch::new();
    let display = Display::start(&scratch);
    let book = scratch.folder("book", &numbered(8));
    let riffle = Process(display.riffle(&scratch, &[&book, &"--page", &"2"]).spawn().unwrap());
    display.wait_for((1100, 400), 2);
    display.xdotool("mousemove 1140 400 sleep 0.1 mousedown 1 mousemove 900 400 sleep 0.1 mousemove 300 400");
    display.wait_for((1100, 400), 4);
    display.wait_for((450, 400), 3);
    display.wait_for((150, 400), 1);
    display.xdotool("mouseup 1");
    display.wait_for((150, 400), 3);
    std::thread::sleep(Duration::from_secs(1));
    drop(riffle);

    let _riffle = Process(display.riffle(&scratch, &[&book, &"--rtl"]).spawn().unwrap());
    display.wait_for((150, 400), 4);
}

#[test]
fn no_display_and_no_driver_name_the_cause_and_the_cure() {
    let scratch = Scratch::new();
    finish(&mut program(&[])).failed_with(&["no display", "DISPLAY"]);
    let display = Display::start(&scratch);
    let mut riffle = display.riffle(&scratch, &[]);
    finish(riffle.env("VK_ICD_FILENAMES", "/none").env("__EGL_VENDOR_LIBRARY_FILENAMES", "/none"))
        .failed_with(&["no graphics driver", "Install"]);
}

#[test]
fn a_lost_device_brings_a_new_window_at_the_same_place_with_the_unsaved_arrangement() {
    let scratch = Scratch::new();
    scratch.file("driver.c", include_str!("lossy_driver.c"));
    scratch.tool("cc -Wall -Wextra -Werror -shared -fPIC driver.c -o driver.so");
    let driver = r#"{"file_format_version": "1.0.0", "ICD": {"library_path": "./driver.so", "api_version": "1.3.0"}}"#;
    let display = Display::start(&scratch);
    let book = scratch.folder("book", &numbered(8));
    let mut command = display.riffle(&scratch, &[&book, &"--page", &"2", &"--rtl", &"--no-animation"]);
    command.env("VK_ICD_FILENAMES", scratch.file("driver.json", driver)).env("LOSE_WHEN", scratch.path("lose"));
    let _riffle = Process(command.stderr(Stdio::null()).spawn().unwrap());
    display.wait_for((150, 400), 2);
    display.xdotool("mousemove 300 400 click 1");
    display.wait_for((150, 400), 4);
    // This hides the fourth page, so the fifth and sixth lie open.
    display.xdotool("search --name book.*Riffle windowfocus key --delay 200 a h Escape");
    display.wait_for((150, 400), 5);
    scratch.file("lose", "");
    display.xdotool("mousemove 310 400");
    // The new window is without the flag, so the same two pages change sides.
    display.wait_for((150, 400), 4);
    display.wait_for((1100, 400), 5);
    assert!(!book.join("manifest.json").exists());
}

#[test]
fn each_notch_of_a_wheel_that_is_buttons_turns_once_however_quickly_they_come() {
    let scratch = Scratch::new();
    let display = Display::start(&scratch);
    let book = scratch.folder("book", &numbered(12));
    let _riffle =
        Process(display.riffle(&scratch, &[&book, &"--layout", &"single", &"--no-animation"]).spawn().unwrap());
    display.wait_for((640, 400), 0);
    display.xdotool("mousemove 600 400 sleep 0.3 click --repeat 5 --delay 5 5 sleep 0.5");
    display.wait_for((640, 400), 5);
    display.xdotool("mousedown 4 sleep 0.2 mouseup 4 sleep 0.5");
    display.wait_for((640, 400), 4);
}

#[test]
fn a_turn_just_before_sigterm_is_kept_and_unsaved_arranging_outlives_a_kill() {
    let scratch = Scratch::new();
    let display = Display::start(&scratch);
    let book = scratch.folder("book", &numbered(8));
    let start = || Process(display.riffle(&scratch, &[&book, &"--no-animation"]).spawn().unwrap());
    let press =
        |keys: &str| display.xdotool(&format!("search --sync --name book.*Riffle windowfocus key --delay 200 {keys}"));
    let mut riffle = start();
    display.wait_for((800, 400), 0);
    press("Right key --delay 0 Right");
    // SAFETY: the process is this test's own child, and has not been waited for.
    unsafe { libc::kill(riffle.0.id() as i32, libc::SIGTERM) };
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&riffle.0.wait().unwrap()), Some(libc::SIGTERM));

    let riffle = start();
    display.wait_for((150, 400), 3);
    press("a h Escape sleep 1");
    display.wait_for((150, 400), 4);
    drop(riffle);

    let _riffle = start();
    // The question about the draft lies over the book as it is on disk.
    display.wait_for((150, 400), 3);
    press("Return");
    display.wait_for((150, 400), 4);
}
