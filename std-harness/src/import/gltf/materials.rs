//! Materials and textures, which are kept as they are for export.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::accessor::Data;
use super::schema::Header;
use super::{Read, container};

#[derive(Clone, Default)]
pub(crate) struct Materials {
    pub materials: Vec<Value>,
    pub textures: Vec<Value>,
    pub samplers: Vec<Value>,
    pub images: Vec<Image>,
    pub copyright: Option<String>,
    pub extensions_required: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Image {
    pub name: Option<String>,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Uri(String, PathBuf),
    View(Read<Vec<u8>>),
}

impl Image {
    /// The encoded image. A file is not opened until now, so a missing one hinders nothing else.
    pub fn bytes(&self) -> Read<Vec<u8>> {
        match &self.place {
            Place::Uri(uri, folder) => container::fetch(uri, folder),
            Place::View(bytes) => bytes.clone(),
        }
    }
}

pub(super) fn materials(header: Header, data: &Data<'_>, folder: &Path) -> Materials {
    let document = data.document;
    let copy = |view| data.view(view).and_then(|bytes| data.budget.spend(bytes.len()).map(|()| bytes.to_vec()));
    let image = |image: &super::schema::Image| {
        let place = match (image.buffer_view, &image.uri) {
            (Some(view), _) => Place::View(copy(view)),
            (None, Some(uri)) => Place::Uri(uri.clone(), folder.to_owned()),
            (None, None) => Place::View(Err("it has no uri and no bufferView; export the file again".into())),
        };
        Image { name: image.name.clone(), place }
    };
    Materials {
        materials: document.materials.clone(),
        textures: document.textures.clone(),
        samplers: document.samplers.clone(),
        images: document.images.iter().map(image).collect(),
        copyright: header.asset.copyright,
        extensions_required: header.extensions_required,
    }
}
