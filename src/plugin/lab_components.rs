//! The components and settings that only Phong Lab itself uses. They are not part of the library's public interface.

use std::sync::Arc;

use bevy::prelude::*;

use super::shader::CheckedShader;
use crate::base::limits;

/// The values that a user's shader is given, besides the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ShaderInputs {
    /// The time that the shader reads as `surface.time`.
    pub seconds: f32,
    /// The values of the shader's sliders, in the order of their declarations.
    pub sliders: [f32; limits::SHADER_SLIDERS],
}

/// Switches that show how a picture is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct DebugView {
    /// Turns the depth test off, so that later triangles cover earlier ones.
    pub ignores_depth: bool,
    /// Shows each normal as a colour, in place of the lighting.
    pub normals: bool,
    /// Dims the surfaces, and draws the edges of their triangles.
    pub wireframe: bool,
}

/// Sorts meshes for drawing, and lights for numbering. The lowest number comes first.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DrawOrder(pub usize);

/// Lights the back of a mesh with reversed normals, as if it were a front. A back that is culled stays invisible.
#[derive(Component, Clone, Copy)]
pub(crate) struct TwoSided;

/// Draws each of a mesh's textures with the nearest texel of the full-size image, and blends no texels (`GL_NEAREST`).
#[derive(Component, Clone, Copy)]
pub(crate) struct NearestTexels;

/// The vertex positions of a closed sphere around the origin, in the same order as in the mesh.
#[derive(Component, Clone)]
pub(crate) struct BallVertices(pub Arc<dyn AsRef<[Vec3]> + Send + Sync>);

impl BallVertices {
    pub fn positions(&self) -> &[Vec3] {
        (*self.0).as_ref()
    }

    pub fn radius(&self) -> f32 {
        self.positions().first().map_or(0.0, |position| position.length())
    }
}

/// Keeps the shadows of shadow maps off a mesh.
#[derive(Component, Clone, Copy)]
pub(crate) struct Unshadowed;

/// A matrix that is applied to a mesh before its `Transform`. It can shear, which a `Transform` cannot.
#[derive(Component, Clone, Copy)]
pub(crate) struct MeshMatrix(pub Mat4);

/// The lighting shader that all surfaces are drawn with. The default is the built-in one.
#[derive(Resource, Clone, PartialEq, Deref)]
pub(crate) struct LightingShader(pub Arc<CheckedShader>);

impl Default for LightingShader {
    fn default() -> Self {
        Self(CheckedShader::built_in().clone())
    }
}
