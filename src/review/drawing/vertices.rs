//! Runs a vertex shader on the vertices of a mesh.

use bevy::math::{DVec4, Mat4, Vec2, Vec3};

use super::rig::{Draw, Rig};
use crate::geometry::TriMesh;
use crate::glsl::Stage;
use crate::glsl::run::{Cell, Invocation, Trace};
use crate::glsl::wgsl::{MeshAttribute, TEXTURE_COUNT};

/// For each vertex of a mesh, the unit vector along its surface in which u grows.
pub fn tangents(mesh: &TriMesh) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; mesh.positions.len()];
    for corners in mesh.indices.iter().map(|corners| corners.map(|corner| corner as usize)) {
        let [(first, first_uv), (second, second_uv)] = [1, 2].map(|corner| {
            (
                mesh.positions[corners[corner]] - mesh.positions[corners[0]],
                mesh.uvs[corners[corner]] - mesh.uvs[corners[0]],
            )
        });
        let along_u = (first * second_uv.y - second * first_uv.y) * first_uv.perp_dot(second_uv).signum();
        corners.into_iter().for_each(|corner| sums[corner] += along_u);
    }
    let finish = |(sum, normal): (Vec3, &Vec3)| {
        sum.reject_from_normalized(*normal).normalize_or(normal.any_orthonormal_vector())
    };
    sums.into_iter().zip(&mesh.normals).map(finish).collect()
}

/// What a vertex shader has made of one vertex.
#[derive(Clone)]
pub struct ShadedVertex {
    /// Its `gl_Position`, after any projection that the shader lacks.
    pub position: DVec4,
    pub varyings: Vec<Cell>,
}

/// The two shaders, with the uniforms of one draw call.
pub struct Shaders<'a> {
    rig: &'a Rig,
    pub draw: &'a Draw,
    pub vertex: Invocation<'a>,
    pub fragment: Invocation<'a>,
    tangents: Vec<Vec3>,
    normal_to_attribute: Mat4,
}

impl Draw {
    /// Looks a texel up, as `glsl_texture_at` in `library.wgsl` does.
    pub(super) fn texel(&self, sampler: f64, uv: [f64; 2], steps: [[f64; 2]; 2]) -> [f64; 4] {
        let index = sampler as usize;
        if index >= TEXTURE_COUNT {
            return [1.0; 4];
        }
        let narrow = |pair: [f64; 2]| {
            Some(Vec2::new(pair[0] as f32, pair[1] as f32)).filter(|pair| pair.is_finite()).unwrap_or_default()
        };
        let texel =
            self.textures[index].as_ref().map(|texture| texture.sample(narrow(uv).fract_gl(), steps.map(narrow)));
        (texel.unwrap_or(bevy::math::Vec4::ONE) * self.uniforms.tints[index]).as_dvec4().to_array()
    }
}

impl<'a> Shaders<'a> {
    pub fn new(rig: &'a Rig, draw: &'a Draw) -> Self {
        let [vertex, fragment] = Stage::ALL.map(|stage| {
            let mut invocation = Invocation::new(&rig.program, stage);
            draw.uniforms.inputs.iter().enumerate().for_each(|(index, value)| invocation.set_input(index, value));
            invocation
        });
        let needs_tangents = rig
            .attributes
            .iter()
            .any(|attribute| matches!(attribute, Some(MeshAttribute::Tangent | MeshAttribute::Bitangent)));
        let tangents = if needs_tangents { tangents(&draw.mesh) } else { Vec::new() };
        Self { rig, draw, vertex, fragment, tangents, normal_to_attribute: draw.uniforms.normal_to_attribute() }
    }

    /// Returns `None` if the shader does not end.
    pub fn shade_vertex(&mut self, index: usize, trace: Option<&mut Trace>) -> Option<ShadedVertex> {
        let Self { draw, normal_to_attribute, .. } = *self;
        let (mesh, uniforms) = (&draw.mesh, &draw.uniforms);
        let normal = normal_to_attribute.transform_vector3(mesh.normals[index]).normalize();
        let tangent = || uniforms.to_attribute.transform_vector3(self.tangents[index]).normalize();
        for (input, attribute) in self.rig.attributes.iter().enumerate() {
            let value = match attribute {
                None => continue,
                Some(MeshAttribute::Position) => uniforms.to_attribute * mesh.positions[index].extend(1.0),
                Some(MeshAttribute::Normal) => normal.extend(0.0),
                Some(MeshAttribute::Tangent) => tangent().extend(1.0),
                Some(MeshAttribute::Bitangent) => normal.cross(tangent()).extend(0.0),
                Some(MeshAttribute::Uv) => uniforms.image_from_uv * mesh.uvs[index].extend(0.0).extend(1.0),
            };
            self.vertex.set_input(input, &value.as_dvec4().to_array());
        }
        self.vertex.run(&|sampler, uv, steps| draw.texel(sampler, uv, steps), trace).ok()?;
        let position =
            uniforms.clip_from_output.as_dmat4() * DVec4::from_array(self.vertex.output().map(|cell| cell.number));
        Some(ShadedVertex { position, varyings: self.vertex.varyings() })
    }
}
