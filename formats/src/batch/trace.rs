//! Following a batch file as DOS would, with the current folder and the variables at each command.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::Batch;
use super::flow::Shell;
use super::statement::{Command, Statement, Test};
use crate::DosPath;

/// Batch files that call each other are followed this deep, and for this many lines in all.
const DEEPEST_CALL: usize = 8;
const MOST_LINES: usize = 100_000;
/// No DOS holds a longer value, and `SET A=%A%%A%` would otherwise double without end.
const LONGEST_VALUE: usize = 1024;

/// What DOS remembers between commands.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Environment {
    drive: Option<char>,
    /// `None` after a CD that cannot be followed. A drive that is not listed is at its root.
    folders: BTreeMap<char, Option<DosPath>>,
    variables: Arc<BTreeMap<String, String>>,
}

impl Environment {
    /// The same variables, with `folder` as the current drive and folder.
    pub fn in_folder(mut self, folder: &DosPath) -> Self {
        self.drive = folder.drive();
        self.folders.extend(folder.drive().map(|drive| (drive, Some(folder.clone()))));
        self
    }

    /// The current folder, unless it depends on something unknown.
    pub fn folder(&self) -> Option<DosPath> {
        self.folder_on(self.drive?)
    }

    /// The variables that were set, by their names in capitals.
    pub fn variables(&self) -> &BTreeMap<String, String> {
        &self.variables
    }

    /// Where a path leads from here, unless it is no DOS path or holds an unknown variable.
    pub fn resolve(&self, path: &str) -> Option<DosPath> {
        let path: DosPath = path.parse().ok().filter(|_| !path.contains('%'))?;
        let drive = path.drive().or(self.drive)?;
        let from = if path.is_rooted() { Some(DosPath::root(drive)) } else { self.folder_on(drive) };
        Some(from?.join(&path))
    }

    fn folder_on(&self, drive: char) -> Option<DosPath> {
        self.folders.get(&drive).cloned().unwrap_or_else(|| Some(DosPath::root(drive)))
    }

    pub(super) fn after(mut self, command: &Command) -> Self {
        self.apply(command);
        self
    }

    fn apply(&mut self, command: &Command) {
        match command {
            Command::Drive(drive) => self.drive = Some(*drive),
            Command::Cd(path) if !path.is_empty() => {
                let folder = self.resolve(path);
                let drive = folder.as_ref().and_then(DosPath::drive).or(self.drive);
                self.folders.extend(drive.map(|drive| (drive, folder)));
            }
            Command::Set(name, value) if value.is_empty() || value.len() > LONGEST_VALUE => {
                Arc::make_mut(&mut self.variables).remove(name);
            }
            Command::Set(name, value) => {
                Arc::make_mut(&mut self.variables).insert(name.clone(), value.clone());
            }
            _ => {}
        }
    }

    /// Puts in the variables and arguments that are known. The others stay as written.
    fn expand(&self, text: &str, arguments: Option<&[String]>) -> String {
        let (mut expanded, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once('%') {
            let (value, length) = match after.chars().next().and_then(|first| first.to_digit(10)) {
                Some(number) => (arguments.map(|all| all.get(number as usize).map_or("", String::as_str)), 1),
                None => match after.split_once('%') {
                    Some((name, _)) => {
                        (self.variables.get(&name.to_uppercase()).map(String::as_str), name.len() + 1)
                    }
                    None => (None, 0),
                },
            };
            let (written, unread) = after.split_at(length);
            expanded.push_str(before);
            expanded.extend(value.map_or(["%", written], |value| [value, ""]));
            rest = unread;
        }
        expanded + rest
    }
}

/// One command that may run.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Trace {
    /// The commands, without labels, jumps and comments.
    pub steps: Vec<Step>,
    /// The folder and variables at the end of the first way through.
    pub environment: Environment,
    /// Whether some way leads back to SPITFIRE.
    pub returns: bool,
    /// Whether another batch file tests the errorlevel that the trace began with.
    pub passes_errorlevel_on: bool,
}

/// Finds the batch file that a command's program names, if it names one.
pub type FindBatch<'a> = &'a dyn Fn(&Environment, &str) -> Option<(DosPath, Batch)>;

#[derive(Clone)]
struct Way {
    line: usize,
    errorlevel: Option<u8>,
    environment: Environment,
    conditional: bool,
}

struct Frame<'a> {
    batch: &'a Batch,
    file: Option<DosPath>,
    /// From `%0` on; `None` when not known.
    arguments: Option<Vec<String>>,
    depth: usize,
}

struct Tracer<'a> {
    find_batch: FindBatch<'a>,
    trace: Trace,
    lines_left: usize,
}

impl Batch {
    /// Follows the file from its first line, as when it is started with no known arguments.
    pub fn trace(&self, environment: Environment, find_batch: FindBatch<'_>) -> Trace {
        self.trace_from(0, None, environment, find_batch)
    }

    /// Follows the file from the moment when SPITFIRE exits with `errorlevel`.
    pub fn trace_errorlevel(
        &self,
        errorlevel: u8,
        environment: Environment,
        find_batch: FindBatch<'_>,
    ) -> Trace {
        let line = self.start().map_or(self.statements.len(), |start| start + 1);
        self.trace_from(line, Some(errorlevel), environment, find_batch)
    }

    fn trace_from(
        &self,
        line: usize,
        errorlevel: Option<u8>,
        environment: Environment,
        find: FindBatch<'_>,
    ) -> Trace {
        let mut tracer = Tracer { find_batch: find, trace: Trace::default(), lines_left: MOST_LINES };
        let frame = Frame { batch: self, file: None, arguments: None, depth: 0 };
        let end = tracer.follow(&frame, Way { line, errorlevel, environment, conditional: false });
        Trace { environment: end.environment, ..tracer.trace }
    }
}

impl Tracer<'_> {
    /// Follows every way through one file, and gives the end of the first.
    fn follow(&mut self, frame: &Frame<'_>, mut first: Way) -> Way {
        let (mut seen, mut others) = (HashSet::new(), Vec::new());
        while seen.insert(first.line) && self.advance(frame, &mut first, &mut others) {}
        while let Some(mut way) = others.pop() {
            while seen.insert(way.line) && self.advance(frame, &mut way, &mut others) {}
        }
        first
    }

    /// Takes one line, and says whether the way goes on.
    fn advance(&mut self, frame: &Frame<'_>, way: &mut Way, others: &mut Vec<Way>) -> bool {
        self.lines_left = self.lines_left.saturating_sub(1);
        let Some(written) = frame.batch.statements.get(way.line).filter(|_| self.lines_left > 0) else {
            return false;
        };
        way.line += 1;
        let statement = Statement::parse(&way.environment.expand(&written.text, frame.arguments.as_deref()));
        let tests_errorlevel = statement.conditions.iter().any(|one| one.holds_at(way.errorlevel).is_some());
        self.trace.passes_errorlevel_on |= frame.depth > 0 && tests_errorlevel;
        let outcome = decide(&statement, way.errorlevel);
        if outcome == Some(false) || statement.is_inert() {
            return true;
        }
        let certain = outcome.is_some();
        if statement.target().is_some() {
            return jump(frame.batch, &statement, certain, way, others);
        }
        if statement.starts_spitfire() || statement.restarts_board() {
            self.trace.returns = true;
            return !certain;
        }
        self.run(frame, &statement, certain, way) || !certain
    }

    /// Records a command, and says whether DOS comes back from it.
    fn run(&mut self, frame: &Frame<'_>, statement: &Statement, certain: bool, way: &mut Way) -> bool {
        let conditional = way.conditional || !certain;
        let started = match &statement.command {
            Command::Run { program, arguments, called } if frame.depth < DEEPEST_CALL => {
                let arguments: Vec<_> = [program].into_iter().chain(arguments).cloned().collect();
                (self.find_batch)(&way.environment, program).map(|found| (found, arguments, *called))
            }
            _ => None,
        };
        self.trace.steps.push(Step {
            file: frame.file.clone(),
            line: way.line,
            command: statement.command.clone(),
            environment: way.environment.clone(),
            conditional,
            starts_batch: started.is_some(),
        });
        let Some(((file, batch), arguments, called)) = started else {
            way.environment.apply(&statement.command);
            way.errorlevel = way.errorlevel.filter(|_| !statement.runs_program());
            return !statement.leaves();
        };
        let inner =
            Frame { batch: &batch, file: Some(file), arguments: Some(arguments), depth: frame.depth + 1 };
        let end = self.follow(&inner, Way { line: 0, conditional, ..way.clone() });
        (way.environment, way.errorlevel) = (end.environment, end.errorlevel);
        called
    }
}

fn jump(batch: &Batch, statement: &Statement, certain: bool, way: &mut Way, others: &mut Vec<Way>) -> bool {
    let target = statement.target().unwrap_or_default();
    let landing = batch.find(target, Shell::Dos);
    if let Some(line) = landing.filter(|_| certain) {
        way.line = line;
        return true;
    }
    let mut landings = if target.contains('%') { batch.landings(statement) } else { Vec::from_iter(landing) };
    landings.sort_unstable();
    others.extend(landings.into_iter().rev().map(|line| Way { line, conditional: true, ..way.clone() }));
    !certain
}

/// Whether all of a line's conditions hold; `None` when that cannot be known.
fn decide(statement: &Statement, errorlevel: Option<u8>) -> Option<bool> {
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
