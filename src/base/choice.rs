//! Enums whose variants have a spelling in scene files.

/// One of a fixed list of named options. Object-safe, so that files and panels treat all such enums alike.
pub trait Choice {
    fn names(&self) -> &'static [&'static str];
    fn index(&self) -> usize;
    fn select(&mut self, index: usize);

    fn name(&self) -> &'static str {
        self.names()[self.index()]
    }

    /// Its name in the user's language.
    #[cfg(feature = "app")]
    fn label(&self) -> String {
        crate::base::tr(&format!("choice-{}", self.name()))
    }
}

/// Declares an enum that implements [`Choice`]. The first variant is the default.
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
