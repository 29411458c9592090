//! What adding a door would change, and the archive's documents.

use doorwright_formats::Severity;
use egui::{Label, RichText, TextStyle, Ui};

use super::super::spitfire::CONFIRM_MAP;
use super::trying::Trying;
use crate::board::diff::{FileDiff, Mark, visible};
use crate::board::disk::size_text;
use crate::board::{Board, BoardPath, Change, FileKind, FileVersions, Refusal};
use crate::doors::install::{self, Choices, Installation, NextStep, Package, Proposal, Trial};
use crate::doors::test;
use crate::gui::{theme, widgets};
use crate::software::batch_text::{batch_path, go_to};
use crate::software::{Declined, DoorEdit, DoorId, NewDoor, Node, Remedy};
use crate::words::count;

#[derive(Default)]
pub(super) struct Review {
    /// Kept when a later step is declined, so that the form stays filled in.
    pub proposal: Option<Proposal>,
    pub change: Option<Change>,
    pub declined: Option<Declined>,
    pub drop_file: String,
    /// The door to test once it is installed.
    pub name: Option<DoorId>,
    pub keeps_names: bool,
    pub keeps_files: bool,
    pub is_closed: bool,
    /// For a door that does not play.
    pub next_step: Option<NextStep>,
    /// The command that sets the door up, in its folder.
    pub setup: Option<String>,
    summary: Option<String>,
    diffs: Vec<FileDiff>,
}

impl Review {
    pub fn of(
        board: &Board,
        package: Option<&Package>,
        choices: Result<Choices, Refusal>,
        node: &Node,
        trial: Option<&Trial>,
    ) -> Self {
        let mut review = Self::default();
        let change = choices.map_err(Declined::from).and_then(|choices| match package {
            Some(package) => review.install(board, package, &choices, trial),
            None => typed_in(board, node, &choices),
        });
        match change.and_then(|change| Ok(board.with(&change).map(|_| change)?)) {
            Ok(change) => {
                let is_doors =
                    |path: &BoardPath| review.proposal.as_ref().is_some_and(|proposal| proposal.holds(path));
                let versions =
                    change.files().filter(|(path, _)| !is_doors(path)).map(|(path, after)| FileVersions {
                        path: path.clone(),
                        before: board.bytes(path).cloned(),
                        after: after.cloned(),
                    });
                let in_short = |diff: FileDiff| match FileKind::by_name(&diff.path) {
                    Some(FileKind::Screen) => {
                        FileDiff { summary: "lists the new door".to_owned(), lines: Vec::new(), ..diff }
                    }
                    _ => diff,
                };
                let diffs = FileDiff::of_all(
                    &versions.map(FileVersions::into_edited).collect::<Vec<_>>(),
                    board.settings(),
                );
                review.diffs.extend(diffs.into_iter().map(in_short));
                review.change = Some(change);
            }
            Err(declined) => review.declined = Some(declined),
        }
        review
    }

    fn install(
        &mut self,
        board: &Board,
        package: &Package,
        choices: &Choices,
        trial: Option<&Trial>,
    ) -> Result<Change, Declined> {
        let choices = &trial.map_or_else(|| choices.clone(), |trial| trial.choices(choices));
        let proposal = install::propose(board, package, choices).inspect_err(|_| {
            // A folder that is half typed must not empty the other boxes.
            let settled = Choices { folder: None, drop_folders: Vec::new(), ..choices.clone() };
            self.proposal = install::propose(board, package, &settled).ok();
        })?;
        self.drop_file.clone_from(&proposal.drop_file);
        let proposal = self.proposal.insert(proposal);
        let mut installed = install::install(board, package, proposal, choices)?;
        if let Some(trial) = trial {
            trial.finish(board, proposal, &mut installed)?;
            self.next_step = trial.next_step(board, package, proposal);
            let programs = test::setup_programs(&board.with(&installed.change)?, &installed.name);
            let named = self.next_step.as_ref().and_then(|step| step.setup.clone());
            self.setup = named.or(programs.first().map(BoardPath::dos_name));
            self.is_closed = installed.is_closed;
        }
        let written = installed.change.files().filter(|(path, _)| proposal.holds(path));
        let sizes: Vec<_> = written.map(|(_, bytes)| bytes.map_or(0, |bytes| bytes.len() as u64)).collect();
        let (files, size) = (count(sizes.len(), "file"), size_text(sizes.iter().sum()));
        self.summary = Some(match (&proposal.updates, &installed.name) {
            (Some(letter), _) => {
                format!("Door {letter} gets {files}, {size}, in {}.", proposal.folder)
            }
            (None, DoorId::Listed(letter)) if installed.is_closed => {
                format!(
                    "It becomes door {letter}, closed to callers, with {files}, {size}, in {}.",
                    proposal.folder
                )
            }
            (None, DoorId::Listed(letter)) => {
                format!("It becomes door {letter}, with {files}, {size}, in {}.", proposal.folder)
            }
            (None, DoorId::Folder(_)) => format!("{files}, {size}, go into {}.", proposal.folder),
        });
        self.diffs = adapted_lines(&installed);
        (self.keeps_names, self.keeps_files) = (installed.keeps_names, installed.keeps_files);
        (self.drop_file, self.name) = (installed.drop_file, Some(installed.name));
        Ok(installed.change)
    }
}

/// A door that is already in its folder, or with neither folder nor command a menu line alone.
fn typed_in(board: &Board, node: &Node, choices: &Choices) -> Result<Change, Declined> {
    let title = choices.title.clone().filter(|title| !title.trim().is_empty());
    let (title, access) =
        title.zip(choices.access.clone()).ok_or_else(|| Refusal::new("Give the door a title to begin."))?;
    let folder =
        choices.folder.as_deref().filter(|folder| !folder.trim().is_empty()).map(batch_path).transpose()?;
    if folder.is_some() && choices.commands.is_empty() {
        return Err(Refusal::new("Give the command that starts the door.").into());
    }
    let commands = folder.iter().flat_map(go_to).chain(choices.commands.iter().cloned()).collect();
    let (section, errorlevel) = (choices.section.clone(), choices.errorlevel);
    let door = NewDoor { section, folder, errorlevel, ..NewDoor::new(title, access, commands) };
    board.software().edit(board, node, &DoorEdit::Add(door), choices.scope)
}

/// How each config and batch file differs from the archive's sample.
fn adapted_lines(installed: &Installation) -> Vec<FileDiff> {
    let files = installed.changed.chunk_by(|one, next| one.file == next.file);
    let diffs = files.filter_map(|lines| {
        let marked = lines.iter().flat_map(|line| [(Mark::Removed, &line.from), (Mark::Added, &line.to)]);
        let shown = marked
            .filter(|(_, text)| !text.trim().is_empty())
            .map(|(mark, text)| (mark, visible(text.trim_end())));
        let summary = format!("{} fitted to this board", count(lines.len(), "line"));
        Some(FileDiff { path: lines.first()?.file.clone(), summary, lines: shown.collect() })
    });
    diffs.collect()
}

#[derive(Default)]
pub(super) struct ReviewPane {
    shows_documents: bool,
    document: usize,
    /// The home whose letter map the sysop has just asked to confirm.
    pub map_to_confirm: Option<BoardPath>,
    /// Whether the sysop has just asked for the setup program.
    pub wants_setup: bool,
}

impl ReviewPane {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        board: &Board,
        package: Option<&Package>,
        review: &Review,
        trying: Option<&mut Trying>,
    ) {
        let documents = package.map_or(&[][..], |package| &package.documents);
        let tabs = [(false, "What will change"), (true, "Documents")];
        ui.horizontal(|ui| {
            widgets::tabs(
                ui,
                &mut self.shows_documents,
                tabs.get(..1 + documents.len().min(1)).unwrap_or(&[]),
            );
            if self.shows_documents {
                let names = documents.iter().map(|document| visible(&document.path)).enumerate();
                widgets::choice(ui, "Document", &mut self.document, names);
            }
        });
        match documents.get(self.document).filter(|_| self.shows_documents) {
            Some(document) => show_document(ui, &document.path, &document.text),
            None => widgets::scroll(ui, "review", |ui| {
                // Columns would justify the text, and run it under the scroll bar.
                ui.set_max_width(ui.available_width() - theme::WIDE_GAP);
                ui.vertical(|ui| {
                    // The search may yet show which program is the game.
                    let is_early =
                        review.proposal.is_none() && trying.as_ref().is_some_and(|it| it.is_running());
                    self.wants_setup = trying.is_some_and(|trying| trying.show(ui, review));
                    if !is_early {
                        self.show_changes(ui, board, review);
                    }
                });
            }),
        }
    }

    fn show_changes(&mut self, ui: &mut Ui, board: &Board, review: &Review) {
        if let Some(Declined { reason, remedy }) = &review.declined {
            widgets::warning(ui, widgets::with_dos_paths(board, &reason.to_string()));
            if let Remedy::ConfirmMap(home, _) = remedy
                && ui.button(CONFIRM_MAP).clicked()
            {
                self.map_to_confirm = Some(home.clone());
            }
        }
        let Some(change) = &review.change else { return };
        review.summary.iter().for_each(|summary| drop(ui.label(widgets::bold(summary))));
        for warning in widgets::said_once(board, change.warnings()) {
            widgets::message(ui, Severity::Note, &warning);
        }
        review.diffs.iter().for_each(|diff| widgets::diff(ui, board, diff, 60));
    }
}

/// The archive's FILE_ID.DIZ, if it has one.
pub(super) fn show_description(ui: &mut Ui, package: &Package) {
    let Some(description) = package.documents.first().filter(|document| document.path == "FILE_ID.DIZ")
    else {
        return;
    };
    let lines: Vec<_> = description.text.trim_end().lines().take(20).map(visible).collect();
    ui.add_space(theme::GAP);
    widgets::subheading(ui, "From its author");
    ui.add(Label::new(RichText::new(lines.join("\n")).monospace().weak()).wrap());
}

/// Only the lines in view are laid out, since a manual can have thousands.
fn show_document(ui: &mut Ui, name: &str, text: &str) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let (height, lines) = (ui.text_style_height(&TextStyle::Monospace), text.lines().count());
    egui::ScrollArea::both().id_salt(name).auto_shrink(false).show_rows(ui, height, lines, |ui, rows| {
        let shown: Vec<_> = text.lines().skip(rows.start).take(rows.len()).map(visible).collect();
        crate::gui::keyboard::scrolled_by_keys(|ui: &mut Ui| {
            ui.add(Label::new(RichText::new(shown.join("\n")).monospace()).extend())
        })(ui)
    });
}
