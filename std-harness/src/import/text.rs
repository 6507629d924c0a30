//! From the bytes of a text file, however it was saved, to a string with `\n` line ends.

use crate::Error;

/// Decodes UTF-8 or UTF-16, with or without a byte order mark. Anything else is read as Windows-1252, with a warning.
pub(crate) fn decode(file: &str, bytes: &[u8], warnings: &mut Vec<String>) -> Result<String, Error> {
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ => Some(std::str::from_utf8(bytes).map(str::to_owned).unwrap_or_else(|_| {
            warnings.push("this is not UTF-8, so it was read as Windows-1252; check any accents".into());
            bytes.iter().map(|&byte| windows_1252(byte)).collect()
        })),
    };
    // Some exporters write the terminator of a C string.
    match text.as_deref().map(|text| text.strip_suffix('\0').unwrap_or(text)) {
        Some(text) if !text.contains('\0') => {
            Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
        }
        text => {
            let line = text.and_then(|text| text.split('\n').position(|line| line.contains('\0')));
            let place = line.map_or_else(String::new, |line| format!(" on line {}", line + 1));
            let fix = "check its extension, and save it as UTF-8";
            Err(Error::new(file, format!("this is not text, or it is damaged{place}; {fix}")))
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

fn windows_1252(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|index| FROM_0X80.chars().nth(index.into())).unwrap_or(char::from(byte))
}
