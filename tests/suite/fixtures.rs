//! Books made for the tests, and the program run on them.

use std::ffi::OsStr;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use riffle::book::ProblemKind;
use riffle::source::{self, OpenBook};
use serde_json::Value;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

pub type Files = Vec<(String, Vec<u8>)>;

/// The colour of the page at this index: vivid, and unlike its neighbours'.
pub fn colour(index: usize) -> [u8; 3] {
    let mut channels = [230, 30 + (index * 53 % 140) as u8, 20 + (index * 29 % 60) as u8];
    channels.rotate_left(index % 3);
    channels
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn flat(index: usize, width: u32, height: u32) -> Vec<u8> {
    encode(RgbImage::from_pixel(width, height, Rgb(colour(index))), ImageFormat::Png)
}

pub fn named(names: &[&str]) -> Files {
    names.iter().enumerate().map(|(index, name)| (name.to_string(), flat(index, 70, 100))).collect()
}

/// `1.png` and so on.
pub fn numbered(count: usize) -> Files {
    (0..count).map(|index| (format!("{}.png", index + 1), flat(index, 70, 100))).collect()
}

/// A TIFF whose pages are 40 pixels square, with every sample 9.
pub fn tiff_of(pages: usize) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    for _ in 0..pages {
        encoder.write_image::<tiff::encoder::colortype::Gray8>(40, 40, &[9; 1600]).unwrap();
    }
    file.into_inner()
}

pub fn text(name: &str, contents: &str) -> (String, Vec<u8>) {
    (name.into(), contents.into())
}

pub fn zip_with(files: &Files, options: zip::write::FileOptions<'_, '_, ()>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, options).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn stored() -> SimpleFileOptions {
    SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Stored)
}

pub fn zip(files: &Files) -> Vec<u8> {
    zip_with(files, SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated))
}

pub fn locked_zip(files: &Files, password: &str) -> Vec<u8> {
    zip_with(files, stored().with_aes_encryption(zip::AesMode::Aes256, password))
}

/// A PDF of these objects, numbered from 1, of which the first is the catalogue.
pub fn pdf(objects: &[Vec<u8>]) -> Vec<u8> {
    let mut file = b"%PDF-1.7\n".to_vec();
    let mut table = String::from("0000000000 65535 f \n");
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{} 0 obj\n", index + 1).as_bytes(), object, b"\nendobj\n"].concat());
    }
    let size = objects.len() + 1;
    let start = file.len();
    file.extend(
        format!("xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF").bytes(),
    );
    file
}

pub fn pdf_stream(keys: &str, data: &[u8]) -> Vec<u8> {
    [format!("<<{keys}/Length {}>>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
}

/// Two pages of 72 by 144 points: a JPEG, and a drawing whose left half is black. The second starts a chapter.
pub fn scan_and_drawing(jpeg: &[u8], [width, height]: [u32; 2]) -> Vec<u8> {
    let image = format!(
        "/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode"
    );
    pdf(&[
        "<</Type/Catalog/Pages 2 0 R/Outlines<</First 8 0 R>>/ViewerPreferences<</Direction/R2L>>>>".into(),
        "<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2/MediaBox[0 0 72 144]>>".into(),
        "<</Type/Page/Parent 2 0 R/Contents 5 0 R/Resources<</XObject<</Scan 7 0 R>>>>>>".into(),
        "<</Type/Page/Parent 2 0 R/Contents 6 0 R>>".into(),
        pdf_stream("", b"q 72 0 0 144 0 0 cm /Scan Do Q"),
        pdf_stream("", b"0 0 36 144 re f"),
        pdf_stream(&image, jpeg),
        // It names itself as the next entry.
        "<</Title<FEFF00C9006C0061006E>/Dest[4 0 R/Fit]/Next 8 0 R>>".into(),
    ])
}

/// A folder that is removed when this is dropped.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("riffle-test").tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn file(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn folder(&self, name: &str, files: &Files) -> PathBuf {
        fs::create_dir_all(self.path(name)).unwrap();
        for (file, bytes) in files.iter() {
            self.file(Path::new(name).join(file), bytes);
        }
        self.path(name)
    }

    /// Runs another program here, for a file that no library of Riffle's can write.
    pub fn tool(&self, words: &str) {
        let mut words = words.split(' ');
        let done = Command::new(words.next().unwrap()).args(words).current_dir(self.path("")).output();
        assert!(done.expect("a tool that tests/run.sh installs").status.success());
    }

    pub fn home(&self) -> riffle::library::Folders {
        riffle::library::Folders {
            config: self.path("home/config"),
            data: self.path("home/data"),
            cache: self.path("home/cache"),
        }
    }
}

pub fn open(path: &Path) -> OpenBook {
    source::open(path, &source::Options::default()).unwrap().into_book().unwrap()
}

pub fn names(volume: &OpenBook) -> Vec<String> {
    volume.book.shown().map(|page| page.name.to_string()).collect()
}

/// Each of the book's problems so far, as its kind and its file.
pub fn problems(book: &OpenBook) -> Vec<(ProblemKind, String)> {
    book.problems.of(&book.book).into_iter().map(|problem| (problem.kind, problem.file.to_string())).collect()
}

pub fn chapters(volume: &OpenBook) -> Vec<(usize, usize, &str)> {
    volume.book.chapters().into_iter().map(|(page, heading)| (page.0, heading.depth, heading.title.as_str())).collect()
}

/// The page at this index, at its own size.
pub fn pixels(volume: &OpenBook, index: usize) -> Result<RgbImage, source::Error> {
    let picture = riffle::export::picture(volume, volume.book.shown().nth(index).unwrap().id, None)?;
    Ok(DynamicImage::from(picture.pixels).into_rgb8())
}

pub fn is_near(got: &[u8], wanted: [u8; 3], tolerance: u8) -> bool {
    got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= tolerance)
}

pub struct Outcome {
    pub status: i32,
    pub output: Vec<u8>,
    pub errors: String,
}

/// The program, with no display and no home.
pub fn program(arguments: &[&dyn AsRef<OsStr>]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_riffle"));
    command.env_clear().args(arguments.iter().map(|argument| argument.as_ref()));
    command
}

pub fn finish(command: &mut Command) -> Outcome {
    let done = command.output().unwrap();
    let errors = String::from_utf8_lossy(&done.stderr).into_owned();
    assert!(!errors.contains("panicked"), "{errors}");
    Outcome { status: done.status.code().expect("an exit, not a signal"), output: done.stdout, errors }
}

pub fn run(arguments: &[&dyn AsRef<OsStr>]) -> Outcome {
    finish(&mut program(arguments))
}

impl Outcome {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.errors);
        self
    }

    #[track_caller]
    pub fn failed_with(self, words: &[&str]) {
        assert_eq!(self.status, 1, "{}", self.errors);
        assert!(words.iter().all(|word| self.errors.contains(word)), "{words:?} are not all in {:?}", self.errors);
    }
}

pub fn manifest_of(book: &Path) -> Value {
    serde_json::from_slice(&run(&[&"manifest", &book]).succeeded().output).unwrap()
}

pub fn json_in(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

pub fn hrefs(manifest: &Value) -> Vec<&str> {
    manifest["readingOrder"].as_array().unwrap().iter().map(|link| link["href"].as_str().unwrap()).collect()
}

/// Every record in a data folder's library, by path, read without Riffle's help.
pub fn records_in(data: &Path) -> Vec<Value> {
    let connection = rusqlite::Connection::open(data.join("library.sqlite")).unwrap();
    let mut statement = connection.prepare("SELECT record FROM records ORDER BY path").unwrap();
    let texts = statement.query_map([], |row| row.get::<_, String>(0)).unwrap();
    texts.map(|text| serde_json::from_str(&text.unwrap()).unwrap()).collect()
}

/// One name for each kind of package.
pub const PACKAGES: [&str; 5] = ["book.cbz", "book.pdf", "book.epub", "book.html", "site/"];

/// Pages of noise, which no format makes small.
pub fn noisy(count: usize) -> Files {
    let mut luck = fastrand::Rng::with_seed(1);
    let mut page = || encode(RgbImage::from_fn(140, 200, |_, _| Rgb([luck.u8(..); 3])), ImageFormat::Png);
    (0..count).map(|index| (format!("{}.png", index + 1), page())).collect()
}

/// All that a file or a folder holds.
pub fn contents_of(path: &Path) -> Vec<Vec<u8>> {
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| fs::read(entry.path()).unwrap()).collect()
}

/// The files in a folder that have this extension.
pub fn files_with(extension: &str, folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension() == Some(extension.as_ref())).collect()
}

/// Fails for a database in a data folder that is not sound, or that Riffle had to set aside.
#[track_caller]
pub fn assert_databases_are_sound(data: &Path) {
    for path in files_with("sqlite", data) {
        let connection = rusqlite::Connection::open(&path).unwrap();
        let verdict: String = connection.pragma_query_value(None, "integrity_check", |row| row.get(0)).unwrap();
        assert!(verdict == "ok" && !path.to_string_lossy().contains("damaged"), "{}: {verdict}", path.display());
    }
}

impl Scratch {
    /// The program, with `home` for its home.
    pub fn at_home(&self, arguments: &[&dyn AsRef<OsStr>]) -> Command {
        let mut command = program(arguments);
        command.env("HOME", self.path("home")).env("PATH", self.path("bin"));
        command
    }

    /// Where that program keeps its data.
    pub fn data(&self) -> PathBuf {
        self.path("home/.local/share/riffle")
    }

    /// Gives that program a Tesseract which at once finds so many words on any page.
    pub fn install_quick_tesseract(&self, words: usize) {
        use std::os::unix::fs::PermissionsExt;
        let words = "<span class='ocrx_word' title='bbox 1 1 8 8'>heron</span>".repeat(words);
        let hocr = self
            .file("bin/page.hocr", format!("<html><div class='ocr_page' title='bbox 0 0 9 9'>{words}</div></html>"));
        let script = format!(
            "#!/bin/sh\n[ $1 = stdin ] || {{ printf 'Languages\\neng\\n'; exit; }}\n/bin/cat >/dev/null\n/bin/cat {}\n",
            hocr.display()
        );
        fs::set_permissions(self.file("bin/tesseract", script), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// A book whose every page has one corrected panel, the top left quarter.
    pub fn corrected_book(&self, name: &str, pages: usize) -> PathBuf {
        let pages = numbered(pages);
        let link = |(name, _): &(String, _)| serde_json::json!({"href": name});
        let panel = |(name, _): &(String, _)| serde_json::json!({"imgref": format!("{name}#xywh=percent:0,0,50,50")});
        let manifest = serde_json::json!({
            "links": [{"href": "manifest.panels.json", "type": "application/guided-navigation+json"}],
            "readingOrder": pages.iter().map(link).collect::<Value>(),
        });
        let panels = serde_json::json!({"guided": pages.iter().map(panel).collect::<Value>()});
        let documents =
            vec![text("manifest.json", &manifest.to_string()), text("manifest.panels.json", &panels.to_string())];
        self.folder(name, &[pages, documents].concat())
    }
}
