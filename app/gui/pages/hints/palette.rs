//! What the palette can find and do on the Hints page.

use doorwright_formats::hints::HintPosition;

use super::dialogs::HintsDialog;
use super::{HintsPage, IMPORT, NEW, Tab};
use crate::board::{Board, FileKind};
use crate::games::hints::HintFile;
use crate::games::hints::convert::Format;
use crate::gui::Cx;
use crate::gui::pages::Entry;

type Action = fn(&mut HintsPage, &mut Cx<'_>);

const ALWAYS: [(&str, Action); 2] = [
    (NEW, |page, _| page.dialog = Some(HintsDialog::new_source())),
    (IMPORT, |page, _| page.dialog = Some(HintsDialog::import(None))),
];
const ON_A_SOURCE: [(&str, Action); 7] = [
    ("Add a hint topic", |page, _| (page.tab, page.wants_topic) = (Tab::Outline, true)),
    ("Find and replace in the hints", |page, _| page.find()),
    ("Rewrap every answer", HintsPage::rewrap),
    ("Compile hints with MAKEHINT", |page, _| {
        (page.tab, page.publish.wants_compiling) = (Tab::Publish, true)
    }),
    ("Export hints as a web page", |page, cx| page.export(cx, Format::Html)),
    ("Export hints as UHS 88a", |page, cx| page.export(cx, Format::Uhs)),
    ("POPHINT's command line and hot key", |page, _| page.tab = Tab::Publish),
];

pub(super) fn entries(board: &Board) -> Vec<Entry> {
    let files: Vec<_> =
        board.files_of(FileKind::HintSource).filter_map(|path| HintFile::read(board, path).ok()).collect();
    let actions = ALWAYS.into_iter().chain(ON_A_SOURCE.into_iter().filter(|_| !files.is_empty()));
    let mut entries: Vec<_> = actions.map(|(title, action)| Entry::action(title, action)).collect();
    for HintFile { path, source } in &files {
        entries.push(Entry::place(board.display_path(path), path, None));
        for topic in (0..source.count(None)).map(HintPosition::Topic) {
            let questions = (0..source.count(Some(topic))).filter_map(|index| topic.child(index));
            entries.extend([topic].into_iter().chain(questions).filter_map(|place| {
                let text = source.text(place).filter(|text| !text.is_empty())?;
                Some(Entry::place(text, path, source.lines_of(place)?.start + 1))
            }));
        }
    }
    entries
}

impl HintsPage {
    pub(super) fn find(&mut self) {
        self.tab = Tab::Source;
        self.editor.find.open();
    }

    fn rewrap(&mut self, cx: &mut Cx<'_>) {
        self.catch_up(cx.board);
        if let Some(open) = &mut self.open {
            cx.apply(open.change(|file| file.rewrap(None)));
        }
    }

    pub(super) fn export(&mut self, cx: &Cx<'_>, format: Format) {
        self.dialog = self.path(cx.board).map(|source| HintsDialog::export(format, cx.board, &source));
    }
}
