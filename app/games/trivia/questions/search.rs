//! Searching and sorting a bank without decoding it again at every keystroke.

use doorwright_formats::Category;
use doorwright_formats::trivia::questions::QuestionFile;
use memchr::memmem::Finder;

/// Separates an entry's fields. It sorts before every character and is never in a word that is searched for.
const SEPARATOR: u8 = b'\t';

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Column {
    #[default]
    Number,
    Category,
    Question,
    Answer,
    Alias,
}

/// Every question's words without case or accents, and the questions in one column's order.
pub struct SearchIndex {
    text: Vec<u8>,
    /// Where each entry of `text` starts, and then where the last ends.
    starts: Vec<usize>,
    categories: Vec<Option<Category>>,
    order: Vec<usize>,
}

impl SearchIndex {
    pub fn new(file: &QuestionFile, sorted_by: Column) -> Self {
        // A text file is nearly all words, and growing to its size would for a moment take twice that.
        let end = file.span(file.len().saturating_sub(1)).map_or(0, |last| last.end);
        let mut text = Vec::with_capacity(if file.layout().record_size().is_some() { 0 } else { end });
        let mut starts = Vec::with_capacity(file.len() + 1);
        let mut categories = Vec::with_capacity(file.len());
        starts.push(0);
        for question in file.questions() {
            for part in [&question.text, question.answer(), &question.author]
                .into_iter()
                .chain(question.wrong())
                .chain(question.second_answers.iter().map(String::as_str))
            {
                fold(part, &mut text);
                text.push(SEPARATOR);
            }
            starts.push(text.len());
            categories.push(question.category);
        }

        let mut search_index = Self { text, starts, categories, order: Vec::new() };
        search_index.order = search_index.sorted(sorted_by);
        search_index
    }

    /// The places, in order, of the questions that hold every word and "quoted phrase" of `query`.
    /// `#12` finds question 12.
    pub fn find(&self, query: &str, category: Option<Category>) -> Vec<usize> {
        if let Some(number) = query.trim().strip_prefix('#').and_then(|number| number.parse::<usize>().ok()) {
            return number.checked_sub(1).filter(|place| *place < self.order.len()).into_iter().collect();
        }
        let mut folded = Vec::new();
        fold(query, &mut folded);
        let terms = terms(&folded);
        let finders: Vec<_> = terms.iter().map(Finder::new).collect();
        // Matching in the file's order reads memory in order too, which is several times quicker.
        let matches = |place: usize| {
            (category.is_none() || self.categories[place] == category)
                && finders.iter().all(|finder| finder.find(self.entry(place)).is_some())
        };
        let found: Vec<_> = (0..self.order.len()).map(matches).collect();
        self.order.iter().copied().filter(|place| found[*place]).collect()
    }

    fn entry(&self, place: usize) -> &[u8] {
        &self.text[self.starts[place]..self.starts[place + 1]]
    }

    fn sorted(&self, column: Column) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.categories.len()).collect();
        let part = |index: usize| {
            move |place: &usize| {
                let text = self.entry(*place).split(|byte| *byte == SEPARATOR).nth(index).unwrap_or_default();
                (text.is_empty(), text)
            }
        };
        match column {
            Column::Number => {}
            Column::Category => order.sort_by_key(|place| self.categories[*place]),
            Column::Question => order.sort_by_cached_key(part(0)),
            Column::Answer => order.sort_by_cached_key(part(1)),
            Column::Alias => order.sort_by_cached_key(part(2)),
        }
        order
    }
}

/// Each word outside quotes, and each phrase inside them. A phrase that is still being typed runs to the end.
fn terms(query: &[u8]) -> Vec<Vec<u8>> {
    let mut terms = Vec::new();
    for (place, part) in query.split(|byte| *byte == b'"').enumerate() {
        let words = part.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        match place % 2 {
            0 => terms.extend(words.map(<[u8]>::to_vec)),
            _ => terms.push(words.collect::<Vec<_>>().join(&b' ')),
        }
    }
    terms
}

fn fold(text: &str, into: &mut Vec<u8>) {
    let start = into.len();
    into.extend_from_slice(deunicode::deunicode_with_tofu_cow(text, "?").as_bytes());
    into[start..].make_ascii_lowercase();
}
