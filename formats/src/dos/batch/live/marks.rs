//! The lines that Doorwright adds to a running file, and how it knows them again.

use crate::dos::batch::Batch;
use crate::dos::batch::flow::reaches_next_line;
use crate::dos::batch::statement::{Command, Statement};

/// Starts blank room at any byte of which DOS may resume. The short form is for tight places.
pub(super) const SPARE: [&str; 2] = ["REM spare", "::_"];
/// Starts blank room in which DOS never waits.
pub(super) const PADDING: [&str; 2] = [":: padding", "::."];
/// A jump that stands for running on into the next line. Its two spaces tell it from a sysop's.
pub(super) const LINK: &str = "@GOTO  ";
pub(super) const FROM_ABOVE: &str = ":: moved from above :";
pub(super) const FROM_END: &str = ":: moved from the end";
/// Our own labels are this and a number.
pub(super) const OWN_LABEL: &str = "DW";
pub(super) const END_LABEL: &str = "DWEND";

/// How long DOS may stay on a line before it reads the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wait {
    Never,
    Instant,
    Long,
}

impl Batch {
    /// Whether DOS may be waiting in it for a command to end. It needs the file then, even after the last line.
    pub fn may_be_waited_in(&self) -> bool {
        Self::as_written(&self.to_bytes()).statements.iter().any(|one| one.wait() == Wait::Long)
    }
}

impl Statement {
    pub(super) fn wait(&self) -> Wait {
        const QUICK: [&str; 7] = ["BREAK", "CLS", "ECHO", "PROMPT", "SHIFT", "VER", "VERIFY"];
        match &self.command {
            _ if !self.is_resumed() || self.leaves() => Wait::Never,
            _ if self.runs_program() => Wait::Long,
            Command::Internal(name, _) if !QUICK.contains(name) => Wait::Long,
            _ => Wait::Instant,
        }
    }

    pub(super) fn is_spare(&self) -> bool {
        SPARE.contains(&self.text.trim_end())
    }

    pub(super) fn starts_filler(&self) -> bool {
        self.is_spare() || PADDING.contains(&self.text.trim_end())
    }

    pub(super) fn is_link(&self) -> bool {
        self.text.starts_with(LINK)
    }

    /// Whether this is the comment above a moved piece, which says where the piece belongs.
    pub(super) fn is_header(&self) -> bool {
        self.text.starts_with(FROM_ABOVE) || self.text.trim_end() == FROM_END
    }

    pub(super) fn is_own_label(&self) -> bool {
        let is_numbered = |name: &str| name.strip_prefix(OWN_LABEL).is_some_and(|n| n.parse::<u16>().is_ok());
        self.label().is_some_and(|name| name == END_LABEL || is_numbered(name))
    }

    pub(super) fn is_mark(&self) -> bool {
        self.starts_filler() || self.is_link() || self.is_header()
    }
}

impl Batch {
    /// Whether a line is the label of commands that only a waiting DOS can still reach.
    pub(super) fn is_left_over_label(&self, line: usize) -> bool {
        self.statements.get(line).is_some_and(Statement::is_own_label)
            && self.statements.get(line + 1).is_some_and(Statement::is_spare)
    }

    /// For each line, whether it is filler, or is left over from an earlier version for a waiting DOS.
    pub(super) fn left_over_lines(&self) -> Vec<bool> {
        let (mut is_reached, mut in_left_over, mut after_filler) = (true, false, false);
        let mut lines = Vec::new();
        for (line, statement) in self.lines() {
            let is_filler = statement.starts_filler() || (after_filler && statement.is_only_spaces());
            after_filler = is_filler;
            lines.push(if is_filler || (!is_reached && self.is_left_over_label(line)) {
                in_left_over |= !is_reached && statement.is_spare();
                true
            } else if statement.label().is_some() || statement.is_header() {
                (is_reached, in_left_over) = (is_reached || statement.label().is_some(), false);
                false
            } else if statement.is_inert() {
                let next = || self.statements.iter().skip(line).find(|one| !one.is_blank());
                let is_among_commands = || statement.is_blank() && next().is_some_and(|one| !one.is_inert());
                in_left_over && (statement.is_only_spaces() || is_among_commands())
            } else {
                let is_left_over = in_left_over;
                is_reached &= reaches_next_line(statement);
                in_left_over &= reaches_next_line(statement);
                is_left_over
            });
        }
        lines
    }
}
