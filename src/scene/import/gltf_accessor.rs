//! Any element of a glTF accessor, whatever its type. Only those that are asked for are read, and all lie inside
//! their buffers once it has been made.

use bevy::math::DVec4;
use gltf::accessor::{DataType, sparse::IndexType};
use gltf::buffer::View;

use super::{damaged_because, gltf_uri::Buffers};
use crate::base::{Result, msg};

pub fn bytes_of<'a>(view: &View, buffers: &'a Buffers) -> Result<&'a [u8]> {
    let buffer = buffers.get(view.buffer().index()).and_then(|buffer| buffer.get(view.offset()..));
    buffer.and_then(|rest| rest.get(..view.length())).ok_or_else(|| damaged_because(msg!("accessor-outside")))
}

/// Elements of `size` bytes, `stride` apart.
struct StridedElements<'a> {
    bytes: &'a [u8],
    size: usize,
    stride: usize,
}

impl<'a> StridedElements<'a> {
    fn new(view: &View, offset: usize, count: usize, size: usize, buffers: &'a Buffers) -> Result<Self> {
        let stride = view.stride().unwrap_or(size);
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = bytes_of(view, buffers)?.get(offset..).and_then(|rest| rest.get(..length));
        Ok(Self { bytes: bytes.ok_or_else(|| damaged_because(msg!("accessor-outside")))?, size, stride })
    }

    fn get(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..][..self.size]
    }
}

pub struct Accessor<'a> {
    pub count: usize,
    kind: DataType,
    normalized: bool,
    /// None where all that is not replaced is zero.
    elements: Option<StridedElements<'a>>,
    /// The elements that are replaced, in order, and their values.
    replaced: Option<(Vec<usize>, StridedElements<'a>)>,
}

fn unsigned(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |sum, byte| sum << 8 | u32::from(*byte))
}

impl<'a> Accessor<'a> {
    /// `lengths` are the numbers of components that it may have.
    pub fn new(accessor: &gltf::Accessor, lengths: &[usize], buffers: &'a Buffers) -> Result<Self> {
        if !lengths.contains(&accessor.dimensions().multiplicity()) {
            return Err(damaged_because(msg!("accessor-type", index = accessor.index())));
        }
        let (count, size) = (accessor.count(), accessor.size());
        let elements = accessor
            .view()
            .map(|view| StridedElements::new(&view, accessor.offset(), count, size, buffers))
            .transpose()?;
        let replaced = accessor.sparse().map(|sparse| -> Result<_> {
            let (indices, values, count) = (sparse.indices(), sparse.values(), sparse.count());
            let width = IndexType::size(&indices.index_type());
            let run = StridedElements::new(&indices.view(), indices.offset(), count, width, buffers)?;
            let indices = (0..count).map(|index| unsigned(run.get(index)) as usize).collect();
            Ok((indices, StridedElements::new(&values.view(), values.offset(), count, size, buffers)?))
        });
        Ok(Self {
            count,
            kind: accessor.data_type(),
            normalized: accessor.normalized(),
            elements,
            replaced: replaced.transpose()?,
        })
    }

    pub fn is_unsigned(&self) -> bool {
        matches!(self.kind, DataType::U8 | DataType::U16 | DataType::U32) && !self.normalized
    }

    /// For colours and weights, which exporters often forget to mark so.
    pub fn normalized(self) -> Self {
        Self { normalized: true, ..self }
    }

    /// `index` is below `count`.
    pub fn components(&self, index: usize) -> impl Iterator<Item = f64> {
        let replacement =
            self.replaced.as_ref().and_then(|(indices, values)| Some(values.get(indices.binary_search(&index).ok()?)));
        let bytes = replacement.or_else(|| Some(self.elements.as_ref()?.get(index))).unwrap_or_default();
        bytes.chunks(self.kind.size()).map(unsigned).map(|bits| {
            let (value, most): (f64, f64) = match self.kind {
                DataType::F32 => (f32::from_bits(bits).into(), 1.0),
                DataType::I8 => ((bits as i8).into(), i8::MAX.into()),
                DataType::I16 => ((bits as i16).into(), i16::MAX.into()),
                DataType::U8 => (bits.into(), u8::MAX.into()),
                DataType::U16 => (bits.into(), u16::MAX.into()),
                DataType::U32 => (bits.into(), u32::MAX.into()),
            };
            if self.normalized && most > 1.0 { (value / most).max(-1.0) } else { value }
        })
    }

    pub fn array<const N: usize>(&self, index: usize) -> [f64; N] {
        let mut components = self.components(index);
        [(); N].map(|()| components.next().unwrap_or_default())
    }

    pub fn vector(&self, index: usize) -> DVec4 {
        self.array(index).into()
    }
}
