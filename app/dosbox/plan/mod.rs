//! What a run will do: the commands, the folders to copy and the drop files to write.

mod batch;
mod drivers;
mod folders;
mod last_call;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Command, Environment, Step};
use doorwright_formats::dos::drop_file::{Call, Kind};

pub use drivers::Driver;
pub use last_call::follow_last_call;

use super::{DosError, Folder, Mode, Processor};
use crate::board::{Board, BoardPath, Program, Refusal};
use crate::simulation::{Caller, PreviewContext, Time};
use crate::software::{Node, Runner, Start, existing_path};

/// Where a run puts drop files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum DropFiles {
    /// Only in the node's folder, so that the run shows what a caller would meet.
    #[default]
    AsTheBoardDoes,
    /// Wherever the door asks for one, since this board's own setup is not known.
    WhereAsked,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Plan {
    pub title: String,
    pub mode: Mode,
    pub processor: Processor,
    pub folders: Vec<Folder>,
    /// Each is of the kind that its name says.
    pub drop_files: Vec<DosPath>,
    pub drop_rule: DropFiles,
    /// What the sysop should know about how this plan was made.
    pub notes: Vec<String>,
    /// The folder to start in.
    pub start: DosPath,
    pub call: Call,
    /// The commands that may run.
    pub steps: Vec<Step>,
    /// Whether some way through them leads back to the board.
    pub leads_back: bool,
    /// What the real board has loaded by the time that the door starts, and in which file.
    pub loaded: Vec<(Driver, String)>,
    /// The node as the door meets it; `None` for a program that is no door.
    pub node: Option<Node>,
    /// The name under which `door launch` knows the door, if that starts it.
    pub launched: Option<String>,
    variables: Vec<(String, String)>,
    script: Vec<String>,
}

impl Plan {
    /// Runs a door as its node would, for the preview's caller.
    pub fn for_door(context: &PreviewContext<'_>, start: &Start) -> Self {
        let (board, node) = (context.board, &start.node);
        let mut plan = Self::new(start.title.clone(), start.folder(), Mode::Caller);
        plan.node = Some(node.clone());
        plan.call = call(board, context.caller, context.now, &plan.drop_folder());
        plan.call.node = node.number;
        plan.call.com_port = node.com_port.filter(|port| (1..=4).contains(port)).unwrap_or(1);
        plan.drop_rule =
            if node.drop_folder.is_some() { DropFiles::AsTheBoardDoes } else { DropFiles::WhereAsked };
        (plan.script, plan.leads_back) = (start.script.clone(), start.trace.returns);
        let steps = &start.trace.steps;
        if plan.drop_rule == DropFiles::WhereAsked {
            let copied = |step: &Step| match &step.command {
                Command::Internal("COPY", arguments) => step.environment.resolve(arguments.first()?),
                _ => None,
            };
            plan.drop_files
                .extend(steps.iter().filter_map(copied).filter(|path| drop_file_kind(path).is_some()));
        }
        plan.follow(board, &node.environment, steps.clone(), &start.earlier);
        if let Some(software) = start.drivers_from {
            plan.loaded =
                [Driver::Fossil, Driver::Share].map(|driver| (driver, software.to_owned())).to_vec();
        }
        if start.runner == Runner::Launcher
            && let Some((name, door)) = board.settings().launched_in(&plan.start, &start.script, node.number)
        {
            (plan.launched, plan.processor) = (Some(name.clone()), door.processor);
            plan.add_folder(plan.start.clone(), true);
            plan.notes.push(format!(
                "Like door launch, this let the door reach no folder of the board but {}.",
                plan.start
            ));
        }
        plan.notes.extend(start.notes.iter().cloned());
        plan.limit_subfolders(board);
        plan
    }

    /// Where the board writes its drop files, or else where the commands begin.
    pub fn drop_folder(&self) -> DosPath {
        self.node.as_ref().and_then(|node| node.drop_folder.clone()).unwrap_or_else(|| self.start.clone())
    }

    /// Whether the board's files in `folder` may be on the copy.
    pub(super) fn reaches(&self, folder: &DosPath) -> bool {
        self.launched.is_none() || Folder { path: self.start.clone(), subfolders: true }.covers(folder)
    }

    fn batch_path(&self) -> Option<&BoardPath> {
        self.node.as_ref()?.batch_file.as_ref()
    }

    /// For commands that begin in a door's folder.
    pub fn with_subfolders_of_start(mut self, board: &Board) -> Self {
        self.add_folder(self.start.clone(), true);
        self.limit_subfolders(board);
        self
    }

    /// Opens Big State Trivia's own editor in DOSBox's window, on the question files as they would be saved.
    pub fn for_question_editor(board: &Board, folder: &BoardPath) -> Result<Self, Refusal> {
        let start =
            board.dos_path(folder).filter(|_| board.find(folder, "BSED.EXE").is_some()).ok_or_else(|| {
                let folder = board.display_path(folder);
                Refusal::new(format!(
                    "BSED.EXE is not in {folder}. It comes with Big State Trivia: copy it there."
                ))
            })?;
        let node = board.install(Program::Trivia, folder.clone()).configs.first().and_then(|config| config.0);
        let mut plan = Self::new("BSED".to_owned(), start.clone(), Mode::Local);
        plan.script = vec![node.map_or_else(|| "BSED".to_owned(), |node| format!("BSED {node}"))];
        plan.add_folder(start, false);
        Ok(plan)
    }

    fn new(title: String, start: DosPath, mode: Mode) -> Self {
        Self { title, start, mode, leads_back: true, ..Self::default() }
    }

    /// Takes the variables, the folders and the drivers from what runs.
    fn follow(&mut self, board: &Board, environment: &Environment, steps: Vec<Step>, start_up: &[Step]) {
        // The board's own shell would not run under DOSBox.
        self.variables =
            environment.variables().clone().into_iter().filter(|(name, _)| name != "COMSPEC").collect();
        self.add_folder(self.start.clone(), false);
        self.add_folder(self.drop_folder(), false);
        self.add_every_drop_file(&self.drop_folder());
        steps.iter().for_each(|step| self.add_folders_of(board, step, 0));
        let own_file = self.batch_path().map_or_else(|| "The door's command".to_owned(), BoardPath::dos_name);
        self.loaded = drivers::loaded(board, start_up.iter().chain(&steps), &own_file);
        self.steps = steps;
    }

    /// The variables and the lines that are run, without comments and labels' names, which change with the letter.
    pub fn commands(&self) -> (Vec<(String, String)>, Vec<String>) {
        let lines = self.script.iter().map(|line| line.trim().to_uppercase());
        let commands =
            lines.filter(|line| !line.is_empty() && !line.starts_with(':') && !line.starts_with("REM "));
        let without_label =
            |line: String| line.split_inclusive("GOTO ").next().unwrap_or_default().to_owned();
        (self.variables.clone(), commands.map(without_label).collect())
    }

    /// The batch file that a step stands in.
    pub fn file_of(&self, board: &Board, step: &Step) -> Option<BoardPath> {
        match &step.file {
            Some(file) => existing_path(board, file),
            None => self.batch_path().cloned(),
        }
    }

    /// Uses the folders that the sysop has listed for this door, if any.
    pub fn with_saved_folders(mut self, board: &Board) -> Self {
        let home = self.node.as_ref().and_then(|node| board.settings().folder(&node.home));
        if let Some(saved) = home.and_then(|home| home.run_folders.get(&self.title)) {
            self.folders = saved.iter().filter_map(|line| line.parse().ok()).collect();
        }
        self
    }

    /// A drop file as the door will find it.
    pub fn drop_file(&self, path: &DosPath) -> Result<(Kind, Vec<u8>), DosError> {
        let kind = drop_file_kind(path)
            .ok_or_else(|| DosError::Refused(format!("{path} is not a drop file. Use {}.", Kind::names())))?;
        let mut call = self.call.clone();
        call.local = self.mode != Mode::Caller;
        Ok((kind, kind.write(&call)?))
    }
}

pub fn drop_file_kind(path: &DosPath) -> Option<Kind> {
    Kind::of_file_name(path.names().last()?)
}

fn call(board: &Board, caller: &Caller, now: Time, home: &DosPath) -> Call {
    let usual = Call::default();
    Call {
        board: board.stated_name().unwrap_or(usual.board),
        sysop: board.sysop_name().unwrap_or(usual.sysop),
        home: home.to_string(),
        caller: caller.name.clone(),
        security: caller.security,
        ansi: caller.ansi,
        date: (now.year().unsigned_abs(), now.month().unsigned_abs(), now.day().unsigned_abs()),
        time: (now.hour().unsigned_abs(), now.minute().unsigned_abs()),
        ..usual
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The plan for door A, whose block is `commands`: its folders and drop files, each joined with commas.
    fn planned(commands: &str, others: &[(&str, &str)]) -> (String, String) {
        let batch = format!(
            ":LOOP\nSPITFIRE\nIF ERRORLEVEL 40 GOTO DOOR_A\nGOTO END\n:DOOR_A\n{commands}\nGOTO LOOP\n:END\n"
        );
        let files =
            [&[("SF/SFDOOR.MNU", "Game,0"), ("SF/SF.BAT", &batch), ("ELSE/X.BAT", "")], others].concat();
        let board = Board::from_files(&files);
        let context =
            PreviewContext { board: &board, caller: &Caller::default(), now: Time::default(), seed: 0 };
        let door = crate::software::DoorId::Listed("A".into());
        let plan = Plan::for_door(&context, &board.start_on(&door, board.nodes()[0].number).unwrap());
        let folders: Vec<_> = plan.folders.iter().map(Folder::to_string).collect();
        let outside_home = plan.drop_files.iter().filter(|path| path.parent() != plan.start);
        (folders.join(", "), outside_home.map(DosPath::to_string).collect::<Vec<_>>().join(", "))
    }

    #[test]
    fn a_driver_is_not_said_to_be_loaded_by_sf_bat_on_another_board() {
        let board = Board::from_files(&[("GAME.EXE", "MZ")]);
        let mut plan = Plan::new("Game".to_owned(), DosPath::root('C'), Mode::Caller);
        let steps = doorwright_formats::dos::batch::Batch::parse(b"BNU")
            .trace(Environment::default(), &|_, _| None)
            .steps;
        plan.follow(&board, &Environment::default(), steps, &[]);
        assert_eq!(plan.loaded, [(Driver::Fossil, "The door's command".to_owned())]);
    }

    #[test]
    fn called_batch_files_and_the_path_are_followed() {
        let files = [
            ("AUTOEXEC.BAT", r"PATH C:\UTIL;C:\ELSE"),
            ("UTIL/PLAY.BAT", "COPY DOOR.SYS \\GAME\nCD \\GAME\nGAME /DC:\\DATA\\*.DAT"),
            ("GAME/X.BAT", ""),
            ("DATA/X.BAT", ""),
        ];
        assert_eq!(
            planned("CALL PLAY", &files),
            (r"C:\SF, C:\UTIL, C:\GAME /S, C:\DATA".into(), String::new())
        );
    }

    #[test]
    fn a_second_shell_a_for_and_xcopy_are_followed() {
        let files = [("SF/GO.BAT", r"XCOPY \DATA \GAME /S"), ("GAME/X.BAT", ""), ("DATA/X.BAT", "")];
        let commands = "COMMAND /CGO.BAT\nFOR %%F IN (\\ELSE\\*.*) DO DEL %%F";
        assert_eq!(planned(commands, &files).0, r"C:\SF, C:\DATA /S, C:\GAME /S, C:\ELSE");
    }

    #[test]
    fn no_drop_file_is_put_where_the_board_would_not_put_it() {
        let files = [("TRIVIA/BSTRIV1.CFG", "C:\\TRIVIA\nDORINFOx.DEF\n"), ("GAME/X.BAT", "")];
        assert_eq!(planned("CD \\GAME\nGAME", &files).1, "");
        assert_eq!(planned("CD \\TRIVIA\nTRIVIA 1", &files).1, "");
    }
}
