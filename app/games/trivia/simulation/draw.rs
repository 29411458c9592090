//! The door's screens.

use doorwright_formats::trivia::config::Setting;
use doorwright_formats::{Category, DosText};

use super::scores::PLACES;
use super::{Game, Scene, Trivia, menu_keys};
use crate::games::common::{ANY_KEY, clipped, goodbye_screen, message_screen, put_option};
use crate::screen::{Area, Art, Border, COLUMNS, Colour, ROWS, Screen, Terminal};
use crate::simulation::Caller;
use crate::words::count;

const MARGIN: usize = 10;
const PROMPT_ROW: usize = 22;
const HELP_ROWS: usize = 22;
const UNREGISTERED: &str = "*** UNREGISTERED ***";

/// The key that picks a category.
pub(super) fn letter(category: Category) -> char {
    char::from(b'A' - 1 + category.number())
}

pub(super) fn who(caller: &Caller, node: Option<u8>) -> String {
    format!("{}   Security {}   Node {}", caller.name, caller.security, node.unwrap_or(1))
}

pub(super) fn status_bar(screen: &mut Screen, left: &str, right: &str) {
    let style = Colour::Black.on(Colour::Grey);
    screen.fill(Area::new(0, ROWS - 1, COLUMNS, 1), ' ', style);
    screen.put(1, ROWS - 1, left, style);
    screen.put_right(COLUMNS - 1, ROWS - 1, &format!(" {right}"), style);
}

/// Shows a file of the sysop's, scrolling to leave two rows above the status bar, and returns the first.
fn show(file: &[u8]) -> (Screen, usize) {
    let mut terminal = Terminal::new();
    terminal.feed(Art::parse(file).bytes());
    if terminal.screen().cursor().is_some_and(|(column, _)| column > 0) {
        terminal.feed(b"\r\n");
    }
    terminal.feed(b"\x1b[0m\r\n\r\n");
    let screen = terminal.screen();
    let row = screen.cursor().map_or(PROMPT_ROW, |(_, row)| row.saturating_sub(2));
    (screen, row)
}

impl Trivia {
    pub(super) fn draw_scene(&self) -> Screen {
        match &self.scene {
            Scene::Title => self.title(),
            Scene::Alias { typed, taken } => self.alias_form(typed, *taken),
            Scene::Menu => self.menu(),
            Scene::Help { page } => self.help(*page),
            Scene::Scores => {
                let mut screen = self.scoreboard(true);
                screen.prompt(2, 23, ANY_KEY, "");
                screen
            }
            Scene::Bulletin { ansi } => self.bulletin(*ansi),
            Scene::Categories { to_upload } => self.categories(*to_upload),
            Scene::Playing(game) => self.game(game),
            Scene::Uploading(upload) => upload.draw(),
            Scene::Message { title, lines } => message_screen(title, lines),
            Scene::Goodbye => self.goodbye(),
            Scene::Ended(reason) => goodbye_screen(reason),
        }
    }

    fn board_name(&self) -> String {
        self.setup.config.get(Setting::BoardName).trim().to_owned()
    }

    fn put_registration(&self, screen: &mut Screen, row: usize) {
        if self.setup.config.is_registered() {
            let sysop = self.setup.config.get(Setting::SysopName);
            screen.centre(
                row,
                &format!("Registered to {}, {}", sysop.trim(), self.board_name()),
                Colour::Cyan,
            );
        } else {
            screen.centre(row, &format!("{UNREGISTERED}  {}", self.board_name()), Colour::LightRed);
        }
    }

    fn title(&self) -> Screen {
        let (mut screen, row) =
            self.setup.title.for_caller(self.caller.ansi).map(show).unwrap_or_else(|| {
                let mut screen = Screen::new();
                screen.frame(Area::new(MARGIN, 5, 60, 9), Border::Double, Colour::LightCyan.on(Colour::Blue));
                screen.centre(7, "?  ¿  ?", Colour::Yellow.on(Colour::Blue));
                screen.centre(9, "B I G   S T A T E   T R I V I A", Colour::White.on(Colour::Blue));
                screen.centre(11, "¿  ?  ¿", Colour::Yellow.on(Colour::Blue));
                (screen, 17)
            });
        self.put_registration(&mut screen, row);
        screen.prompt(33, row + 1, ANY_KEY, "");
        screen
    }

    fn alias_form(&self, typed: &str, taken: bool) -> Screen {
        let mut screen = Screen::new();
        screen.banner(1, &format!("Welcome, {}", self.caller.name));
        screen.put(
            MARGIN,
            7,
            "Your alias goes on the scoreboard and under your own questions.",
            Colour::Grey,
        );
        screen.put(MARGIN, 8, &format!("Enter alone keeps {}.", self.alias()), Colour::Grey);
        if taken {
            screen.put(MARGIN, 13, "Another player has that alias.", Colour::LightRed);
        }
        screen.prompt(MARGIN, 11, "Your alias: ", typed);
        screen
    }

    fn menu(&self) -> Screen {
        let (mut screen, row) = self.setup.menu.for_caller(self.caller.ansi).map(show).unwrap_or_else(|| {
            let mut screen = Screen::new();
            screen.banner(1, "Big State Trivia");
            for (row, (_, key, title)) in (6..).step_by(2).zip(menu_keys::USUAL) {
                put_option(&mut screen, 28, row, key, title);
            }
            (screen, 19)
        });
        let score = self.player().map_or(0, |player| player.score);
        let games = count(self.games_left() as usize, "game");
        screen.centre(
            row,
            &format!("{}  ∙  {}  ∙  {games} left today", self.alias(), count(score as usize, "point")),
            Colour::Cyan,
        );
        screen.prompt(33, row + 1, "Your choice: ", "");
        screen
    }

    pub(super) fn help_pages(&self) -> Vec<Vec<u8>> {
        let stand_in = b"\r\n  Pick a category and answer its questions before your time runs out.\r\n";
        let text =
            DosText::parse(self.setup.help.as_ref().map_or(stand_in.as_slice(), |help| help.as_slice()));
        let lines: Vec<_> = (0..text.len()).filter_map(|index| text.raw_line(index)).collect();
        lines.chunks(HELP_ROWS).map(|page| page.join(b"\r\n".as_slice())).collect()
    }

    fn help(&self, page: usize) -> Screen {
        let pages = self.help_pages();
        let (mut screen, row) = show(pages.get(page).map_or(&[], Vec::as_slice));
        screen.prompt(2, row + 1, if page + 1 < pages.len() { "More: press any key. " } else { ANY_KEY }, "");
        screen
    }

    fn categories(&self, to_upload: bool) -> Screen {
        let mut screen = Screen::new();
        screen.banner(1, if to_upload { "Which category is your question for?" } else { "Pick a category" });
        let categories = self.setup.named_categories();
        if categories.is_empty() {
            screen.centre(11, "There are no categories.", Colour::LightRed);
        }
        let step = if categories.len() <= 8 { 2 } else { 1 };
        for (row, (category, name)) in (5..).step_by(step).zip(categories) {
            screen.fill(Area::new(18, row, 48, 1), '.', Colour::DarkGrey);
            screen.put_right(
                66,
                row,
                &format!(" {}", count(self.unanswered(category).count(), "question")),
                Colour::Cyan,
            );
            put_option(&mut screen, 14, row, letter(category), &format!("{name} "));
        }
        screen.prompt(MARGIN, PROMPT_ROW, "Category, or Q for the menu: ", "");
        screen
    }

    fn game(&self, game: &Game) -> Screen {
        let mut screen = game.asking.draw(&self.setup.config.category(game.category), self.guesses.reveal);
        let score = self.player().map_or(0, |player| player.score);
        screen.put(MARGIN, 4, &format!("Question {}", game.asked.len()), Colour::Cyan);
        screen.put_right(COLUMNS - MARGIN, 4, &format!("Score {score}"), Colour::Cyan);
        screen
    }

    fn scoreboard(&self, mark_caller: bool) -> Screen {
        let mut screen = Screen::new();
        let month = self.calendar.today().strftime("%B %Y");
        screen.banner(0, &format!("{}: top {PLACES} for {month}", self.board_name()));
        let top = self.scores.top();
        for (half, column) in [2, 42].into_iter().enumerate() {
            screen.put(
                column,
                4,
                &format!("    {:<20} {:>5} {:>5}", "Alias", "Right", "Score"),
                Colour::LightCyan,
            );
            screen.fill(Area::new(column, 5, 36, 1), '─', Colour::Blue);
            for (row, place) in (6..).zip(half * PLACES / 2..(half + 1) * PLACES / 2) {
                screen.put(column, row, &format!("{:>2}.", place + 1), Colour::DarkGrey);
                let Some(player) = top.get(place) else { continue };
                let colour = match place {
                    _ if mark_caller && player.alias == self.alias() => Colour::LightGreen,
                    0..3 => Colour::Yellow,
                    _ => Colour::Grey,
                };
                let line = format!(
                    "{:<20} {:>5} {:>5}",
                    clipped(&player.alias, 20),
                    player.answered.len(),
                    player.score
                );
                screen.put(column + 4, row, &line, colour);
            }
        }
        screen.centre(22, &format!("As of {}", self.calendar.today().strftime("%A, %B %-d")), Colour::Cyan);
        screen
    }

    fn bulletin(&self, ansi: bool) -> Screen {
        let coloured = self.scoreboard(false);
        if ansi {
            return coloured;
        }
        let mut screen = Screen::new();
        for (row, line) in coloured.lines().enumerate() {
            let line =
                line.replace(['╔', '╗', '╚', '╝'], "+").replace('═', "=").replace('║', "|").replace('─', "-");
            screen.put(0, row, &line, Colour::Grey);
        }
        screen
    }

    fn goodbye(&self) -> Screen {
        let lines = [
            format!("Thanks for playing, {}.", self.alias()),
            format!("Returning you to {}.", self.board_name()),
        ];
        let mut screen = message_screen("Goodbye", &lines);
        self.put_registration(&mut screen, 17);
        screen
    }
}
