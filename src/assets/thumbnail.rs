//! Small copies of the artwork, for a page that must hold everything that it shows.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{DynamicImage, ImageFormat, ImageReader, Limits};

use crate::files::in_parallel;

const WIDTH: u32 = 480;
const HEIGHT: u32 = 360;
const MAX_DECODED_BYTES: u64 = 64 << 20;
const FILES_FOR_A_THREAD: usize = 2;

/// Each picture that can be decoded, as a `data:` address.
pub fn thumbnails(paths: &[PathBuf]) -> Vec<(PathBuf, String)> {
    in_parallel(paths, FILES_FOR_A_THREAD, |path| Some((path.clone(), thumbnail(path)?)))
}

fn thumbnail(path: &Path) -> Option<String> {
    let mut reader = ImageReader::open(path.is_file().then_some(path)?).ok()?.with_guessed_format().ok()?;
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    reader.limits(limits);
    let whole = reader.decode().ok()?;
    let small = whole.thumbnail(WIDTH.min(whole.width()), HEIGHT.min(whole.height())).into_rgba8();
    let (small, format) = match small.pixels().all(|pixel| pixel[3] == u8::MAX) {
        true => (DynamicImage::from(DynamicImage::from(small).into_rgb8()), ImageFormat::Jpeg),
        false => (small.into(), ImageFormat::Png),
    };
    let mut bytes = Cursor::new(Vec::new());
    small.write_to(&mut bytes, format).ok()?;
    Some(format!("data:{};base64,{}", format.to_mime_type(), BASE64_STANDARD.encode(bytes.into_inner())))
}
