use std::collections::{HashSet, VecDeque};

use doorwright_formats::nibbles::Cell;

use super::game::Heading;
use super::*;
use crate::games::common::testing::{press, shows};

fn started(keys: &str) -> Nibbles {
    let mut nibbles = Nibbles::new(GameSetup::read(&Board::default(), None, None).unwrap(), 7);
    press(&mut nibbles, keys);
    nibbles
}

fn moves(nibbles: &mut Nibbles, count: usize) {
    (0..count).for_each(|_| nibbles.tick(nibbles.next_tick().unwrap()));
}

fn game(nibbles: &Nibbles) -> &Game {
    &nibbles.play.as_ref().unwrap().0
}

/// How many steps each square is from `from`, nearest first, going round walls and the snake.
fn distances(game: &Game, from: Cell) -> Vec<(Cell, usize)> {
    let (mut seen, mut found) = (game.snake.iter().copied().collect::<HashSet<_>>(), Vec::new());
    let mut pending = VecDeque::from([(from, 0)]);
    while let Some((cell, steps)) = pending.pop_front() {
        if !game.maze().is_wall(cell) && seen.insert(cell) {
            found.push((cell, steps));
            pending.extend(
                [UP, DOWN, LEFT, RIGHT].into_iter().filter_map(|way| Some((cell.step(way)?, steps + 1))),
            );
        }
    }
    found
}

/// Towards the apple, but never into a pocket too small for the snake.
fn best_key(game: &Game) -> &'static str {
    let worth = |way: Heading| {
        let room = game.snake[0].step(way).map(|next| distances(game, next)).unwrap_or_default();
        let apple = room.iter().find(|(cell, _)| Some(*cell) == game.apple).map_or(999, |(_, steps)| *steps);
        (room.len().min(60), std::cmp::Reverse(apple))
    };
    let keys = [(UP, "8"), (DOWN, "<Down>"), (LEFT, "4"), (RIGHT, "<Right>")];
    keys.into_iter().max_by_key(|(way, _)| worth(*way)).unwrap().1
}

fn play_perfectly(nibbles: &mut Nibbles) {
    for _ in 0..20_000 {
        match nibbles.play.as_ref().unwrap().1 {
            Phase::Over { .. } => return,
            phase => assert_ne!(phase, Phase::Ready(Event::Crashed), "{}", nibbles.screen().text()),
        }
        press(nibbles, best_key(game(nibbles)));
        moves(nibbles, 1);
    }
    panic!("the game never ended");
}

#[test]
fn perfect_games_at_speed_nine_reach_the_known_totals() {
    for (choices, total) in
        [("9<Enter>", 8_945), ("9<Down><Enter>", 33_950), ("9<Down><Down><Enter>", 66_250)]
    {
        let mut nibbles = started(choices);
        play_perfectly(&mut nibbles);
        shows(nibbles.screen().text(), &format!("You win! Your score is {total}. A new high score!"));
        shows(press(&mut nibbles, "<Enter>"), &format!("High score {total}"));
    }
}

#[test]
fn each_speed_has_its_bonus_and_is_faster_than_the_last() {
    let games: Vec<_> = (0..=9).map(|speed| started(&format!("{speed}<Enter>6"))).collect();
    let worths: Vec<_> = games.iter().map(|nibbles| game(nibbles).apple_worth()).collect();
    assert_eq!(worths, [15, 15, 15, 15, 40, 40, 40, 65, 65, 90]);
    assert!(games.is_sorted_by(|slower, faster| slower.next_tick() > faster.next_tick()));
}

#[test]
fn crashes_cost_a_life_each_until_the_game_is_over() {
    let mut nibbles = started("<Down><Down><Enter>");
    for lives in [2, 1, 0] {
        press(&mut nibbles, "<Up>");
        moves(&mut nibbles, 3);
        assert_eq!((game(&nibbles).lives, nibbles.next_tick()), (Some(lives), None));
    }
    assert!(nibbles.screen().text().contains("Game over."));
    assert_eq!(nibbles.high_score, 1_500);
}

#[test]
fn home_pauses_and_the_snake_cannot_reverse() {
    let mut nibbles = started("<Enter><Left>");
    moves(&mut nibbles, 1);
    press(&mut nibbles, "<Home>");
    assert_eq!(nibbles.next_tick(), None);
    assert!(nibbles.screen().text().contains("░░░▓▓▓ ► "));
    press(&mut nibbles, "5");
    moves(&mut nibbles, 1);
    assert_eq!(game(&nibbles).snake[0], Cell::new(6, 4).unwrap());
    press(&mut nibbles, "<Esc>");
    assert!(nibbles.has_ended());
}

#[test]
fn either_cheat_sets_the_score_to_137_and_forfeits_the_high_score() {
    let mut endless = started("<F3><Enter><Up>");
    moves(&mut endless, 3);
    assert_eq!((game(&endless).score, game(&endless).lives), (137, None));
    let mut skipping = started("9<Enter><F4>");
    assert_eq!((game(&skipping).score, game(&skipping).level()), (137, 2));
    play_perfectly(&mut skipping);
    assert!(game(&skipping).score > 1_500 && skipping.high_score == 1_500);
}

#[test]
fn a_score_over_95000_goes_back_to_nothing() {
    let mut nibbles = started("<F3><Enter>6");
    let (game, _) = nibbles.play.as_mut().unwrap();
    (game.score, game.apple) = (94_990, Cell::new(6, 3));
    game.advance();
    assert_eq!(game.score, 0);
}

#[test]
fn the_ten_mazes_are_different_and_faultless() {
    let mazes = started("").setup.mazes;
    assert_eq!(mazes.len(), 10);
    for (level, maze) in mazes.iter().enumerate() {
        assert!(maze.faults().is_empty() && !mazes[..level].contains(maze), "level {level}");
    }
}

#[test]
fn a_level_on_trial_starts_at_once_with_the_boards_constants() {
    let board = Board::from_files(&[("N/levels.asm", OWN_LEVELS), ("N/nibbles.asm", b"apples1 equ 2")]);
    let nibbles =
        Nibbles::new(GameSetup::read(&board, Some(&BoardPath::new("N/levels.asm")), Some(4)).unwrap(), 1);
    let game = game(&nibbles);
    assert_eq!(
        (game.level(), game.apples_left, Some(game.maze())),
        (5, 2, Levels::parse(OWN_LEVELS).maze(4))
    );
}
