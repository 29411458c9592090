//! Whether what a screen shows is a door's title, perhaps shortened.

/// How well a text names a door, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// With letters or the first words left out, or with a version added: `Barren Rlms`, `Red Dragon`.
    Loose,
    /// The starts of its words: `Op Overkill`, `LORD`, `TW2002`.
    Shortened,
    /// The same but for case, spaces and punctuation.
    Same,
}

/// A title's words in small letters, with Roman numerals as digits. `TradeWars` is two words.
pub(super) struct Words {
    words: Vec<Vec<char>>,
    joined: Vec<char>,
    /// The letters without `the`, `new` and version numbers.
    core: Vec<char>,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let before = std::iter::once(' ').chain(text.chars());
        let parted = text.chars().zip(before).flat_map(|(this, before)| {
            (before.is_lowercase() && this.is_uppercase()).then_some(' ').into_iter().chain([this])
        });
        let text = parted.collect::<String>().to_lowercase().replace('\'', "").replace('&', " and ");
        let plain = |word| match word {
            "ii" => "2",
            "iii" => "3",
            "iv" => "4",
            word => word,
        };
        let words = text.split(|one: char| !one.is_alphanumeric()).filter(|word| !word.is_empty());
        let words: Vec<Vec<char>> = words.map(|word| plain(word).chars().collect()).collect();
        Self { joined: words.concat(), core: without_extras(&words), words }
    }

    pub fn has_any(&self, wanted: &[&str]) -> bool {
        self.words.iter().any(|word| wanted.iter().any(|one| one.chars().eq(word.iter().copied())))
    }

    pub(crate) fn has_any_of(&self, other: &Self) -> bool {
        self.words.iter().any(|word| other.words.contains(word))
    }

    pub fn count(&self) -> usize {
        self.words.len()
    }

    /// How well these words, as a screen shows them, name `title`.
    pub fn likeness(&self, title: &Self) -> Option<Likeness> {
        let shown = &self.joined;
        if *shown == title.joined {
            return Some(Likeness::Same);
        }
        if shown.len().min(title.joined.len()) < 3 {
            return None;
        }
        let starts_alike = shown.first() == title.joined.first();
        if starts_alike && is_made_of_starts(shown, &title.words) {
            return Some(Likeness::Shortened);
        }
        let mut rest = title.words.iter();
        let lacks_letters = self.words.iter().all(|word| rest.any(|whole| is_contraction(word, whole)));
        let is_spelled_out = starts_alike && title.count() == 1 && self.has_initials(&title.joined);
        let is_loose = lacks_letters || is_spelled_out || self.core == title.core;
        is_loose.then_some(Likeness::Loose)
    }

    /// Whether `letters` are the first of every word, or of every word of some length.
    fn has_initials(&self, letters: &[char]) -> bool {
        let initials =
            |shortest| self.words.iter().filter(move |word| word.len() >= shortest).map(|word| &word[0]);
        (1..=4).any(|shortest| initials(shortest).eq(letters))
    }
}

fn without_extras(words: &[Vec<char>]) -> Vec<char> {
    let is_extra = |(index, word): &(usize, &Vec<char>)| {
        matches!(word[..], ['t', 'h', 'e'] | ['n', 'e', 'w'])
            || *index > 0 && word.iter().take(2).any(char::is_ascii_digit)
    };
    words.iter().enumerate().filter(|word| !is_extra(word)).flat_map(|(_, word)| word).copied().collect()
}

/// Whether `shown` is the starts of some of `words`, in their order.
fn is_made_of_starts(shown: &[char], words: &[Vec<char>]) -> bool {
    // Which lengths of `shown` the words so far can account for.
    let mut reached = vec![false; shown.len() + 1];
    reached[0] = true;
    for word in words {
        for done in (0..shown.len()).rev() {
            if reached[done] {
                let shared = shown[done..].iter().zip(word).take_while(|(one, other)| one == other).count();
                reached[done..=done + shared].fill(true);
            }
        }
    }
    reached[shown.len()]
}

fn is_contraction(short: &[char], whole: &[char]) -> bool {
    let mut rest = whole.iter();
    short.first() == whole.first() && short.iter().all(|one| rest.any(|other| one == other))
}
