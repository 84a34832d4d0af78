//! The mistakes that a repair can undo.

use serde::{Deserialize, Serialize};

use crate::review::binding::words;

/// Each has the message `review-ID` in both locales. Where the diagnosis of pictures knows the same mistake, the ID
/// is the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mistake {
    UnnormalizedNormals,
    ScaledNormals,
    UnnormalizedLight,
    UnnormalizedView,
    UnnormalizedHalf,
    NormalizedWithW,
    NormalizedTooEarly,
    ObjectSpaceNormals,
    ObjectSpacePosition,
    ClipSpaceLighting,
    MixedSpaces,
    ViewerAtOrigin,
    NegatedPosition,
    LightMovesWithObject,
    UntransposedInverse,
    NormalAsPoint,
    LightAsPoint,
    PointAsDirection,
    ReversedNormal,
    ReversedLight,
    ReversedView,
    ReversedReflection,
    WrongVector,
    WrongHighlightVectors,
    NegativeDiffuse,
    AbsoluteDiffuse,
    MinForMax,
    UnclampedSpecular,
    WrongExponent,
    DoubledFactor,
    InvertedAttenuation,
    SubtractedTerm,
    LastLightOnly,
    UninitializedSum,
    UnwrittenVarying,
    OverwrittenOutput,
    NoSpecular,
    DoubleTransform,
    MatrixOrder,
}

impl Mistake {
    /// Whether it is a vector that points the wrong way.
    pub fn is_reversal(self) -> bool {
        matches!(
            self,
            Self::ReversedNormal
                | Self::ReversedLight
                | Self::ReversedView
                | Self::ReversedReflection
                | Self::NegatedPosition
        )
    }

    /// The name in JSON, such as `unnormalized-normals`.
    pub fn id(self) -> String {
        words::split(&format!("{self:?}")).join("-")
    }
}
