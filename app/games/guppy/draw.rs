//! The door's screens.

use doorwright_formats::guppy::Setting;

use super::cards::{self, Card, CardFace, Suit};
use super::game::{Game, Outcome};
use super::saved_scores::STAKE;
use super::{Guppy, Scene, Step};
use crate::games::common::{ANY_KEY, clipped, goodbye_screen, message_screen, put_option};
use crate::screen::{Area, Colour, Screen};

pub(super) const SCORES_A_PAGE: usize = 15;

const MARGIN: usize = 10;
const CARD_ROW: usize = 6;
const PROMPT_ROW: usize = 23;

const LOGO: [&str; 3] = [
    "█▀▀▀ █  █ █▀▀█ █▀▀▀ █▀▀█   █▀▀▀ █  █ █▀▀█ █▀▀█ █  █",
    "▀▀▀█ █  █ █▀▀▀ █▀▀  █▀█▀   █ ▀█ █  █ █▀▀▀ █▀▀▀ ▀▀▀█",
    "▀▀▀▀ ▀▀▀▀ ▀    ▀▀▀▀ ▀ ▀▀   ▀▀▀▀ ▀▀▀▀ ▀    ▀    ▀▀▀▀",
];

pub(super) fn dollars(amount: u64) -> String {
    match amount {
        0..1000 => format!("${amount}"),
        _ => format!("{},{:03}", dollars(amount / 1000), amount % 1000),
    }
}

impl Guppy {
    pub(super) fn draw_scene(&self) -> Screen {
        let mut screen = Screen::new();
        match &self.scene {
            Scene::Menu => self.menu(&mut screen),
            Scene::Instructions => self.instructions(&mut screen),
            Scene::Scoreboard { page } => self.scoreboard(&mut screen, *page),
            Scene::Bulletin => self.bulletin(&mut screen),
            Scene::Playing(game, step) => self.table(&mut screen, game, step),
            Scene::Message { title, lines, .. } => return message_screen(title, lines),
            Scene::OfferBulletin => {
                screen.banner(5, "For the sysop");
                screen.prompt(MARGIN, 11, "Create a new, empty high score bulletin (Y/N)? ", "");
            }
            Scene::BulletinPath { typed } => {
                screen.banner(5, "For the sysop");
                screen.prompt(MARGIN, 11, "Path and name: ", typed);
            }
            Scene::Ended => return goodbye_screen(&format!("The caller is back on {}.", self.board_name())),
        }
        screen
    }

    fn board_name(&self) -> String {
        self.config.get(Setting::BoardName).trim().to_owned()
    }

    fn stakes(&self) -> String {
        let ties =
            if self.rules.ties { "Equal faces tie" } else { "No ties: ♣ ♦ ♥ ♠ from low to high" };
        format!("Break the bank at {}  ∙  {ties}", dollars(self.rules.bank))
    }

    fn menu(&self, screen: &mut Screen) {
        let shades = [Colour::White, Colour::LightCyan, Colour::Cyan];
        (1..).zip(LOGO).zip(shades).for_each(|((row, line), shade)| screen.centre(row, line, shade));
        screen.put(3, 2, "><(((°>", Colour::Yellow);
        screen.put(70, 2, "<°)))><", Colour::LightMagenta);
        screen.fill(Area::new(3, 4, 74, 1), '≈', Colour::Blue);
        screen.centre(
            5,
            &format!("{}  ∙  run by {}", self.board_name(), self.config.sysop_name()),
            Colour::Grey,
        );
        CardFace::Back.draw(screen, MARGIN, 8);
        CardFace::Card(Card { face: 12, suit: Suit::Hearts }).draw(screen, MARGIN + 8, 7);
        let bankroll = dollars(self.saved_scores.bankroll(&self.caller.name));
        let when = if self.may_play() { "to play with" } else { "for tomorrow" };
        screen.put(41, 8, &format!("Hello, {}.", clipped(&self.caller.name, 28)), Colour::White);
        screen.put(41, 9, &format!("You have {bankroll} {when}."), Colour::LightGreen);
        let options = [
            ('P', "Play"),
            ('S', "Scoreboard"),
            ('B', "High score bulletin"),
            ('I', "Instructions"),
            ('Q', "Quit"),
        ];
        let sysops = self.caller_is_sysop().then_some(('R', "Create or reset the bulletin"));
        for (row, (key, title)) in (12..).zip(options.into_iter().chain(sysops)) {
            put_option(screen, 41, row, key, title);
        }
        screen.centre(20, &self.stakes(), Colour::Cyan);
        if self.test {
            screen.centre(21, "/TEST: no limit on games today", Colour::Yellow);
        }
        screen.prompt(MARGIN, PROMPT_ROW, "Your choice: ", "");
    }

    fn instructions(&self, screen: &mut Screen) {
        screen.banner(1, "How to play");
        let (stake, bank) = (dollars(STAKE), dollars(self.rules.bank));
        let equal = match self.rules.ties {
            true => "Two cards of the same face are a tie.",
            false => "Cards of the same face rank by suit: clubs, diamonds, hearts, then spades.",
        };
        let paragraphs = [
            format!(
                "You start with {stake} and get one game a day. Bet from $1 up to all you have, then say whether the next card will be higher or lower. {equal}"
            ),
            "A Joker takes half your bankroll and ends your day.".to_owned(),
            format!(
                "Go bankrupt and you have a fresh {stake} the next day. Finish above {bank} and you break the bank: your score goes in the bulletin, and you start again with {stake}."
            ),
            format!("On the 1st of the month everyone starts again with {stake}."),
        ];
        paragraphs
            .iter()
            .fold(5, |row, text| screen.paragraph(Area::new(MARGIN, row, 60, 5), text, Colour::Grey) + 1);
        screen.prompt(MARGIN, PROMPT_ROW, ANY_KEY, "");
    }

    fn table(&self, screen: &mut Screen, game: &Game, step: &Step) {
        let turned = matches!(step, Step::Turned(_));
        let (beaten, left, right) = match (step, game.history.split_last()) {
            (Step::Turned(Outcome::Joker(_)), _) => (game.history.as_slice(), game.card, CardFace::Joker),
            (Step::Turned(_), Some((last, before))) => (before, *last, CardFace::Card(game.card)),
            _ => (game.history.as_slice(), game.card, CardFace::Back),
        };
        screen.banner(0, "S U P E R   G U P P Y");
        screen.put(
            MARGIN,
            3,
            &format!("Turn {} of {}", game.turns_played + u32::from(!turned), self.rules.turns),
            Colour::Cyan,
        );
        screen.put_right(70, 3, &format!("Bankroll {}", dollars(game.bankroll)), Colour::Yellow);
        screen.fill(
            Area::new(MARGIN, CARD_ROW - 1, 60, cards::HEIGHT + 2),
            ' ',
            Colour::White.on(Colour::Green),
        );
        CardFace::Card(left).draw(screen, 20, CARD_ROW);
        right.draw(screen, 60 - cards::WIDTH, CARD_ROW);
        screen.centre(CARD_ROW + cards::HEIGHT / 2, "──►", Colour::White.on(Colour::Green));
        let recent: Vec<_> =
            beaten.iter().skip(beaten.len().saturating_sub(12)).map(Card::to_string).collect();
        if !recent.is_empty() {
            screen.put(MARGIN, 18, &format!("Gone: {}", recent.join(" ")), Colour::Cyan);
        }
        put_step(screen, game, step);
    }

    fn scoreboard(&self, screen: &mut Screen, page: usize) {
        let players = self.saved_scores.ranking();
        let rows = players.iter().map(|player| {
            let figures =
                format!("{:>14} {:>6} {:>7}", dollars(player.bankroll), player.games, player.jokers);
            (player.name.as_str(), figures)
        });
        screen.banner(1, &format!("Scoreboard, {}", self.calendar.today().strftime("%B %-d, %Y")));
        self.put_ranking(screen, &format!("{:>14} {:>6} {:>7}", "Bankroll", "Games", "Jokers"), rows, page);
        if players.is_empty() {
            screen.centre(
                12,
                &format!("Nobody has played this month. Everyone has {}.", dollars(STAKE)),
                Colour::Grey,
            );
        }
        let more = players.len() > (page + 1) * SCORES_A_PAGE;
        screen.prompt(MARGIN, PROMPT_ROW, if more { "More: press any key. " } else { ANY_KEY }, "");
    }

    fn bulletin(&self, screen: &mut Screen) {
        screen.banner(1, &format!("{}: Super Guppy high scores", self.board_name()));
        let scores = &self.saved_scores.high_scores;
        if !self.has_bulletin {
            screen.centre(12, "The sysop has not created the bulletin.", Colour::Grey);
        } else if scores.is_empty() {
            screen.centre(
                12,
                &format!("Nobody has finished above {} yet.", dollars(self.rules.bank)),
                Colour::Grey,
            );
        } else {
            let rows = scores.iter().map(|score| {
                (
                    score.name.as_str(),
                    format!("{:>18}   {}", dollars(score.amount), score.day.strftime("%m/%d/%y")),
                )
            });
            self.put_ranking(screen, &format!("{:>18}   {:>8}", "Score", "Date"), rows, 0);
        }
        screen.prompt(MARGIN, PROMPT_ROW, ANY_KEY, "");
    }

    fn put_ranking<'a>(
        &self,
        screen: &mut Screen,
        heading: &str,
        rows: impl Iterator<Item = (&'a str, String)>,
        page: usize,
    ) {
        screen.put(MARGIN, 5, &format!("     {:<25} {heading}", "Player"), Colour::LightCyan);
        screen.fill(Area::new(MARGIN, 6, 60, 1), '─', Colour::Blue);
        let shown = (1..).zip(rows).skip(page * SCORES_A_PAGE).take(SCORES_A_PAGE);
        for (row, (place, (name, figures))) in (7..).zip(shown) {
            let colour =
                if name.eq_ignore_ascii_case(&self.caller.name) { Colour::LightGreen } else { Colour::Grey };
            screen.put(MARGIN, row, &format!("{place:>3}. {:<25} {figures}", clipped(name, 25)), colour);
        }
    }
}

fn put_step(screen: &mut Screen, game: &Game, step: &Step) {
    let range = format!("$1 to {}", dollars(game.bankroll));
    match step {
        Step::Betting { typed, refused } => {
            let (advice, colour) = match refused {
                true => (format!("A bet is a whole number of dollars, from {range}."), Colour::LightRed),
                false => {
                    ("Type a bet and Enter. A bets it all; Q stops for the day.".to_owned(), Colour::Grey)
                }
            };
            screen.centre(20, &advice, colour);
            screen.prompt(MARGIN, PROMPT_ROW - 1, &format!("Your bet ({range}): "), typed);
        }
        Step::Calling { bet } => {
            screen.centre(20, &format!("You bet {}.", dollars(*bet)), Colour::White);
            screen.prompt(
                MARGIN,
                PROMPT_ROW - 1,
                &format!("[H]igher or [L]ower than the {}? ", game.card),
                "",
            );
        }
        Step::Turned(outcome) => {
            let (text, colour) = match *outcome {
                Outcome::Won(card, gain) => {
                    (format!("The {card}. You win {}!", dollars(gain)), Colour::LightGreen)
                }
                Outcome::Lost(card, loss) => {
                    (format!("The {card}. You lose {}.", dollars(loss)), Colour::LightRed)
                }
                Outcome::Tied(card, 0) => (format!("The {card}. A tie: you keep your bet."), Colour::Yellow),
                Outcome::Tied(card, gain) => {
                    (format!("The {card}. A tie pays {}.", dollars(gain)), Colour::Yellow)
                }
                Outcome::Joker(loss) => (
                    format!("The Joker! You lose half your bankroll, {}.", dollars(loss)),
                    Colour::LightMagenta,
                ),
            };
            screen.centre(20, &text, colour);
            screen.prompt(MARGIN, PROMPT_ROW - 1, ANY_KEY, "");
        }
    }
}
