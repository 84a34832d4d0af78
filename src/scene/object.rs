//! An object of a scene: its shape, materials and place.

use bevy::math::{EulerRot, Quat, Vec3};

use super::Tag;
use crate::base::{Source, choices};
use crate::geometry::shapes::Shape;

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
    }
}

/// The keys that depend on the shape. Each shape uses a few, and the rest stay at their defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub tag: Tag,
    pub name: String,
    pub shape: ShapeKind,
    pub form: Form,
    /// Empty for a model's own, or the default.
    pub material: String,
    pub position: Vec3,
    /// Degrees about the fixed x, then y, then z axes.
    pub rotation: Vec3,
    pub scale: Vec3,
    pub visible: bool,
    pub casts_shadow: bool,
    pub receives_shadow: bool,
    pub spins: bool,
    /// Moved by the ten keys, and kept inside the bounds.
    pub steered: bool,
}

impl Default for Object {
    fn default() -> Self {
        Self::new(ShapeKind::Sphere)
    }
}

impl Object {
    pub fn new(shape: ShapeKind) -> Self {
        let (slices, stacks) = match shape {
            ShapeKind::Cylinder | ShapeKind::Cone => (50, 1),
            ShapeKind::Torus => (64, 32),
            _ => (100, 100),
        };
        let form = Form {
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
        };
        Self {
            tag: Tag::default(),
            name: String::new(),
            shape,
            form,
            material: String::new(),
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            scale: Vec3::ONE,
            visible: true,
            casts_shadow: !matches!(shape, ShapeKind::Quad | ShapeKind::Lamp),
            receives_shadow: shape == ShapeKind::Quad,
            spins: false,
            steered: false,
        }
    }

    pub fn orientation(&self) -> Quat {
        let [x, y, z] = self.rotation.to_array().map(f32::to_radians);
        Quat::from_euler(EulerRot::ZYX, z, y, x)
    }

    pub fn set_orientation(&mut self, orientation: Quat) {
        let (z, y, x) = orientation.as_dquat().normalize().to_euler(EulerRot::ZYX);
        self.rotation = Vec3::from([x, y, z].map(|angle| ((angle.to_degrees() * 1e3).round() / 1e3) as f32));
    }

    /// The generated meshes that it is made of.
    pub fn shapes(&self) -> Vec<Shape> {
        let Form { radius, tube_radius, height, slices, stacks, size, corners, axis_radius, axis_length, .. } =
            self.form;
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
