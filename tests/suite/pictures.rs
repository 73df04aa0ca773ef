//! Every picture format comes out upright, in sRGB and on white.

use std::io::Cursor;

use gamut_core::EncodeImage;
use glam::{DVec2, UVec2};
use image::metadata::Orientation;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, RgbaImage};
use jpeg_encoder::ColorType;
use proptest::prelude::*;
use riffle::picture::{Crop, Encoded, PageImage, Request};
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::fixtures::{Scratch, colour, encode, is_near, names, open, pixels, run};

/// Each quarter has its own colour.
fn quarters() -> RgbImage {
    RgbImage::from_fn(96, 64, |x, y| Rgb(colour(usize::from(x >= 48) + 2 * usize::from(y >= 32))))
}

#[track_caller]
fn assert_looks_like(got: &RgbImage, wanted: &RgbImage, tolerance: u8) {
    assert_eq!(got.dimensions(), wanted.dimensions());
    for at in [(1, 1), (3, 1), (1, 3), (3, 3)].map(|(x, y)| (x * got.width() / 4, y * got.height() / 4)) {
        assert!(is_near(&got[at].0, wanted[at].0, tolerance), "{:?} at {at:?} is not {:?}", got[at], wanted[at]);
    }
}

/// Through the command, under a name that says nothing of the format.
fn page(bytes: &[u8]) -> RgbImage {
    let scratch = Scratch::new();
    run(&[&"page", &scratch.file("book/1.gif", bytes), &"1", &"-o", &scratch.path("out.png")]).succeeded();
    image::open(scratch.path("out.png")).unwrap().into_rgb8()
}

fn jpeg(samples: &[u8], colour: ColorType, set_up: impl FnOnce(&mut jpeg_encoder::Encoder<&mut Vec<u8>>)) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 95);
    set_up(&mut encoder);
    encoder.encode(samples, 96, 64, colour).unwrap();
    file
}

pub fn jxl(image: &RgbImage) -> Vec<u8> {
    use zune_jpeg::zune_core::{bit_depth::BitDepth, colorspace::ColorSpace, options::EncoderOptions};
    let options =
        EncoderOptions::new(image.width() as usize, image.height() as usize, ColorSpace::RGB, BitDepth::Eight);
    let mut file = Vec::new();
    zune_jpegxl::JxlSimpleEncoder::new(image, options).encode(&mut file).unwrap();
    file
}

pub fn avif(encoder: &gamut_avif::AvifEncoder, image: &RgbImage) -> Vec<u8> {
    let size = gamut_core::Dimensions { width: image.width(), height: image.height() };
    encoder.encode_to_vec(gamut_core::ImageRef::<gamut_core::Rgb8>::new(image, size).unwrap()).unwrap()
}

/// A one-strip TIFF of 8 by 2 pixels, with these tags.
fn tiff_by_hand(data: &[u8], tags: &[(Tag, &[u16])]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    let mut directory = encoder.image_directory().unwrap();
    let offset = directory.write_data(data).unwrap() as u16;
    let layout = [
        (Tag::ImageWidth, 8),
        (Tag::ImageLength, 2),
        (Tag::RowsPerStrip, 2),
        (Tag::StripOffsets, offset),
        (Tag::StripByteCounts, data.len() as u16),
    ];
    for (tag, value) in layout {
        directory.write_tag(tag, value).unwrap();
    }
    for (tag, values) in tags.iter() {
        directory.write_tag(*tag, *values).unwrap();
    }
    directory.finish().unwrap();
    file.into_inner()
}

#[test]
fn each_format_is_known_by_its_content() {
    let image = quarters();
    let plain = [ImageFormat::Png, ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp]
        .map(|format| encode(image.clone(), format));
    let deep = encode(DynamicImage::from(image.clone()).into_rgb16(), ImageFormat::Png);
    for file in plain.into_iter().chain([jxl(&image), deep, avif(&gamut_avif::AvifEncoder::lossless(), &image)]) {
        assert_eq!(page(&file), image);
    }
    assert_looks_like(&page(&jpeg(&image, ColorType::Rgb, |encoder| encoder.set_progressive(true))), &image, 3);
    assert_looks_like(
        &page(&jpeg(&image, ColorType::Rgb, |encoder| {
            encoder.set_sampling_factor(jpeg_encoder::SamplingFactor::F_2_2)
        })),
        &image,
        3,
    );
    let inks: Vec<_> = image.pixels().flat_map(|Rgb([r, g, b])| [!r, !g, !b, 0]).collect();
    for kind in [ColorType::Cmyk, ColorType::CmykAsYcck] {
        assert_looks_like(&page(&jpeg(&inks, kind, |_| {})), &image, 3);
    }
}

#[test]
fn arithmetic_jpeg_decodes() {
    let scratch = Scratch::new();
    scratch.file("plain.jpg", jpeg(&quarters(), ColorType::Rgb, |_| {}));
    scratch.tool("jpegtran -arithmetic -outfile coded.jpg plain.jpg");
    assert_looks_like(&page(&std::fs::read(scratch.path("coded.jpg")).unwrap()), &quarters(), 3);
}

#[test]
fn orientation_is_honoured_in_every_format() {
    for code in 1..=8 {
        let mut upright = DynamicImage::from(quarters());
        upright.apply_orientation(Orientation::from_exif(code).unwrap());
        let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0", &[code, 0, 0, 0, 0, 0, 0, 0][..]].concat();
        let prefixed = [b"Exif\0\0", &exif[..]].concat();
        let mut png = Vec::new();
        let mut webp = Vec::new();
        let mut tiff = Cursor::new(Vec::new());
        fn write(mut encoder: impl ImageEncoder, exif: &[u8]) {
            encoder.set_exif_metadata(exif.into()).unwrap();
            quarters().write_with_encoder(encoder).unwrap();
        }
        write(image::codecs::png::PngEncoder::new(&mut png), &exif);
        write(image::codecs::webp::WebPEncoder::new_lossless(&mut webp), &prefixed);
        let mut encoder = TiffEncoder::new(&mut tiff).unwrap();
        let mut frame = encoder.new_image::<colortype::RGB8>(96, 64).unwrap();
        frame.encoder().write_tag(Tag::Orientation, u16::from(code)).unwrap();
        frame.write_data(&quarters()).unwrap();
        for file in [
            png,
            webp,
            tiff.into_inner(),
            jpeg(&quarters(), ColorType::Rgb, |encoder| encoder.add_app_segment(1, &prefixed).unwrap()),
        ] {
            let image = Encoded::new(file).unwrap();
            let size = image.header().size;
            let draw = |request| DynamicImage::from(image.draw(&request).unwrap().pixels).into_rgb8();
            assert_looks_like(&draw(Request::whole(size)), &upright.to_rgb8(), 3);
            let corner =
                draw(Request { crop: Crop { min: DVec2::ZERO, max: DVec2::splat(0.4) }, ..Request::whole(size / 4) });
            assert!(is_near(&corner[(4, 4)].0, upright.to_rgb8()[(4, 4)].0, 3), "a part of orientation {code}");
        }
    }
    let turned = avif(&gamut_avif::AvifEncoder::lossless().with_rotation(gamut_avif::Rotation::Ccw90), &quarters());
    assert_eq!(page(&turned), image::imageops::rotate270(&quarters()));
}

#[test]
fn profiles_convert_to_srgb_and_a_broken_one_is_ignored() {
    let image = RgbImage::from_pixel(96, 64, Rgb([200, 100, 50]));
    let p3 = moxcms::ColorProfile::new_display_p3().encode().unwrap();
    let in_srgb = RgbImage::from_pixel(96, 64, Rgb([215, 93, 31]));
    assert_looks_like(
        &page(&jpeg(&image, ColorType::Rgb, |encoder| encoder.add_icc_profile(&p3).unwrap())),
        &in_srgb,
        4,
    );
    assert_looks_like(&page(&avif(&gamut_avif::AvifEncoder::lossless().with_icc_profile(&p3), &image)), &in_srgb, 3);
    let broken = jpeg(&image, ColorType::Rgb, |encoder| {
        encoder.add_icc_profile(&p3[..100]).and(encoder.add_app_segment(1, b"Exif\0\0junk")).unwrap()
    });
    assert_looks_like(&page(&broken), &image, 2);
}

#[test]
fn transparency_lies_on_white_and_an_animation_shows_its_first_frame() {
    assert_eq!(
        page(&encode(RgbaImage::from_pixel(4, 4, [0, 0, 255, 51].into()), ImageFormat::Png))[(1, 1)].0,
        [204, 204, 255]
    );
    let mut gif = Vec::new();
    let frames = [[255, 0, 0, 255], [0, 255, 0, 255]]
        .map(|colour| image::Frame::new(RgbaImage::from_pixel(4, 4, colour.into())));
    image::codecs::gif::GifEncoder::new(&mut gif).encode_frames(frames).unwrap();
    assert_eq!(page(&gif)[(1, 1)].0, [255, 0, 0]);
}

#[test]
fn scanners_tiffs_open_with_all_their_pages() {
    let scratch = Scratch::new();
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    encoder.write_image::<colortype::Gray16>(2, 2, &[0x8080; 4]).unwrap();
    encoder.write_image::<colortype::CMYK8>(1, 1, &[255, 0, 0, 0]).unwrap();
    let volume = open(&scratch.file("book/scan.tif", file.into_inner()));
    assert_eq!(names(&volume), ["scan.tif", "scan.tif (image 2)"]);
    assert_eq!([0, 1].map(|index| pixels(&volume, index).unwrap()[(0, 0)].0), [[128; 3], [0, 255, 255]]);

    let mut cut_short = std::fs::read(scratch.path("book/scan.tif")).unwrap();
    cut_short.truncate(cut_short.len() - 20);
    run(&[&"check", &scratch.file("cut/scan.tif", cut_short)]).failed_with(&["scan.tif", "after image 1", "1 page,"]);

    // Both rows are 4 white pixels and 4 black. In the fax codes, 1011 is the white run and 011 the black.
    let one_bit = |data: &[u8], compression, photometric, fill_order| {
        let tags = [
            (Tag::BitsPerSample, [1]),
            (Tag::Compression, [compression]),
            (Tag::PhotometricInterpretation, [photometric]),
            (Tag::FillOrder, [fill_order]),
        ];
        let palette = (Tag::ColorMap, &[0xFFFF, 0, 0xFFFF, 0, 0xFFFF, 0][..]);
        tiff_by_hand(data, &tags.iter().map(|(tag, value)| (*tag, &value[..])).chain([palette]).collect::<Vec<_>>())
    };
    let group_4 = [0b0011_0110, 0b1111_0000];
    for file in [
        one_bit(&[0x0F; 2], 1, 0, 1),
        one_bit(&[0x0F; 2], 1, 3, 1),
        one_bit(&[0b1011_0110; 2], 2, 0, 1),
        one_bit(&group_4.map(u8::reverse_bits), 4, 0, 2),
    ] {
        assert_eq!(page(&file), RgbImage::from_fn(8, 2, |x, _| Rgb([if x < 4 { 255 } else { 0 }; 3])));
    }
}

#[test]
fn a_truncated_picture_shows_its_good_part_and_fails_the_check() {
    let mut luck = fastrand::Rng::with_seed(2);
    let image = RgbImage::from_fn(200, 600, |_, y| Rgb(if y < 32 { colour(0) } else { [luck.u8(..); 3] }));
    for format in [ImageFormat::Jpeg, ImageFormat::Png] {
        let scratch = Scratch::new();
        let file = encode(image.clone(), format);
        let cut = &file[..file.len() * 2 / 3];
        assert!(is_near(&page(cut)[(100, 10)].0, colour(0), 4));
        run(&[&"check", &scratch.file("book/cut.jpg", cut)]).failed_with(&["cut.jpg", "cut short"]);
    }
}

#[test]
fn corrupt_av1_costs_one_page_not_the_program() {
    let scratch = Scratch::new();
    let mut luck = fastrand::Rng::with_seed(4);
    let sound = avif(&gamut_avif::AvifEncoder::lossy(60), &quarters());
    for index in 0..20 {
        let mut file = sound.clone();
        for _ in 0..6 {
            file[sound.len() - luck.usize(1..sound.len() - 280)] = luck.u8(..);
        }
        scratch.file(format!("book/{index}.avif"), file);
    }
    run(&[&"check", &scratch.path("book")]).failed_with(&["20 pages", ".avif: cannot be decoded"]);
}

proptest! {
    #![proptest_config(crate::cases(40))]

    #[test]
    fn a_tile_equals_that_part_of_the_whole_page(width in 20..400_u32, height in 20..900_u32, left in 0..15_u32, top in 0..15_u32, is_jpeg: bool) {
        let image = RgbImage::from_fn(210, 700, |x, y| Rgb([(x * 7 + y) as u8, (y * 3) as u8, (x ^ y) as u8]));
        let image = Encoded::new(encode(image, if is_jpeg { ImageFormat::Jpeg } else { ImageFormat::Png })).unwrap();
        let size = UVec2::new(width, height);
        let corner = UVec2::new(left, top) * UVec2::new(width, height) / 20;
        let crop = Crop { min: corner.as_dvec2() / size.as_dvec2(), max: (corner + size / 4).as_dvec2() / size.as_dvec2() };
        let tile = image.draw(&Request { crop, ..Request::whole(size / 4) }).unwrap();
        let part = image.draw(&Request::whole(size)).unwrap().cut(corner, size / 4);
        prop_assert!(tile.pixels.iter().zip(part.pixels.iter()).all(|(a, b)| a.abs_diff(*b) <= 3));
    }
}
