//! From the bytes of a text file, however it was saved, to a string with `\n` line ends.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use sinew_model::Error;
use sinew_model::limits::Limit;

pub fn read(file: &str, limit: Limit, warnings: &mut Vec<String>) -> Result<String, Error> {
    decode(file, &crate::file::read(file, limit)?, warnings)
}

pub fn decode(file: &str, bytes: &[u8], warnings: &mut Vec<String>) -> Result<String, Error> {
    decode_declared(file, bytes, None, warnings)
}

/// `declared` is an older encoding that the file names as its own. It settles which of those the bytes are in.
pub(crate) fn decode_declared(
    file: &str,
    bytes: &[u8],
    declared: Option<&'static Encoding>,
    warnings: &mut Vec<String>,
) -> Result<String, Error> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // It reads a few megabytes a second, and words of ASCII tell it nothing. No encoding has these marks inside a letter.
    for word in bytes.split_inclusive(|&byte| byte < b'0').filter(|word| !word.is_ascii()) {
        detector.feed(word, false);
    }
    detector.feed(&[], true);
    let guess = detector.guess(None, Utf8Detection::Allow);
    // A byte order mark overrules both.
    let (text, encoding, is_malformed) = declared.filter(|_| guess != UTF_8).unwrap_or(guess).decode(bytes);
    if encoding.output_encoding() != UTF_8 && declared.is_none() {
        let name = encoding.name();
        warnings.push(format!("this is not UTF-8, and was read as {name}; if a name is wrong, save it as UTF-8"));
    }
    // Some exporters write the terminator of a C string.
    let text = text.strip_suffix('\0').unwrap_or(&text).trim_start_matches('\u{feff}');
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim_start().starts_with("```") {
        return Err(Error::new(
            file,
            "this is still inside a code block of Markdown; remove the lines that start with ```",
        ));
    }
    match text.find('\0').or_else(|| text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed)) {
        None => Ok(text),
        Some(at) => {
            let (line, fix) = (text[..at].matches('\n').count() + 1, "check its extension, and save it as UTF-8");
            Err(Error::new(file, format!("this is not text, or it is damaged on line {line}; {fix}")))
        }
    }
}
