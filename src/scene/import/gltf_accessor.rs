//! Reads the elements of a glTF accessor, whatever their type. An accessor is a typed array in one of the file's
//! buffers.

use bevy::math::DVec4;
use gltf::accessor::{DataType, sparse::Sparse};
use gltf::buffer::View;

use super::{damaged_because, gltf_uri::Buffers};
use crate::base::{Diagnostic, Result, msg};

/// Returns the part of a buffer that a buffer view covers.
pub fn view_bytes<'a>(view: &View, buffers: &'a Buffers) -> Result<&'a [u8]> {
    let buffer = buffers.get(view.buffer().index()).ok_or_else(outside_buffer)?;
    checked_slice(buffer, view.offset(), view.length())
}

fn checked_slice(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8]> {
    bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(outside_buffer)
}

fn outside_buffer() -> Diagnostic {
    damaged_because(msg!("accessor-outside"))
}

/// Reads an unsigned little-endian integer of up to four bytes.
fn read_unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, byte| (number << 8) | u32::from(*byte))
}

/// Elements that are evenly spaced in a buffer.
struct StridedElements<'a> {
    bytes: &'a [u8],
    /// The length of an element, in bytes.
    size: usize,
    /// The distance from the start of one element to the start of the next, in bytes.
    stride: usize,
}

impl<'a> StridedElements<'a> {
    /// Fails unless all `count` elements lie inside the view. The first is `offset` bytes from the view's start.
    fn new(view: &View, offset: usize, count: usize, size: usize, buffers: &'a Buffers) -> Result<Self> {
        let stride = view.stride().unwrap_or(size);
        let length = if count == 0 { 0 } else { (count - 1).saturating_mul(stride).saturating_add(size) };
        let bytes = checked_slice(view_bytes(view, buffers)?, offset, length)?;
        Ok(Self { bytes, size, stride })
    }

    fn get(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..][..self.size]
    }
}

/// The elements that a sparse accessor replaces.
struct SparseElements<'a> {
    /// The indices of the replaced elements, in increasing order.
    indices: Vec<usize>,
    values: StridedElements<'a>,
}

impl<'a> SparseElements<'a> {
    fn new(sparse: &Sparse, element_size: usize, buffers: &'a Buffers) -> Result<Self> {
        let count = sparse.count();
        let index_source = sparse.indices();
        let index_size = index_source.index_type().size();
        let raw_indices =
            StridedElements::new(&index_source.view(), index_source.offset(), count, index_size, buffers)?;
        let indices = (0..count).map(|entry| read_unsigned(raw_indices.get(entry)) as usize).collect();

        let value_source = sparse.values();
        let values = StridedElements::new(&value_source.view(), value_source.offset(), count, element_size, buffers)?;
        Ok(Self { indices, values })
    }

    fn get(&self, index: usize) -> Option<&'a [u8]> {
        let entry = self.indices.binary_search(&index).ok()?;
        Some(self.values.get(entry))
    }
}

/// An accessor whose elements are known to lie inside their buffers. An element is decoded only when it is asked for.
pub struct Accessor<'a> {
    /// The number of elements.
    pub count: usize,
    component_type: DataType,
    /// Whether integers stand for fractions of their type's largest value.
    is_normalized: bool,
    /// If this is `None`, every element that `sparse` does not replace is zero.
    elements: Option<StridedElements<'a>>,
    sparse: Option<SparseElements<'a>>,
}

impl<'a> Accessor<'a> {
    /// Fails unless the number of components in an element is one of `component_counts`.
    pub fn new(accessor: &gltf::Accessor, component_counts: &[usize], buffers: &'a Buffers) -> Result<Self> {
        if !component_counts.contains(&accessor.dimensions().multiplicity()) {
            return Err(damaged_because(msg!("accessor-type", index = accessor.index())));
        }
        let count = accessor.count();
        let element_size = accessor.size();
        let elements = match accessor.view() {
            Some(view) => Some(StridedElements::new(&view, accessor.offset(), count, element_size, buffers)?),
            None => None,
        };
        let sparse = match accessor.sparse() {
            Some(sparse) => Some(SparseElements::new(&sparse, element_size, buffers)?),
            None => None,
        };
        Ok(Self { count, component_type: accessor.data_type(), is_normalized: accessor.normalized(), elements, sparse })
    }

    pub fn holds_unsigned_integers(&self) -> bool {
        matches!(self.component_type, DataType::U8 | DataType::U16 | DataType::U32) && !self.is_normalized
    }

    /// Treats the integers as normalized, whatever the file says. Exporters often forget to say so for colours and
    /// weights.
    pub fn normalized(self) -> Self {
        Self { is_normalized: true, ..self }
    }

    /// Returns the components of an element, or none if the file does not store it. `index` must be below `count`.
    pub fn components(&self, index: usize) -> impl Iterator<Item = f64> {
        let bytes = self.element_bytes(index);
        bytes.chunks(self.component_type.size()).map(|component| self.decode_component(read_unsigned(component)))
    }

    /// Returns the first `N` components of an element. The missing ones are 0.
    pub fn array<const N: usize>(&self, index: usize) -> [f64; N] {
        let mut components = self.components(index);
        std::array::from_fn(|_| components.next().unwrap_or_default())
    }

    pub fn vector(&self, index: usize) -> DVec4 {
        DVec4::from_array(self.array(index))
    }

    #[inline]
    fn element_bytes(&self, index: usize) -> &'a [u8] {
        if let Some(sparse) = &self.sparse
            && let Some(replacement) = sparse.get(index)
        {
            return replacement;
        }
        self.elements.as_ref().map_or(&[], |elements| elements.get(index))
    }

    #[inline]
    fn decode_component(&self, bits: u32) -> f64 {
        let (value, largest): (f64, f64) = match self.component_type {
            DataType::F32 => return f32::from_bits(bits).into(),
            DataType::I8 => ((bits as i8).into(), i8::MAX.into()),
            DataType::I16 => ((bits as i16).into(), i16::MAX.into()),
            DataType::U8 => (bits.into(), u8::MAX.into()),
            DataType::U16 => (bits.into(), u16::MAX.into()),
            DataType::U32 => (bits.into(), u32::MAX.into()),
        };
        if self.is_normalized { (value / largest).max(-1.0) } else { value }
    }
}
