//! Enums whose variants have names in scene files.

/// An enum whose value is one of a fixed list of named options.
///
/// The trait is object-safe, so that files and panels can treat all such enums alike, as `dyn Choice`.
#[cfg(feature = "app")]
pub trait Choice {
    /// The names of all the options, as a scene file writes them.
    fn names(&self) -> &'static [&'static str];

    /// The position of the current option in [`Self::names`].
    fn index(&self) -> usize;

    /// Changes to the option at this position in [`Self::names`].
    fn select(&mut self, index: usize);

    /// The name of the current option, as a scene file writes it.
    fn name(&self) -> &'static str {
        self.names()[self.index()]
    }

    /// The name of the current option in the user's language.
    fn label(&self) -> String {
        crate::base::tr(&format!("choice-{}", self.name()))
    }
}

/// Declares an enum that implements [`Choice`]. Each variant is written `Variant = "name"`, and the first one is the
/// default.
macro_rules! choices {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, bevy::reflect::Reflect)]
        pub enum $name { $($(#[$doc])* $variant),+ }

        impl $name {
            pub(crate) const ALL: &'static [Self] = &[$(Self::$variant),+];
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        #[cfg(feature = "app")]
        impl $crate::base::Choice for $name {
            fn names(&self) -> &'static [&'static str] {
                &[$($text),+]
            }
            fn index(&self) -> usize {
                *self as usize
            }
            fn select(&mut self, index: usize) {
                *self = Self::ALL[index];
            }
        }
    };
}
pub(crate) use choices;
