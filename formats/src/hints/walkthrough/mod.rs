//! Hints from a walkthrough: plain text or Markdown with headings, questions and bullets.

mod blocks;
mod contents;
mod headings;
mod markdown;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use self::blocks::{Block, Marker, blocks};
use super::{HintQuestion, Hints, POPUP_WIDTH, Topic, wrap};
use crate::Invalid;
use crate::trivia::banks::{Encoding, dos_spelling};
use crate::trivia::question::without_control_codes;

/// For questions above every heading, and for text under a heading that asks nothing.
const GENERAL_TOPIC: &str = "General";
const GENERAL_QUESTION: &str = "What do I do here?";
/// More text than this above the first heading may be hints, and no preface.
const LONGEST_PREFACE: usize = 400;
const TITLE_WORDS: [&str; 7] = ["walkthr", "walk-thr", "hint", "solution", "guide", "faq", "solve"];

impl Hints {
    /// Reads a walkthrough. Headings become topics, and each bullet or paragraph under a question becomes an
    /// answer, wrapped to the popup. What stands above the first topic gives the title and the credits.
    /// Characters that DOS lacks get their nearest spelling.
    ///
    /// ```
    /// use doorwright_formats::trivia::banks::Encoding;
    /// use doorwright_formats::hints::Hints;
    ///
    /// let hints = Hints::from_walkthrough(b"# Cave\nHow do I see?\n- Find a lamp.\n- Rub it.", Encoding::default())?;
    /// assert_eq!(hints.topics[0].questions[0].answers, ["Find a lamp.", "Rub it."]);
    /// # Ok::<(), doorwright_formats::Invalid>(())
    /// ```
    pub fn from_walkthrough(bytes: &[u8], encoding: Encoding) -> Result<Self, Invalid> {
        let (text, misread) = encoding.decode(bytes);
        if let Some(name) = misread {
            let line = text.split('\u{FFFD}').next().unwrap_or_default().matches('\n').count() + 1;
            return Err(Invalid::new(format!(
                "Line {line} is not {name}. Choose the file's encoding: cp437 if it was written under DOS, or \
                 windows-1252."
            )));
        }
        if text.contains('\0') {
            return Err(Invalid::new(
                "There are no hints here. The file holds NUL bytes, so it is not plain text.",
            ));
        }
        let blocks = blocks(text.split('\u{1A}').next().unwrap_or_default());
        let mut hints = Self::default();
        let body = hints.take_preamble(&blocks);
        for (at, (block, is_topic)) in body.iter().zip(topics(body)).enumerate() {
            hints.add(block, body.get(at + 1), is_topic);
        }
        // POPHINT has no use for an empty topic, but its words are not to be lost.
        let empty = hints.topics.extract_if(.., |topic| topic.questions.is_empty());
        hints.credits.extend(empty.map(|topic| topic.title));
        let has_structure = blocks.iter().any(Block::heads_or_asks) || names_the_file(&hints.title);
        if hints.topics.is_empty() || !has_structure {
            return Err(Invalid::new(
                "There are no hints here. It is not a POPHINT source, UHS or JSON, and a walkthrough needs headings \
                 or questions with text under them.",
            ));
        }
        Ok(hints)
    }

    /// Takes the title and the credits, and returns the blocks after them.
    fn take_preamble<'a>(&mut self, mut blocks: &'a [Block]) -> &'a [Block] {
        if let [first, rest @ ..] = blocks
            && is_title(first, rest)
        {
            (self.title, blocks) = (first.text.clone(), rest);
        }
        let mut start = blocks.iter().position(Block::heads_or_asks).unwrap_or(blocks.len());
        let prose = |block: &Block| if block.marker == Marker::Drawing { 0 } else { block.text.len() };
        let [above, below] =
            [&blocks[..start], &blocks[start..]].map(|part| part.iter().map(prose).sum::<usize>());
        if below == 0 || above > LONGEST_PREFACE.max(below / 4) {
            let is_hint =
                |block: &Block| matches!(block.marker, Marker::Bullet(_)) || prose(block) > POPUP_WIDTH;
            start = blocks[..start].iter().position(is_hint).unwrap_or(0);
        }
        let (credits, body) = blocks.split_at(start);
        self.credits = credits
            .iter()
            .flat_map(|block| block.as_answer().lines().map(str::to_owned).collect::<Vec<_>>())
            .collect();
        body
    }

    fn add(&mut self, block: &Block, next: Option<&Block>, is_topic: bool) {
        let topic = self.topics.last();
        let question = topic.and_then(|topic| topic.questions.last());
        let waits_for_answer = question.is_some_and(|question| question.answers.is_empty());
        let asks = block.text.ends_with('?');
        let is_question = match block.marker {
            Marker::Question => true,
            Marker::Answer | Marker::Drawing => false,
            Marker::Heading(_) => !is_topic,
            // A hint may itself be a question: "Did you look under the rug?"
            Marker::Bullet(_) => {
                let has_own_list =
                    next.is_some_and(|next| next.marker != block.marker || next.indent > block.indent);
                asks && !waits_for_answer
                    && (question.is_none() || block.is_clearly_a_question())
                    && has_own_list
            }
            Marker::None => {
                let opens_a_paragraph = block.follows_a_gap && !block.addresses_the_player();
                asks && !waits_for_answer
                    && (question.is_none() || opens_a_paragraph || block.is_clearly_a_question())
            }
        };
        if is_question {
            self.add_question(&block.text);
        } else if block.rank().is_some() {
            self.topics.push(Topic { title: block.text.clone(), questions: Vec::new() });
        } else {
            if question.is_none() {
                self.add_question(GENERAL_QUESTION);
            }
            let question = self.topics.last_mut().and_then(|topic| topic.questions.last_mut());
            question.into_iter().for_each(|question| question.answers.push(block.as_answer()));
        }
    }

    fn add_question(&mut self, text: &str) {
        if self.topics.is_empty() {
            self.topics.push(Topic { title: GENERAL_TOPIC.to_owned(), questions: Vec::new() });
        }
        let question = HintQuestion { text: text.to_owned(), answers: Vec::new() };
        self.topics.last_mut().into_iter().for_each(|topic| topic.questions.push(question.clone()));
    }
}

/// Which blocks are the headings of topics. Headings of one rank under the same heading are read alike.
fn topics(blocks: &[Block]) -> Vec<bool> {
    let (mut above, mut siblings) = (Vec::<(usize, usize)>::new(), BTreeMap::<_, Vec<usize>>::new());
    for (at, rank) in blocks.iter().enumerate().filter_map(|(at, block)| Some((at, block.rank()?))) {
        above.retain(|(_, higher)| *higher < rank);
        siblings.entry((above.last().map(|(parent, _)| *parent), rank)).or_default().push(at);
        above.push((at, rank));
    }
    let mut is_topic = vec![false; blocks.len()];
    for ((parent, rank), group) in siblings {
        let asks = |at: usize| blocks[at].text.ends_with('?');
        let has_parts = |&at: &usize| {
            let next = blocks.get(at + 1).filter(|_| !asks(at));
            next.is_some_and(|next| next.rank().map_or(next.is_clearly_a_question(), |lower| lower > rank))
        };
        // Under another heading they are questions, unless questions or lower headings follow one of them.
        let are_topics = parent.is_none() || group.iter().any(has_parts);
        // A numbered series goes by most of its members, whether or not each one asks something.
        let is_numbered = |at: &usize| headings::without_number(&blocks[*at].text).1.is_some();
        let series: Vec<_> = group.iter().copied().filter(is_numbered).collect();
        let series_asks = series.iter().filter(|&&at| asks(at)).count() * 2 > series.len();
        for at in group {
            is_topic[at] = are_topics && !if is_numbered(&at) { series_asks } else { asks(at) };
        }
    }
    is_topic
}

fn names_the_file(title: &str) -> bool {
    TITLE_WORDS.iter().any(|word| title.to_lowercase().contains(word))
}

/// Whether the first block names the whole file, and not its first topic.
fn is_title(first: &Block, rest: &[Block]) -> bool {
    let says_so = names_the_file(&first.text);
    let has_byline = rest.first().is_some_and(|next| next.text.to_lowercase().starts_with("by "));
    let next_rank = rest.iter().filter_map(Block::rank).min();
    let heads_the_rest = first.rank().is_some_and(|rank| next_rank.is_some_and(|next| rank < next))
        && rest.iter().any(|block| block.rank().is_some() && !block.text.ends_with('?'));
    let stands_alone = rest.first().is_some_and(|next| next.rank().is_some() && !next.text.ends_with('?'));
    let is_sentence = first.text.ends_with('?') || first.text.ends_with('.') && !(says_so && rest.len() > 3);
    let could_be = matches!(first.marker, Marker::Heading(_) | Marker::None)
        && !is_sentence
        && first.text.len() <= 2 * POPUP_WIDTH;
    could_be && (says_so || has_byline || heads_the_rest || stands_alone)
}

/// Pasted text as answers: wrapped lines are joined, and bullets and numbers go.
pub(super) fn answers(text: &str) -> Vec<String> {
    blocks::items(text.split('\n').flat_map(|line| line.trim_end().split('\r')).map(str::to_owned).collect())
        .iter()
        .map(Block::as_answer)
        .collect()
}

/// In DOS's characters, with the indentation kept and without control codes.
fn dos_line(line: &str) -> String {
    let line: String = line.replace('\t', "    ").replace('\u{A0}', " ").replace('•', "*").nfc().collect();
    let text = line.trim_start();
    let indent = " ".repeat(line.chars().count() - text.chars().count());
    indent + dos_spelling(&without_control_codes(text)).trim_end()
}

impl Block {
    fn heads_or_asks(&self) -> bool {
        self.rank().is_some() || self.marker == Marker::Question || self.text.ends_with('?')
    }

    fn as_answer(&self) -> String {
        if self.marker == Marker::Drawing { self.text.clone() } else { wrap::rewrapped(&self.text) }
    }
}
