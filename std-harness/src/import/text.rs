//! From the bytes of a text file, however it was saved, to a string with `\n` line ends.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Error;
use crate::limits::Limit;

pub(crate) fn read(file: &str, limit: Limit, warnings: &mut Vec<String>) -> Result<String, Error> {
    decode(file, &super::file::read(file, limit)?, warnings)
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark. Anything else is read in the encoding that it declares
/// as XML does, or else as Windows-1252 with a warning.
pub(crate) fn decode(file: &str, bytes: &[u8], warnings: &mut Vec<String>) -> Result<String, Error> {
    let encoding = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => UTF_16LE,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() || Encoding::for_bom(bytes).is_some() => UTF_8,
        _ => declared(bytes).unwrap_or_else(|| {
            warnings
                .push("this is not UTF-8, so it was read as Windows-1252; if a name is wrong, save it as UTF-8".into());
            WINDOWS_1252
        }),
    };
    let (text, is_malformed) = encoding.decode_with_bom_removal(bytes);
    // Some exporters write the terminator of a C string.
    let text = text.strip_suffix('\0').unwrap_or(&text).trim_start_matches('\u{feff}');
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find('\0').or_else(|| text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed)) {
        None => Ok(text),
        Some(at) => {
            let (line, fix) = (text[..at].matches('\n').count() + 1, "check its extension, and save it as UTF-8");
            Err(Error::new(file, format!("this is not text, or it is damaged on line {line}; {fix}")))
        }
    }
}

/// The encoding of `<?xml encoding="..."?>`, unless that is a form of Unicode, which these bytes are not.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let label = str::from_utf8(declaration).ok()?.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.output_encoding() != UTF_8)
}
