//! The components that a game puts on its entities.
//!
//! Colours are display values, as in OpenGL: no gamma curve is applied to them, and they may be greater than 1.

use bevy::{math::Affine2, prelude::*};

use super::{DebugView, ShaderInputs};
use crate::optics::lighting::{Light, LightKind, LightModel, Material, Shading, Specular};
use crate::optics::{Faces, shadow_map::ShadowMaps};

/// Draws a `Mesh3d` with OpenGL's fixed-function lighting. The default is OpenGL's default material.
///
/// Vertex colours, taken as display values, replace `ambient` and `diffuse`. Images repeat. Skins and morph targets
/// are not applied.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct PhongMaterial {
    /// How much ambient light the surface reflects (`GL_AMBIENT`).
    pub ambient: Vec3,
    /// How much light the surface scatters in all directions (`GL_DIFFUSE`).
    pub diffuse: Vec3,
    /// The colour of the highlight (`GL_SPECULAR`).
    pub specular: Vec3,
    /// The light that the surface gives off by itself (`GL_EMISSION`).
    pub emission: Vec3,
    /// The exponent of the highlight (`GL_SHININESS`). Unlike in OpenGL, it may be greater than 128.
    pub shininess: f32,
    /// How rough the surface is, from 0 to 1. Only [`Specular::CookTorrance`] uses it. The default is 0.5.
    pub roughness: f32,
    /// If this is set, it replaces the camera's [`PhongSettings::shading`] for this mesh.
    pub shading: Option<Shading>,
    /// Whether lights affect the surface. If they do not, its colour is `diffuse` times the texture.
    pub lit: bool,
    /// An image that multiplies the lit colour, as `GL_MODULATE` does.
    pub texture: Option<Handle<Image>>,
    /// An image that multiplies the highlight.
    pub specular_map: Option<Handle<Image>>,
    /// An image that multiplies `emission`.
    pub emission_map: Option<Handle<Image>>,
    /// An image of normals in tangent space, with green pointing up. It works only with per-pixel shading. The mesh
    /// does not need tangents.
    pub normal_map: Option<Handle<Image>>,
    /// A factor for the normal map's slopes. The default is 1.
    pub normal_strength: f32,
    /// A transform that is applied to the mesh's texture coordinates.
    pub uv_transform: Affine2,
    /// Texels of `texture` whose alpha is below this are holes, in the surface and in its shadow.
    pub alpha_cutoff: f32,
    /// Which sides of the triangles are drawn.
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
    /// Creates a matt material whose ambient and diffuse colours are both `color`.
    pub fn new(color: Vec3) -> Self {
        Self { ambient: color, diffuse: color, ..default() }
    }

    /// Returns this material with a highlight.
    pub fn with_highlight(self, specular: Vec3, shininess: f32) -> Self {
        Self { specular, shininess, ..self }
    }

    /// Returns this material with a texture.
    pub fn with_texture(self, texture: Handle<Image>) -> Self {
        Self { texture: Some(texture), ..self }
    }
}

/// A light for [`PhongMaterial`]s. It is at its entity's position, and shines along the entity's `forward` direction.
/// At most 8 lights are used.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct PhongLight {
    /// Whether it is a point light, a directional light or a spot light.
    pub kind: LightKind,
    /// The colour of its ambient light (`GL_AMBIENT`).
    pub ambient: Vec3,
    /// The colour of its diffuse light (`GL_DIFFUSE`).
    pub diffuse: Vec3,
    /// The colour of its highlights (`GL_SPECULAR`).
    pub specular: Vec3,
    /// The constant, linear and quadratic factors by which it fades with distance.
    pub attenuation: Vec3,
    /// The angle between a spot's axis and the edge of its cone, in degrees.
    pub spot_cutoff: f32,
    /// How quickly a spot dims away from its axis (`GL_SPOT_EXPONENT`).
    pub spot_exponent: f32,
    /// The angle inside the cutoff over which a spot fades out, in degrees. With 0 it has a hard edge.
    pub spot_penumbra: f32,
    /// Whether attenuation may only dim the light, and never brighten it.
    pub cap_attenuation: bool,
    /// Whether it casts shadows.
    pub casts_shadows: bool,
    /// Its width, which sets how soft [`ShadowFilter::Soft`](crate::ShadowFilter::Soft) is. The default is 0.5.
    pub size: f32,
}

impl Default for PhongLight {
    fn default() -> Self {
        Self::new(LightKind::Point)
    }
}

impl PhongLight {
    /// Creates a white light that does not fade with distance, and casts shadows.
    pub fn new(kind: LightKind) -> Self {
        Self::from_light(&Light { kind, ..default() })
    }

    /// Copies everything except the position and the direction, which belong in the entity's `Transform`.
    pub(crate) fn from_light(light: &Light) -> Self {
        Self {
            kind: light.kind,
            ambient: light.ambient,
            diffuse: light.diffuse,
            specular: light.specular,
            attenuation: light.attenuation,
            spot_cutoff: light.spot_cutoff,
            spot_exponent: light.spot_exponent,
            spot_penumbra: light.spot_penumbra,
            cap_attenuation: light.cap_attenuation,
            casts_shadows: light.casts_shadows,
            size: light.size,
        }
    }

    /// Returns the light with the position and the direction of its entity.
    pub(super) fn in_world(self, transform: &GlobalTransform) -> Light {
        Light {
            kind: self.kind,
            position: transform.translation(),
            direction: transform.affine().transform_vector3(Vec3::NEG_Z),
            ambient: self.ambient,
            diffuse: self.diffuse,
            specular: self.specular,
            attenuation: self.attenuation,
            spot_cutoff: self.spot_cutoff,
            spot_exponent: self.spot_exponent,
            spot_penumbra: self.spot_penumbra,
            cap_attenuation: self.cap_attenuation,
            casts_shadows: self.casts_shadows,
            size: self.size,
        }
    }
}

/// The light model and the look of shadows. Put it on a camera. A camera without it uses the defaults.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Clone)]
#[non_exhaustive]
pub struct PhongSettings {
    /// The ambient light that comes from no light source (`GL_LIGHT_MODEL_AMBIENT`). The default is 0.2.
    pub ambient: Vec3,
    /// Where the lighting equation is evaluated. The default is at every pixel.
    pub shading: Shading,
    /// The formula for highlights. The default is Blinn's.
    pub specular: Specular,
    /// Whether V points to the camera's position, and not along its axis (`GL_LIGHT_MODEL_LOCAL_VIEWER`). The default
    /// is true.
    pub local_viewer: bool,
    /// Whether the highlight is added after the texture is applied. The default is true.
    pub separate_specular: bool,
    /// Whether surfaces that face away from a light keep its highlight. The default is false.
    pub backlit_highlights: bool,
    /// Whether textures are decoded from sRGB, lit as linear light, and the result encoded. The default is false.
    pub linear: bool,
    /// If this is set, shadow maps replace the planar shadows. Their shadows fall on every [`PhongMaterial`].
    pub shadow_maps: Option<ShadowMaps>,
    /// The colour that a planar shadow blends toward. The default is black.
    pub shadow_color: Vec3,
    /// How far each light's planar shadow blends toward `shadow_color`, from 0 to 1. The default is 0.5.
    pub shadow_opacity: f32,
    /// Whether a display value is rounded down to a byte, and not to the nearest byte.
    #[reflect(ignore)]
    pub(crate) rounds_down: bool,
    #[reflect(ignore)]
    pub(crate) debug: DebugView,
    #[reflect(ignore)]
    pub(crate) inputs: ShaderInputs,
}

impl Default for PhongSettings {
    fn default() -> Self {
        Self::from_light_model(&LightModel::default())
    }
}

impl PhongSettings {
    /// Copies a light model. Shadows get their defaults.
    pub(crate) fn from_light_model(model: &LightModel) -> Self {
        Self {
            ambient: model.ambient,
            shading: model.shading,
            specular: model.specular,
            local_viewer: model.local_viewer,
            separate_specular: model.separate_specular,
            backlit_highlights: model.backlit_highlights,
            linear: model.linear,
            shadow_maps: None,
            shadow_color: Vec3::ZERO,
            shadow_opacity: 0.5,
            rounds_down: false,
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
    /// The direction that the plane faces, in the mesh's own space.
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
    /// Creates a receiver for the plane through `point` that faces `normal`.
    pub fn new(normal: Vec3, point: Vec3) -> Self {
        Self { normal, point }
    }
}
