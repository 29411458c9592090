//! Big State Trivia, played on the sysop's own configs, screens and questions.

mod asking;
mod console;
mod draw;
mod from_board;
mod menu_keys;
mod one_question;
mod play;
mod scores;
mod setup;
#[cfg(test)]
mod tests;
mod upload;

use doorwright_formats::trivia::config::Setting;
use doorwright_formats::{Category, Severity};
use jiff::SignedDuration;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

pub(crate) use from_board::{start, start_question};

use self::asking::AskedQuestion;
use self::console::Console;
use self::scores::Scores;
use self::setup::Setup;
use self::upload::Upload;
use crate::board::door_kinds::CodedRules;
use crate::games::common::{ADD_CALLERS, Calendar};
use crate::screen::Screen;
use crate::simulation::{
    Assumption, Caller, Control, Key, Opening, PreviewContext, PreviewTarget, Simulation, Time,
};

const ANSI_BULLETIN: Control = Control::Named("ANSI bulletin");
const ASCII_BULLETIN: Control = Control::Named("ASCII bulletin");

/// What even a single question has to assume.
const WORDING: [&str; 3] = [
    "The door's wording, colours and layout are not published. These are Doorwright's own.",
    "Choices are lettered in the order stored. Without choices, the caller types the answer, and case and \
     punctuation are ignored.",
    "The manual does not say what the status bars show.",
];

#[derive(Debug, Clone)]
enum Scene {
    Title,
    Alias {
        typed: String,
        taken: bool,
    },
    Menu,
    Help {
        page: usize,
    },
    Scores,
    Bulletin {
        ansi: bool,
    },
    Categories {
        to_upload: bool,
    },
    Playing(Game),
    Uploading(Upload),
    /// Any key leads to the menu.
    Message {
        title: &'static str,
        lines: Vec<String>,
    },
    Goodbye,
    Ended(&'static str),
}

#[derive(Debug, Clone)]
struct Game {
    category: Category,
    /// The places in the bank of this game's questions; the last is on the screen.
    asked: Vec<usize>,
    asking: AskedQuestion,
    right: u32,
}

/// The guesses that the sysop can adjust.
#[derive(Debug, Clone, Copy)]
struct AdjustableRules {
    questions: u32,
    points: u32,
    penalty: u32,
    reveal: bool,
}

struct Trivia {
    setup: Setup,
    caller: Caller,
    opening: Opening,
    guesses: AdjustableRules,
    scores: Scores,
    calendar: Calendar,
    random: ChaCha8Rng,
    scene: Scene,
    console: Console,
    now: Time,
    /// The time spent on this game, less what the sysop has granted.
    used: SignedDuration,
    made_up_callers: usize,
}

impl Trivia {
    fn new(setup: Setup, opening: Opening, caller: &Caller, now: Time, seed: u64) -> Self {
        let mut trivia = Self {
            setup,
            caller: caller.clone(),
            opening,
            guesses: AdjustableRules { questions: 10, points: 10, penalty: 0, reveal: true },
            scores: Scores::default(),
            calendar: Calendar::new(now),
            random: ChaCha8Rng::seed_from_u64(seed),
            scene: Scene::Title,
            console: Console::default(),
            now,
            used: SignedDuration::ZERO,
            made_up_callers: 0,
        };
        trivia.open(opening);
        trivia
    }

    fn open(&mut self, opening: Opening) {
        self.console.chat = None;
        self.used = SignedDuration::ZERO;
        self.scene = match opening {
            Opening::Title => Scene::Title,
            Opening::Categories => Scene::Categories { to_upload: false },
            Opening::AnsiBulletin => Scene::Bulletin { ansi: true },
            Opening::AsciiBulletin => Scene::Bulletin { ansi: false },
        };
    }

    fn refresh(&mut self, setup: Setup, opening: Opening, caller: &Caller) {
        let another_call = caller.name != self.caller.name || setup.node != self.setup.node;
        if another_call || opening != self.opening {
            self.open(opening);
        }
        if let Scene::Playing(game) = &mut self.scene
            && let Some(question) = game.asked.last().and_then(|&place| setup.by_category.question(place))
            && game.asking.verdict.is_none()
            && question != game.asking.question
        {
            game.asking = AskedQuestion::new(question);
        }
        (self.setup, self.opening, self.caller) = (setup, opening, caller.clone());
    }

    fn time_left(&self) -> SignedDuration {
        SignedDuration::from_mins(self.setup.config.minutes_per_game().into()) - self.used
    }

    fn clock_runs(&self) -> bool {
        matches!(self.scene, Scene::Playing(_)) && self.console.chat.is_none()
    }

    /// Why the real door would not get this far.
    fn fatal_problem(&self) -> Option<String> {
        let problem =
            self.setup.config.problems().into_iter().find(|problem| problem.severity == Severity::Error)?;
        let line = problem.line.map(|line| format!(" line {line}")).unwrap_or_default();
        Some(format!("{}{line}: {}", CodedRules::Trivia.config_name(self.setup.node), problem.message))
    }

    fn scene_note(&self) -> Option<String> {
        let kind = if self.caller.ansi { "ANS" } else { "ASC" };
        let stand_in =
            |name: String| Some(format!("There is no {name} beside the door, so this is a stand-in."));
        match &self.scene {
            Scene::Title if self.setup.title.for_caller(self.caller.ansi).is_none() => {
                stand_in(format!("BSTITLE.{kind}"))
            }
            Scene::Menu if self.setup.menu.for_caller(self.caller.ansi).is_none() => {
                stand_in(format!("BSMENU.{kind}"))
            }
            Scene::Help { .. } if self.setup.help.is_none() => stand_in("BSHELP.ASC".to_owned()),
            Scene::Menu => Some(format!("The simulation's keys: {}.", self.menu_legend())),
            Scene::Title | Scene::Goodbye if !self.setup.config.is_registered() => {
                Some("An unregistered copy also beeps here.".to_owned())
            }
            Scene::Bulletin { ansi } => {
                let path =
                    self.setup.config.get(if *ansi { Setting::AnsiBulletin } else { Setting::AsciiBulletin });
                Some(format!("The door would write this to {}. The preview writes nothing.", path.trim()))
            }
            Scene::Uploading(_) => {
                Some("The door would add this to UPLOAD.DAT. The preview writes nothing.".to_owned())
            }
            Scene::Categories { .. } | Scene::Playing(_) => self.setup.by_category.notice.clone(),
            _ => None,
        }
    }

    fn menu_legend(&self) -> String {
        let keys = menu_keys::keys(self.setup.menu.for_caller(self.caller.ansi));
        let legend = menu_keys::USUAL.iter().filter_map(|(choice, ..)| {
            let (key, _) = keys.iter().find(|(_, offered)| offered == choice)?;
            Some(format!("{key} {}", format!("{choice:?}").to_lowercase()))
        });
        legend.collect::<Vec<_>>().join(", ")
    }
}

impl Simulation for Trivia {
    fn screen(&self) -> Screen {
        let mut screen = self.console.chat_screen().unwrap_or_else(|| self.draw_scene());
        if !self.caller.ansi && !matches!(self.scene, Scene::Bulletin { .. }) {
            screen.make_plain();
        }
        self.draw_status_bar(&mut screen);
        screen
    }

    fn key(&mut self, key: Key, now: Time) {
        let was_playing = self.clock_runs();
        self.tick(now);
        let too_late = was_playing && !self.clock_runs();
        if !too_late && !self.has_ended() && !self.sysop_key(key) {
            self.caller_key(key);
        }
    }

    fn update(&mut self, preview_target: &PreviewTarget, context: &PreviewContext<'_>) -> bool {
        let Ok((setup, opening)) = from_board::read(preview_target, context.board, Some(&self.setup)) else {
            return false;
        };
        self.refresh(setup, opening, context.caller);
        true
    }

    fn next_tick(&self) -> Option<Time> {
        let to_next_minute = (self.time_left().as_secs() - 1).rem_euclid(60) + 1;
        self.clock_runs().then(|| self.now.saturating_add(SignedDuration::from_secs(to_next_minute)))
    }

    fn tick(&mut self, now: Time) {
        if self.clock_runs() {
            self.used += now.duration_since(self.now).max(SignedDuration::ZERO);
        }
        self.now = now;
        if self.calendar.turn(now) {
            self.scores.start_month();
        }
        self.end_game_if_late();
    }

    fn has_ended(&self) -> bool {
        matches!(self.scene, Scene::Ended(_))
    }

    fn call_again(&mut self, now: Time) -> bool {
        self.open(Opening::Title);
        self.tick(now);
        true
    }

    fn note(&self) -> Option<String> {
        let notes: Vec<_> = self.fatal_problem().into_iter().chain(self.scene_note()).collect();
        (!notes.is_empty()).then(|| notes.join(" "))
    }

    fn assumptions(&self) -> Vec<Assumption> {
        let adjustable = [
            Assumption::number("Questions in a game", self.guesses.questions, 1..=100),
            Assumption::number("Points for a right answer", self.guesses.points, 1..=1000),
            Assumption::number("Points off for a wrong one", self.guesses.penalty, 0..=1000),
            Assumption::switch("A wrong answer reveals the right one", self.guesses.reveal),
        ];
        let fixed = [
            "Menu keys are read from BSMENU where it shows them; otherwise they are P, U, S, A, H and Q.",
            "A game keeps to one category and asks at random. Its clock stops during chat.",
            "Questions are remembered by their place in the file. Aliases are kept when a new month starts.",
            "Any key but 0 on line 4 counts as registered; only the door can check it.",
            "Scores start empty: the layout of BSUSER.DAT and BSSCORES.DAT is not published.",
        ];
        adjustable.into_iter().chain(WORDING.into_iter().chain(fixed).map(Assumption::fixed)).collect()
    }

    fn adjust(&mut self, index: usize, value: u32) {
        match index {
            0 => self.guesses.questions = value.max(1),
            1 => self.guesses.points = value,
            2 => self.guesses.penalty = value,
            3 => self.guesses.reveal = value != 0,
            _ => {}
        }
    }

    fn controls(&self) -> Vec<Control> {
        vec![Control::NextDay, Control::NextMonth, ADD_CALLERS, ANSI_BULLETIN, ASCII_BULLETIN]
    }

    fn control(&mut self, control: Control, now: Time) {
        match control {
            ANSI_BULLETIN => self.open(Opening::AnsiBulletin),
            ASCII_BULLETIN => self.open(Opening::AsciiBulletin),
            ADD_CALLERS => self.add_callers(),
            Control::NextDay | Control::NextMonth => self.calendar.skip(control),
            Control::Named(_) => return,
        }
        // Each of them changes what the scoreboard says, so show that.
        if !matches!(self.scene, Scene::Bulletin { .. }) {
            self.open(Opening::Title);
            self.scene = Scene::Scores;
        }
        self.tick(now);
    }
}
