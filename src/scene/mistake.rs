//! The names of the classic mistakes. Only the CPU renderer knows what they do.

use crate::choice::choices;

choices! {
    pub enum Mistake {
        ReversedLight = "reversed-light",
        UnnormalizedNormals = "unnormalized-normals",
        OtherSpecular = "other-specular",
        OtherViewer = "other-viewer",
        PerVertex = "per-vertex",
        Gamma = "gamma",
        NoAmbient = "no-ambient",
        BacklitHighlights = "backlit-highlights",
        NegativeDiffuse = "negative-diffuse",
        Wraparound = "wraparound",
        UntransformedNormals = "untransformed-normals",
        SwappedChannels = "swapped-channels",
        UpsideDown = "upside-down",
        DoubleShadow = "double-shadow",
        FalseShadow = "false-shadow",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mistakes(u16);

impl Mistakes {
    pub fn has(self, mistake: Mistake) -> bool {
        self.0 & (1 << mistake as u16) != 0
    }

    pub fn toggled(self, mistake: Mistake) -> Self {
        Self(self.0 ^ (1 << mistake as u16))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Mistake> {
        Mistake::ALL.iter().copied().filter(move |mistake| self.has(*mistake))
    }
}

impl FromIterator<Mistake> for Mistakes {
    fn from_iter<I: IntoIterator<Item = Mistake>>(mistakes: I) -> Self {
        Self(mistakes.into_iter().fold(0, |bits, mistake| bits | (1 << mistake as u16)))
    }
}
