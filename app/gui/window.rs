//! The window as a whole: opening and leaving boards, commands, and the user's preferences.

use std::path::PathBuf;

use egui::{Context, Ui, ViewportCommand};
use tempfile::TempDir;

use super::clipboard::{self, EditMenu};
use super::command::Command;
use super::dialogs::{self, Palette, PaletteChoice};
use super::job::{self, Job};
use super::keyboard::{self, TypeAhead};
use super::session::Session;
use super::welcome::Welcome;
use super::widgets::Answer;
use super::workspace::Workspace;
use super::{Destination, Theme, theme};
use crate::board::disk::{self, DiskEvent, Preferences, Worker};
use crate::board::{Board, Refusal};

const ZOOM_STEP: f32 = 0.125;

#[derive(Default)]
pub struct Window {
    ctx: Context,
    /// The user's folder for preferences and drafts.
    home: PathBuf,
    preferences: Preferences,
    stored: Preferences,
    storing: Option<Job<std::io::Result<()>>>,
    /// Overrides the preference until the sysop picks a theme.
    theme_for_this_run: Option<Theme>,
    welcome: Welcome,
    workspace: Option<Workspace>,
    opening: Option<Opening>,
    /// The scratch copy of the sample board, while it is open.
    sample: Option<TempDir>,
    dropped: Option<Job<(PathBuf, bool)>>,
    dialog: Option<Dialog>,
    /// Where the sysop is going once the save has ended.
    after_save: Option<Destination>,
    title: String,
    type_ahead: TypeAhead,
    edit_menu: EditMenu,
}

struct Opening {
    worker: Worker,
    sample: Option<TempDir>,
}

enum Dialog {
    Open,
    Review,
    Help(Option<super::widgets::Help>),
    Palette(Palette),
    Leave(Destination),
}

impl Window {
    pub fn new(ctx: &Context, home: PathBuf, start: Destination, theme: Option<Theme>) -> Self {
        theme::install(ctx);
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        let preferences = Preferences::load(&home);
        let (ctx, stored) = (ctx.clone(), preferences.clone());
        let mut window =
            Self { ctx, home, stored, preferences, theme_for_this_run: theme, ..Self::default() };
        window.follow_preferences();
        window.arrive(start);
        window
    }

    /// The open board, with its unsaved edits.
    pub fn board(&self) -> Option<&Board> {
        self.workspace.as_ref().map(|workspace| &workspace.session.board)
    }

    /// Whether another thread is still working for the window.
    pub fn is_busy(&self) -> bool {
        let session_busy = |workspace: &Workspace| {
            workspace.session.saving || workspace.session.is_resting() || workspace.session.scanning.is_some()
        };
        self.opening.is_some()
            || self.workspace.as_ref().is_some_and(session_busy)
            || job::any_running(&self.ctx)
    }

    fn session(&mut self) -> Option<&mut Session> {
        self.workspace.as_mut().map(|workspace| &mut workspace.session)
    }

    fn run(&mut self, command: Command) {
        match command {
            Command::Open => self.dialog = self.workspace.is_some().then_some(Dialog::Open),
            Command::OpenSample => self.leave(Destination::Sample(disk::Sample::Spitfire)),
            Command::Close => self.leave(Destination::Welcome),
            Command::Quit => self.leave(Destination::Quit),
            Command::Review => self.dialog = self.workspace.is_some().then_some(Dialog::Review),
            Command::Help => self.dialog = Some(Dialog::Help(super::widgets::Help::of_focused(&self.ctx))),
            Command::Palette => {
                let open = self.workspace.as_ref().map(|open| (&open.session.board, &open.pages[..]));
                self.dialog = Some(Dialog::Palette(Palette::new(open)));
            }
            Command::ZoomIn => self.preferences.zoom += ZOOM_STEP,
            Command::ZoomOut => self.preferences.zoom -= ZOOM_STEP,
            Command::ZoomReset => self.preferences.zoom = 1.0,
            Command::UseTheme(theme) => self.preferences.theme = theme,
            _ => {
                self.dialog.take_if(|dialog| matches!(dialog, Dialog::Review) && command == Command::Save);
                self.workspace.iter_mut().for_each(|workspace| workspace.run(&self.ctx, command));
            }
        }
        self.ctx.request_repaint();
    }

    /// Goes elsewhere, asking first if that would lose work.
    fn leave(&mut self, destination: Destination) {
        match self.session() {
            Some(session) if session.has_unsaved() || session.saving => {
                self.dialog = Some(Dialog::Leave(destination))
            }
            _ => self.arrive(destination),
        }
    }

    fn arrive(&mut self, destination: Destination) {
        self.welcome.refusal = None;
        match destination {
            Destination::Board(folder) => self.open(|| Ok(folder), None),
            Destination::Sample(sample) => self.open_sample(sample),
            Destination::Welcome => self.close_board(),
            Destination::Quit => {
                self.close_board();
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn open(
        &mut self,
        prepare: impl FnOnce() -> Result<PathBuf, Refusal> + Send + 'static,
        sample: Option<TempDir>,
    ) {
        let ctx = self.ctx.clone();
        self.opening =
            Some(Opening { worker: Worker::start(prepare, move || ctx.request_repaint()), sample });
    }

    fn open_sample(&mut self, sample: disk::Sample) {
        match tempfile::Builder::new().prefix("doorwright-sample-").tempdir() {
            Ok(scratch) => {
                let folder = scratch.path().to_owned();
                self.open(move || sample.write(&folder).map(|()| folder), Some(scratch));
            }
            Err(error) => {
                self.refuse_to_open(Refusal::at(std::env::temp_dir().display(), disk::explain(&error)))
            }
        }
    }

    fn refuse_to_open(&mut self, refusal: Refusal) {
        self.welcome.refusal = Some(refusal);
        self.dialog = self.workspace.is_some().then_some(Dialog::Open);
    }

    fn close_board(&mut self) {
        if let Some(workspace) = self.workspace.take() {
            workspace.session.close();
        }
        self.sample = None;
    }

    /// The old board stays open until the new one is known to be there.
    fn go_on_opening(&mut self) {
        let Some(DiskEvent::Opened(root)) =
            self.opening.as_ref().and_then(|opening| opening.worker.event().next())
        else {
            return;
        };
        let Some(Opening { worker, sample }) = self.opening.take() else { return };
        let root = match root {
            Ok(root) => root,
            Err(refusal) => return self.refuse_to_open(refusal),
        };
        self.close_board();
        if sample.is_none() {
            self.preferences.remember(&root);
        }
        // A scratch copy is never opened twice, so a draft of it would only pile up.
        let session = Session::new(&self.ctx, worker, root, sample.is_none().then_some(&self.home));
        (self.workspace, self.sample) = (Some(Workspace::new(session, sample.is_some())), sample);
    }

    /// A dropped folder is a board. A dropped file goes to the page that can use it, or else opens its folder.
    fn take_dropped(&mut self) {
        if let Some(path) =
            self.ctx.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()))
        {
            self.dropped = Some(Job::start(&self.ctx, move || (path.clone(), path.is_dir())));
        }
        match (Job::finish(&mut self.dropped), &mut self.workspace) {
            (Some((file, false)), Some(workspace)) => workspace.dropped = Some(file),
            (Some((folder, _)), _) => self.leave(Destination::Board(folder)),
            (None, _) => {}
        }
    }

    fn follow_preferences(&mut self) {
        if self.preferences.theme != self.stored.theme {
            self.theme_for_this_run = None;
        }
        self.ctx.set_theme(match self.theme_for_this_run.unwrap_or(self.preferences.theme) {
            Theme::System => egui::ThemePreference::System,
            Theme::Dark => egui::ThemePreference::Dark,
            Theme::Light => egui::ThemePreference::Light,
        });
        self.preferences.zoom =
            if self.preferences.zoom.is_nan() { 1.0 } else { self.preferences.zoom.clamp(0.75, 3.0) };
        self.ctx.set_zoom_factor(self.preferences.zoom);
        if let Some(Err(error)) = Job::finish(&mut self.storing) {
            let (home, why) = (self.home.display(), disk::explain(&error));
            let failure = format!("Your preferences are not kept in {home}. {why}");
            match self.session() {
                Some(session) => session.fail(failure),
                None => self.welcome.refusal = Some(Refusal::new(failure)),
            }
        }
        if self.preferences != self.stored && self.storing.is_none() {
            self.stored = self.preferences.clone();
            let (preferences, home) = (self.stored.clone(), self.home.clone());
            self.storing = Some(Job::start(&self.ctx, move || preferences.store(&home)));
        }
    }

    fn show_dialog(&mut self, ui: &mut Ui) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let page = self.workspace.as_ref().map(|workspace| workspace.page);
        let stays = match (&mut dialog, &mut self.workspace) {
            (Dialog::Help(field), _) => dialogs::help(ui, field.as_ref(), page),
            (Dialog::Open, _) => {
                let answer = dialogs::open(ui, &mut self.welcome, &self.preferences);
                answer.then(|start| self.leave(start))
            }
            (Dialog::Palette(palette), _) => palette.show(ui).then(|picked| match picked {
                PaletteChoice::Command(command) => self.run(command),
                PaletteChoice::Entry(page, jump) => {
                    self.workspace.iter_mut().for_each(|workspace| workspace.go(page, Some(jump.clone())))
                }
            }),
            (Dialog::Review, Some(workspace)) => dialogs::review(ui, &mut workspace.session),
            (Dialog::Leave(destination), Some(workspace)) => {
                dialogs::leave(ui, &mut workspace.session).then(|save| {
                    if save {
                        self.after_save = Some(destination.clone());
                        self.run(Command::Save);
                    } else {
                        self.arrive(destination.clone());
                    }
                })
            }
            (_, None) => false,
        };
        if stays {
            self.dialog = Some(dialog);
        }
    }

    fn set_title(&mut self) {
        let title = self.workspace.as_mut().map_or_else(|| "Doorwright".to_owned(), Workspace::window_title);
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl<T> Answer<T> {
    /// Acts on the answer, and says whether the dialog is still waiting for one.
    fn then(self, act: impl FnOnce(T)) -> bool {
        match self {
            Self::Waiting => return true,
            Self::Cancelled => {}
            Self::Given(answer) => act(answer),
        }
        false
    }
}

impl eframe::App for Window {
    /// Runs while the window is hidden too, so closing a minimised window still asks.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.go_on_opening();
        let Some(session) = self.session() else { return };
        session.catch_up();
        let (saving, unsaved) = (session.saving, session.has_unsaved());
        if ctx.input(|input| input.viewport().close_requested()) && (saving || unsaved) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.leave(Destination::Quit);
        }
        if let Some(destination) = self.after_save.take_if(|_| !saving).filter(|_| !unsaved) {
            self.arrive(destination);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.take_dropped();
        clipboard::respell_punctuation(&self.ctx);
        let preview_has_keys =
            self.workspace.as_ref().is_some_and(|workspace| workspace.preview.has_keys(&self.ctx));
        let page_has_dialog = self.dialog.is_none() && !preview_has_keys && keyboard::has_dialog(&self.ctx);
        let is_allowed = |command: &Command| !page_has_dialog || command.works_under_a_dialog();
        if let Some(command) = Command::pressed(&self.ctx, preview_has_keys).filter(is_allowed) {
            self.run(command);
        }
        let opening = self.opening.is_some();
        match &mut self.workspace {
            Some(workspace) => {
                let clicked = workspace.show(ui, &mut self.preferences);
                clicked.into_iter().filter(is_allowed).for_each(|command| self.run(command))
            }
            None => {
                let start = self.welcome.page(ui, &self.preferences, opening);
                start.into_iter().for_each(|start| self.arrive(start));
            }
        }
        self.show_dialog(ui);
        self.edit_menu.show(&self.ctx);
        keyboard::end_frame(ui);
        self.follow_preferences();
        self.set_title();
    }

    /// The pages' background. Without a GPU, as over Remote Desktop, painting it would be much of each frame.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        if self.type_ahead.pace(&mut input.events, keyboard::take_behind(ctx)) {
            ctx.request_repaint();
        }
    }

    fn on_exit(&mut self) {
        // Work that is still unsaved here was not let go by the sysop, so its draft stays.
        if !self.session().is_some_and(|session| session.has_unsaved()) {
            self.close_board();
        }
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}
