//! The hint source that is being edited, as the page's views share it.

use std::sync::Arc;

use doorwright_formats::hints::{HintPosition, HintProblem, Level};
use egui::Ui;

use crate::board::{Board, BoardPath, Bytes, Change, Refusal};
use crate::games::hints::{ChangeAndSelection, HintFile};
use crate::gui::{Cx, widgets};

pub struct OpenSource {
    pub file: HintFile,
    /// What `file` was read from or last wrote, so that the page's own edits are not read again.
    pub bytes: Bytes,
    pub faults: Arc<[HintProblem]>,
    pub selection: Option<HintPosition>,
    /// Set when the form's box, or the source view, should take the keyboard.
    pub wants_typing: bool,
    /// The answer that last had the cursor, and the characters before that, not counting spaces.
    pub cursor: Option<(HintPosition, usize)>,
}

impl OpenSource {
    pub fn read(board: &Board, path: &BoardPath) -> Option<Self> {
        let (file, bytes) = (HintFile::read(board, path).ok()?, board.bytes(path)?.clone());
        Some(Self {
            faults: file.source.faults().into(),
            file,
            bytes,
            selection: None,
            wants_typing: false,
            cursor: None,
        })
    }

    /// Makes an edit here. If the board does not take the change, the next frame reads the board again.
    pub fn edit<T>(
        &mut self,
        edit: impl FnOnce(&mut HintFile) -> Result<(Change, T), Refusal>,
    ) -> Result<(Change, T), Refusal> {
        let (change, outcome) = edit(&mut self.file)?;
        self.bytes = change.files().find_map(|(_, bytes)| bytes.cloned()).unwrap_or_default();
        self.faults = self.file.source.faults().into();
        Ok((change, outcome))
    }

    pub fn change(
        &mut self,
        edit: impl FnOnce(&mut HintFile) -> Result<Change, Refusal>,
    ) -> Result<Change, Refusal> {
        self.edit(|file| Ok((edit(file)?, ()))).map(|(change, ())| change)
    }

    /// Applies an action that adds, moves or removes items, and selects what it names.
    pub fn arrange(
        &mut self,
        cx: &mut Cx<'_>,
        action: impl FnOnce(&mut HintFile) -> Result<ChangeAndSelection, Refusal>,
    ) -> bool {
        let (change, place) = match self.edit(action) {
            Ok((change, place)) => (Ok(change), place),
            Err(refusal) => (Err(refusal), None),
        };
        let applied = cx.apply(change);
        self.selection = if applied { place } else { self.selection };
        applied
    }

    pub fn add(&mut self, cx: &mut Cx<'_>, level: Level) {
        let near = self.selection;
        self.wants_typing = self.arrange(cx, |file| file.add(level, near));
    }

    pub fn step(&mut self, cx: &mut Cx<'_>, down: bool) {
        if let Some((from, to)) = self.selection.and_then(|from| Some((from, self.file.step(from, down)?))) {
            self.arrange(cx, |file| file.move_to(from, to));
        }
    }

    /// Keeps the selection on an item that exists, if any does.
    pub fn settle_selection(&mut self) {
        let source = &self.file.source;
        let lineage =
            std::iter::successors(self.selection, |place| place.parent()).chain([HintPosition::Topic(0)]);
        let mut nearest = lineage.filter_map(|place| {
            Some(place.sibling(place.index().min(source.count(place.parent()).checked_sub(1)?)))
        });
        self.selection = nearest.next();
    }

    /// The faults on some lines, worst first on each.
    pub fn faults_on(&self, lines: std::ops::Range<usize>) -> &[HintProblem] {
        let first = |line| self.faults.partition_point(|fault| fault.problem.line <= Some(line));
        self.faults.get(first(lines.start)..first(lines.end)).unwrap_or_default()
    }

    /// The faults on some lines, each with the button that repairs it.
    pub fn show_faults(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, lines: std::ops::Range<usize>) {
        const MOST_SHOWN: usize = 5;
        for fault in self.faults_on(lines).iter().take(MOST_SHOWN).cloned().collect::<Vec<_>>() {
            let line = fault.problem.line.unwrap_or(1);
            widgets::message(ui, fault.problem.severity, &format!("Line {line}: {}", fault.problem.message));
            if let Some(repair) = fault.repair.filter(|repair| ui.button(repair.label()).clicked()) {
                cx.apply(self.change(|file| file.repair(&[repair])));
            }
        }
    }
}
