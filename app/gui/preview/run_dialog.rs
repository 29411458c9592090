//! "Run in DOSBox": which door, what is copied and which drop files it gets, before it starts.

use std::mem::discriminant;
use std::path::PathBuf;
use std::str::FromStr;

use doorwright_formats::dos::drop_file::Kind;
use doorwright_formats::{DosPath, Invalid};
use egui::{CollapsingHeader, RichText, TextEdit, Ui};

use crate::board::{Board, BoardPath};
use crate::dosbox::{DosboxSettings, Folder, Mode, Plan};
use crate::gui::{Cx, Derived, theme, widgets};
use crate::simulation::{PreviewContext, PreviewTarget};
use crate::software::{DoorId, Node};

const FOLDERS_HELP: &str = "One DOS folder a line; /S takes its subfolders too. Download areas are never copied. \
                            The door runs on this copy, with your unsaved edits, so the board cannot change.";
const DOSBOX_HELP: &str = "The DOSBox, DOSBox-X or DOSBox Staging program. Leave it empty to have it found.";
const FOSSIL_HELP: &str =
    r"In place of Doorwright's own: a DOS command such as C:\UTIL\BNU.COM, or a file on this computer.";
const LOCAL_HELP: &str = "The drop files then say COM0, and you play at DOS's own keyboard.";

#[derive(Clone, PartialEq)]
struct DoorOnNode {
    node: Node,
    id: DoorId,
}

pub(super) struct RunDialog {
    doors: Vec<(DoorOnNode, String)>,
    door: Option<DoorOnNode>,
    /// Made afresh for each door that is chosen.
    form: Option<Result<Form, String>>,
    dosbox: Derived<String, Result<PathBuf, String>>,
}

struct Form {
    /// As Doorwright would have it, before the sysop's edits.
    proposed: Plan,
    folders: String,
    drop_files: String,
    viewed: usize,
    local: bool,
}

impl RunDialog {
    pub fn new(board: &Board, preview_target: &PreviewTarget, suggested: Option<DoorId>) -> Self {
        let (homes, mut doors) = (board.homes(), Vec::new());
        for node in &homes {
            let place = if homes.len() > 1 {
                format!(" ({})", board.display_path(&node.home))
            } else {
                String::new()
            };
            for door in board.doors(node) {
                let name = format!("{}, {}{place}", door.id, door.title);
                doors.push((DoorOnNode { node: node.clone(), id: door.id }, name));
            }
        }
        // Of equally good doors, `max_by_key` gives the last.
        let best =
            doors.iter().rev().max_by_key(|(door, _)| door.fit(board, preview_target, suggested.as_ref()));
        Self { door: best.map(|(door, _)| door.clone()), doors, form: None, dosbox: Derived::default() }
    }

    /// Shows the dialog in `slot` until it is closed. Returns the plan when the sysop starts it.
    pub fn show(
        slot: &mut Option<Self>,
        ui: &Ui,
        cx: &mut Cx<'_>,
        context: &PreviewContext<'_>,
    ) -> Option<Plan> {
        let dialog = slot.as_mut()?;
        let ((started, cancelled), escaped) = widgets::dialog(ui, "Run a real door in DOSBox", 680.0, |ui| {
            let plan = widgets::dialog_body(ui, |ui| dialog.body(ui, cx, context));
            widgets::dialog_buttons(ui, |ui| {
                let start = ui.add_enabled(plan.is_some(), widgets::primary_button(ui, "Start"));
                let start = if plan.is_some() { widgets::focus_by_default(start) } else { start };
                (plan.filter(|_| start.clicked()), ui.button("Cancel").clicked())
            })
        });
        if let (Some(plan), Some(door), Some(Ok(form))) = (&started, &dialog.door, &dialog.form) {
            remember_folders(cx, &door.node.home, plan, &form.proposed);
        }
        slot.take_if(|_| started.is_some() || cancelled || escaped);
        started
    }

    /// The plan as it stands, if it can be run.
    fn body(&mut self, ui: &mut Ui, cx: &mut Cx<'_>, context: &PreviewContext<'_>) -> Option<Plan> {
        let setup = DosboxSettings::of(cx.preferences);
        let search = |setup: DosboxSettings| move || setup.find().map_err(|error| error.to_string());
        let found = self.dosbox.get(ui.ctx(), setup.program.clone(), || search(setup)).cloned();
        let plan = self.door_rows(ui, context);
        let found_at = found.clone().and_then(Result::ok).map(|program| program.display().to_string());
        widgets::form_row(ui, "DOSBox", DOSBOX_HELP, |ui| {
            let when_empty = found_at.as_deref().unwrap_or("Not found");
            setting(ui, "DOSBox program", when_empty, &mut cx.preferences.dosbox);
            if let Some(Err(reason)) = &found {
                widgets::error(ui, reason);
            }
        });
        widgets::form_row(ui, "FOSSIL driver", FOSSIL_HELP, |ui| {
            setting(ui, "FOSSIL driver", "Doorwright's own", &mut cx.preferences.fossil);
            widgets::note(ui, FOSSIL_HELP);
        });
        plan.filter(|_| found_at.is_some())
    }

    fn door_rows(&mut self, ui: &mut Ui, context: &PreviewContext<'_>) -> Option<Plan> {
        let Some(door) = &mut self.door else {
            widgets::error(ui, "No door menu of this board has a door. Add one on the Doors page.");
            return None;
        };
        widgets::form_row(ui, "Door", "Its commands are run, up to its return to the board.", |ui| {
            let mut listed = self.doors.iter().map(|(listed, _)| listed);
            let is_it = |listed: &&DoorOnNode| listed.id == door.id && listed.node.home == door.node.home;
            let mut chosen = listed.find(is_it).unwrap_or(door).clone();
            if widgets::choice(ui, "Door to run", &mut chosen, self.doors.clone()).changed() {
                *door = chosen;
                self.form = None;
            }
            let nodes = context.board.nodes();
            let nodes: Vec<_> = nodes.iter().filter(|node| node.home == door.node.home).collect();
            let choices = nodes.iter().map(|node| ((*node).clone(), format!("On node {}", node.number)));
            if nodes.len() > 1 && widgets::choice(ui, "Node to call", &mut door.node, choices).changed() {
                self.form = None;
            }
            let form = self.form.get_or_insert_with(|| Form::new(context, door));
            match form {
                Ok(form) => form.proposed.notes.iter().for_each(|note| widgets::warning(ui, note)),
                Err(reason) => widgets::error(ui, reason),
            }
        });
        self.form.as_mut()?.as_mut().ok()?.rows(ui)
    }
}

impl DoorOnNode {
    /// How well the door matches what the sysop is looking at; higher is better.
    fn fit(&self, board: &Board, preview_target: &PreviewTarget, suggested: Option<&DoorId>) -> [bool; 3] {
        let start = board.start_on(&self.id, self.node.number).ok();
        let is_installed =
            start.as_ref().is_some_and(|start| start.programs(board).all(|file| file.is_some()));
        match (preview_target, start.and_then(|start| PreviewTarget::of_steps(board, &start.trace.steps))) {
            (PreviewTarget::Menu { home }, _) => {
                [*home == self.node.home, suggested == Some(&self.id), is_installed]
            }
            (PreviewTarget::Door { door, .. }, _) => [*door == self.id; 3],
            (PreviewTarget::Question { folder, .. }, Some(PreviewTarget::Trivia { folder: its, .. })) => {
                [true, *folder == its, true]
            }
            (
                PreviewTarget::Trivia { folder, node, .. },
                Some(PreviewTarget::Trivia { folder: its, node: its_node, .. }),
            ) => [true, *folder == its, *node == its_node],
            (_, Some(its)) => {
                [discriminant(&its) == discriminant(preview_target), its == *preview_target, true]
            }
            (_, None) => [false; 3],
        }
    }
}

impl Form {
    fn new(context: &PreviewContext<'_>, door: &DoorOnNode) -> Result<Self, String> {
        let start =
            context.board.start_on(&door.id, door.node.number).map_err(|reason| reason.to_string())?;
        let proposed = Plan::for_door(context, &start);
        let folders = lines(&proposed.clone().with_saved_folders(context.board).folders).join("\n");
        let drop_files = lines(&proposed.drop_files).join("\n");
        Ok(Self { proposed, folders, drop_files, viewed: 0, local: false })
    }

    fn rows(&mut self, ui: &mut Ui) -> Option<Plan> {
        let mut plan = self.proposed.clone();
        plan.mode = if self.local { Mode::Local } else { Mode::Caller };
        let folders = list::<Folder>(ui, "Folders to copy", FOLDERS_HELP, &mut self.folders);
        let drop_help = format!("One path a line, ending in {}.", Kind::names());
        let drop_files = list::<DosPath>(ui, "Drop files", &drop_help, &mut self.drop_files);
        let all_fit = widgets::form_row(ui, "", &drop_help, |ui| {
            let all_fit = self.view_drop_file(ui, &plan, drop_files.as_deref().unwrap_or_default());
            let local = ui.checkbox(&mut self.local, "Local mode, in DOSBox's own window");
            widgets::Help::attach(&local, "Local mode", LOCAL_HELP);
            all_fit
        });
        (plan.folders, plan.drop_files) = (folders?, drop_files?);
        all_fit.then_some(plan)
    }

    /// Shows one drop file field by field. False if any of them cannot be written.
    fn view_drop_file(&mut self, ui: &mut Ui, plan: &Plan, paths: &[DosPath]) -> bool {
        let files = match paths.iter().map(|path| plan.drop_file(path)).collect::<Result<Vec<_>, _>>() {
            Ok(files) => files,
            Err(reason) => {
                widgets::error(ui, reason);
                return false;
            }
        };
        CollapsingHeader::new("See a drop file").show(ui, |ui| {
            self.viewed = self.viewed.min(paths.len().saturating_sub(1));
            widgets::choice(ui, "Drop file to see", &mut self.viewed, lines(paths).into_iter().enumerate());
            ui.spacing_mut().interact_size.y = 0.0;
            egui::Grid::new("fields").spacing([theme::WIDE_GAP, theme::SMALL_GAP]).show(ui, |ui| {
                for field in
                    files.get(self.viewed).map(|(kind, bytes)| kind.fields(bytes)).unwrap_or_default()
                {
                    ui.weak(field.place);
                    ui.label(field.name);
                    ui.label(RichText::new(field.value).monospace());
                    ui.end_row();
                }
            });
        });
        true
    }
}

fn lines(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

/// A box with an item on each line. `None` while one of them cannot be read.
fn list<T: FromStr<Err = Invalid>>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    text: &mut String,
) -> Option<Vec<T>> {
    widgets::form_row(ui, label, help, |ui| {
        let editor = TextEdit::multiline(text).font(egui::TextStyle::Monospace).desired_rows(2);
        ui.add(editor.margin(theme::GAP).desired_width(f32::INFINITY)).accessible_name(label);
        let items: Result<_, Invalid> =
            text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::parse).collect();
        match &items {
            Ok(_) => drop(widgets::note(ui, help)),
            Err(reason) => widgets::error(ui, reason),
        }
        items.ok()
    })
}

fn setting(ui: &mut Ui, name: &str, when_empty: &str, value: &mut Option<PathBuf>) {
    let mut text = value.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
    if ui.add(widgets::hinted_box(&mut text, when_empty)).accessible_name(name).changed() {
        *value = Some(text).filter(|text| !text.is_empty()).map(PathBuf::from);
    }
}

/// Keeps a list that differs from the proposed one with the board's settings.
fn remember_folders(cx: &mut Cx<'_>, home: &BoardPath, plan: &Plan, proposed: &Plan) {
    let wanted = (plan.folders != proposed.folders).then(|| lines(&plan.folders));
    let saved = cx.board.settings().folder(home).and_then(|home| home.run_folders.get(&plan.title));
    if saved != wanted.as_ref() {
        let description = format!("Changed the folders copied for {}", plan.title);
        cx.apply(cx.board.change_settings(description, |settings| {
            let lists = &mut settings.folder_mut(home).run_folders;
            lists.remove(&plan.title);
            lists.extend(wanted.map(|folders| (plan.title.clone(), folders)));
        }));
    }
}
