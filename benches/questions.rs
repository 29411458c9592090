//! Importing, opening, searching and drawing a bank of 10,000 questions and of 100,000.
//!
//! Run with `cargo bench --bench questions`, and add `import` for that part alone. Times are medians, with the file in the system's cache.

#![allow(clippy::unwrap_used, unsafe_code)]

mod rig;
mod timing;

use std::alloc::{GlobalAlloc, System};
use std::hint::black_box;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

use doorwright::board::disk::OpenedBoard;
use doorwright::board::{Board, BoardPath};
use doorwright::games::trivia::import::{Choices, Plan};
use doorwright::games::trivia::questions;
use doorwright::games::trivia::questions::search::{Column, SearchIndex};
use doorwright_formats::trivia::banks::{Bank, Encoding};
use doorwright_formats::trivia::questions::{
    Description, Field, Layout, QuestionFile, Role, Shape, Storage, find_layouts,
};
use doorwright_formats::{Category, Question};
use egui::{Key, Modifiers};
use rand::prelude::*;
use timing::median_of;

const QUERY: &str = "the river king";

struct Counting;

/// Off while anything is timed, since threads would queue for the counters.
static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static LIVE: AtomicIsize = AtomicIsize::new(0);
static PEAK: AtomicIsize = AtomicIsize::new(0);

fn count_bytes(change: isize) {
    if IS_COUNTING.load(Relaxed) {
        PEAK.fetch_max(LIVE.fetch_add(change, Relaxed) + change, Relaxed);
    }
}

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: std::alloc::Layout) -> *mut u8 {
        count_bytes(layout.size().cast_signed());
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: std::alloc::Layout) {
        count_bytes(-layout.size().cast_signed());
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn main() {
    importing();
    if std::env::args().any(|argument| argument == "import") {
        return;
    }
    for shape in [Shape::Fixed, Shape::Lines, Shape::Quoted] {
        for count in [10_000, 100_000] {
            let (folder, layout) = (tempfile::tempdir().unwrap(), layout(shape));
            let bytes = bank(&layout, count);
            std::fs::write(folder.path().join("BSDATA.DAT"), &bytes).unwrap();
            let mut opened = OpenedBoard::open(folder.path()).unwrap();
            let confirmed = questions::confirm(&opened.board, &BoardPath::root(), &layout, None).unwrap();
            opened.apply(&confirmed).unwrap();
            opened.save().unwrap();
            drop(opened);
            println!("{shape:?}, {count} questions, {} bytes", bytes.len());
            opening(folder.path(), &layout, bytes.len());
            searching(&QuestionFile::parse(&bytes, &layout));
            let finding = median_of(3, || assert!(find_layouts(&bytes, &[], &[]).bank.is_ok()));
            println!("  find the layout  {finding:.2?}");
            drawing(folder.path());
        }
    }
}

/// Questions that differ in a number or a few words give the search for repeats the most to compare.
fn importing() {
    let made_up = |number: usize| {
        format!(
            "{}a{}o{}",
            ["b", "d", "k", "l", "m", "r", "t"][number % 7],
            ["n", "s", "v", "z", "p"][number / 7 % 5],
            ["n", "s", "x", "r", "l", "m", "t"][number / 35 % 7]
        )
    };
    let common: Vec<_> =
        include_str!("../app/games/trivia/tidy/common-words.txt").split_whitespace().collect();
    let of_common_words = |n: usize, vocabulary: &[&str]| {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(n as u64);
        format!("Which {}?,{}", words(vocabulary, 5..=11, &mut random), words(vocabulary, 1..=2, &mut random))
    };
    let few: Vec<_> = common.iter().copied().step_by(common.len() / 200).collect();
    let rows: [(&str, &dyn Fn(usize) -> String); 5] = [
        ("as random common words", &|n| of_common_words(n, &common)),
        ("as random words of only 200", &|n| of_common_words(n, &few)),
        ("by a number", &|n| format!("What is the code of item {n} in the catalogue?,Code {n}")),
        ("by a number, one answer", &|n| format!("What is the code of item {n} in the catalogue?,Seven")),
        ("by words", &|n| {
            format!(
                "Who met {} and {} in {}?,Guest {n}",
                made_up(n),
                made_up(n / 245),
                made_up(n * 31 + n / 60_025)
            )
        }),
    ];
    let (root, board) = (BoardPath::root(), Board::from_files(&[("BSDATA.DAT", b"")]));
    let board = board.with(&questions::confirm(&board, &root, &layout(Shape::Fixed), None).unwrap()).unwrap();
    for (kind, row) in rows {
        let [tenth, all] = [10_000, 100_000].map(|count| {
            let rows: String = (0..count).map(|n| format!("1,{},One,Two,Three\n", row(n))).collect();
            let file = format!("category,question,answer,wrong 1,wrong 2,wrong 3\n{rows}");
            median_of(3, || {
                let source = Bank::parse(file.as_bytes(), Encoding::default()).unwrap();
                let choices = Choices::by_name(&source, &Default::default());
                let plan = Plan::new(&board, &root, &source, &choices, &|_, _| true).unwrap();
                plan.change(&board, &root).unwrap()
            })
        });
        let ratio = all.div_duration_f64(tenth);
        println!(
            "import 100,000 that differ {kind}: {all:.2?} (target: 3 s), {ratio:.1} times 10,000 (target: 12)"
        );
    }
}

fn opening(folder: &Path, layout: &Layout, size: usize) {
    let (path, read) = (BoardPath::new("BSDATA.DAT"), || std::fs::read(folder.join("BSDATA.DAT")).unwrap());
    let reading = median_of(51, read);
    let bank = median_of(51, || {
        let bytes = read();
        let file = QuestionFile::parse(&bytes, layout);
        file.check_fit().unwrap();
        black_box(file.question(0));
    });
    let board = median_of(51, || {
        let opened = OpenedBoard::open(folder).unwrap();
        black_box(questions::writable(&opened.board, &path).unwrap().question(0));
    });
    let [bank_ratio, board_ratio] = [bank, board].map(|time| time.div_duration_f64(reading));
    println!("  open             {bank:.2?}, {bank_ratio:.1} times reading it ({reading:.2?}; target: 10)");
    println!("  open its board   {board:.2?}, {board_ratio:.1} times");
    LIVE.store(0, Relaxed);
    PEAK.store(0, Relaxed);
    IS_COUNTING.store(true, Relaxed);
    let opened = OpenedBoard::open(folder).unwrap();
    black_box(SearchIndex::new(&questions::writable(&opened.board, &path).unwrap(), Column::Number));
    IS_COUNTING.store(false, Relaxed);
    let ratio = PEAK.load(Relaxed) as f64 / size as f64;
    println!("  peak memory      {ratio:.2} times its size, with the search index (target: 3)");
}

fn searching(file: &QuestionFile) {
    let building = median_of(3, || SearchIndex::new(file, Column::Number));
    let search_index = SearchIndex::new(file, Column::Question);
    let keystroke = |typed| median_of(9, || search_index.find(&QUERY[..typed], None));
    let slowest = (1..=QUERY.len()).map(keystroke).max().unwrap();
    println!(
        "  search           {slowest:.2?} for the slowest keystroke (target: 16 ms), after {building:.2?} in the background"
    );
}

/// Whole frames of the window, with its accessibility tree, while PgDn pages through the table.
fn drawing(folder: &Path) {
    let home = tempfile::tempdir().unwrap();
    let mut harness = rig::open_window(folder, home.path());
    harness.key_press_modifiers(Modifiers::COMMAND, Key::Num7);
    rig::settle(&mut harness);
    let frame = median_of(200, || {
        harness.input_mut().events.push(rig::key_down(Key::PageDown));
        harness.step();
    });
    let shown =
        |label| egui_kittest::kittest::Queryable::query_all_by_label_contains(&harness, label).count();
    assert!(shown("Question 1:") == 0 && shown("Question ") > 10, "the list was not paged");
    println!("  frame            {frame:.2?} while paging (target: 4 ms)");
}

fn layout(shape: Shape) -> Layout {
    let field = |role, width| Field::new(role, Storage::options(shape, role)[0], width);
    let fields = [(Role::Category, 2), (Role::Question, 70), (Role::Question, 70)]
        .into_iter()
        .chain([(Role::Choice, 30); 4])
        .chain([(Role::Right, 1), (Role::Alias, 20)]);
    Layout::new(Description::new(shape, fields.map(|(role, width)| field(role, width)).collect())).unwrap()
}

fn words(vocabulary: &[&str], number: std::ops::RangeInclusive<u32>, random: &mut impl Rng) -> String {
    (0..random.random_range(number))
        .map(|_| *vocabulary.choose(random).unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

fn bank(layout: &Layout, count: usize) -> Vec<u8> {
    let vocabulary: Vec<_> =
        "the of river king first tower modem island engine was largest bridge in a painter by"
            .split(' ')
            .collect();
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let record = |_| {
        let (category, right) = (Category::new(random.random_range(1..=16)), random.random_range(0..4));
        let text = format!("Which {}?", words(&vocabulary, 5..=15, &mut random));
        let choices = (0..4).map(|_| words(&vocabulary, 1..=3, &mut random)).collect();
        let question = Question { category, text, choices, right: Some(right), ..Question::default() };
        layout.encode(&question, None).unwrap()
    };
    (0..count).flat_map(record).collect()
}
