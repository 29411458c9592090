//! The window: the only part of the program that names egui.

mod bars;
mod clipboard;
mod command;
mod cx;
mod dialogs;
mod graphics;
mod hint_window;
mod job;
mod keyboard;
pub mod pages;
pub mod preview;
mod session;
mod status_line;
pub mod theme;
mod welcome;
pub mod widgets;
mod window;
mod workspace;

use std::path::PathBuf;
use std::sync::Arc;

pub use crate::board::disk::Theme;
pub use cx::Cx;
pub use hint_window::HintWindow;
pub use job::{Derived, Job, Memo};
pub use window::Window;

use crate::board::Refusal;
use crate::board::disk::Preferences;

/// Where the window goes: at its start, and when the sysop leaves a board.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    Welcome,
    Sample(crate::board::disk::Sample),
    Board(PathBuf),
    Quit,
}

/// Runs the window until it is closed.
pub fn run(start: Destination, theme: Option<Theme>) -> Result<(), Refusal> {
    let home = Preferences::folder();
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1440.0, 900.0]).with_min_inner_size([800.0, 560.0]);
    let remembered = home.join("window.ron");
    let is_first_start = !remembered.exists();
    run_native(viewport, Some(remembered), |ctx| {
        if is_first_start {
            ctx.on_begin_pass("small screen", Arc::new(|ui| fill_small_screen(ui.ctx())));
        }
        Box::new(Window::new(ctx, home, start, theme))
    })
}

/// A window as high as the screen would have its last rows under the task bar.
fn fill_small_screen(ctx: &egui::Context) {
    const TITLE_AND_TASK_BARS: f32 = 80.0;
    let screen = ctx.input(|input| input.viewport().monitor_size).filter(|_| ctx.cumulative_frame_nr() == 1);
    if screen.is_some_and(|screen| ctx.content_rect().height() + TITLE_AND_TASK_BARS > screen.y) {
        ctx.send_viewport_cmd(egui::ViewportCommand::Maximized(true));
    }
}

/// Opens a native window with Doorwright's icon. Its size and place are kept in the file `remembered`.
pub fn run_native(
    viewport: egui::ViewportBuilder,
    remembered: Option<PathBuf>,
    app: impl FnOnce(&egui::Context) -> Box<dyn eframe::App>,
) -> Result<(), Refusal> {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../icons/doorwright-128.png"))
        .unwrap_or_default();
    let options = eframe::NativeOptions {
        viewport: viewport.with_app_id("doorwright").with_icon(icon),
        persist_window: remembered.is_some(),
        persistence_path: remembered,
        ..Default::default()
    };
    graphics::run(options, app).inspect_err(|refusal| show_failure(&refusal.to_string()))
}

/// Says why there is no window, on Windows, where a double-click has no console to print to.
pub fn show_failure(message: &str) {
    if cfg!(windows) {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Doorwright");
        dialog.set_description(message).show();
    }
}
