//! A scene joined with its loaded files: the meshes, materials and lights that both renderers draw.

mod advice;
mod assets;
mod loaded;

use std::{collections::HashMap, sync::Arc};

pub use assets::AssetCache;
use bevy::math::{Affine2, Affine3A, Quat, Vec2, Vec3};
pub use loaded::LoadedScene;

use crate::base::Source;
use crate::geometry::solid::{Mapping, Solid};
use crate::geometry::{Sides, TriMesh, shapes};
use crate::optics::lighting::{Light, LightModel, Material, Shading};
use crate::optics::{Bounds, Faces, SweptVolume, TexturedMaterial};
use crate::plugin::shader::{CheckedShader, Slider};
use crate::scene::import::wgsl;
use crate::scene::{self, Chart, Id, Item, Object, Scene, ShapeKeys, ShapeKind, View};

/// How far below its light a lamp's bulb and the base of its shade are.
const LAMP_DROP: f32 = 0.4;
const BULB_COLOR: Vec3 = Vec3::new(1.0, 1.0, 0.8);

pub struct ResolvedScene {
    pub scene: Arc<Scene>,
    pub model: LightModel,
    /// Those that are on, each with its index in the scene.
    pub lights: Vec<(usize, Light)>,
    /// In the order of the file.
    pub bodies: Vec<Body>,
    pub shader: Option<Arc<CheckedShader>>,
    /// The shader's own.
    pub sliders: Vec<Slider>,
    pub reads_time: bool,
    pub has_loops: bool,
}

/// What a body came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Object(Id),
    Chart { row: usize, column: usize },
}

pub struct Body {
    pub origin: Origin,
    pub label: String,
    /// As the scene file names it.
    pub shape: &'static str,
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    pub spins: bool,
    /// Only a steered body has one.
    pub hull: Option<Arc<SweptVolume>>,
    pub casts_shadow: bool,
    /// A planar shadow falls only on a quad; any other on anything but a quad that declines it.
    pub receives_shadow: bool,
    pub is_flat: bool,
    /// In place of the scene's.
    pub shading: Option<Shading>,
    /// Its matrix, after the centring and scaling of a model. It comes before all else.
    pub fit: Affine3A,
    pub parts: Vec<Part>,
}

pub struct Part {
    pub mesh: Arc<TriMesh>,
    pub material: TexturedMaterial,
    pub faces: Faces,
    pub geometry: Geometry,
    /// Whether it is a whole sphere, with no holes.
    pub is_ball: bool,
    /// Three for each triangle, or none.
    pub corner_materials: Vec<Material>,
}

/// What a part's mesh is to the CPU renderer.
#[derive(Clone, Copy, PartialEq)]
pub enum Geometry {
    /// The facets of a curved surface.
    Curved,
    /// The surface itself, with normals of its own.
    Triangles,
    /// The surface itself, lit with each face's normal.
    Facets,
    /// Only a draft of this.
    Exact(Solid, Mapping),
}

impl Part {
    fn new(mesh: &Arc<TriMesh>, material: TexturedMaterial, faces: Faces, geometry: Geometry) -> Self {
        Self { mesh: mesh.clone(), material, faces, geometry, is_ball: false, corner_materials: Vec::new() }
    }

    pub fn is_endless(&self) -> bool {
        matches!(self.geometry, Geometry::Exact(Solid::Plane { .. }, _))
    }
}

impl Body {
    /// `spin` is in degrees.
    pub fn world_from_mesh(&self, spin: f32) -> Affine3A {
        let turn = Quat::from_rotation_y(if self.spins { spin.to_radians() } else { 0.0 });
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation * turn, self.position) * self.fit
    }

    fn has_form_of(&self, other: &Self) -> bool {
        let meshes = |body: &Self| body.parts.iter().map(|part| Arc::as_ptr(&part.mesh)).collect::<Vec<_>>();
        (self.fit, self.scale, self.spins) == (other.fit, other.scale, other.spins) && meshes(self) == meshes(other)
    }

    /// In the space of its meshes.
    pub fn bounds(&self) -> Bounds {
        self.parts.iter().map(|part| part.mesh.bounds).fold(Bounds::EMPTY, Bounds::union)
    }
}

impl ResolvedScene {
    /// Leaves out whatever `assets` lacks and `previous` cannot stand in for.
    pub fn new(scene: Arc<Scene>, assets: &AssetCache, previous: Option<&Self>) -> Self {
        let view = scene.render.view;
        let shown = |term: View| {
            if matches!(view, View::Ambient | View::Diffuse | View::Specular) && view != term { 0.0 } else { 1.0 }
        };
        let materials = scene.materials.iter().map(|material| (material.name(), textured(material, assets))).collect();
        let is_linear = scene.lighting.model.linear && !matches!(view, View::Normals | View::Wireframe);
        let builder = Builder { scene: &scene, assets, previous, materials, is_linear };
        let objects = scene.objects.iter().filter(|object| object.visible).map(|object| builder.object(object));
        let mut bodies: Vec<Body> =
            builder.chart().into_iter().chain(objects).filter(|body| !body.parts.is_empty()).collect();
        for Part { material, corner_materials, .. } in bodies.iter_mut().flat_map(|body| &mut body.parts) {
            corner_materials.iter_mut().for_each(|corner| corner.emission *= shown(View::Ambient));
            if matches!(view, View::Normals | View::Wireframe) {
                (material.traced.reflection, material.traced.transmission) = (Vec3::ZERO, Vec3::ZERO);
            }
            material.lit &= scene.render.lighting;
            // Emission goes with ambient, so that the three views add up to the picture.
            material.base.emission *= shown(View::Ambient);
            if !scene.render.textures {
                [material.texture, material.specular_map, material.emission_map, material.normal_map] =
                    [const { None }; 4];
            }
            if is_linear {
                for map in [&mut material.texture, &mut material.emission_map].into_iter().flatten() {
                    *map = map.for_linear_light();
                }
            }
        }
        let lights = (scene.lights.iter().enumerate().filter(|(_, light)| light.enabled))
            .map(|(index, light)| {
                let mut light = light.optics;
                light.ambient *= shown(View::Ambient);
                light.diffuse *= shown(View::Diffuse);
                light.specular *= shown(View::Specular);
                light.casts_shadows &= scene.shadows.mode.is_on() && !matches!(view, View::Normals | View::Wireframe);
                (index, light)
            })
            .collect();
        let mut model = scene.lighting.model;
        model.ambient *= shown(View::Ambient);
        model.linear = is_linear;
        let shader = lighting_shader(&scene, assets);
        let shader_in_use = shader.as_ref().unwrap_or(CheckedShader::built_in());
        let sliders = shader_in_use.sliders.clone();
        let reads_time = shader_in_use.reads_time;
        let has_loops = shader_in_use.has_loops();
        Self { scene, model, lights, bodies, shader, sliders, reads_time, has_loops }
    }

    pub fn body(&self, id: Id) -> Option<&Body> {
        self.bodies.iter().find(|body| body.origin == Origin::Object(id))
    }

    pub fn rules(&self, mistakes: &scene::Mistakes) -> crate::optics::mistakes::RenderRules {
        crate::optics::mistakes::RenderRules::new(
            self.model,
            self.scene.render.clamp == scene::Clamp::Surface,
            mistakes,
        )
    }

    /// Whether the picture changes while it plays.
    pub fn moves(&self) -> bool {
        self.reads_time || (self.scene.motion.spin_speed != 0.0 && self.bodies.iter().any(|body| body.spins))
    }

    pub fn slider_value(&self, slider: &Slider) -> f32 {
        self.scene.lighting.sliders.get(&slider.name).copied().unwrap_or(slider.default)
    }

    pub fn has_steered(&self) -> bool {
        self.bodies.iter().any(|body| body.hull.is_some())
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.bodies.iter().flat_map(|body| &body.parts)
    }

    pub fn triangle_count(&self) -> usize {
        self.parts().map(|part| part.mesh.indices.len()).sum()
    }
}

/// Returns the shader whose text is in the scene, or else the one in its file. It is `None` if that has not loaded.
fn lighting_shader(scene: &Scene, assets: &AssetCache) -> Option<Arc<CheckedShader>> {
    if scene.lighting.shader_text.is_empty() {
        assets.shader(&assets::shader_of(scene)).cloned()
    } else {
        // Validating the scene has just checked this text, and the result is remembered.
        wgsl::check_text(&scene.lighting.shader_text).ok()
    }
}

fn textured(material: &scene::Material, assets: &AssetCache) -> TexturedMaterial {
    let map = |file: &Option<Source>| assets.texture(file.as_ref()?).cloned();
    TexturedMaterial {
        base: material.optics,
        linear_base: None,
        lit: material.lit,
        texture: map(&material.texture),
        specular_map: map(&material.specular_map),
        emission_map: map(&material.emission_map),
        normal_map: map(&material.normal_map),
        normal_strength: material.normal_strength,
        image_from_uv: Affine2::from_scale_angle_translation(material.texture_repeat, 0.0, material.texture_offset),
        traced: material.traced,
        alpha_cutoff: material.alpha_cutoff,
    }
}

struct Builder<'a> {
    scene: &'a Scene,
    assets: &'a AssetCache,
    previous: Option<&'a ResolvedScene>,
    materials: HashMap<&'a str, TexturedMaterial>,
    is_linear: bool,
}

impl Builder<'_> {
    fn chart(&self) -> Vec<Body> {
        let (Some(chart), Some(mesh)) = (&self.scene.chart, self.assets.shape(&Chart::SPHERE)) else {
            return Vec::new();
        };
        let cells =
            (0..chart.shininess.len()).flat_map(|row| (0..chart.diffuse.len()).map(move |column| (row, column)));
        let sphere = |(row, column): (usize, usize)| Body {
            origin: Origin::Chart { row, column },
            label: format!("chart ({}, {})", row + 1, column + 1),
            shape: "sphere",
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
        };
        cells.map(sphere).collect()
    }

    fn object(&self, object: &Object) -> Body {
        let everywhere = self.scene.shadows.mode.falls_on_everything();
        let mut body = Body {
            origin: Origin::Object(object.id()),
            label: object.label(),
            shape: crate::base::Choice::name(&object.shape),
            position: object.position,
            rotation: object.orientation(),
            scale: object.scale,
            spins: object.spins,
            hull: None,
            casts_shadow: object.casts_shadow,
            receives_shadow: if object.shape.is_flat() { object.receives_shadow } else { everywhere },
            is_flat: object.shape.is_flat(),
            shading: object.shading.chosen(),
            fit: Affine3A::from_mat4(object.matrix),
            parts: self.generated_parts(object),
        };
        if let Some(keys) = object.shape_keys.model_keys()
            && let Some(model) = keys.file.as_ref().and_then(|file| self.assets.model(file))
        {
            let named = self.materials.get(object.material.as_str());
            let geometry = if keys.smooth { Geometry::Curved } else { Geometry::Facets };
            let part = |(mesh, own): &(Arc<TriMesh>, _)| {
                let faces = if mesh.sides == Sides::Front { Faces::Front } else { Faces::Both };
                Part::new(mesh, named.unwrap_or(own).clone(), faces, geometry)
            };
            let parts = if self.is_linear { model.linear_parts() } else { &model.parts };
            body.parts = parts.iter().map(part).collect();
            if keys.up == scene::Up::Z {
                body.fit *= Affine3A::from_mat3(bevy::math::Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y));
            }
            if keys.fit > 0.0 && model.radius > 0.0 {
                let scale = Affine3A::from_scale(Vec3::splat(keys.fit / (2.0 * model.radius)));
                body.fit *= scale * Affine3A::from_translation(-model.bounds.center());
            } else {
                body.fit *= Affine3A::from_translation(model.origin);
            }
        }
        if let Some(light) = object.lamp_light() {
            body.position += self.scene.lights[light].optics.position - Vec3::Y * LAMP_DROP;
        } else if object.steered && !body.parts.is_empty() {
            let alike =
                self.previous.and_then(|previous| previous.body(object.id())).filter(|old| old.has_form_of(&body));
            let hull = alike.and_then(|old| old.hull.clone()).unwrap_or_else(|| {
                let used = body.parts.iter().flat_map(|part| part.mesh.used_positions());
                SweptVolume::around(used.map(|point| body.fit.transform_point3(point) * body.scale), body.spins).into()
            });
            body.position = hull.clamp(body.position, body.rotation, self.scene.motion.bounds);
            body.hull = Some(hull);
        }
        body
    }

    /// A mesh with a material at each vertex holds their colours, so a new colour makes it a mesh that has not been
    /// built. Only the GPU's draft reads those colours, and the last mesh serves until then.
    fn mesh_in_old_colors(&self, object: &Object) -> Option<&Arc<TriMesh>> {
        let previous = self.previous.filter(|_| !object.vertex_material_names().is_empty())?;
        let old =
            previous.scene.objects.iter().find(|old| old.id() == object.id() && old.shape_keys == object.shape_keys)?;
        Some(&previous.body(old.id())?.parts.first()?.mesh)
    }

    fn generated_parts(&self, object: &Object) -> Vec<Part> {
        let named = |name: &str| self.materials.get(name).cloned().unwrap_or_default();
        let looks = match &object.shape_keys {
            ShapeKeys::Quad { .. } => vec![(named(&object.material), Faces::Front)],
            ShapeKeys::Plane { .. } | ShapeKeys::Triangles(_) => vec![(named(&object.material), Faces::Both)],
            ShapeKeys::Lamp { .. } => {
                let painted = (TexturedMaterial::unlit(Vec3::ONE), Faces::Both);
                vec![painted.clone(), (TexturedMaterial::unlit(BULB_COLOR), Faces::Closed), painted]
            }
            ShapeKeys::Globe(globe) => {
                vec![(named(&object.material), Faces::Closed), (named(&globe.axis_material), Faces::Closed)]
            }
            _ => vec![(named(&object.material), Faces::Closed)],
        };
        let Scene { lighting, render, .. } = self.scene;
        // Other shading, and the wireframe, are about facets.
        let shading = object.shading.chosen().unwrap_or(lighting.model.shading);
        let is_exact = object.shape == ShapeKind::Plane
            || (object.is_exact() && shading == Shading::PerPixel && render.view != View::Wireframe);
        let part = |(shape, (mut material, faces)): (shapes::Shape, (TexturedMaterial, Faces))| {
            // The inside shows through holes.
            let faces = if faces == Faces::Closed && material.has_holes() { Faces::Both } else { faces };
            material.image_from_uv *= Affine2::from_translation(Vec2::X * object.shape_keys.mapping().shift());
            let exact =
                shape.solid().filter(|_| is_exact).map(|solid| Geometry::Exact(solid, object.shape_keys.mapping()));
            let mesh = self.assets.shape(&shape).or_else(|| self.mesh_in_old_colors(object))?;
            let mut part = Part::new(mesh, material, faces, exact.unwrap_or(Geometry::Curved));
            part.is_ball = faces == Faces::Closed && matches!(shape, shapes::Shape::Sphere { .. });
            if let shapes::Shape::Triangles { vertices, faces, .. } = &shape {
                let materials = self.scene.vertex_materials(object);
                part.corner_materials =
                    shapes::corners(vertices, faces).map_while(|it| materials.get(it).copied()).collect();
                part.geometry = Geometry::Triangles;
            }
            Some(part)
        };
        self.scene.shapes(object).into_iter().zip(looks).filter_map(part).collect()
    }
}
