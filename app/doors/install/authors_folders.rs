//! Which folder each line of a door's batch files ran in on its author's board.
//!
//! The folder in which the game ran is the door's. A line that deletes files may be kept only if it certainly ran
//! there, whichever way the batch files came to it.

use std::collections::{BTreeMap, HashMap, HashSet};

use doorwright_formats::dos::batch::{Command, program_name};

use super::archive::stem;
use super::file_commands::{is_conditional, simple_commands};

/// With more lines than this that can be reached from two folders, nothing is certain.
const MOST_FORKS: usize = 200;

/// A batch file's number, and a line's.
pub(super) type LineId = (usize, usize);

#[derive(Debug, Clone, PartialEq, Eq)]
enum Origin {
    /// Where the board left DOS.
    Start,
    Root,
    /// Some folder that this line left DOS in.
    Unknown(LineId),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct AuthorsFolder {
    drive: Option<char>,
    origin: Origin,
    /// The way from `origin`, which may begin with `..`.
    names: Vec<String>,
}

impl AuthorsFolder {
    fn at(origin: Origin) -> Self {
        Self { drive: None, origin, names: Vec::new() }
    }

    /// Where `path` leads from here.
    pub fn then(&self, path: &str) -> Self {
        let path = path.to_ascii_uppercase().replace('/', "\\");
        let (drive, path) = match path.split_once(':') {
            Some((drive, path)) => (drive.chars().next(), path),
            None => (self.drive, path.as_str()),
        };
        let mut folder = match path.starts_with(['\\', '%']) {
            true => Self::at(Origin::Root),
            false if drive != self.drive => Self::at(Origin::Start),
            false => self.clone(),
        };
        for name in path.split('\\').filter(|name| !["", "."].contains(name)) {
            if name != ".." || folder.names.pop_if(|last| last != "..").is_none() {
                folder.names.push(name.to_owned());
            }
        }
        Self { drive, ..folder }
    }

    /// The way from `door` down to here, if this is that folder or lies in it.
    fn within(&self, door: &Self) -> Option<String> {
        let may_be_same_drive = self.origin == Origin::Root && (self.drive.is_none() || door.drive.is_none());
        let is_same_tree = self.origin == door.origin && (self.drive == door.drive || may_be_same_drive);
        let rest = self.names.strip_prefix(door.names.as_slice()).filter(|_| is_same_tree)?;
        (!rest.iter().any(|name| name.starts_with("..") || name.contains('%'))).then(|| rest.join("\\"))
    }
}

/// A batch file's path in the archive, and its lines.
pub(super) struct SampleBatch {
    pub path: String,
    pub lines: Vec<String>,
}

pub(super) struct AuthorsFolders {
    before: HashMap<LineId, AuthorsFolder>,
    door: AuthorsFolder,
}

impl AuthorsFolders {
    /// Follows `files` from the top of the first. `is_game` and `is_there` are asked of programs as they are typed.
    pub fn trace(
        files: &[SampleBatch],
        is_game: impl Fn(&str) -> bool,
        is_there: impl Fn(&str) -> bool,
    ) -> Self {
        let flow = Flow::new(files, &is_game, &is_there);
        let mut forks = HashSet::new();
        let before = loop {
            match flow.folders(&forks) {
                Ok(before) => break before,
                Err(fork) if forks.len() < MOST_FORKS => drop(forks.insert(fork)),
                Err(_) => break HashMap::new(),
            }
        };
        let mut games = flow.games.iter().filter_map(|(line, folder)| Some(before.get(line)?.then(folder)));
        Self { door: games.next().unwrap_or(AuthorsFolder::at(Origin::Start)), before }
    }

    /// Where `path` led from a line, as a path within the door's folder; `None` if it may have led elsewhere.
    pub fn within_door(&self, line: LineId, path: &str) -> Option<String> {
        self.before
            .get(&line)
            .unwrap_or(&AuthorsFolder::at(Origin::Unknown(line)))
            .then(path)
            .within(&self.door)
    }
}

/// The batch file among `paths` that a command starts.
pub(super) fn started<'a>(program: &str, paths: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let (name, typed) = (program_name(program), program.to_ascii_uppercase());
    let may_be_batch = !typed.ends_with(".EXE") && !typed.ends_with(".COM");
    let same_name = paths.filter(|path| may_be_batch && stem(path) == name && path.ends_with(".BAT"));
    same_name.max_by_key(|path| (typed.contains(path.trim_end_matches(".BAT")), path.len()))
}

/// What leads on from one line to another.
enum Move {
    None,
    Cd(String),
    Drive(char),
    Unknown,
}

#[derive(Default)]
struct Flow {
    next: HashMap<LineId, Vec<(LineId, Move)>>,
    /// The lines that start the game, with the folder that they name for it.
    games: Vec<(LineId, String)>,
}

impl Flow {
    fn new(files: &[SampleBatch], is_game: &impl Fn(&str) -> bool, is_there: &impl Fn(&str) -> bool) -> Self {
        let mut flow = Self::default();
        let end = |file: usize| (file, files.get(file).map_or(0, |file| file.lines.len()));
        let number = |path: &str| files.iter().position(|file| file.path == path);
        let significant = |label: &str| label.to_ascii_uppercase().chars().take(8).collect::<String>();
        for (file, batch) in files.iter().enumerate() {
            let mut labels = HashMap::new();
            for (index, line) in batch.lines.iter().enumerate().rev() {
                if let Command::Label(name) = Command::of_line(line) {
                    labels.insert(significant(&name), (file, index));
                }
            }
            for (index, line) in batch.lines.iter().enumerate() {
                let (here, below) = ((file, index), (file, index + 1));
                let mut ways = Vec::from_iter(is_conditional(line).then_some((below, Move::None)));
                let commands = simple_commands(line);
                let is_alone = commands.len() == 1 && commands.first() == Some(&Command::of_line(line));
                for command in commands {
                    match command {
                        Command::Goto(name) if name.contains('%') => {
                            ways.extend(labels.values().map(|to| (*to, Move::None)))
                        }
                        Command::Goto(name) => ways.push((
                            labels.get(&significant(&name)).copied().unwrap_or(end(file)),
                            Move::None,
                        )),
                        Command::Cd(_) | Command::Drive(_) if !is_alone => ways.push((below, Move::Unknown)),
                        Command::Cd(path) => ways.push((below, Move::Cd(path))),
                        Command::Drive(drive) => ways.push((below, Move::Drive(drive))),
                        Command::Internal("EXIT", _) if is_alone => ways.push((end(file), Move::None)),
                        Command::Run { program, .. } if is_game(&program) => {
                            let folder = program.rfind('\\').and_then(|last| program.get(..=last));
                            flow.games.push((here, folder.unwrap_or_default().to_owned()));
                            ways.push((below, Move::None));
                        }
                        Command::Run { program, called, .. } => {
                            match started(&program, files.iter().map(|file| file.path.as_str()))
                                .and_then(number)
                            {
                                Some(other) => {
                                    let is_chained =
                                        !called && is_alone && program.to_ascii_uppercase().ends_with(".BAT");
                                    ways.push(((other, 0), Move::None));
                                    let back = if is_chained { end(file) } else { below };
                                    flow.next.entry(end(other)).or_default().push((back, Move::None));
                                }
                                // One of the author's own batch files can have gone anywhere.
                                None if program_name(&program) == "POPD"
                                    || !flow.games.is_empty()
                                        && called
                                        && !is_there(&program)
                                        && program.contains('\\') =>
                                {
                                    ways.push((below, Move::Unknown));
                                }
                                // This starts the author's board again.
                                None if !flow.games.is_empty()
                                    && !called
                                    && !is_there(&program)
                                    && is_alone =>
                                {
                                    ways.push((end(file), Move::None));
                                }
                                None => ways.push((below, Move::None)),
                            }
                        }
                        _ => ways.push((below, Move::None)),
                    }
                }
                flow.next.entry(here).or_default().extend(ways);
            }
        }
        flow
    }

    /// The folder before each line that is reached, or else a line outside `forks` that is reached in two.
    fn folders(&self, forks: &HashSet<LineId>) -> Result<HashMap<LineId, AuthorsFolder>, LineId> {
        let mut before = HashMap::new();
        let mut to_visit = BTreeMap::from([((0, 0), vec![AuthorsFolder::at(Origin::Start)])]);
        while let Some((line, folders)) = to_visit.pop_first() {
            for folder in folders {
                let folder =
                    if forks.contains(&line) { AuthorsFolder::at(Origin::Unknown(line)) } else { folder };
                match before.insert(line, folder.clone()) {
                    Some(earlier) if earlier == folder => continue,
                    Some(_) => return Err(line),
                    None => {}
                }
                for (next, how) in self.next.get(&line).into_iter().flatten() {
                    let unknown = AuthorsFolder::at(Origin::Unknown((line.0, line.1 + 1)));
                    let moved = match how {
                        Move::None => folder.clone(),
                        Move::Drive(drive) if folder.drive == Some(*drive) => folder.clone(),
                        Move::Drive(drive) => AuthorsFolder { drive: Some(*drive), ..unknown },
                        // A CD on another drive leaves DOS where it is, though its author may not have known.
                        Move::Cd(path)
                            if folder.drive.is_some_and(|drive| folder.then(path).drive != Some(drive)) =>
                        {
                            unknown
                        }
                        Move::Cd(path) => folder.then(path),
                        Move::Unknown => unknown,
                    };
                    to_visit.entry(*next).or_default().push(moved);
                }
            }
        }
        Ok(before)
    }
}
