//! Finds a place and a size for a new object, so that it is in view and hides nothing.

use bevy::math::{Vec2, Vec3};

use super::{Object, Scene, ShapeKeys, ShapeKind};

// Lengths here are in view units: see `Scene::view_unit`.

/// The height of the view is about 2 to this power, in view units.
const VIEW_HEIGHT_LOG2: f32 = 3.7;
/// The places that are tried form a grid around the point that the camera looks at. These are its columns, as steps to
/// the right, and its rows, as steps upward.
const COLUMNS: [f32; 5] = [0.0, 1.0, -1.0, 2.0, -2.0];
const ROWS: [f32; 3] = [0.0, 1.0, -1.0];
/// The length of one step to the right, and of one step upward.
const GRID_STEP: Vec2 = Vec2::new(3.6, 2.6);
/// The radius of the room that a new object needs. A new sphere has a radius of 1.
const NEW_RADIUS: f32 = 1.2;
/// The view is taken to be this many times as wide as it is high, as it is in a new window.
const VIEW_ASPECT: f32 = 4.0 / 3.0;
/// A new object's position is rounded to this many steps in one unit of the scene, so that it is short in the file.
const POSITION_STEPS_PER_UNIT: f32 = 100.0;
/// A new quad or plane is lowered by this much. Level with the eye, it would be seen edge on.
const FLAT_SHAPE_DROP: f32 = 2.0;
/// A new quad or plane is made this many times larger than other shapes.
const FLAT_SHAPE_SCALE: f32 = 2.0;

impl Scene {
    /// Gives a new object a free place near the middle of the view, and a size that suits the view.
    pub(super) fn place_in_view(&self, object: &mut Object) {
        let unit = self.view_unit();
        let places = self.places_in_view();
        let is_free = |place: &Vec3| self.room_at(*place) >= NEW_RADIUS * unit;
        let roomiest =
            || places.iter().copied().max_by(|one, other| self.room_at(*one).total_cmp(&self.room_at(*other)));
        let place = places.iter().copied().find(is_free).or_else(roomiest).unwrap_or(self.camera.look_at);

        object.position = (place * POSITION_STEPS_PER_UNIT).round() / POSITION_STEPS_PER_UNIT;
        object.scale = Vec3::splat(unit);
        if object.shape.is_flat() {
            object.position.y -= FLAT_SHAPE_DROP * unit;
            object.scale *= FLAT_SHAPE_SCALE;
        }
    }

    /// The places of the grid at which a whole object is inside the view and in front of every wall, the best first.
    fn places_in_view(&self) -> Vec<Vec3> {
        let unit = self.view_unit();
        let half_view = Vec2::new(VIEW_ASPECT, 1.0) * self.view_height() / 2.0;
        let walls = self.walls();
        let mut places = Vec::new();
        for row in ROWS {
            for column in COLUMNS {
                let offset = Vec2::new(column, row) * GRID_STEP * unit;
                let place = self.camera.look_at + self.camera.axes() * offset.extend(0.0);
                let is_in_view = (offset.abs() + NEW_RADIUS * unit).cmple(half_view).all();
                if is_in_view && walls.iter().all(|wall| wall.distance_to(place) >= unit) {
                    places.push(place);
                }
            }
        }
        places
    }

    /// The distance from a place to the nearest solid object, across the view. An object that is further back or
    /// nearer counts too, since one would hide the other.
    fn room_at(&self, place: Vec3) -> f32 {
        let line_of_sight = self.camera.axes().z_axis;
        let solids = self.objects.iter().filter(|other| !other.shape.is_flat() && other.shape != ShapeKind::Lamp);
        let gap = |solid: &Object| (solid.position - place).reject_from(line_of_sight).length() - rough_radius(solid);
        solids.map(gap).fold(f32::INFINITY, f32::min)
    }

    fn view_height(&self) -> f32 {
        self.camera.height_at(self.camera.position.distance(self.camera.look_at))
    }

    /// A length that looks modest from the camera: about a thirteenth of the view's height, rounded to a power of two.
    pub(super) fn view_unit(&self) -> f32 {
        (self.view_height().log2() - VIEW_HEIGHT_LOG2).round().exp2()
    }
}

/// About how far an object reaches from its position.
fn rough_radius(object: &Object) -> f32 {
    let radius = match &object.shape_keys {
        ShapeKeys::Sphere(sphere) => sphere.radius,
        ShapeKeys::Globe(globe) => globe.radius,
        ShapeKeys::Mesh(mesh) if mesh.fit > 0.0 => mesh.fit / 2.0,
        _ => 1.0,
    };
    radius * object.scale.abs().max_element()
}
