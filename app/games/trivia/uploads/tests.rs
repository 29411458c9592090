use doorwright_formats::Category;
use doorwright_formats::trivia::questions::{Description, Field, Shape, Storage};

use super::word_list::WordList;
use super::*;
use crate::games::test_configs::trivia_config;

/// Category, question, answer, wrong answer and alias, each padded, then a byte of unknown meaning.
pub fn layout(question_width: usize) -> Layout {
    let roles = [Role::Category, Role::Question, Role::Answer, Role::Wrong, Role::Alias, Role::Unknown];
    let fields = roles.into_iter().zip([1, question_width, 8, 8, 4, 1]);
    let fields = fields.map(|(role, width)| Field::new(role, Storage::Padded, width));
    Layout::new(Description::new(Shape::Fixed, fields.collect())).unwrap()
}

fn records(lines: &[&str], width: usize) -> Vec<u8> {
    let record = |line: &&str| {
        let [category, text, answer, wrong] = line.split('|').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        format!("{category}{text:width$}{answer:8}{wrong:8}Kit ~")
    };
    lines.iter().map(record).collect::<String>().into_bytes()
}

/// A board whose only category is 1, whose uploads have room for 30 characters and its bank for `width`.
pub fn board(width: usize, bank: &[&str], uploads: &[&str]) -> Board {
    let mut config = trivia_config(&[]);
    config.set_category(Category::FIRST, "Space").unwrap();
    let board = Board::from_files(&[
        ("BSTRIV.CFG", config.to_bytes()),
        ("BSDATA.DAT", records(bank, width)),
        ("UPLOAD.DAT", records(uploads, 30)),
    ]);
    let confirm = board.change_settings("Confirmed", |settings| {
        let folder = settings.folder_mut(&BoardPath::root());
        (folder.questions_layout, folder.uploads_layout) = (Some(layout(width)), Some(layout(30)));
    });
    board.with(&confirm.unwrap()).unwrap()
}

fn queue(board: &Board) -> Queue<'_> {
    Queue::open(board, &BoardPath::root()).unwrap()
}

fn bytes(board: &Board, name: &str) -> Vec<u8> {
    board.bytes(&BoardPath::new(name)).unwrap().to_vec()
}

fn flag_names(board: &Board) -> Vec<String> {
    let queue = queue(board);
    let all = flags(board, &BoardPath::root(), Some(&queue.bank().unwrap()), &queue.file);
    let names = |flags: &[Flag]| flags.iter().map(Flag::name).collect::<Vec<_>>().join(" ");
    all.iter().map(|flags| names(flags)).collect()
}

const RED: &str = "1|Red planet?|Mars|Venus";
const RINGS: &str = "1|Ringed planet?|Saturn|Mars";
const HOT: &str = "1|Hottest planet of them all?|Venus|Mars";

#[test]
fn an_approved_upload_joins_the_bank_byte_for_byte() {
    let board = board(30, &[RED], &[RINGS, HOT]);
    let after = board.with(&queue(&board).approve(&ids(&queue(&board).file)[1..]).unwrap()).unwrap();
    assert_eq!(bytes(&after, "BSDATA.DAT"), records(&[RED, HOT], 30));
    assert_eq!(bytes(&after, "UPLOAD.DAT"), records(&[RINGS], 30));
}

#[test]
fn in_another_layout_an_upload_is_rewritten_with_its_alias_or_refused_but_never_cut() {
    let board = board(20, &[], &[RINGS, HOT]);
    let (queue, ids) = (queue(&board), ids(&queue(&board).file));
    assert_eq!(flag_names(&board), ["", "misfit"]);
    assert!(queue.approve(&ids).unwrap_err().to_string().contains("room for 20"));
    let after = board.with(&queue.approve(&ids[..1]).unwrap()).unwrap();
    assert_eq!(bytes(&after, "BSDATA.DAT"), b"1Ringed planet?      Saturn  Mars    Kit  ");
}

#[test]
fn each_fault_has_its_flag() {
    let uploads = [
        RINGS,
        "1|RED PLANET|mars|Io",
        "1|Red planet?|Io|Mars",
        "2|Moons of Mars?|2|3",
        "1|Coldest moon?||Io",
        RINGS,
    ];
    let board = board(30, &[RED], &uploads);
    assert_eq!(flag_names(&board), ["", "duplicate", "conflict", "category", "incomplete", "duplicate"]);
    assert!(
        queue(&board)
            .approve(&ids(&queue(&board).file)[4..5])
            .unwrap_err()
            .to_string()
            .contains("no right answer")
    );
}

#[test]
fn the_word_list_flags_whole_words_only() {
    let board = board(
        30,
        &[],
        &["1|Who is a Big-Lamer?|You|Me", "1|Which class is it?|M|G", "1|A donkey is?|ASS!|Mule"],
    );
    let board = board.with(&WordList::add(&board, "ass, big lamer, ASS")).unwrap();
    assert_eq!(flag_names(&board), ["language", "", "language"]);
    let board = board.with(&WordList::remove(&board, "ass")).unwrap();
    assert_eq!(bytes(&board, ".doorwright/words.txt"), b"big lamer\n");
}

#[track_caller]
fn check(bank: &[&str], cases: &[(&str, &str)]) {
    for (upload, expected) in cases {
        assert_eq!(flag_names(&board(30, bank, &[&format!("1|{upload}")])), [*expected], "{upload}");
    }
}

#[test]
fn what_callers_really_send_is_flagged_and_its_innocent_twin_is_not() {
    check(
        &["1|Who invented the phone?|A. Bell|Morse", "1|Who wrote Emma?|Austen|Eliot"],
        &[
            ("The telephone's inventor was?|Bell|Edison", "similar"),
            ("Who wrote Persuasion?|Austen|Eliot", ""),
            ("WHO FOUND PLUTO?|TOMBAUGH|LOWELL", "capitals"),
            ("who found pluto?|tombaugh|lowell", "no-capitals"),
            ("Who dicsovered Pluto?|Tombaugh|Lowell", "typo"),
            ("sdfsdf lkjh|a|b", "junk"),
            ("testing 1 2 3|a|b", "junk"),
            ("Who is t~{{ NO CARRIER|a|b", "junk"),
            ("What does NO CARRIER mean?|Hang-up|Ring", ""),
            ("Call Zed's Lair at 555-0100|OK|Sure", "advert"),
            ("Who sang 867-5309?|Tutone|Toto", ""),
            ("Moons of Mars?|Two|2", "choices-alike"),
            ("Which came first?|C|C++", ""),
            ("Who built the Eiffel Tower?|G Eiffel|Nouvel", "given-away"),
            ("Dwarfs in The Seven Dwarfs?|7|5", "given-away"),
            ("What is 12 x 1?|12|1", ""),
            ("___ Runner|Blade|Road", ""),
            ("Best warez? (212) 555 0100|OK|Sure", "advert"),
            ("Modem for sale, cheap, $80|OK|Sure", "advert"),
            ("Who is a big a$$?|Bob|Ann", "insult"),
            ("Is Io or Titan larger?|Titan|Io", ""),
            ("Is the sysop a loser?|Yes|No", "insult"),
            ("Who wrote The Idiot?|Fyodor|Leo", ""),
            ("What is this sh1tty game?|Bad|Worse", "language"),
            ("Who is the f.u.c.k.e.r?|Him|Her", "language"),
            ("What the f***ing is it?|Him|Her", "language"),
            ("Where is Scunthorpe?|England|Wales", ""),
            ("Who are the Shiites?|Muslims|Jains", ""),
        ],
    );
}

#[test]
fn a_flag_or_a_starter_word_can_be_switched_off() {
    let board = board(30, &[], &["1|WHO SAID TWAT FIRST?|POET|KING"]);
    assert_eq!(flag_names(&board), ["language capitals"]);
    let board = board.with(&switch(&board, &[], &["capitals"]).unwrap()).unwrap();
    assert_eq!(flag_names(&board), ["language"]);
    assert_eq!(flag_names(&board.with(&WordList::allow(&board, "twat").unwrap()).unwrap()), [""]);
}

#[test]
fn capitals_are_no_fault_in_a_bank_that_is_written_so() {
    check(&["1|WHICH PLANET IS RED?|MARS|IO"], &[("WHO FOUND PLUTO?|TOMBAUGH|LOWELL", "")]);
}

#[test]
fn a_question_that_was_rejected_is_flagged_unless_it_was_only_a_second_copy() {
    let twice = board(30, &[], &[RED, RED]);
    let reject_last = |board: &Board| {
        let last = ids(&queue(board).file).pop().unwrap();
        board.with(&queue(board).reject(&[last]).unwrap()).unwrap()
    };
    let once = reject_last(&twice);
    assert_eq!(flag_names(&once), [""]);
    let sent_again = Change::default().write(&BoardPath::new("UPLOAD.DAT"), records(&[RED], 30));
    assert_eq!(flag_names(&reject_last(&once).with(&sent_again).unwrap()), ["rejected-before"]);
}

#[test]
fn a_rejected_upload_comes_back_with_its_own_bytes() {
    let (board, root) = (board(30, &[], &[RED, RINGS]), BoardPath::root());
    let board = board.with(&queue(&board).reject(&ids(&queue(&board).file)[..1]).unwrap()).unwrap();
    assert_eq!(bytes(&board, "UPLOAD.DAT"), records(&[RINGS], 30));
    let [filed] = &rejected::list(&board, &root)[..] else { panic!() };
    assert!(rejected::list(&board, &BoardPath::new("OTHER")).is_empty());
    let board = board.with(&rejected::bring_back(&board, &root, filed).unwrap()).unwrap();
    assert_eq!(bytes(&board, "UPLOAD.DAT"), records(&[RINGS, RED], 30));
    assert!(rejected::bring_back(&board, &root, filed).is_err());
}

#[test]
fn a_decision_follows_the_upload_and_not_its_place() {
    let chosen = ids(&queue(&board(30, &[], &[RED, RINGS])).file).remove(1);
    let later = board(30, &[], &[RINGS, HOT, RINGS]);
    let after = later.with(&queue(&later).approve(std::slice::from_ref(&chosen)).unwrap()).unwrap();
    assert_eq!(bytes(&after, "UPLOAD.DAT"), records(&[HOT, RINGS], 30));
    assert!(queue(&board(30, &[], &[RED, HOT])).reject(&[chosen]).is_err());
}

#[test]
fn an_edit_touches_only_its_own_field() {
    let board = board(30, &[], &[RED, RINGS]);
    let queue = queue(&board);
    let edited = Question { text: "Rusty planet?".to_owned(), ..queue.file.question(0).unwrap() };
    let after = board.with(&queue.edit(&ids(&queue.file)[0], &edited).unwrap()).unwrap();
    assert_eq!(bytes(&after, "UPLOAD.DAT"), records(&["1|Rusty planet?|Mars|Venus", RINGS], 30));
}

#[test]
fn approving_into_a_category_with_no_name_warns() {
    let board = board(30, &[], &["1|Who is first?|Ann|Bob", "5|Who is last?|Zed|Yan"]);
    let warnings =
        |at: usize| queue(&board).approve(&ids(&queue(&board).file)[at..=at]).unwrap().warnings().join(" ");
    assert_eq!(warnings(0), "");
    assert!(warnings(1).starts_with("Category 5 has no name"));
}
