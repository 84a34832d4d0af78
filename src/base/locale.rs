//! Every sentence that users read, in English and Simplified Chinese, through Fluent.

use std::{cell::Cell, fmt, io, sync::LazyLock};

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-CN")]
    Chinese,
}

thread_local! {
    static CURRENT: Cell<Language> = const { Cell::new(Language::English) };
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Chinese];

    pub fn of_system() -> Self {
        if super::machine::locale().is_some_and(|tag| tag.starts_with("zh")) { Self::Chinese } else { Self::English }
    }

    pub fn current() -> Self {
        CURRENT.get()
    }

    /// Makes this the language in which the calling thread spells messages.
    pub fn set_current(self) {
        CURRENT.set(self);
    }

    pub fn own_name(self) -> &'static str {
        ["English", "简体中文"][self as usize]
    }

    pub fn catalogue(self) -> &'static str {
        [include_str!("../../assets/locales/en.ftl"), include_str!("../../assets/locales/zh-CN.ftl")][self as usize]
    }

    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: LazyLock<[FluentBundle<FluentResource>; 2]> = LazyLock::new(|| {
            Language::ALL.map(|language| {
                let resource = FluentResource::try_new(language.catalogue().to_owned());
                let mut bundle = FluentBundle::new_concurrent(Vec::new());
                // egui and terminals would draw the bidirectional marks as boxes.
                bundle.set_use_isolating(false);
                bundle.add_resource(resource.expect("catalogues parse")).expect("catalogues repeat no key");
                bundle
            })
        });
        &BUNDLES[self as usize]
    }
}

fn format_text(key: &str, help: bool, args: &[(&'static str, Argument)]) -> Option<String> {
    let bundle = Language::current().bundle();
    let message = bundle.get_message(key)?;
    let pattern = if help { message.get_attribute("help")?.value() } else { message.value()? };
    let args: FluentArgs = args.iter().map(|(name, value)| (*name, value.to_text())).collect();
    Some(bundle.format_pattern(pattern, Some(&args), &mut Vec::new()).into_owned())
}

/// The text for a key without arguments.
pub fn tr(key: &str) -> String {
    let text = format_text(key, false, &[]);
    assert!(text.is_some() || !cfg!(test), "no text for {key}");
    text.unwrap_or_else(|| key.to_owned())
}

/// The longer explanation that goes with a key, if it has one.
pub fn tr_help(key: &str) -> Option<String> {
    format_text(key, true, &[])
}

/// A sentence that is put into words only when shown, so that it follows a change of language.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub key: &'static str,
    pub args: Vec<(&'static str, Argument)>,
}

/// A value that goes into a [`Message`]. A message inside another stays a message, so it follows the language too.
#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Text(String),
    Message(Message),
}

impl Argument {
    fn to_text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Message(message) => message.to_string(),
        }
    }
}

/// How [`msg!`] takes any value but a message.
pub trait ToArgument: ToString {
    fn to_argument(&self) -> Argument {
        Argument::Text(self.to_string())
    }
}

impl<T: ToString + ?Sized> ToArgument for T {}

impl Message {
    /// Rust prefers this method to the one of [`ToArgument`], which would turn the message into text.
    pub fn to_argument(&self) -> Argument {
        Argument::Message(self.clone())
    }

    /// Why the system refused to read or write. Rare causes keep the system's own words.
    pub fn from_io(error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => msg!("io-not-found"),
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => msg!("io-denied"),
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => msg!("io-full"),
            io::ErrorKind::IsADirectory => msg!("io-is-folder"),
            io::ErrorKind::NotADirectory => msg!("io-not-folder"),
            _ => msg!("io-other", detail = error),
        }
    }

    /// What to do about it.
    pub fn help(&self) -> Option<String> {
        format_text(self.key, true, &self.args)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format_text(self.key, false, &self.args).as_deref().unwrap_or(self.key))
    }
}

/// Builds a [`Message`] from a key and `name = value` arguments.
macro_rules! msg {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {{
        #[allow(unused_imports, reason = "some messages have no arguments, or only other messages")]
        use $crate::base::ToArgument as _;
        $crate::base::Message { key: $key, args: vec![$((stringify!($name), $value.to_argument())),*] }
    }};
}
pub(crate) use msg;

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::scene;

    /// Each key's arguments, and whether it has help.
    fn entries(language: Language) -> BTreeMap<&'static str, (BTreeSet<&'static str>, bool)> {
        let (mut entries, mut key) = (BTreeMap::<_, (BTreeSet<_>, _)>::new(), "");
        for line in language.catalogue().lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            key = line.split(' ').next().filter(|word| !word.is_empty()).unwrap_or(key);
            let (arguments, help) = entries.entry(key).or_default();
            arguments.extend(line.split('$').skip(1).filter_map(|rest| rest.split(' ').next()));
            *help |= line.contains(".help =");
        }
        entries
    }

    #[test]
    fn both_languages_have_the_same_keys_and_arguments() {
        assert_eq!(entries(Language::English), entries(Language::Chinese));
        assert!(entries(Language::English).keys().all(|key| Language::Chinese.bundle().has_message(key)));
    }

    #[test]
    fn every_key_in_the_source_has_its_text_and_is_given_its_arguments() {
        let known = entries(Language::English);
        let source: String = crate::testing::sources("src").concat().split_whitespace().collect();
        let calls = ["msg!(\"", "tr(\"", "section(ui,\"", "menu(ui,\"", "item(ui,&mutactions,\""];
        assert!(calls.iter().all(|call| source.matches(call).count() > 5), "the source no longer looks like this");
        for (start, call) in calls.into_iter().flat_map(|call| source.match_indices(call)) {
            let (key, rest) = source[start + call.len()..].split_once('"').unwrap();
            let (arguments, _) = known.get(key).unwrap_or_else(|| panic!("no text for {key}"));
            let statement = rest.split(';').next().unwrap();
            assert!(arguments.iter().all(|name| statement.contains(&format!(",{name}="))), "{key}");
        }
    }

    #[test]
    fn a_message_inside_another_is_in_the_language_that_is_current_when_it_shows() {
        let folder = crate::testing::Folder::new();
        let model = |name, text| scene::import::Import::new(folder.write(name, text)).model().unwrap_err();
        let scene = |text: &str| scene::read::SceneFile::read(folder.write("a.toml", text)).unwrap_err();
        let problems = [
            model("a.obj", "v 0 zero 0"),
            scene("[camera]\nfov = 3\nfov = 4"),
            scene("camera.position = [1, 2"),
            folder.file("a.toml").join("b.toml").write(b"").unwrap_err(),
        ];
        Language::Chinese.set_current();
        for problem in problems {
            let text = problem.cause.to_string().replace("TOML", "");
            assert!(!text.contains(|letter: char| letter.is_ascii_alphabetic()), "{text}");
        }
    }

    #[test]
    fn every_mistake_preset_and_built_in_scene_has_a_name() {
        let known = entries(Language::English);
        assert!(scene::Mistake::all().all(|mistake| known[&*format!("mistake-{}", mistake.name())].1));
        assert!(scene::presets::PRESETS.iter().all(|(name, _)| known.contains_key(&*format!("preset-{name}"))));
        assert!(scene::builtin::names().all(|name| known.contains_key(&*format!("scene-{name}"))));
    }
}
