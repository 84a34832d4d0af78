//! `gluLookAt` with `gluPerspective` or `glOrtho`, as a matrix for the GPU and as rays for the CPU.

use bevy::math::{Mat3, Mat4, Quat, UVec2, Vec2, Vec3};

use crate::base::choices;

choices! {
    pub enum Projection { Perspective = "perspective", Orthographic = "orthographic" }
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

    /// Near is 1 and far is 0, as everywhere in Bevy; unlike Bevy's own perspective, the far plane clips.
    pub fn clip_from_view(&self, aspect: f32) -> Mat4 {
        let half = self.height / 2.0;
        match self.projection {
            Projection::Perspective => Mat4::perspective_rh(self.fov.to_radians(), aspect, self.far, self.near),
            Projection::Orthographic => {
                Mat4::orthographic_rh(-half * aspect, half * aspect, -half, half, self.far, self.near)
            }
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
                let wanted = (distance * factor).clamp(distance.min(2.0 * self.near), distance.max(0.8 * self.far));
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
    pub axes: Mat3,
    /// At depth 1.
    pixel_size: f32,
}

impl Lens {
    pub fn new(camera: Camera, size: UVec2) -> Self {
        Self { camera, size, axes: camera.axes(), pixel_size: camera.height_at(1.0) / size.y as f32 }
    }

    /// The ray's parameter is the depth in front of the camera.
    pub fn ray(&self, pixel: Vec2) -> Ray {
        let offset = (pixel - self.size.as_vec2() / 2.0) * self.pixel_size;
        let across = self.axes.x_axis * offset.x - self.axes.y_axis * offset.y;
        match self.camera.projection {
            Projection::Perspective => Ray { origin: self.camera.position, direction: across - self.axes.z_axis },
            Projection::Orthographic => Ray { origin: self.camera.position + across, direction: -self.axes.z_axis },
        }
    }

    pub fn depth(&self, point: Vec3) -> f32 {
        (self.camera.position - point).dot(self.axes.z_axis)
    }

    /// The width in the scene of a pixel at a point.
    pub fn pixel_size_at(&self, point: Vec3) -> f32 {
        match self.camera.projection {
            Projection::Perspective => self.pixel_size * self.depth(point),
            Projection::Orthographic => self.pixel_size,
        }
    }

    /// `None` behind the eye.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let (seen, pixel_size) = (self.axes.transpose() * (point - self.camera.position), self.pixel_size_at(point));
        (pixel_size > 0.0).then(|| self.size.as_vec2() / 2.0 + Vec2::new(seen.x, -seen.y) / pixel_size)
    }
}
