//! A body: an object, or one sphere of the chart, with its meshes and materials loaded.

use std::sync::Arc;

use bevy::math::{Affine3A, Quat, Vec3};

use crate::geometry::TriMesh;
use crate::geometry::solid::{Mapping, Solid};
use crate::optics::lighting::{Material, Shading};
use crate::optics::{Bounds, Faces, SweptVolume, TexturedMaterial};
use crate::scene::Id;

/// What a body came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Object(Id),
    Chart { row: usize, column: usize },
}

/// One or more meshes that share a transform.
pub struct Body {
    pub origin: Origin,
    /// The name by which messages refer to the body.
    pub label: String,
    /// The name of its shape, as a scene file writes it.
    pub shape: &'static str,
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub spins: bool,
    /// The volume that must stay inside the scene's bounds. Only a steered body has one.
    pub hull: Option<Arc<SweptVolume>>,
    pub casts_shadow: bool,
    /// A flat body follows its object's key. Any other body receives all shadows except planar ones.
    pub receives_shadow: bool,
    /// Whether it is a quad or a plane.
    pub is_flat: bool,
    /// The shading that it uses in place of the scene's.
    pub shading: Option<Shading>,
    /// The first transform of its meshes. It centres, scales and turns a model, and then applies the object's `matrix`.
    pub fit: Affine3A,
    pub parts: Vec<Part>,
}

impl Body {
    /// The whole transform of its meshes, when spinning bodies have turned by `spin` degrees.
    pub fn world_from_mesh(&self, spin: f32) -> Affine3A {
        let turn = Quat::from_rotation_y(if self.spins { spin.to_radians() } else { 0.0 });
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation * turn, self.position) * self.fit
    }

    /// The middle of its bounding box, in world space, before it spins.
    pub fn center(&self) -> Vec3 {
        self.world_from_mesh(0.0).transform_point3(self.bounds().center())
    }

    /// The bounding box of its meshes, in their own space.
    pub fn bounds(&self) -> Bounds {
        self.parts.iter().map(|part| part.mesh.bounds).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// One mesh of a body, with its material.
pub struct Part {
    pub mesh: Arc<TriMesh>,
    pub material: TexturedMaterial,
    pub faces: Faces,
    pub geometry: Geometry,
    /// Whether it is a whole sphere, with no holes.
    pub is_ball: bool,
    /// The materials at the three corners of each triangle. The list is empty if `material` covers the whole mesh.
    pub corner_materials: Vec<Material>,
}

impl Part {
    pub(super) fn new(mesh: &Arc<TriMesh>, material: TexturedMaterial, faces: Faces, geometry: Geometry) -> Self {
        Self { mesh: mesh.clone(), material, faces, geometry, is_ball: false, corner_materials: Vec::new() }
    }

    /// Whether it is an infinite plane.
    pub fn is_infinite_plane(&self) -> bool {
        matches!(self.geometry, Geometry::Exact(Solid::Plane { .. }, _))
    }
}

/// What a part's mesh means to the CPU renderer.
#[derive(Clone, Copy, PartialEq)]
pub enum Geometry {
    /// The mesh approximates a curved surface.
    Curved,
    /// The mesh is the true surface, and its vertices have their own normals.
    Triangles,
    /// The mesh is the true surface, and each face is lit with its own normal.
    Facets,
    /// Rays meet this solid. The mesh is only the GPU's draft of it.
    Exact(Solid, Mapping),
}
