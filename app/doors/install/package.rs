//! An archive as a door: unwrapped, laid out as its installer would, and with its programs ranked.

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Command, program_name};

use super::Proposal;
use super::archive::{Archive, extension, is_archive, stem};
use super::documents::{self, Document};
use super::programs::{self, CONVINCING, DoorProgram, Purpose};
use crate::board::{Change, FileMarks, Refusal};

const MOST_INNER_ARCHIVES: usize = 20;

/// What an archive holds, whatever board it is for.
#[derive(Debug, Clone, Default)]
pub struct Package {
    pub archive: Archive,
    pub documents: Vec<Document>,
    /// The likeliest game first.
    pub programs: Vec<DoorProgram>,
    /// What was done to the archive's files, in sentences.
    pub notes: Vec<String>,
    /// The files that the door's setup program has written since.
    pub(super) from_setup: Vec<String>,
}

impl Package {
    pub fn examine(archive: Archive) -> Result<Self, Refusal> {
        let mut package = Self::of(archive, Vec::new()).with_game_folder_on_top();
        package = package.after_installer()?;
        if package.best_score() < Some(CONVINCING) {
            package = package.with_inner_door()?;
        }
        Ok(package)
    }

    fn of(archive: Archive, notes: Vec<String>) -> Self {
        let documents = documents::find(&archive);
        Self {
            programs: programs::rank(&archive, &documents),
            archive,
            documents,
            notes,
            from_setup: Vec::new(),
        }
    }

    /// Takes in what the door's setup program wrote in the proposed folder.
    pub fn keep_from_setup(&mut self, proposal: &Proposal, kept: &Change) {
        for (path, bytes) in kept.files() {
            let Ok(below) = path.as_path().strip_prefix(proposal.host_folder.as_path()) else { continue };
            let name = below.to_string_lossy().replace('/', "\\").to_ascii_uppercase();
            if crate::board::disk::folder_made_by(path).is_some() {
                self.archive.folders.extend(name.rsplit_once('\\').map(|(folder, _)| folder.to_owned()));
                continue;
            }
            self.archive.take(&name);
            if let Some(bytes) = bytes {
                self.archive.put(name.clone(), bytes.clone(), FileMarks::default());
                self.from_setup.push(name);
            }
        }
    }

    /// The game, if one program stands out.
    pub fn game(&self) -> Option<&str> {
        programs::the_game(&self.programs).map(|program| program.path.as_str())
    }

    /// Whether several programs could be the game.
    pub fn is_ambiguous(&self) -> bool {
        self.game().is_none() && self.may_be_game().next().is_some()
    }

    /// The programs that could be the game.
    pub fn may_be_game(&self) -> impl Iterator<Item = &str> {
        let games = self.programs.iter().filter(|program| program.purpose == Purpose::Game);
        games.map(|program| program.path.as_str())
    }

    pub fn setup_program(&self) -> Option<&str> {
        let setups = self.programs.iter().filter(|program| program.purpose == Purpose::Setup);
        // INSTALL.EXE only unpacks, if there is another.
        setups.map(|program| program.path.as_str()).min_by_key(|path| path.starts_with("INST"))
    }

    fn best_score(&self) -> Option<i32> {
        self.programs.first().filter(|program| program.purpose == Purpose::Game).map(|program| program.score)
    }

    /// With the folder of the likeliest program as the top, since that is where DOS will run it.
    fn with_game_folder_on_top(mut self) -> Self {
        let first =
            self.programs.first().map(|program| &program.path).or_else(|| self.inner_archives().next());
        let Some((folder, _)) = first.and_then(|path| path.rsplit_once('\\')) else { return self };
        let folder = folder.to_owned();
        // Files in the folders above it move to the top too. If two then have one name, the game's own keeps it.
        let lift = |path: &str| {
            let shared =
                folder.split('\\').zip(path.split('\\')).take_while(|(ours, its)| ours == its).count();
            (shared, path.split('\\').skip(shared).collect::<Vec<_>>().join("\\"))
        };
        let mut files: Vec<_> =
            self.archive.entries().map(|(path, bytes, marks)| (lift(path), bytes, marks)).collect();
        files.sort_by_key(|((shared, _), ..)| *shared);
        let archive = &mut self.archive;
        archive.folders =
            archive.folders.iter().map(|path| lift(path).1).filter(|path| !path.is_empty()).collect();
        archive.renamed.iter_mut().for_each(|(_, path)| *path = lift(path).1);
        (archive.files, archive.marks) = Default::default();
        files.into_iter().for_each(|((_, path), bytes, marks)| archive.put(path, bytes, marks));
        Self::of(self.archive, self.notes)
    }

    fn inner_archives(&self) -> impl Iterator<Item = &String> {
        let may_be = |path: &str| has_archive_name(path) || extension(path) == "EXE";
        let files = self.archive.files.iter().filter(move |(path, bytes)| may_be(path) && is_archive(bytes));
        files.map(|(path, _)| path).take(MOST_INNER_ARCHIVES)
    }

    /// With the inner archive unpacked that holds a better game than any outside it.
    fn with_inner_door(self) -> Result<Self, Refusal> {
        let (mut best, mut refusal) = (None::<Self>, None);
        let mut outer = self.archive.clone();
        for path in self.inner_archives() {
            let inner = match outer.unpack_inner(path) {
                Ok(inner) => Self::of(inner, Vec::new()).with_game_folder_on_top(),
                Err(reason) => {
                    refusal.get_or_insert(reason);
                    continue;
                }
            };
            if inner.best_score().is_none() && inner.inner_archives().next().is_some() {
                refusal.get_or_insert(inner.archive.refuse(
                    "It holds yet another archive, and the limit is 2 archives deep. Unpack the outer one \
                     first.",
                ));
            }
            let mut whole = self.archive.clone();
            whole.take(path);
            put_into(&mut whole, "", inner.archive);
            let notes = [
                self.notes.clone(),
                vec![format!("The door was inside a second archive, {path}, which was unpacked too.")],
            ];
            let whole = Self::of(whole, notes.concat());
            if whole.best_score() > best.as_ref().unwrap_or(&self).best_score() {
                best = Some(whole);
            }
        }
        match (best, refusal) {
            (Some(best), _) => Ok(best),
            (None, Some(refusal)) if self.best_score().is_none() => Err(refusal),
            _ => Ok(self),
        }
    }

    /// With the folders, copies and unpacking that the top of INSTALL.BAT asks for. Nothing is run.
    fn after_installer(self) -> Result<Self, Refusal> {
        let Some(text) = documents::text_of(&self.archive, "INSTALL.BAT") else { return Ok(self) };
        let (mut archive, mut here) = (self.archive.clone(), Some(String::new()));
        let is_unconditional = |line: &&str| !line.trim_start().to_ascii_uppercase().starts_with("IF ");
        for command in text.lines().take(500).filter(is_unconditional).map(Command::of_line) {
            let Some(folder) = here.clone() else { break };
            match command {
                Command::Goto(_) => break,
                Command::Cd(path) => here = inside(&folder, &path),
                Command::Internal("MD" | "MKDIR", names) => {
                    let new = names.first().and_then(|name| inside(&folder, name));
                    archive
                        .folders
                        .extend(new.filter(|path| !path.is_empty() && !archive.files.contains_key(path)));
                }
                Command::Internal("COPY", names) => copy(&mut archive, &folder, &names)?,
                Command::Run { program, arguments, .. } if program_name(&program) == "MOVE" => {
                    copy(&mut archive, &folder, &arguments)?;
                }
                Command::Run { program, arguments, .. } => {
                    unpack(&mut archive, &folder, &program, &arguments)?
                }
                _ => {}
            }
        }
        if archive.files.keys().eq(self.archive.files.keys()) && archive.folders == self.archive.folders {
            return Ok(self);
        }
        let note =
            "Doorwright has put the files where INSTALL.BAT would put them, so do not run INSTALL.BAT."
                .to_owned();
        Ok(Self::of(archive, [self.notes, vec![note]].concat()))
    }
}

pub fn has_archive_name(name: &str) -> bool {
    ["ZIP", "ARJ", "LZH", "LHA"].iter().any(|known| known.eq_ignore_ascii_case(extension(name)))
}

/// Where `path` leads from `folder`, if that is a good name inside the archive.
fn inside(folder: &str, path: &str) -> Option<String> {
    let path: DosPath = format!(r".\{folder}\{}", path.to_ascii_uppercase())
        .parse()
        .ok()
        .filter(|_| !path.starts_with('\\'))?;
    let is_good = |name: &String| super::is_plain_name(name);
    path.names().iter().all(is_good).then(|| path.names().join("\\"))
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!(r"{folder}\{name}") }
}

fn put_into(archive: &mut Archive, folder: &str, inner: Archive) {
    archive.folders.extend(inner.folders.iter().map(|path| join(folder, path)));
    archive.renamed.extend(inner.renamed.iter().map(|(old, path)| (old.clone(), join(folder, path))));
    inner.entries().for_each(|(path, bytes, marks)| archive.put(join(folder, path), bytes, marks));
}

/// `COPY NAME FOLDER` or `COPY *.EXT FOLDER`, between the archive's own folders.
fn copy(archive: &mut Archive, folder: &str, names: &[String]) -> Result<(), Refusal> {
    let [from, to, ..] = names else { return Ok(()) };
    let Some(to) = inside(folder, to).filter(|to| archive.folders.contains(to)) else { return Ok(()) };
    let from = from.to_ascii_uppercase();
    let matches = |name: &str| name == from || from.strip_prefix("*.") == Some(extension(name));
    let copies: Vec<_> = archive
        .entries()
        .filter_map(|(path, bytes, marks)| {
            let (its_folder, name) = path.rsplit_once('\\').unwrap_or(("", path));
            (its_folder == folder && matches(name)).then(|| (join(&to, name), bytes, marks))
        })
        .collect();
    archive.count(copies.len(), copies.iter().map(|(_, bytes, _)| bytes.len() as u64).sum())?;
    copies.into_iter().for_each(|(path, bytes, marks)| archive.put(path, bytes, marks));
    Ok(())
}

/// A self-extracting archive, or an unpacker with an archive's name.
fn unpack(archive: &mut Archive, folder: &str, program: &str, arguments: &[String]) -> Result<(), Refusal> {
    let is_unpacker = ["PKUNZIP", "UNZIP", "ARJ", "LHA"].contains(&stem(&program.to_ascii_uppercase()));
    let names = if is_unpacker { arguments.to_vec() } else { vec![program.to_owned()] };
    let spellings =
        names.iter().flat_map(|name| ["", ".EXE", ".ZIP", ".ARJ", ".LZH"].map(|end| format!("{name}{end}")));
    let mut paths = spellings.filter_map(|name| inside(folder, &name));
    if let Some(path) = paths.find(|path| archive.files.get(path).is_some_and(|bytes| is_archive(bytes))) {
        let inner = archive.unpack_inner(&path)?;
        archive.take(&path);
        put_into(archive, folder, inner);
    }
    Ok(())
}
