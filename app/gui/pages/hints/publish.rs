//! Getting the hints to players: compiling them, exporting them, and starting POPHINT.

use egui::Ui;

use super::command_line::CommandLineForm;
use super::open_source::OpenSource;
use crate::board::{BoardPath, Refusal};
use crate::dosbox::{DosboxSettings, compile_hints};
use crate::games::hints::compile;
use crate::games::hints::convert::Format;
use crate::gui::{Cx, Job, widgets};

#[derive(Default)]
pub struct Publish {
    pub wants_compiling: bool,
    pub builder: CommandLineForm,
    compiling: Option<Job<Result<Compiled, Refusal>>>,
}

struct Compiled {
    source: BoardPath,
    /// The source's revision that was compiled.
    revision: u64,
    bytes: Vec<u8>,
}

impl Publish {
    /// Returns a format that the sysop wants to export to.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, open: &OpenSource) -> Option<Format> {
        let format = widgets::card(ui, exports);
        widgets::card(ui, |ui| self.compiler(ui, cx, open));
        widgets::card(ui, |ui| self.builder.show(ui, cx, &compile::compiled_path(cx.board, &open.file.path)));
        format
    }

    fn compiler(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, open: &OpenSource) {
        let (board, source) = (cx.board, &open.file.path);
        let compiled = compile::compiled_path(board, source);
        let name = board.display_path(&compiled);
        widgets::subheading(ui, "Compile for POPHINT");
        match (board.exists(&compiled), compile::is_stale(board, source)) {
            (false, _) => drop(ui.label(format!("There is no {name} yet."))),
            (_, true) => widgets::warning(ui, format!("{name} is older than its source.")),
            _ => drop(ui.label(format!("{name} is up to date."))),
        }
        let asked = std::mem::take(&mut self.wants_compiling);
        let Some(makehint) = compile::find_makehint(board, source) else {
            widgets::note(ui, compile::NO_MAKEHINT);
            return;
        };
        let button =
            widgets::primary_button(ui, if self.compiling.is_some() { "Compiling…" } else { "Compile" });
        let clicked = ui.add_enabled(self.compiling.is_none(), button).clicked();
        let shown = board.display_path(&makehint);
        widgets::note(
            ui,
            format!("Runs {shown} under DOSBox on a copy. The result is written when you save."),
        );
        if clicked || asked {
            let (makehint, text, source) = (board.host_path(&makehint), open.bytes.clone(), source.clone());
            let revision = board.revision_of(&source);
            let setup = DosboxSettings::of(cx.preferences);
            self.compiling = Some(Job::start(ui.ctx(), move || {
                let bytes = compile_hints(&setup, &makehint, &source.name(), &text)?;
                Ok(Compiled { source, revision, bytes })
            }));
        }
    }

    /// Puts what MAKEHINT wrote on the board, once it has ended.
    pub fn finish(&mut self, cx: &mut Cx<'_>) {
        let Some(compiled) = Job::finish(&mut self.compiling) else { return };
        let change = compiled.and_then(|Compiled { source, revision, bytes }| {
            if cx.board.revision_of(&source) != revision {
                return Err(Refusal::at(source, "It changed while MAKEHINT was running. Compile it again."));
            }
            let target = compile::compiled_path(cx.board, &source);
            cx.say(format!("{} already holds these hints.", target.name()));
            compile::store_compiled(cx.board, &source, bytes)
        });
        cx.apply(change);
    }
}

fn exports(ui: &mut Ui) -> Option<Format> {
    widgets::subheading(ui, "Export");
    let formats = [(Format::Html, "Web page…"), (Format::Uhs, "UHS 88a…"), (Format::Json, "JSON…")];
    let clicked =
        ui.horizontal_wrapped(|ui| formats.map(|(format, text)| ui.button(text).clicked().then_some(format)));
    widgets::note(
        ui,
        "These need nothing installed. The web page is one file that reveals an answer at a time, also on a phone.",
    );
    clicked.inner.into_iter().flatten().next()
}
