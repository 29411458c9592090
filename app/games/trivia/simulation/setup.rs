//! The sysop's files, as the simulation takes them.

use std::cell::OnceCell;
use std::rc::Rc;

use doorwright_formats::trivia::config::TriviaConfig;
use doorwright_formats::trivia::questions::{Layout, QuestionFile};
use doorwright_formats::{Category, Question};

use crate::board::Bytes;
use crate::games::trivia::categories::CacheKey;

/// A bank with its questions sorted into categories the first time that is needed.
#[derive(Default)]
pub(super) struct QuestionsByCategory {
    /// BSDATA.DAT, shared with the board and not copied. A question is decoded only when it is asked.
    pub bank: Option<(Bytes, Layout)>,
    pub places: OnceCell<[Vec<usize>; 16]>,
    pub cache_key: CacheKey,
    pub room: UploadLimits,
    /// What the sysop should know about the file.
    pub notice: Option<String>,
}

impl QuestionsByCategory {
    pub(super) fn places(&self, category: Category) -> &[usize] {
        let sort = || {
            let mut sorted = <[Vec<usize>; 16]>::default();
            let Some(file) = self.file() else { return sorted };
            for (place, category) in (0..file.len()).filter_map(|place| Some((place, file.category(place)?)))
            {
                sorted[category.index()].push(place);
            }
            sorted
        };
        &self.places.get_or_init(sort)[category.index()]
    }

    pub(super) fn question(&self, place: usize) -> Option<Question> {
        self.file()?.question(place)
    }

    fn file(&self) -> Option<QuestionFile<'_>> {
        self.bank.as_ref().map(|(bytes, layout)| QuestionFile::parse(bytes, layout))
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
