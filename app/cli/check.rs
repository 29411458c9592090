//! `check`.

use std::path::PathBuf;

use clap::Args;
use doorwright_formats::Severity;
use serde_json::json;

use super::session::{self, Saving};
use super::{Failure, Outcome, Output};
use crate::board::diff::visible;
use crate::board::disk::Preferences;
use crate::board::settings::Shell;
use crate::board::settings_edits::set_shell;
use crate::doctor::{self, Finding, SharedProblem};
use crate::doors::test;

#[derive(Args)]
pub(super) struct Check {
    /// The board's folder
    board: PathBuf,
    /// Repair the problems that have one safe fix, then list what is left
    #[arg(long)]
    fix: bool,
    /// Switch a rule off for this board from now on
    #[arg(long, value_name = "RULE")]
    silence: Vec<String>,
    /// Switch a silenced rule on again
    #[arg(long, value_name = "RULE")]
    unsilence: Vec<String>,
    /// Remember what runs this board's batch files: DOS (or DOSBox), or Windows' cmd.exe
    #[arg(long, value_parser = ["dos", "cmd"])]
    shell: Option<String>,
    #[command(flatten)]
    saving: Saving,
}

impl Check {
    pub fn run(self, out: &Output) -> Outcome {
        let mut opened = session::open(&self.board)?;
        for (rules, silenced) in [(&self.silence, true), (&self.unsilence, false)] {
            for rule in rules {
                let change = doctor::silence(&opened.board, rule, silenced)?;
                self.saving.commit(&mut opened, &change, out)?;
            }
        }
        if let Some(name) = &self.shell {
            let change = set_shell(&opened.board, Some(if name == "cmd" { Shell::Cmd } else { Shell::Dos }))?;
            self.saving.commit(&mut opened, &change, out)?;
        }
        let unfixed = opened.board.clone();
        if self.fix {
            let (change, mended) = doctor::fix_all_when(&opened.board, self.saving.state());
            for finding in &mended {
                finding.fix.iter().for_each(|fix| eprintln!("{}: {}.", finding.place(), fix.label));
            }
            self.saving.commit(&mut opened, &change, out)?;
        }
        let board = if self.saving.dry_run { &unfixed } else { &opened.board };
        let tests = test::with_stale_marks(board, test::load_results(&Preferences::folder(), board));
        let findings = doctor::examine_with_tests(board, &tests);
        for finding in findings.iter().filter(|_| self.fix) {
            let change = finding.unattended_fix().map(|fix| fix.change(&opened.board));
            if let Some(Err(why)) =
                change.map(|change| opened.board.check_savable(&change?, self.saving.state()))
            {
                eprintln!("{} was not fixed. {}", finding.place(), session::with_advice_to_stop(why));
            }
        }
        let problems = doctor::problems(board, &findings);
        out.results(&findings.iter().map(as_json).collect::<Vec<_>>(), problems.iter().map(as_line))?;
        eprintln!("{}.", doctor::tally(&problems));
        let has_errors = findings.iter().any(|finding| finding.severity == Severity::Error);
        if has_errors { Err(Failure::FoundErrors) } else { Ok(()) }
    }
}

fn as_json(finding: &Finding) -> serde_json::Value {
    json!({
        "severity": finding.severity,
        "rule": finding.rule,
        "file": finding.file.to_string(),
        "line": finding.line,
        "message": finding.message,
        "fixable": finding.unattended_fix().is_some(),
    })
}

fn as_line(problem: &SharedProblem<'_>) -> String {
    let finding = problem.first;
    let mut places: Vec<_> = problem.all.iter().map(|one| one.place()).collect();
    places.dedup();
    let severity = format!("{:?}", finding.severity).to_lowercase();
    let fixable = if finding.unattended_fix().is_some() { ", fixable" } else { "" };
    // The window shows the same messages, so they name its pages and no command.
    let advice = match finding.rule {
        "doors-crossed" => " Or run menu realign.",
        "letter-map-unconfirmed" => " You can also confirm it with menu map.",
        "batch-cmd-syntax" if finding.severity == Severity::Note => " Or pass --shell dos or --shell cmd.",
        _ => "",
    };
    let message = super::questions::with_command_to_confirm(&problem.message());
    visible(&format!("{severity}: {}: {message}{advice} [{}{fixable}]", places.join(", "), finding.rule))
}
