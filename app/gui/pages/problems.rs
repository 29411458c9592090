//! The Problems page: everything that the doctor finds, with what its fix would change.

use doorwright_formats::{DosText, Severity};
use egui::{Context, RichText, Ui};

use super::door_menu::DoorMenuPage;
use super::{Badge, Entry, Page};
use crate::board::diff::{FileDiff, visible};
use crate::board::{Board, Change, FileVersions, Refusal};
use crate::doctor::{self, Finding, SharedProblem};
use crate::gui::session;
use crate::gui::widgets::{self, Column, Row, Selection, Table};
use crate::gui::{Cx, Derived, Job, theme};
use crate::words::count;

const FIX_ALL: &str = "Fix all that can be fixed";
const NO_REPAIR: &str = "The test found no change that makes this door work.";
const COLUMNS: &[Column] =
    &[Column::fixed("", 28.0), Column::growing("Problem", 2.0), Column::fixed("Where", 148.0).optional()];
/// How many lines of the file are shown on each side of a problem's.
const LINES_AROUND: usize = 3;

#[derive(Default)]
pub struct ProblemsPage {
    selection: Selection,
    /// With the revision of the board that it started from.
    fixing: Option<Job<(u64, Change)>>,
    /// What the selected problem's fix would change, by the board's revision and the problem's place and words.
    fix_diffs: Derived<(u64, String), Result<Vec<FileDiff>, Refusal>>,
}

impl Page for ProblemsPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        match Job::finish(&mut self.fixing) {
            Some((revision, change)) if revision == cx.board.revision() => drop(cx.apply(Ok(change))),
            Some(_) => self.fix_all(cx),
            None => {}
        }
        let problems = doctor::problems(cx.board, cx.findings);
        let fixable = problems.iter().filter(|problem| problem.first.unattended_fix().is_some()).count();
        widgets::header(ui, "Problems", &tally(&problems), |ui| {
            let button = widgets::primary_button(ui, &format!("Fix {}", count(fixable, "problem")));
            if fixable > 0 && ui.add_enabled(self.fixing.is_none(), button).on_hover_text(FIX_ALL).clicked() {
                self.fix_all(cx);
            }
        });
        let (mut body, mut footer) = widgets::body_and_footer(ui);
        let table = Table::new("Problems", COLUMNS, problems.len()).prose_rows();
        let table = table.when_empty("✓ Nothing is wrong in the files that Doorwright reads.");
        table.show(&mut body, &mut self.selection, |index| row(ui, cx.board, &problems[index]));
        silenced(&mut footer, cx);
    }

    fn has_form(&self) -> bool {
        true
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let problems = doctor::problems(cx.board, cx.findings);
        let Some(problem) = problems.get(self.selection.current()) else {
            widgets::form_header(ui, "No problems", |_| {});
            ui.weak("The board's files are checked again after every edit. To see whether each door starts, use Test all on the Doors page.");
            return;
        };
        let (board, finding) = (cx.board, problem.first);
        let title = format!("{} {:?}", widgets::severity_sign(finding.severity), finding.severity);
        widgets::form_header(ui, &title, |_| {});
        widgets::form(ui, "problem", |ui| {
            ui.label(message(board, problem));
            ui.horizontal_wrapped(|ui| buttons(ui, cx, problem));
            let tried = finding.fix.as_ref().map(|fix| format!("{}. That worked on the copy.", fix.label));
            match finding.tested_door {
                Some(_) => drop(widgets::note(ui, tried.as_deref().unwrap_or(NO_REPAIR))),
                None => ui.add_space(theme::SMALL_GAP),
            }
            match finding.fix {
                Some(_) => self.show_fix(ui, board, problem),
                None => {
                    places(problem).iter().for_each(|one| widgets::card(ui, |ui| excerpt(ui, board, one)))
                }
            }
        });
    }

    fn scrolls_itself(&self) -> bool {
        true
    }

    fn badge(&mut self, _: &Context, cx: &Cx<'_>) -> Option<Badge> {
        let serious =
            &cx.findings[..cx.findings.partition_point(|finding| finding.severity != Severity::Note)];
        Some(Badge::Trouble(doctor::problems(cx.board, serious).len(), serious.first()?.severity))
    }

    fn entries(&self, _: &Board) -> Vec<Entry> {
        vec![Entry::action(FIX_ALL, Self::fix_all)]
    }
}

impl ProblemsPage {
    fn fix_all(&mut self, cx: &mut Cx<'_>) {
        let board = cx.board.clone();
        self.fixing = Some(Job::start(&cx.ctx(), move || (board.revision(), doctor::fix_all(&board).0)));
    }

    /// Selects one of [`doctor::problems`].
    pub(super) fn select(&mut self, problem: usize) {
        self.selection.select(problem);
    }

    fn show_fix(&mut self, ui: &mut Ui, board: &Board, problem: &SharedProblem<'_>) {
        let key = (board.revision(), format!("{} {}", problem.first.place(), problem.first.message));
        self.fix_diffs.get(ui.ctx(), key.clone(), || {
            let (board, findings) = (board.clone(), problem.all.iter().copied().cloned().collect::<Vec<_>>());
            move || Ok(diffs_of(&board, &fix_each(&board, &findings)?))
        });
        match self.fix_diffs.latest().filter(|_| self.fix_diffs.is_for(&key)) {
            Some(Ok(diffs)) => {
                widgets::subheading(ui, "What the fix changes");
                widgets::diff_cards(ui, board, diffs, 40);
            }
            Some(Err(refusal)) => widgets::warning(ui, refusal),
            None => {}
        }
    }
}

pub(super) fn message(board: &Board, problem: &SharedProblem<'_>) -> String {
    visible(&widgets::with_dos_paths(board, &problem.message()))
}

/// Its findings, one for each line that they name.
fn places<'a>(problem: &SharedProblem<'a>) -> Vec<&'a Finding> {
    let mut places = problem.all.clone();
    places.dedup_by_key(|finding| finding.place());
    places
}

fn row(ui: &Ui, board: &Board, problem: &SharedProblem<'_>) -> Row {
    let (Finding { severity, file, .. }, message) = (problem.first, message(board, problem));
    let sign =
        RichText::new(widgets::severity_sign(*severity)).color(widgets::severity_colour(ui, *severity));
    let place = match places(problem).len() {
        1 => format!("{}{}", file.dos_name(), line_text(problem.first)),
        files => format!("{} +{}", file.dos_name(), files - 1),
    };
    Row::new(format!("{severity:?}: {message}"), [sign, message.into(), RichText::new(place).weak()])
}

fn buttons(ui: &mut Ui, cx: &mut Cx<'_>, problem: &SharedProblem<'_>) {
    let Finding { rule, fix, tested_door, .. } = problem.first;
    if let Some(fix) = fix {
        let label = if tested_door.is_some() { "Fix and test again" } else { &fix.label };
        if ui.add(widgets::primary_button(ui, label)).clicked()
            && cx.apply(fix_each(cx.board, problem.all.iter().copied()))
        {
            tested_door.iter().for_each(|door| cx.test_doors(std::slice::from_ref(door)));
        }
    }
    if let Some(door) = tested_door.clone().filter(|_| ui.button("Open its test").clicked()) {
        cx.go_and(move |page: &mut DoorMenuPage, cx| page.show_test(cx.board, &door));
    }
    let places = places(problem);
    for finding in &places {
        let name = format!("Show {}", place(cx.board, finding));
        if ui.button(if places.len() > 1 { &name } else { "Show" }).accessible_name(&name).clicked() {
            cx.reveal(&finding.file, finding.line);
        }
    }
    let about = format!(
        "Stops the rule {rule} on this board. It finds: {}",
        doctor::describe(rule).unwrap_or_default()
    );
    let silence = ui.add(widgets::quiet_button("Silence")).accessible_name(format!("Silence {rule}"));
    if silence.on_hover_text(about).clicked() {
        cx.apply(doctor::silence(cx.board, rule, true));
    }
}

/// The fixes of one problem as one change. One node's fix may be the others' too, and is made once.
fn fix_each<'a>(board: &Board, findings: impl IntoIterator<Item = &'a Finding>) -> Result<Change, Refusal> {
    let mut fixes = findings.into_iter().filter_map(|finding| finding.fix.as_ref());
    let Some(first) = fixes.next() else { return Ok(Change::default()) };
    let mut all = first.change(board)?;
    for fix in fixes {
        let so_far = board.with(&all)?;
        let is_made = |alone: Change| alone.files().all(|(path, bytes)| so_far.bytes(path) == bytes);
        if !fix.change(board).is_ok_and(is_made) {
            all = fix.change(&so_far).into_iter().fold(all, Change::and);
        }
    }
    Ok(all)
}

fn diffs_of(board: &Board, change: &Change) -> Vec<FileDiff> {
    let versions = change.files().map(|(path, after)| FileVersions {
        path: path.clone(),
        before: board.bytes(path).cloned(),
        after: after.cloned(),
    });
    session::diffs_of(board, versions.collect())
}

fn line_text(finding: &Finding) -> String {
    finding.line.map_or_else(String::new, |line| format!(" line {line}"))
}

fn place(board: &Board, finding: &Finding) -> String {
    format!("{}{}", board.display_path(&finding.file), line_text(finding))
}

fn tally(problems: &[SharedProblem<'_>]) -> String {
    let kinds = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Note, "note")];
    let counts =
        kinds.map(|(kind, noun)| (problems.iter().filter(|one| one.first.severity == kind).count(), noun));
    let present = counts.into_iter().filter(|(number, _)| *number > 0);
    present.map(|(number, noun)| count(number, noun)).collect::<Vec<_>>().join(", ")
}

/// The finding's place, with the lines around it.
fn excerpt(ui: &mut Ui, board: &Board, finding: &Finding) {
    ui.spacing_mut().item_spacing.y = theme::SMALL_GAP;
    widgets::subheading(ui, &place(board, finding));
    let is_text = board.settings().layout_of(&finding.file).is_none();
    let Some((line, bytes)) = finding.line.filter(|_| is_text).zip(board.bytes(&finding.file)) else {
        return;
    };
    let text = DosText::parse(bytes);
    for number in line.saturating_sub(LINES_AROUND).max(1)..=line + LINES_AROUND {
        let Some(words) = text.line(number - 1) else { break };
        let (mark, colour) = match number == line {
            true => ("►", widgets::severity_colour(ui, finding.severity)),
            false => (" ", theme::colours(ui).muted),
        };
        let shown =
            RichText::new(format!("{mark}{number:>4}  {}", visible(&words))).monospace().color(colour);
        ui.add(egui::Label::new(shown).truncate());
    }
}

fn silenced(ui: &mut Ui, cx: &mut Cx<'_>) {
    let rules = &cx.board.settings().silenced;
    if rules.is_empty() {
        widgets::note(ui, "A fix can be undone, and is written when you save.");
        return;
    }
    let text = format!("{} silenced on this board.", count(rules.len(), "rule"));
    let options =
        [(None, "Report again")].into_iter().chain(rules.iter().map(|rule| (Some(rule), rule.as_str())));
    let mut chosen = None;
    let list = |ui: &mut Ui| widgets::choice(ui, "Report again", &mut chosen, options);
    widgets::sides(ui, |ui| drop(ui.weak(text)), list);
    if let Some(rule) = chosen {
        cx.apply(doctor::silence(cx.board, rule, false));
    }
}
