//! Seeded boards with every habit of real SF.BAT files, and seeded edits to them.

use std::sync::Arc;

use doorwright::board::{Board, BoardPath, BoardState, Change};
use doorwright::software::spitfire::{self, SpitfireNode};
use doorwright::software::{DoorEdit, NewDoor, Scope};
use doorwright_formats::spitfire::menu::Letter;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

pub struct Seeded {
    rng: ChaCha8Rng,
    board: Board,
    /// The errorlevel of every letter, as this imaginary SPITFIRE has them.
    pub levels: Vec<u8>,
    pub names_letters: bool,
}

/// One edit, and what it has to do.
pub struct Edited {
    pub edit: DoorEdit,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// For each errorlevel, the one whose old commands it must run; `None` if it was vacated, is new,
    /// or used to fall into the last door.
    pub sources: Vec<Option<u8>>,
    pub new_level: Option<u8>,
}

fn letter(index: usize) -> Letter {
    Letter::from_index(index).unwrap()
}

impl Seeded {
    pub fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let count = *[2, 3, 4, 6, 7, 9, 16, 23].choose(&mut rng).unwrap();
        let (base, skips) = (rng.random_range(35..200), count > 8 && rng.random_bool(0.3));
        let place = |letter: Letter| if skips { letter.to_char() as u8 - b'A' } else { letter.index() as u8 };
        let levels: Vec<_> = Letter::all().map(|letter| base + place(letter)).collect();
        let style = *["DOOR_#", "Door#", "GAME"].choose(&mut rng).unwrap();
        let label =
            |index| style.replace('#', &letter(index).to_string()).replace("GAME", &format!("GAME{index}"));
        let batch = batch_file(&mut rng, &(0..count).map(label).collect::<Vec<_>>(), &levels);
        let menu: String = (0..count).map(|index| format!("Game {index},SEC>=10\r\n")).collect();
        let mut board = Board::from_files(&[("SF.BAT", batch), ("SFDOOR.MNU", menu)]);
        let names_letters = style.contains('#');
        if !names_letters {
            let map = Letter::all().zip(levels.iter().copied()).take(count).collect();
            board = board.with(&spitfire::confirm_map(&board, &BoardPath::root(), &map).unwrap()).unwrap();
        }
        Self { rng, board, levels, names_letters }
    }

    pub fn home(&self) -> Arc<SpitfireNode> {
        SpitfireNode::read(&self.board, &BoardPath::root())
    }

    /// The errorlevels of the doors and those around them, the events' and both ends of the range.
    pub fn levels_to_try(&self) -> Vec<u8> {
        let last = self.levels[self.home().menu.doors().len().min(23)];
        [0, 21, 22, 23].into_iter().chain(self.levels[0] - 1..=last + 3).chain([255]).collect()
    }

    /// Makes an edit and takes it as saved.
    pub fn edit(&mut self) -> Edited {
        let before = self.home();
        let count = before.menu.doors().len();
        let mut order: Vec<_> = (0..count).collect();
        let (one, other) = (self.rng.random_range(0..count), self.rng.random_range(0..count));
        let mut new_level = None;
        let edit = match self.rng.random_range(0..3) {
            0 if count > 2 => {
                order.remove(one);
                DoorEdit::Remove(letter(one).into())
            }
            1 if count < Letter::COUNT => {
                new_level = Some(self.levels[count]);
                let commands = vec!["CALL SAY new".to_owned()];
                DoorEdit::Add(NewDoor::new("New", "0".into(), commands))
            }
            _ => {
                order.remove(one);
                order.insert(other, one);
                DoorEdit::Move(letter(one).into(), letter(other).into())
            }
        };
        let text = String::from_utf8(before.batch.to_bytes()).unwrap();
        let change = spitfire::edit(&self.board, &BoardPath::root(), &edit, Scope::default());
        let change = change.unwrap_or_else(|declined| panic!("{edit:?}: {}\n{text}", declined.reason));
        let edited = self.board.with(&change).unwrap();
        let written = edited.versions_to_write(BoardState::Running);
        let written = written.unwrap_or_else(|why| panic!("{edit:?}: {why}\n{text}")).into_iter();
        let saved = written.fold(Change::default(), |change, file| change.set(&file.path, file.after));
        let edited = self.board.with(&saved).unwrap();
        let files: Vec<_> = edited
            .files()
            .map(|(path, _)| (path.to_string(), edited.bytes(path).unwrap().to_vec()))
            .collect();
        self.board =
            Board::from_files(&files.iter().map(|(path, bytes)| (path.as_str(), bytes)).collect::<Vec<_>>());
        let mut sources: Vec<_> = (0..=u8::MAX).map(Some).collect();
        let last_jump = format!("{} goto", self.levels[count - 1]);
        let is_unguarded = String::from_utf8_lossy(&before.batch.plain_bytes())
            .to_lowercase()
            .lines()
            .find(|line| line.contains("errorlevel"))
            .is_some_and(|top| top.contains(&last_jump));
        let changes_something = !matches!(&edit, DoorEdit::Move(from, to) if from == to);
        if is_unguarded && changes_something {
            sources[usize::from(self.levels[count - 1]) + 1..].fill(None);
        }
        // G and Q may use up errorlevels, which fall into the doors below them.
        for pair in self.levels[..count].windows(2).filter(|_| changes_something) {
            sources[usize::from(pair[0]) + 1..usize::from(pair[1])].fill(None);
        }
        for (index, level) in self.levels.iter().enumerate().take(count + usize::from(new_level.is_some())) {
            sources[usize::from(*level)] = order.get(index).map(|old| self.levels[*old]);
        }
        let after = self.home().batch.to_bytes();
        Edited { edit, before: text.into_bytes(), after, sources, new_level }
    }
}

/// Each block says its name through SAY.BAT. The loop runs SPITFIRE once and then leaves.
fn batch_file(rng: &mut ChaCha8Rng, labels: &[String], levels: &[u8]) -> String {
    let mut text =
        "@ECHO OFF\n:LOOP\nECHO loop>>LOG.TXT\nIF EXIST RAN GOTO END\nECHO x>RAN\nCALL SPITFIRE\n".to_owned();
    let count = labels.len();
    let borrower = (count > 5 && rng.random_bool(0.3)).then(|| rng.random_range(1..count - 1));
    if rng.random_bool(0.7) {
        text += &format!("IF ERRORLEVEL {} GOTO END\n", levels[count - 1] + 1);
    }
    for index in (0..count).rev() {
        let (level, label) = (levels[index], &labels[if borrower == Some(index) { 0 } else { index }]);
        text += &match rng.random_range(0..6) {
            0 => format!("if errorlevel=={level} goto {}\n", label.to_lowercase()),
            1 => format!(":: next\n@IF ERRORLEVEL {level} GOTO :{label}\n"),
            _ => format!("IF ERRORLEVEL {level} GOTO {label}\n"),
        };
    }
    text += "IF ERRORLEVEL 23 GOTO EVENT_B\nIF ERRORLEVEL 22 GOTO EVENT_A\nGOTO END\n";
    let mut blocks: Vec<_> =
        (0..count).filter(|index| borrower != Some(*index)).map(|index| labels[index].as_str()).collect();
    if rng.random_bool(0.4) {
        blocks.shuffle(rng);
    }
    for (place, label) in blocks.iter().enumerate() {
        let later = blocks[place + 1..].choose(rng).unwrap_or(&"TIDY");
        text += &match rng.random_range(0..10) {
            0 => format!(":{label}\n"),
            1 => format!(":{label}\nCALL SAY falls{place}\n"),
            2 => format!("\n:{label}\nCALL SAY jumps{place}\nGOTO {later}\n"),
            3 => format!(
                ":{label}\nIF EXIST RAN GOTO {label}_2\nCALL SAY never{place}\nGOTO LOOP\n:{label}_2\nCALL SAY inner{place}\nGOTO LOOP\n"
            ),
            4 => format!("REM a game\n:{label}\nCALL SAY one{place}\nCALL SAY two{place}\nGOTO TIDY\n"),
            _ => format!("\n:{label}\nCALL SAY game{place}\nGOTO LOOP\n"),
        };
    }
    let borrowed = blocks.choose(rng).unwrap();
    text += &format!(":TIDY\nCALL SAY tidy\nGOTO LOOP\n:EVENT_A\nCALL SAY night\nGOTO {borrowed}\n");
    text += ":EVENT_B\nCALL SAY noon\nGOTO LOOP\n:END";
    text += ["", "\n", "\n\x1a"].choose(rng).unwrap();
    text.replace('\n', "\r\n")
}
