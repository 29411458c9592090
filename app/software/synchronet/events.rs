//! Synchronet's timed events in `xtrn.ini`, and the bulletins that `text/bullseye.cfg` lists.

use doorwright_formats::synchronet::{Flags, XtrnEvent, XtrnProgram};
use doorwright_formats::{DosPath, DosText};

use super::home::SbbsHome;
use super::list::edited;
use super::{Synchronet, recipes, start};
use crate::board::{Board, BoardPath, Change, LaunchedDoor, Refusal};
use crate::software::events::MINUTES_AFTER_MIDNIGHT;
use crate::software::lists::host_paths::{relative, resolve};
use crate::software::lists::{events, rows};
use crate::software::{Bulletins, Event, Events, FindFile, NightlyJob, Place, Schedule, Start};

impl Events for Synchronet {
    fn event_files(&self, board: &Board) -> Vec<BoardPath> {
        Vec::from_iter(bulletin_list(board))
    }

    fn events(&self, board: &Board) -> Vec<Event> {
        let home = SbbsHome::of(board);
        home.list.events().iter().map(|event| to_event(board, &home, event)).collect()
    }

    fn installers_job(&self, board: &Board, file: FindFile<'_>) -> Option<String> {
        let commands = recipes::find(board, file)?.event_commands.into_iter();
        let commands = commands.filter(|command| !command.is_empty() && !command.contains(['%', '?', '*']));
        commands.map(|command| command.to_ascii_uppercase()).min_by_key(|command| !command.contains("MAINT"))
    }

    fn has_event_for_each_job(&self) -> bool {
        true
    }

    fn add_job(&self, board: &Board, job: &NightlyJob, code: Option<&str>) -> Result<Change, Refusal> {
        let (home, rows) = (SbbsHome::of(board), rows(self, board));
        let row = rows.named(&job.door.to_string())?;
        let is_dos = home.list.programs().get(row.index).is_some_and(|door| home.is_dos(door));
        let ((command, script), flags) = if !is_dos || LaunchedDoor::name_in(&row.command).is_some() {
            let flags = Flags::NATIVE.with(Flags::SHELL, home.on_windows);
            (events::command(board, row, job, &home.own_command(board))?, flags)
        } else if home.runs_dos() {
            ((events::without_call(job).replace('%', "%%"), Change::default()), Flags::SHELL)
        } else {
            let why = "This board cannot run DOS programs. Let Doorwright run the door first.";
            return Err(Refusal::at(&job.title, why));
        };
        let stem: String = row.key.chars().filter(char::is_ascii_alphanumeric).take(9).collect();
        let numbers = std::iter::once(String::new()).chain((2..100).map(|number| number.to_string()));
        let is_free = |code: &String| home.list.ini().group(&format!("event:{code}")).is_none();
        let free = numbers.map(|number| format!("{stem}MAINT{number}")).find(is_free);
        let code = code.or(free.as_deref()).unwrap_or(&stem).trim().to_ascii_uppercase();
        let start_folder = relative(board, &home.ctrl, &job.folder);
        let program = XtrnProgram { code, command, flags, start_folder, ..XtrnProgram::default() };
        let node = home.nodes.first().map_or(1, |(number, _)| *number);
        Ok(script.and(edited(board, |list| {
            list.add_daily_event(&program, &row.key, node, MINUTES_AFTER_MIDNIGHT)
        })?))
    }

    fn remove_event(&self, board: &Board, event: &Event) -> Result<Change, Refusal> {
        edited(board, |list| list.remove_event(&event.id))
    }
}

fn to_event(board: &Board, home: &SbbsHome, event: &XtrnEvent) -> Event {
    let XtrnEvent { program, .. } = event;
    let in_boards_dos = || {
        let node = board.node(u8::try_from(event.node).ok()?.max(1)).ok()?;
        let dos = start::dos_door(board, home, program, &node.number.to_string()).ok()?;
        Some(Start::of_script(board, &program.code, node.in_folder(&dos.folder), dos.commands))
            .filter(|_| !program.start_folder.is_empty())
    };
    let (folder, start) = match events::start(board, &program.code, &program.command) {
        Some((folder, start)) => (Some(folder), Some(start)),
        None => (home.start_folder(board, program), in_boards_dos()),
    };
    let written_at = Some(Place { file: home.list_path.clone(), line: event.line });
    Event {
        id: program.code.clone(),
        schedule: match event {
            XtrnEvent { is_disabled: true, .. } => Schedule::Off,
            _ if home.is_dos(program) && !home.runs_dos() => Schedule::WithoutDos,
            XtrnEvent { has_dates: true, .. } => Schedule::Sometimes,
            XtrnEvent { interval: 0, .. } => Schedule::At(event.minutes, event.days),
            XtrnEvent { days: 127, .. } => Schedule::Every(event.interval),
            _ => Schedule::Sometimes,
        },
        commands: vec![program.command.clone()],
        file: home.list_path.clone(),
        line: Some(event.line),
        folder,
        starts: Vec::from_iter(start.map(|start| Start { written_at, ..start })),
    }
}

fn bulletin_list(board: &Board) -> Option<BoardPath> {
    board.find(&SbbsHome::of(board).beside(board, "text"), "bullseye.cfg")
}

impl Bulletins for Synchronet {
    /// The list's first line says how they are shown. A name that ends in `.*` stands for every ending.
    fn bulletins(&self, board: &Board) -> Vec<BoardPath> {
        let (home, list) = (SbbsHome::of(board), bulletin_list(board));
        let text = list.and_then(|list| Some(DosText::parse(board.bytes(&list)?))).unwrap_or_default();
        let lines = text.lines().skip(1).filter(|line| !line.trim().is_empty());
        let named = lines.filter_map(|line| resolve(board, &home.ctrl, line.trim()));
        let with_endings = |path: BoardPath| {
            let name = path.dos_name();
            let Some(stem) = name.strip_suffix('*') else { return vec![path] };
            board.files_in(&path.parent()).into_iter().filter(|it| it.dos_name().starts_with(stem)).collect()
        };
        named.flat_map(with_endings).collect()
    }

    /// In `data` if DOSEMU is used, which has no drive for `text`.
    fn new_bulletin(&self, board: &Board, stem: &str, is_coloured: bool) -> Option<BoardPath> {
        let home = SbbsHome::of(board);
        let folder = if home.uses_dosemu() && !home.on_windows {
            home.data.clone()
        } else {
            home.beside(board, "text")
        };
        let name = format!("{}.{}", stem.to_ascii_lowercase(), if is_coloured { "ans" } else { "asc" });
        board.find(&folder, &name).is_none().then(|| folder.join(name))
    }

    fn offer_bulletin(&self, board: &Board, path: &BoardPath) -> Result<Change, Refusal> {
        let line = format!("{}{}", relative(board, &SbbsHome::of(board).ctrl, &path.parent()), path.name());
        let Some(list) =
            bulletin_list(board).filter(|list| board.bytes(list).is_some_and(|it| !it.is_empty()))
        else {
            let warning = format!("This board has no text/bullseye.cfg. Have your bulletins show {line}.");
            return Ok(Change::default().warn(warning));
        };
        let mut text = DosText::parse(board.read(&list)?);
        text.splice(text.len()..text.len(), [line])?;
        let number = text.lines().skip(1).filter(|line| !line.trim().is_empty()).count();
        Ok(Change::default().write(&list, text.to_bytes()).warn(format!(
            "It is bulletin {number} in bullseye.cfg. If a screen lists your bulletins, add it there."
        )))
    }

    fn check_reachable_by_dos(&self, board: &Board, bulletin: &DosPath) -> Result<(), Refusal> {
        match SbbsHome::of(board).on_windows || matches!(bulletin.drive(), Some('E'..='H')) {
            true => Ok(()),
            false => Err(Refusal::at(
                bulletin,
                "DOSEMU does not have this folder. Choose a bulletin in the data folder, which is G:, or let \
                 Doorwright run the door.",
            )),
        }
    }
}
