//! Makes the bodies of a scene from its objects and its chart.

use std::{collections::HashMap, sync::Arc};

use bevy::math::{Affine2, Affine3A, Mat3, Quat, Vec2, Vec3};

use super::{AssetCache, Body, Geometry, Origin, Part, ResolvedScene};
use crate::base::{Choice, Source};
use crate::geometry::shapes::{self, Shape};
use crate::geometry::{Sides, TriMesh};
use crate::optics::lighting::Shading;
use crate::optics::{Faces, SweptVolume, TexturedMaterial};
use crate::scene::import::Model;
use crate::scene::{Chart, Item, Material, MeshKeys, Object, Scene, ShapeKeys, ShapeKind, Up, View};

/// A lamp's bulb and the base of its shade are this far below its light.
const LAMP_DROP: f32 = 0.4;
const BULB_COLOR: Vec3 = Vec3::new(1.0, 1.0, 0.8);

/// How one generated mesh is drawn.
#[derive(Clone)]
struct Appearance {
    material: TexturedMaterial,
    faces: Faces,
}

pub(super) struct BodyBuilder<'a> {
    scene: &'a Scene,
    assets: &'a AssetCache,
    /// The last version of the scene, from which slow work is reused.
    previous: Option<&'a ResolvedScene>,
    /// The scene's materials, by name.
    materials: HashMap<&'a str, TexturedMaterial>,
    /// Whether the scene is lit in linear light.
    is_linear: bool,
}

impl<'a> BodyBuilder<'a> {
    pub fn new(scene: &'a Scene, assets: &'a AssetCache, previous: Option<&'a ResolvedScene>, is_linear: bool) -> Self {
        let materials = scene.materials.iter().map(|material| (material.name(), with_textures(material, assets)));
        Self { scene, assets, previous, materials: materials.collect(), is_linear }
    }

    /// The chart's spheres, and then the visible objects. An object is left out if none of its meshes is loaded.
    pub fn bodies(&self) -> Vec<Body> {
        let mut bodies = self.chart_bodies();
        let visible = self.scene.objects.iter().filter(|object| object.visible);
        bodies.extend(visible.map(|object| self.object_body(object)).filter(|body| !body.parts.is_empty()));
        bodies
    }

    fn chart_bodies(&self) -> Vec<Body> {
        let mut bodies = Vec::new();
        if let Some(chart) = &self.scene.chart
            && let Some(mesh) = self.assets.shape(&Chart::SPHERE)
        {
            for row in 0..chart.shininess.len() {
                for column in 0..chart.diffuse.len() {
                    bodies.push(self.chart_sphere(chart, mesh, row, column));
                }
            }
        }
        bodies
    }

    fn chart_sphere(&self, chart: &Chart, mesh: &Arc<TriMesh>, row: usize, column: usize) -> Body {
        Body {
            origin: Origin::Chart { row, column },
            label: format!("chart ({}, {})", row + 1, column + 1),
            shape: ShapeKind::Sphere.name(),
            position: chart.center(row, column),
            rotation: Quat::IDENTITY,
            scale: Vec3::splat(chart.radius()),
            spins: false,
            hull: None,
            casts_shadow: true,
            receives_shadow: self.scene.shadows.mode.falls_on_everything(),
            is_flat: false,
            shading: None,
            fit: Affine3A::IDENTITY,
            parts: vec![Part::new(mesh, chart.material(row, column).into(), Faces::Closed, Geometry::Curved)],
        }
    }

    fn object_body(&self, object: &Object) -> Body {
        let is_flat = object.shape.is_flat();
        let mut body = Body {
            origin: Origin::Object(object.id()),
            label: object.label(),
            shape: object.shape.name(),
            position: object.position,
            rotation: object.orientation(),
            scale: object.scale,
            spins: object.spins,
            hull: None,
            casts_shadow: object.casts_shadow,
            receives_shadow: if is_flat {
                object.receives_shadow
            } else {
                self.scene.shadows.mode.falls_on_everything()
            },
            is_flat,
            shading: object.shading.chosen(),
            fit: Affine3A::from_mat4(object.matrix),
            parts: self.generated_parts(object),
        };
        if let Some(keys) = object.shape_keys.model_keys()
            && let Some(model) = keys.file.as_ref().and_then(|file| self.assets.model(file))
        {
            body.parts = self.model_parts(object, &keys, model);
            body.fit = fit_model(body.fit, &keys, model);
        }
        if let Some(light) = object.lamp_light() {
            body.position += self.scene.lights[light].optics.position - Vec3::Y * LAMP_DROP;
        } else if object.steered && !body.parts.is_empty() {
            let hull = self.hull(object, &body);
            body.position = hull.clamp(body.position, body.rotation, self.scene.motion.bounds);
            body.hull = Some(hull);
        }
        body
    }

    /// The parts of a model. If the object names a material, that replaces all of the model's own.
    fn model_parts(&self, object: &Object, keys: &MeshKeys, model: &Model) -> Vec<Part> {
        let named_material = self.materials.get(object.material.as_str());
        let geometry = if keys.smooth { Geometry::Curved } else { Geometry::Facets };
        let model_parts = if self.is_linear { model.linear_parts() } else { &model.parts };
        let mut parts = Vec::new();
        for (mesh, own_material) in model_parts {
            let faces = if mesh.sides == Sides::Front { Faces::Front } else { Faces::Both };
            parts.push(Part::new(mesh, named_material.unwrap_or(own_material).clone(), faces, geometry));
        }
        parts
    }

    /// The volume that a steered body sweeps as it spins. Finding it visits every vertex, so the last version's volume
    /// is reused if it still fits.
    fn hull(&self, object: &Object, body: &Body) -> Arc<SweptVolume> {
        if let Some(old) = self.previous.and_then(|previous| previous.body(object.id()))
            && let Some(hull) = &old.hull
            && sweep_same_volume(old, body)
        {
            return hull.clone();
        }
        let positions = body.parts.iter().flat_map(|part| part.mesh.used_positions());
        let scaled = positions.map(|position| body.fit.transform_point3(position) * body.scale);
        Arc::new(SweptVolume::around(scaled, body.spins))
    }

    /// The parts of a shape that is not a model.
    fn generated_parts(&self, object: &Object) -> Vec<Part> {
        let shapes = self.scene.shapes(object);
        let appearances = self.appearances(object);
        shapes
            .iter()
            .zip(appearances)
            .filter_map(|(shape, appearance)| self.generated_part(object, shape, appearance))
            .collect()
    }

    /// How each of an object's generated meshes is drawn, in the order of [`ShapeKeys::generated_meshes`].
    fn appearances(&self, object: &Object) -> Vec<Appearance> {
        let named = |name: &str, faces: Faces| {
            let material = self.materials.get(name).cloned().unwrap_or_default();
            Appearance { material, faces }
        };
        match &object.shape_keys {
            ShapeKeys::Sphere(_)
            | ShapeKeys::Box { .. }
            | ShapeKeys::Cylinder(_)
            | ShapeKeys::Cone(_)
            | ShapeKeys::Torus { .. } => vec![named(&object.material, Faces::Closed)],
            ShapeKeys::Quad { .. } => vec![named(&object.material, Faces::Front)],
            ShapeKeys::Plane { .. } | ShapeKeys::Triangles(_) => vec![named(&object.material, Faces::Both)],
            ShapeKeys::Globe(globe) => {
                vec![named(&object.material, Faces::Closed), named(&globe.axis_material, Faces::Closed)]
            }
            ShapeKeys::Lamp { .. } => {
                // The shade and the frame get their colours from their vertices.
                let shade = Appearance { material: TexturedMaterial::unlit(Vec3::ONE), faces: Faces::Both };
                let bulb = Appearance { material: TexturedMaterial::unlit(BULB_COLOR), faces: Faces::Closed };
                let frame = shade.clone();
                vec![shade, bulb, frame]
            }
            ShapeKeys::Teapot | ShapeKeys::Mesh(_) => Vec::new(),
        }
    }

    /// Makes one part. Returns `None` if its mesh has not been built yet.
    fn generated_part(&self, object: &Object, shape: &Shape, appearance: Appearance) -> Option<Part> {
        let mesh = self.assets.shape(shape).or_else(|| self.mesh_in_old_colors(object))?;
        let Appearance { mut material, mut faces } = appearance;
        // The inside of a closed shape shows through its holes.
        if faces == Faces::Closed && material.has_holes() {
            faces = Faces::Both;
        }
        let mapping = object.shape_keys.mapping();
        material.image_from_uv *= Affine2::from_translation(Vec2::X * mapping.shift());
        let geometry = match shape.solid() {
            Some(solid) if self.is_drawn_exactly(object) => Geometry::Exact(solid, mapping),
            _ => Geometry::Curved,
        };

        let mut part = Part::new(mesh, material, faces, geometry);
        part.is_ball = faces == Faces::Closed && matches!(shape, Shape::Sphere { .. });
        if let Shape::Triangles { vertices, faces, .. } = shape {
            let materials = self.scene.vertex_materials(object);
            let corners = shapes::corners(vertices, faces);
            part.corner_materials = corners.map_while(|vertex| materials.get(vertex).copied()).collect();
            part.geometry = Geometry::Triangles;
        }
        Some(part)
    }

    /// Whether rays meet the true surface of an object. Flat shading, Gouraud shading and the wireframe all show the
    /// facets, so they use the mesh. A plane is always exact, because no mesh is infinite.
    fn is_drawn_exactly(&self, object: &Object) -> bool {
        let shading = object.shading.chosen().unwrap_or(self.scene.lighting.model.shading);
        let shows_facets = shading != Shading::PerPixel || self.scene.render.view == View::Wireframe;
        object.shape == ShapeKind::Plane || (object.is_exact() && !shows_facets)
    }

    /// The last version's mesh of an object that has a material at each vertex.
    ///
    /// Such a mesh holds the materials' colours, so it is built again after a colour has changed. Only the GPU's draft
    /// reads those colours, so the old mesh is good enough until the new one is ready.
    fn mesh_in_old_colors(&self, object: &Object) -> Option<&Arc<TriMesh>> {
        if object.vertex_material_names().is_empty() {
            return None;
        }
        let previous = self.previous?;
        let is_same_shape = |old: &&Object| old.id() == object.id() && old.shape_keys == object.shape_keys;
        let old = previous.scene.objects.iter().find(is_same_shape)?;
        Some(&previous.body(old.id())?.parts.first()?.mesh)
    }
}

/// Joins a material with its textures. A texture that is not loaded is left out.
fn with_textures(material: &Material, assets: &AssetCache) -> TexturedMaterial {
    let loaded = |file: &Option<Source>| assets.texture(file.as_ref()?).cloned();
    TexturedMaterial {
        base: material.optics,
        linear_base: None,
        lit: material.lit,
        texture: loaded(&material.texture),
        specular_map: loaded(&material.specular_map),
        emission_map: loaded(&material.emission_map),
        normal_map: loaded(&material.normal_map),
        normal_strength: material.normal_strength,
        image_from_uv: Affine2::from_scale_angle_translation(material.texture_repeat, 0.0, material.texture_offset),
        traced: material.traced,
        alpha_cutoff: material.alpha_cutoff,
    }
}

/// Extends an object's matrix with the transforms that a model's keys `up` and `fit` ask for.
fn fit_model(mut matrix: Affine3A, keys: &MeshKeys, model: &Model) -> Affine3A {
    if keys.up == Up::Z {
        matrix *= Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y));
    }
    if keys.fit > 0.0 && model.radius > 0.0 {
        let scale = Affine3A::from_scale(Vec3::splat(keys.fit / (2.0 * model.radius)));
        matrix *= scale * Affine3A::from_translation(-model.bounds.center());
    } else {
        matrix *= Affine3A::from_translation(model.origin);
    }
    matrix
}

/// Whether two bodies agree in everything that their swept volume depends on.
fn sweep_same_volume(one: &Body, other: &Body) -> bool {
    let meshes = |body: &Body| body.parts.iter().map(|part| Arc::as_ptr(&part.mesh)).collect::<Vec<_>>();
    one.fit == other.fit && one.scale == other.scale && one.spins == other.spins && meshes(one) == meshes(other)
}
