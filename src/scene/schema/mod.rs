//! Describes the keys of a table. The reader, the writer, `--set`, merging and the panels all work from this one
//! description.
//!
//! A [`Table`] lists its keys as [`Field`]s. Each field has a [`Slot`], which borrows the value in the scene, so that
//! code which knows nothing about the table can get and set it as a [`KeyValue`].

mod file_kind;
mod key_value;
mod slot;
mod spelling;

pub use file_kind::FileKind;
pub use key_value::{KeyValue, NumberRange};
pub use slot::{Slot, real};
pub use spelling::{choose, nearest, unknown_key};

use crate::base::{Message, Source};

/// A struct that stands for one table of a scene file.
pub trait Table {
    /// The table's keys, in the order in which they are shown and saved. Which keys there are may depend on an earlier
    /// one, such as an object's shape.
    fn fields(&mut self) -> Vec<Field<'_>>;

    /// A table with the same keys, at their defaults.
    fn defaults(&self) -> Box<dyn Table>;

    /// Updates the keys that depend on other keys. Call it after a value has been changed through a [`Slot`].
    fn settle(&mut self) {}
}

impl dyn Table + '_ {
    pub fn keys(&mut self) -> Vec<&'static str> {
        self.fields().iter().map(|field| field.key).collect()
    }

    /// Each key with its current value.
    pub fn values(&mut self) -> Vec<(&'static str, KeyValue)> {
        self.fields().iter().map(|field| (field.key, field.slot.get())).collect()
    }

    /// Sets one key, if the table has that key and the value suits it. Paths are relative to `scene_file`.
    pub fn set(&mut self, key: &str, value: &KeyValue, scene_file: &Source) -> Result<(), Message> {
        let Some(mut field) = self.fields().into_iter().find(|field| field.key == key) else {
            return Err(unknown_key(key, self.keys()));
        };
        let converted = value.convert_homogeneous(key)?;
        field.slot.set(converted.as_ref().unwrap_or(value), scene_file)?;
        self.settle();
        Ok(())
    }
}

/// One key of a table.
pub struct Field<'a> {
    pub key: &'static str,
    pub slot: Slot<'a>,
    /// The key's name in OpenGL. It is empty if OpenGL has no such setting.
    pub opengl: &'static str,
    /// Whether a file must state the key.
    pub required: bool,
    /// Whether the key has any effect, given the table's other keys. The panels show only the keys that apply.
    pub applies: bool,
}

/// Makes the field of a key that is optional and always applies.
pub fn field<'a>(key: &'static str, slot: Slot<'a>, opengl: &'static str) -> Field<'a> {
    Field { key, slot, opengl, required: false, applies: true }
}

impl Field<'_> {
    /// Makes the key apply only if the condition holds.
    pub fn only_if(self, applies: bool) -> Self {
        Self { applies, ..self }
    }

    /// Makes the key required if the condition holds. Otherwise the key does not apply.
    pub fn required_if(self, required: bool) -> Self {
        Self { required, applies: required, ..self }
    }
}
