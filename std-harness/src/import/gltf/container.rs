//! Where a glTF file keeps its bytes: in the chunks of a GLB, in data URIs, or in files beside it.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::Read;
use crate::import::file;
use crate::limits;

pub(crate) const MAGIC: &[u8; 4] = b"glTF";
pub(crate) const JSON_CHUNK: &[u8; 4] = b"JSON";
pub(crate) const BINARY_CHUNK: &[u8; 4] = b"BIN\0";
const CUT_SHORT: &str = "the file is cut short, so copy or export it again";

/// The JSON and the binary chunk. A file that is not a GLB is all JSON.
pub(super) fn split(bytes: &[u8]) -> Read<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(MAGIC) {
        return Ok((bytes, None));
    }
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let (version, length) = word(4).zip(word(8)).ok_or(format!("the GLB header is incomplete; {CUT_SHORT}"))?;
    if version != 2 {
        return Err(format!("the GLB header gives version {version}; export the model as glTF 2.0"));
    }
    let (mut json, mut binary, mut at) = (None, None, 12);
    while at < length {
        let header = word(at).zip(bytes.get(at + 4..at + 8));
        let (size, kind) = header.ok_or(format!("the GLB chunk at byte {at} is missing; {CUT_SHORT}"))?;
        let rest = &bytes[at + 8..];
        let chunk = rest.get(..size).ok_or_else(|| {
            let kind = String::from_utf8_lossy(kind).replace(char::is_control, "");
            format!("the GLB's {kind} chunk at byte {at} has {} of its {size} bytes; {CUT_SHORT}", rest.len())
        })?;
        json = json.or((kind == JSON_CHUNK).then_some(chunk));
        binary = binary.or((kind == BINARY_CHUNK).then_some(chunk));
        at += 8 + size;
    }
    let json = json.ok_or("the GLB has no JSON chunk; export it again")?;
    // Some exporters pad with zeros, where the standard has spaces.
    let end = json.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    Ok((&json[..end], binary))
}

/// The bytes of a data URI, or of a file relative to `folder`.
pub(super) fn fetch(uri: &str, folder: &Path) -> Read<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (kind, data) = data.split_once(',').ok_or("its data URI has no comma; export the file again")?;
        let data: Vec<u8> = percent_decode_str(data).collect();
        if !kind.ends_with(";base64") {
            return Ok(data);
        }
        let damaged = |error| format!("its data URI is damaged ({error}); export the file again");
        return STANDARD_PAD_INDIFFERENT.decode(data).map_err(damaged);
    }
    if uri.contains("://") {
        return Err(format!("{uri} is not a local file; put a copy beside the model and give its name as the uri"));
    }
    let path = locate(uri, folder)?;
    file::contents(&path, limits::BINARY).map_err(|problem| format!("{} {problem}", path.display()))
}

/// Refuses files that are too large together, as when one is named again and again.
pub(super) fn check_total<'a>(uris: impl Iterator<Item = &'a String>, folder: &Path) -> Read<()> {
    let paths = uris.filter(|uri| !uri.starts_with("data:")).filter_map(|uri| locate(uri, folder).ok());
    file::check_total(paths).map_err(|problem| format!("with its buffers and images, the model {problem}"))
}

fn locate(uri: &str, folder: &Path) -> Read<PathBuf> {
    let decoded = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    let path = [decoded.as_str(), uri].map(|name| folder.join(name)).into_iter().find(|path| path.is_file());
    path.ok_or_else(|| format!("{} is missing; put it back", folder.join(&decoded).display()))
}
