//! Lines that DOS reads otherwise than their author meant, in any batch file.

use super::{BatchFix, BatchProblem};
use crate::dos::batch::statement::{Command, Condition, Statement, Test};
use crate::dos::batch::{Batch, MOST_LINES};
use crate::{DosPath, Problem, Severity, is_device};

impl Batch {
    /// Slips of syntax, each with its repair where there is a sure one.
    pub fn syntax_problems(&self) -> Vec<BatchProblem> {
        let problems = self.lines().take(MOST_LINES).filter_map(|(index, statement)| {
            let line = self.number(index);
            (self.unreadable_condition(line, statement))
                .or_else(|| self.needless_then(line, statement))
                .or_else(|| self.redirected_comment(line, statement))
                .or_else(|| wrapped_errorlevel(line, statement).map(|problem| (problem, None)))
                .or_else(|| path_list(line, statement).map(|problem| (problem, None)))
        });
        problems.chain(self.unordered_tests()).collect()
    }

    fn rewritten(&self, action: &str, line: usize, text: String) -> Option<BatchFix> {
        Some(BatchFix { action: action.to_owned(), bytes: self.replace_line(line, &[text]).ok()? })
    }

    fn unreadable_condition(&self, line: usize, statement: &Statement) -> Option<BatchProblem> {
        let Command::Internal("IF", words) = &statement.command else { return None };
        let problem = |advice: &str| {
            let message = format!(
                "DOS cannot read this IF, so it prints \"Syntax error\" and skips the line. {advice}"
            );
            Problem::new(Severity::Error, "batch-syntax", line, message)
        };
        let test = words.iter().find(|word| !word.eq_ignore_ascii_case("NOT")).map_or("", String::as_str);
        if test.eq_ignore_ascii_case("EXISTS") {
            let (before, command) = statement.text.split_at_checked(statement.command_at)?;
            let shorter = test.get(.."EXIST".len())?;
            let text = format!("{before}{}", command.replacen(test, &format!("{shorter} "), 1));
            let repair = self.rewritten("Write EXIST", line, text);
            return Some((problem("The word is EXIST, without an S."), repair));
        }
        let number_is_a_variable =
            test.to_ascii_uppercase().starts_with("ERRORLEVEL") && statement.text.contains('%');
        let advice =
            "Write it as IF EXIST file, IF ERRORLEVEL number, or IF text==text with two equals signs.";
        (!number_is_a_variable && statement.cmd_syntax().is_none()).then(|| (problem(advice), None))
    }

    fn needless_then(&self, line: usize, statement: &Statement) -> Option<BatchProblem> {
        let Command::Run { program, called: false, .. } = &statement.command else { return None };
        if statement.conditions.is_empty() || !program.eq_ignore_ascii_case("THEN") {
            return None;
        }
        let (before, command) = statement.text.split_at_checked(statement.command_at)?;
        let message = "DOS's IF has no THEN, so this line tries to run a program named THEN, and the command \
                       after it never runs. Leave the word out.";
        let text = format!("{before}{}", command.replacen(program.as_str(), "    ", 1));
        let repair = self.rewritten("Remove THEN", line, text);
        Some((Problem::new(Severity::Error, "batch-syntax", line, message), repair))
    }

    fn redirected_comment(&self, line: usize, statement: &Statement) -> Option<BatchProblem> {
        let (before, command) = statement.text.split_at_checked(statement.command_at)?;
        let (keyword, comment) = command.split_at_checked("REM".len())?;
        // A bare `REM > FILE` is the usual way to make an empty file on purpose.
        let is_comment = statement.command == Command::Nothing
            && keyword.eq_ignore_ascii_case("REM")
            && !comment.trim_start().starts_with('>');
        let unquoted: String = comment.split('"').step_by(2).collect();
        let harm = match (emptied_file(&unquoted), unquoted.split_once('|')) {
            _ if !is_comment => return None,
            (Some(file), _) => {
                format!("DOS obeys the > even in a comment, so this line empties the file {file}.")
            }
            (_, Some((_, piped))) if piped.trim_start().starts_with(char::is_alphanumeric) => {
                "DOS obeys the | even in a comment, so it runs what follows it as a command.".to_owned()
            }
            _ => return None,
        };
        let message = format!("{harm} Start the comment with :: in place of REM.");
        let repair = (statement.conditions.is_empty()).then(|| {
            self.rewritten("Start it with ::", line, format!("{}:: {comment}", before.replace('@', " ")))
        });
        Some((Problem::new(Severity::Warning, "batch-comment-redirects", line, message), repair.flatten()))
    }

    /// `IF ERRORLEVEL` tests that can never hold, because a jump just above them takes their errorlevel.
    fn unordered_tests(&self) -> Vec<BatchProblem> {
        let commands = self.lines().take(MOST_LINES).filter(|(_, one)| one.command != Command::Nothing);
        let tests: Vec<_> = commands.map(|(index, one)| (index, one, tested_errorlevel(one))).collect();
        let runs = tests.chunk_by(|above, below| above.2.is_some() && below.2.is_some());
        runs.filter_map(|run| {
            let (above, hidden) = run.iter().enumerate().find_map(|(at, hidden)| {
                let takes_it = |above: &&(usize, &Statement, Option<u8>)| {
                    above.2 <= hidden.2
                        && above.1.target().is_some_and(|label| {
                            hidden.1.target().is_none_or(|own| !own.eq_ignore_ascii_case(label))
                        })
                };
                Some((run.iter().take(at).find(takes_it)?, hidden))
            })?;
            let message = format!(
                "IF ERRORLEVEL means that level or more, so line {} catches errorlevel {} first, and this \
                 line has no effect. Put the highest errorlevel first.",
                self.number(above.0),
                hidden.2?
            );
            let jumps: Option<Vec<_>> =
                run.iter().map(|(index, one, level)| one.target().and(Some(*index).zip(*level))).collect();
            let problem = Problem::new(Severity::Error, "batch-ladder-order", self.number(hidden.0), message);
            Some((problem, jumps.and_then(|jumps| self.with_jumps_sorted(&jumps))))
        })
        .collect()
    }
}

/// The file after a single `>`, unless it is a device or no name at all, as in `REM ----> <----`.
fn emptied_file(text: &str) -> Option<String> {
    let (_, target) = text.rsplit_once('>').filter(|(before, _)| !before.ends_with('>'))?;
    let name = target.trim_start().split([' ', '\t', '<', '|']).next()?.to_uppercase();
    let is_file = name.parse::<DosPath>().is_ok() && name.contains(char::is_alphanumeric);
    (is_file && !is_device(&name)).then_some(name)
}

/// The errorlevel of a line whose only condition is a plain `IF ERRORLEVEL n`.
fn tested_errorlevel(statement: &Statement) -> Option<u8> {
    match statement.conditions.as_slice() {
        [Condition { negated: false, test: Test::Errorlevel(level) }] => u8::try_from(*level).ok(),
        _ => None,
    }
}

fn wrapped_errorlevel(line: usize, statement: &Statement) -> Option<Problem> {
    let level = statement.conditions.iter().find_map(|condition| match condition.test {
        Test::Errorlevel(level @ 256..) => Some(level),
        _ => None,
    })?;
    let effect = match level % 256 {
        0 => "0, so this test is always true".to_owned(),
        wrapped => format!("{wrapped}, so this line acts on errorlevels that were not meant for it"),
    };
    let message = format!(
        "The highest errorlevel is 255. DOS reads {level} as {effect}. Correct the number, or remove the \
         line."
    );
    Some(Problem::new(Severity::Error, "batch-errorlevel-range", line, message))
}

fn path_list(line: usize, statement: &Statement) -> Option<Problem> {
    let Command::Run { program, arguments, called: false } = &statement.command else { return None };
    let [rest] = arguments.as_slice() else { return None };
    let is_folder =
        |folder: &str| folder.contains('%') || folder.parse().is_ok_and(|path: DosPath| path.is_rooted());
    let folders = rest.strip_prefix(';')?.split(';').filter(|folder| !folder.is_empty());
    let message = "This is a list of folders without the word PATH in front, so DOS answers \"Bad command or file \
                   name\" and does not look for programs there. Put PATH in front.";
    (folders.chain([program.as_str()]).all(is_folder))
        .then(|| Problem::new(Severity::Error, "batch-path-list", line, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<(&'static str, usize, Option<String>)> {
        let problems = Batch::parse(text.as_bytes()).syntax_problems().into_iter();
        let repaired = |repair: BatchFix| String::from_utf8(repair.bytes).unwrap();
        problems
            .map(|(problem, repair)| (problem.rule, problem.line.unwrap(), repair.map(repaired)))
            .collect()
    }

    #[test]
    fn sound_lines_raise_nothing() {
        for text in [
            "IF NOT EXIST X.FLG GOTO A",
            "if \"%1\" == \"\" goto a",
            "IF ERRORLEVEL==255 GOTO A",
            "IF ERRORLEVEL %LEVEL% GOTO A",
            "IF /I %1==x GOTO A",
            "IF %ERRORLEVEL% EQU 3 GOTO A",
            "REM > BUSY.FLG",
            "rem copy door.sys c:\\game >nul",
            "REM ECHO x >> CALLS.LOG",
            "REM TYPE A > LPT3",
            "REM ====>  <====",
            "REM |------|",
            "REM the \"A > B\" trick",
            ":: TYPE A > B",
            "REMOTE A > B",
            "PATH C:\\;C:\\DOS",
            "IF ERRORLEVEL 1 SET A=1\nIF ERRORLEVEL 2 SET A=2",
            "IF ERRORLEVEL 1 IF NOT ERRORLEVEL 2 GOTO A\nIF ERRORLEVEL 2 GOTO B",
            "IF ERRORLEVEL 1 GOTO A\n:B\nIF ERRORLEVEL 2 GOTO C",
            "IF ERRORLEVEL 1 GOTO A\nGAME\nIF ERRORLEVEL 2 GOTO C",
        ] {
            assert_eq!(found(text), [], "{text}");
        }
    }

    #[test]
    fn each_slip_is_named_and_only_a_sure_one_is_repaired() {
        for (text, rule, line, repaired) in [
            ("if not exists x goto a", "batch-syntax", 1, Some("if not exist  x goto a")),
            ("IF EXIST X then GOTO A", "batch-syntax", 1, Some("IF EXIST X      GOTO A")),
            ("IF %1=2 GOTO A", "batch-syntax", 1, None),
            ("IF ERRORLEVEL GOTO A", "batch-syntax", 1, None),
            ("IF ERRORLEVEL 256 GOTO A", "batch-errorlevel-range", 1, None),
            ("IF NOT ERRORLEVEL 300 GOTO A", "batch-errorlevel-range", 1, None),
            ("@REM TYPE A > B.DAT", "batch-comment-redirects", 1, Some(" ::  TYPE A > B.DAT")),
            ("rem ---> LORD <---", "batch-comment-redirects", 1, Some("::  ---> LORD <---")),
            ("REM ECHO Y | DEL *.*", "batch-comment-redirects", 1, Some("::  ECHO Y | DEL *.*")),
            ("C:\\DOS;%PATH%;", "batch-path-list", 1, None),
            ("IF ERRORLEVEL 1 GOTO A\nIF ERRORLEVEL 2 DEL X", "batch-ladder-order", 2, None),
            (
                "IF ERRORLEVEL 254 GOTO A\nREM\nIF ERRORLEVEL 255 GOTO B\n",
                "batch-ladder-order",
                3,
                Some("IF ERRORLEVEL 255 GOTO B\nREM\nIF ERRORLEVEL 254 GOTO A\n"),
            ),
        ] {
            assert_eq!(found(text), [(rule, line, repaired.map(str::to_owned))], "{text}");
        }
    }
}
