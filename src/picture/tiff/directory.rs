//! The tags of one image in a TIFF.

use std::io::{Read, Seek};

use gamut_ifd::{ByteOrder, IfdReader, RawIfd, ReadAt, StreamSource, Value};
use glam::UVec2;

use crate::picture::{Error, damaged};

/// The tags that Riffle reads, as the specification numbers them.
#[derive(Clone, Copy)]
pub enum Tag {
    NewSubfileType = 254,
    Width = 256,
    Height = 257,
    BitsPerSample = 258,
    Compression = 259,
    Photometric = 262,
    FillOrder = 266,
    StripOffsets = 273,
    Orientation = 274,
    SamplesPerPixel = 277,
    RowsPerStrip = 278,
    StripByteCounts = 279,
    XResolution = 282,
    YResolution = 283,
    PlanarConfiguration = 284,
    T4Options = 292,
    ResolutionUnit = 296,
    Predictor = 317,
    ColourMap = 320,
    TileWidth = 322,
    TileHeight = 323,
    TileOffsets = 324,
    TileByteCounts = 325,
    ExtraSamples = 338,
    SampleFormat = 339,
    JpegTables = 347,
    OldJpegOffset = 513,
    OldJpegLength = 514,
    OldJpegRestartInterval = 515,
    OldJpegQuantisationTables = 519,
    OldJpegDcTables = 520,
    OldJpegAcTables = 521,
    YCbCrSubsampling = 530,
    ReferenceBlackWhite = 532,
    IccProfile = 34675,
}

/// An open TIFF, at one of its images. A tag that cannot be read counts as absent.
pub struct Directory<R> {
    reader: IfdReader<StreamSource<R>>,
    tags: RawIfd,
    file_bytes: u64,
}

fn cut_short<E>(_: E) -> Error {
    damaged("its directory is cut short or damaged")
}

impl<R: Read + Seek> Directory<R> {
    /// The directory at this offset, or the file's first.
    pub fn open(file: R, offset: Option<u64>) -> Result<Self, Error> {
        let mut reader = IfdReader::open(StreamSource::new(file)).map_err(cut_short)?;
        let tags = reader.read_ifd(offset.unwrap_or(reader.first_ifd_offset())).map_err(cut_short)?;
        let file_bytes = reader.source_mut().len().map_err(cut_short)?;
        Ok(Self { reader, tags, file_bytes })
    }

    /// Goes to the file's next image, and returns whether there is one.
    pub fn advance(&mut self) -> Result<bool, Error> {
        if self.tags.next != 0 {
            self.tags = self.reader.read_ifd(self.tags.next).map_err(cut_short)?;
            return Ok(true);
        }
        // A directory whose end was wiped looks like the last one, but every sound entry has a type.
        if self.tags.entries.last().is_none_or(|entry| entry.type_code == 0) {
            return Err(damaged("a directory is partly zeroed"));
        }
        Ok(false)
    }

    pub fn offset(&self) -> u64 {
        self.tags.offset
    }

    pub fn is_big_endian(&self) -> bool {
        self.reader.order() == ByteOrder::BigEndian
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.tags.entry(tag as u16).is_some()
    }

    fn value(&mut self, tag: Tag) -> Option<Value> {
        self.reader.value(self.tags.entry(tag as u16)?).ok()
    }

    pub fn numbers(&mut self, tag: Tag) -> Vec<u64> {
        let whole = |value: Value| Some(value.as_f64_vec()?.into_iter().map(|number| number as u64).collect());
        self.value(tag).and_then(|value| value.as_u64_vec().or_else(|| whole(value))).unwrap_or_default()
    }

    pub fn number(&mut self, tag: Tag) -> Option<u32> {
        self.numbers(tag).first().and_then(|&number| number.try_into().ok())
    }

    pub fn fractions(&mut self, tag: Tag) -> Vec<f64> {
        self.value(tag).and_then(|value| value.as_f64_vec()).unwrap_or_default()
    }

    pub fn bytes(&mut self, tag: Tag) -> Option<Vec<u8>> {
        Some(self.value(tag)?.as_bytes()?.into())
    }

    /// The image's size as it is stored.
    pub fn size(&mut self) -> Result<UVec2, Error> {
        let size = self.number(Tag::Width).zip(self.number(Tag::Height));
        size.map(UVec2::from).ok_or_else(|| damaged("it does not give its size"))
    }

    /// As much of this stretch as the file has.
    pub fn read(&mut self, offset: u64, length: u64) -> Result<Vec<u8>, Error> {
        let offset = offset.min(self.file_bytes);
        let mut bytes = vec![0; length.min(self.file_bytes - offset) as usize];
        self.reader.source_mut().read_exact_at(offset, &mut bytes).map_err(damaged)?;
        Ok(bytes)
    }
}
