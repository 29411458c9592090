//! The pages, a file or folder each.

mod backups;
pub mod banks;
mod config_form;
pub mod door_menu;
pub mod guppy;
pub mod hints;
mod id;
pub mod layout;
pub mod nibbles;
mod overview;
mod problems;
pub mod questions;
pub mod screens;
mod settings;
mod trivia_common;
pub mod trivia_setup;
pub mod uploads;

use std::any::{Any, TypeId};
use std::path::Path;
use std::rc::Rc;

use doorwright_formats::Severity;
use egui::{Context, Ui};

pub use self::id::PageId;
use super::Cx;
use crate::board::{Board, BoardPath};
use crate::simulation::{PreviewTarget, Simulation};

pub(super) type Pages = [(PageId, Box<dyn Page>)];

pub trait Page: Any {
    /// The page's left side, or all of it when there is no preview and no form.
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>);

    /// Whether there is a [`form`](Self::form). Keep it true while nothing is selected, so that the list keeps its width.
    fn has_form(&self) -> bool {
        false
    }

    /// The selected row's form, under the preview. It is drawn after [`ui`](Self::ui), and does not scroll by itself:
    /// start with `widgets::form_header`, and put the fields in `widgets::form`.
    fn form(&mut self, _ui: &mut Ui, _cx: &mut Cx<'_>) {}

    /// What stands above both the preview and the form, and so keeps its place when the preview folds away.
    fn form_heading(&mut self, _ui: &mut Ui, _cx: &mut Cx<'_>) {}

    /// Whether the form needs the whole height. The preview then folds away.
    fn needs_height(&self) -> bool {
        false
    }

    /// Whether the work in hand needs the whole width. The form is then left out, and the preview folds away.
    fn needs_width(&self) -> bool {
        false
    }

    /// With less room than this beside it, the preview folds away.
    fn least_width(&self) -> f32 {
        super::theme::PAGE_MIN_WIDTH
    }

    /// Whether the page fills the height itself, as a long table does. Otherwise the frame scrolls it.
    fn scrolls_itself(&self) -> bool {
        false
    }

    /// What the preview beside the page shows.
    fn preview_target(&self, _board: &Board) -> Option<PreviewTarget> {
        None
    }

    /// Sees the preview's simulation after each frame, to follow where the sysop has gone in it.
    fn follow_preview(&mut self, _simulation: &dyn Simulation, _has_keys: bool) {}

    /// The number beside the page's name. Asked of every page in every frame, so it must be cheap.
    fn badge(&mut self, _ctx: &Context, _cx: &Cx<'_>) -> Option<Badge> {
        None
    }

    /// Selects what `line` of `file` holds. A field that names that line then takes the focus by itself.
    fn reveal(&mut self, _board: &Board, _file: &BoardPath, _line: Option<usize>) {}

    /// The page's commands, settings and items, for the palette.
    fn entries(&self, _board: &Board) -> Vec<Entry> {
        Vec::new()
    }

    /// Undoes or redoes an edit that the page holds apart from the board. False if there is none.
    fn step_draft(&mut self, _step: UndoStep) -> bool {
        false
    }

    /// Offers a file that was dropped on the window. The page that takes it is shown.
    fn dropped(&mut self, _file: &Path, _cx: &mut Cx<'_>) -> bool {
        false
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UndoStep {
    Undo,
    Redo,
}

pub enum Badge {
    /// How many things the page holds.
    Total(usize),
    /// How many wait for the sysop.
    Waiting(usize),
    Trouble(usize, Severity),
}

/// Something that the palette can find.
pub struct Entry {
    pub title: String,
    pub jump: Jump,
}

#[derive(Clone)]
pub enum Jump {
    Place(BoardPath, Option<usize>),
    Action(PageAction),
}

type AnyAction = dyn Fn(&mut dyn Any, &mut Cx<'_>);

/// Something for one type of page to do.
#[derive(Clone)]
pub struct PageAction {
    page: TypeId,
    run: Rc<AnyAction>,
}

impl PageAction {
    pub fn new<P: Page>(action: impl Fn(&mut P, &mut Cx<'_>) + 'static) -> Self {
        let run = move |page: &mut dyn Any, cx: &mut Cx<'_>| {
            page.downcast_mut().into_iter().for_each(|page| action(page, cx));
        };
        Self { page: TypeId::of::<P>(), run: Rc::new(run) }
    }

    pub(super) fn is_for(&self, page: &dyn Page) -> bool {
        (page as &dyn Any).type_id() == self.page
    }

    pub(super) fn run(&self, page: &mut dyn Page, cx: &mut Cx<'_>) {
        (self.run)(page, cx);
    }
}

impl Entry {
    pub fn place(title: impl Into<String>, file: &BoardPath, line: impl Into<Option<usize>>) -> Self {
        Self { title: title.into(), jump: Jump::Place(file.clone(), line.into()) }
    }

    /// Such as `Entry::action("Add a level", Self::add_level)`. The palette shows the page, then calls `action`.
    pub fn action<P: Page>(title: impl Into<String>, action: impl Fn(&mut P, &mut Cx<'_>) + 'static) -> Self {
        Self { title: title.into(), jump: Jump::Action(PageAction::new(action)) }
    }
}
