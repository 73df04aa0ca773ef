//! A picture to the bytes of a file.

use std::io::{self, Cursor};

use image::{ColorType, ImageFormat};

use super::raster::{self, Model};
use super::{Picture, resolution};

/// At this quality a second generation of JPEG cannot be told from the first.
pub const FINE_QUALITY: u8 = 92;

impl Picture {
    /// The picture as a file, in grey if it has no colour. JPEG, PNG and BMP also say their resolution.
    pub fn encode_with(self, format: ImageFormat, quality: u8, dpi: Option<f32>) -> io::Result<Vec<u8>> {
        let is_grey = self.pixels.pixels().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]);
        let (width, height) = self.pixels.dimensions();
        let samples = raster::without_alpha(self.pixels.into_raw(), if is_grey { Model::Grey } else { Model::Rgb });
        let image = Samples { samples, width, height, is_grey, dpi };
        match format {
            ImageFormat::Jpeg => image.into_jpeg(quality),
            ImageFormat::Png => image.into_png(),
            format => image.into_other(format),
        }
    }
}

struct Samples {
    samples: Vec<u8>,
    width: u32,
    height: u32,
    is_grey: bool,
    dpi: Option<f32>,
}

impl Samples {
    fn into_jpeg(self, quality: u8) -> io::Result<Vec<u8>> {
        use jpeg_encoder::{ColorType, Density, Encoder};
        let side =
            |side: u32| u16::try_from(side).map_err(|_| io::Error::other("a JPEG has at most 65,535 pixels a side"));
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, quality);
        if let Some(dpi) = self.dpi.map(|dpi| dpi.round() as u16) {
            encoder.set_density(Density::Inch { x: dpi, y: dpi });
        }
        let colour = if self.is_grey { ColorType::Luma } else { ColorType::Rgb };
        encoder.encode(&self.samples, side(self.width)?, side(self.height)?, colour).map_err(io::Error::other)?;
        Ok(file)
    }

    /// Pure black and white takes one bit a pixel.
    fn into_png(mut self) -> io::Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(if self.is_grey { png::ColorType::Grayscale } else { png::ColorType::Rgb });
        encoder.set_compression(png::Compression::Fast);
        if self.is_grey && self.samples.iter().all(|&sample| sample == 0 || sample == u8::MAX) {
            let byte =
                |pixels: &[u8]| pixels.iter().zip(0..).fold(0, |byte, (pixel, place)| byte | pixel & (0x80 >> place));
            self.samples = self.samples.chunks(self.width as usize).flat_map(|row| row.chunks(8).map(byte)).collect();
            encoder.set_depth(png::BitDepth::One);
            encoder.set_compression(png::Compression::Balanced);
        }
        let density = |per_metre| png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter };
        encoder.set_pixel_dims(self.dpi.map(resolution::per_metre).map(density));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.samples)?;
        writer.finish()?;
        Ok(file)
    }

    fn into_other(self, format: ImageFormat) -> io::Result<Vec<u8>> {
        let colour = if self.is_grey { ColorType::L8 } else { ColorType::Rgb8 };
        let mut file = Cursor::new(Vec::new());
        image::write_buffer_with_format(&mut file, &self.samples, self.width, self.height, colour, format)
            .map_err(io::Error::other)?;
        let mut file = file.into_inner();
        if let Some(per_metre) = self.dpi.filter(|_| format == ImageFormat::Bmp).map(resolution::per_metre) {
            file[38..46].copy_from_slice([per_metre.to_le_bytes(); 2].as_flattened());
        }
        Ok(file)
    }
}
