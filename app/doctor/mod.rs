//! The doctor: rules that read a board and find what will break before a caller does.

mod board_files;
mod configs;
#[cfg(test)]
mod configs_tests;
mod door_dependencies;
mod door_lists;
mod doors;
mod dos_files;
mod failed_tests;
mod hints;
mod levels;
mod nightly;
mod questions;
mod routes;
mod shared;
mod spitfire;
mod uploads;

use std::fmt;
use std::sync::Arc;

use doorwright_formats::{Problem, Severity};

pub use failed_tests::examine_with_tests;
pub use shared::{SharedProblem, problems, tally};

use crate::board::{Board, BoardPath, BoardState, Change, Refusal};
use crate::software::DoorId;
use crate::words::count;

/// Each module's `RULE_GROUP`.
const RULE_GROUPS: &[&RuleGroup] = &[
    &board_files::RULE_GROUP,
    &doors::RULE_GROUP,
    &door_lists::RULE_GROUP,
    &spitfire::screens::RULE_GROUP,
    &configs::RULE_GROUP,
    &door_dependencies::RULE_GROUP,
    &questions::RULE_GROUP,
    &uploads::RULE_GROUP,
    &hints::RULE_GROUP,
    &levels::RULE_GROUP,
    &dos_files::RULE_GROUP,
    &nightly::RULE_GROUP,
];

/// A group of rules and the function that applies them.
struct RuleGroup {
    /// The heading of the rules in the manual.
    title: &'static str,
    /// The lasting name of each rule that `examine` can report, and what it finds.
    rules: &'static [(&'static str, &'static str)],
    examine: fn(&Board, &mut Vec<Finding>),
}

/// Something wrong with one file of the board.
#[derive(Debug, Clone)]
pub struct Finding {
    pub severity: Severity,
    pub rule: &'static str,
    pub file: BoardPath,
    /// From 1.
    pub line: Option<usize>,
    /// What a caller would suffer and what to do, without the file's name or the line.
    pub message: String,
    pub fix: Option<Fix>,
    /// The door whose test this reports.
    pub tested_door: Option<DoorId>,
}

type MakeFix = dyn Fn(&Board) -> Result<Change, Refusal> + Send + Sync;

/// The one repair that makes sense. It is worked out when asked for, on the board as it is then.
#[derive(Clone)]
pub struct Fix {
    /// The button's text: "Remove the space".
    pub label: String,
    /// Whether `check --fix` and Fix all may make it, with nobody looking at the result.
    pub unattended: bool,
    repair: Arc<MakeFix>,
}

impl Finding {
    pub fn new(severity: Severity, rule: &'static str, file: &BoardPath, message: impl Into<String>) -> Self {
        let (file, message) = (file.clone(), message.into());
        Self { severity, rule, file, message, line: None, fix: None, tested_door: None }
    }

    pub fn from_problem(file: &BoardPath, problem: &Problem) -> Self {
        Self::new(problem.severity, problem.rule, file, &problem.message).at(problem.line)
    }

    pub fn at(self, line: impl Into<Option<usize>>) -> Self {
        Self { line: line.into(), ..self }
    }

    pub fn with_fix(
        self,
        label: impl Into<String>,
        repair: impl Fn(&Board) -> Result<Change, Refusal> + Send + Sync + 'static,
    ) -> Self {
        Self { fix: Some(Fix { label: label.into(), unattended: true, repair: Arc::new(repair) }), ..self }
    }

    /// Keeps the fix for its own button: `check --fix` and Fix all leave it out.
    pub fn only_when_asked(self) -> Self {
        Self { fix: self.fix.map(|fix| Fix { unattended: false, ..fix }), ..self }
    }

    /// The fix, if `check --fix` and Fix all make it.
    pub fn unattended_fix(&self) -> Option<&Fix> {
        self.fix.as_ref().filter(|fix| fix.unattended)
    }

    /// The file and line: "SF/SF.BAT line 8".
    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.file.to_string(), |line| format!("{} line {line}", self.file))
    }
}

impl Fix {
    pub fn change(&self, board: &Board) -> Result<Change, Refusal> {
        (self.repair)(board)
    }
}

impl fmt::Debug for Fix {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.label)
    }
}

/// Why a fix can no longer be made.
fn out_of_date(file: &BoardPath) -> Refusal {
    Refusal::at(file, "The file has changed since it was checked.")
}

/// Everything that the board's rules find, worst first. Silenced rules are left out.
pub fn examine(board: &Board) -> Vec<Finding> {
    let mut findings = Vec::new();
    for group in RULE_GROUPS {
        (group.examine)(board, &mut findings);
    }
    let mut rules = findings.iter().map(|finding| finding.rule);
    debug_assert_eq!(rules.find(|rule| describe(rule).is_none()), None, "unlisted rule");
    findings.retain(|finding| !board.settings().silenced.contains(finding.rule));
    findings.sort_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
    findings
}

/// Every fix as one change, with the findings that it mends. The board is examined again after each,
/// since one repair can move or settle the next.
pub fn fix_all(board: &Board) -> (Change, Vec<Finding>) {
    fix_all_when(board, BoardState::Stopped)
}

/// The same, without the fixes that could not be saved on a board in this state.
pub fn fix_all_when(board: &Board, state: BoardState) -> (Change, Vec<Finding>) {
    const MOST_FIXES: usize = 500;
    let (mut board, mut all, mut mended) = (board.clone(), Change::default(), Vec::<Finding>::new());
    let at_first = examine(&board);
    let mut left = at_first.clone();
    while mended.len() < MOST_FIXES {
        let next = left.iter().find_map(|finding| {
            let tried = |done: &Finding| {
                (done.rule, done.place(), &done.message) == (finding.rule, finding.place(), &finding.message)
            };
            let change =
                finding.unattended_fix().filter(|_| !mended.iter().any(tried))?.change(&board).ok()?;
            board.check_savable(&change, state).ok()?;
            Some((board.with(&change).ok()?, change, finding.clone()))
        });
        let Some((fixed, change, finding)) = next else { break };
        (board, all) = (fixed, all.and(change));
        mended.push(finding);
        left = examine(&board);
    }
    // Counted as they were listed, however many steps each took.
    let is_gone =
        |found: &Finding| !left.iter().any(|one| (&one.file, &one.message) == (&found.file, &found.message));
    let listed = problems(&board, &at_first);
    let fixed =
        listed.iter().filter(|one| one.first.unattended_fix().is_some() && is_gone(one.first)).count();
    (all.described(format!("Fixed {}", count(fixed, "problem"))), mended)
}

/// Switches a rule off for this board, or on again.
pub fn silence(board: &Board, rule: &str, silenced: bool) -> Result<Change, Refusal> {
    if silenced && describe(rule).is_none() {
        return Err(Refusal::new(format!("There is no rule called {rule}.")));
    }
    let description = format!("{} the rule {rule}", if silenced { "Silenced" } else { "Switched on" });
    board.change_settings(description, |settings| match silenced {
        true => drop(settings.silenced.insert(rule.to_owned())),
        false => drop(settings.silenced.remove(rule)),
    })
}

/// What a rule finds.
pub fn describe(rule: &str) -> Option<&'static str> {
    RULE_GROUPS.iter().flat_map(|group| group.rules).find(|(name, _)| *name == rule).map(|(_, about)| *about)
}

/// Every rule as Markdown tables, which docs/doctor.md must hold.
pub fn rule_tables() -> String {
    let table = |group: &&RuleGroup| {
        let rows: String =
            group.rules.iter().map(|(name, about)| format!("| `{name}` | {about} |\n")).collect();
        format!("### {}\n\n| rule | finds |\n|---|---|\n{rows}", group.title)
    };
    RULE_GROUPS.iter().map(table).collect::<Vec<_>>().join("\n")
}
