//! Splits the names in a shader into words, and looks for keywords in them.

/// Splits `u_MVPMatrix2` into `u`, `mvp`, `matrix` and `2`.
pub fn split(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut words: Vec<String> = Vec::new();
    for (index, letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_ascii_alphanumeric()) {
        let before = index.checked_sub(1).map_or('_', |before| letters[before]);
        let is_before_lowercase = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        let starts_word = !before.is_ascii_alphanumeric()
            || before.is_ascii_digit() != letter.is_ascii_digit()
            || (letter.is_ascii_uppercase() && (before.is_ascii_lowercase() || is_before_lowercase));
        match words.last_mut() {
            Some(word) if !starts_word => word.push(letter.to_ascii_lowercase()),
            _ => words.push(letter.to_ascii_lowercase().into()),
        }
    }
    words
}

/// A name, ready to be searched for keywords.
pub struct Words {
    pub words: Vec<String>,
    /// The words with nothing between them, since many names are written in one case.
    pub joined: String,
}

impl Words {
    pub fn new(name: &str) -> Self {
        let words = split(name);
        Self { joined: words.concat(), words }
    }

    /// Where the last of some keywords is in [`Self::joined`]. The keywords have blanks between them. One that ends
    /// with a full stop must be a whole word, and any other may be anywhere in the name.
    pub fn last_position(&self, keywords: &str) -> Option<usize> {
        let position = |keyword: &str| match keyword.strip_suffix('.') {
            Some(word) => {
                let index = self.words.iter().rposition(|own| own == word)?;
                Some(self.words[..index].iter().map(String::len).sum())
            }
            None => self.joined.rfind(keyword),
        };
        keywords.split(' ').filter_map(position).max()
    }

    pub fn has(&self, keywords: &str) -> bool {
        self.last_position(keywords).is_some()
    }

    /// The meaning of whichever keyword comes last. In `diffuseLightPosition`, that is the position.
    pub fn last_of<T: Copy>(&self, meanings: &[(&str, T)]) -> Option<T> {
        let found =
            meanings.iter().rev().filter_map(|(keywords, meaning)| Some((self.last_position(keywords)?, *meaning)));
        found.max_by_key(|(position, _)| *position).map(|(_, meaning)| meaning)
    }
}
