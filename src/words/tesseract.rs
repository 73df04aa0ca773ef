//! Running Tesseract. A page goes to it and its words come back through pipes, so neither touches the disk.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use glam::Vec2;

use crate::geometry::fit;
use crate::picture::{PageImage, Request};
use crate::work::{self, Cancel, Cancelled};

const PROGRAM: &str = "tesseract";
/// A page is reduced to about A4 at 400 dpi, beyond which recognition only gets slower.
const MOST_PIXELS: f32 = 16e6;
/// Tesseract counts pixels in 15 bits.
const LONGEST_PX: f32 = 32_000.0;
const CANCEL_POLL: Duration = Duration::from_millis(50);
/// Languages by their BCP 47 tags, and what Tesseract calls them.
const LANGUAGES: &str = "af:afr ar:ara be:bel bg:bul bn:ben ca:cat cs:ces cy:cym da:dan de:deu el:ell en:eng eo:epo es:spa \
    et:est eu:eus fa:fas fi:fin fr:fra ga:gle gl:glg he:heb hi:hin hr:hrv hu:hun hy:hye id:ind is:isl it:ita ja:jpn ka:kat \
    ko:kor la:lat lt:lit lv:lav mk:mkd ms:msa nb:nor nl:nld nn:nor no:nor pl:pol pt:por ro:ron ru:rus sk:slk sl:slv sq:sqi \
    sr:srp sv:swe sw:swa ta:tam te:tel th:tha tl:fil tr:tur uk:ukr ur:urd vi:vie yi:yid zh:chi_sim";

/// Why Tesseract gave no words.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "recognising text needs the program Tesseract, which is not installed. Get it with `sudo apt install tesseract-ocr` \
         on Debian or Ubuntu, `brew install tesseract` on macOS, or `winget install tesseract-ocr.tesseract` on Windows"
    )]
    NotInstalled,
    #[error(
        "Tesseract has no data for this book's language, {tag}. On Debian or Ubuntu, get it with `sudo apt install \
         tesseract-ocr-{}`, or correct the language in the book's details", code.replace('_', "-")
    )]
    NoLanguage { tag: String, code: String },
    #[error("Tesseract failed: {0}")]
    Failed(String),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::NotInstalled } else { Self::Failed(error.to_string()) }
    }
}

/// The installed program, and the language to run it in.
pub struct Tesseract {
    language: String,
}

fn code_of(tag: &str) -> &str {
    let primary = tag.split('-').next().unwrap_or(tag);
    let known = LANGUAGES.split_whitespace().filter_map(|pair| pair.split_once(':')).find(|(it, _)| *it == primary);
    match known.map_or(primary, |(_, code)| code) {
        "chi_sim" if tag.split('-').any(|part| ["Hant", "TW", "HK", "MO"].contains(&part)) => "chi_tra",
        code => code,
    }
}

impl Tesseract {
    /// A book that gives no language is taken to be in English, or in the only language that Tesseract has.
    pub fn find(tag: &str) -> Result<Self, Error> {
        let listed = Command::new(PROGRAM).arg("--list-langs").stdin(Stdio::null()).output()?;
        let listed = String::from_utf8_lossy(&listed.stdout).into_owned();
        let installed: Vec<_> = listed.lines().skip(1).map(str::trim).filter(|code| *code != "osd").collect();
        let (tag, code) = match (tag, &installed[..]) {
            ("", [only]) => (tag, *only),
            ("", _) => ("en", "eng"),
            _ => (tag, code_of(tag)),
        };
        let vertical = format!("{code}_vert");
        let usable: Vec<_> = [code, &vertical].into_iter().filter(|code| installed.contains(code)).collect();
        if usable.is_empty() {
            return Err(Error::NoLanguage { tag: tag.into(), code: code.into() });
        }
        Ok(Self { language: usable.join("+") })
    }

    pub fn language(&self) -> &str {
        &self.language
    }

    /// A page's words as hOCR, or `None` if the page cannot be drawn.
    pub fn run(&self, image: &dyn PageImage, cancel: &Cancel) -> Result<Option<Vec<u8>>, Error> {
        // The program inherits this thread's priority.
        work::yield_to_the_window();
        let own = image.header().size.as_vec2();
        let scale = (MOST_PIXELS / own.element_product()).sqrt().min(1.0);
        let size = fit(own, (own * scale).min(Vec2::splat(LONGEST_PX))).as_uvec2();
        let drawn = image.draw(&Request { cancel: cancel.clone(), ..Request::whole(size) });
        cancel.check()?;
        let Ok(picture) = drawn else { return Ok(None) };
        let grey = image::DynamicImage::from(picture.pixels).into_luma8();
        let file = [format!("P5\n{} {}\n255\n", size.x, size.y).as_bytes(), &grey].concat();
        drop(grey);

        let mut command = Command::new(PROGRAM);
        command.args(["stdin", "stdout", "-l", &self.language, "-c", "tessedit_create_hocr=1"]);
        // One page for each core is quicker than several cores for one page.
        command.env("OMP_THREAD_LIMIT", "1");
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        run_with_input(child, &file, cancel).map(Some)
    }
}

/// Gives the program its input and returns its output. It is killed on a cancel.
fn run_with_input(mut child: Child, input: &[u8], cancel: &Cancel) -> Result<Vec<u8>, Error> {
    fn read_all(pipe: Option<impl Read>) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        bytes
    }
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    thread::scope(|scope| {
        let (sender, outputs) = mpsc::channel();
        scope.spawn(move || stdin.map(|mut pipe| pipe.write_all(input)));
        scope.spawn(move || sender.send(read_all(stdout)));
        let complaints = scope.spawn(move || read_all(stderr));
        let output = loop {
            match outputs.recv_timeout(CANCEL_POLL) {
                Err(mpsc::RecvTimeoutError::Timeout) if cancel.is_cancelled() => drop(child.kill()),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                output => break output.unwrap_or_default(),
            }
        };
        let status = child.wait()?;
        cancel.check()?;
        if status.success() {
            return Ok(output);
        }
        let complaints = complaints.join().unwrap_or_default();
        Err(Error::Failed(String::from_utf8_lossy(&complaints).lines().last().map_or(status.to_string(), String::from)))
    })
}
