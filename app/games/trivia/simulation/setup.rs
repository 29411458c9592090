//! The sysop's files, as the simulation takes them.

use std::cell::OnceCell;
use std::rc::Rc;

use doorwright_formats::trivia::config::TriviaConfig;
use doorwright_formats::trivia::questions::Layout;
use doorwright_formats::{Category, Question};

use crate::board::Bytes;

/// Questions by their place in the file, decoded only when they are asked.
pub(super) trait Bank {
    /// The category of each question, in order.
    fn categories(&self) -> Vec<Option<Category>>;

    fn question(&self, place: usize) -> Option<Question>;
}

impl Bank for Vec<Question> {
    fn categories(&self) -> Vec<Option<Category>> {
        self.iter().map(|question| question.category).collect()
    }

    fn question(&self, place: usize) -> Option<Question> {
        self.get(place).cloned()
    }
}

/// A bank with its questions sorted into categories the first time that is needed.
pub(super) struct QuestionsByCategory {
    pub bank: Box<dyn Bank>,
    pub places: OnceCell<[Vec<usize>; 16]>,
    /// The file's revision and its confirmed layout.
    pub cache_key: (u64, Option<Layout>),
    pub room: UploadLimits,
    /// What the sysop should know about the file.
    pub notice: Option<String>,
}

impl QuestionsByCategory {
    pub(super) fn new(bank: impl Bank + 'static) -> Self {
        Self {
            bank: Box::new(bank),
            places: OnceCell::new(),
            cache_key: (u64::MAX, None),
            room: UploadLimits::default(),
            notice: None,
        }
    }

    pub(super) fn places(&self, category: Category) -> &[usize] {
        let sorted = self.places.get_or_init(|| {
            let mut sorted = <[Vec<usize>; 16]>::default();
            for (place, category) in self.bank.categories().into_iter().enumerate() {
                category.into_iter().for_each(|category| sorted[category.index()].push(place));
            }
            sorted
        });
        &sorted[category.index()]
    }

    pub(super) fn question(&self, place: usize) -> Option<Question> {
        self.bank.question(place)
    }
}

/// A screen that the sysop keeps in two forms.
#[derive(Default)]
pub(super) struct AnsiAndPlainScreen {
    pub ansi: Option<Bytes>,
    pub plain: Option<Bytes>,
}

impl AnsiAndPlainScreen {
    pub(super) fn for_caller(&self, ansi: bool) -> Option<&[u8]> {
        self.ansi.as_ref().filter(|_| ansi).or(self.plain.as_ref()).map(|bytes| bytes.as_slice())
    }
}

/// How much of a caller's question UPLOAD.DAT can hold.
#[derive(Debug, Clone, Copy)]
pub(super) struct UploadLimits {
    pub question: usize,
    pub choice: usize,
    pub choices: usize,
    pub alias: usize,
}

impl Default for UploadLimits {
    fn default() -> Self {
        Self { question: 140, choice: 30, choices: 4, alias: 20 }
    }
}

pub(super) struct Setup {
    pub config: TriviaConfig,
    pub node: Option<u8>,
    pub by_category: Rc<QuestionsByCategory>,
    pub title: AnsiAndPlainScreen,
    pub menu: AnsiAndPlainScreen,
    pub help: Option<Bytes>,
}

impl Setup {
    /// The categories that callers are offered.
    pub(super) fn named_categories(&self) -> Vec<(Category, String)> {
        Category::all().zip(self.config.categories()).filter(|(_, name)| !name.is_empty()).collect()
    }
}
