//! Where the bank puts its capitals.

use doorwright_formats::Question;
use foldhash::HashMap;

use super::{Case, common_words, is_word, pieces};

/// By a word or a pair of words in small letters.
#[derive(Default)]
pub struct Spellings {
    words: HashMap<String, WordUses>,
    /// Names that are made of ordinary words: Star Trek, Red Cross.
    pairs: HashMap<(String, String), (String, String)>,
}

#[derive(Default)]
struct WordUses {
    small: usize,
    /// The first spelling with a capital.
    name: Option<String>,
    /// How often it has a capital inside a question. A choice has capitals whatever it is.
    as_name: usize,
    /// Of those, how often it is not part of a longer name.
    alone: usize,
}

impl Spellings {
    pub fn learn(questions: impl Iterator<Item = Question>) -> Self {
        let mut spellings = Self::default();
        for question in questions.filter(|question| Case::of(&question.text) == Case::Sentence) {
            spellings.learn_text(&question.text, true);
            question.choices.iter().for_each(|choice| spellings.learn_text(choice, false));
        }
        spellings
    }

    fn learn_text(&mut self, text: &str, is_question: bool) {
        let (mut opens_sentence, mut name_before) = (is_question, None::<&str>);
        let all: Vec<_> = pieces(text).collect();
        for (at, &piece) in all.iter().enumerate() {
            if !is_word(piece) {
                opens_sentence |= piece.contains(['?', '!', '"', ':']);
                name_before.take_if(|_| piece != " ");
                continue;
            }
            let word = piece.strip_suffix("'s").unwrap_or(piece);
            if std::mem::take(&mut opens_sentence) && !word.chars().skip(1).any(char::is_uppercase) {
                continue;
            }
            let small = word.to_lowercase();
            let is_name = small != word;
            if let Some(before) = name_before.filter(|before| is_name && (is_question || *before != "The")) {
                let spelled = || (before.to_owned(), word.to_owned());
                self.pairs.entry((before.to_lowercase(), small.clone())).or_insert_with(spelled);
            }
            let name_follows = all.get(at + 2).is_some_and(|next| next.starts_with(char::is_uppercase));
            let is_alone = name_before.is_none() && !name_follows;
            name_before = is_name.then_some(word);
            let uses = self.words.entry(small).or_default();
            if is_name {
                uses.name.get_or_insert_with(|| word.to_owned());
                uses.as_name += usize::from(is_question);
                uses.alone += usize::from(is_question && is_alone);
            } else {
                uses.small += 1;
            }
        }
    }

    /// How two words in small letters are written, if together they are a name.
    pub(super) fn of_pair(&self, first: &str, second: &str) -> Option<&(String, String)> {
        let is_small_word =
            |word: &str| word.len() < 3 || ["the", "and", "for", "who", "was"].contains(&word);
        self.pairs
            .get(&(first.to_owned(), second.to_owned()))
            .filter(|_| !is_small_word(first) && !is_small_word(second))
    }

    /// How a word in small letters is written inside a sentence, if that is known.
    pub(super) fn of_word<'a>(&'a self, word: &'a str) -> Option<&'a str> {
        let listed = common_words::spelling(word).or_else(|| common_words::is_common(word).then_some(word));
        let Some(uses) = self.words.get(word) else { return listed };
        let is_name = match listed {
            // One title is not enough to make a name of an everyday word.
            Some(_) => uses.alone > uses.small.max(1),
            None => uses.as_name > uses.small || uses.small == 0,
        };
        uses.name.as_deref().filter(|_| is_name).or(listed).or(Some(word))
    }
}
