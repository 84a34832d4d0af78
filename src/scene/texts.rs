//! The texts that a scene shows to its reader: the lesson, the captions and the names. Each may also be given in Chinese.

use super::item::HasChineseName;
use super::{Scene, Step};
use crate::base::Language;

/// A lesson's texts in one language.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LessonText {
    pub title: String,
    pub text: String,
    pub task: String,
}

/// The table `[lesson]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lesson {
    pub card: LessonText,
    pub chinese: LessonText,
    /// The lesson's place in its folder, counted from 1. Lessons with 0 come last, in the order of their files' names.
    pub order: u32,
    /// The file's `[[step]]` tables.
    pub steps: Vec<Step>,
}

impl Lesson {
    /// The text that `select` takes from a card. It is in the user's language, if it has been written in that.
    pub fn part(&self, select: fn(&LessonText) -> &str) -> &str {
        in_current_language(select(&self.card), select(&self.chinese))
    }
}

/// A text that may also be given in Chinese, such as the one beside a light or an object in the view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Caption {
    pub text: String,
    pub chinese: String,
}

impl Caption {
    /// The caption in the user's language, if it has been written in that.
    pub fn in_current_language(&self) -> &str {
        in_current_language(&self.text, &self.chinese)
    }
}

impl Scene {
    /// What the window shows for the name of a light, a material or an object: its `name_zh` in Chinese, if it has one.
    pub fn translated_name(&self, name: &str) -> String {
        fn find<'a>(items: &'a [impl HasChineseName], name: &str) -> Option<&'a str> {
            let item = items.iter().find(|item| item.name() == name && !item.chinese_name().is_empty())?;
            Some(item.chinese_name())
        }
        if Language::current() != Language::Chinese {
            return name.to_owned();
        }
        let chinese = find(&self.objects, name).or(find(&self.lights, name)).or(find(&self.materials, name));
        chinese.unwrap_or(name).to_owned()
    }
}

/// Chooses between a text and its Chinese version. If one of them is empty, the other is used in both languages.
pub(super) fn in_current_language<'a>(text: &'a str, chinese: &'a str) -> &'a str {
    let prefers_chinese = Language::current() == Language::Chinese && !chinese.is_empty();
    if prefers_chinese || text.is_empty() { chinese.trim() } else { text.trim() }
}
