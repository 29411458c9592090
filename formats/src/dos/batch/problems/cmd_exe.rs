//! What Windows' cmd.exe understands and DOS's COMMAND.COM does not.

use crate::dos::batch::flow::Shell;
use crate::dos::batch::statement::{Command, Statement};
use crate::dos::batch::{Batch, MOST_LINES};

const COMPARISONS: [&str; 6] = ["EQU", "NEQ", "LSS", "LEQ", "GTR", "GEQ"];

impl Batch {
    /// Each line, from 1, that only cmd.exe can read, with the part that makes it so: `GOTO :EOF`.
    pub fn cmd_syntax(&self) -> Vec<(usize, &'static str)> {
        let is_own_label =
            |one: &Statement| one.jumps_to_end_of_file() && self.find("EOF", Shell::DosBox).is_some();
        let lines = self.lines().take(MOST_LINES).filter(|(_, one)| !is_own_label(one));
        lines.filter_map(|(index, one)| Some((self.number(index), one.cmd_syntax()?))).collect()
    }
}

impl Statement {
    pub(super) fn jumps_to_end_of_file(&self) -> bool {
        self.target().is_some_and(|label| label.eq_ignore_ascii_case("EOF"))
            && self.command_text().contains(':')
    }

    pub(super) fn cmd_syntax(&self) -> Option<&'static str> {
        let text = self.command_text().to_ascii_uppercase();
        let words: Vec<_> = text.split_whitespace().collect();
        let is_if = matches!(self.command, Command::Internal("IF", _));
        Some(match words.as_slice() {
            _ if self.is_inert() || text.starts_with("ECHO") => return None,
            _ if self.jumps_to_end_of_file() => "GOTO :EOF",
            ["CD" | "CHDIR", "/D", ..] => "CD /D",
            ["PUSHD", ..] => "PUSHD",
            ["START", ..] if self.is_started_by_windows() => "START",
            ["EXIT", "/B", ..] => "EXIT /B",
            ["SET", "/A" | "/P", ..] => "SET with a switch",
            ["CALL", label, ..] if label.starts_with(':') => "CALL of a label",
            ["IF", "/I" | "DEFINED", ..] | ["IF", "NOT", "DEFINED", ..] => "this form of IF",
            _ if is_if && words.iter().any(|word| COMPARISONS.contains(word)) => "this form of IF",
            [.., "("] | [")", ..] => "a block in brackets",
            _ if text.contains("%~") => "%~",
            _ if text.contains("2>&1") || words.contains(&"&&") => "&",
            _ if self.has_quoted_path() => "a path in quotes",
            _ => return None,
        })
    }

    fn has_quoted_path(&self) -> bool {
        match self.command {
            Command::Cd(_) => self.command_text().contains('"'),
            Command::Run { called, .. } => self
                .command_text()
                .split_whitespace()
                .nth(usize::from(called))
                .is_some_and(|word| word.starts_with('"')),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cmd_exes_lines_are_named_and_read_as_it_reads_them() {
        let run = |program: &str, argument: &str, called| Command::Run {
            program: program.into(),
            arguments: vec![argument.into()],
            called,
        };
        for (text, part, command) in [
            ("goto :eof", "GOTO :EOF", Command::Goto("eof".into())),
            (r"cd /d D:\GAME", "CD /D", Command::Cd(r"D:\GAME".into())),
            (r#"PUSHD "C:\My Doors""#, "PUSHD", Command::Cd(r"C:\My Doors".into())),
            (r#"START "Node 1" /WAIT /MIN GAME /N1"#, "START", run("GAME", "/N1", true)),
            (r#""C:\My Doors\GAME.EXE" 1"#, "a path in quotes", run(r"C:\My Doors\GAME.EXE", "1", false)),
        ] {
            let batch = Batch::parse(text.as_bytes());
            assert_eq!((batch.cmd_syntax(), &batch.statements[0].command), (vec![(1, part)], &command));
            assert_eq!(batch.problems(), []);
        }
    }

    #[test]
    fn dos_lines_are_not_taken_for_cmd_exes() {
        for text in
            ["START 1", "START /N1", "CALL START /W", "GOTO :EOF\n:EOF", "ECHO A && B (", "GAME \"My BBS\""]
        {
            assert_eq!(Batch::parse(text.as_bytes()).cmd_syntax(), [], "{text}");
        }
    }
}
