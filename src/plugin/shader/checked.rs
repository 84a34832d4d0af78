//! A lighting shader that has passed its checks, with the facts that were found while it was parsed.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::{BUILT_IN, INTERFACE};

/// A lighting shader that is safe to give to the GPU. `scene/import/wgsl.rs` makes one from a user's text.
#[derive(Debug)]
pub struct CheckedShader {
    pub text: String,
    /// The version of the interface that it is written against.
    pub interface: u32,
    /// Its sliders, in the order of their declarations.
    pub sliders: Vec<Slider>,
    /// Whether it reads `surface.time`, so that its picture can change while the scene stays the same.
    #[cfg(feature = "app")]
    pub reads_time: bool,
    /// For each loop, the offset of the byte just after the brace that opens its body. The offsets are ascending.
    pub loop_bodies: Vec<usize>,
}

/// A variable whose value the user sets with a slider, such as `var<private> bands: f32 = 4.0; // slider 1..8`.
#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    pub name: String,
    pub default: f32,
    pub range: RangeInclusive<f32>,
}

impl CheckedShader {
    /// Returns the built-in shader. It is not parsed when the program runs: a test checks these facts instead.
    pub fn built_in() -> &'static Arc<Self> {
        static SHADER: LazyLock<Arc<CheckedShader>> = LazyLock::new(|| {
            Arc::new(CheckedShader {
                text: BUILT_IN.to_owned(),
                interface: INTERFACE,
                sliders: Vec::new(),
                #[cfg(feature = "app")]
                reads_time: false,
                loop_bodies: Vec::new(),
            })
        });
        &SHADER
    }

    pub fn has_loops(&self) -> bool {
        !self.loop_bodies.is_empty()
    }
}

/// Two shaders are equal if their texts are, because all the other members follow from the text.
impl PartialEq for CheckedShader {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for CheckedShader {}
