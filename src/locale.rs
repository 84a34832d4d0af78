//! Every sentence that users read, in English and Simplified Chinese, through Fluent.

use std::{cell::Cell, fmt, sync::LazyLock};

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
        if sys_locale::get_locale().is_some_and(|tag| tag.starts_with("zh")) { Self::Chinese } else { Self::English }
    }

    pub fn current() -> Self {
        CURRENT.get()
    }

    /// Makes this the language in which the calling thread spells messages.
    pub fn speak(self) {
        CURRENT.set(self);
    }

    pub fn own_name(self) -> &'static str {
        ["English", "简体中文"][self as usize]
    }

    pub fn catalogue(self) -> &'static str {
        [include_str!("../assets/locales/en.ftl"), include_str!("../assets/locales/zh-CN.ftl")][self as usize]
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

fn spell(key: &str, help: bool, args: &[(&'static str, String)]) -> Option<String> {
    let bundle = Language::current().bundle();
    let message = bundle.get_message(key)?;
    let pattern = if help { message.get_attribute("help")?.value() } else { message.value()? };
    let args: FluentArgs = args.iter().map(|(name, value)| (*name, value.as_str())).collect();
    Some(bundle.format_pattern(pattern, Some(&args), &mut Vec::new()).into_owned())
}

/// The text for a key without arguments.
pub fn tr(key: &str) -> String {
    let text = spell(key, false, &[]);
    debug_assert!(text.is_some() || !cfg!(test), "no text for {key}");
    text.unwrap_or_else(|| key.to_owned())
}

/// The longer explanation that goes with a key, if it has one.
pub fn tr_help(key: &str) -> Option<String> {
    spell(key, true, &[])
}

/// A sentence that is put into words only when shown, so that it follows a change of language.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub key: &'static str,
    pub args: Vec<(&'static str, String)>,
}

impl Message {
    /// What to do about it.
    pub fn help(&self) -> Option<String> {
        spell(self.key, true, &self.args)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(spell(self.key, false, &self.args).as_deref().unwrap_or(self.key))
    }
}

/// Builds a [`Message`] from a key and `name = value` arguments.
macro_rules! msg {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::locale::Message { key: $key, args: vec![$((stringify!($name), $value.to_string())),*] }
    };
}
pub(crate) use msg;
