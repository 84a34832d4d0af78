//! Triangle meshes and exact solids: how they are built, how they get normals, and how rays intersect them.

pub mod backing;
pub mod bvh;
pub mod intersection;
pub mod normals;
pub mod shapes;
pub mod solid;
mod tri_mesh;
mod triangles;

pub use tri_mesh::TriMesh;
pub use triangles::{Sides, Triangles, check_triangle_count};
