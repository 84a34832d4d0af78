//! An object of a scene: its shape, materials and place.

use bevy::math::{EulerRot, Mat4, Quat, Vec3};

use super::{Caption, Tag};
use crate::base::{Source, choices};
use crate::geometry::shapes::{Rows, Shape};
use crate::geometry::solid::Mapping;
use crate::optics::lighting::Shading;

choices! {
    pub enum ShapeKind {
        Sphere = "sphere",
        Quad = "quad",
        Box = "box",
        Cylinder = "cylinder",
        Cone = "cone",
        Torus = "torus",
        Teapot = "teapot",
        Globe = "globe",
        Lamp = "lamp",
        Mesh = "mesh",
        Plane = "plane",
        Triangles = "triangles",
    }
}

choices! {
    /// The axis that is up in a model's file.
    pub enum Up { Y = "y", Z = "z" }
}

choices! {
    pub enum OwnShading { Scene = "scene", PerPixel = "per-pixel", Gouraud = "gouraud", Flat = "flat" }
}

impl OwnShading {
    /// None leaves it to the scene.
    pub fn chosen(self) -> Option<Shading> {
        match self {
            Self::Scene => None,
            Self::PerPixel => Some(Shading::PerPixel),
            Self::Gouraud => Some(Shading::Gouraud),
            Self::Flat => Some(Shading::Flat),
        }
    }
}

/// The keys that depend on the shape. Each shape uses a few, and the rest stay at their defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct ShapeKeys {
    /// The shape that these values are for.
    pub of: ShapeKind,
    pub radius: f32,
    pub tube_radius: f32,
    pub height: f32,
    pub slices: u32,
    pub stacks: u32,
    pub size: Vec3,
    pub corners: [Vec3; 4],
    pub axis_radius: f32,
    pub axis_length: f32,
    pub axis_material: String,
    /// The light that a lamp hangs from.
    pub light: u32,
    /// Whether a lamp has a lining, ribs and a cord.
    pub frame: bool,
    pub file: Option<Source>,
    /// Above 0, a model is centred and scaled to fill a sphere of this diameter.
    pub fit: f32,
    pub up: Up,
    /// Whether the CPU draws the true shape, and not its facets.
    pub exact: bool,
    pub mapping: Mapping,
    /// Whether a model's normals are interpolated.
    pub smooth: bool,
    pub normal: Vec3,
    pub vertices: Rows,
    pub normals: Rows,
    /// Each row is three of the vertices, by number.
    pub faces: Rows,
    pub vertex_materials: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub tag: Tag,
    pub name: String,
    pub caption: Caption,
    pub shape: ShapeKind,
    pub form: ShapeKeys,
    /// Empty for a model's own, or the default.
    pub material: String,
    pub shading: OwnShading,
    pub position: Vec3,
    /// Degrees about the fixed x, then y, then z axes.
    pub rotation: Vec3,
    /// A further turn, which comes before `rotation`.
    pub axis: Vec3,
    pub angle: f32,
    pub scale: Vec3,
    /// Comes before all else.
    pub matrix: Mat4,
    pub visible: bool,
    pub casts_shadow: bool,
    pub receives_shadow: bool,
    pub spins: bool,
    /// Moved by the ten keys, and kept inside the bounds.
    pub steered: bool,
}

impl ShapeKind {
    /// Whether a planar shadow can fall on it.
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Quad | Self::Plane)
    }
}

impl Default for Object {
    fn default() -> Self {
        Self::new(ShapeKind::Sphere)
    }
}

impl Object {
    /// Whether rays meet the true surface of its shape, in place of a mesh.
    pub fn is_exact(&self) -> bool {
        self.form.exact
    }

    /// For a lamp, the index of the light that it hangs at.
    pub fn lamp_light(&self) -> Option<usize> {
        (self.shape == ShapeKind::Lamp).then_some(self.form.light as usize)
    }

    /// Whether its model is lit with the normals of its faces.
    pub fn is_faceted(&self) -> bool {
        !self.form.smooth
    }

    /// The names of the materials at its vertices. The list is empty if one material covers the whole object.
    pub fn vertex_material_names(&self) -> &[String] {
        &self.form.vertex_materials
    }

    pub fn new(shape: ShapeKind) -> Self {
        let (slices, stacks) = match shape {
            ShapeKind::Cylinder | ShapeKind::Cone => (50, 1),
            ShapeKind::Torus => (64, 32),
            _ => (100, 100),
        };
        let form = ShapeKeys {
            of: shape,
            radius: 1.0,
            tube_radius: 0.4,
            height: 2.0,
            slices,
            stacks,
            size: Vec3::splat(2.0),
            corners: [[-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 0.0, -1.0]].map(Vec3::from),
            axis_radius: 0.05,
            axis_length: 1.0,
            axis_material: String::new(),
            light: 0,
            frame: false,
            file: None,
            fit: 0.0,
            up: Up::Y,
            exact: false,
            mapping: Mapping::Globe,
            smooth: true,
            normal: Vec3::Y,
            vertices: if shape == ShapeKind::Triangles {
                [Vec3::NEG_X, Vec3::X, Vec3::Y * 1.5].into()
            } else {
                Rows::default()
            },
            normals: Rows::default(),
            faces: Rows::default(),
            vertex_materials: Vec::new(),
        };
        Self {
            tag: Tag::default(),
            name: String::new(),
            caption: Caption::default(),
            shape,
            form,
            material: String::new(),
            shading: OwnShading::Scene,
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            axis: Vec3::Y,
            angle: 0.0,
            scale: Vec3::ONE,
            matrix: Mat4::IDENTITY,
            visible: true,
            casts_shadow: !matches!(shape, ShapeKind::Quad | ShapeKind::Lamp),
            receives_shadow: shape.is_flat(),
            spins: false,
            steered: false,
        }
    }

    fn turn(&self) -> Quat {
        Quat::from_axis_angle(self.axis.normalize_or(Vec3::Y), self.angle.to_radians())
    }

    pub fn orientation(&self) -> Quat {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        Quat::from_euler(EulerRot::ZYX, z, y, x) * self.turn()
    }

    pub fn set_orientation(&mut self, orientation: Quat) {
        let (z, y, x) = (orientation * self.turn().inverse()).as_dquat().normalize().to_euler(EulerRot::ZYX);
        self.rotation = Vec3::from([x, y, z].map(|angle| ((angle.to_degrees() * 1e3).round() / 1e3) as f32));
    }

    /// What it counts for against the limit, leaving aside its model.
    pub fn triangle_count(&self) -> u64 {
        if self.form.exact { 0 } else { self.shapes().iter().map(Shape::triangle_count).sum() }
    }

    /// The generated meshes that it is made of.
    pub fn shapes(&self) -> Vec<Shape> {
        let ShapeKeys { radius, tube_radius, height, slices, stacks, size, corners, axis_radius, axis_length, .. } =
            self.form;
        // An exact shape's mesh is only a draft.
        let (slices, stacks) = if self.form.exact { (slices.min(32), stacks.min(16)) } else { (slices, stacks) };
        let sphere = Shape::Sphere { radius, slices, stacks };
        match self.shape {
            ShapeKind::Sphere => vec![sphere],
            ShapeKind::Quad => vec![Shape::Quad { corners }],
            ShapeKind::Box => vec![Shape::Box { size }],
            ShapeKind::Cylinder => vec![Shape::Frustum { radius, top_radius: radius, height, slices, stacks }],
            ShapeKind::Cone => vec![Shape::Frustum { radius, top_radius: 0.0, height, slices, stacks }],
            ShapeKind::Torus => vec![Shape::Torus { radius, tube_radius, slices, stacks }],
            ShapeKind::Globe => vec![sphere, Shape::Axis { radius: axis_radius, start: radius, length: axis_length }],
            ShapeKind::Lamp => {
                let parts = [Shape::LampShade, Shape::Sphere { radius: 0.4, slices: 32, stacks: 16 }];
                parts.into_iter().chain(self.form.frame.then_some(Shape::LampFrame)).collect()
            }
            ShapeKind::Teapot | ShapeKind::Mesh => Vec::new(),
            ShapeKind::Plane => vec![Shape::Plane { normal: self.form.normal }],
            ShapeKind::Triangles => {
                let [vertices, normals, faces] =
                    [&self.form.vertices, &self.form.normals, &self.form.faces].map(Rows::clone);
                vec![Shape::Triangles { vertices, normals, colors: Rows::default(), faces }]
            }
        }
    }

    /// The model file that it shows.
    pub fn model(&self) -> Option<Source> {
        match self.shape {
            ShapeKind::Teapot => Some(Source::builtin("models/teapot.obj")),
            _ => self.form.file.clone(),
        }
    }
}
