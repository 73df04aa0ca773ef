//! A PDF's objects, written as they come, so that no more than one page is in memory.

use std::fmt::{self, Display};
use std::io::{self, Write};

/// Refers to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id(usize);

impl Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} 0 R", self.0)
    }
}

/// Any text as a string of PDF's, in which nothing has to be escaped.
pub fn text(text: &str) -> String {
    format!("<FEFF{}>", hex::encode_upper(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()))
}

/// Numbers have no exponent in PDF.
pub fn numbers(numbers: impl IntoIterator<Item = f32>) -> String {
    let short = |number: f32| (f64::from(number) * 1e4).round() / 1e4 + 0.0;
    numbers.into_iter().map(|number| short(number).to_string()).collect::<Vec<_>>().join(" ")
}

pub fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}

/// A PDF that is being written.
pub struct File<W> {
    output: W,
    length: usize,
    offsets: Vec<usize>,
}

impl<W: Write> File<W> {
    pub fn start(output: W) -> io::Result<Self> {
        let mut file = Self { output, length: 0, offsets: Vec::new() };
        file.put(&[b"%PDF-1.7\n%\xE2\xE3\xCF\xD3\n"])?;
        Ok(file)
    }

    fn put(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        self.length += parts.iter().map(|part| part.len()).sum::<usize>();
        parts.iter().try_for_each(|part| self.output.write_all(part))
    }

    /// For an object that has to be referred to before it can be written.
    pub fn reserve(&mut self) -> Id {
        self.offsets.push(0);
        Id(self.offsets.len())
    }

    /// Writes a dictionary of these entries.
    pub fn set(&mut self, id: Id, entries: &str) -> io::Result<Id> {
        self.offsets[id.0 - 1] = self.length;
        self.put(&[format!("{} 0 obj\n<<{entries}>>\nendobj\n", id.0).as_bytes()]).map(|()| id)
    }

    pub fn add(&mut self, entries: &str) -> io::Result<Id> {
        let id = self.reserve();
        self.set(id, entries)
    }

    pub fn add_stream(&mut self, entries: &str, data: &[u8]) -> io::Result<Id> {
        self.offsets.push(self.length);
        let id = Id(self.offsets.len());
        let start = format!("{} 0 obj\n<<{entries}/Length {}>>\nstream\n", id.0, data.len());
        self.put(&[start.as_bytes(), data, b"\nendstream\nendobj\n"]).map(|()| id)
    }

    pub fn finish(mut self, catalogue: Id, information: Id) -> io::Result<()> {
        if self.length >= 10_000_000_000 {
            return Err(io::Error::other("a PDF holds at most 10 GB; pack a part of the book, or give --max-size"));
        }
        let count = self.offsets.len() + 1;
        let places: String = self.offsets.iter().map(|offset| format!("{offset:010} 00000 n \n")).collect();
        let trailer = format!(
            "trailer\n<</Size {count}/Root {catalogue}/Info {information}>>\nstartxref\n{}\n%%EOF\n",
            self.length
        );
        self.put(&[format!("xref\n0 {count}\n0000000000 65535 f \n{places}{trailer}").as_bytes()])?;
        self.output.flush()
    }
}
