//! SPITFIRE's door menu. A letter starts that door's own simulation, where there is one.

use std::collections::BTreeMap;

use doorwright_formats::spitfire::menu::{Letter, Menu, MenuLine, SecurityLevel};

use super::door::why_not_simulated;
use super::screen_file::as_sent;
use crate::board::{Board, BoardPath, Refusal};
use crate::screen::{Area, Art, COLUMNS, Colour, Screen, Terminal};
use crate::simulation::{
    Assumption, Caller, Control, Key, PreviewContext, PreviewTarget, Simulation, Started, Time,
};
use crate::software::spitfire::{SpitfireNode, screens};

const FIRST_ROW: usize = 7;
/// The rows between the banner and the prompt.
const ROOM: usize = 15;
const ENTRY_WIDTH: usize = 36;

#[derive(PartialEq)]
enum Scene {
    Menu,
    Inside(Letter),
    /// A door that cannot be simulated, and why.
    Notice {
        title: String,
        text: String,
    },
    Left(&'static str),
}

struct DoorMenu {
    board: Board,
    home: BoardPath,
    caller: Caller,
    seed: u64,
    menu: Menu,
    /// The board's own screen for this caller, and its name.
    own_screen: Option<(String, Art)>,
    scene: Scene,
    /// The doors entered so far, kept for their scoreboards.
    visited: BTreeMap<Letter, Box<dyn Simulation>>,
    complaint: Option<String>,
}

pub fn start(home: &BoardPath, context: &PreviewContext<'_>) -> Started {
    Ok(Box::new(DoorMenu {
        menu: read_menu(context.board, home)?,
        own_screen: own_screen(home, context),
        board: context.board.clone(),
        home: home.clone(),
        caller: context.caller.clone(),
        seed: context.seed,
        scene: Scene::Menu,
        visited: BTreeMap::new(),
        complaint: None,
    }))
}

/// Of the levels that the board has a door screen for, the nearest to `usual`.
pub fn nearest_drawn_level(board: &Board, home: &BoardPath, usual: u16) -> u16 {
    let drawn = screens::door_screens(board, &SpitfireNode::read(board, home));
    let levels = drawn.iter().map(|(_, screen)| screen.level().map_or(usual, SecurityLevel::get));
    levels.min_by_key(|level| level.abs_diff(usual)).unwrap_or(usual)
}

fn read_menu(board: &Board, home: &BoardPath) -> Result<Menu, Refusal> {
    Ok(Menu::parse(board.read(&board.path_for(home, "SFDOOR.MNU"))?))
}

fn level_of(caller: &Caller) -> SecurityLevel {
    SecurityLevel::new(caller.security).unwrap_or(SecurityLevel::MAX)
}

fn own_screen(
    home: &BoardPath,
    &PreviewContext { board, caller, .. }: &PreviewContext<'_>,
) -> Option<(String, Art)> {
    let path = screens::for_caller(board, &SpitfireNode::read(board, home), level_of(caller), caller.ansi)?;
    Some((path.dos_name(), as_sent(&path.dos_name(), board.bytes(&path)?, caller)))
}

impl DoorMenu {
    fn admits(&self, door: &MenuLine) -> bool {
        door.access.is_some_and(|access| access.admits(level_of(&self.caller)))
    }

    fn inside(&self) -> Option<&dyn Simulation> {
        let Scene::Inside(letter) = &self.scene else { return None };
        self.visited.get(letter).map(AsRef::as_ref)
    }

    /// Acts on the door that the caller is in, and returns to the menu if that ends it.
    fn in_door(&mut self, action: impl FnOnce(&mut dyn Simulation)) {
        let Scene::Inside(letter) = &self.scene else { return };
        if let Some(door) = self.visited.get_mut(letter) {
            action(door.as_mut());
        }
        if self.inside().is_none_or(Simulation::has_ended) {
            self.scene = Scene::Menu;
        }
    }

    fn choose(&mut self, key: char, now: Time) {
        let key = key.to_ascii_uppercase();
        let door = Letter::from_char(key).and_then(|letter| self.menu.door(letter));
        self.complaint = None;
        match (key, door) {
            ('Q', _) => self.scene = Scene::Left("Back to the main menu."),
            ('G', _) => self.scene = Scene::Left("Goodbye."),
            (_, Some(door)) if self.admits(door) => {
                let (letter, title) = (door.letter, door.title.clone());
                self.scene = match self.enter(letter, now) {
                    Ok(()) => Scene::Inside(letter),
                    Err(why) => Scene::Notice { title, text: why.to_string() },
                };
            }
            (_, Some(_)) => self.complaint = Some(format!("Your security does not allow door {key}.")),
            (_, None) => self.complaint = Some(format!("There is no door {key}.")),
        }
    }

    fn enter(&mut self, letter: Letter, now: Time) -> Result<(), Refusal> {
        if !self.visited.get_mut(&letter).is_some_and(|door| door.call_again(now)) {
            let context = PreviewContext { board: &self.board, caller: &self.caller, now, seed: self.seed };
            self.visited.insert(letter, self.subject_of(letter)?.start(&context)?);
        }
        Ok(())
    }

    fn subject_of(&self, letter: Letter) -> Result<PreviewTarget, Refusal> {
        let node = SpitfireNode::read(&self.board, &self.home).node.clone();
        let door = self.board.door(&letter.into(), &node)?;
        let steps = self.board.start(&door, &node)?.trace.steps;
        PreviewTarget::of_steps(&self.board, &steps).ok_or_else(|| Refusal::new(why_not_simulated(&door)))
    }

    fn draw_own_screen(&self, art: &Art) -> Screen {
        let mut terminal = Terminal::new();
        terminal.feed(art.bytes());
        let complaint = self.complaint.as_ref().map(|text| format!("\x1B[1;31m{text}\x1B[0m\r\n"));
        let new_line =
            if terminal.screen().cursor().is_some_and(|(column, _)| column > 0) { "\r\n" } else { "" };
        terminal
            .feed(format!("\x1B[0m{new_line}{}Enter selection: ", complaint.unwrap_or_default()).as_bytes());
        terminal.screen()
    }

    fn draw_menu(&self, screen: &mut Screen) {
        screen.banner(2, "D O O R S");
        let open = self.menu.doors().iter().filter(|door| self.admits(door));
        let doors = open.map(|door| (door.letter.to_char(), door.title.as_str()));
        let entries: Vec<_> = doors.chain([('Q', "Quit To Main Menu"), ('G', "Goodbye")]).collect();
        let columns = entries.len().div_ceil(ROOM);
        let rows = entries.len().div_ceil(columns);
        let spacing = if rows * 2 <= ROOM + 1 { 2 } else { 1 };
        let longest = entries.iter().map(|(_, title)| title.chars().count()).max().unwrap_or(0);
        let width = (longest + 5).clamp(ENTRY_WIDTH, COLUMNS / columns - 2);
        let left = (COLUMNS + 2 - (width + 2) * columns) / 2;
        for (index, (key, title)) in entries.iter().enumerate() {
            let (column, row) = (left + index / rows * (width + 2), FIRST_ROW + index % rows * spacing);
            screen.fill(Area::new(column, row, width, 1), '.', Colour::DarkGrey);
            screen.put(column, row, &format!("<{key}>"), Colour::Yellow);
            let title: String = title.chars().take(width - 4).collect();
            screen.put_right(column + width, row, &title, Colour::Grey);
        }
        let row = (FIRST_ROW + (rows + 1) * spacing).min(FIRST_ROW + ROOM + 1);
        screen.put(left, row + 1, self.complaint.as_deref().unwrap_or_default(), Colour::LightRed);
        screen.prompt(left, row, "Enter selection: ", "");
    }
}

impl Simulation for DoorMenu {
    fn screen(&self) -> Screen {
        if let Some(door) = self.inside() {
            return door.screen();
        }
        let mut screen = Screen::new();
        match &self.scene {
            Scene::Menu | Scene::Inside(_) => match &self.own_screen {
                Some((_, art)) => screen = self.draw_own_screen(art),
                None => self.draw_menu(&mut screen),
            },
            Scene::Notice { title, text } => {
                screen.banner(2, title);
                let row = screen.paragraph(Area::new(10, FIRST_ROW, 60, ROOM), text, Colour::Grey);
                screen.prompt(10, row + 1, "Press any key for the door menu. ", "");
            }
            Scene::Left(text) => screen.centre(11, text, Colour::White),
        }
        if !self.caller.ansi {
            screen.make_plain();
        }
        screen
    }

    fn key(&mut self, key: Key, now: Time) {
        match (&self.scene, key.character()) {
            (Scene::Inside(_), _) => self.in_door(|door| door.key(key, now)),
            (Scene::Notice { .. }, _) => self.scene = Scene::Menu,
            (Scene::Menu, Some(character)) if character != ' ' => self.choose(character, now),
            _ => {}
        }
    }

    fn update(&mut self, preview_target: &PreviewTarget, context: &PreviewContext<'_>) -> bool {
        let same_home = matches!(preview_target, PreviewTarget::Menu { home } if *home == self.home);
        let Some(menu) = read_menu(context.board, &self.home).ok().filter(|_| same_home) else {
            return false;
        };
        // Whoever edits the menu wants to see it, and not the door that was open.
        if menu.to_bytes() != self.menu.to_bytes() || matches!(self.scene, Scene::Notice { .. }) {
            self.scene = Scene::Menu;
        }
        (self.menu, self.board, self.caller) = (menu, context.board.clone(), context.caller.clone());
        self.own_screen = own_screen(&self.home, context);
        let mut visited = std::mem::take(&mut self.visited);
        visited.retain(|letter, door| {
            self.subject_of(*letter).is_ok_and(|preview_target| door.update(&preview_target, context))
        });
        self.visited = visited;
        self.complaint = None;
        self.in_door(|_| {});
        true
    }

    fn next_tick(&self) -> Option<Time> {
        self.inside()?.next_tick()
    }

    fn tick(&mut self, now: Time) {
        self.in_door(|door| door.tick(now));
    }

    fn has_ended(&self) -> bool {
        matches!(self.scene, Scene::Left(_))
    }

    fn call_again(&mut self, _now: Time) -> bool {
        self.scene = Scene::Menu;
        true
    }

    fn note(&self) -> Option<String> {
        if let Some(door) = self.inside() {
            return door.note();
        }
        let closed = self.menu.doors().iter().filter(|door| !self.admits(door));
        let closed: Vec<_> = closed.map(|door| format!("{}, {}", door.letter, door.title)).collect();
        (!closed.is_empty()).then(|| format!("Closed to this caller: {}.", closed.join("; ")))
    }

    fn file_name(&self) -> Option<String> {
        self.own_screen.as_ref().filter(|_| self.inside().is_none()).map(|(name, _)| name.clone())
    }

    fn assumptions(&self) -> Vec<Assumption> {
        let own = [
            match self.own_screen {
                Some(_) => {
                    "A door screen with a security level in its name is shown to callers of that level. \
                     Other callers get the screen without a level."
                }
                None => {
                    "No door screen was found for this level, so Doorwright draws a menu like SFDOOR's own."
                }
            },
            "A door that the caller may not enter, or whose rule cannot be read, does not open.",
            "A letter opens its door without Enter.",
        ];
        self.inside().map_or_else(|| own.map(Assumption::fixed).into(), Simulation::assumptions)
    }

    fn adjust(&mut self, index: usize, value: u32) {
        self.in_door(|door| door.adjust(index, value));
    }

    fn controls(&self) -> Vec<Control> {
        let offered = |control: &Control| self.visited.values().any(|door| door.controls().contains(control));
        let calendar = || [Control::NextDay, Control::NextMonth].into_iter().filter(offered).collect();
        self.inside().map_or_else(calendar, Simulation::controls)
    }

    fn control(&mut self, control: Control, now: Time) {
        if let Control::Named(_) = control {
            return self.in_door(|door| door.control(control, now));
        }
        // A change of date applies to every door.
        let doors = self.visited.values_mut().filter(|door| door.controls().contains(&control));
        doors.for_each(|door| door.control(control, now));
        self.in_door(|_| {});
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BATCH: &str = ":LOOP\r\nSPITFIRE\r\nIF ERRORLEVEL 40 GOTO DOOR_A\r\nGOTO END\r\n\
                         :DOOR_A\r\nCD \\GUESS\r\nGUESS\r\nGOTO LOOP\r\n:END\r\n";

    fn played(menu: &str, security: u16, keys: &str) -> Box<dyn Simulation> {
        let board = Board::from_files(&[("SF/SFDOOR.MNU", menu), ("SF/SF.BAT", BATCH)]);
        let (caller, now) = (Caller { security, ..Caller::default() }, Time::default());
        let mut menu =
            start(&BoardPath::new("SF"), &PreviewContext { board: &board, caller: &caller, now, seed: 1 })
                .unwrap();
        Key::parse_all(keys).unwrap().into_iter().for_each(|key| menu.key(key, now));
        menu
    }

    #[test]
    fn a_closed_door_is_hidden_and_refused_and_the_others_keep_their_letters() {
        let menu = played("Lounge,SEC=100\r\nGuess,SEC>=10\r\n", 20, "a");
        let text = menu.screen().text();
        assert!(text.contains("<B>............................Guess") && !text.contains("Lounge"), "{text}");
        assert!(text.contains("Your security does not allow door A."));
        assert_eq!(menu.note().unwrap(), "Closed to this caller: A, Lounge.");
    }

    #[test]
    fn all_24_doors_fit_on_the_screen() {
        let menu: String = (1..=24).map(|number| format!("Door number {number:02},0\r\n")).collect();
        let text = played(&menu, 0, "").screen().text();
        assert!((1..=24).all(|number| text.contains(&format!("Door number {number:02}"))), "{text}");
        assert!(text.contains("Goodbye") && text.contains("Enter selection:"));
    }

    #[test]
    fn a_door_without_a_simulation_shows_its_commands_until_the_next_key() {
        let menu = "Guess,0\r\nUnwired,0\r\n";
        assert!(played(menu, 0, "A").screen().text().contains(r"CD \GUESS"));
        assert!(played(menu, 0, "a<Enter>b").screen().text().contains("no commands for door B"));
        assert!(played(menu, 0, "a q").has_ended());
    }
}
