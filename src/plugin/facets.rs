//! Copies of meshes in which no two triangles share a vertex, for flat shading and the wireframe.
//!
//! A vertex shader cannot see the rest of its triangle, and WebGL2 has no storage buffers to look it up in.

use bevy::asset::{AssetEventSystems, RenderAssetUsages};
use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat};
use bevy::platform::collections::{HashMap, HashSet};
use bevy::{ecs::message::MessageCursor, prelude::*};

use super::{PhongMaterial, PhongSettings};
use crate::optics::lighting::Shading;

pub const ATTRIBUTE_CENTER: MeshVertexAttribute =
    MeshVertexAttribute::new("Phong_Center", 0x0070_686f_6e67, VertexFormat::Float32x3);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FacetedMeshes>()
        .add_systems(PostUpdate, (make_copies.before(AssetEventSystems), refresh_copies.after(AssetEventSystems)));
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Faceting {
    /// Keeps each corner's normal and colour.
    Split,
    /// Gives each corner its triangle's normal, centre and mean colour.
    Flat,
}

impl Faceting {
    pub fn needed_by(settings: &PhongSettings, material: &PhongMaterial) -> Option<Self> {
        if material.shading.unwrap_or(settings.shading) == Shading::Flat {
            Some(Self::Flat)
        } else {
            settings.debug.wireframe.then_some(Self::Split)
        }
    }
}

#[derive(Resource, Default)]
pub struct FacetedMeshes(pub HashMap<(AssetId<Mesh>, Faceting), Handle<Mesh>>);

fn make_copies(
    mut facets: ResMut<FacetedMeshes>,
    mut meshes: ResMut<Assets<Mesh>>,
    views: Query<&PhongSettings>,
    shown: Query<(&Mesh3d, &PhongMaterial)>,
) {
    let needs =
        |settings| shown.iter().filter_map(move |(mesh, it)| Some((mesh.id(), Faceting::needed_by(settings, it)?)));
    let wanted: HashSet<_> = views.iter().flat_map(needs).collect();
    facets.0.retain(|key, _| wanted.contains(key));
    for (mesh, kind) in wanted {
        if !facets.0.contains_key(&(mesh, kind))
            && let Some(copy) = meshes.get(mesh).and_then(|mesh| faceted(mesh, kind))
        {
            facets.0.insert((mesh, kind), meshes.add(copy));
        }
    }
}

/// A change is announced only after the frame's last chance to add an asset, so its copy is announced by hand.
fn refresh_copies(
    mut facets: ResMut<FacetedMeshes>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut events: ResMut<Messages<AssetEvent<Mesh>>>,
    mut cursor: Local<MessageCursor<AssetEvent<Mesh>>>,
) {
    let modified = |event: &AssetEvent<Mesh>| if let AssetEvent::Modified { id } = event { Some(*id) } else { None };
    let changed: HashSet<AssetId<Mesh>> = cursor.read(&events).filter_map(modified).collect();
    facets.0.retain(|(mesh, kind), copy| {
        if !changed.contains(mesh) {
            return true;
        }
        let fresh = meshes.get(*mesh).and_then(|mesh| faceted(mesh, *kind));
        let Some((fresh, stale)) = fresh.zip(meshes.get_mut_untracked(copy.id())) else { return false };
        *stale = fresh;
        events.write(AssetEvent::Modified { id: copy.id() });
        true
    });
}

/// None if the mesh is not a list of triangles, or its data has left for the GPU.
fn faceted(mesh: &Mesh, kind: Faceting) -> Option<Mesh> {
    let mut copy = mesh.clone().try_with_duplicated_vertices().ok()?;
    copy.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let positions = copy.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
    if mesh.primitive_topology() != PrimitiveTopology::TriangleList || positions.len() % 3 != 0 {
        return None;
    }
    if kind == Faceting::Flat {
        let triangles =
            positions.as_chunks::<3>().0.iter().map(|corners| corners.map(|corner| Vec3::from(corner).as_dvec3()));
        let (normals, centers): (Vec<Vec3>, Vec<Vec3>) = triangles
            .flat_map(|[a, b, c]| {
                [((b - a).cross(c - a).normalize_or_zero().as_vec3(), ((a + b + c) / 3.0).as_vec3()); 3]
            })
            .unzip();
        copy.insert_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
        copy.insert_attribute(ATTRIBUTE_CENTER, centers);
        if let Some(VertexAttributeValues::Float32x4(colors)) = copy.attribute_mut(Mesh::ATTRIBUTE_COLOR) {
            for corners in colors.as_chunks_mut::<3>().0 {
                *corners = [(corners.map(Vec4::from).iter().sum::<Vec4>() / 3.0).to_array(); 3];
            }
        }
    }
    Some(copy)
}
