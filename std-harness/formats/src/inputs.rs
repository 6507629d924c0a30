//! The files that a rig is made from, and how far a model may reach for its own.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use sinew_model::{Error, Model};

use crate::sound::Sound;
use crate::vrm::Vrm;

#[derive(Clone, Default)]
pub(crate) struct Inputs {
    /// With no links in it.
    asset_root: Option<PathBuf>,
    /// Each file that was read, or that one of those names as a part of itself. No output may replace one.
    paths: IndexSet<PathBuf>,
    /// Each model as it was imported, by its path and by the rule that it was given for BVH positions.
    pub models: HashMap<(String, Option<u8>), Arc<Model>>,
    /// What each of those has of VRM, by its path.
    pub vrms: HashMap<String, Option<Arc<Vrm>>>,
    /// Each sound as it was decoded, by its path.
    pub sounds: HashMap<String, Arc<Sound>>,
    /// Whether another rig is to be made of those models.
    pub keeps_models: bool,
}

impl Inputs {
    pub fn new(asset_root: Option<&Path>) -> Result<Self, Error> {
        let resolve = |root: &Path| {
            fs::canonicalize(root).ok().filter(|root| root.is_dir()).ok_or_else(|| {
                Error::new(root.to_string_lossy(), "--asset-root is not a folder that can be read; check the path")
            })
        };
        Ok(Self { asset_root: asset_root.map(resolve).transpose()?, ..Self::default() })
    }

    pub fn add(&mut self, path: impl Into<PathBuf>) {
        self.paths.insert(path.into());
    }

    /// Frees the models, unless they are to be kept.
    pub fn release_models(&mut self) {
        if !self.keeps_models {
            self.models.clear();
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.paths.iter().cloned()
    }

    /// Where `path` leads, or `None` if to nothing. It fails if a model in `folder` may not read there.
    pub fn companion(&mut self, path: &Path, folder: &Path) -> Result<Option<PathBuf>, String> {
        self.add(path);
        let real = resolved(path);
        if real.starts_with(resolved(folder)) || self.asset_root.as_ref().is_some_and(|root| real.starts_with(root)) {
            return Ok(fs::canonicalize(path).ok().filter(|whole| *whole == real && whole.is_file()));
        }
        Err(format!(
            "{} leads outside the model's folder; if you trust the model, give --asset-root a folder that holds {}",
            path.display(),
            real.display()
        ))
    }
}

/// The folder that the paths in `file` lead from.
pub(crate) fn folder_of(file: &str) -> &Path {
    Path::new(file).parent().unwrap_or(Path::new(""))
}

/// The absolute path, with links followed as far as it exists. So a file is inside a folder or not, whether or not it is there.
fn resolved(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let found =
        path.ancestors().find_map(|start| Some((fs::canonicalize(start).ok()?, path.strip_prefix(start).ok()?)));
    let (mut real, rest) = found.unwrap_or((PathBuf::new(), &path));
    for part in rest.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
    }
    real
}
