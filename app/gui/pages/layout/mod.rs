//! The Layout page: how the question files are read, to check, correct and confirm.

pub(super) mod bytes_view;
mod draft;
mod form;
mod other_answers;
mod reading;

use std::sync::Arc;

use doorwright_formats::trivia::questions::{Proposal, Proposals};
use doorwright_formats::{Question, Severity};
use egui::{Context, Ui, UiBuilder};

use self::draft::{LayoutDraft, WhichFile};
use self::reading::DecodedFile;
use super::trivia_common::{category_name, no_door, preview, preview_target};
use super::{Badge, Entry, Page, UndoStep};
use crate::board::{Board, BoardPath, Change, FileKind, Program, Refusal};
use crate::games::trivia::questions::{self, layout_text};
use crate::gui::widgets::{self, InstallPicker, Selection};
use crate::gui::{Cx, Derived, Memo, theme};
use crate::simulation::PreviewTarget;

const FORM_WIDTH: f32 = 524.0;
/// What a record's bytes usually need.
const BYTES_HEIGHT: f32 = 340.0;
const CONFIRM: &str = "Confirm the layout";
const CHECK: &str = "Check and confirm the layout";
const CORRECT: &str = "Correct the layout of the question files";

#[derive(Default)]
pub struct LayoutPage {
    install: InstallPicker,
    proposals: Derived<(BoardPath, u64), (BoardPath, Arc<Proposals>)>,
    /// With the board's revision and the proposals that it was made from.
    draft: Option<(u64, Arc<Proposals>, LayoutDraft)>,
    which: WhichFile,
    tab: Tab,
    readings: [Memo<reading::CacheKey, DecodedFile>; 2],
    selection: Selection,
    resizes_records: bool,
    previewed: Option<Question>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Bytes,
    Form,
}

impl LayoutPage {
    /// The draft, brought up to date with the board; `None` until the finder has first answered.
    fn take_draft(&mut self, cx: &Cx<'_>, folder: &BoardPath) -> Option<(Arc<Proposals>, LayoutDraft)> {
        let board = cx.board;
        let found = self.proposals.get(&cx.ctx(), (folder.clone(), board.revision()), || {
            let (board, folder) = (board.clone(), folder.clone());
            move || (folder.clone(), questions::propose(&board, &folder))
        });
        let (_, proposals) = found.filter(|(of, _)| of == folder)?;
        let old = match self.draft.take() {
            Some((revision, known, draft))
                if revision == board.revision() && Arc::ptr_eq(&known, proposals) =>
            {
                return Some((known, draft));
            }
            old => old,
        };
        let mut draft = LayoutDraft::new(board, folder, proposals);
        match old {
            Some((.., old)) => draft.carry_on_from(&old),
            None if draft.bank.confirmed.is_none() && draft.bank.proposal.is_err() => {
                (self.tab, self.resizes_records) = (Tab::Form, true);
            }
            None => {}
        }
        Some((Arc::clone(proposals), draft))
    }

    fn reading(&mut self, board: &Board, draft: &LayoutDraft, which: WhichFile) -> Arc<DecodedFile> {
        let path = path_of(board, &draft.folder, which);
        let (own, bank) = (&draft.file(which).description, &draft.bank.description);
        let cache_key = (board.revision(), own.clone(), bank.clone());
        self.readings[which as usize]
            .get(cache_key, || DecodedFile::new(board, &path, own.clone(), bank.clone()))
    }

    fn header(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, draft: &mut LayoutDraft) {
        let [bank, uploads] =
            [WhichFile::Bank, WhichFile::Uploads].map(|which| self.reading(cx.board, draft, which));
        let is_settled =
            draft.bank.is_confirmed() && (draft.uploads.is_confirmed() || uploads.fitting().is_none());
        let state = match bank.fitting() {
            None => "does not fit",
            Some(_) if is_settled => "confirmed",
            Some(_) if draft.bank.is_edited() || draft.uploads.is_edited() => "changed, not confirmed",
            Some(_) => "not confirmed",
        };
        widgets::header(ui, "Layout", state, |ui| {
            self.install.show(ui, cx.board, Program::Trivia);
            self.start_over(ui, draft);
            let (other, text) = match self.tab {
                Tab::Bytes => (Tab::Form, "Correct the layout"),
                Tab::Form => (Tab::Bytes, "Close the form"),
            };
            if ui.button(text).clicked() {
                self.tab = other;
            }
            // One click confirms both files, so a second layout has to be on the screen first.
            let has_second =
                !draft.is_shared() && !draft.uploads.is_confirmed() && uploads.fitting().is_some();
            let leads_on = has_second && self.which == WhichFile::Bank;
            let button = widgets::primary_button(ui, if leads_on { "Next: UPLOAD.DAT" } else { CONFIRM });
            let is_ready = bank.fitting().is_some() && !other_answers::is_unanswered(draft, &bank);
            if is_settled || !ui.add_enabled(is_ready, button).clicked() {
                return;
            }
            if leads_on {
                self.which = WhichFile::Uploads;
            } else if cx.apply(confirm(cx.board, draft, &bank, &uploads)) && uploads.fitting().is_some() {
                cx.go_back();
            }
        });
        let [bank, uploads] = [("BSDATA.DAT", bank), ("UPLOAD.DAT", uploads)].map(|(name, reading)| {
            match reading.fitting().is_none() || !reading.problems().is_empty() {
                true => format!("{name} {}", widgets::severity_sign(Severity::Warning)),
                false => name.to_owned(),
            }
        });
        ui.horizontal(|ui| {
            widgets::tabs(ui, &mut self.which, &[(WhichFile::Bank, &bank), (WhichFile::Uploads, &uploads)]);
            ui.add_space(theme::WIDE_GAP);
            let shared = if draft.is_shared() {
                "One layout reads both files."
            } else {
                "Each file has its own layout."
            };
            widgets::note(ui, shared);
        });
    }

    /// The bytes are always in sight: beside the table, or under it while the form is open.
    fn records(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, draft: &mut LayoutDraft) -> Option<Question> {
        let (path, reading) =
            (path_of(cx.board, &draft.folder, self.which), self.reading(cx.board, draft, self.which));
        if let Some(fault) = cx.board.fault(&path) {
            widgets::banner(ui, Severity::Error, fault, None);
            return None;
        }
        reading.summary(ui);
        let bank = self.reading(cx.board, draft, WhichFile::Bank);
        other_answers::ask(ui, draft, &bank);
        let names = cx.board.category_names(&draft.folder).unwrap_or_default();
        let (_, room) = ui.allocate_space(ui.available_size());
        let left_width = if self.tab == Tab::Form { FORM_WIDTH } else { room.width() * 0.63 };
        let (left, right) = room.split_left_right_at_x(room.left() + left_width);
        let mut left = ui.new_child(UiBuilder::new().id_salt("left").max_rect(left));
        let right = right.with_min_x(right.left() + theme::WIDE_GAP);
        let mut right = ui.new_child(UiBuilder::new().id_salt("right").max_rect(right));
        match self.tab {
            Tab::Bytes => reading.table(&mut left, &names, &mut self.selection, room.height()),
            Tab::Form => {
                widgets::form(&mut left, "form", |ui| {
                    self.form(ui, draft, &names);
                    notices(ui, cx, draft, self.which, &reading);
                });
                let height = (room.height() - BYTES_HEIGHT).max(room.height() / 3.0);
                reading.table(&mut right, &names, &mut self.selection, height);
            }
        }
        let selected = reading.question(self.selection.current());
        // Beside the form, the table may be too narrow for its Category column.
        if let Some(question) = selected.as_ref().filter(|_| self.tab == Tab::Form) {
            widgets::note(&mut right, format!("Category: {}", category_name(question.category, &names)));
        }
        widgets::scroll(&mut right, "bytes", |ui| {
            if self.tab == Tab::Bytes {
                notices(ui, cx, draft, self.which, &reading);
            }
            widgets::card(ui, |ui| reading.bytes(ui, self.selection.current()));
            if let Ok(layout) = &reading.layout {
                widgets::note(ui, layout_text::new_records(layout));
            }
        });
        selected
    }

    fn form(&mut self, ui: &mut Ui, draft: &mut LayoutDraft, names: &[String; 16]) {
        let (mut description, mut keeps_size) =
            (draft.file(self.which).description.clone(), !self.resizes_records);
        form::show(ui, &mut description, &mut keeps_size);
        self.resizes_records = !keeps_size;
        if description != draft.file(self.which).description {
            draft.describe(self.which, description.with_category_names(names));
            ui.ctx().request_repaint();
        }
    }

    /// Buttons that put another layout in the form.
    fn start_over(&self, ui: &mut Ui, draft: &mut LayoutDraft) {
        let file = draft.file(self.which);
        let proposed = file.proposal.as_ref().ok().map(|proposal| proposal.layout.description());
        let offers = [
            ("Back to the confirmed", file.confirmed.as_ref().map(|layout| layout.description())),
            ("Use the proposal", proposed.filter(|_| !file.is_confirmed() || self.tab == Tab::Form)),
            ("Same as BSDATA.DAT", Some(&draft.bank.description).filter(|_| !draft.is_shared())),
        ];
        let offers = offers
            .into_iter()
            .filter_map(|(text, other)| Some((text, other.filter(|other| **other != file.description)?)));
        let chosen = offers.take(2).filter(|(text, _)| ui.button(*text).clicked()).last();
        if let Some(description) = chosen.map(|(_, description)| description.clone()) {
            draft.describe(self.which, description);
        }
    }
}

impl Page for LayoutPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let Some(folder) = self.install.folder(cx.board, Program::Trivia) else {
            return no_door(ui, cx, "Layout");
        };
        let Some((proposals, mut draft)) = self.take_draft(cx, &folder) else {
            return widgets::header(ui, "Layout", "reading the question files…", |_| {});
        };
        self.header(ui, cx, &mut draft);
        let previewed = self.records(ui, cx, &mut draft);
        preview(ui, &mut self.previewed, previewed);
        self.draft = Some((cx.board.revision(), proposals, draft));
    }

    fn needs_width(&self) -> bool {
        true
    }

    fn scrolls_itself(&self) -> bool {
        true
    }

    fn preview_target(&self, board: &Board) -> Option<PreviewTarget> {
        Some(preview_target(self.install.folder(board, Program::Trivia)?, self.previewed.clone()))
    }

    fn badge(&mut self, _ctx: &Context, cx: &Cx<'_>) -> Option<Badge> {
        let banks = cx.board.files_of(FileKind::Questions);
        let waiting = banks.filter(|path| cx.board.settings().layout_of(path).is_none()).count();
        (waiting > 0).then_some(Badge::Waiting(waiting))
    }

    fn step_draft(&mut self, step: UndoStep) -> bool {
        self.draft.as_mut().is_some_and(|(.., draft)| draft.step(step == UndoStep::Undo))
    }

    fn entries(&self, _board: &Board) -> Vec<Entry> {
        [(CHECK, Tab::Bytes), (CORRECT, Tab::Form)]
            .map(|(title, tab)| Entry::action(title, move |page: &mut Self, _| page.tab = tab))
            .into()
    }
}

fn path_of(board: &Board, folder: &BoardPath, which: WhichFile) -> BoardPath {
    match which {
        WhichFile::Bank => questions::bank_path(board, folder),
        WhichFile::Uploads => questions::uploads_path(board, folder),
    }
}

fn confirm(
    board: &Board,
    draft: &LayoutDraft,
    bank: &DecodedFile,
    uploads: &DecodedFile,
) -> Result<Change, Refusal> {
    let change = questions::confirm(board, &draft.folder, &bank.layout.clone()?, uploads.fitting())?;
    Ok(match uploads.fitting() {
        Some(_) => change,
        None => change
            .described("Confirmed the layout of BSDATA.DAT. UPLOAD.DAT does not fit, and stays read-only"),
    })
}

/// What to check before confirming: the finder's doubts, or why it found nothing, and the file's problems.
fn notices(ui: &mut Ui, cx: &mut Cx<'_>, draft: &LayoutDraft, which: WhichFile, reading: &DecodedFile) {
    let file = draft.file(which);
    if !file.is_confirmed() {
        match &file.proposal {
            Err(reason) => {
                let text = format!("No layout was found. {reason} Describe one in the form.");
                widgets::warning(ui, &text);
            }
            Ok(_) => drop(widgets::note(
                ui,
                "The door's layout was never published, so Doorwright has worked it out from your file. Check \
                 that each question has the right answer and category, then confirm. Until then the file is read-only.",
            )),
        }
        let doubts = file.proposal.iter().flat_map(|proposal| &proposal.doubts);
        let is_open = |doubt: &&String| !draft.knows_other_answers || *doubt != Proposal::SECOND_ANSWER_DOUBT;
        doubts.filter(is_open).for_each(|doubt| widgets::warning(ui, doubt));
        for problem in reading.problems() {
            widgets::message(ui, problem.severity, &problem.message);
        }
        return;
    }
    let findings = cx.findings_at(&path_of(cx.board, &draft.folder, which), None);
    for finding in findings.into_iter().filter(|finding| finding.fix.is_some()) {
        widgets::finding(ui, cx, finding);
    }
}
