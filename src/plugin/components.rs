//! What a game puts on its entities. Colours are display values, as in OpenGL: no gamma, and above 1 is allowed.

use std::sync::Arc;

use bevy::{math::Affine2, prelude::*};

use crate::base::limits;
use crate::optics::lighting::{Light, LightKind, LightModel, Material, Shading, Specular};
use crate::optics::{Faces, shadow_map::ShadowMaps};

/// Makes a `Mesh3d` show with OpenGL's fixed-function lighting. The default is OpenGL's default material.
///
/// Vertex colours, taken as display values, replace `ambient` and `diffuse`. Images repeat. Skins and morph targets
/// are not applied.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct PhongMaterial {
    /// `GL_AMBIENT`.
    pub ambient: Vec3,
    /// `GL_DIFFUSE`.
    pub diffuse: Vec3,
    /// `GL_SPECULAR`.
    pub specular: Vec3,
    /// `GL_EMISSION`.
    pub emission: Vec3,
    /// `GL_SHININESS`, which here may exceed 128.
    pub shininess: f32,
    /// From 0 to 1, for [`Specular::CookTorrance`]; 0.5 by default.
    pub roughness: f32,
    /// In place of the camera's.
    pub shading: Option<Shading>,
    /// When false, the surface is `diffuse` times the texture.
    pub lit: bool,
    /// Multiplies the lit colour, as `GL_MODULATE` does.
    pub texture: Option<Handle<Image>>,
    /// Multiplies the highlight.
    pub specular_map: Option<Handle<Image>>,
    /// Multiplies `emission`.
    pub emission_map: Option<Handle<Image>>,
    /// In tangent space, with green up. It needs per-pixel shading, and no tangents in the mesh.
    pub normal_map: Option<Handle<Image>>,
    /// Multiplies the normal map's slopes; 1 by default.
    pub normal_strength: f32,
    /// Applied to the mesh's texture coordinates.
    pub uv_transform: Affine2,
    /// Texels of `texture` whose alpha is below this are holes, in the surface and in its shadow.
    pub alpha_cutoff: f32,
    /// Which sides of the triangles show.
    pub faces: Faces,
}

impl Default for PhongMaterial {
    fn default() -> Self {
        let Material { ambient, diffuse, specular, emission, shininess, roughness } = Material::default();
        Self {
            ambient,
            diffuse,
            specular,
            emission,
            shininess,
            roughness,
            shading: None,
            lit: true,
            texture: None,
            specular_map: None,
            emission_map: None,
            normal_map: None,
            normal_strength: 1.0,
            uv_transform: Affine2::IDENTITY,
            alpha_cutoff: 0.0,
            faces: Faces::Both,
        }
    }
}

impl PhongMaterial {
    /// A matt material whose ambient and diffuse colours are both `color`.
    pub fn new(color: Vec3) -> Self {
        Self { ambient: color, diffuse: color, ..default() }
    }

    /// The same, with a highlight.
    pub fn with_highlight(self, specular: Vec3, shininess: f32) -> Self {
        Self { specular, shininess, ..self }
    }

    /// The same, with a texture.
    pub fn with_texture(self, texture: Handle<Image>) -> Self {
        Self { texture: Some(texture), ..self }
    }
}

/// A light for [`PhongMaterial`]s, at its entity's place and shining along its `forward`. At most 8 are used.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct PhongLight {
    /// Point, directional or spot.
    pub kind: LightKind,
    /// `GL_AMBIENT`.
    pub ambient: Vec3,
    /// `GL_DIFFUSE`.
    pub diffuse: Vec3,
    /// `GL_SPECULAR`.
    pub specular: Vec3,
    /// Constant, linear and quadratic.
    pub attenuation: Vec3,
    /// A spot's half angle, in degrees.
    pub spot_cutoff: f32,
    /// `GL_SPOT_EXPONENT`.
    pub spot_exponent: f32,
    /// Degrees inside the cutoff over which a spot fades; 0 is a hard edge.
    pub spot_penumbra: f32,
    /// Whether attenuation may only dim it.
    pub cap_attenuation: bool,
    /// Whether it throws shadows.
    pub casts_shadows: bool,
    /// Its width, which sets how soft [`ShadowFilter::Soft`](crate::ShadowFilter::Soft) is; 0.5 by default.
    pub size: f32,
}

impl Default for PhongLight {
    fn default() -> Self {
        Self::new(LightKind::Point)
    }
}

impl PhongLight {
    /// A white light that does not fade, and casts shadows.
    pub fn new(kind: LightKind) -> Self {
        Self::of(&Light { kind, ..default() })
    }

    pub(crate) fn of(light: &Light) -> Self {
        let Light { kind, ambient, diffuse, specular, attenuation, spot_cutoff, spot_exponent, casts_shadows, .. } =
            *light;
        let Light { spot_penumbra, cap_attenuation, size, .. } = *light;
        Self {
            size,
            spot_penumbra,
            cap_attenuation,
            kind,
            ambient,
            diffuse,
            specular,
            attenuation,
            spot_cutoff,
            spot_exponent,
            casts_shadows,
        }
    }

    pub(super) fn placed(self, transform: &GlobalTransform) -> Light {
        let Self { kind, ambient, diffuse, specular, attenuation, spot_cutoff, spot_exponent, casts_shadows, .. } =
            self;
        let (position, direction) = (transform.translation(), transform.affine().transform_vector3(Vec3::NEG_Z));
        Light {
            size: self.size,
            spot_penumbra: self.spot_penumbra,
            cap_attenuation: self.cap_attenuation,
            kind,
            position,
            direction,
            ambient,
            diffuse,
            specular,
            attenuation,
            spot_cutoff,
            spot_exponent,
            casts_shadows,
        }
    }
}

/// The light model and the look of shadows. Put it on a camera; one without it uses the defaults.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct PhongSettings {
    /// `GL_LIGHT_MODEL_AMBIENT`; 0.2 by default.
    pub ambient: Vec3,
    /// Per pixel by default.
    pub shading: Shading,
    /// Blinn's by default.
    pub specular: Specular,
    /// `GL_LIGHT_MODEL_LOCAL_VIEWER`; true by default.
    pub local_viewer: bool,
    /// Whether the highlight is added after the texture; true by default.
    pub separate_specular: bool,
    /// Whether surfaces that face away from a light keep its highlight; false by default.
    pub backlit_highlights: bool,
    /// Whether textures are decoded from sRGB, lit as linear light, and the result encoded; false by default.
    pub linear: bool,
    /// If given, these replace the planar shadows, and fall on every [`PhongMaterial`].
    pub shadow_maps: Option<ShadowMaps>,
    /// What a planar shadow blends toward; black by default.
    pub shadow_color: Vec3,
    /// How far each light's shadow blends; 0.5 by default.
    pub shadow_opacity: f32,
    #[reflect(ignore)]
    pub(crate) debug: DebugView,
    #[reflect(ignore)]
    pub(crate) inputs: ShaderInputs,
}

/// What a user's shader is given besides the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ShaderInputs {
    pub seconds: f32,
    pub sliders: [f32; limits::SHADER_SLIDERS],
}

/// The lab's own switches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct DebugView {
    pub ignores_depth: bool,
    pub normals: bool,
    pub wireframe: bool,
}

impl Default for PhongSettings {
    fn default() -> Self {
        Self::of(&LightModel::default())
    }
}

impl PhongSettings {
    pub(crate) fn of(model: &LightModel) -> Self {
        let LightModel { ambient, shading, specular, local_viewer, separate_specular, backlit_highlights, .. } = *model;
        Self {
            ambient,
            shading,
            specular,
            local_viewer,
            separate_specular,
            backlit_highlights,
            linear: model.linear,
            shadow_maps: None,
            shadow_color: Vec3::ZERO,
            shadow_opacity: 0.5,
            debug: DebugView::default(),
            inputs: ShaderInputs::default(),
        }
    }
}

/// Makes a `Mesh3d`, whatever its material, cast shadows: on every [`PlanarShadowReceiver`], or into the shadow
/// maps of a camera that has [`PhongSettings::shadow_maps`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct PlanarShadowCaster {}

/// Lets shadows fall on a flat mesh that has a [`PhongMaterial`]. The default suits Bevy's `Plane3d::default()`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct PlanarShadowReceiver {
    /// The plane's front, in the mesh's own space.
    pub normal: Vec3,
    /// Any point of the plane, in the mesh's own space.
    pub point: Vec3,
}

impl Default for PlanarShadowReceiver {
    fn default() -> Self {
        Self::new(Vec3::Y, Vec3::ZERO)
    }
}

impl PlanarShadowReceiver {
    /// The plane through `point` that faces `normal`.
    pub fn new(normal: Vec3, point: Vec3) -> Self {
        Self { normal, point }
    }
}

/// Meshes and lights are taken in this order.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DrawOrder(pub usize);

/// A mesh's back is lit as a front of its own.
#[derive(Component, Clone, Copy)]
pub(crate) struct TwoSided;

/// The vertices of a mesh that is closed and convex, in the mesh's order.
#[derive(Component, Clone)]
pub(crate) struct ConvexVertices(pub Arc<dyn AsRef<[Vec3]> + Send + Sync>);

/// No mapped shadow falls on it.
#[derive(Component, Clone, Copy)]
pub(crate) struct Unshadowed;

/// Applies to a mesh before its `Transform`, which cannot shear.
#[derive(Component, Clone, Copy)]
pub(crate) struct MeshMatrix(pub Mat4);

/// Replaces the built-in lighting shader, with one that has been checked.
#[derive(Resource)]
pub(crate) struct LightingShader(pub Option<Arc<str>>);
