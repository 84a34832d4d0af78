//! The largest inputs that are accepted. `docs/files.md` states them for users.

pub const SCENE_FILE_BYTES: u64 = 16 << 20;
pub const SHADER_FILE_BYTES: u64 = 256 << 10;
/// Brackets, operators and `else`s within one another. The shader compiler recurses on each.
pub const SHADER_DEPTH: usize = 200;
/// Functions, structs and constants.
pub const SHADER_DECLARATIONS: usize = 1_000;
/// Any one type, and the variables of a function together.
pub const SHADER_VARIABLE_BYTES: u32 = 32 << 10;
/// In a function with all that it calls written out, as drivers do.
pub const SHADER_EXPRESSIONS: usize = 50_000;
pub const SHADER_SLIDERS: usize = 8;
/// Of all of a shader's loops together, for one light at one point. It allows an area light of 64×64 samples. Many
/// more could take a GPU seconds for a frame, and its system would then reset it.
pub const SHADER_LOOP_ITERATIONS: u32 = 8_192;
/// Models, images, and a hand-out with all its files unpacked.
pub const DATA_FILE_BYTES: u64 = 2 << 30;
pub const OBJECTS: usize = 50_000;
pub const LIGHTS: usize = 256;
/// As in OpenGL.
pub const GPU_LIGHTS: usize = 8;
/// Mirror and glass, after the first hit.
pub const BOUNCES: u32 = 64;
/// Mirrored and refracted rays that follow from one ray of the camera. Where a surface is both mirror and glass, each
/// bounce doubles them. Seven such bounces fit, and so does any chain of mirrors alone, or of glass alone.
pub const RAYS_PER_SAMPLE: usize = 400;
/// Groups of a course's file within one another, and all of them with every template written out.
pub const GROUP_DEPTH: usize = 200;
pub const GROUPS: u64 = 1_000_000;
pub const TRIANGLES: u64 = 10_000_000;
/// One shadow map, and all that the GPU holds together: a gigabyte.
pub const SHADOW_MAP_SIDE: u32 = 4_096;
pub const SHADOW_MAP_TEXELS: u64 = 1 << 28;
/// A sweep or a spin, and all of its pictures together.
pub const FRAMES: u32 = 360;
pub const FRAME_PIXELS: u64 = 1 << 28;
/// In a hand-out, and in a course's folder.
pub const PACKED_FILES: usize = 10_000;
pub const LESSONS: usize = 1_000;
/// The fragment of a link, and what it unpacks to.
#[cfg(any(test, has_web_page))]
pub const LINK_LETTERS: usize = 64_000;
#[cfg(any(test, has_web_page))]
pub const LINK_SCENE_BYTES: usize = 2 << 20;
pub const TEXTURE_SIDE: u32 = 16_384;
pub const RENDER_SIDE: u32 = 8_192;
/// Rows, and columns, of a sphere chart.
pub const CHART_SIDE: usize = 20;
/// Keeps squared lengths well inside `f32`.
pub const MAGNITUDE: f32 = 1e9;
