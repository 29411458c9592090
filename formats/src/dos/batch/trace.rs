//! Following a batch file as DOS would, with the current folder and the variables at each command.

use std::collections::HashSet;

use super::flow::Shell;
use super::statement::{Command, Statement, Test};
use super::{Batch, Environment};
use crate::DosPath;

/// Batch files that call each other are followed this deep, and for this many lines in all.
const DEEPEST_CALL: usize = 8;
const MOST_LINES: usize = 100_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// The batch file that was started on the way, or `None` for the one being traced.
    pub file: Option<DosPath>,
    /// The line in that file, from 1.
    pub line: usize,
    /// The command, with known variables put in.
    pub command: Command,
    /// The folder and variables just before it.
    pub environment: Environment,
    /// Whether it runs only if some condition holds.
    pub conditional: bool,
    /// Whether it starts a batch file that was found and followed.
    pub starts_batch: bool,
}

/// The commands that may run from some point until SPITFIRE starts or the file ends.
///
/// Each line is listed once. Where a condition cannot be decided, the way on comes first, and what
/// a jump would run comes afterwards.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Trace {
    /// The commands, without labels, jumps and comments.
    pub steps: Vec<Step>,
    /// The folder and variables at the end of the first way through.
    pub environment: Environment,
    /// Whether some way leads back to SPITFIRE.
    pub returns: bool,
    /// Whether another batch file tests the errorlevel that the trace began with.
    pub passes_errorlevel_on: bool,
    /// The commands that start SPITFIRE or hand over to SF.BAT, at which the ways end.
    pub board_starts: Vec<Step>,
}

/// Finds the batch file that a command's program names, if it names one.
pub type FindBatch<'a> = &'a dyn Fn(&Environment, &str) -> Option<(DosPath, Batch)>;

#[derive(Clone)]
struct Branch {
    line: usize,
    errorlevel: Option<u8>,
    environment: Environment,
    conditional: bool,
}

impl Branch {
    /// The command that was just read.
    fn step(&self, frame: &Frame<'_>, statement: &Statement, certain: bool) -> Step {
        Step {
            file: frame.file.clone(),
            line: frame.batch.number(self.line.saturating_sub(1)),
            command: statement.command.clone(),
            environment: self.environment.clone(),
            conditional: self.conditional || !certain,
            starts_batch: false,
        }
    }
}

struct Frame<'a> {
    batch: &'a Batch,
    file: Option<DosPath>,
    depth: usize,
}

struct Tracer<'a> {
    find_batch: FindBatch<'a>,
    trace: Trace,
    lines_left: usize,
}

impl Batch {
    /// Follows the file from its first line, with the arguments that `environment` holds, if any.
    pub fn trace(&self, environment: Environment, find_batch: FindBatch<'_>) -> Trace {
        self.trace_from(0, None, environment, find_batch)
    }

    pub(crate) fn trace_from(
        &self,
        line: usize,
        errorlevel: Option<u8>,
        environment: Environment,
        find: FindBatch<'_>,
    ) -> Trace {
        let mut tracer = Tracer { find_batch: find, trace: Trace::default(), lines_left: MOST_LINES };
        let frame = Frame { batch: self, file: None, depth: 0 };
        let end = tracer.follow(&frame, Branch { line, errorlevel, environment, conditional: false });
        Trace { environment: end.environment, ..tracer.trace }
    }
}

impl Tracer<'_> {
    /// Follows every way through one file, and gives the end of the first.
    fn follow(&mut self, frame: &Frame<'_>, mut first: Branch) -> Branch {
        let (mut seen, mut others) = (HashSet::new(), Vec::new());
        while seen.insert(first.line) && self.advance(frame, &mut first, &mut others) {}
        while let Some(mut branch) = others.pop() {
            while seen.insert(branch.line) && self.advance(frame, &mut branch, &mut others) {}
        }
        first
    }

    /// Takes one line, and says whether the way goes on.
    fn advance(&mut self, frame: &Frame<'_>, branch: &mut Branch, others: &mut Vec<Branch>) -> bool {
        self.lines_left = self.lines_left.saturating_sub(1);
        let Some(written) = frame.batch.statements.get(branch.line).filter(|_| self.lines_left > 0) else {
            return false;
        };
        branch.line += 1;
        let expanded =
            written.text.contains('%').then(|| Statement::parse(&branch.environment.expand(&written.text)));
        let statement = expanded.as_ref().unwrap_or(written);
        let tests_errorlevel =
            statement.conditions.iter().any(|one| one.holds_at(branch.errorlevel).is_some());
        self.trace.passes_errorlevel_on |= frame.depth > 0 && tests_errorlevel;
        let outcome = decide(statement, branch.errorlevel);
        if outcome == Some(false) || statement.is_inert() {
            return true;
        }
        let certain = outcome.is_some();
        if statement.target().is_some() {
            return jump(frame.batch, statement, certain, branch, others);
        }
        if statement.starts_spitfire() || statement.restarts_board() {
            self.trace.returns = true;
            self.trace.board_starts.push(branch.step(frame, statement, certain));
            return !certain;
        }
        self.run(frame, statement, certain, branch) || !certain
    }

    /// Records a command, and says whether DOS comes back from it.
    fn run(&mut self, frame: &Frame<'_>, statement: &Statement, certain: bool, branch: &mut Branch) -> bool {
        let step = branch.step(frame, statement, certain);
        let conditional = step.conditional;
        let started = match &statement.command {
            Command::Run { program, arguments, called } if frame.depth < DEEPEST_CALL => {
                let inside = || branch.environment.clone().with_arguments(program, arguments);
                (self.find_batch)(&branch.environment, program).map(|found| (found, inside(), *called))
            }
            _ => None,
        };
        self.trace.steps.push(Step { starts_batch: started.is_some(), ..step });
        let Some(((file, batch), environment, called)) = started else {
            if let (Command::Cd(path), true) = (&statement.command, statement.changes_drive_too())
                && let Some(drive) = branch.environment.resolve(path).and_then(|folder| folder.drive())
            {
                branch.environment.apply(&Command::Drive(drive));
            }
            branch.environment.apply(&statement.command);
            branch.errorlevel = branch.errorlevel.filter(|_| !statement.runs_program());
            return !statement.leaves();
        };
        let inner = Frame { batch: &batch, file: Some(file), depth: frame.depth + 1 };
        let mut end =
            self.follow(&inner, Branch { line: 0, errorlevel: branch.errorlevel, environment, conditional });
        end.environment.arguments = branch.environment.arguments.take();
        (branch.environment, branch.errorlevel) = (end.environment, end.errorlevel);
        called
    }
}

fn jump(
    batch: &Batch,
    statement: &Statement,
    certain: bool,
    branch: &mut Branch,
    others: &mut Vec<Branch>,
) -> bool {
    let target = statement.target().unwrap_or_default();
    let landing = batch.find(target, Shell::Dos);
    if let Some(line) = landing.filter(|_| certain) {
        branch.line = line;
        return true;
    }
    let mut jump_targets =
        if target.contains('%') { batch.jump_targets(statement) } else { Vec::from_iter(landing) };
    jump_targets.sort_unstable();
    others.extend(jump_targets.into_iter().rev().map(|line| Branch {
        line,
        conditional: true,
        ..branch.clone()
    }));
    !certain
}

/// Whether all of a line's conditions hold; `None` when that cannot be known.
pub(super) fn decide(statement: &Statement, errorlevel: Option<u8>) -> Option<bool> {
    let outcomes: Vec<_> = (statement.conditions.iter())
        .map(|condition| match &condition.test {
            Test::Equal(left, right) if !left.contains('%') && !right.contains('%') => {
                Some((left == right) != condition.negated)
            }
            _ => condition.holds_at(errorlevel),
        })
        .collect();
    if outcomes.contains(&Some(false)) { Some(false) } else { (!outcomes.contains(&None)).then_some(true) }
}
