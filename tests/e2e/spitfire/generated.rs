//! Whole generated boards, with mailers, shared batch files and screens, judged by [`shell`](super::shell).

use doorwright::board::{Board, BoardPath, Change};
use doorwright::software::spitfire::{self, SpitfireNode};
use doorwright::software::{DoorEdit, NewDoor, Scope};
use doorwright_formats::spitfire::menu::Letter;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::shell::{self, Files};

const LETTERS: &[u8] = b"ABCDEFHIJKLMNOPRSTUVWXYZ";
const GAMES: [&str; 24] = [
    "Amber", "Basalt", "Cobalt", "Dolomite", "Emerald", "Flint", "Garnet", "Halite", "Iolite", "Jasper",
    "Kyanite", "Lapis", "Marble", "Nickel", "Onyx", "Pumice", "Ruby", "Slate", "Topaz", "Umber", "Verdite",
    "Willow", "Xenon", "Zircon",
];

struct Door {
    title: String,
    /// Its folder and program.
    program: String,
}

struct Generated {
    rng: ChaCha8Rng,
    files: Files,
    doors: Vec<Door>,
    unused: Vec<&'static str>,
    first_level: u8,
    /// How the board writes its node in SF.BAT.
    node: &'static str,
    /// Each node's home.
    homes: [&'static str; 2],
}

impl Generated {
    fn new(seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut unused = GAMES.to_vec();
        unused.shuffle(&mut rng);
        let games = unused.split_off(GAMES.len() - rng.random_range(6..=14));
        let doors = games
            .iter()
            .map(|game| Door { title: format!("{game} Quest"), program: game.to_uppercase() })
            .collect();
        let node = *["%NODE%", "%1", "%TASK%"].choose(&mut rng).unwrap();
        let homes = if rng.random_bool(0.3) { [r"\SF1", r"\SF2"] } else { [r"\SF"; 2] };
        let first_level = *[3, 40, 101].choose(&mut rng).unwrap();
        let mut board = Self { rng, files: Files::new(), doors, unused, first_level, node, homes };
        let (batch, screen) = (board.batch(), board.screen());
        board.files.insert(r"\SF\SF.BAT".to_owned(), batch);
        for (home, number) in homes.into_iter().zip(1..) {
            board
                .files
                .insert(format!(r"\NODE{number}.BAT"), format!("CD\\SF\nSET TASK={number}\nSF {number}\n"));
            board.files.insert(format!(r"{home}\DISPLAY\SFDOOR.CLR"), screen.clone());
        }
        board.write_menus();
        board.files.values_mut().for_each(|text| *text = text.replace("\r\n", "\n").replace('\n', "\r\n"));
        board
    }

    fn batch(&mut self) -> String {
        let (node, first, count) = (self.node, usize::from(self.first_level), self.doors.len());
        let home = if self.homes[0] == self.homes[1] { r"CD\SF".to_owned() } else { format!(r"CD\SF{node}") };
        let [has_mailer, has_headings, has_guard] = [0.6, 0.6, 0.4].map(|odds| self.rng.random_bool(odds));
        let mut text = format!("@ECHO OFF\n{}", if node == "%NODE%" { "SET NODE=%1\n" } else { "" });
        if has_mailer {
            text += &format!(
                "IF NOT {node}==1 GOTO LOOP\n:MAIL\nCD\\FD\nMAILER\nIF ERRORLEVEL 100 GOTO CALLER\nGOTO MAIL\n"
            );
            text += &format!(":CALLER\n{home}\nSPITFIRE 38400\nGOTO LADDER\n");
        }
        text += &format!(":BACK\nC:\n:LOOP\n{home}\nSPITFIRE\n:LADDER\nIF ERRORLEVEL 200 GOTO END\n");
        text += &format!(
            "IF ERRORLEVEL 190 GOTO {}\nIF ERRORLEVEL 180 GOTO EVENT_A\n",
            if has_mailer { "MAIL" } else { "LOOP" }
        );
        if has_guard {
            text += &format!("IF ERRORLEVEL {} GOTO LOOP\n", first + count);
        }
        let for_its_game = self.rng.random_range(0..count);
        let label = |index: usize| match index == for_its_game {
            true => self.doors[index].program.clone(),
            false => format!("DOOR_{}", char::from(LETTERS[index])),
        };
        text.extend(
            (0..count).rev().map(|index| format!("IF ERRORLEVEL {} GOTO {}\n", first + index, label(index))),
        );
        text += "GOTO END\n";
        let mut order: Vec<_> = (0..count).collect();
        order.shuffle(&mut self.rng);
        for index in order {
            let Door { title, program } = &self.doors[index];
            let heading = if has_headings { format!("REM --- {title} ---\n") } else { String::new() };
            let is_called = self.rng.random_bool(0.3);
            let command = if is_called { format!("CALL GO {node}") } else { format!("{program} {node}") };
            self.files.insert(format!(r"\DOORS\{program}\GO.BAT"), format!("{program} %1\n"));
            let back = ["BACK", "BACK", "LOOP"].choose(&mut self.rng).unwrap();
            text += &format!("\n{heading}:{}\nCD\\DOORS\\{program}\n{command}\nGOTO {back}\n", label(index));
        }
        text + &format!(
            "\n:EVENT_A\nCD\\UTIL\nPACK\nGOTO {}\n:END\n",
            if has_mailer { "MAIL" } else { "LOOP" }
        )
    }

    fn screen(&mut self) -> String {
        let key = *["<#> ", "[#] ", "(#) ", "#) ", "# - ", "\x1b[1;33m[#]\x1b[0;36m "]
            .choose(&mut self.rng)
            .unwrap();
        let (columns, side) = (self.rng.random_range(1..=2), *["", "|"].choose(&mut self.rng).unwrap());
        let rows = self.doors.len().div_ceil(columns);
        let shown = if key.contains('\x1b') { 4 } else { key.len() };
        let cell = |index: usize| match self.doors.get(index) {
            Some(door) => {
                format!("{}{:24}", key.replace('#', &char::from(LETTERS[index]).to_string()), door.title)
            }
            None => " ".repeat(shown + 24),
        };
        let row = |row: usize| {
            format!(
                "{side} {}{side}\n",
                (0..columns).map(|column| cell(column * rows + row)).collect::<String>()
            )
        };
        let rule = format!("{}\n", "-".repeat(columns * (shown + 24) + 3));
        format!("    Online games\n{rule}{}{rule}", (0..rows).map(row).collect::<String>())
    }

    fn write_menus(&mut self) {
        let menu: String = self.doors.iter().map(|door| format!("{},SEC>=10\r\n", door.title)).collect();
        self.files.extend(self.homes.map(|home| (format!(r"{home}\SFDOOR.MNU"), menu.clone())));
    }

    fn board(&self) -> Board {
        let files: Vec<_> =
            self.files.iter().map(|(path, text)| (path[1..].replace('\\', "/"), text)).collect();
        Board::from_files(&files.iter().map(|(path, text)| (path.as_str(), text)).collect::<Vec<_>>())
    }

    fn save(&mut self, change: &Change) {
        for (path, bytes) in change.files() {
            let text = String::from_utf8(bytes.unwrap().to_vec()).unwrap();
            self.files.insert(format!(r"\{}", path.to_string().replace('/', "\\")), text);
        }
    }

    /// Makes an edit, in Doorwright or in another editor, and says whether it touched the ladder.
    fn edit(&mut self) -> (String, bool) {
        let (home, count) = (BoardPath::new(&self.homes[0][1..]), self.doors.len());
        let [one, other] = [(); 2].map(|()| self.rng.random_range(0..count));
        let [letter, to] = [one, other].map(|index| Letter::from_index(index).unwrap());
        let game = self.unused.pop().unwrap();
        let (title, program) = (format!("{game} Quest"), game.to_uppercase());
        let (edit, is_by_hand) = match self.rng.random_range(0..6) {
            0 => (DoorEdit::Title(letter.into(), title.clone()), false),
            1 => {
                self.files.insert(format!(r"\DOORS\{program}\GO.BAT"), format!("{program} %1\r\n"));
                let commands = vec![format!(r"CD\DOORS\{program}"), format!("GO {}", self.node)];
                (DoorEdit::Add(NewDoor::new(&title, "10".into(), commands)), false)
            }
            2 | 3 if count > 5 => {
                (DoorEdit::Remove(letter.into()), one + 1 < count && self.rng.random_bool(0.5))
            }
            _ => (DoorEdit::Move(letter.into(), to.into()), self.rng.random_bool(0.3)),
        };
        match &edit {
            DoorEdit::Title(..) => self.doors[one].title = title,
            DoorEdit::Add(_) => self.doors.push(Door { title, program }),
            DoorEdit::Remove(_) => drop(self.doors.remove(one)),
            _ => {
                let door = self.doors.remove(one);
                self.doors.insert(other, door);
            }
        }
        let scope = Scope { all_nodes: true, ..Scope::default() };
        let change = if is_by_hand {
            self.write_menus();
            spitfire::realign(&self.board(), &home, scope)
        } else {
            spitfire::edit(&self.board(), &home, &edit, scope)
        };
        self.save(&change.unwrap_or_else(|declined| {
            panic!("{edit:?}: {}\n{}", declined.reason, self.files[r"\SF\SF.BAT"])
        }));
        (
            format!("{edit:?}, by hand: {is_by_hand}"),
            !matches!(edit, DoorEdit::Title(..)) && edit != DoorEdit::Move(letter.into(), letter.into()),
        )
    }

    fn run(&self, node: usize, errorlevel: u8) -> Vec<String> {
        shell::run(&self.files, &format!(r"\NODE{node}.BAT"), errorlevel)
    }
}

#[test]
fn on_generated_boards_every_letter_runs_its_door_on_both_nodes_and_the_screens_say_so() {
    for seed in 0..24 {
        let mut board = Generated::new(seed);
        let others = |board: &Generated| {
            [1, 2].map(|node| [0, 180, 185, 190, 200, 255].map(|level| board.run(node, level)))
        };
        let (others_before, mut is_guarded) = (others(&board), false);
        for _ in 0..4 {
            let (edit, touched_ladder) = board.edit();
            is_guarded |= touched_ladder;
            let case = format!("seed {seed}, {edit}\n{}", board.files[r"\SF\SF.BAT"]);
            assert_eq!(others(&board), others_before, "{case}");
            for (home, node) in board.homes.into_iter().zip(1..) {
                let (back, screen) =
                    (format!("{home}>SPITFIRE"), &board.files[&format!(r"{home}\DISPLAY\SFDOOR.CLR")]);
                let menu = &board.files[&format!(r"{home}\SFDOOR.MNU")];
                let titles = menu.lines().filter_map(|line| line.split(',').next());
                assert!(titles.eq(board.doors.iter().map(|door| &door.title)), "{case}");
                for ((Door { title, program }, letter), level) in
                    board.doors.iter().zip(LETTERS).zip(board.first_level..)
                {
                    let ran = format!(r"\DOORS\{program}>{program} {node}");
                    assert_eq!(board.run(node, level), [ran, back.clone()], "{case}");
                    let shown = shell::letter_on_screen(screen, title);
                    assert_eq!(shown, Some(char::from(*letter)), "{title}: {case}\n{screen}");
                }
                assert_eq!(screen.matches(" Quest").count(), board.doors.len(), "{case}\n{screen}");
                let first_free = board.first_level + board.doors.len() as u8;
                for level in [first_free, first_free + 1, 179].into_iter().filter(|_| is_guarded) {
                    assert_eq!(board.run(node, level), std::slice::from_ref(&back), "{level}: {case}");
                }
            }
        }
        let opened = board.board();
        let nodes = SpitfireNode::all(&opened);
        assert_eq!(nodes.iter().map(|own| own.node.number).collect::<Vec<_>>(), [1, 2], "seed {seed}");
        assert_eq!(spitfire::crossed(&opened, &nodes[1]), [], "seed {seed}");
    }
}
