//! What a rig file says about the parts of its model, which it picks by name.

use indexmap::IndexSet;

use crate::prelude::*;

/// Whether the `name` of some settings picks `part`. `*` picks every one, and later settings outrank earlier ones.
pub fn picks(name: &str, part: &str) -> bool {
    name == "*" || name == part
}

/// How much of each vertex is skinned by dual quaternions, from 0 to 1. The rest is blended linearly.
#[derive(Clone, Debug, PartialEq)]
pub enum SkinningMethod {
    Even(f64),
    /// A bone's share holds for its descendants too, and a vertex mixes those of its bones by weight.
    ByBone(Vec<(String, f64)>),
    ByVertex(Vec<f64>),
}

keys! {
    /// Settings for one mesh, in place of those of the model.
    pub struct MeshSettings by name {
        /// A mesh's name, or `*`.
        name [required]: String;
        /// Its [method](model-rigs.md#skinning).
        skinning [otherwise("the model's")]: Option<SkinningMethod>, SKINNING;
        /// The most bones that move a vertex of it.
        influences [otherwise("the model's")]: Option<u32>, optional(INFLUENCES);
    }
}

keys! {
    pub struct MorphSettings by name {
        /// A morph's name, or `*`.
        name [required]: String;
        /// Its weight when no clip moves it.
        weight [otherwise("the file's")]: Option<f64>, Kind::Ratio;
        /// Other morphs, each with the weight at which this one passes through that shape: `{ half_smile = 0.5 }`. They
        /// stop being morphs of their own.
        in_betweens: Vec<(String, f64)>, Pairs(IN_BETWEEN, "write weights, as in { half_smile = 0.5 }");
    }
}

keys! {
    pub struct ClipSettings by name {
        /// A clip's name, or `*`.
        name [required]: String;
        /// How far compression may move a point in it.
        error [otherwise("the model's `clip_error`")]: Option<f64>, optional(CLIP_ERROR);
        /// The bone whose travel over the ground moves the whole model instead, or a table.
        root_motion: Option<RootMotion>, optional(Plain);
        /// In model space. It is added to the topmost bones that the clip takes from their places, such as the hips.
        shift: Vector, Kind::Length;
    }
}

keys! {
    pub struct RootMotion {
        /// The bone whose travel moves the model.
        bone [required, short]: String;
        /// The model takes its rise too.
        vertical: bool;
        /// The model takes its turning too.
        turn: bool;
    }
}

keys! {
    /// How much of a layer reaches each part.
    pub struct Mask by name {
        /// What a playing clip calls it.
        name [required]: String;
        /// A table of shares from 0 to 1, or a list of the names whose share is 1. A bone's share holds for all below
        /// it, until another is listed.
        bones: Vec<(String, f64)>, SHARES;
        /// Shares of morphs, as a table or a list of names.
        morphs: Vec<(String, f64)>, SHARES;
        /// Shares of sliders, as a table or a list of names.
        sliders: Vec<(String, f64)>, SHARES;
    }
}

keys! {
    /// A level of detail, as it differs from the next finer one.
    pub struct Level {
        /// `{ body = "body_low" }`: a mesh that the level before brought in, or for level 1 any mesh, and the one that
        /// takes its place.
        meshes: Vec<(String, String)>, Pairs(Plain, "write a table, as in { body = \"body_low\" }");
        /// Bones that are no longer computed, with all below them. Their vertices follow the nearest ancestor. A bone
        /// that a mesh cannot do without is kept.
        still_bones: Vec<String>, NAME_SET;
    }
}

pub const INFLUENCES: Whole = Whole(1..=8);
pub const CLIP_ERROR: Within = Within(Kind::Length, 0.0..=1.0, "write a length from 0 to 1 m, as in \"1 mm\"");

const IN_BETWEEN: Custom<f64> = Custom {
    read: |weight, given| {
        *weight = given.number(Kind::Ratio)?;
        let is_in_range = (1e-3..=1e3).contains(&weight.abs());
        if is_in_range { Ok(()) } else { Err(given.expected("write a weight from 0.001 to 1000, or its negative")) }
    },
    write: |weight| Toml::number(*weight),
    format: || Format::Bounded(Kind::Ratio, -1e3..=1e3),
};

/// A list of names, each kept once.
const NAME_SET: Custom<Vec<String>> = Custom {
    read: |names, given| {
        given.read_as(&Plain).map(|all: Vec<String>| *names = IndexSet::<_>::from_iter(all).into_iter().collect())
    },
    write: |names| Toml::list(names.iter().map(|name| Toml::text(name))),
    format: || Format::Text.list(),
};

const SHARE_TABLE: Pairs<Within> =
    Pairs(Within::SHARE, "write a list of names, or shares as in { spine = 0.5, neck = 1 }");

/// A table of shares by name, or a list of the names whose share is 1.
const SHARES: Custom<Vec<(String, f64)>> = Custom {
    read: |shares, given| match given.value {
        Value::List(_) => {
            given.read_as(&NAME_SET).map(|names| *shares = names.into_iter().map(|name| (name, 1.0)).collect())
        }
        _ => SHARE_TABLE.read(shares, given),
    },
    write: |shares| SHARE_TABLE.write(shares),
    format: || NAME_SET.format().or(SHARE_TABLE.format()),
};

const METHODS: Words<f64> = Words(&[("linear", 0.0), ("dual_quaternion", 1.0)]);
const SHARE_LIST: Items<Within> = Items(Within::SHARE, "a list of shares", Wrap::Never);

/// A word or one share, a table of shares by bone, or a list of them by vertex.
pub const SKINNING: OrDefault<Custom<Option<SkinningMethod>>> = OrDefault(Custom {
    read: |method, given| {
        *method = Some(match &given.value {
            Value::Text(word) if !word.ends_with('%') => SkinningMethod::Even(given.read_as(&METHODS)?),
            Value::List(_) => SkinningMethod::ByVertex(given.read_as(&SHARE_LIST)?),
            Value::Table(_) | Value::Step { .. } => {
                let mut shares =
                    if let Some(SkinningMethod::ByBone(shares)) = method.take() { shares } else { Vec::new() };
                SHARE_TABLE.read(&mut shares, given).map(|()| SkinningMethod::ByBone(shares))?
            }
            _ => SkinningMethod::Even(given.read_as(&Within::SHARE)?),
        });
        Ok(())
    },
    write: |method| match method {
        Some(SkinningMethod::Even(share @ (0.0 | 1.0))) => METHODS.write(share),
        Some(SkinningMethod::Even(share)) => Toml::number(*share),
        Some(SkinningMethod::ByBone(shares)) => SHARE_TABLE.write(shares),
        Some(SkinningMethod::ByVertex(shares)) => SHARE_LIST.write(shares),
        None => Toml::text("none"),
    },
    format: || {
        Format::Either(vec![
            Spelling::<f64>::format(&METHODS),
            Within::SHARE.format(),
            SHARE_TABLE.format(),
            SHARE_LIST.format(),
        ])
    },
});
