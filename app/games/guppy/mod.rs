//! Super Guppy, the higher-or-lower card game, played on the sysop's own config.

mod cards;
mod draw;
mod game;
mod play;
mod saved_scores;
#[cfg(test)]
mod tests;

use doorwright_formats::Severity;
use doorwright_formats::guppy::GuppyConfig;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::game::{Game, Outcome, Rules};
use self::saved_scores::SavedScores;
use super::common::{ADD_CALLERS, Calendar, made_up_alias};
use crate::board::BoardPath;
use crate::screen::Screen;
use crate::simulation::{
    Assumption, Caller, Control, Key, PreviewContext, PreviewTarget, Simulation, Started, Time,
};

// Both are rare in play, and a sysop should not have to wait for them.
const JOKER_NEXT: Control = Control::Named("Deal a Joker");
const FILL_BANKROLL: Control = Control::Named("Finish above the bank");

#[derive(Debug, Clone)]
enum Scene {
    Menu,
    Instructions,
    Scoreboard {
        page: usize,
    },
    Bulletin,
    Playing(Game, Step),
    /// Any key leads to the menu, or to the offer of a bulletin.
    Message {
        title: &'static str,
        lines: Vec<String>,
        offer_bulletin: bool,
    },
    OfferBulletin,
    BulletinPath {
        typed: String,
    },
    Ended,
}

#[derive(Debug, Clone)]
enum Step {
    Betting { typed: String, refused: bool },
    Calling { bet: u64 },
    Turned(Outcome),
}

struct Guppy {
    config: GuppyConfig,
    test: bool,
    caller: Caller,
    rules: Rules,
    has_bulletin: bool,
    bulletin_path: Option<String>,
    sysop_was_asked: bool,
    saved_scores: SavedScores,
    calendar: Calendar,
    random: ChaCha8Rng,
    scene: Scene,
    made_up_callers: usize,
}

/// Starts the game on the config at `path`; `test` is its `/TEST`.
pub(crate) fn start(path: &BoardPath, test: bool, context: &PreviewContext<'_>) -> Started {
    let config = GuppyConfig::parse(context.board.read(path)?);
    Ok(Box::new(Guppy::new(config, test, context.caller, context.now, context.seed)))
}

impl Guppy {
    fn new(config: GuppyConfig, test: bool, caller: &Caller, now: Time, seed: u64) -> Self {
        let (bank, ties) = (config.break_the_bank().into(), config.allows_ties());
        Self {
            config,
            test,
            caller: caller.clone(),
            rules: Rules { bank, ties, aces_high: true, turns: 10, joker_odds: 50, tie_pays: 0 },
            has_bulletin: true,
            bulletin_path: None,
            sysop_was_asked: false,
            saved_scores: SavedScores::default(),
            calendar: Calendar::new(now),
            random: ChaCha8Rng::seed_from_u64(seed),
            scene: Scene::Menu,
            made_up_callers: 0,
        }
    }

    fn refresh(&mut self, config: GuppyConfig, test: bool, caller: &Caller) {
        if caller.name != self.caller.name {
            self.leave_game();
            self.scene = Scene::Menu;
        }
        (self.rules.bank, self.rules.ties) = (config.break_the_bank().into(), config.allows_ties());
        (self.config, self.test, self.caller) = (config, test, caller.clone());
    }

    fn caller_is_sysop(&self) -> bool {
        self.caller.name.trim().eq_ignore_ascii_case(&self.config.sysop_name())
    }

    fn settle(&mut self, name: &str, game: &Game) -> bool {
        let broke_the_bank = self.saved_scores.settle(name, game, self.rules.bank, self.calendar.today());
        if !self.has_bulletin {
            self.saved_scores.high_scores.clear();
        }
        broke_the_bank
    }

    /// Counts a game that is cut short as it stands.
    fn leave_game(&mut self) {
        if let Scene::Playing(game, _) = self.scene.clone() {
            self.settle(&self.caller.name.clone(), &game);
        }
    }

    /// Lets every made-up caller who may play today do so.
    fn let_others_play(&mut self) {
        for name in (0..self.made_up_callers).map(made_up_alias) {
            if self.saved_scores.has_room_for(&name)
                && !self.saved_scores.has_played(&name, self.calendar.today())
            {
                let mut game = Game::new(self.saved_scores.bankroll(&name), &mut self.random);
                game.play_out(self.rules, &mut self.random);
                self.settle(&name, &game);
            }
        }
    }

    /// The game in hand, or a new one whatever the day's limit.
    fn staged_game(&mut self) -> Game {
        match &self.scene {
            Scene::Playing(game, _) if !game.is_over(self.rules) => game.clone(),
            _ => {
                self.leave_game();
                Game::new(self.saved_scores.bankroll(&self.caller.name), &mut self.random)
            }
        }
    }
}

impl Simulation for Guppy {
    fn screen(&self) -> Screen {
        let mut screen = self.draw_scene();
        if !self.caller.ansi {
            screen.make_plain();
        }
        screen
    }

    fn key(&mut self, key: Key, now: Time) {
        self.tick(now);
        self.caller_key(key);
    }

    fn update(&mut self, preview_target: &PreviewTarget, context: &PreviewContext<'_>) -> bool {
        let PreviewTarget::Guppy { config, test } = preview_target else { return false };
        context
            .board
            .read(config)
            .map(|bytes| self.refresh(GuppyConfig::parse(bytes), *test, context.caller))
            .is_ok()
    }

    fn tick(&mut self, now: Time) {
        if self.calendar.turn(now) {
            self.saved_scores.start_month();
        }
    }

    fn has_ended(&self) -> bool {
        matches!(self.scene, Scene::Ended)
    }

    fn call_again(&mut self, now: Time) -> bool {
        self.scene = Scene::Menu;
        self.tick(now);
        true
    }

    fn note(&self) -> Option<String> {
        if let Scene::Bulletin | Scene::BulletinPath { .. } = self.scene {
            let place = self.bulletin_path.as_deref().unwrap_or("the path that the sysop gives it");
            return Some(format!(
                "The door would write the bulletin to {place}. The preview writes nothing."
            ));
        }
        let problem =
            self.config.problems().into_iter().find(|problem| problem.severity == Severity::Error)?;
        Some(format!("Line {} of the config: {}", problem.line?, problem.message))
    }

    fn assumptions(&self) -> Vec<Assumption> {
        let adjustable = [
            Assumption::switch("Aces are high", self.rules.aces_high),
            Assumption::number("Turns a day", self.rules.turns, 1..=40),
            Assumption::number(
                "One card in this many is a Joker (0 for none)",
                self.rules.joker_odds,
                0..=500,
            ),
            Assumption::number("A tie wins this percentage of the bet", self.rules.tie_pays, 0..=1000),
            Assumption::switch("The sysop has created the high score bulletin", self.has_bulletin),
        ];
        let fixed = [
            "The door's wording, keys, colours and layout are not published. These are Doorwright's own.",
            "Cards come from one shuffled pack, and each card is compared with the one before. A player \
             may stop early.",
            "A Joker leaves half the bankroll, rounded down, and does not also take the bet.",
            "The bulletin is kept when a new month starts. A caller with the name on lines 3 and 4 of the \
             config is the sysop.",
            "Scores start empty and show real names: the formats of SUPERG.DAT and SUPERG.ALS are not published.",
        ];
        adjustable.into_iter().chain(fixed.map(Assumption::fixed)).collect()
    }

    fn adjust(&mut self, index: usize, value: u32) {
        match index {
            0 => self.rules.aces_high = value != 0,
            1 => self.rules.turns = value.max(1),
            2 => self.rules.joker_odds = value,
            3 => self.rules.tie_pays = value,
            4 => self.has_bulletin = value != 0,
            _ => {}
        }
    }

    fn controls(&self) -> Vec<Control> {
        vec![Control::NextDay, Control::NextMonth, ADD_CALLERS, JOKER_NEXT, FILL_BANKROLL]
    }

    fn control(&mut self, control: Control, now: Time) {
        self.scene = match control {
            JOKER_NEXT | FILL_BANKROLL if !self.saved_scores.has_room_for(&self.caller.name) => {
                self.start_game()
            }
            JOKER_NEXT => {
                let mut game = self.staged_game();
                let only_jokers = Rules { joker_odds: 1, ..self.rules };
                let outcome = game.turn(1, std::cmp::Ordering::Greater, only_jokers, &mut self.random);
                Scene::Playing(game, Step::Turned(outcome))
            }
            FILL_BANKROLL => {
                let game = Game { bankroll: self.rules.bank + 1, ..self.staged_game() };
                self.end_game(&game)
            }
            ADD_CALLERS | Control::NextDay | Control::NextMonth => {
                self.leave_game();
                match control {
                    ADD_CALLERS => self.made_up_callers += 10,
                    _ => self.calendar.skip(control),
                }
                self.tick(now);
                // On the 1st the sysop should see the scoreboard as the reset leaves it.
                if control != Control::NextMonth {
                    self.let_others_play();
                }
                Scene::Scoreboard { page: 0 }
            }
            Control::Named(_) => return,
        };
    }
}
