//! Everyday English and a few names, for what a small bank has not seen.

use std::sync::LazyLock;

use foldhash::HashMap;

static WORDS: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    include_str!("common-words.txt").split_whitespace().map(|word| (word.to_lowercase(), word)).collect()
});

/// How a word of the list is written. `word` is in small letters.
pub fn spelling(word: &str) -> Option<&'static str> {
    WORDS.get(word).copied()
}

/// Whether this is a word of the list, perhaps with an ending.
pub fn is_common(word: &str) -> bool {
    let has_stem = |ending: &&str| {
        let stem = word.strip_suffix(*ending).filter(|stem| stem.len() > 2);
        stem.is_some_and(|stem| WORDS.contains_key(stem) || WORDS.contains_key(&format!("{stem}e")))
    };
    WORDS.contains_key(word) || ["s", "es", "ed", "ing", "er", "est", "ly"].iter().any(has_stem)
}
