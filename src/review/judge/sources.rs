//! Says for each step of a trace which kinds of input its result depends on.

use crate::glsl::Operation;
use crate::glsl::run::{Cell, Origin, Trace};
use crate::review::binding::{Binding, Role};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Sources: u16 {
        const POSITION = 1;
        /// The normal, or a tangent.
        const NORMAL = 1 << 1;
        /// Where a light is, or where a spot points.
        const LIGHT = 1 << 2;
        const CAMERA = 1 << 3;
        /// A matrix that leads from one space to another.
        const MATRIX = 1 << 4;
        const PROJECTION = 1 << 5;
        /// A shadow map, or its matrix.
        const SHADOW = 1 << 6;
        /// A variable that was never given a value.
        const UNSET = 1 << 7;
        /// A texture that is not known to be a normal map or a shadow map.
        const TEXTURE = 1 << 8;

        const VERTEX = Self::POSITION.bits() | Self::NORMAL.bits();
        const GEOMETRY = Self::VERTEX.bits() | Self::MATRIX.bits();
    }
}

impl Sources {
    /// Whether, of the position, the normal, a light and the camera, only `wanted` is among these.
    pub fn is_only(self, wanted: Self) -> bool {
        self & (Self::VERTEX | Self::LIGHT | Self::CAMERA) == wanted
    }

    pub fn of_role(role: Role) -> Self {
        use crate::review::binding::Space::Clip;
        match role {
            Role::Position => Self::POSITION,
            Role::Normal | Role::Tangent | Role::Bitangent => Self::NORMAL,
            Role::Light(..) | Role::SpotAxis(..) | Role::HalfVector => Self::LIGHT,
            Role::Camera(..) => Self::CAMERA,
            Role::Transform(_, Clip) => Self::MATRIX | Self::PROJECTION,
            Role::Transform(..) | Role::NormalMatrix(..) | Role::Rotation | Role::Translation | Role::Scaling => {
                Self::MATRIX
            }
            Role::LightMatrix | Role::ShadowMap => Self::SHADOW,
            Role::NormalMap => Self::empty(),
            _ if role.is_map() => Self::TEXTURE,
            _ => Self::empty(),
        }
    }
}

/// A trace, with the sources of each of its steps.
pub struct SourcedTrace<'a> {
    pub trace: &'a Trace,
    pub bindings: &'a [Binding],
    pub of_steps: Vec<Sources>,
}

impl<'a> SourcedTrace<'a> {
    pub fn new(trace: &'a Trace, bindings: &'a [Binding]) -> Self {
        let mut sourced = Self { trace, bindings, of_steps: Vec::with_capacity(trace.steps.len()) };
        for step in &trace.steps {
            // A texture has one colour all over, so its coordinates do not matter.
            let cells =
                if step.operation == Operation::Texture { trace.operand(step, 0) } else { trace.operands(step) };
            let mut sources = sourced.of(cells);
            // A normal can be made from the change of the position.
            if step.operation.is_derivative() && sources.contains(Sources::POSITION) {
                sources |= Sources::NORMAL;
            }
            sourced.of_steps.push(sources);
        }
        sourced
    }

    pub fn of(&self, cells: &[Cell]) -> Sources {
        let of_cell = |cell: &Cell| match cell.origin {
            Origin::Input { index, .. } => Sources::of_role(self.bindings[index as usize].role),
            Origin::Step { index, .. } => self.of_steps[index as usize],
            Origin::Unset(..) => Sources::UNSET,
            Origin::Constant | Origin::Pixel => Sources::empty(),
        };
        cells.iter().map(of_cell).collect()
    }

    /// The indices of a step and of all the steps that it depends on, going back only through those that `follows`.
    pub fn ancestors(&self, last: usize, follows: impl Fn(Sources) -> bool) -> Vec<usize> {
        /// No value of lighting takes more steps than this, and the search is quadratic.
        const MAX_STEPS: usize = 300;
        let mut found = vec![last];
        let mut next = 0;
        while let Some(index) = found.get(next).filter(|_| found.len() < MAX_STEPS) {
            let step = &self.trace.steps[*index];
            next += 1;
            for cell in self.trace.operands(step).iter().filter(|_| step.operation != Operation::Texture) {
                if let Origin::Step { index, .. } = cell.origin
                    && follows(self.of_steps[index as usize])
                    && !found.contains(&(index as usize))
                {
                    found.push(index as usize);
                }
            }
        }
        found
    }
}
