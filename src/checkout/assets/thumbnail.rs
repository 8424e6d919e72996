//! Small copies of the artwork, for a page that must hold everything that it shows.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::system::files::in_parallel;

const WIDTH: u32 = 480;
const HEIGHT: u32 = 360;
/// A file's header can claim any size, so this bounds the memory that one picture takes.
const MAX_PIXELS: u64 = 16 << 20;
const JPEG_QUALITY: u8 = 75;
const FILES_FOR_A_THREAD: usize = 2;

/// Each picture that can be decoded, as a `data:` address.
pub fn thumbnails(paths: &[PathBuf]) -> Vec<(PathBuf, String)> {
    in_parallel(paths, FILES_FOR_A_THREAD, |path| Some((path.clone(), thumbnail(path)?)))
}

fn thumbnail(path: &Path) -> Option<String> {
    // The game goes by a file's content too, so a JPEG that is named like a PNG shows in it.
    let reader = ImageReader::open(path.is_file().then_some(path)?).ok()?.with_guessed_format().ok()?;
    let decoder = reader.into_decoder().ok()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return None;
    }
    let small = DynamicImage::from_decoder(decoder).ok()?.thumbnail(WIDTH.min(width), HEIGHT.min(height)).into_rgba8();
    // JPEG is far smaller, but has no transparency.
    let format = if small.pixels().all(|pixel| pixel[3] == u8::MAX) { ImageFormat::Jpeg } else { ImageFormat::Png };
    let mut bytes = Cursor::new(Vec::new());
    if format == ImageFormat::Png {
        small.write_to(&mut bytes, format).ok()?;
    } else {
        // This encoder subsamples the colours, so its files are much smaller than those of `image`.
        let encoder = jpeg_encoder::Encoder::new(&mut bytes, JPEG_QUALITY);
        encoder.encode(&small, small.width() as u16, small.height() as u16, jpeg_encoder::ColorType::Rgba).ok()?;
    }
    Some(format!("data:{};base64,{}", format.to_mime_type(), BASE64_STANDARD.encode(bytes.get_ref())))
}

#[cfg(test)]
mod tests {
    use image::{Rgba, RgbaImage};

    use super::*;

    /// The format, size and first pixel of the thumbnail of a file.
    fn thumbnail_of(bytes: &[u8]) -> Option<(String, (u32, u32), [u8; 4])> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        let address = thumbnail(file.path())?;
        let (format, data) = address.strip_prefix("data:image/").unwrap().split_once(";base64,").unwrap();
        let small = image::load_from_memory(&BASE64_STANDARD.decode(data).unwrap()).unwrap().into_rgba8();
        Some((format.into(), small.dimensions(), small[(0, 0)].0))
    }

    fn red(width: u32, height: u32, alpha: u8, format: ImageFormat) -> Vec<u8> {
        let (mut bytes, picture) = (Cursor::default(), RgbaImage::from_pixel(width, height, Rgba([200, 0, 0, alpha])));
        DynamicImage::from(picture).write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn a_thumbnail_keeps_the_shape_the_colour_and_any_transparency() {
        for (file, format, size, alpha) in [
            (red(1024, 768, 255, ImageFormat::Png), "jpeg", (480, 360), 255),
            (red(960, 100, 255, ImageFormat::Jpeg), "jpeg", (480, 50), 255),
            (red(2, 3600, 128, ImageFormat::Png), "png", (1, 360), 128),
            (red(20, 30, 128, ImageFormat::Png), "png", (20, 30), 128),
        ] {
            let (found_format, found_size, pixel) = thumbnail_of(&file).unwrap();
            assert_eq!((found_format.as_str(), found_size, pixel[3]), (format, size, alpha));
            assert!(pixel[0].abs_diff(200) < 5 && pixel[1] < 5 && pixel[2] < 5, "{pixel:?}");
        }
    }

    #[test]
    fn a_broken_or_huge_picture_has_none() {
        let cut = &red(64, 64, 255, ImageFormat::Png)[..60];
        for bytes in [b"", b"not a picture".as_slice(), cut, &crate::testing::png::header(60_000, 60_000)] {
            assert_eq!(thumbnail_of(bytes), None);
        }
    }
}
