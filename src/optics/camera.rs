//! `gluLookAt` with `gluPerspective` or `glOrtho`, as a matrix for the GPU and as rays for the CPU.

use bevy::math::{DMat4, Mat3, Quat, Rect, UVec2, Vec2, Vec3};

use crate::base::choices;

choices! {
    pub enum Projection { Perspective = "perspective", Orthographic = "orthographic" }
}

choices! {
    pub enum FovAxis { Vertical = "vertical", Horizontal = "horizontal" }
}

choices! {
    pub enum Clipping { Both = "near-and-far", Near = "near", None = "none" }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    pub look_at: Vec3,
    pub up: Vec3,
    pub projection: Projection,
    pub fov: f32,
    pub height: f32,
    pub near: f32,
    pub far: f32,
    pub fov_axis: FovAxis,
    /// Width over height of what is seen, however it must be stretched. 0 takes the picture's.
    pub aspect: f32,
    pub clipping: Clipping,
    pub left_handed: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: Vec3::new(0.0, 2.0, 15.0),
            look_at: Vec3::new(0.0, 2.0, 0.0),
            up: Vec3::Y,
            projection: Projection::Perspective,
            fov: 60.0,
            height: 10.0,
            near: 0.1,
            far: 100.0,
            fov_axis: FovAxis::Vertical,
            aspect: 0.0,
            clipping: Clipping::Both,
            left_handed: false,
        }
    }
}

impl Camera {
    /// The columns are right, up and back.
    pub fn axes(&self) -> Mat3 {
        let back = (self.position - self.look_at).normalize();
        let right = self.up.normalize().cross(back).normalize();
        Mat3::from_cols(right, back.cross(right), back)
    }

    /// The height of what is seen at a depth in front of the camera.
    pub fn height_at(&self, depth: f32) -> f32 {
        match self.projection {
            Projection::Perspective => 2.0 * depth * (self.fov.to_radians() / 2.0).tan(),
            Projection::Orthographic => self.height,
        }
    }

    /// The depths between which things are seen.
    pub fn depths(&self) -> std::ops::Range<f32> {
        match self.clipping {
            Clipping::Both => self.near..self.far,
            Clipping::Near => self.near..f32::MAX,
            Clipping::None => 0.0..f32::MAX,
        }
    }

    /// Swings around the point looked at, by radians to the right and up, and stops short of the poles.
    pub fn orbit(&mut self, turn: Vec2) {
        let (offset, up) = (self.position - self.look_at, self.up.normalize());
        let from_pole = offset.angle_between(up);
        let tilt = (from_pole - turn.y).clamp(0.02, std::f32::consts::PI - 0.02) - from_pole;
        let swing = Quat::from_axis_angle(up, turn.x) * Quat::from_axis_angle(self.axes().x_axis, tilt);
        self.position = self.look_at + swing * offset;
    }

    /// Slides sideways and up, in heights of the picture.
    pub fn pan(&mut self, shift: Vec2) {
        let shift = self.axes() * shift.extend(0.0) * self.height_at(self.position.distance(self.look_at));
        self.position += shift;
        self.look_at += shift;
    }

    /// Below 1 comes closer. The point looked at stays between the clipping planes.
    pub fn zoom(&mut self, factor: f32) {
        let offset = self.position - self.look_at;
        let distance = offset.length();
        match self.projection {
            Projection::Orthographic => self.height *= factor,
            Projection::Perspective => {
                let depths = self.depths();
                let wanted = (distance * factor)
                    .clamp(distance.min(2.0 * depths.start.max(1e-3)), distance.max(0.8 * depths.end));
                self.position = self.look_at + offset * (wanted / distance);
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    pub fn at(&self, t: f32) -> Vec3 {
        self.origin + self.direction * t
    }
}

/// A camera with a picture size. Positions in the picture are in pixels from its top left corner.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub camera: Camera,
    pub size: UVec2,
    /// The picture's right, up and back.
    pub axes: Mat3,
    /// At depth 1.
    pixel_size: Vec2,
    /// Where the camera's axis meets the picture.
    pub center: Vec2,
}

impl Lens {
    pub fn new(camera: Camera, size: UVec2) -> Self {
        Self::framed(camera, size, Rect::from_corners(Vec2::ZERO, size.as_vec2()))
    }

    /// `view` is where all that the camera sees lies in the picture, which may have lost some of it.
    pub fn framed(camera: Camera, size: UVec2, view: Rect) -> Self {
        let aspect = if camera.aspect > 0.0 { camera.aspect } else { view.width() / view.height() };
        let is_width = camera.fov_axis == FovAxis::Horizontal && camera.projection == Projection::Perspective;
        let seen = camera.height_at(1.0) * if is_width { Vec2::new(1.0, 1.0 / aspect) } else { Vec2::new(aspect, 1.0) };
        let mut axes = camera.axes();
        axes.x_axis *= if camera.left_handed { -1.0 } else { 1.0 };
        Self { camera, size, axes, pixel_size: seen / view.size(), center: view.center() }
    }

    /// Near is 1 and far is 0, as everywhere in Bevy; unlike Bevy's own perspective, the far plane clips.
    pub fn clip_from_world(&self) -> DMat4 {
        let (camera, half) = (&self.camera, (self.pixel_size * self.size.as_vec2()).as_dvec2() / 2.0);
        let (fov, aspect) = (2.0 * half.y.atan(), half.x / half.y);
        // A depth buffer must end somewhere. An orthographic one spreads its precision evenly, so it must end sooner.
        let reach = camera.position.distance(camera.look_at);
        let farthest = reach * if camera.projection == Projection::Orthographic { 1e3 } else { 1e5 };
        let near = f64::from(if camera.clipping == Clipping::None { 1e-3 * reach } else { camera.near });
        let far = f64::from(if camera.clipping == Clipping::Both { camera.far } else { farthest });
        let clip_from_view = match camera.projection {
            Projection::Perspective => DMat4::perspective_rh(fov, aspect, far, near),
            Projection::Orthographic => DMat4::orthographic_rh(-half.x, half.x, -half.y, half.y, far, near),
        };
        clip_from_view
            * DMat4::from_mat3(self.axes.as_dmat3().transpose())
            * DMat4::from_translation(-camera.position.as_dvec3())
    }

    /// The ray's parameter is the depth in front of the camera.
    pub fn ray(&self, pixel: Vec2) -> Ray {
        let offset = (pixel - self.center) * self.pixel_size;
        let across = self.axes.x_axis * offset.x - self.axes.y_axis * offset.y;
        match self.camera.projection {
            Projection::Perspective => Ray { origin: self.camera.position, direction: across - self.axes.z_axis },
            Projection::Orthographic => Ray { origin: self.camera.position + across, direction: -self.axes.z_axis },
        }
    }

    pub fn depth(&self, point: Vec3) -> f32 {
        (self.camera.position - point).dot(self.axes.z_axis)
    }

    /// The height in the scene of a pixel at a point.
    pub fn pixel_size_at(&self, point: Vec3) -> f32 {
        match self.camera.projection {
            Projection::Perspective => self.pixel_size.y * self.depth(point),
            Projection::Orthographic => self.pixel_size.y,
        }
    }

    /// `None` behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let (seen, pixel_size) = (self.axes.transpose() * (point - self.camera.position), self.pixel_size_at(point));
        (pixel_size > 0.0)
            .then(|| self.center + Vec2::new(seen.x * self.pixel_size.y / self.pixel_size.x, -seen.y) / pixel_size)
    }
}
