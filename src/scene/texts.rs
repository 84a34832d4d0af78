//! The texts that a scene shows to its reader: the lesson and the captions. Each may also be given in Chinese.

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
}

impl Lesson {
    /// The text that `select` takes from a card. It is in the user's language, if it has been written in that.
    pub fn part(&self, select: fn(&LessonText) -> &str) -> &str {
        in_current_language(select(&self.card), select(&self.chinese))
    }
}

/// The text beside a light or an object in the view.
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

/// Chooses between a text and its Chinese version. If one of them is empty, the other is used in both languages.
fn in_current_language<'a>(text: &'a str, chinese: &'a str) -> &'a str {
    let prefers_chinese = Language::current() == Language::Chinese && !chinese.is_empty();
    if prefers_chinese || text.is_empty() { chinese.trim() } else { text.trim() }
}
