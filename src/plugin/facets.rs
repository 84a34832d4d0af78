//! Makes copies of meshes in which no two triangles share a vertex. Flat shading and the wireframe need them.
//!
//! A vertex shader cannot see the rest of its triangle, and WebGL2 has no storage buffers in which to look it up.

use bevy::asset::{AssetEventSystems, RenderAssetUsages};
use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::{ecs::message::MessageCursor, prelude::*};

use super::{PhongMaterial, PhongSettings};
use crate::optics::lighting::Shading;

/// The centre of the triangle that a vertex belongs to. The attribute's ID is "phong" in ASCII.
pub const ATTRIBUTE_CENTER: MeshVertexAttribute =
    MeshVertexAttribute::new("Phong_Center", 0x0070_686f_6e67, VertexFormat::Float32x3);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FacetedMeshes>();
    app.add_systems(PostUpdate, make_copies.before(AssetEventSystems));
    app.add_systems(PostUpdate, refresh_copies.after(AssetEventSystems));
}

/// The two kinds of copy.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Faceting {
    /// Each vertex keeps its own normal and colour.
    Split,
    /// Each vertex gets the normal, the centre and the mean colour of its triangle.
    Flat,
}

impl Faceting {
    /// Returns the kind of copy that is needed to draw a material, or `None` if the mesh itself will do.
    pub fn needed_by(settings: &PhongSettings, material: &PhongMaterial) -> Option<Self> {
        if material.shading.unwrap_or(settings.shading) == Shading::Flat {
            Some(Self::Flat)
        } else if settings.debug.wireframe {
            Some(Self::Split)
        } else {
            None
        }
    }
}

/// The copies, by their original mesh and their kind.
#[derive(Resource, Default)]
pub struct FacetedMeshes(pub HashMap<(AssetId<Mesh>, Faceting), Handle<Mesh>>);

/// Makes the copies that some view needs, and drops those that none needs.
fn make_copies(
    mut copies: ResMut<FacetedMeshes>,
    mut meshes: ResMut<Assets<Mesh>>,
    views: Query<&PhongSettings>,
    surfaces: Query<(&Mesh3d, &PhongMaterial)>,
) {
    let mut needed = HashSet::new();
    for settings in &views {
        for (mesh, material) in &surfaces {
            if let Some(faceting) = Faceting::needed_by(settings, material) {
                needed.insert((mesh.id(), faceting));
            }
        }
    }

    copies.0.retain(|key, _| needed.contains(key));
    for (original, faceting) in needed {
        if !copies.0.contains_key(&(original, faceting))
            && let Some(copy) = meshes.get(original).and_then(|mesh| faceted_copy(mesh, faceting))
        {
            copies.0.insert((original, faceting), meshes.add(copy));
        }
    }
}

/// Makes a copy again when its original has changed.
///
/// Bevy announces a change only after the frame's last chance to add an asset. So this system overwrites the old
/// copy, and writes the event for that itself.
fn refresh_copies(
    mut copies: ResMut<FacetedMeshes>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut events: ResMut<Messages<AssetEvent<Mesh>>>,
    mut cursor: Local<MessageCursor<AssetEvent<Mesh>>>,
) {
    let mut changed = HashSet::new();
    for event in cursor.read(&events) {
        if let AssetEvent::Modified { id } = event {
            changed.insert(*id);
        }
    }

    // A copy that cannot be made again is dropped.
    copies.0.retain(|(original, faceting), copy| {
        if !changed.contains(original) {
            return true;
        }
        let Some(new_copy) = meshes.get(*original).and_then(|mesh| faceted_copy(mesh, *faceting)) else { return false };
        let Some(old_copy) = meshes.get_mut_untracked(copy.id()) else { return false };
        *old_copy = new_copy;
        events.write(AssetEvent::Modified { id: copy.id() });
        true
    });
}

/// Returns `None` if the mesh is not a list of triangles, or if its data has been moved to the GPU.
fn faceted_copy(mesh: &Mesh, faceting: Faceting) -> Option<Mesh> {
    let mut copy = mesh.clone().try_with_duplicated_vertices().ok()?;
    copy.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let positions = copy.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
    let (triangles, leftover) = positions.as_chunks::<3>();
    if mesh.primitive_topology() != PrimitiveTopology::TriangleList || !leftover.is_empty() {
        return None;
    }

    if faceting == Faceting::Flat {
        let (normals, centers) = face_normals_and_centers(triangles);
        copy.insert_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
        copy.insert_attribute(ATTRIBUTE_CENTER, centers);
        average_triangle_colors(&mut copy);
    }
    Some(copy)
}

/// Returns each triangle's normal and its centre, repeated for each of its three vertices.
fn face_normals_and_centers(triangles: &[[[f32; 3]; 3]]) -> (Vec<Vec3>, Vec<Vec3>) {
    let mut normals = Vec::with_capacity(3 * triangles.len());
    let mut centers = Vec::with_capacity(3 * triangles.len());
    for corners in triangles {
        let [a, b, c] = corners.map(|corner| Vec3::from(corner).as_dvec3());
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let center = (a + b + c) / 3.0;
        normals.extend([normal.as_vec3(); 3]);
        centers.extend([center.as_vec3(); 3]);
    }
    (normals, centers)
}

/// Gives the three vertices of each triangle their mean colour, if the mesh has colours.
fn average_triangle_colors(mesh: &mut Mesh) {
    let Some(VertexAttributeValues::Float32x4(colors)) = mesh.attribute_mut(Mesh::ATTRIBUTE_COLOR) else { return };
    let (triangles, _) = colors.as_chunks_mut::<3>();
    for corners in triangles {
        let mean = corners.map(Vec4::from).iter().sum::<Vec4>() / 3.0;
        *corners = [mean.to_array(); 3];
    }
}
