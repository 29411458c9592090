//! Finding what a command starts, as DOS would.

use doorwright_formats::DosPath;
use doorwright_formats::dos::batch::{Batch, Command, Environment, Step, Trace, program_name};

use crate::board::{Board, BoardPath, FileKind, Located, Refusal};

/// Programs that come with DOS, and so are usually outside a board's folders.
pub fn is_dos_tool(name: &str) -> bool {
    const TOOLS: &[&str] = &[
        "ATTRIB", "CHKDSK", "CHOICE", "COMMAND", "DEFRAG", "DELTREE", "DOSKEY", "EDIT", "FC", "FIND",
        "LOADFIX", "MEM", "MODE", "MORE", "MOVE", "QBASIC", "SCANDISK", "SHARE", "SMARTDRV", "SORT", "SUBST",
        "XCOPY",
    ];
    TOOLS.contains(&name)
}

/// The board's file or folder at a DOS path, if there is one.
pub fn existing_path(board: &Board, path: &DosPath) -> Option<BoardPath> {
    if let Located::Found(path) = board.locate(path) { Some(path) } else { None }
}

/// The file that DOS would start for a command's first word: in the current folder, or along PATH.
pub fn find_program(board: &Board, environment: &Environment, program: &str) -> Option<DosPath> {
    let along = environment.variable("PATH").filter(|_| !program.contains(['\\', ':']));
    let folders = along.into_iter().flat_map(|path| path.split(';')).filter(|folder| !folder.is_empty());
    let places = folders.map(|folder| format!(r"{}\{program}", folder.trim_end_matches('\\')));
    let has_extension = program.rsplit('\\').next().is_some_and(|name| name.contains('.'));
    let extensions: &[&str] = if has_extension { &[""] } else { &[".COM", ".EXE", ".BAT"] };
    let mut names = (std::iter::once(program.to_owned()).chain(places))
        .flat_map(|place| extensions.iter().map(move |extension| format!("{place}{extension}")));
    names.find_map(|name| environment.resolve(&name).filter(|path| existing_path(board, path).is_some()))
}

/// The same, if that file is a batch file.
pub fn find_batch(board: &Board, environment: &Environment, program: &str) -> Option<(DosPath, Batch)> {
    let path = find_program(board, environment, program)?;
    let is_batch = |file: &BoardPath| matches!(board.kind(file), Some(FileKind::Batch | FileKind::MainBatch));
    Some((path.clone(), Batch::parse(board.bytes(&existing_path(board, &path).filter(is_batch)?)?)))
}

/// Whether a line of the traced file starts a batch file without CALL, so that DOS never comes back.
/// A batch file that ends by starting the board again needs no CALL. Nor does one that is started by
/// a called file, since DOS still comes back to the file that made the call.
pub fn lacks_call(board: &Board, step: &Step) -> bool {
    let (Command::Run { program, called: false, .. }, None) = (&step.command, &step.file) else {
        return false;
    };
    let find = |environment: &_, program: &str| find_batch(board, environment, program);
    match find(&step.environment, program) {
        Some((_, batch)) => !batch.trace(step.environment.clone(), &find).returns,
        None => program.to_ascii_uppercase().ends_with(".BAT"),
    }
}

/// What AUTOEXEC.BAT runs, and the variables that it leaves.
pub fn trace_autoexec(board: &Board) -> Trace {
    let at_root = Environment::default().in_folder(&DosPath::root('C'));
    let batch = find_batch(board, &at_root, "AUTOEXEC.BAT").map(|(_, batch)| batch).unwrap_or_default();
    batch.trace(at_root, &|at, name| find_batch(board, at, name))
}

/// The name of the program that a door is for: the last that it is sure to run, converters and
/// DOS's tools aside; or else its first command.
pub fn main_program(steps: &[Step]) -> Option<String> {
    let name = |step: &Step| match &step.command {
        Command::Run { program, .. } => Some(program_name(program)),
        Command::Internal(name, _) => Some((*name).to_owned()),
        _ => None,
    };
    let rank = |step: &&Step| {
        let is_program = matches!(step.command, Command::Run { .. });
        let is_game = is_program && !step.starts_batch && name(step).is_some_and(|name| !is_dos_tool(&name));
        (is_game, is_program, !step.conditional)
    };
    steps.iter().filter(|step| name(step).is_some()).max_by_key(rank).and_then(name)
}

/// What DOS calls a folder of the board.
pub fn dos_folder(board: &Board, folder: &BoardPath) -> Result<DosPath, Refusal> {
    board.dos_path(folder).ok_or_else(|| {
        Refusal::at(folder, "This folder is on none of the DOS drives. Map its drive in Settings.")
    })
}
