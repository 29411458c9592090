//! What a page can see and do during one frame.

use egui::{Key, Modifiers, Ui};

use super::keyboard;
use super::pages::{Jump, Page, PageAction, PageId};
use super::session::Session;
use crate::board::disk::Preferences;
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::doctor::Finding;

pub struct Cx<'a> {
    /// The board as it stood when the frame began, unsaved edits included.
    pub board: &'a Board,
    /// The doctor's latest findings, which can be a moment behind the board.
    pub findings: &'a [Finding],
    /// Stored whenever they change.
    pub preferences: &'a mut Preferences,
    pub(super) session: &'a mut Session,
    pub(super) asked: &'a mut FrameRequests,
    pub(super) preview_has_keys: bool,
}

/// What pages and the frame ask of each other.
#[derive(Default)]
pub(super) struct FrameRequests {
    pub go: Option<(PageId, Option<Jump>)>,
    /// The page that last sent the sysop to another. `None` once the sysop has chosen a page.
    pub sender: Option<PageId>,
    pub preview_focus: bool,
    pub action: Option<PageAction>,
    /// The line whose field should take the focus.
    pub field: Option<(BoardPath, usize)>,
}

impl<'a> Cx<'a> {
    /// Makes an action's change and says what happened, or says why not. True if it was made.
    pub fn apply(&mut self, change: Result<Change, Refusal>) -> bool {
        let applied = change.and_then(|change| self.try_apply(&change));
        applied.map_err(|refusal| self.refuse(refusal)).is_ok()
    }

    /// Makes a change, leaving a refusal for the caller to show at its field.
    pub fn try_apply(&mut self, change: &Change) -> Result<(), Refusal> {
        let is_stale = |path| self.board.revision_of(path) != self.session.board.revision_of(path);
        if let Some((path, _)) = change.files().find(|(path, _)| is_stale(path)) {
            return Err(Refusal::at(path, "The file has just changed. Try again."));
        }
        self.session.apply(change)
    }

    /// Makes one keystroke of a run of typing. If it is refused, the earlier ones are undone too, so that the
    /// file never holds just the part of a text that fitted.
    pub fn try_typing(&mut self, run: u64, change: Result<Change, Refusal>) -> Result<(), Refusal> {
        let typed = change.and_then(|change| self.try_apply(&change.typed(run)));
        typed.inspect_err(|_| self.session.undo_typing(run))
    }

    /// The window, for starting a [`Job`](super::Job) where there is no `Ui`.
    pub fn ctx(&self) -> egui::Context {
        self.session.ctx.clone()
    }

    /// Asks whether the board is stopped, and then saves its batch files in their plain form.
    pub fn tidy_batch_files(&mut self) {
        self.session.must_stop = Some(super::session::StopFor::Tidy);
    }

    /// Puts a sentence in the status line.
    pub fn say(&mut self, message: impl Into<String>) {
        self.session.say(message);
    }

    /// Shows a refusal in the status line until the next thing is done.
    pub fn refuse(&mut self, refusal: Refusal) {
        self.session.refusal = Some(refusal);
    }

    pub fn go(&mut self, page: PageId) {
        self.asked.go = Some((page, None));
    }

    /// Returns to the page that sent the sysop here, if one did.
    pub fn go_back(&mut self) {
        self.asked.go = self.asked.sender.map(|page| (page, None));
    }

    /// Goes to the page of type `P`, and has it do something.
    pub fn go_and<P: Page>(&mut self, action: impl Fn(&mut P, &mut Cx<'_>) + 'static) {
        self.asked.action = Some(PageAction::new(action));
    }

    /// Goes to the page that edits `file`, at the field of `line`.
    pub fn reveal(&mut self, file: &BoardPath, line: Option<usize>) {
        self.asked.go =
            Some((PageId::editing_line(self.board, file, line), Some(Jump::Place(file.clone(), line))));
    }

    /// Unfolds the preview if need be and gives it the keys.
    pub fn focus_preview(&mut self) {
        self.asked.preview_focus = true;
    }

    /// Has a file that is not read unasked, such as a screen, read and kept current. Cheap to repeat.
    pub fn follow(&mut self, path: &BoardPath) {
        self.session.follow(path);
    }

    /// True once after Ctrl-F. If the page does not ask, its table does; with neither, the palette opens.
    pub fn take_find(&mut self) -> bool {
        keyboard::take_find(&self.session.ctx)
    }

    /// True once after a jump to this line of this file.
    pub fn take_jump(&mut self, file: &BoardPath, line: usize) -> bool {
        self.asked.field.take_if(|(asked, at)| asked == file && *at == line).is_some()
    }

    /// The findings on one line of a file, or with `None` on the file as a whole.
    pub fn findings_at(&self, file: &BoardPath, line: Option<usize>) -> Vec<&'a Finding> {
        self.findings.iter().filter(|finding| finding.file == *file && finding.line == line).collect()
    }

    /// Takes a key press meant for the page: not for a text box, a dialog, an open list or the preview.
    pub fn key(&self, ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
        let taken = !keyboard::is_on_top(ui) || self.preview_has_keys || ui.ctx().text_edit_focused();
        !taken && ui.input_mut(|input| input.consume_key(modifiers, key))
    }
}
