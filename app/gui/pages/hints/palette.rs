//! What the palette can find and do on the Hints page.

use doorwright_formats::hints::HintPosition;

use super::dialogs::Dialog;
use super::{HintsPage, IMPORT, NEW, Tab};
use crate::board::{Board, FileKind};
use crate::games::hints::HintFile;
use crate::games::hints::convert::Format;
use crate::gui::Cx;
use crate::gui::pages::Entry;

const ADD_TOPIC: &str = "Add a hint topic";
const FIND: &str = "Find and replace in the hints";
const REWRAP: &str = "Rewrap every answer";
const COMPILE: &str = "Compile hints with MAKEHINT";
const EXPORT_PAGE: &str = "Export hints as a web page";
const EXPORT_UHS: &str = "Export hints as UHS 88a";
const COMMAND_LINE: &str = "POPHINT's command line and hot key";

#[derive(Clone, Copy)]
pub(super) enum Action {
    New,
    Import,
    AddTopic,
    Find,
    Rewrap,
    Export(Format),
    Publish { compiles: bool },
}

pub(super) fn entries(board: &Board) -> Vec<Entry> {
    let files: Vec<_> =
        board.files_of(FileKind::HintSource).filter_map(|path| HintFile::read(board, path).ok()).collect();
    let on_a_source = [
        (ADD_TOPIC, Action::AddTopic),
        (FIND, Action::Find),
        (REWRAP, Action::Rewrap),
        (COMPILE, Action::Publish { compiles: true }),
        (EXPORT_PAGE, Action::Export(Format::Html)),
        (EXPORT_UHS, Action::Export(Format::Uhs)),
        (COMMAND_LINE, Action::Publish { compiles: false }),
    ];
    let mut entries: Vec<_> = [(NEW, Action::New), (IMPORT, Action::Import)]
        .into_iter()
        .chain(on_a_source.into_iter().filter(|_| !files.is_empty()))
        .map(|(title, action)| Entry::action(title, move |page: &mut HintsPage, cx| page.act(action, cx)))
        .collect();
    for HintFile { path, source } in &files {
        entries.push(Entry::place(board.display_path(path), path, None));
        let topics = (0..source.count(None)).map(HintPosition::Topic);
        let questions =
            |topic: HintPosition| (0..source.count(Some(topic))).filter_map(move |index| topic.child(index));
        entries.extend(topics.flat_map(|topic| std::iter::once(topic).chain(questions(topic))).filter_map(
            |place| {
                Some(Entry::place(
                    source.text(place).filter(|text| !text.is_empty())?,
                    path,
                    source.lines_of(place)?.start + 1,
                ))
            },
        ));
    }
    entries
}

impl HintsPage {
    pub(super) fn act(&mut self, action: Action, cx: &mut Cx<'_>) {
        self.catch_up(cx.board);
        match (action, &mut self.open) {
            (Action::New, _) => self.dialog = Some(Dialog::new_source()),
            (Action::Import, _) => self.dialog = Some(Dialog::import(None)),
            (Action::Find, _) => {
                self.tab = Tab::Source;
                self.editor.find.open();
            }
            (Action::AddTopic, _) => (self.tab, self.wants_topic) = (Tab::Outline, true),
            (Action::Rewrap, Some(open)) => drop(cx.apply(open.change(|file| file.rewrap(None)))),
            (Action::Export(format), Some(open)) => {
                self.dialog = Some(Dialog::export(format, cx.board, &open.file.path))
            }
            (Action::Rewrap | Action::Export(_), None) => {}
            (Action::Publish { compiles }, _) => {
                (self.tab, self.publish.wants_compiling) = (Tab::Publish, compiles)
            }
        }
    }
}
