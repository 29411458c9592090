//! The repairs that a diagnosis points to. None is offered before it has been tried.

use doorwright_formats::dos::batch::{Batch, Command, Step, program_name, with_call};
use doorwright_formats::dos::drop_file::Kind;
use doorwright_formats::{DosPath, DosText};

use super::{Repair, users};
use crate::board::{Board, BoardPath, Processor, Settings};
use crate::doors::test::{Cause, Diagnosis, Judgement, Mention, RepairClue, TestedDoor};
use crate::dosbox::{Evidence, FileAction, FileRequest, drop_file_kind};
use crate::software::{Node, existing_path};

/// Parts of the names of folders that hold copies.
const SPARE_FOLDERS: [&str; 9] = ["BAK", "BACKUP", "BKP", "BKUP", "SAVE", "ORIG", "COPY", "TEMP", "TMP"];

pub(super) struct RepairCandidates<'a> {
    pub board: &'a Board,
    pub door: &'a TestedDoor,
    /// `None` for a door that no menu lists.
    pub node: Option<Node>,
    pub diagnosis: &'a Diagnosis,
    pub evidence: &'a Evidence,
}

impl<'a> RepairCandidates<'a> {
    /// `None` unless the call has failed.
    pub fn of(board: &'a Board, door: &'a TestedDoor, call: &'a Judgement) -> Option<Self> {
        let (diagnosis, evidence) = (call.diagnosis()?, call.evidence.as_ref()?);
        let node = evidence.plan.node.clone().filter(|node| node.drop_folder.is_some());
        Some(Self { board, door, node, diagnosis, evidence })
    }

    /// What only might help, the likeliest first.
    pub fn guesses(&self) -> Vec<Repair> {
        use Cause::*;
        let cause = self.diagnosis.cause;
        let mut guesses = Vec::new();
        if let RepairClue::Port(wrong) = self.diagnosis.clue {
            guesses.extend(self.guess_port(wrong));
            guesses.push(self.guess_port_argument(wrong));
        }
        if [FileNotFound, Hangs, LocalOnly, NeedsSetup, RuntimeError, Unknown, WrongCaller, WrongPort]
            .contains(&cause)
        {
            guesses.push(self.use_dos_line_ends());
            guesses.extend(self.follow_samples());
        }
        let is_known = matches!(self.diagnosis.clue, RepairClue::FirstRun);
        if [Hangs, NeedsSetup, RuntimeError, Unknown].contains(&cause) && !is_known {
            guesses.push(self.keep_first_files());
        }
        guesses.into_iter().flatten().collect()
    }

    /// The likeliest first. A copy of the drop file comes last, since nodes may then overwrite each other's.
    pub fn led_by_evidence(&self) -> Vec<Repair> {
        let candidates = match &self.diagnosis.clue {
            RepairClue::None => vec![],
            RepairClue::FirstRun => vec![self.keep_first_files()],
            RepairClue::MissingFile(misses) => match misses.first() {
                Some(miss) if self.diagnosis.is_about_drop_file() => {
                    vec![
                        self.correct_node_number(),
                        self.point_at_drop_file(miss),
                        self.config_of_its_own(),
                        self.copy_drop_file(miss),
                    ]
                }
                Some(miss) => vec![
                    self.point_at_own_folder(miss),
                    self.start_in_own_folder(miss),
                    self.config_from_sibling(miss),
                    self.copy_runtime(miss),
                    self.make_folder(miss),
                ],
                None => vec![],
            },
            RepairClue::MissingProgram(step) => vec![self.go_to_program(step)],
            RepairClue::StricterProcessor => vec![self.use_stricter_processor()],
            RepairClue::Port(wrong) => {
                vec![self.correct_node_number(), self.correct_port(*wrong), self.config_of_its_own()]
            }
            RepairClue::Exit(step) => vec![self.remove_exit(step)],
            RepairClue::WithoutCall(step) => vec![self.add_call(step)],
        };
        candidates.into_iter().flatten().collect()
    }

    fn use_stricter_processor(&self) -> Option<Repair> {
        let (name, file) = (self.evidence.plan.launched.as_ref()?, Settings::path());
        let strict = |settings: &mut Settings| {
            settings.launch.get_mut(name).into_iter().for_each(|door| door.processor = Processor::Strict);
        };
        let changed = self.board.with(&self.board.change_settings("", strict).ok()?).ok()?;
        let lines = |board: &Board| Some(DosText::parse(board.bytes(&file)?).lines().collect::<Vec<_>>());
        let (old, new) = (lines(self.board)?, lines(&changed)?);
        // Where the setting is missing, it comes after the last line that stays the same.
        let added = new.len().checked_sub(old.len()).filter(|added| *added < 2)?;
        let at = old.iter().zip(&new).take_while(|(old, new)| old == new).count().checked_sub(added)?;
        let what = "launch it on DOSBox's stricter processor".to_owned();
        Repair::of_line(self.board, what, (file.clone(), at + 1), |_| {
            Some(new.get(at..=at + added)?.to_vec())
        })
    }

    pub fn edit_step(
        &self,
        what: String,
        step: &Step,
        rewrite: impl FnOnce(&str) -> Option<Vec<String>>,
    ) -> Option<Repair> {
        let Some(file) = self.evidence.plan.file_of(self.board, step) else {
            return self
                .edit_entry(format!("{what} in its commands"), step, rewrite)
                .filter(|_| step.file.is_none());
        };
        Repair::of_line(self.board, format!("{what} in {}", file.dos_name()), (file, step.line), rewrite)
    }

    fn insert_before(&self, what: String, step: &Step, lines: Vec<String>) -> Option<Repair> {
        self.edit_step(what, step, |old| Some(lines.into_iter().chain([old.to_owned()]).collect()))
    }

    fn replace_mention(&self, what: &str, mention: &Mention, value: &str) -> Option<Repair> {
        let what = format!("correct the {what} in {}", mention.file.dos_name());
        let rewrite = |old: &str| Some(vec![replace_word(old, &mention.text, value)?]);
        Repair::of_line(self.board, what, (mention.file.clone(), mention.line), rewrite)
    }

    /// Makes the path that led to `miss` lead to the same name in `folder`.
    fn point_at(&self, miss: &FileRequest, folder: &DosPath) -> Option<Repair> {
        let Some(mention) = &self.diagnosis.mention else { return self.point_entry_at(miss, folder) };
        let path = match mention.is_whole && miss.action != FileAction::Enter {
            true => folder.join(&miss.name().parse().ok()?).to_string(),
            false => folder.to_string(),
        };
        let ending = if mention.text.ends_with('\\') && !path.ends_with('\\') { "\\" } else { "" };
        self.replace_mention("path", mention, &(path + ending))
    }

    /// The board's own drop file of this name. PCBOARD.SYS does not count, because only a converter writes
    /// it.
    fn boards_drop_file(&self, miss: &FileRequest) -> Option<DosPath> {
        let plan = &self.evidence.plan;
        let file = plan.drop_folder().join(&miss.name().parse().ok()?);
        let is_written = plan.drop_files.contains(&file);
        (is_written && drop_file_kind(&file) != Some(Kind::PcBoard)).then_some(file)
    }

    fn point_at_drop_file(&self, miss: &FileRequest) -> Option<Repair> {
        // For a door that no list names, nobody knows where the board writes it.
        self.node.as_ref()?;
        self.point_at(miss, &self.boards_drop_file(miss)?.parent())
    }

    /// Whether another node's callers get their drop files in this folder.
    pub fn is_other_nodes(&self, folder: &DosPath) -> bool {
        let is_its = |node: &Node| node.drop_folder.as_ref() == Some(folder);
        *folder != self.evidence.plan.drop_folder() && self.board.nodes().iter().any(is_its)
    }

    fn copy_drop_file(&self, miss: &FileRequest) -> Option<Repair> {
        let (source, folder) = (self.boards_drop_file(miss)?, miss.path.parent());
        if self.is_other_nodes(&folder) {
            return None;
        }
        let mut lines = vec![format!("COPY {source} {folder} > NUL")];
        if existing_path(self.board, &folder).is_none() {
            lines.insert(0, format!(r"IF NOT EXIST {folder}\NUL MD {folder}"));
        }
        // One node must not overwrite the drop file in another's folder.
        if let Some(node @ Node { variable: Some(variable), .. }) = &self.node
            && folder != miss.folder
            && node.shares_batch_file(self.board)
        {
            lines =
                lines.iter().map(|line| format!(r#"IF "{variable}"=="{}" {line}"#, node.number)).collect();
        }
        let mut so_far = self.evidence.plan.steps.get(..=self.step_of(miss)?)?.iter();
        // The COPY names this node's folder, so it goes into SF.BAT and not into a batch file that nodes
        // share.
        let in_main_batch = so_far.rfind(|step| step.file.is_none() || self.node.is_none())?;
        self.insert_before(format!("copy {} to {folder}", miss.name()), in_main_batch, lines)
    }

    fn program_of(&self, miss: &FileRequest) -> Option<&DosPath> {
        Some(&self.evidence.recording.programs.get(miss.program)?.path)
    }

    /// The place among the steps of the one that started the program that asked, or else the last program.
    fn step_of(&self, miss: &FileRequest) -> Option<usize> {
        let (steps, name) = (&self.evidence.plan.steps, program_name(&self.program_of(miss)?.to_string()));
        let starts_it = |step: &Step| {
            !step.starts_batch
                && matches!(&step.command, Command::Run { program, .. } if program_name(program) == name)
        };
        let last = steps.iter().rposition(|step| matches!(step.command, Command::Run { .. }));
        steps.iter().position(starts_it).or(last)
    }

    /// The program's own folder, if it holds the file that was to be read.
    fn own_folder(&self, miss: &FileRequest) -> Option<DosPath> {
        let folder = self.program_of(miss)?.parent();
        let holds_it = self.board.find(&existing_path(self.board, &folder)?, miss.name()).is_some();
        (holds_it || matches!(miss.action, FileAction::Create | FileAction::Enter)).then_some(folder)
    }

    fn point_at_own_folder(&self, miss: &FileRequest) -> Option<Repair> {
        self.point_at(miss, &self.own_folder(miss)?)
    }

    fn start_in_own_folder(&self, miss: &FileRequest) -> Option<Repair> {
        let folder = self.program_of(miss)?.parent();
        let below = miss.path.names().strip_prefix(miss.folder.names()).filter(|_| folder != miss.folder)?;
        existing_path(self.board, &folder.join(&below.join("\\").parse().ok()?))?;
        let step = self.evidence.plan.steps.get(self.step_of(miss)?)?;
        self.insert_before(format!("change to {folder}"), step, change_to(step, &folder))
    }

    /// Changes to the one folder that holds the program, in place of a CD that leads nowhere if there is one.
    fn go_to_program(&self, step: &Step) -> Option<Repair> {
        let Command::Run { program, .. } = &step.command else { return None };
        let name = program_name(program);
        let files = ["EXE", "COM", "BAT"].map(|ending| format!("{name}.{ending}"));
        let holds_it = |folder: &BoardPath| files.iter().any(|file| self.board.find(folder, file).is_some());
        let beside_batch =
            step.file.as_ref().and_then(|file| existing_path(self.board, &file.parent())).filter(holds_it);
        let is_own = |folder: &&BoardPath| holds_it(folder) && self.may_be_own_folder(step, program, folder);
        let anywhere: Vec<_> = self.board.folders().filter(is_own).cloned().collect();
        let only = <[BoardPath; 1]>::try_from(anywhere).ok().map(|[only]| only);
        let is_free = |folder: &BoardPath| !users::belongs_to_another(self.board, &self.door.name, folder);
        let folder = self.board.dos_path(&beside_batch.or(only).filter(is_free)?)?;
        let what = format!("change to {folder}");
        let mut lines = change_to(step, &folder);
        if program.contains('\\') {
            return self.edit_step(what, step, |old| {
                lines.push(replace_word(old, program, program.rsplit('\\').next()?)?);
                Some(lines)
            });
        }
        let earlier = self.evidence.plan.steps.iter().take_while(|other| *other != step);
        let last_cd =
            earlier.filter(|other| other.file == step.file && matches!(other.command, Command::Cd(_))).last();
        let is_lost =
            step.environment.folder().is_none_or(|folder| existing_path(self.board, &folder).is_none());
        match last_cd.filter(|cd| is_lost && !cd.conditional) {
            Some(cd) => self.edit_step(what, cd, |_| Some(lines)),
            None => self.insert_before(what, step, lines),
        }
    }

    /// A program of the same name may be another game's, or a backup, whose players are out of date.
    fn may_be_own_folder(&self, step: &Step, program: &str, folder: &BoardPath) -> bool {
        let Some(path) = self.board.dos_path(folder) else { return false };
        let is_spare = |name: &String| {
            SPARE_FOLDERS.iter().any(|part| name.contains(part))
                || name.starts_with("OLD")
                || name.ends_with("OLD")
        };
        let Some(meant) = step.environment.resolve(program).map(|path| path.parent().in_capitals()) else {
            return false;
        };
        // If the commands have reached the door's folder, its program is lost.
        let is_reached = existing_path(self.board, &meant).is_some_and(|meant| {
            !folder.starts_with(&meant) && self.board.nodes().iter().all(|node| node.home != meant)
        });
        let start = |name: &str| name.chars().take(3).collect::<String>().to_ascii_uppercase();
        let words = self.door.title.split(' ').map(str::to_owned).chain([program_name(program)]);
        let is_alike =
            words.chain(meant.names().last().cloned()).any(|word| start(&word) == start(&folder.name()));
        let mut new_names = path.in_capitals().names().to_vec();
        new_names.retain(|name| !meant.names().contains(name));
        is_alike && !is_reached && !new_names.iter().any(is_spare)
    }

    fn correct_port(&self, wrong: u8) -> Option<Repair> {
        let mention = self.diagnosis.mention.as_ref()?;
        let right = self.evidence.plan.call.com_port.to_string();
        self.replace_mention("port", mention, &mention.text.replacen(&wrong.to_string(), &right, 1))
    }

    /// Where no config labels a port, any line that holds only its number may be it. FOSSIL counts from 0.
    fn guess_port(&self, wrong: u8) -> Vec<Option<Repair>> {
        const MOST_GUESSES: usize = 6;
        let right = self.evidence.plan.call.com_port;
        let numbers =
            [(wrong, right), (wrong - 1, right - 1)].map(|(old, new)| (old.to_string(), new.to_string()));
        let mut guesses = Vec::new();
        for file in &self.texts_read() {
            let Some(bytes) = self.board.bytes(file) else { continue };
            for (old, new) in &numbers {
                for (line, text) in (1..).zip(DosText::parse(bytes).lines()) {
                    if text.split([' ', '\t', ';']).find(|word| !word.is_empty()) == Some(old.as_str()) {
                        let mention =
                            Mention { file: file.clone(), line, text: old.clone(), is_whole: false };
                        guesses.push(self.replace_mention("port", &mention, new));
                    }
                }
            }
        }
        guesses.truncate(MOST_GUESSES);
        guesses
    }

    /// Only from the end of a called batch file, where nothing follows that would then run.
    fn remove_exit(&self, step: &Step) -> Option<Repair> {
        let batch = Batch::parse(self.board.bytes(&existing_path(self.board, step.file.as_ref()?)?)?);
        self.edit_step("remove the EXIT".to_owned(), step, |_| batch.ends_after(step.line).then(Vec::new))
    }

    fn add_call(&self, step: &Step) -> Option<Repair> {
        let Command::Run { .. } = &step.command else { return None };
        self.edit_step("add CALL".to_owned(), step, |old| Some(vec![with_call(old)]))
    }
}

fn change_to(step: &Step, folder: &DosPath) -> Vec<String> {
    let here = step.environment.folder().and_then(|here| here.drive());
    let drive = folder.drive().filter(|drive| Some(*drive) != here).map(|drive| format!("{drive}:"));
    drive.into_iter().chain([format!("CD {folder}")]).collect()
}

/// Replaces `word` where it stands by itself, or else where it first stands.
pub(super) fn replace_word(line: &str, word: &str, with: &str) -> Option<String> {
    let halves = |start: usize| Some((line.get(..start)?, line.get(start + word.len()..)?));
    let all: Vec<_> = line.match_indices(word).filter_map(|(start, _)| halves(start)).collect();
    let is_alone = |(before, after): &&(&str, &str)| {
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    };
    all.iter().find(is_alone).or(all.first()).map(|(before, after)| format!("{before}{with}{after}"))
}
