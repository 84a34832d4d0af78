//! A game's code, its level and its score.

use std::{fmt, ops::Range, str::FromStr};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::base::{Choice, Message, choices, msg};

const MAX_LEVEL: u32 = 5;
/// A mixed game has then had each kind of round once.
const WINS_PER_LEVEL: u32 = 4;
const POINTS_PER_LEVEL: u32 = 10;
/// A win earns this much more for each win in the streak before it, up to [`MAX_STREAK_BONUS`].
const POINTS_PER_STREAK: u32 = 2;
const MAX_STREAK_BONUS: u32 = 20;
/// A new game's seed has four digits, so that it can be read out to a class.
const NEW_SEEDS: Range<u32> = 1000..10_000;
/// In a link, the game's code follows this.
const LINK_PARAMETER: &str = "practice=";

choices! {
    /// Which kinds of round a game has. A kind's place in this list seeds its rounds, so a new one must go at the end.
    pub enum GameKind { Mixed = "mixed", Match = "match", Mistakes = "mistakes", Pixels = "pixels" }
}

/// All that decides which rounds a game has. It is written as `mixed-4821`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct GameCode {
    pub kind: GameKind,
    pub seed: u32,
}

impl GameCode {
    /// A code for a new game. `noise` is any number that differs from time to time, such as a clock's microseconds.
    pub fn new(kind: GameKind, noise: u32) -> Self {
        Self { kind, seed: NEW_SEEDS.start + noise % (NEW_SEEDS.end - NEW_SEEDS.start) }
    }
}

impl fmt::Display for GameCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.kind.name(), self.seed)
    }
}

impl FromStr for GameCode {
    type Err = Message;

    /// Reads a code, or a link that holds one. A number alone is a mixed game's.
    fn from_str(text: &str) -> Result<Self, Message> {
        // A Chinese input method may type full-width letters and digits.
        let text = text.nfkc().collect::<String>().to_lowercase();
        let code =
            text.rsplit(LINK_PARAMETER).next().and_then(|rest| rest.split(['&', '#']).next()).unwrap_or_default();
        let (name, number) = code.trim().split_once(['-', ' ']).unwrap_or((GameKind::Mixed.name(), code));

        let kind = GameKind::ALL.iter().find(|kind| kind.name() == name);
        match (kind, number.trim().parse()) {
            (Some(&kind), Ok(seed)) => Ok(Self { kind, seed }),
            _ => Err(msg!("practice-bad-code")),
        }
    }
}

impl TryFrom<String> for GameCode {
    type Error = Message;

    fn try_from(text: String) -> Result<Self, Message> {
        text.parse()
    }
}

impl From<GameCode> for String {
    fn from(code: GameCode) -> Self {
        code.to_string()
    }
}

/// How far one player has come in a game. The names of the fields are keys of `progress.json`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Game {
    pub code: GameCode,
    pub wins: u32,
    /// How many rounds have been lost since the last win.
    pub misses: u32,
    pub score: u32,
    /// How many rounds have been won since the last miss.
    pub streak: u32,
    /// Whether the hint of the round that the game has come to has been shown.
    #[serde(default)]
    pub has_hint: bool,
}

impl Game {
    pub fn new(code: GameCode) -> Self {
        Self { code, wins: 0, misses: 0, score: 0, streak: 0, has_hint: false }
    }

    /// How hard the next round is, from 1. Wins raise it, and each miss lowers it until the next win.
    pub fn level(&self) -> u32 {
        let earned = (1 + self.wins / WINS_PER_LEVEL).min(MAX_LEVEL);
        earned.saturating_sub(self.misses).max(1)
    }

    /// Counts a round as won, and returns its points. A hint halves them.
    pub fn win(&mut self) -> u32 {
        let streak_bonus = self.streak.saturating_mul(POINTS_PER_STREAK).min(MAX_STREAK_BONUS);
        let full_points = POINTS_PER_LEVEL * self.level() + streak_bonus;
        let points = if std::mem::take(&mut self.has_hint) { full_points / 2 } else { full_points };

        self.score = self.score.saturating_add(points);
        self.wins = self.wins.saturating_add(1);
        self.streak = self.streak.saturating_add(1);
        self.misses = 0;
        points
    }

    /// Counts a round as lost. The next one is another of the same kind.
    pub fn miss(&mut self) {
        self.misses = self.misses.saturating_add(1);
        self.streak = 0;
        self.has_hint = false;
    }

    /// Whether this copy of a game has been played further than another copy.
    pub fn is_ahead_of(&self, other: &Self) -> bool {
        (self.wins, self.misses, self.has_hint) > (other.wins, other.misses, other.has_hint)
    }
}
