//! Names that every system can hold. Git for Windows refuses to check out a commit with any other.

use crate::syntax::excerpt;

const DEVICES: [&str; 6] = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"];
/// These are devices with a digit after them.
const PORTS: [&str; 2] = ["COM", "LPT"];
const FORBIDDEN: [char; 7] = ['<', '>', ':', '"', '|', '?', '*'];

/// Why Windows cannot have a file at this path, if it cannot.
pub fn why_unportable(path: &str) -> Option<String> {
    let mut names = path.split(['/', '\\']).filter(|name| !matches!(*name, "." | ".."));
    names.find_map(|name| {
        let stem = name.split('.').next().unwrap_or(name).trim_end();
        if is_device(&stem.to_uppercase()) {
            Some(format!("Windows keeps the name {} for a device", excerpt(stem)))
        } else if let Some(sign) = name.chars().find(|c| FORBIDDEN.contains(c) || c.is_ascii_control()) {
            Some(format!("Windows allows no {} in a name", excerpt(&sign.to_string())))
        } else {
            name.ends_with(['.', ' ']).then(|| "Windows allows no name that ends in a dot or a space".into())
        }
    })
}

fn is_device(stem: &str) -> bool {
    let port = stem.strip_suffix(|c: char| c.is_ascii_digit() || "¹²³".contains(c));
    DEVICES.contains(&stem) || port.is_some_and(|port| PORTS.contains(&port))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_signs_and_endings_are_refused_in_any_part() {
        for path in ["cards/aux.png", "Con/a.png", "nul", "COM1.big.png", "lpt9 .png", "why?.png", "cards./a.png"] {
            assert!(why_unportable(path).is_some(), "{path}");
        }
        for path in ["cards/aux_2.png", "./icon.png", "com.png", "com10.png", "a/../a.aux", "été.png"] {
            assert_eq!(why_unportable(path), None);
        }
    }
}
