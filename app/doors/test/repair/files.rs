//! Repairs that give a door a file or a folder that it lacks.

use doorwright_formats::door_config::is_drop_file_name;
use doorwright_formats::dos::cp437;
use doorwright_formats::{DosPath, DosText, is_dos_name};

use super::candidates::{RepairCandidates, replace_word};
use super::{NewFile, Repair};
use crate::board::disk::PLACEHOLDER;
use crate::board::{BoardPath, FileGroup, Located, is_text};
use crate::doors::test::board_path_of;
use crate::doors::test::diagnosis::is_runtime;
use crate::doors::test::suspects::is_named_like_lock;
use crate::dosbox::{FileAction, FileChange, FileRequest, WrittenFile, read_file};
use crate::software::existing_path;

/// A repair is stored with the test's result.
const MOST_BYTES: usize = 4 << 20;

impl RepairCandidates<'_> {
    /// The folder of the last program that was started, unless the board writes its drop files there.
    pub(super) fn door_folder(&self) -> Option<BoardPath> {
        let programs = self.evidence.recording.programs.iter().rev();
        let mut folders = programs.map(|program| program.path.parent()).filter(|it| !it.names().is_empty());
        existing_path(self.board, &folders.find(|folder| !self.is_other_nodes(folder))?)
    }

    fn creating(&self, what: String, files: Vec<NewFile>) -> Option<Repair> {
        let folder = self.door_folder()?;
        let is_allowed = |file: &NewFile| file.path.starts_with(&folder) && !self.board.exists(&file.path);
        let size: usize = files.iter().map(|file| file.bytes.len()).sum();
        let is_possible = !files.is_empty() && files.iter().all(is_allowed) && size <= MOST_BYTES;
        is_possible.then(|| Repair { steps: vec![what], new_files: files, ..Repair::default() })
    }

    fn copying(&self, what: String, from: &BoardPath, to: BoardPath) -> Option<Repair> {
        let bytes = read_file(self.board, &self.board.dos_path(from)?)?.to_vec();
        self.creating(what, vec![NewFile { path: to, bytes }])
    }

    fn missing_path(&self, path: &DosPath) -> Option<BoardPath> {
        if let Located::Missing(path) = self.board.locate(path) { Some(path) } else { None }
    }

    /// GAME2.CFG from GAME1.CFG, GAME.CFG or GAME.SAM.
    pub(super) fn config_from_sibling(&self, miss: &FileRequest) -> Option<Repair> {
        let (folder, name) = (existing_path(self.board, &miss.path.parent())?, miss.name());
        let without_digits = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_for_node = name.contains(&self.evidence.plan.call.node.to_string());
        let is_config = FileGroup::of(name) == FileGroup::Config || is_for_node && name.starts_with("NODE");
        let is_sibling = |other: &String| {
            let (other_stem, other_ending) = other.rsplit_once('.').unwrap_or((other, ""));
            let is_numbered = without_digits(other) == without_digits(name)
                || other_ending == ending && stem.len() == 8 && other_stem.get(..7) == stem.get(..7);
            let is_sample = other_stem == stem && ["SAM", "SMP", "EXA", "DIS"].contains(&other_ending)
                || other_ending == ending && ["SAMPLE", "EXAMPLE", "DEFAULT"].contains(&other_stem);
            is_for_node && is_numbered || is_sample
        };
        let siblings = self.board.dos_names_in(&folder).into_iter().filter(is_sibling);
        // A node's is nearer to this board than the one that was shipped.
        let sibling = siblings.filter(|_| is_config).min_by_key(|other| without_digits(other) == *other)?;
        let from = self.board.find(&folder, &sibling)?;
        self.copying(format!("make {name} from {sibling}"), &from, self.missing_path(&miss.path)?)
    }

    /// Gives this node a copy of the config that its command names, so that it can differ from the others'.
    pub(super) fn config_of_its_own(&self) -> Option<Repair> {
        let node = self.node.as_ref().filter(|node| !node.shares_batch_file(self.board))?;
        let shared = &self.diagnosis.mention.as_ref().filter(|_| self.board.nodes().len() > 1)?.file;
        let old = shared.dos_name();
        let (stem, ending) = old.rsplit_once('.')?;
        let number = node.number.to_string();
        let start: String = stem.chars().take(8 - number.len()).collect();
        let new = Some(format!("{start}{number}.{ending}")).filter(|new| is_dos_name(new))?;
        let (step, arguments) =
            self.own_runs().find(|(_, words)| words.iter().any(|it| it.eq_ignore_ascii_case(&old)))?;
        let word = arguments.iter().find(|word| word.eq_ignore_ascii_case(&old))?;
        let rewrite = |line: &str| Some(vec![replace_word(line, word, &new)?]);
        let copy = self.copying(format!("make {new} from {old}"), shared, shared.parent().join(&new))?;
        Some(copy.then(self.edit_step(format!("name {new}"), step, rewrite)?))
    }

    pub(super) fn make_folder(&self, miss: &FileRequest) -> Option<Repair> {
        let folder = match miss.action {
            FileAction::Enter => miss.path.clone(),
            FileAction::Create | FileAction::Open | FileAction::MakeFolder => miss.path.parent(),
            _ => return None,
        };
        let file = NewFile { path: self.missing_path(&folder)?.join(PLACEHOLDER), bytes: Vec::new() };
        self.creating(format!("make the folder {folder}"), vec![file])
    }

    /// A language's runtime is the same for every door, so any copy will do.
    pub(super) fn copy_runtime(&self, miss: &FileRequest) -> Option<Repair> {
        let name = Some(miss.name()).filter(|_| is_runtime(miss))?;
        let from = self.board.folders().find_map(|folder| self.board.find(folder, name))?;
        let what = format!("copy {} to the door's folder", self.board.dos_path(&from)?);
        self.copying(what, &from, self.door_folder()?.join(name))
    }

    /// What the call made, without anything that names the test's caller.
    pub(super) fn keep_first_files(&self) -> Option<Repair> {
        let (call, folder) = (&self.evidence.plan.call, self.door_folder()?);
        let name = call.caller.to_uppercase();
        let names_caller = |file: &WrittenFile| {
            let text = cp437::decode(&file.bytes).to_uppercase();
            let has = |part: &str| text.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word == part);
            // A caller who is asked for an alias types the first name.
            let may_be_alias = self.evidence.has_shown && name.split(' ').take(1).any(has);
            text.contains(&name) || name.split(' ').all(has) || may_be_alias
        };
        let is_data = |file: &&WrittenFile| {
            let is_passing =
                file.is_log() || is_drop_file_name(file.name()) || is_named_like_lock(file.name());
            file.change == FileChange::Created && !is_passing && !names_caller(file)
        };
        let new = |file: &WrittenFile| {
            let path = board_path_of(self.board, file).filter(|path| path.starts_with(&folder))?;
            Some(NewFile { path, bytes: file.bytes.clone() })
        };
        let files = self.evidence.written.iter().filter(is_data).filter_map(new).collect();
        self.creating("keep the files that its first run makes".to_owned(), files)
    }

    pub(super) fn use_dos_line_ends(&self) -> Option<Repair> {
        let lacks_them = |file: &BoardPath| {
            let text = DosText::parse(self.board.bytes(file).map_or(&[][..], |bytes| bytes.as_slice()));
            (0..text.len()).any(|line| text.line_end(line) == Some(&b"\n"[..]))
        };
        let mut files = self.texts_read();
        files.retain(|file| FileGroup::by_name(file) == FileGroup::Config && lacks_them(file));
        let what = format!("give {} DOS's line ends", files.first()?.dos_name());
        Some(Repair { steps: vec![what], dos_line_ends: files, ..Repair::default() })
    }

    /// The text files that the door read, other than drop files. Configs come first.
    pub(super) fn texts_read(&self) -> Vec<BoardPath> {
        let requests = self.evidence.recording.requests.iter().rev();
        let read = requests.filter(|it| it.action == FileAction::Open && !is_drop_file_name(it.name()));
        let mut files = Vec::new();
        for file in read.filter_map(|request| existing_path(self.board, &request.path)) {
            if !files.contains(&file) && self.board.bytes(&file).is_some_and(|bytes| is_text(bytes)) {
                files.push(file);
            }
        }
        files.sort_by_key(|file| FileGroup::by_name(file) != FileGroup::Config);
        files
    }
}
