//! What lights, materials and objects have in common: a name, and an identity that survives edits and reloads.

use std::sync::atomic::{AtomicU64, Ordering};

use super::schema::Table;

/// Identifies a light, a material or an object, even after its name or its index has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u64);

impl Id {
    /// Makes an ID that no other item has.
    pub fn unique() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self(NEXT_ID.fetch_add(1, Ordering::Relaxed))
    }
}

/// Holds an item's [`Id`]. All tags compare equal, so two items are equal when their keys are equal.
#[derive(Clone, Copy, Debug)]
pub struct Tag(pub Id);

impl Default for Tag {
    fn default() -> Self {
        Self(Id::unique())
    }
}

impl PartialEq for Tag {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// One of a list of tables: a light, a material, an object or a step of a lesson.
pub trait Item: Table + Clone + Default + PartialEq {
    fn id(&self) -> Id;
    fn set_id(&mut self, id: Id);
    fn name(&self) -> &str;
    fn rename(&mut self, name: &str);
}

/// A light, a material or an object has a second name, which the window shows in Chinese.
pub trait HasChineseName: Item {
    fn chinese_name(&self) -> &str;
    fn set_chinese_name(&mut self, name: String);
}

/// Implements [`Item`] for a struct that has the fields `tag`, `name` and `chinese_name`, and [`HasChineseName`] too.
macro_rules! impl_item {
    ($item:ty) => {
        impl $crate::scene::Item for $item {
            fn id(&self) -> $crate::scene::Id {
                self.tag.0
            }
            fn set_id(&mut self, id: $crate::scene::Id) {
                self.tag.0 = id;
            }
            fn name(&self) -> &str {
                &self.name
            }
            fn rename(&mut self, name: &str) {
                name.clone_into(&mut self.name);
            }
        }

        impl $crate::scene::item::HasChineseName for $item {
            fn chinese_name(&self) -> &str {
                &self.chinese_name
            }
            fn set_chinese_name(&mut self, name: String) {
                self.chinese_name = name;
            }
        }
    };
}
pub(super) use impl_item;
