//! Numbers from buffers. Every count is checked against the bytes that are there before room is made for it.

use std::borrow::Cow;
use std::cell::Cell;

use glam::DVec3;

use super::schema::{Accessor, Document};
use super::uri::Source;
use super::{Read, Within, item};
use crate::budget::Budget;

/// An accessor with no buffer view is zeros. It may have an element for each byte of the buffers, or else this many.
const ZEROS_ALLOWED: usize = 1024;

pub(super) struct Data<'a> {
    pub document: &'a Document,
    pub budget: Budget,
    /// A buffer that cannot be had is an error only once something needs it.
    buffers: Vec<Read<Cow<'a, [u8]>>>,
    buffer_bytes: usize,
    /// The most vertices that a compressed primitive has given. They may take under a byte each, and a morph target has as many.
    pub unpacked_max: Cell<usize>,
}

/// The elements of an accessor, one after another.
pub(super) struct Numbers {
    pub width: usize,
    pub values: Vec<f64>,
}

impl Numbers {
    pub fn finite(self) -> Read<Self> {
        match self.values.iter().position(|value| !value.is_finite()) {
            Some(at) => Err(format!(
                "element {} holds {}, which is not a finite number; mend it and export the file again",
                at / self.width,
                self.values[at]
            )),
            None => Ok(self),
        }
    }

    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn vectors(&self) -> Vec<DVec3> {
        self.values.chunks_exact(3).map(DVec3::from_slice).collect()
    }
}

/// The elements of an accessor that are read, in rising order and each within its count. `None` is all of them.
pub(super) type Only<'a> = Option<&'a [u32]>;

#[derive(Clone, Copy)]
struct Component {
    size: usize,
    read: fn(&[u8]) -> f64,
    /// The value that stands for 1 in a normalised accessor.
    unit: Option<f64>,
}

impl Component {
    fn new(code: u32) -> Read<Self> {
        let (size, read, unit): (_, fn(&[u8]) -> f64, _) = match code {
            5120 => (1, |b| b[0].cast_signed().into(), Some(127.0)),
            5121 => (1, |b| b[0].into(), Some(255.0)),
            5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into(), Some(32767.0)),
            5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into(), Some(65535.0)),
            5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), None),
            5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), None),
            _ => return Err(format!("componentType {code} is not one of glTF's; export the file again")),
        };
        Ok(Self { size, read, unit })
    }
}

impl<'a> Data<'a> {
    pub fn new(
        document: &'a Document,
        binary: Option<&'a [u8]>,
        sources: &[Option<Source<'_>>],
        json_bytes: usize,
    ) -> Self {
        let buffer = |(buffer, source): (&super::schema::Buffer, &Option<Source<'_>>)| {
            let bytes = match source {
                Some(source) => Cow::Owned(source.fetch()?),
                None => Cow::Borrowed(binary.ok_or("it has no uri and no GLB chunk; export the file again")?),
            };
            if bytes.len() < buffer.byte_length {
                let (held, claimed) = (bytes.len(), buffer.byte_length);
                return Err(format!(
                    "it has {held} of its {claimed} bytes; it is cut short, so copy or export it again"
                ));
            }
            Ok(bytes)
        };
        let buffers: Vec<_> = document.buffers.iter().zip(sources).map(buffer).collect();
        let owned = buffers.iter().flatten().filter(|bytes| matches!(bytes, Cow::Owned(_)));
        let buffer_bytes = owned.map(|bytes| bytes.len()).sum::<usize>() + binary.map_or(0, <[u8]>::len);
        Self {
            document,
            budget: Budget::for_bytes(buffer_bytes + json_bytes),
            buffers,
            buffer_bytes,
            unpacked_max: Cell::new(0),
        }
    }

    pub fn view(&self, index: usize) -> Read<&[u8]> {
        let view = item(&self.document.buffer_views, "bufferViews", index)?;
        let buffer = item(&self.buffers, "buffers", view.buffer).within(|| format!("bufferViews[{index}]"))?;
        let buffer = buffer.as_ref().map_err(|problem| format!("buffers[{}]: {problem}", view.buffer))?;
        buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length)).ok_or_else(|| {
            format!("bufferViews[{index}] runs past the {} bytes of its buffer; export the file again", buffer.len())
        })
    }

    /// An accessor whose elements have one of these `widths`.
    pub fn read(&self, index: usize, widths: &[usize]) -> Read<Numbers> {
        self.read_exactly(index, widths, self.count(index)?, None)
    }

    pub fn count(&self, index: usize) -> Read<usize> {
        Ok(item(&self.document.accessors, "accessors", index)?.count)
    }

    /// An accessor that must have `count` elements.
    pub fn read_exactly(&self, index: usize, widths: &[usize], count: usize, only: Only<'_>) -> Read<Numbers> {
        self.read_any(index, widths, count, only)?.finite().within(|| format!("accessors[{index}]"))
    }

    /// The same for numbers that may be infinite or NaN.
    pub fn read_any(&self, index: usize, widths: &[usize], count: usize, only: Only<'_>) -> Read<Numbers> {
        self.decode(self.counted(index, count)?, widths, only).within(|| format!("accessors[{index}]"))
    }

    /// An accessor whose elements are not in a buffer view. `elements` gives them, from their width and, if they are normalised,
    /// the value that stands for 1. They may be infinite or NaN.
    pub fn read_from(
        &self,
        index: usize,
        widths: &[usize],
        elements: impl FnOnce(usize, Option<f64>) -> Read<Vec<f64>>,
    ) -> Read<Numbers> {
        let accessor = item(&self.document.accessors, "accessors", index)?;
        let given = |component: Component, width| elements(width, component.unit.filter(|_| accessor.normalized));
        self.decode_with(accessor, widths, None, given).within(|| format!("accessors[{index}]"))
    }

    fn counted(&self, index: usize, count: usize) -> Read<&Accessor> {
        let accessor = item(&self.document.accessors, "accessors", index)?;
        match accessor.count {
            given if given == count => Ok(accessor),
            given => Err(format!("accessors[{index}] has {given} elements where {count} are needed; export it again")),
        }
    }

    fn decode(&self, accessor: &Accessor, widths: &[usize], only: Only<'_>) -> Read<Numbers> {
        let count = accessor.count;
        self.decode_with(accessor, widths, only, |component, width| match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset, component, width, count, only),
            None if count <= self.buffer_bytes.max(ZEROS_ALLOWED).max(self.unpacked_max.get()) => {
                let count = only.map_or(count, <[u32]>::len);
                // Sparse blend shapes are mostly zeros, which are dropped at once, so they cost little.
                self.budget.spend(if accessor.sparse.is_some() { count / 16 } else { count * width })?;
                Ok(vec![0.0; count * width])
            }
            None => Err(format!("it claims {count} elements and has no data for them; check its count")),
        })
    }

    /// `elements` gives the values before any sparse ones replace them.
    fn decode_with(
        &self,
        accessor: &Accessor,
        widths: &[usize],
        only: Only<'_>,
        elements: impl FnOnce(Component, usize) -> Read<Vec<f64>>,
    ) -> Read<Numbers> {
        const SHAPES: [(&str, usize); 5] = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let allowed = || SHAPES.iter().filter(|shape| widths.contains(&shape.1));
        let &(_, width) = allowed().find(|shape| shape.0 == accessor.shape).ok_or_else(|| {
            let names: Vec<&str> = allowed().map(|shape| shape.0).collect();
            format!("its type is {:?} where {} is needed; export the file again", accessor.shape, names.join(" or "))
        })?;
        let component = Component::new(accessor.component_type)?;
        let mut values = elements(component, width)?;
        let count = if only.is_some() { accessor.count } else { values.len() / width };
        if let Some(sparse) = &accessor.sparse {
            let (at, with) = (&sparse.indices, &sparse.values);
            let indices = self.elements(
                at.buffer_view,
                at.byte_offset,
                Component::new(at.component_type)?,
                1,
                sparse.count,
                None,
            )?;
            let changes = self.elements(with.buffer_view, with.byte_offset, component, width, sparse.count, None)?;
            for (&index, change) in indices.iter().zip(changes.chunks_exact(width)) {
                let index = index_below(index, count, "elements").within(|| "sparse.indices".into())?;
                if let Some(place) = only.map_or(Some(index), |only| only.binary_search(&(index as u32)).ok()) {
                    values[place * width..][..width].copy_from_slice(change);
                }
            }
        }
        if let Some(unit) = component.unit.filter(|_| accessor.normalized) {
            values.iter_mut().for_each(|value| *value = (*value / unit).max(-1.0));
        }
        Ok(Numbers { width, values })
    }

    fn elements(
        &self,
        view: usize,
        offset: usize,
        component: Component,
        width: usize,
        count: usize,
        only: Only<'_>,
    ) -> Read<Vec<f64>> {
        let (bytes, size) = (self.view(view)?, component.size * width);
        let stride = self.document.buffer_views[view].byte_stride.filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(format!("bufferViews[{view}] has a byteStride under the {size} bytes of an element; mend it"));
        }
        let bytes = bytes.get(offset..).unwrap_or_default();
        let room = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
        if count > room {
            return Err(format!("it claims {count} elements, and bufferViews[{view}] holds {room}; check its count"));
        }
        let count = only.map_or(count, <[u32]>::len);
        self.budget.spend(count * width)?;
        let elements = (0..count).map(|place| &bytes[only.map_or(place, |only| only[place] as usize) * stride..]);
        Ok(elements.flat_map(|element| element[..size].chunks_exact(component.size).map(component.read)).collect())
    }
}

/// A number from an accessor as an index into `count` things.
pub(super) fn index_below(value: f64, count: usize, things: &str) -> Read<usize> {
    if value.fract() == 0.0 && (0.0..count as f64).contains(&value) {
        Ok(value as usize)
    } else {
        Err(format!("index {value} is out of range, as there are {count} {things}; export the file again"))
    }
}
