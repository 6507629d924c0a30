//! What the harness's tests share: a folder to work in, and the real `sinew` binary.

#![allow(dead_code, reason = "each test program uses a part")]

mod figures;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// It is removed when it is dropped.
pub struct Folder(pub TempDir);

/// What a command printed.
#[derive(Debug, PartialEq)]
pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Folder {
    /// With these files, each as its name and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, contents)).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `sinew` with the words of `line`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sinew"));
        command.args(line.split_whitespace()).current_dir(self.0.path()).env_remove("SINEW_PORT");
        command
    }

    /// Runs `sinew`, which must exit with `status`.
    #[track_caller]
    pub fn sinew(&self, status: i32, line: &str) -> Printed {
        let output = self.command(line).output().unwrap();
        let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "sinew {line}\n{out}{err}");
        Printed { out, err }
    }
}

/// A file of other people's, which is not part of the project.
pub fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var("SINEW_CORPUS").expect("set SINEW_CORPUS to the corpus's folder")).join(path)
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// A WAV file of 16 bits. `samples` has each channel's in turn.
pub fn wav(rate: u32, channels: u16, samples: &[f64]) -> Vec<u8> {
    let data = Vec::from_iter(samples.iter().flat_map(|sample| ((sample * 32767.0).round() as i16).to_le_bytes()));
    let (length, frame) = (data.len() as u32, 2 * u32::from(channels));
    let format = [16, 1 | u32::from(channels) << 16, rate, rate * frame, frame | 16 << 16].map(u32::to_le_bytes);
    let head = [b"RIFF", &(36 + length).to_le_bytes(), b"WAVE", b"fmt "].map(|word| *word);
    [head.as_flattened(), format.as_flattened(), b"data", &length.to_le_bytes(), &data].concat()
}
