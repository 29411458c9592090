//! What the caller's keys do.

use doorwright_formats::Category;
use jiff::SignedDuration;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::asking::AskedQuestion;
use super::menu_keys::{self, Choice};
use super::scores::Player;
use super::upload::Upload;
use super::{AdjustableRules, Game, Scene, Trivia};
use crate::games::common::{hot_key, made_up_alias, type_into};
use crate::simulation::{Key, KeyCode};
use crate::words::count;

fn message<const N: usize>(title: &'static str, lines: [String; N]) -> Scene {
    Scene::Message { title, lines: lines.into() }
}

fn mark(player: &mut Player, place: usize, right: bool, guesses: AdjustableRules) {
    player.asked += 1;
    if right {
        player.score = player.score.saturating_add(guesses.points);
        player.answered.insert(place);
    } else {
        player.score = player.score.saturating_sub(guesses.penalty);
    }
}

impl Trivia {
    pub(super) fn caller_key(&mut self, key: Key) {
        let leaves = key.code == KeyCode::Escape;
        self.scene = match std::mem::replace(&mut self.scene, Scene::Menu) {
            Scene::Title if self.player().is_none() => Scene::Alias { typed: String::new(), taken: false },
            Scene::Alias { typed, taken } if !leaves => self.alias_key(typed, taken, key),
            Scene::Menu => self.menu_key(key),
            Scene::Help { page } if !leaves && page + 1 < self.help_pages().len() => {
                Scene::Help { page: page + 1 }
            }
            Scene::Categories { to_upload } if !leaves && hot_key(key) != Some('Q') => {
                self.category_key(to_upload, key)
            }
            Scene::Playing(game) if leaves => self.end_game(&game, "Game over"),
            Scene::Playing(game) => self.game_key(game, key),
            Scene::Uploading(upload) if !leaves => self.upload_key(upload, key),
            Scene::Goodbye => Scene::Ended("The caller is back on the board."),
            _ => Scene::Menu,
        };
    }

    pub(super) fn player(&self) -> Option<&Player> {
        self.scores.get(&self.caller.name)
    }

    pub(super) fn alias(&self) -> &str {
        self.player().map_or(&self.caller.name, |player| &player.alias)
    }

    pub(super) fn games_left(&self) -> u32 {
        let played = self.player().map_or(0, |player| player.games_on(self.calendar.today()));
        self.setup.config.games_per_day().saturating_sub(played)
    }

    /// The places of a category's questions that the caller has not yet got right this month.
    pub(super) fn unanswered(&self, category: Category) -> impl Iterator<Item = usize> {
        let answered = self.player().map(|player| &player.answered);
        let places = self.setup.by_category.places(category).iter().copied();
        places.filter(move |place| answered.is_none_or(|answered| !answered.contains(place)))
    }

    fn alias_key(&mut self, mut typed: String, taken: bool, key: Key) -> Scene {
        if !type_into(&mut typed, key, self.setup.by_category.room.alias) {
            return Scene::Alias { typed, taken };
        }
        if self.scores.belongs_to_another(typed.trim(), &self.caller.name) {
            return Scene::Alias { typed: String::new(), taken: true };
        }
        let player = self.scores.entry(&self.caller.name);
        if !typed.trim().is_empty() {
            player.alias = typed.trim().to_owned();
        }
        Scene::Menu
    }

    fn menu_key(&self, key: Key) -> Scene {
        let keys = menu_keys::keys(self.setup.menu.for_caller(self.caller.ansi));
        match keys.into_iter().find(|(offered, _)| Some(*offered) == hot_key(key)).map(|(_, choice)| choice) {
            Some(Choice::Play) if self.games_left() == 0 => self.no_games_left(),
            Some(Choice::Play) => Scene::Categories { to_upload: false },
            Some(Choice::Upload) => Scene::Categories { to_upload: true },
            Some(Choice::Scores) => Scene::Scores,
            Some(Choice::Alias) => Scene::Alias { typed: String::new(), taken: false },
            Some(Choice::Help) => Scene::Help { page: 0 },
            Some(Choice::Quit) => Scene::Goodbye,
            None => Scene::Menu,
        }
    }

    fn no_games_left(&self) -> Scene {
        let games = count(self.setup.config.games_per_day() as usize, "game");
        message(
            "No games left today",
            [format!("You have played your {games} for today."), "Come back tomorrow!".into()],
        )
    }

    fn category_key(&mut self, to_upload: bool, key: Key) -> Scene {
        let is_chosen = |category: Category| {
            let digit = char::from_digit(category.number().into(), 10);
            hot_key(key).is_some_and(|key| key == super::draw::letter(category) || Some(key) == digit)
        };
        let chosen = self.setup.named_categories().into_iter().find(|(category, _)| is_chosen(*category));
        match chosen {
            None => Scene::Categories { to_upload },
            Some((_, name)) if to_upload => Scene::Uploading(Upload::new(name, self.setup.by_category.room)),
            Some(_) if self.games_left() == 0 => self.no_games_left(),
            Some((category, name)) => self.start_game(category, &name),
        }
    }

    fn start_game(&mut self, category: Category, name: &str) -> Scene {
        if self.setup.by_category.places(category).is_empty() {
            return message("No questions", [format!("There are no questions in {name} yet.")]);
        }
        let Some((place, asking)) = self.draw_question(category, &[]) else {
            return message(
                "Well done",
                [format!("You have answered all of {name}."), "It opens again next month.".into()],
            );
        };
        self.scores.entry(&self.caller.name).count_game(self.calendar.today());
        Scene::Playing(Game { category, asked: vec![place], asking, right: 0 })
    }

    fn draw_question(&mut self, category: Category, asked: &[usize]) -> Option<(usize, AskedQuestion)> {
        let open: Vec<_> = self.unanswered(category).filter(|place| !asked.contains(place)).collect();
        let place = *open.choose(&mut self.random)?;
        Some((place, AskedQuestion::new(self.setup.by_category.question(place)?)))
    }

    fn game_key(&mut self, mut game: Game, key: Key) -> Scene {
        if game.asking.verdict.is_some() {
            return self.next_question(game);
        }
        game.asking.key(key);
        if let (Some(right), Some(&place)) = (game.asking.verdict, game.asked.last()) {
            game.right += u32::from(right);
            mark(self.scores.entry(&self.caller.name), place, right, self.guesses);
        }
        Scene::Playing(game)
    }

    fn next_question(&mut self, mut game: Game) -> Scene {
        if game.asked.len() >= self.guesses.questions as usize {
            return self.end_game(&game, "Game over");
        }
        let Some((place, asking)) = self.draw_question(game.category, &game.asked) else {
            return self.end_game(&game, "No more questions here");
        };
        game.asked.push(place);
        Scene::Playing(Game { asking, ..game })
    }

    pub(super) fn end_game_if_late(&mut self) {
        if let Scene::Playing(game) = &self.scene
            && !self.time_left().is_positive()
        {
            self.scene = self.end_game(&game.clone(), "Time is up");
        }
    }

    fn end_game(&mut self, game: &Game, title: &'static str) -> Scene {
        self.used = SignedDuration::ZERO;
        let answered = game.asked.len() - usize::from(game.asking.verdict.is_none());
        let score = self.player().map_or(0, |player| player.score);
        message(
            title,
            [
                format!("You got {} of {answered} right.", game.right),
                format!("Your score this month is {score}."),
                format!("You have {} left today.", count(self.games_left() as usize, "game")),
            ],
        )
    }

    fn upload_key(&self, mut upload: Upload, key: Key) -> Scene {
        match hot_key(key) {
            _ if !upload.is_complete() => upload.key(key),
            Some('N') => return Scene::Menu,
            Some('Y') => {
                let credit = format!("If it is accepted, callers will see that it is from {}.", self.alias());
                return message("Thank you", ["Your question is waiting for the sysop.".into(), credit]);
            }
            _ => {}
        }
        Scene::Uploading(upload)
    }

    /// Ten more made-up callers play a game each on the real bank, answering by chance.
    pub(super) fn add_callers(&mut self) {
        let categories = self.setup.named_categories();
        let stocked = categories.iter().map(|(category, _)| self.setup.by_category.places(*category));
        let stocked: Vec<_> = stocked.filter(|places| !places.is_empty()).collect();
        for number in self.made_up_callers..self.made_up_callers + 10 {
            let player = self.scores.entry(&made_up_alias(number));
            let skill = self.random.random_range(0.2..1.0);
            let places = stocked.choose(&mut self.random).copied().unwrap_or_default();
            let open = places.iter().copied().filter(|place| !player.answered.contains(place));
            for place in open.sample(&mut self.random, self.guesses.questions as usize) {
                mark(player, place, self.random.random_bool(skill), self.guesses);
            }
        }
        self.made_up_callers += 10;
    }
}
