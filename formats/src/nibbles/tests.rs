use proptest::prelude::*;

use super::*;

fn cell(column: usize, row: usize) -> Cell {
    Cell::new(column, row).unwrap()
}

/// A walled level whose tenth row is `middle`.
fn rows(middle: &str) -> String {
    let side = "\tdc.l\t$80001\n";
    format!("\tdc.l\t$FFFFF\n{}\tdc.l\t{middle}\n{}\tdc.l\t$FFFFF\n", side.repeat(8), side.repeat(8))
}

fn file(middles: &[(&str, &str)]) -> String {
    let level = |(n, (name, middle)): (usize, &(&str, &str))| {
        format!("\n; Level {n}: {name}\nlevel{n}:\n{}", rows(middle))
    };
    format!("; Mazes\n{}\tend\n", (1..).zip(middles).map(level).collect::<String>())
}

fn check(before: &str, edit: impl FnOnce(&mut Levels) -> Result<(), crate::Invalid>, after: &str) {
    let mut levels = Levels::parse(before.as_bytes());
    edit(&mut levels).unwrap();
    assert_eq!(String::from_utf8(levels.to_bytes()).unwrap(), after);
}

const A: (&str, &str) = ("Ant", "$80003");
const B: (&str, &str) = ("Bee", "$80005 ; gap");

#[test]
fn painting_a_square_changes_one_number_in_its_own_base() {
    let mut maze = Maze::walled();
    maze.set_wall(cell(1, 9), true);
    for (old, new) in [
        ("%10000000000000000001", "%11000000000000000001"),
        ("$00080001 ; x", "$000C0001 ; x"),
        ("524289", "786433"),
    ] {
        assert_eq!(Levels::parse(rows(old).as_bytes()).maze(0), Some(Maze::walled()));
        check(&rows(old), |levels| levels.set_maze(0, &maze), &rows(new));
    }
}

#[test]
fn rows_may_share_a_line_follow_a_label_and_have_high_bits() {
    let text = format!("first: DC.L -1, {}$FFFFFFFF the floor, all wall\r\n", "$80001,".repeat(17));
    let levels = Levels::parse(text.as_bytes());
    assert_eq!((levels.len(), levels.problems()), (1, vec![]));
    assert!(Cell::all().all(|cell| levels.maze(0).unwrap().is_wall(cell) == Maze::walled().is_wall(cell)));
}

#[test]
fn levels_move_with_their_comments_while_labels_stay() {
    check(&file(&[A, B]), |levels| levels.move_level(1, 0), &file(&[B, A]));
    check(&file(&[A, B]), |levels| levels.remove(0), &file(&[B]));
    check(&file(&[A, B]), |levels| levels.duplicate(0), &file(&[A, A, B]));
    check(&file(&[A]), |levels| levels.push(&Maze::walled(), "New"), &file(&[A, ("New", "$80001")]));
    assert_eq!(Levels::parse(file(&[A, B]).as_bytes()).name(1).as_deref(), Some("Bee"));
}

#[test]
fn the_label_of_the_whole_table_stays_at_its_top() {
    let table = |first: &str, second: &str| format!("levels:{}\n{}", rows(first), rows(second));
    check(&table("1", "2"), |levels| levels.move_level(0, 1), &table("2", "1"));
    check(&format!("levels:{}", rows("1")), |levels| levels.duplicate(0), &table("1", "1"));
}

#[test]
fn a_level_with_a_row_missing_is_named_and_stops_reordering() {
    let mut levels = Levels::parse(file(&[A, B, A]).replace("\tdc.l\t$80005 ; gap\n", "").as_bytes());
    let problem = &levels.problems()[0];
    assert_eq!((problem.rule, problem.line), ("nibbles-row-count", Some(27)));
    assert!(levels.move_level(0, 1).is_err());
    assert_eq!(Levels::parse(rows("%102").as_bytes()).problems()[0].rule, "nibbles-row");
}

#[test]
fn each_fault_of_a_maze_is_found_once_and_mended_by_its_cells() {
    let corner = [cell(17, 17), cell(18, 16)];
    for (rule, flipped) in [
        ("nibbles-last-row", &[cell(4, 18)][..]),
        ("nibbles-start", &[cell(5, 3)]),
        ("nibbles-start", &[cell(6, 3)]),
        ("nibbles-walled-off", &corner),
    ] {
        let mut maze = Maze::walled();
        let flip = |maze: &mut Maze, cells: &[Cell]| {
            cells.iter().for_each(|cell| maze.set_wall(*cell, !maze.is_wall(*cell)))
        };
        flip(&mut maze, flipped);
        let faults = maze.faults();
        assert_eq!(faults.iter().map(|fault| fault.rule).collect::<Vec<_>>(), [rule]);
        flip(&mut maze, &faults[0].cells);
        assert_eq!(maze.faults(), []);
    }
}

#[test]
fn a_constant_changes_in_place_however_it_is_spelled() {
    for (old, new) in [
        ("lives2\tEQU\t5\t; five", "lives2\tEQU\t12\t; five"),
        ("LIVES2: equ $05", "LIVES2: equ $0C"),
        (" lives2=5", " lives2=12"),
        ("lives2 dc.w 5", "lives2 dc.w 12"),
    ] {
        let source = |line| format!("; lives2 equ 1\r\n\tmove.w #lives2,d0\r\n{line}\r\n\x1A");
        let mut constants = Constants::parse(source(old).as_bytes());
        assert_eq!(constants.get(Setting::Lives, Difficulty::Medium), Some(5), "{old}");
        assert!(constants.set(Setting::Lives, Difficulty::Medium, 0).is_err());
        constants.set(Setting::Lives, Difficulty::Medium, 12).unwrap();
        assert_eq!(constants.to_bytes(), source(new).as_bytes());
        assert_eq!(constants.problems().len(), 8);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_bytes_survive_reading_and_writing(bytes: Vec<u8>) {
        prop_assert_eq!(&Levels::parse(&bytes).to_bytes(), &bytes);
        prop_assert_eq!(Constants::parse(&bytes).to_bytes(), bytes);
    }

    #[test]
    fn a_copied_level_is_the_same_maze_among_any_other_lines(other in prop::collection::vec("(level[0-2]:?|; ?Level [0-2]|\teven|\\xFF|=|:| ){0,3}\n", 6)) {
        let text = [&other[..3].concat(), &rows("1"), &other[3..].concat(), &rows("2")].map(|part| crate::dos::cp437::encode(part).unwrap());
        let mut levels = Levels::parse(&text.concat());
        let mazes = [0, 0, 1].map(|level| levels.maze(level));
        levels.duplicate(0).unwrap();
        prop_assert_eq!([0, 1, 2].map(|level| levels.maze(level)), mazes);
    }
}

#[test]
fn a_level_is_renamed_in_its_comment_or_gets_one() {
    let rows = "\tdc.l\t0\r\n".repeat(Maze::ROWS);
    for (before, after) in [
        ("; Level 1: Old\r\n", "; Level 1: New\r\n"),
        (";-- level 1 - Old --\r\n", ";-- level 1 - New --\r\n"),
        ("; Level 1\r\n", "; Level 1: New\r\n"),
        ("; Level 1: \r\n", "; Level 1: New\r\n"),
        ("; A heading\r\n\r\n", "; A heading\r\n\r\n; Level 1: New\r\n"),
    ] {
        let mut levels = Levels::parse(format!("{before}{rows}").as_bytes());
        levels.rename(0, "New").unwrap();
        assert_eq!(levels.to_bytes(), format!("{after}{rows}").into_bytes());
        assert_eq!(levels.name(0).as_deref(), Some("New"));
    }
}
