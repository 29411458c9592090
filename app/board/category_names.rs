//! The trivia categories' names. Some question files spell them out, so their layouts need them.

use std::sync::Arc;

use doorwright_formats::trivia::config::TriviaConfig;

use super::{Board, BoardPath, FileKind, Program};

impl Board {
    /// The names in the first readable config of the Big State Trivia in `folder`.
    pub fn category_names(&self, folder: &BoardPath) -> Option<[String; 16]> {
        let configs = self.install(Program::Trivia, folder.clone()).configs;
        let first = configs.iter().find_map(|(_, path)| self.bytes(path))?;
        Some(TriviaConfig::parse(first).categories())
    }

    pub(super) fn give_layouts_their_category_names(&mut self) {
        let folders: Vec<_> = self.files_of(FileKind::TriviaConfig).map(BoardPath::parent).collect();
        for folder in folders {
            if self.settings.folder(&folder).is_none() {
                continue;
            }
            let names = self.category_names(&folder).unwrap_or_default();
            let settings = Arc::make_mut(&mut self.settings).folder_mut(&folder);
            for layout in settings.questions_layout.iter_mut().chain(&mut settings.uploads_layout) {
                *layout = layout.with_category_names(&names);
            }
        }
    }
}
