//! Translates every sentence that users read into English or Simplified Chinese.
//!
//! The code names a sentence by its key. The texts are in `assets/locales`, in the Fluent format.

use std::{cell::Cell, fmt, io, sync::LazyLock};

use fluent_bundle::{FluentArgs, FluentResource, concurrent::FluentBundle};
use serde::{Deserialize, Serialize};

type Bundle = FluentBundle<FluentResource>;

/// A language of the user interface.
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

    /// The language that best matches the one of the operating system or the browser.
    pub fn of_system() -> Self {
        let is_chinese = super::machine::locale().is_some_and(|tag| tag.starts_with("zh"));
        if is_chinese { Self::Chinese } else { Self::English }
    }

    /// The language in which the calling thread formats messages.
    pub fn current() -> Self {
        CURRENT.get()
    }

    /// Makes this the language in which the calling thread formats messages.
    pub fn set_current(self) {
        CURRENT.set(self);
    }

    /// The language's name in that language itself.
    pub fn own_name(self) -> &'static str {
        match self {
            Self::English => "English",
            Self::Chinese => "简体中文",
        }
    }

    /// The text of the language's Fluent file.
    pub fn catalogue(self) -> &'static str {
        match self {
            Self::English => include_str!("../../assets/locales/en.ftl"),
            Self::Chinese => include_str!("../../assets/locales/zh-CN.ftl"),
        }
    }

    /// The parsed catalogue. All the catalogues are parsed when one is first needed.
    fn bundle(self) -> &'static Bundle {
        static BUNDLES: LazyLock<[Bundle; 2]> = LazyLock::new(|| Language::ALL.map(Language::parse_catalogue));
        &BUNDLES[self as usize]
    }

    fn parse_catalogue(self) -> Bundle {
        let resource = FluentResource::try_new(self.catalogue().to_owned()).expect("catalogues parse");
        let mut bundle = Bundle::new_concurrent(Vec::new());
        // Fluent would put bidirectional marks around each argument, and egui and terminals draw those as boxes.
        bundle.set_use_isolating(false);
        bundle.add_resource(resource).expect("catalogues repeat no key");
        bundle
    }
}

/// One of the two texts that a catalogue can have for a key.
#[derive(Clone, Copy)]
enum TextPart {
    Main,
    /// The longer explanation or advice, in the key's `.help` attribute.
    Help,
}

/// Looks a text up in the current language and fills in its arguments. Returns `None` if there is no such text.
fn format_text(key: &str, part: TextPart, args: &[(&'static str, Argument)]) -> Option<String> {
    let bundle = Language::current().bundle();
    let message = bundle.get_message(key)?;
    let pattern = match part {
        TextPart::Main => message.value()?,
        TextPart::Help => message.get_attribute("help")?.value(),
    };
    let args: FluentArgs = args.iter().map(|(name, value)| (*name, value.to_text())).collect();
    let mut ignored_errors = Vec::new();
    Some(bundle.format_pattern(pattern, Some(&args), &mut ignored_errors).into_owned())
}

/// Translates a key that takes no arguments. An unknown key is returned as it is, and fails a test.
pub fn tr(key: &str) -> String {
    let text = format_text(key, TextPart::Main, &[]);
    #[cfg(test)]
    assert!(text.is_some(), "no text for {key}");
    text.unwrap_or_else(|| key.to_owned())
}

/// The longer explanation that goes with a key, if it has one.
pub fn tr_help(key: &str) -> Option<String> {
    format_text(key, TextPart::Help, &[])
}

/// A key and its arguments. It is translated only when it is shown, so that it follows a change of language.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Message {
    pub key: &'static str,
    pub args: Vec<(&'static str, Argument)>,
}

/// A value that goes into a [`Message`]. A message inside another stays a message, so it follows the language too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

/// Lets [`msg!`] take any value that can be displayed. A [`Message`] has a method of its own for this.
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

    /// A message without arguments, whose key is put together at run time.
    pub fn with_key(key: &str) -> Self {
        Self { key: word_of_catalogue(key), args: Vec::new() }
    }

    /// Says why the system refused to read or write a file. Rare causes keep the system's own words.
    pub fn from_io(error: &io::Error) -> Self {
        match error.kind() {
            _ if super::is_in_use(error) => msg!("io-in-use"),
            io::ErrorKind::NotFound => msg!("io-not-found"),
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => msg!("io-denied"),
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => msg!("io-full"),
            io::ErrorKind::IsADirectory => msg!("io-is-folder"),
            io::ErrorKind::NotADirectory => msg!("io-not-folder"),
            _ => msg!("io-other", detail = error),
        }
    }

    /// The advice on what to do about the problem, if the catalogue has any.
    pub fn help(&self) -> Option<String> {
        format_text(self.key, TextPart::Help, &self.args)
    }
}

/// A key or an argument's name, as the catalogue's own text, which lives as long as the program.
fn word_of_catalogue(word: &str) -> &'static str {
    let catalogue = Language::English.catalogue();
    catalogue.find(word).map_or("", |start| &catalogue[start..start + word.len()])
}

/// A web worker sends its messages back in this way.
impl<'de> Deserialize<'de> for Message {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct OwnedMessage {
            key: String,
            args: Vec<(String, Argument)>,
        }
        let OwnedMessage { key, args } = OwnedMessage::deserialize(deserializer)?;
        let args = args.into_iter().map(|(name, value)| (word_of_catalogue(&name), value)).collect();
        Ok(Self { args, ..Self::with_key(&key) })
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format_text(self.key, TextPart::Main, &self.args);
        f.write_str(text.as_deref().unwrap_or(self.key))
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

    /// What a catalogue says about one key.
    #[derive(Debug, Default, PartialEq)]
    struct Entry {
        arguments: BTreeSet<&'static str>,
        has_help: bool,
    }

    fn entries(language: Language) -> BTreeMap<&'static str, Entry> {
        let mut entries = BTreeMap::<_, Entry>::new();
        let mut key = "";
        for line in language.catalogue().lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            // An indented line continues the entry above it.
            if !line.starts_with(' ') {
                key = line.split(' ').next().unwrap();
            }
            let entry = entries.entry(key).or_default();
            entry.arguments.extend(line.split('$').skip(1).filter_map(|rest| rest.split(' ').next()));
            entry.has_help |= line.contains(".help =");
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
            let entry = known.get(key).unwrap_or_else(|| panic!("no text for {key}"));
            let statement = rest.split(';').next().unwrap();
            assert!(entry.arguments.iter().all(|name| statement.contains(&format!(",{name}="))), "{key}");
        }
    }

    #[test]
    fn a_message_inside_another_is_in_the_language_that_is_current_when_it_shows() {
        let folder = crate::testing::Folder::new();
        let model_error = |name, text| scene::import::Import::new(folder.write(name, text)).read_model().unwrap_err();
        let scene_error = |text: &str| scene::read::SceneFile::read(folder.write("a.toml", text)).unwrap_err();
        let problems = [
            model_error("a.obj", "v 0 zero 0"),
            scene_error("[camera]\nfov = 3\nfov = 4"),
            scene_error("camera.position = [1, 2"),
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
        assert!(scene::Mistake::all().all(|mistake| known[&*format!("mistake-{}", mistake.name())].has_help));
        assert!(scene::presets::PRESETS.iter().all(|(name, _)| known.contains_key(&*format!("preset-{name}"))));
        assert!(scene::builtin::all_names().all(|name| known.contains_key(&*format!("scene-{name}"))));
    }
}
