//! Opening a window on whatever graphics work here.
//!
//! A driver can fail with an error, a panic or a crash, and is in no state to be used after any of them. So each
//! back end gets a process of its own, and a file says which one to try first.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Once};

use eframe::egui_wgpu::WgpuSetup;
use eframe::wgpu::Backends;
use egui::Context;

use crate::board::Refusal;
use crate::board::disk::Preferences;
use crate::board::disk::log::where_to_look;

/// Leaves the choice to wgpu, which prefers a real graphics card and heeds `WGPU_BACKEND`.
const ANY: &str = "any";

/// In the order that they are tried. The others are wgpu's names. On Windows, Vulkan is the likeliest to have failed.
const BACK_ENDS: &[&str] =
    if cfg!(windows) { &[ANY, "dx12", "gl", "vulkan"] } else { &[ANY, "vulkan", "gl"] };

/// Tells the next process which back ends have failed.
const FAILED: &str = "DOORWRIGHT_FAILED_GRAPHICS";

/// The one that this process tries, and the file that remembers it.
#[derive(Clone)]
struct Attempt {
    /// Those not yet tried, this one first.
    order: Vec<&'static str>,
    failed: String,
    /// `None` if the user has chosen for this run.
    file: Option<PathBuf>,
}

/// Runs a window until it is closed. If it cannot be drawn, the program starts again with the next back end.
pub(super) fn run(
    mut options: eframe::NativeOptions,
    app: impl FnOnce(&Context) -> Box<dyn eframe::App>,
) -> Result<(), Refusal> {
    let attempt = Attempt::new();
    if cfg!(windows) && attempt.file.as_ref().is_some_and(|file| !file.exists()) {
        attempt.outlast_crashes();
    }
    if let (WgpuSetup::CreateNew(setup), [name, ..]) =
        (&mut options.wgpu_options.wgpu_setup, &attempt.order[..])
        && *name != ANY
    {
        setup.instance_descriptor.backends = Backends::from_comma_list(name);
    }
    // Made first, so that the board is read while the graphics start.
    let ctx = Context::default();
    let app = app(&ctx);

    // After a crash nothing can be written, so the next one is noted until this one has drawn a frame.
    attempt.remember(1);
    let drawn = Arc::new(Once::new());
    let (once, working) = (drawn.clone(), attempt.clone());
    ctx.on_begin_pass(
        "graphics",
        Arc::new(move |ui| match ui.ctx().cumulative_frame_nr() {
            0 => ui.ctx().request_repaint(),
            _ => once.call_once(|| working.remember(0)),
        }),
    );
    let run = || eframe::run_native_ext("Doorwright", options, Some(ctx), Box::new(|_| Ok(app)));
    let cause = match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(eframe::Error::WinitEventLoop(_))) if !drawn.is_completed() => {
            attempt.remember(0);
            return Err(Refusal::new(
                "There is no display to open a window on. The commands work without one: see doorwright --help.",
            ));
        }
        Ok(Err(error)) => error.to_string(),
        Err(_) => "an internal error".to_owned(),
    };
    log::error!("The window failed with the graphics \"{}\": {cause}", attempt.order.first().unwrap_or(&ANY));
    if drawn.is_completed() {
        let advice = "Open the board again to get your unsaved edits back.";
        return Err(Refusal::new(format!("The window had to close: {cause}. {advice} {}", where_to_look())));
    }
    attempt.start_next();
    let advice =
        "A newer graphics driver may help. The commands work without a window: see doorwright --help.";
    Err(Refusal::new(format!("The window cannot open: {cause}. {advice} {}", where_to_look())))
}

impl Attempt {
    fn new() -> Self {
        let file = std::env::var_os("WGPU_BACKEND").is_none().then(|| Preferences::folder().join("graphics"));
        let remembered = file.as_ref().and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
        let failed = std::env::var(FAILED).unwrap_or_default();
        Self { order: order(remembered.trim(), &failed), failed, file }
    }

    /// Notes that the back end at `place` in the order is the one to start with. Past the end, that is [`ANY`].
    fn remember(&self, place: usize) {
        let Some(file) = &self.file else { return };
        // Without the file, each start merely takes longer.
        let _ = fs::create_dir_all(Preferences::folder());
        let _ = fs::write(file, self.order.get(place).unwrap_or(&ANY));
    }

    /// Returns only if there is no other back end, or the program cannot be started.
    fn start_next(&self) {
        let ([this, _, ..], Some(mut again)) = (&self.order[..], this_program()) else { return };
        again.env(FAILED, format!("{} {this}", self.failed));
        #[cfg(unix)]
        let _ = std::os::unix::process::CommandExt::exec(&mut again);
        #[cfg(not(unix))]
        if let Ok(status) = again.status() {
            std::process::exit(status.code().unwrap_or(1));
        }
    }

    /// Runs the window in a second process, again after each crash. Returns only if that cannot be done.
    fn outlast_crashes(&self) {
        self.remember(0);
        // The file tells the second process not to start a third.
        let Some(mut again) = this_program().filter(|_| self.file.as_ref().is_some_and(|file| file.exists()))
        else {
            return;
        };
        for _ in 1..BACK_ENDS.len() {
            match again.status().map(|status| status.code()) {
                // Windows gives a crash a negative code.
                Ok(Some(code @ 0..)) => std::process::exit(code),
                Ok(_) => log::error!("The window crashed, so it is started again."),
                Err(_) => return,
            }
        }
    }
}

/// With the arguments that it was given.
fn this_program() -> Option<Command> {
    let mut command = Command::new(std::env::current_exe().ok()?);
    command.args(std::env::args_os().skip(1));
    Some(command)
}

/// The back ends that have not `failed`, going round from the `remembered` one.
fn order(remembered: &str, failed: &str) -> Vec<&'static str> {
    let mut all = BACK_ENDS.to_vec();
    all.rotate_left(BACK_ENDS.iter().position(|name| *name == remembered).unwrap_or(0));
    all.retain(|name| !failed.split(' ').any(|failed| failed == *name));
    all
}
