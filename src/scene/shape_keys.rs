//! The shapes that an object can have, each with the keys that describe it.

use bevy::math::Vec3;

use crate::base::{Source, choices};
use crate::geometry::shapes::{Rows, Shape};
use crate::geometry::solid::Mapping;

/// The finest mesh that an exact shape gets. That mesh is only the GPU's draft, because rays meet the true surface.
const DRAFT_DIVISIONS: Divisions = Divisions { slices: 32, stacks: 16 };
/// The mesh of a lamp's bulb.
const LAMP_BULB: Shape = Shape::Sphere { radius: 0.4, slices: 32, stacks: 16 };

choices! {
    /// The value of an object's `shape` key.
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

impl ShapeKind {
    /// Whether a planar shadow can fall on this shape.
    pub fn is_flat(self) -> bool {
        matches!(self, Self::Quad | Self::Plane)
    }
}

choices! {
    /// The axis that points up in a model's file.
    pub enum Up { Y = "y", Z = "z" }
}

/// A shape, with the values of the keys that only this shape has.
///
/// Where a shape has the key `exact`, it says whether the CPU draws the true surface in place of the mesh.
#[derive(Clone, Debug, PartialEq)]
pub enum ShapeKeys {
    Sphere(SphereKeys),
    Quad {
        /// The corners go counter-clockwise, from the texture's bottom left.
        corners: [Vec3; 4],
    },
    Box {
        size: Vec3,
        exact: bool,
    },
    Cylinder(CylinderKeys),
    Cone(CylinderKeys),
    Torus {
        /// The distance from the axis to the middle of the tube.
        radius: f32,
        tube_radius: f32,
        divisions: Divisions,
    },
    Teapot,
    Globe(GlobeKeys),
    Lamp {
        /// The index of the light that the lamp hangs from.
        light: u32,
        /// Whether the lamp has a lining, ribs and a cord.
        frame: bool,
        /// Whether the frame is that of a pendant lamp, with a bright lining and a socket.
        pendant: bool,
    },
    Mesh(MeshKeys),
    Plane {
        normal: Vec3,
    },
    Triangles(TriangleKeys),
}

/// How finely a round shape is cut into facets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Divisions {
    /// The number of divisions around the axis.
    pub slices: u32,
    /// The number of divisions along the axis, or around a torus's tube.
    pub stacks: u32,
}

impl Divisions {
    /// The divisions of the mesh that is really built.
    fn for_mesh(self, is_exact: bool) -> Self {
        if !is_exact {
            return self;
        }
        Self { slices: self.slices.min(DRAFT_DIVISIONS.slices), stacks: self.stacks.min(DRAFT_DIVISIONS.stacks) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SphereKeys {
    pub radius: f32,
    pub divisions: Divisions,
    pub exact: bool,
    /// How a texture is wrapped around the shape.
    pub mapping: Mapping,
}

impl Default for SphereKeys {
    fn default() -> Self {
        Self { radius: 1.0, divisions: Divisions { slices: 100, stacks: 100 }, exact: false, mapping: Mapping::Globe }
    }
}

/// The keys of a cylinder or a cone. Both stand along the y axis.
#[derive(Clone, Debug, PartialEq)]
pub struct CylinderKeys {
    /// The radius of the base.
    pub radius: f32,
    pub height: f32,
    pub divisions: Divisions,
    pub exact: bool,
    /// How a texture is wrapped around the shape.
    pub mapping: Mapping,
}

impl Default for CylinderKeys {
    fn default() -> Self {
        let divisions = Divisions { slices: 50, stacks: 1 };
        Self { radius: 1.0, height: 2.0, divisions, exact: false, mapping: Mapping::Globe }
    }
}

impl CylinderKeys {
    fn frustum(&self, top_radius: f32) -> Shape {
        let Divisions { slices, stacks } = self.divisions.for_mesh(self.exact);
        Shape::Frustum { radius: self.radius, top_radius, height: self.height, slices, stacks }
    }
}

/// The keys of a globe, which is a sphere with a rod at each pole. The two rods are its axis.
#[derive(Clone, Debug, PartialEq)]
pub struct GlobeKeys {
    pub radius: f32,
    pub divisions: Divisions,
    pub axis_radius: f32,
    /// How far each rod sticks out.
    pub axis_length: f32,
    /// The name of the rods' material. An empty name means the default material.
    pub axis_material: String,
}

impl Default for GlobeKeys {
    fn default() -> Self {
        let SphereKeys { radius, divisions, .. } = SphereKeys::default();
        Self { radius, divisions, axis_radius: 0.05, axis_length: 1.0, axis_material: String::new() }
    }
}

/// The keys of a model that is read from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshKeys {
    /// A valid scene always names a file here.
    pub file: Option<Source>,
    /// If this is above 0, the model is centred and scaled to fill a sphere of this diameter.
    pub fit: f32,
    pub up: Up,
    /// Whether the model's normals are interpolated.
    pub smooth: bool,
}

impl Default for MeshKeys {
    fn default() -> Self {
        Self { file: None, fit: 0.0, up: Up::Y, smooth: true }
    }
}

/// The keys of triangles that the scene file lists itself.
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleKeys {
    pub vertices: Rows,
    /// Each row has the indices of a triangle's vertices. With no rows, every three vertices make a triangle.
    pub faces: Rows,
    /// There is one normal for each vertex, or none at all.
    pub normals: Rows,
    /// There is one material's name for each vertex, or none at all.
    pub vertex_materials: Vec<String>,
}

impl TriangleKeys {
    /// Makes a triangle of every three vertices.
    pub fn new(vertices: &[Vec3]) -> Self {
        Self {
            vertices: vertices.into(),
            faces: Rows::default(),
            normals: Rows::default(),
            vertex_materials: Vec::new(),
        }
    }
}

impl ShapeKeys {
    /// The keys of a shape, at their defaults.
    pub fn new(kind: ShapeKind) -> Self {
        match kind {
            ShapeKind::Sphere => Self::Sphere(SphereKeys::default()),
            ShapeKind::Quad => {
                let corners = [[-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 0.0, -1.0]];
                Self::Quad { corners: corners.map(Vec3::from) }
            }
            ShapeKind::Box => Self::Box { size: Vec3::splat(2.0), exact: false },
            ShapeKind::Cylinder => Self::Cylinder(CylinderKeys::default()),
            ShapeKind::Cone => Self::Cone(CylinderKeys::default()),
            ShapeKind::Torus => {
                Self::Torus { radius: 1.0, tube_radius: 0.4, divisions: Divisions { slices: 64, stacks: 32 } }
            }
            ShapeKind::Teapot => Self::Teapot,
            ShapeKind::Globe => Self::Globe(GlobeKeys::default()),
            ShapeKind::Lamp => Self::Lamp { light: 0, frame: false, pendant: false },
            ShapeKind::Mesh => Self::Mesh(MeshKeys::default()),
            ShapeKind::Plane => Self::Plane { normal: Vec3::Y },
            ShapeKind::Triangles => Self::Triangles(TriangleKeys::new(&[Vec3::NEG_X, Vec3::X, Vec3::Y * 1.5])),
        }
    }

    pub fn kind(&self) -> ShapeKind {
        match self {
            Self::Sphere(_) => ShapeKind::Sphere,
            Self::Quad { .. } => ShapeKind::Quad,
            Self::Box { .. } => ShapeKind::Box,
            Self::Cylinder(_) => ShapeKind::Cylinder,
            Self::Cone(_) => ShapeKind::Cone,
            Self::Torus { .. } => ShapeKind::Torus,
            Self::Teapot => ShapeKind::Teapot,
            Self::Globe(_) => ShapeKind::Globe,
            Self::Lamp { .. } => ShapeKind::Lamp,
            Self::Mesh(_) => ShapeKind::Mesh,
            Self::Plane { .. } => ShapeKind::Plane,
            Self::Triangles(_) => ShapeKind::Triangles,
        }
    }

    /// The value of the key `exact`. It is false for a shape that has no such key.
    pub fn is_exact(&self) -> bool {
        match self {
            Self::Sphere(sphere) => sphere.exact,
            Self::Box { exact, .. } => *exact,
            Self::Cylinder(cylinder) | Self::Cone(cylinder) => cylinder.exact,
            Self::Quad { .. }
            | Self::Torus { .. }
            | Self::Teapot
            | Self::Globe(_)
            | Self::Lamp { .. }
            | Self::Mesh(_)
            | Self::Plane { .. }
            | Self::Triangles(_) => false,
        }
    }

    /// The value of the key `mapping`. It is the default for a shape that has no such key.
    pub fn mapping(&self) -> Mapping {
        match self {
            Self::Sphere(sphere) => sphere.mapping,
            Self::Cylinder(cylinder) | Self::Cone(cylinder) => cylinder.mapping,
            Self::Quad { .. }
            | Self::Box { .. }
            | Self::Torus { .. }
            | Self::Teapot
            | Self::Globe(_)
            | Self::Lamp { .. }
            | Self::Mesh(_)
            | Self::Plane { .. }
            | Self::Triangles(_) => Mapping::Globe,
        }
    }

    /// The keys of the model that this shape shows. The teapot is a built-in model whose keys cannot be changed.
    pub fn model_keys(&self) -> Option<MeshKeys> {
        match self {
            Self::Mesh(mesh) => Some(mesh.clone()),
            Self::Teapot => Some(MeshKeys { file: Some(Source::builtin("models/teapot.obj")), ..MeshKeys::default() }),
            Self::Sphere(_)
            | Self::Quad { .. }
            | Self::Box { .. }
            | Self::Cylinder(_)
            | Self::Cone(_)
            | Self::Torus { .. }
            | Self::Globe(_)
            | Self::Lamp { .. }
            | Self::Plane { .. }
            | Self::Triangles(_) => None,
        }
    }

    /// The generated meshes that this shape is made of. A model has none, because its meshes come from its file.
    pub fn generated_meshes(&self) -> Vec<Shape> {
        match self {
            Self::Sphere(sphere) => {
                let Divisions { slices, stacks } = sphere.divisions.for_mesh(sphere.exact);
                vec![Shape::Sphere { radius: sphere.radius, slices, stacks }]
            }
            Self::Quad { corners } => vec![Shape::Quad { corners: *corners }],
            Self::Box { size, .. } => vec![Shape::Box { size: *size }],
            Self::Cylinder(cylinder) => vec![cylinder.frustum(cylinder.radius)],
            Self::Cone(cone) => vec![cone.frustum(0.0)],
            Self::Torus { radius, tube_radius, divisions } => {
                let Divisions { slices, stacks } = *divisions;
                vec![Shape::Torus { radius: *radius, tube_radius: *tube_radius, slices, stacks }]
            }
            Self::Globe(globe) => {
                let Divisions { slices, stacks } = globe.divisions;
                let sphere = Shape::Sphere { radius: globe.radius, slices, stacks };
                let axis = Shape::Axis { radius: globe.axis_radius, start: globe.radius, length: globe.axis_length };
                vec![sphere, axis]
            }
            Self::Lamp { frame: false, .. } => vec![Shape::LampShade, LAMP_BULB],
            Self::Lamp { frame: true, pendant, .. } => {
                vec![Shape::LampShade, LAMP_BULB, Shape::LampFrame { is_pendant: *pendant }]
            }
            Self::Teapot | Self::Mesh(_) => Vec::new(),
            Self::Plane { normal } => vec![Shape::Plane { normal: *normal }],
            Self::Triangles(triangles) => vec![Shape::Triangles {
                vertices: triangles.vertices.clone(),
                normals: triangles.normals.clone(),
                colors: Rows::default(),
                faces: triangles.faces.clone(),
            }],
        }
    }
}
