//! The line at the foot of the window: what has just happened, and what must be seen whatever the page.
//! It has one height, so that nothing moves when a warning appears.

use doorwright_formats::Severity;
use egui::{Button, Frame, Label, Margin, Panel, RichText, Ui};

use super::session::Session;
use super::{theme, widgets};
use crate::board::diff::visible;

/// The share of the line that says what happened, when a warning needs the rest.
const STATUS_SHARE: f32 = 0.4;

#[derive(Default)]
pub(super) struct StatusLine {
    /// Warnings about the next save that have been dismissed. The review still has them.
    read_warnings: Vec<String>,
    /// Whether a dialog shows the whole of the notice.
    is_reading: bool,
}

impl StatusLine {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let mut warnings = session.warnings();
        self.read_warnings.retain(|warning| warnings.contains(warning));
        warnings.retain(|warning| !self.read_warnings.contains(warning));
        warnings.reverse();
        let notice = match &session.refusal {
            Some(refusal) => Some((Severity::Error, refusal.to_string())),
            None if !session.failures.is_empty() => Some((Severity::Error, session.failures.join("\n"))),
            None if !session.notes.is_empty() => Some((Severity::Note, session.notes.join("\n"))),
            None if !warnings.is_empty() => {
                Some((Severity::Warning, format!("Before you save: {}", warnings.join("\n"))))
            }
            None => None,
        };
        let notice =
            notice.map(|(severity, text)| (severity, widgets::with_dos_paths(&session.board, &text)));
        let tint = notice.as_ref().map(|(severity, _)| widgets::severity_colour(ui, *severity));
        let panel = theme::colours(ui).panel;
        let fill = tint.map_or(panel, |tint| panel.lerp_to_gamma(tint, 0.1));
        let frame = Frame::new().fill(fill).inner_margin(Margin::symmetric(16, 0));
        let line = Panel::bottom("status").resizable(false).frame(frame).show(ui, |ui| {
            let text = |ui: &mut Ui| text(ui, session, notice.as_ref());
            widgets::sides(ui, text, |ui| notice.is_some() && self.buttons(ui))
        });
        match &notice {
            Some((severity, text)) if self.is_reading => {
                self.is_reading = read(ui, &session.status, *severity, text)
            }
            _ => self.is_reading = false,
        }
        match notice.filter(|_| line.inner) {
            Some((Severity::Error, _)) if session.refusal.is_some() => session.refusal = None,
            Some((Severity::Error, _)) => session.failures.clear(),
            Some((Severity::Note, _)) => session.notes.clear(),
            Some((Severity::Warning, _)) => self.read_warnings.extend(warnings),
            None => {}
        }
    }

    /// True when the notice is dismissed.
    fn buttons(&mut self, ui: &mut Ui) -> bool {
        ui.spacing_mut().interact_size.y = 0.0;
        let mut button = |text| ui.add(Button::new(RichText::new(text).small()).small()).clicked();
        self.is_reading |= button("Read all");
        button("Dismiss")
    }
}

fn text(ui: &mut Ui, session: &Session, notice: Option<&(Severity, String)>) {
    let status = match session.scanning {
        Some(progress) => {
            format!("Looking through the board: {} files seen, {} to go…", progress.files_seen, progress.left)
        }
        None if session.status.is_empty() => "Nothing is written until you save. F1 gives help.".to_owned(),
        None => session.status.clone(),
    };
    let status = Label::new(RichText::new(status).small().weak());
    let Some((severity, text)) = notice else { return drop(ui.add(status)) };
    if *severity == Severity::Warning {
        ui.allocate_ui(egui::vec2(ui.available_width() * STATUS_SHARE, ui.available_height()), |ui| {
            ui.add(status)
        });
    }
    let line = format!("{} {}", widgets::severity_sign(*severity), visible(&text.replace('\n', " ")));
    let line = RichText::new(line).color(widgets::severity_colour(ui, *severity));
    ui.label(if *severity == Severity::Warning { line.small() } else { line });
}

/// True while it stays open.
fn read(ui: &Ui, status: &str, severity: Severity, text: &str) -> bool {
    let (closed, escaped) = widgets::dialog(ui, "The whole message", 640.0, |ui| {
        widgets::dialog_body(ui, |ui| {
            // The line shows the two side by side, and may have cut both short.
            if severity == Severity::Warning && !status.is_empty() {
                ui.label(status);
            }
            text.lines().for_each(|line| widgets::message(ui, severity, line));
        });
        widgets::dialog_buttons(ui, |ui| widgets::focus_by_default(ui.button("Close")).clicked())
    });
    !closed && !escaped
}
