//! A bank whose records have been found, kept between frames.

use std::ops::Range;

use doorwright_formats::Question;
use doorwright_formats::trivia::questions::{Layout, QuestionFile};

use crate::board::{Board, BoardPath, Bytes};

/// A file, its revision and its layout.
pub type CacheKey = (BoardPath, u64, Layout);

pub struct IndexedBank {
    pub path: BoardPath,
    pub revision: u64,
    pub layout: Layout,
    pub bytes: Bytes,
    spans: Vec<Range<usize>>,
}

impl IndexedBank {
    pub fn new(board: &Board, (path, revision, layout): CacheKey) -> Self {
        let bytes = board.bytes(&path).cloned().unwrap_or_default();
        let file = QuestionFile::parse(&bytes, &layout);
        let spans = (0..file.len()).filter_map(|place| file.span(place)).collect();
        Self { path, revision, layout, bytes, spans }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn record(&self, place: usize) -> Option<&[u8]> {
        self.bytes.get(self.spans.get(place)?.clone())
    }

    pub fn question(&self, place: usize) -> Option<Question> {
        self.record(place).map(|record| self.layout.decode(record))
    }
}
