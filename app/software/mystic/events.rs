//! Mystic's events in `data/event.dat`, and the bulletins of its default theme.

use doorwright_formats::mystic::{EventFile, EventRecord, Timing};

use super::Mystic;
use super::home::MysticHome;
use crate::board::{Board, BoardPath, Change, Refusal};
use crate::software::events::{MINUTES_AFTER_MIDNIGHT, next_bulletin_number, numbered_bulletins};
use crate::software::lists::{events, rows};
use crate::software::{Bulletins, Event, Events, NightlyJob, Schedule};

const RESTART: &str = "Restart Mystic's server, MIS, so that it reads its events again.";

fn event_path(board: &Board) -> Option<BoardPath> {
    board.find(&board.find(&MysticHome::of(board).folder, "data")?, "event.dat")
}

/// Only the records that Mystic has written show that its layout is the published one.
fn event_file(board: &Board) -> Result<(BoardPath, EventFile), Refusal> {
    let path = event_path(board).ok_or_else(|| Refusal::new("This board has no data/event.dat."))?;
    let file = EventFile::parse(board.read(&path)?).map_err(|why| Refusal::at(&path, why))?;
    match file.events().is_empty() {
        true => Err(Refusal::at(&path, "The file is empty, so Doorwright cannot check its layout.")),
        false => Ok((path, file)),
    }
}

impl Events for Mystic {
    fn event_files(&self, board: &Board) -> Vec<BoardPath> {
        Vec::from_iter(event_path(board))
    }

    fn events(&self, board: &Board) -> Vec<Event> {
        let Ok((path, file)) = event_file(board) else { return Vec::new() };
        let to_event = |event: EventRecord| {
            let (folder, start) = events::start(board, &event.name, &event.command).unzip();
            Event {
                schedule: match event.timing {
                    _ if !event.is_active => Schedule::Off,
                    Timing::At(minutes, days) => Schedule::At(minutes.into(), days),
                    Timing::Every(minutes) => Schedule::Every(minutes.into()),
                    Timing::Otherwise => Schedule::Sometimes,
                },
                commands: event.command.split('|').map(str::to_owned).collect(),
                id: event.name,
                file: path.clone(),
                line: None,
                folder,
                starts: Vec::from_iter(start),
            }
        };
        let is_in_use = |event: &EventRecord| event.is_active || !event.command.is_empty();
        file.events().into_iter().filter(is_in_use).map(to_event).collect()
    }

    fn has_event_for_each_job(&self) -> bool {
        true
    }

    fn add_job(&self, board: &Board, job: &NightlyJob, name: Option<&str>) -> Result<Change, Refusal> {
        let (home, rows) = (MysticHome::of(board), rows(self, board));
        let row = rows.named(&job.door.to_string())?;
        let command = |limit| events::command(board, row, job, &home.own_command(board, limit));
        let (whole, _) = command(usize::MAX)?;
        let (path, mut file) = event_file(board).map_err(|why| {
            Refusal::new(format!(
                "{why} In the Event Editor of mystic -cfg, add an event of the type Shell for every day, just after \
                 midnight, with this command: {whole}"
            ))
        })?;
        let usual = format!("{} maintenance", job.title.chars().take(28).collect::<String>().trim_end());
        let (command, script) = command(EventFile::LONGEST_COMMAND)?;
        let added = file.add_daily(name.unwrap_or(&usual).trim(), &command, MINUTES_AFTER_MIDNIGHT);
        added.map_err(|why| Refusal::at(&path, why))?;
        Ok(script.write(&path, file.to_bytes()).warn(RESTART))
    }

    fn remove_event(&self, board: &Board, event: &Event) -> Result<Change, Refusal> {
        let (path, mut file) = event_file(board)?;
        if event.commands.len() > 1 {
            let why = "This event runs other commands too. Change it in the Event Editor of mystic -cfg.";
            return Err(Refusal::at(&event.id, why));
        }
        let is_it = |own: &EventRecord| own.name == event.id && event.commands.contains(&own.command);
        file.events().iter().rposition(is_it).into_iter().for_each(|index| file.remove(index));
        Ok(Change::default().write(&path, file.to_bytes()).warn(RESTART))
    }
}

fn text_folder(board: &Board) -> Option<BoardPath> {
    board.find(&MysticHome::of(board).menus.first()?.path.parent().parent(), "text")
}

/// These are the names that the bulletin script is given in the menus that come with Mystic.
impl Bulletins for Mystic {
    fn bulletins(&self, board: &Board) -> Vec<BoardPath> {
        text_folder(board).map(|folder| numbered_bulletins(board, &folder)).unwrap_or_default()
    }

    fn new_bulletin(&self, board: &Board, _stem: &str, is_coloured: bool) -> Option<BoardPath> {
        let (folder, ending) = (text_folder(board)?, if is_coloured { "ans" } else { "asc" });
        Some(folder.join(format!("bullet{}.{ending}", next_bulletin_number(board, &folder))))
    }
}
