//! COPY, XCOPY, MOVE and their like, worked out as plain commands on one file each.

use std::path::{Path, PathBuf};

use doorwright_formats::{DosPath, is_dos_name};

use super::{has_wildcard, switches_and_words, wildcards};
use crate::board::disk::{dos_listing, in_any_case};

/// DOS's longest path has room for no more, which also ends a circle of links.
const DEEPEST: usize = 32;

/// The scratch drives as DOS sees them at one moment.
pub(super) struct Drives<'a> {
    root: &'a Path,
    current: char,
    /// Each drive's current folder.
    folders: Vec<DosPath>,
}

impl<'a> Drives<'a> {
    /// `state` is the current drive's letter, and then a line for each drive's current folder.
    pub fn new(root: &'a Path, state: &str) -> Self {
        let current = state.chars().next().filter(char::is_ascii_alphabetic).unwrap_or('C');
        let folders = state.lines().skip(1).filter_map(|line| line.parse().ok());
        Self { root, current, folders: folders.filter(DosPath::is_rooted).collect() }
    }

    pub fn resolve(&self, text: &str) -> Option<DosPath> {
        let path: DosPath = text.trim().to_ascii_uppercase().parse().ok()?;
        let drive = path.drive().unwrap_or(self.current);
        let current = self.folders.iter().find(|folder| folder.drive() == Some(drive));
        Some(current.cloned().unwrap_or(DosPath::root(drive)).join(&path))
    }

    fn host(&self, path: &DosPath) -> Option<PathBuf> {
        let mut host = self.root.join(path.drive()?.to_string());
        path.names().iter().all(|name| is_dos_name(name)).then(|| host.extend(path.names()))?;
        in_any_case(&host)
    }

    fn is_folder(&self, path: &DosPath) -> bool {
        self.host(path).is_some_and(|host| host.is_dir())
    }

    fn names(&self, folder: &DosPath, pattern: &str, of_folders: bool) -> Vec<String> {
        let host = self.host(folder).filter(|_| folder.names().len() < DEEPEST);
        let mut entries = host.and_then(|host| dos_listing(&host).ok()).unwrap_or_default();
        entries.retain(|(name, host)| {
            is_dos_name(name) && wildcards::matches(pattern, name) && host.is_dir() == of_folders
        });
        entries.into_iter().map(|(name, _)| name).collect()
    }

    /// A path's folder, and its last name, which may have wildcards.
    fn split(&self, text: &str) -> Option<(DosPath, String)> {
        let (folder, name) = text.split_at(text.rfind(['\\', ':']).map_or(0, |at| at + 1));
        Some((self.resolve(if folder.is_empty() { "." } else { folder })?, name.to_ascii_uppercase()))
    }

    /// The same, but a folder stands for all its files.
    fn pattern(&self, text: &str) -> Option<(DosPath, String)> {
        match self.resolve(text).filter(|path| self.is_folder(path) || text.ends_with('\\')) {
            Some(folder) => Some((folder, "*.*".to_owned())),
            None => self.split(text),
        }
    }

    /// The folder that `text` leads to, and the files that it names there.
    pub fn files(&self, text: &str) -> Option<(DosPath, Vec<String>)> {
        let (folder, pattern) = self.pattern(text)?;
        let names = self.names(&folder, &pattern, false);
        Some((folder, names))
    }

    /// `folder` and all the folders below it, each before its own.
    fn tree(&self, folder: &DosPath) -> Vec<DosPath> {
        let below = self.names(folder, "*.*", true);
        let below = below.iter().filter_map(|name| Some(self.tree(&folder.join(&name.parse().ok()?))));
        std::iter::once(folder.clone()).chain(below.flatten()).collect()
    }

    /// The commands, and the errorlevel if the command sets one. `None` if it cannot be imitated.
    pub fn imitate(&self, name: &str, arguments: &str) -> Option<(Vec<String>, Option<u8>)> {
        let (switches, words) = switches_and_words(arguments);
        let only = |known: &str| switches.iter().all(|switch| known.split(' ').any(|known| known == switch));
        let has = |letter: &str| switches.iter().any(|switch| switch == letter);
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let with_errorlevel = |lines: Vec<String>| {
            let errorlevel = u8::from(lines.is_empty());
            (lines, Some(errorlevel))
        };
        Some(match (name, words.as_slice()) {
            ("COPY", [nul, to]) if nul.eq_ignore_ascii_case("NUL") => (vec![format!("ECHO OFF>{to}")], None),
            ("COPY", [from, to @ ..]) if to.len() < 2 && only("A B V Y -Y Z") => {
                (self.copy(from, to.first().unwrap_or(&"."))?, None)
            }
            ("XCOPY" | "XCOPY32", [from, to @ ..])
                if to.len() < 2 && only("S E V Y -Y Q I C H K R F D A M") =>
            {
                // Dates and the archive mark only spare the copying of what the target has already.
                with_errorlevel(self.xcopy(from, to.first().unwrap_or(&"."), has("I"), has("S"), has("E"))?)
            }
            ("MOVE", [from @ .., to]) if only("Y -Y") => {
                let moves: Option<Vec<_>> = from.iter().map(|from| self.move_files(from, to)).collect();
                with_errorlevel(moves?.concat())
            }
            ("REN", [from, to]) => {
                let (folder, names) = self.files(from)?;
                let rename = |name: &String| {
                    format!("REN {} {}", in_folder(&folder, name), wildcards::renamed(name, to))
                };
                (names.iter().map(rename).collect(), None)
            }
            ("DEL", patterns) if only("Q F P Y S") => {
                let files = self.all_files(patterns, has("S"))?;
                (files.iter().map(|file| format!("DEL {file}")).collect(), None)
            }
            ("DELTREE", patterns) if only("Y") => {
                let deletions: Option<Vec<_>> = patterns.iter().map(|text| self.delete_tree(text)).collect();
                (deletions?.concat(), Some(0))
            }
            ("ATTRIB", words) if only("S D") => {
                let (marks, patterns): (Vec<&str>, Vec<&str>) =
                    words.iter().partition(|word| word.starts_with(['+', '-']));
                let marks = marks.concat().to_ascii_uppercase();
                let patterns = if patterns.is_empty() { vec!["*.*"] } else { patterns };
                // DOSBox keeps no marks, and knows only whether the host lets it write.
                for file in self.all_files(&patterns, has("S"))?.iter().filter(|_| marks.contains('R')) {
                    set_read_only(&self.host(&file.parse().ok()?)?, marks.contains("+R")).ok()?;
                }
                (Vec::new(), Some(0))
            }
            _ => return None,
        })
    }

    fn all_files(&self, patterns: &[&str], is_deep: bool) -> Option<Vec<String>> {
        let mut files = Vec::new();
        for text in patterns {
            let (top, pattern) = self.pattern(text)?;
            for folder in if is_deep { self.tree(&top) } else { vec![top] } {
                files
                    .extend(self.names(&folder, &pattern, false).iter().map(|name| in_folder(&folder, name)));
            }
        }
        Some(files)
    }

    /// Each source with its target.
    fn pairs(&self, from: &str, to: &str) -> Option<Vec<(String, String)>> {
        let ((folder, names), (target, pattern)) = (self.files(from)?, self.pattern(to)?);
        let pair = |name: &String| {
            (in_folder(&folder, name), in_folder(&target, &wildcards::renamed(name, &pattern)))
        };
        Some(names.iter().map(pair).filter(|(from, to)| from != to).collect())
    }

    fn copy(&self, from: &str, to: &str) -> Option<Vec<String>> {
        // Several files that are copied to one name are joined.
        let mut last_target = None;
        let line = |(from, to): (String, String)| match last_target.replace(to.clone()) {
            Some(last) if last == to => format!("TYPE {from}>>{to}"),
            _ => format!("COPY {from} {to}"),
        };
        let lines: Vec<_> = self.pairs(from, to)?.into_iter().map(line).collect();
        Some(if lines.is_empty() { vec![format!("ECHO File not found - {from}")] } else { lines })
    }

    fn xcopy(
        &self,
        from: &str,
        to: &str,
        to_folder: bool,
        is_deep: bool,
        with_empty: bool,
    ) -> Option<Vec<String>> {
        let (top, pattern) = self.pattern(from)?;
        let (target, new_names) = match self.resolve(to) {
            Some(folder) if to_folder || has_wildcard(&pattern) => (folder, "*.*".to_owned()),
            _ => self.pattern(to)?,
        };
        let (mut lines, mut made) = (Vec::new(), Vec::new());
        for folder in if is_deep || with_empty { self.tree(&top) } else { vec![top.clone()] } {
            let names = self.names(&folder, &pattern, false);
            if names.is_empty() && !with_empty {
                continue;
            }
            let mut place = DosPath::root(target.drive()?);
            for name in target.names().iter().chain(folder.names().iter().skip(top.names().len())) {
                place = place.join(&name.parse().ok()?);
                if !self.is_folder(&place) && !made.contains(&place) {
                    lines.push(format!("MD {place}"));
                    made.push(place.clone());
                }
            }
            let pair = |name: &String| {
                (in_folder(&folder, name), in_folder(&place, &wildcards::renamed(name, &new_names)))
            };
            let pairs = names.iter().map(pair).filter(|(from, to)| from != to);
            lines.extend(pairs.map(|(from, to)| format!("COPY {from} {to}")));
        }
        Some(lines)
    }

    fn move_files(&self, from: &str, to: &str) -> Option<Vec<String>> {
        if let Some(folder) = self.resolve(from).filter(|path| self.is_folder(path)) {
            let new =
                self.resolve(to).filter(|new| new.parent() == folder.parent() && !self.is_folder(new))?;
            return Some(vec![format!("REN {folder} {}", new.names().last()?)]);
        }
        let pairs = self.pairs(from, to)?;
        // No file may go unless its copy is there, so the old target goes first, and several need a folder.
        let is_onto_one = matches!(pairs.as_slice(), [(_, first), (_, second), ..] if first == second);
        let can_replace = |to: &str| {
            let host = to.parse().ok().and_then(|to| self.host(&to));
            host.and_then(|host| host.metadata().ok())
                .is_none_or(|old| old.is_file() && !old.permissions().readonly())
        };
        let pairs = pairs.iter().filter(|(_, to)| !is_onto_one && can_replace(to));
        let lines = |(from, to): &(String, String)| {
            [
                format!("IF EXIST {to} DEL {to}"),
                format!("COPY {from} {to}"),
                format!("IF EXIST {to} DEL {from}"),
            ]
        };
        Some(pairs.flat_map(lines).collect())
    }

    fn delete_tree(&self, text: &str) -> Option<Vec<String>> {
        let (parent, pattern) = self.split(text.trim_end_matches('\\'))?;
        let deletions = |folder: &DosPath, pattern: &str| {
            let names = self.names(folder, pattern, false);
            names.iter().map(|name| format!("DEL {}", in_folder(folder, name))).collect::<Vec<_>>()
        };
        let mut lines = deletions(&parent, &pattern);
        for name in self.names(&parent, &pattern, true) {
            for folder in self.tree(&parent.join(&name.parse().ok()?)).iter().rev() {
                lines.extend(deletions(folder, "*.*"));
                lines.push(format!("RD {folder}"));
            }
        }
        Some(lines)
    }
}

fn in_folder(folder: &DosPath, name: &str) -> String {
    format!("{}\\{name}", folder.to_string().trim_end_matches('\\'))
}

fn set_read_only(file: &Path, is_read_only: bool) -> std::io::Result<()> {
    let mut permissions = file.metadata()?.permissions();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(if is_read_only {
            permissions.mode() & !0o222
        } else {
            permissions.mode() | 0o200
        });
    }
    #[cfg(not(unix))]
    permissions.set_readonly(is_read_only);
    std::fs::set_permissions(file, permissions)
}
