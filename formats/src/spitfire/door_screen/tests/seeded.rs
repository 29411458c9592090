//! Screens in generated styles go through generated edits. A terminal and a reader of the test's own judge them.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::dos::cp437;
use crate::spitfire::door_screen::DoorScreen;
use crate::spitfire::menu::{Letter, Menu};

const TITLES: &str = "Word Hunt,Darts,Guess A Number,Star Freight,Star Freight II,Moon: Base 9,Owl's Nest,The Maze,\
    Time Vault,Kelp Farm,Dice,Pirate Cove,Chess,Lucky 7,Tide Tables,Gull-Watch,Fog Horn,Bingo!,Reef Raiders,Yacht Race";
const LEVEL: u16 = 20;

/// A glyph and the number of its colour.
type Picture = Vec<Vec<(char, u8)>>;

#[derive(Debug)]
struct Style {
    key: (&'static str, &'static str),
    shape: Shape,
    columns: usize,
    across: bool,
    frame: (&'static str, &'static str),
    capitals: bool,
    double_spaced: bool,
    saved: Saved,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    Plain,
    KeyAfterDots,
    TitleAfterDots,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Saved {
    Ascii,
    Lines,
    TheDraw,
    Positioned,
}

const CELL: usize = 24;

impl Style {
    fn pick(random: &mut ChaCha8Rng) -> Self {
        let keys =
            [("<", ">"), ("[", "]"), ("(", ")"), ("", ")"), ("", " -"), ("", "."), ("[ ", " ]"), ("", " ")];
        let shape =
            *[Shape::Plain, Shape::Plain, Shape::KeyAfterDots, Shape::TitleAfterDots].choose(random).unwrap();
        Self {
            key: *keys[..if shape == Shape::Plain { 8 } else { 3 }].choose(random).unwrap(),
            shape,
            columns: random.random_range(1..=3),
            across: random.random(),
            frame: *[("", ""), ("║ ", "║"), ("| ", "|"), ("│ ", "│▒▒"), ("* ", "*")].choose(random).unwrap(),
            capitals: random.random(),
            double_spaced: random.random_ratio(1, 5),
            saved: *[Saved::Ascii, Saved::Lines, Saved::TheDraw, Saved::Positioned].choose(random).unwrap(),
        }
    }

    fn entry(&self, key: char, title: &str) -> Vec<(char, u8)> {
        let title = if self.capitals { title.to_uppercase() } else { title.to_owned() };
        let key = format!("{}{key}{}", self.key.0, self.key.1);
        let dots = ".".repeat(CELL.saturating_sub(key.len() + title.len() + 3));
        let parts = match self.shape {
            Shape::Plain => [(key, 3), (" ".to_owned(), 7), (title, 6)],
            Shape::KeyAfterDots => [(title, 6), (format!(" {dots}"), 4), (key, 3)],
            Shape::TitleAfterDots => [(key, 3), (format!("{dots} "), 4), (title, 6)],
        };
        let mut cells: Vec<_> = parts.iter().flat_map(|(text, colour)| self.ink(text, *colour)).collect();
        cells.resize(CELL, (' ', 7));
        cells
    }

    fn ink(&self, text: &str, colour: u8) -> Vec<(char, u8)> {
        text.chars()
            .map(|one| (one, if one == ' ' || self.saved == Saved::Ascii { 7 } else { colour }))
            .collect()
    }

    fn draw(&self, doors: &[(char, String)]) -> Picture {
        let framed = |mut inside: Vec<(char, u8)>| {
            inside.resize(CELL * self.columns, (' ', 7));
            [self.ink(self.frame.0, 5), inside, self.ink(self.frame.1, 5)].concat()
        };
        let rule = self.ink(&"=".repeat(CELL * self.columns + 3), 5);
        let mut picture = vec![self.ink(" Doors", 2), rule.clone()];
        let rows = doors.len().div_ceil(self.columns);
        for row in 0..rows {
            let places = (0..self.columns)
                .map(|column| if self.across { row * self.columns + column } else { column * rows + row });
            picture.push(framed(
                places
                    .filter_map(|place| doors.get(place))
                    .flat_map(|(key, title)| self.entry(*key, title))
                    .collect(),
            ));
            picture.extend(self.double_spaced.then(|| framed(Vec::new())));
        }
        picture.extend([framed(self.entry('Q', "Quit")), rule, self.ink("Try door B tonight.", 2)]);
        picture
    }

    fn save(&self, picture: &Picture) -> Vec<u8> {
        let (mut text, mut pen) = (String::new(), 7);
        let mut put = |text: &mut String, (glyph, colour): (char, u8)| {
            if glyph != ' ' && std::mem::replace(&mut pen, colour) != colour {
                *text += &format!("\x1B[3{colour}m");
            }
            text.push(glyph);
        };
        for (number, row) in picture.iter().enumerate() {
            let mut column = 0;
            for run in row.chunk_by(|one, next| (one.0 == ' ') == (next.0 == ' ')) {
                let is_gap = run[0].0 == ' ' && run.len() > 2;
                match self.saved {
                    Saved::TheDraw if is_gap => text += &format!("\x1B[{}C", run.len()),
                    Saved::Positioned if is_gap => {
                        text += &format!("\x1B[{};{}H", number + 1, column + run.len() + 1)
                    }
                    _ => run.iter().for_each(|cell| put(&mut text, *cell)),
                }
                column += run.len();
                if self.saved == Saved::TheDraw && (number + column) % 11 == 0 {
                    text += &if number % 2 == 0 {
                        "\x1B[s\r\n\x1B[u".to_owned()
                    } else {
                        format!("\r\n\x1B[A\x1B[{column}C")
                    };
                }
            }
            text += &if self.saved == Saved::Positioned {
                format!("\x1B[{};1H", number + 2)
            } else {
                "\r\n".to_owned()
            };
        }
        cp437::encode(&(text + "\x1Aafter the end")).unwrap()
    }

    /// Each letter with its title. Every entry must look exactly as the artist would have drawn it.
    fn read(&self, picture: &Picture, context: &str) -> Vec<(char, String)> {
        let (empty, mut found) = (self.draw(&[]), Vec::new());
        let (head, rest) = picture.split_at(2);
        let (body, foot) = rest.split_at(rest.len() - 3);
        assert_eq!(trimmed(&[head, foot].concat()), trimmed(&empty), "all but the doors is kept: {context}");
        for row in body {
            let (left, rest) = row.split_at(self.frame.0.chars().count());
            let (inside, right) = rest.split_at(CELL * self.columns);
            assert_eq!(
                trimmed(&vec![[left, right].concat()]),
                trimmed(&vec![self.ink(&[self.frame.0, self.frame.1].concat(), 5)]),
                "{context}"
            );
            for cells in inside.chunks(CELL).filter(|cells| cells.iter().any(|cell| cell.0 != ' ')) {
                let text: String = cells.iter().map(|cell| cell.0).collect();
                let length = self.key.0.len() + 1 + self.key.1.len();
                let (key, title) = match self.shape {
                    Shape::KeyAfterDots => (&text[CELL - 2 - length..], &text[..CELL - 2 - length]),
                    _ => text.split_at(length),
                };
                let (key, title) =
                    (key.chars().nth(self.key.0.len()).unwrap(), title.trim_matches([' ', '.']));
                assert_eq!(cells, self.entry(key, title), "{context}");
                found.push((key, title.to_uppercase()));
            }
        }
        found.sort();
        found
    }
}

fn trimmed(picture: &Picture) -> Picture {
    let length = |row: &[(char, u8)]| row.iter().rposition(|cell| cell.0 != ' ').map_or(0, |last| last + 1);
    picture.iter().map(|row| row[..length(row)].to_vec()).collect()
}

fn terminal(bytes: &[u8]) -> Picture {
    let text = cp437::decode(bytes);
    let mut rest = text.strip_suffix("\x1Aafter the end").unwrap().chars();
    let (mut picture, mut row, mut column, mut colour, mut saved) = (Picture::new(), 0, 0, 7, (0, 0));
    while let Some(one) = rest.next() {
        match one {
            '\r' => column = 0,
            '\n' => row += 1,
            '\x1B' => {
                let (digits, tail) =
                    rest.as_str()[1..].split_at(rest.as_str().find(char::is_alphabetic).unwrap() - 1);
                let numbers: Vec<usize> =
                    digits.split(';').map(|number| number.parse().unwrap_or(1)).collect();
                rest = tail.chars();
                match rest.next().unwrap() {
                    'm' => colour = numbers.last().unwrap().checked_sub(30).map_or(7, |colour| colour as u8),
                    'A' => row -= numbers[0],
                    'C' => column += numbers[0],
                    'D' => column -= numbers[0],
                    'H' => (row, column) = (numbers[0] - 1, numbers[1] - 1),
                    's' => saved = (row, column),
                    'u' => (row, column) = saved,
                    other => panic!("ESC[{other}"),
                }
            }
            glyph => {
                picture.resize(picture.len().max(row + 1), vec![(' ', 7); 80]);
                picture[row][column] = (glyph, if glyph == ' ' { 7 } else { colour });
                column += 1;
            }
        }
    }
    picture
}

fn listed(menu: &Menu) -> Vec<(char, String)> {
    let open = menu.doors().iter().filter(|door| door.access.unwrap().level().get() <= LEVEL);
    open.map(|door| (door.letter.to_char(), door.title.clone())).collect()
}

fn edit(menu: &mut Menu, unused: &mut Vec<&str>, random: &mut ChaCha8Rng) {
    let [one, other] =
        [(); 2].map(|()| Letter::from_index(random.random_range(0..menu.doors().len())).unwrap());
    let access = [">=10", ">=10", ">=50"].choose(random).unwrap().parse().unwrap();
    match random.random_range(0..5) {
        0 if listed(menu).len() > 4 => menu.remove(one),
        1 if listed(menu).len() > 4 => menu.set_access(one, access),
        2 => menu.set_title(one, unused.pop().unwrap()),
        3 => menu.add(unused.pop().unwrap(), access).map(drop),
        _ => menu.move_door(one, other),
    }
    .unwrap();
}

#[test]
fn every_style_follows_every_edit_and_still_looks_drawn_by_its_artist() {
    let fails = |&seed: &u64| std::panic::catch_unwind(|| edit_and_judge(seed)).is_err();
    assert_eq!((0..300).filter(fails).take(4).collect::<Vec<_>>(), [0; 0], "these seeds failed");
}

fn edit_and_judge(seed: u64) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let style = Style::pick(random);
    let mut unused: Vec<_> = TITLES.split(',').collect();
    unused.shuffle(random);
    let mut menu = Menu::default();
    for index in 0..random.random_range(6..=if style.double_spaced { 6 } else { 14 }) {
        menu.add(unused.pop().unwrap(), if index % 6 == 2 { ">=50" } else { ">=10" }.parse().unwrap())
            .unwrap();
    }
    let mut bytes = style.save(&style.draw(&listed(&menu)));
    for _ in 0..4 {
        let before = menu.clone();
        edit(&mut menu, &mut unused, random);
        let context = format!(
            "seed {seed}: {style:?} {:?}\n{}",
            listed(&menu),
            cp437::decode(&bytes).replace('\x1B', "§")
        );
        let read = |bytes: &[u8], menu| DoorScreen::read("DOOR20.CLR", bytes, menu).expect(&context);
        assert_eq!(read(&bytes, &before).mend().wrong, [""; 0], "{context}");
        bytes = read(&bytes, &before).follow(&menu).bytes.expect(&context);
        let expected: Vec<_> =
            listed(&menu).into_iter().map(|(key, title)| (key, title.to_uppercase())).collect();
        assert_eq!(style.read(&terminal(&bytes), &context), expected, "{context}");
    }
}

#[test]
fn damaged_screens_are_read_and_corrected_without_a_panic() {
    let menu = Menu::parse(TITLES.replace(',', ",10\r\n").as_bytes());
    let other = Menu::parse(b"Dice,10\r\nWord Hunt,10\r\nA Very Long Title Of A New Door,10\r\nDarts,10\r\n");
    let doors: Vec<_> =
        menu.doors().iter().take(7).map(|door| (door.letter.to_char(), door.title.clone())).collect();
    for seed in 0..400 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let style = Style::pick(random);
        let mut bytes = style.save(&style.draw(&doors));
        for _ in 0..random.random_range(1..12) {
            let at = random.random_range(0..bytes.len() - 8);
            let noise: [&[u8]; 9] =
                [b"", b" ", b"\r\n", b"\x1B[75C", b"\x1B[3A", b"\xB3", b"[C] Dice", b"\x0C", b" x "];
            bytes.splice(at..at + random.random_range(0..2), noise.choose(random).unwrap().iter().copied());
        }
        if let Some(screen) = DoorScreen::read("DOOR.CLR", &bytes, &menu) {
            for correction in [screen.mend(), screen.follow(&other)] {
                assert!(correction.bytes.is_ok() || !correction.wrong.is_empty());
            }
        }
    }
}
