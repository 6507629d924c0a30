//! The files that a model is made of, and their paths.

use std::path::{Component, Path, PathBuf};

use sinew_model::Up;

use super::ModelSource;
use crate::prelude::*;

/// What a file is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Model,
    Clips,
    Outfit,
}

keys! {
    /// A file, and what to take in place of what it states or suggests.
    pub struct ModelFile(holds: Holds) {
        /// A glTF, FBX or BVH file. That of a model has its skeleton, meshes and clips, and may be left out if the rig
        /// file has [all the bones](control-rig.md).
        path [named("file"), short, when(holds != Holds::Model, Key::required)]: String, MODEL_PATH;
        /// The length of its unit, or a symbol such as `"cm"`.
        unit [otherwise("what the file [states or suggests](models.md#what-is-read)")]: Option<f64>, optional(UNIT);
        /// The file's own [map of a human body](humanoids.md#retargeting).
        humanoid [only_if(holds == Holds::Clips)]: ByName<String>, Dotted(|_| Plain);
        /// Whether its clips are [retargeted](humanoids.md#retargeting).
        retargets [
            named("retarget"), only_if(holds == Holds::Clips), otherwise("if its skeleton is another humanoid")
        ]: Option<bool>;
        /// Whether retargeting [keeps feet planted](humanoids.md#planted-feet).
        plants_feet [
            named("plant_feet"), only_if(holds == Holds::Clips), otherwise("`true`, except for `demo:moves`")
        ]: Option<bool>;
        /// Its axis that points up, such as `"z"`.
        up [otherwise("the file's")]: Option<Up>, OrDefault(Words(Up::WORDS));
        /// Whether the position channels of a BVH file `"replace"` a joint's offset, or `"add"` to it.
        bvh_positions [otherwise("what the file suggests")]: Option<BvhPositions>,
            OrDefault(Words(BvhPositions::WORDS));
    }
}

/// What the position channels of a BVH file do to a joint's OFFSET.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BvhPositions {
    Replace,
    Add,
}

impl BvhPositions {
    pub const WORDS: &[(&str, Self)] = &[("replace", Self::Replace), ("add", Self::Add)];
}

pub fn files(path: &'static str, holds: Holds) -> List<With<Holds>> {
    List::inner(path, Wrap::Always).advising("write a list of files, as in [\"walk.fbx\"]").of(With(holds))
}

/// With `/` between its parts, however it was given.
pub const PATH: Custom<String> = Custom {
    read: |path, given| given.text().map(|text| *path = text.replace('\\', "/")),
    write: |path| Toml::text(path),
    format: || Format::Text,
};

const MODEL_PATH: Custom<String> = Custom {
    read: |path, given| {
        PATH.read(path, given)?;
        if path.is_empty() { Err(given.expected("write the path of a glTF, FBX or BVH file")) } else { Ok(()) }
    },
    ..PATH
};

/// A length, or only the symbol of one.
pub const UNIT: Custom<f64> = Custom {
    read: |unit, given| match given.text().ok().and_then(|symbol| Kind::Length.parse(&format!("1 {symbol}")).ok()) {
        Some(length) => {
            *unit = length;
            Ok(())
        }
        None => UNIT_LENGTH.read(unit, given),
    },
    write: |unit| Toml::number(*unit),
    format: || UNIT_LENGTH.format().or(Format::Text),
};

const UNIT_LENGTH: Within = Within(Kind::Length, 1e-9..=1e3, "write a length from 1e-9 m to 1 km");

/// The rigs and sounds that `sinew-formats` holds. Any other name is a path, even if it starts as these do.
const BUNDLED: &[&str] =
    &["demo:humanoid", "demo:head", "demo:skull", "demo:glove", "demo:moves", "demo:who_goes_there", "demo:turn_back"];

/// Whether it leads to no file.
fn is_bundled(path: &str) -> bool {
    path.is_empty() || BUNDLED.contains(&path)
}

impl ModelSource {
    /// The same, with every path changed.
    fn with_paths(&self, change: impl Fn(&Path) -> PathBuf) -> Self {
        let mut source = self.clone();
        let files = [&mut source.file].into_iter().chain(&mut source.clip_files).chain(&mut source.outfits);
        for file in files.filter(|file| !is_bundled(&file.path)) {
            file.path = change(Path::new(&file.path)).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        }
        source
    }

    /// What `change` makes of any other path.
    pub(crate) fn changed_path(path: &str, change: impl Fn(&Self) -> Self) -> String {
        change(&Self { file: ModelFile::new(path), ..Self::default() }).file.path
    }

    /// For paths that were written in a rig file in `folder`.
    pub fn under(&self, folder: &Path) -> Self {
        self.with_paths(|path| folder.join(path))
    }

    /// With no folders, so that a compiled rig does not depend on where its files lie.
    pub fn without_folders(&self) -> Self {
        self.with_paths(|path| path.file_name().unwrap_or_default().into())
    }

    /// For a rig file in `folder`. A path is absolute if there is no folder, or if the two share only the root.
    pub fn seen_from(&self, folder: Option<&Path>) -> Self {
        let whole = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
        let top = |path: &Path| {
            path.components().find(|part| matches!(part, Component::Normal(_))).map(|part| part.as_os_str().to_owned())
        };
        let folder = folder.and_then(whole);
        self.with_paths(|path| {
            // The name itself is kept even if it is a link, since the compiled rig holds it.
            let parts = path.parent().and_then(whole).zip(path.file_name());
            let path = parts.map_or_else(|| path.to_owned(), |(parent, name)| parent.join(name));
            let near = folder.as_ref().filter(|folder| top(folder) == top(&path));
            near.and_then(|folder| pathdiff::diff_paths(&path, folder)).unwrap_or(path)
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let files = [&self.file].into_iter().chain(&self.clip_files).chain(&self.outfits);
        files.map(|file| file.path.as_str()).filter(|path| !is_bundled(path))
    }
}

impl ModelFile {
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Its name without folder or extension.
    pub fn stem(&self) -> String {
        Path::new(&self.path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}
