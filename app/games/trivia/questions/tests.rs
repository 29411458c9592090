use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::questions::{Count, Description, Field, First, Layout, Role, Shape, Storage};

use super::repairs::{correct_count, set_cut_record_aside};
use super::search::{Column, SearchIndex};
use super::*;
use crate::doors::configs::DoorConfigs;
use crate::plain_text;

const BANK: &str = "3\r\n1,\"Who ran the cafe?\",\"Zoe\"\r\n2,\"What is a modem for?\",\"Calls\"\r\n1,\"Who ran first?\",\"Abe\"\r\n";

fn layout() -> Layout {
    let fields = [
        (Role::Category, Storage::Plain),
        (Role::Question, Storage::Quoted),
        (Role::Answer, Storage::Quoted),
    ];
    let mut description =
        Description::new(Shape::Quoted, fields.map(|(role, how)| Field::new(role, how, 40)).into());
    (description.header, description.count) = (1, Some(Count::new(Storage::Plain, 5)));
    Layout::new(description).unwrap()
}

fn path() -> BoardPath {
    BoardPath::new("T/BSDATA.DAT")
}

fn confirmed(bank: &str) -> Board {
    let board = Board::from_files(&[("T/BSDATA.DAT", bank)]);
    board.with(&confirm(&board, &path().parent(), &layout(), None).unwrap()).unwrap()
}

fn category(number: u8) -> Category {
    Category::new(number).unwrap()
}

#[track_caller]
fn check(before: &str, action: impl FnOnce(&Board) -> Result<Change, Refusal>, after: &str) -> Change {
    let board = confirmed(before);
    let change = action(&board).unwrap();
    assert_eq!(cp437::decode(board.with(&change).unwrap().read(&path()).unwrap()), after);
    change
}

#[test]
fn a_file_is_read_only_until_its_layout_is_confirmed() {
    let board = Board::from_files(&[("T/BSDATA.DAT", BANK)]);
    assert_eq!(readable(&board, &path()).unwrap().len(), 3);
    assert!(delete(&board, &path(), &[0].into()).unwrap_err().to_string().contains("not confirmed"));
}

#[test]
fn a_file_that_stops_fitting_is_read_only_and_cannot_be_confirmed() {
    let board = confirmed(BANK);
    let board =
        board.with(&Change::default().write(&path(), b"1\r\nsomething\r\nelse\r\n".to_vec())).unwrap();
    assert!(matches!(layout_status(&board, &path()), LayoutStatus::Misfit(_)));
    assert!(delete(&board, &path(), &[0].into()).unwrap_err().to_string().contains("no longer fits"));
    assert!(confirm(&board, &path().parent(), &layout(), None).is_err());
}

#[test]
fn moving_a_category_touches_nothing_else_not_even_a_wrong_count() {
    let before = BANK.replacen('3', "9", 1);
    let after = before.replace("\n1,", "\n12,");
    let change = check(&before, |board| move_category(board, &path(), category(1), category(12)), &after);
    assert_eq!((change.description(), change.warnings().len()), ("Moved 2 questions to category 12", 0));
    drop(check(&before, |board| correct_count(board, &path()), BANK));
}

#[test]
fn deleting_warns_only_when_later_questions_move() {
    let after = "1\r\n2,\"What is a modem for?\",\"Calls\"\r\n";
    assert_eq!(
        check(BANK, |board| delete_category(board, &path(), category(1)), after).warnings(),
        [POSITIONS_SHIFT]
    );
    assert!(delete(&confirmed(BANK), &path(), &[1, 2].into()).unwrap().warnings().is_empty());
    assert!(delete(&confirmed(BANK), &path(), &[3].into()).is_err());
}

#[test]
fn a_new_question_goes_before_a_cut_record_which_can_be_set_aside() {
    let cut = format!("{BANK}2,\"Cu");
    let question = readable(&confirmed(BANK), &path()).unwrap().question(2).unwrap();
    let longer = format!("{}1,\"Who ran first?\",\"Abe\"\r\n2,\"Cu", BANK.replacen('3', "4", 1));
    drop(check(&cut, |board| add(board, &path(), &question), &longer));
    let change = check(&cut, |board| set_cut_record_aside(board, &path()), BANK);
    let (_, kept) = change.files().find(|(file, _)| file.name() == "cut-records.jsonl").unwrap();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(kept.unwrap()).unwrap()["record"], "2,\"Cu");
}

#[test]
fn a_search_wants_every_word_whatever_its_case_or_accents() {
    let file = QuestionFile::parse(BANK.as_bytes(), &layout());
    let by_answer = SearchIndex::new(&file, Column::Answer);
    assert_eq!(by_answer.find("", None), [2, 1, 0]);
    assert_eq!(by_answer.find("RAN who", None), [2, 0]);
    assert_eq!(by_answer.find("café zoë", None), [0]);
    assert_eq!(by_answer.find("w", Some(category(2))), [1]);
    assert_eq!((by_answer.find("#2", None), by_answer.find("#4", None)), (vec![1], vec![]));
}

/// Two nodes, and a bank that stores its categories by name.
fn board_with_named_categories() -> Board {
    let settings = "C:\\SF\\\r\nDOOR.SYS\r\nN\r\n0\r\n3\r\n10\r\nSysop\r\nBBS\r\nA.ANS\r\nA.ASC\r\n";
    let config = format!("{settings}Art\r\nMaps\r\n{}", "\r\n".repeat(14));
    let bank = "Maps\r\nWhere is Lima?\r\nPeru\r\nChile\r\nArt\r\nWho drew it?\r\nAbe\r\nZoe\r\n";
    let files = [("T/BSDATA.DAT", bank), ("T/BSTRIV1.CFG", &config), ("T/BSTRIV2.CFG", &config)];
    let mut fields = [Role::Category, Role::Question, Role::Answer, Role::Wrong]
        .map(|role| Field::new(role, Storage::Plain, 40));
    fields[0].first = First::Name;
    let layout = Layout::new(Description::new(Shape::Lines, fields.into())).unwrap();
    let (board, layout) =
        (Board::from_files(&files), layout.with_category_names(&["Art", "Maps"].map(String::from)));
    board.with(&confirm(&board, &path().parent(), &layout, None).unwrap()).unwrap()
}

#[test]
fn questions_follow_their_category_however_it_is_renamed() {
    let board = board_with_named_categories();
    let configs = ["T/BSTRIV1.CFG", "T/BSTRIV2.CFG"].map(BoardPath::new);
    let text = plain_text::text(&configs[0], board.read(&configs[0]).unwrap());
    let typed = |config: usize, names| {
        plain_text::set_text(&board, &configs[config], &text.replace("Art\nMaps", names))
    };
    let door = DoorConfigs::all(&board).remove(0);
    let file = &door.files[0];
    let setting = file.described().settings.iter().find(|setting| setting.name == "category-2").unwrap();

    let in_every_node = door.set_in_every_node(&board, file, setting, "Lands");
    for change in [typed(0, "Art\nLands"), typed(1, "Art\nLands"), in_every_node] {
        let renamed = board.with(&change.unwrap()).unwrap();
        assert!(renamed.read(&path()).unwrap().starts_with(b"Lands\r\n"));
        assert_eq!(readable(&renamed, &path()).unwrap().category(0), Some(category(2)));
        assert_eq!(renamed.bytes(&configs[0]), renamed.bytes(&configs[1]));
    }
    assert_eq!(typed(0, "Maps\nArt").unwrap().files().count(), 1);
    assert!(typed(0, "Art\n").unwrap_err().to_string().contains("Move or delete"));
}

#[test]
fn replacing_leaves_no_choice_blank_or_offered_twice() {
    let board = board_with_named_categories();
    let misfits = |to| bulk::BulkEdit::replace(&board, &path(), None, ("Chile", to)).unwrap().misfits();
    assert_eq!(["Peru", "", "Cuba"].map(misfits), [1, 1, 0]);
}
