//! Creates the placeholder picture, which no one could mistake for a card's artwork.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::cards::facts::Facts;
use crate::system::files::{PictureHeader, PictureSize};

const MAX_SIDE: usize = 8192;
const BLACK_AND_MAGENTA: [u8; 6] = [0, 0, 0, 255, 0, 255];
const WORD: [&str; 5] = [
    "### #   ### ### ### # # ### #   ##  ### ## ",
    "# # #   # # #   #   # # # # #   # # #   # #",
    "### #   ### #   ##  ### # # #   # # ##  ## ",
    "#   #   # # #   #   # # # # #   # # #   # #",
    "#   ### # # ### ### # # ### ### ##  ### # #",
];

/// Writes a picture for a texturePath that has none, or says why not.
pub fn make_placeholder(facts: &Facts, texture_path: &str) -> Result<(), String> {
    let place = facts.artwork.as_ref().and_then(|artwork| artwork.place_for(texture_path));
    let path = place.ok_or("That is not the path of a missing PNG in the assets folder")?;
    let size = (facts.settings.artwork_size.width, facts.settings.artwork_size.height);
    write_placeholder(&path, size).map_err(|error| format!("Cannot write {}: {error}", path.display()))
}

/// Fails if there is a file already.
pub fn write_placeholder(path: &Path, size: PictureSize) -> io::Result<()> {
    let png = encode(size)?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?.write_all(&png)
}

pub fn is_placeholder(picture: PictureHeader) -> bool {
    picture.two_colours == Some(BLACK_AND_MAGENTA)
}

fn encode((width, height): PictureSize) -> io::Result<Vec<u8>> {
    if width.max(height) > MAX_SIDE {
        return Err(io::Error::other(format!("a side of more than {MAX_SIDE} pixels is too large")));
    }
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(&BLACK_AND_MAGENTA[..]);
    let pixels: Vec<u8> =
        (0..width * height).map(|index| is_lit(index % width, index / width, (width, height)).into()).collect();
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(png)
}

/// A chequerboard, with the word on a band across its middle.
fn is_lit(x: usize, y: usize, (width, height): PictureSize) -> bool {
    const MARGIN: usize = 2;
    let dot = (width / (WORD[0].len() + 2 * MARGIN)).max(1);
    let top = (height / 2).saturating_sub((WORD.len() + 2 * MARGIN) * dot / 2);
    match y.checked_sub(top).map(|y| y / dot).filter(|&row| row < WORD.len() + 2 * MARGIN) {
        Some(row) => {
            WORD.get(row.wrapping_sub(MARGIN)).and_then(|line| line.as_bytes().get((x / dot).wrapping_sub(MARGIN)))
                == Some(&b'#')
        }
        None => (x / (4 * dot) + y / (4 * dot)).is_multiple_of(2),
    }
}
