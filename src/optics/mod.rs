//! The mathematics of the picture: lighting, textures, shadows, the camera and bounds. It uses no ECS and no files.

mod bounds;
mod camera;
mod color;
mod lens;
pub mod lighting;
pub mod mistakes;
pub mod normal_map;
mod ray;
pub mod shadow;
pub mod shadow_map;
mod swept_volume;
#[cfg(feature = "app")]
mod texture;
#[cfg(feature = "app")]
mod textured;

pub use bounds::Bounds;
pub use camera::{Camera, Clipping, FovAxis, Projection};
pub use color::{decoded, encoded, from_bytes, to_bytes, to_bytes_rounding_down};
pub use lens::Lens;
pub use ray::Ray;
pub use swept_volume::SweptVolume;
#[cfg(feature = "app")]
pub use {texture::Texture, textured::*};

/// Which sides of a mesh's triangles are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bevy::reflect::Reflect)]
#[non_exhaustive]
pub enum Faces {
    /// Both sides are drawn. As in OpenGL, the back is lit with the front's normal.
    #[default]
    Both,
    /// Only the front is drawn, so the mesh is invisible from behind.
    Front,
    /// Both sides are drawn, and you promise that the mesh is closed. Hidden faces of the mesh and of its shadow are
    /// then skipped.
    Closed,
}
