//! Triangle meshes and exact solids: how they are built, how they get normals, and how rays intersect them.

pub mod backing;
pub mod bvh;
pub mod intersection;
mod lamp;
pub mod normals;
pub mod shapes;
pub mod solid;
mod tessellation;
mod tri_mesh;
mod triangles;

pub use tri_mesh::TriMesh;
pub use triangles::{Sides, Triangles, check_triangle_count};
