//! A light of a scene.

use super::{Caption, Tag, item::impl_item};
use crate::optics::lighting;

/// One `[[light]]` of a scene file.
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    pub tag: Tag,
    pub name: String,
    /// The name that the window shows in Chinese, if it is not empty.
    pub chinese_name: String,
    pub caption: Caption,
    pub enabled: bool,
    /// The values that the lighting equation reads.
    pub optics: lighting::Light,
}

impl_item!(Light);

impl Default for Light {
    fn default() -> Self {
        Self {
            tag: Tag::default(),
            name: String::new(),
            chinese_name: String::new(),
            caption: Caption::default(),
            enabled: true,
            optics: lighting::Light::default(),
        }
    }
}

impl Light {
    /// The light's name. If it has none, this is OpenGL's name for the light at this index.
    pub fn label(&self, index: usize) -> String {
        if self.name.is_empty() { format!("GL_LIGHT{index}") } else { self.name.clone() }
    }
}
