//! Writes GLSL's types in WGSL.

use crate::glsl::types::{Scalar, Type};

pub fn scalar_name(scalar: Scalar) -> &'static str {
    ["bool", "i32", "u32", "f32"][scalar as usize]
}

/// A struct that is not among `structs` yet is added to them. A sampler is the number of its texture.
pub fn name(ty: &Type, structs: &mut Vec<Type>) -> String {
    match ty {
        Type::Void => String::new(),
        Type::Sampler { .. } => "i32".into(),
        Type::Vector(scalar, 1) => scalar_name(*scalar).into(),
        Type::Vector(scalar, length) => format!("vec{length}<{}>", scalar_name(*scalar)),
        Type::Matrix { columns, rows } => format!("mat{columns}x{rows}<f32>"),
        Type::Array(element, count) => format!("array<{}, {count}>", name(element, structs)),
        Type::Struct(_) => {
            let index = structs.iter().position(|known| known == ty).unwrap_or(structs.len());
            structs.resize(structs.len().max(index + 1), ty.clone());
            format!("Struct{index}")
        }
    }
}

pub fn struct_definitions(structs: &mut Vec<Type>) -> String {
    let mut text = String::new();
    let mut index = 0;
    // A field may add another struct to the list.
    while let Some(Type::Struct(structure)) = structs.get(index).cloned() {
        let fields = structure
            .fields
            .iter()
            .enumerate()
            .map(|(field, (_, ty))| format!("field_{field}: {},", name(ty, structs)));
        text += &format!("struct Struct{index} {{ {} }}\n", fields.collect::<String>());
        index += 1;
    }
    text
}

/// The WGSL for the cell with this index of a value, and the type of that cell.
pub fn cell(value: &str, ty: &Type, index: usize) -> (String, Scalar) {
    match ty {
        Type::Vector(scalar, 1) => (value.to_owned(), *scalar),
        Type::Struct(structure) => {
            let mut start = 0;
            for (field, (_, field_type)) in structure.fields.iter().enumerate() {
                if index < start + field_type.size() {
                    return cell(&format!("{value}.field_{field}"), field_type, index - start);
                }
                start += field_type.size();
            }
            (value.to_owned(), Scalar::Float)
        }
        _ => match ty.element() {
            Some((element, _)) => {
                cell(&format!("{value}[{}]", index / element.size()), &element, index % element.size())
            }
            None => (value.to_owned(), Scalar::Int),
        },
    }
}

/// The WGSL for each cell of a value.
pub fn cells(value: &str, ty: &Type) -> Vec<String> {
    (0..ty.size()).map(|index| cell(value, ty, index).0).collect()
}
