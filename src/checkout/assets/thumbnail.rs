//! Small copies of the artwork, for a page that must hold everything that it shows.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use resize::px::RGBA;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::system::files::in_parallel;

const WIDTH: usize = 480;
const HEIGHT: usize = 360;
/// A file's header can claim any size, so this bounds the memory that one picture takes.
const MAX_PIXELS: usize = 16 << 20;
const JPEG_QUALITY: u8 = 75;
const FILES_FOR_A_THREAD: usize = 2;

struct Picture {
    width: usize,
    height: usize,
    /// Row by row.
    pixels: Vec<RGBA<u8>>,
}

/// Each picture that can be decoded, as a `data:` address.
pub fn thumbnails(paths: &[PathBuf]) -> Vec<(PathBuf, String)> {
    in_parallel(paths, FILES_FOR_A_THREAD, |path| Some((path.clone(), thumbnail(path)?)))
}

fn thumbnail(path: &Path) -> Option<String> {
    let mut file = BufReader::new(File::open(path.is_file().then_some(path)?).ok()?);
    // The game goes by a file's content too, so a JPEG that is named like a PNG shows in it.
    let is_png = file.fill_buf().ok()?.starts_with(b"\x89PNG");
    let small = if is_png { Picture::from_png(file) } else { Picture::from_jpeg(file) }?.shrunk()?;
    // JPEG is far smaller, but has no transparency.
    let is_opaque = small.pixels.iter().all(|pixel| pixel.a == u8::MAX);
    let (format, bytes) = if is_opaque { ("jpeg", small.to_jpeg()?) } else { ("png", small.to_png()?) };
    Some(format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(bytes)))
}

impl Picture {
    fn from_png(file: BufReader<File>) -> Option<Self> {
        let mut decoder = png::Decoder::new(file);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().ok()?;
        let (width, height) = (reader.info().width as usize, reader.info().height as usize);
        width.checked_mul(height).filter(|&pixels| pixels <= MAX_PIXELS)?;
        let mut bytes = vec![0; reader.output_buffer_size()?];
        let frame = reader.next_frame(&mut bytes).ok()?;
        Self::from_bytes(width, height, frame.color_type.samples(), &bytes)
    }

    fn from_jpeg(file: BufReader<File>) -> Option<Self> {
        let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
        let mut decoder = JpegDecoder::new_with_options(file, options);
        decoder.decode_headers().ok()?;
        let (width, height) = decoder.dimensions().filter(|(width, height)| width * height <= MAX_PIXELS)?;
        let bytes = decoder.decode().ok()?;
        Self::from_bytes(width, height, decoder.output_colorspace()?.num_components(), &bytes)
    }

    fn from_bytes(width: usize, height: usize, channels: usize, bytes: &[u8]) -> Option<Self> {
        let pixel = |channels: &[u8]| match *channels {
            [grey] => Some(RGBA::new(grey, grey, grey, u8::MAX)),
            [grey, alpha] => Some(RGBA::new(grey, grey, grey, alpha)),
            [red, green, blue] => Some(RGBA::new(red, green, blue, u8::MAX)),
            [red, green, blue, alpha] => Some(RGBA::new(red, green, blue, alpha)),
            _ => None,
        };
        Some(Self { width, height, pixels: bytes.chunks(channels.max(1)).map(pixel).collect::<Option<_>>()? })
    }

    /// Fits it within the thumbnail's size, and keeps its shape.
    fn shrunk(&self) -> Option<Self> {
        let scale = (WIDTH as f64 / self.width as f64).min(HEIGHT as f64 / self.height as f64).min(1.0);
        let [width, height] = [self.width, self.height].map(|side| ((side as f64 * scale).round() as usize).max(1));
        let mut pixels = vec![RGBA::default(); width * height];
        let resizer =
            resize::new(self.width, self.height, width, height, resize::Pixel::RGBA8P, resize::Type::Triangle);
        resizer.ok()?.resize(&self.pixels, &mut pixels).ok()?;
        Some(Self { width, height, pixels })
    }

    fn to_jpeg(&self) -> Option<Vec<u8>> {
        let mut jpeg = Vec::new();
        let encoder = jpeg_encoder::Encoder::new(&mut jpeg, JPEG_QUALITY);
        encoder.encode(&self.bytes(), self.width as u16, self.height as u16, jpeg_encoder::ColorType::Rgba).ok()?;
        Some(jpeg)
    }

    fn to_png(&self) -> Option<Vec<u8>> {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header().ok()?;
        writer.write_image_data(&self.bytes()).ok()?;
        writer.finish().ok()?;
        Some(png)
    }

    fn bytes(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b, pixel.a]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The format, size and first pixel of the thumbnail of a file.
    fn thumbnail_of(bytes: &[u8]) -> Option<(String, (usize, usize), RGBA<u8>)> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let address = thumbnail(file.path())?;
        let (format, data) = address.strip_prefix("data:image/").unwrap().split_once(";base64,").unwrap();
        std::fs::write(&file, BASE64_STANDARD.decode(data).unwrap()).unwrap();
        let decode = if format == "png" { Picture::from_png } else { Picture::from_jpeg };
        let small = decode(BufReader::new(file.reopen().unwrap())).unwrap();
        Some((format.into(), (small.width, small.height), small.pixels[0]))
    }

    fn red(width: usize, height: usize, alpha: u8) -> Picture {
        Picture { width, height, pixels: vec![RGBA::new(200, 0, 0, alpha); width * height] }
    }

    #[test]
    fn a_thumbnail_keeps_the_shape_the_colour_and_any_transparency() {
        for (file, format, size, alpha) in [
            (red(1024, 768, 255).to_png(), "jpeg", (480, 360), 255),
            (red(960, 100, 255).to_jpeg(), "jpeg", (480, 50), 255),
            (red(2, 3600, 128).to_png(), "png", (1, 360), 128),
            (red(20, 30, 128).to_png(), "png", (20, 30), 128),
        ] {
            let (found_format, found_size, pixel) = thumbnail_of(&file.unwrap()).unwrap();
            assert_eq!((found_format.as_str(), found_size, pixel.a), (format, size, alpha));
            assert!(pixel.r.abs_diff(200) < 5 && pixel.g < 5 && pixel.b < 5, "{pixel:?}");
        }
    }

    #[test]
    fn a_broken_or_huge_picture_has_none() {
        let cut = &red(64, 64, 255).to_png().unwrap()[..60];
        for bytes in [b"", b"not a picture".as_slice(), cut, &crate::testing::png::header(60_000, 60_000)] {
            assert_eq!(thumbnail_of(bytes), None);
        }
    }
}
