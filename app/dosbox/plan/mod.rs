//! What a run will do: the commands, the folders to copy and the drop files to write.

mod batch;
mod drivers;
mod folders;

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Batch, Command, Environment, Step};
use doorwright_formats::dos::drop_file::{Call, Kind};
use doorwright_formats::guppy::{self, GuppyConfig};
use doorwright_formats::spitfire::menu::Letter;
use doorwright_formats::trivia::config::{Setting, TriviaConfig};

pub use drivers::Driver;

use super::{DosError, Folder, Mode, Processor};
use crate::board::{Board, BoardPath, FileKind, Program};
use crate::simulation::{Caller, PreviewContext, Time, Unavailable};
use crate::software::spitfire::block::DoorBlock;
use crate::software::spitfire::{SpitfireNode, existing_path, find_batch, trace_autoexec};

/// Where a run puts drop files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DropFiles {
    /// Only in SPITFIRE's folder, so that the run shows what a caller would meet.
    AsTheBoardDoes,
    /// Also where the door seems to want them.
    Helpful,
    /// Wherever the door asks for one, since this board's own setup is not known.
    WhereAsked,
}

#[derive(Debug, Clone, PartialEq, Eq)]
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
    /// Programs that the copy replaces with one that ends at once.
    pub skipped: Vec<DosPath>,
    /// What the real board has loaded by the time that the door starts, and in which file.
    pub loaded: Vec<(Driver, String)>,
    /// The node's SF.BAT.
    batch_path: Option<BoardPath>,
    variables: Vec<(String, String)>,
    script: Vec<String>,
}

impl Plan {
    /// Runs a door's block as SPITFIRE would on `node`, for the stage's caller.
    pub fn for_door(
        context: &PreviewContext<'_>,
        node: &SpitfireNode,
        letter: Letter,
        drop_rule: DropFiles,
    ) -> Result<Self, Unavailable> {
        let board = context.board;
        let block = DoorBlock::on_node(board, node, letter)?;
        let mut plan = Self::new(block.title.clone(), block.home.clone(), Mode::Caller);
        plan.call = call(board, context.caller, context.now, &block.home);
        plan.call.node = node.node(board).min(9);
        plan.call.com_port = node.com_port.filter(|port| (1..=4).contains(port)).unwrap_or(1);
        if let Some(sysop) = &node.sysop {
            plan.call.sysop.clone_from(sysop);
        }
        let arguments = Environment::default().with_arguments("SF", block.environment.arguments());
        plan.script = block.script.iter().map(|line| arguments.expand(line)).collect();
        (plan.batch_path, plan.drop_rule, plan.leads_back) =
            (Some(node.batch_path.clone()), drop_rule, block.returns);
        plan.follow(board, &block.environment, block.steps.clone(), &node.start_up.steps);
        if drop_rule == DropFiles::Helpful {
            match block.preview_target(board).and_then(|target| plan.follow_config(board, &target)) {
                Some(()) => {}
                None => plan.guess_drop_folder(&block.steps),
            }
        }
        if block.is_guessed {
            plan.notes.push(
                "Doorwright has guessed which commands in SF.BAT belong to this door. Confirm the letter \
                 map to be sure."
                    .to_owned(),
            );
        }
        plan.limit_subfolders(board);
        Ok(plan)
    }

    /// Runs `commands` in the folder of a door that no menu lists.
    pub fn for_folder(
        context: &PreviewContext<'_>,
        folder: &BoardPath,
        node: u8,
        commands: Vec<String>,
    ) -> Result<Self, Unavailable> {
        let board = context.board;
        let start = dos_folder(board, folder)?;
        let mut plan = Self::new(folder.dos_name(), start.clone(), Mode::Caller);
        plan.call = call(board, context.caller, context.now, &start);
        (plan.call.node, plan.drop_rule) = (node, DropFiles::WhereAsked);
        let environment = trace_autoexec(board).environment.in_folder(&start);
        let batch = Batch::parse(commands.join("\r\n").as_bytes());
        let trace = batch.trace(environment.clone(), &|at, name| find_batch(board, at, name));
        plan.script = commands;
        let copied = |step: &Step| match &step.command {
            Command::Internal("COPY", arguments) => step.environment.resolve(arguments.first()?),
            _ => None,
        };
        plan.drop_files
            .extend(trace.steps.iter().filter_map(copied).filter(|path| drop_file_kind(path).is_some()));
        plan.follow(board, &environment, trace.steps, &[]);
        plan.limit_subfolders(board);
        Ok(plan)
    }

    /// Runs a door's own setup program in DOSBox's window.
    pub fn for_setup_program(board: &Board, program: &BoardPath) -> Result<Self, Unavailable> {
        let start = dos_folder(board, &program.parent())?;
        let mut plan = Self::new(program.dos_name(), start.clone(), Mode::Local);
        plan.script = vec![format!("CALL {}", program.dos_name().replace('%', "%%"))];
        plan.add_folder(start, true);
        plan.limit_subfolders(board);
        Ok(plan)
    }

    /// Opens Big State Trivia's own editor in DOSBox's window, on the question files as they would be saved.
    pub fn for_question_editor(board: &Board, folder: &BoardPath) -> Result<Self, Unavailable> {
        let start =
            board.dos_path(folder).filter(|_| board.find(folder, "BSED.EXE").is_some()).ok_or_else(|| {
                let folder = board.display_path(folder);
                Unavailable(format!(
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
        Self {
            title,
            mode,
            processor: Processor::Usual,
            folders: Vec::new(),
            drop_files: Vec::new(),
            drop_rule: DropFiles::AsTheBoardDoes,
            notes: Vec::new(),
            start,
            call: Call::default(),
            steps: Vec::new(),
            leads_back: true,
            skipped: Vec::new(),
            loaded: Vec::new(),
            batch_path: None,
            variables: Vec::new(),
            script: Vec::new(),
        }
    }

    /// Takes the variables, the folders and the drivers from what runs.
    fn follow(&mut self, board: &Board, environment: &Environment, steps: Vec<Step>, start_up: &[Step]) {
        // The board's own shell would not run under DOSBox.
        self.variables =
            environment.variables().clone().into_iter().filter(|(name, _)| name != "COMSPEC").collect();
        let start = self.start.clone();
        self.add_folder(start.clone(), false);
        self.add_every_drop_file(&start);
        steps.iter().for_each(|step| self.add_folders_of(board, step));
        self.loaded = drivers::loaded(board, start_up.iter().chain(&steps));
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
            None => self.batch_path.clone(),
        }
    }

    /// Uses the folders that the sysop has listed for this door, if any.
    pub fn with_saved_folders(mut self, board: &Board, home: &BoardPath) -> Self {
        if let Some(saved) = board.settings().folder(home).and_then(|home| home.run_folders.get(&self.title))
        {
            self.folders = saved.iter().filter_map(|line| line.parse().ok()).collect();
        }
        self
    }

    /// A drop file as the door will find it.
    pub fn drop_file(&self, path: &DosPath) -> Result<(Kind, Vec<u8>), DosError> {
        let kind = drop_file_kind(path).ok_or_else(|| {
            DosError::Refused(format!(
                "{path} is not a drop file. Use SFDOORS.DAT, DOOR.SYS, DORINFO1.DEF, PCBOARD.SYS, \
                 CHAIN.TXT or CALLINFO.BBS."
            ))
        })?;
        let mut call = self.call.clone();
        call.local = self.mode == Mode::Local;
        Ok((kind, kind.write(&call)?))
    }
}

fn dos_folder(board: &Board, folder: &BoardPath) -> Result<DosPath, Unavailable> {
    board.dos_path(folder).ok_or_else(|| {
        Unavailable(format!("{folder} is not on any of the board's DOS drives. Map its drive in Settings."))
    })
}

pub fn drop_file_kind(path: &DosPath) -> Option<Kind> {
    Kind::of_file_name(path.names().last()?)
}

/// The call, with the board's and the sysop's names from whichever door config has them.
fn call(board: &Board, caller: &Caller, now: Time, home: &DosPath) -> Call {
    let bytes = |kind| board.files_of(kind).find_map(|path| board.bytes(path));
    let trivia = bytes(FileKind::TriviaConfig).map(|bytes| TriviaConfig::parse(bytes));
    let trivia = trivia.map(|config| [config.get(Setting::BoardName), config.get(Setting::SysopName)]);
    let guppy = bytes(FileKind::GuppyConfig).map(|bytes| GuppyConfig::parse(bytes));
    let guppy = guppy.map(|config| [config.get(guppy::Setting::BoardName), config.sysop_name()]);
    let mut call = Call::default();
    if let Some(names) = trivia.or(guppy) {
        [call.board, call.sysop] = names.map(|name| name.replace(char::is_control, "").trim().to_owned());
    }
    call.home = home.to_string();
    (call.caller, call.security, call.ansi) = (caller.name.clone(), caller.security, caller.ansi);
    call.date = (now.year().unsigned_abs(), now.month().unsigned_abs(), now.day().unsigned_abs());
    call.time = (now.hour().unsigned_abs(), now.minute().unsigned_abs());
    call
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
        let plan =
            Plan::for_door(&context, &SpitfireNode::all(&board)[0], "A".parse().unwrap(), DropFiles::Helpful)
                .unwrap();
        let folders: Vec<_> = plan.folders.iter().map(Folder::to_string).collect();
        let outside_home = plan.drop_files.iter().filter(|path| path.parent() != plan.start);
        (folders.join(", "), outside_home.map(DosPath::to_string).collect::<Vec<_>>().join(", "))
    }

    #[test]
    fn a_known_doors_config_names_its_drop_file_and_more_folders() {
        let config =
            "C:\\DROP\nDORINFOx.DEF\nN\n0\n3\n10\nSysop\nBoard\nC:\\NEWS\\TOP.ANS\nC:\\NEWS\\TOP.ASC\n";
        let files = [("TRIVIA/BSTRIV3.CFG", config), ("DROP/X.BAT", ""), ("NEWS/X.BAT", "")];
        let (folders, drop_files) = planned("CD \\TRIVIA\nTRIVIA 3", &files);
        assert_eq!(folders, r"C:\SF, C:\TRIVIA /S, C:\NEWS, C:\DROP");
        assert_eq!(drop_files, r"C:\DROP\DORINFO3.DEF");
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
    fn an_unknown_door_gets_every_drop_file_unless_it_is_told_where_they_are() {
        let files = [("GAME/X.BAT", "")];
        assert_eq!(planned("CD \\GAME\nGAME", &files).1.matches(r"C:\GAME").count(), 4);
        assert_eq!(planned("CD \\GAME\nGAME c:\\sf", &files).1, "");
        assert_eq!(planned("CD \\GAME\nGAME /PC:\\SF", &files).1, "");
    }
}
