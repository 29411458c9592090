//! The Problems page: everything that the doctor finds, with what its fix would change.

use doorwright_formats::{DosText, Severity};
use egui::{Context, RichText, Ui};

use super::{Badge, Entry, Page};
use crate::board::diff::{FileDiff, visible};
use crate::board::{Board, Change, FileVersions, Refusal};
use crate::doctor::{self, Finding};
use crate::gui::widgets::{self, Column, Row, Selection, Table};
use crate::gui::{Cx, Derived, Job, theme};
use crate::words::count;

const FIX_ALL: &str = "Fix all that can be fixed";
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

/// One problem, with its finding in each node's copy of the file.
pub(super) struct Problem<'a> {
    pub first: &'a Finding,
    all: Vec<&'a Finding>,
}

/// The findings, worst first, with what several nodes share said once.
pub(super) fn problems(findings: &[Finding]) -> Vec<Problem<'_>> {
    let (mut problems, mut places) = (Vec::<Problem<'_>>::new(), std::collections::HashMap::new());
    for finding in findings {
        let place = *places.entry((finding.rule, &finding.message)).or_insert(problems.len());
        match problems.get_mut(place).filter(|known| known.all.iter().all(|other| other.file != finding.file))
        {
            Some(known) => known.all.push(finding),
            None => problems.push(Problem { first: finding, all: vec![finding] }),
        }
    }
    problems
}

impl Page for ProblemsPage {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        match Job::finish(&mut self.fixing) {
            Some((revision, change)) if revision == cx.board.revision() => drop(cx.apply(Ok(change))),
            Some(_) => self.fix_all(cx),
            None => {}
        }
        let problems = problems(cx.findings);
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
        table.show(&mut body, &mut self.selection, |row| problems[row].row(ui, cx.board));
        silenced(&mut footer, cx);
    }

    fn has_form(&self) -> bool {
        true
    }

    fn form(&mut self, ui: &mut Ui, cx: &mut Cx<'_>) {
        let problems = problems(cx.findings);
        let Some(problem) = problems.get(self.selection.current()) else {
            widgets::form_header(ui, "No problems", |_| {});
            ui.weak("The board's files are checked again after every edit. To see whether each door starts, use Test all on the Doors page.");
            return;
        };
        let (board, finding) = (cx.board, problem.first);
        let title = format!("{} {:?}", widgets::severity_sign(finding.severity), finding.severity);
        widgets::form_header(ui, &title, |_| {});
        widgets::form(ui, "problem", |ui| {
            ui.label(problem.message(board));
            ui.horizontal_wrapped(|ui| problem.buttons(ui, cx));
            ui.add_space(theme::SMALL_GAP);
            match finding.fix {
                Some(_) => self.show_fix(ui, board, problem),
                None => {
                    problem.all.iter().for_each(|finding| widgets::card(ui, |ui| excerpt(ui, board, finding)))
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
        Some(Badge::Trouble(problems(serious).len(), serious.first()?.severity))
    }

    fn entries(&self, _: &Board) -> Vec<Entry> {
        vec![Entry::action(FIX_ALL, Self::fix_all)]
    }
}

impl ProblemsPage {
    pub(super) fn fix_all(&mut self, cx: &mut Cx<'_>) {
        let board = cx.board.clone();
        self.fixing = Some(Job::start(&cx.ctx(), move || (board.revision(), doctor::fix_all(&board).0)));
    }

    /// Selects one of [`problems`].
    pub(super) fn select(&mut self, problem: usize) {
        self.selection.select(problem);
    }

    fn show_fix(&mut self, ui: &mut Ui, board: &Board, problem: &Problem<'_>) {
        let key = (board.revision(), format!("{} {}", problem.first.place(), problem.first.message));
        self.fix_diffs.get(ui.ctx(), key.clone(), || {
            let (board, findings) = (board.clone(), problem.all.iter().copied().cloned().collect::<Vec<_>>());
            move || Ok(diffs_of(&board, &fix_each(&board, &findings)?))
        });
        match self.fix_diffs.latest().filter(|_| self.fix_diffs.is_for(&key)) {
            Some(Ok(diffs)) => {
                widgets::subheading(ui, "What the fix changes");
                diffs.chunks(1).for_each(|diff| widgets::card(ui, |ui| widgets::diffs(ui, board, diff, 40)));
            }
            Some(Err(refusal)) => widgets::message(ui, Severity::Warning, &refusal.to_string()),
            None => {}
        }
    }
}

impl Problem<'_> {
    pub fn message(&self, board: &Board) -> String {
        visible(&widgets::with_dos_paths(board, &self.first.message))
    }

    fn row(&self, ui: &Ui, board: &Board) -> Row {
        let (Finding { severity, file, .. }, message) = (self.first, self.message(board));
        let sign =
            RichText::new(widgets::severity_sign(*severity)).color(widgets::severity_colour(ui, *severity));
        let place = match self.all.len() {
            1 => format!("{}{}", file.dos_name(), line_text(self.first)),
            files => format!("{} +{}", file.dos_name(), files - 1),
        };
        Row::new(format!("{severity:?}: {message}"), [sign, message.into(), RichText::new(place).weak()])
    }

    fn buttons(&self, ui: &mut Ui, cx: &mut Cx<'_>) {
        if self
            .first
            .fix
            .as_ref()
            .is_some_and(|fix| ui.add(widgets::primary_button(ui, &fix.label)).clicked())
        {
            cx.apply(fix_each(cx.board, self.all.iter().copied()));
        }
        for finding in &self.all {
            let name = format!("Show {}", place(cx.board, finding));
            if ui.button(if self.all.len() > 1 { &name } else { "Show" }).accessible_name(&name).clicked() {
                cx.reveal(&finding.file, finding.line);
            }
        }
        let rule = self.first.rule;
        let about = format!(
            "Stops the rule {rule} on this board. It finds: {}",
            doctor::describe(rule).unwrap_or_default()
        );
        let silence = ui.add(widgets::quiet_button("Silence")).accessible_name(format!("Silence {rule}"));
        if silence.on_hover_text(about).clicked() {
            cx.apply(doctor::silence(cx.board, rule, true));
        }
    }
}

/// The fixes of one problem as one change. One node's fix may mend the others too, which then refuse.
fn fix_each<'a>(board: &Board, findings: impl IntoIterator<Item = &'a Finding>) -> Result<Change, Refusal> {
    let mut findings =
        findings.into_iter().filter_map(|finding| Some((&finding.file, finding.fix.as_ref()?)));
    let Some((_, first)) = findings.next() else { return Ok(Change::default()) };
    let mut all = first.change(board)?;
    for (file, fix) in findings {
        if all.files().all(|(changed, _)| changed != file) {
            all = fix.change(&board.with(&all)?).into_iter().fold(all, Change::and);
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
    FileDiff::of_all(&versions.map(FileVersions::into_edited).collect::<Vec<_>>(), board.settings())
}

fn line_text(finding: &Finding) -> String {
    finding.line.map_or_else(String::new, |line| format!(" line {line}"))
}

fn place(board: &Board, finding: &Finding) -> String {
    format!("{}{}", board.display_path(&finding.file), line_text(finding))
}

fn tally(problems: &[Problem<'_>]) -> String {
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
    let options = [(None, "Report again".to_owned())]
        .into_iter()
        .chain(rules.iter().map(|rule| (Some(rule), rule.clone())));
    let mut chosen = None;
    widgets::sides(
        ui,
        |ui| drop(ui.weak(text)),
        |ui| widgets::choice(ui, "Report again", &mut chosen, options),
    );
    if let Some(rule) = chosen {
        cx.apply(doctor::silence(cx.board, rule, false));
    }
}
