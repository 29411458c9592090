//! Undo, merging with outside edits, and finding things, on boards in memory.

mod clashes;

use std::sync::Arc;

use doorwright_formats::trivia::questions::{Description, Field, Layout, Role, Shape, Storage};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::diff::FileDiff;
use super::*;

/// Records of eight bytes: a category, five of question and two of answer.
pub(super) fn with_tiny_layout(board: &Board, folder: &str) -> Change {
    let fields = [(Role::Category, 1), (Role::Question, 5), (Role::Answer, 2)];
    let fields = fields.map(|(role, width)| Field::new(role, Storage::Padded, width));
    let layout = Layout::new(Description::new(Shape::Fixed, fields.into())).unwrap();
    let confirm = board.change_settings("Confirmed", |settings| {
        let folder = settings.folder_mut(&BoardPath::new(folder));
        (folder.questions_layout, folder.uploads_layout) = (Some(layout.clone()), Some(layout));
    });
    confirm.unwrap()
}

/// One file under edit.
struct Editor {
    board: Board,
    history: History,
    path: BoardPath,
}

impl Editor {
    fn of(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let board = Board::from_files(&[(name, bytes)]);
        let board = board.with(&with_tiny_layout(&board, "")).unwrap();
        Self { board, history: History::default(), path: BoardPath::new(name) }
    }

    fn edit(&mut self, bytes: &str) {
        self.apply(Change::new(bytes).write(&self.path, bytes.into()));
    }

    fn apply(&mut self, change: Change) {
        self.history.apply(&mut self.board, &change).unwrap();
    }

    fn outside(&mut self, bytes: &str) -> Option<FileOutcome> {
        let content = Content::Read { bytes: Arc::new(bytes.into()), modified: None };
        let update =
            Update { folders: Vec::new(), files: vec![(self.path.clone(), FileKind::Other, content)] };
        self.history.absorb(&mut self.board, update).pop().map(|(_, outcome)| outcome)
    }

    fn undo(&mut self) -> String {
        self.history.undo(&mut self.board).unwrap();
        self.text()
    }

    fn redo(&mut self) -> String {
        self.history.redo(&mut self.board).unwrap();
        self.text()
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(self.board.bytes(&self.path).unwrap()).into_owned()
    }
}

#[track_caller]
fn check_merge(name: &str, [base, ours, theirs]: [&str; 3], merged: Option<&str>) {
    let mut editor = Editor::of(name, base);
    editor.edit(ours);
    let outcome = editor.outside(theirs);
    assert_eq!(outcome, Some(if merged.is_some() { FileOutcome::Merged } else { FileOutcome::Clashed }));
    assert_eq!(editor.text(), merged.unwrap_or(ours));
}

#[test]
fn outside_edits_to_other_lines_merge_even_next_door() {
    check_merge("SF.BAT", ["a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\n"], Some("A\nB\nc\n"));
    check_merge("SF.BAT", ["a\nb\nc\n", "b\nc\n", "a\nb\nc\nd\n"], Some("b\nc\nd\n"));
    check_merge("SF.BAT", ["a\nb\nc\n", "A\nB\nc\n", "a\nB\nC\n"], Some("A\nB\nC\n"));
}

#[test]
fn two_edits_of_one_line_clash() {
    check_merge("SF.BAT", ["a\nb\n", "x\nb\n", "y\nb\n"], None);
    check_merge("SF.BAT", ["a\nb\n", "x\nb\n", "b\n"], None);
    check_merge("SFDOOR.MNU", ["a\n", "a\nx\n", "a\ny\n"], None);
}

#[test]
fn entries_of_a_list_stay_apart_when_one_writer_leaves_a_line_unended() {
    check_merge(".doorwright/words.txt", ["a\n", "a\nours\n", "a\ntheirs"], Some("a\ntheirs\nours\n"));
    check_merge(".doorwright/words.txt", ["a", "a\nours\n", "a\ntheirs"], Some("a\ntheirs\nours\n"));
}

#[test]
fn a_configs_blank_lines_merge_by_their_number() {
    check_merge("BSTRIV.CFG", ["a\n\n\n\n", "a\n\n\nx\n", "a\ny\n\n\n"], Some("a\ny\n\nx\n"));
}

#[test]
fn a_callers_upload_joins_a_queue_under_review() {
    check_merge(
        "UPLOAD.DAT",
        ["1one? a 1two? b ", "1one? a ", "1one? a 1two? b 1new? c 1ha"],
        Some("1one? a 1new? c 1ha"),
    );
}

#[test]
fn a_question_that_both_writers_merged_is_added_once() {
    check_merge(
        "BSDATA.DAT",
        ["1old? a ", "1old? a 1both?b 1our? c ", "1old? a 1both?b 1theird "],
        Some("1old? a 1both?b 1theird 1our? c "),
    );
}

#[test]
fn two_edits_of_one_question_clash() {
    check_merge("BSDATA.DAT", ["1old? a ", "1old? b ", "1old? c "], None);
}

#[test]
fn undo_and_redo_keep_what_changed_outside() {
    let mut editor = Editor::of("SF.BAT", "a\nb\nc\n");
    editor.edit("A\nb\nc\n");
    editor.edit("A\nB\nc\n");
    editor.outside("a\nb\nc\nd\n");
    assert_eq!([editor.undo(), editor.undo()], ["A\nb\nc\nd\n", "a\nb\nc\nd\n"]);
    editor.outside("0\na\nb\nc\nd\n");
    assert_eq!([editor.redo(), editor.redo()], ["0\nA\nb\nc\nd\n", "0\nA\nB\nc\nd\n"]);
}

#[test]
fn either_choice_in_a_clash_loses_nothing() {
    let mut editor = Editor::of("SF.BAT", "a\n");
    editor.edit("mine\n");
    editor.outside("theirs\n");
    editor.history.resolve(&mut editor.board, &editor.path, Keep::Disk).unwrap();
    assert_eq!(editor.history.unsaved_steps(&editor.board).count(), 0, "a save would not be named after it");
    assert_eq!((editor.text().as_str(), editor.board.is_unsaved(&editor.path)), ("theirs\n", false));
    assert_eq!(editor.undo(), "mine\n");
    assert_eq!(editor.board.saved_bytes(&editor.path).unwrap().as_slice(), b"theirs\n");
}

#[test]
fn a_run_of_keystrokes_undoes_as_one() {
    let mut editor = Editor::of("SF.BAT", "\n");
    for (typed, run) in [("a\n", 1), ("ab\n", 1), ("abc\n", 2), ("abcd\n", 2)] {
        editor.apply(Change::new("Typed").write(&editor.path, typed.into()).typed(run));
    }
    assert_eq!([editor.undo(), editor.undo()], ["ab\n", "\n"]);
}

#[test]
fn files_that_are_not_text_are_refused_and_never_overwritten() {
    let noise: Vec<u8> = (0..2000_u32).map(|n| n.wrapping_mul(2_654_435_761).to_be_bytes()[0]).collect();
    for (bytes, reason) in [(&noise[..], "binary data"), (b"\xFF\xFEA\0,\0", "UTF-16")] {
        let (board, path) = (Board::from_files(&[("SFDOOR.MNU", bytes)]), BoardPath::new("SFDOOR.MNU"));
        assert!(board.read(&path).unwrap_err().to_string().contains(reason));
        assert!(board.with(&Change::new("Created").write(&path, Vec::new())).is_err());
    }
}

#[test]
fn drive_c_is_the_folder_under_which_the_boards_paths_exist() {
    let drive_c = |files: &[(&str, &str)]| Board::from_files(files).drives().remove(&'C').unwrap();
    assert_eq!(drive_c(&[("sf/sf.bat", "CD\\SF\r\n")]), Path::new("/board"));
    assert_eq!(drive_c(&[("dos/c/sf/sf.bat", "CD \\SF\r\n")]), Path::new("/board/dos/c"));
    assert_eq!(drive_c(&[("SF.BAT", "CD C:\\BOARD\r\n")]), Path::new("/"));
}

#[test]
fn dos_paths_ignore_case_and_stay_on_their_drive() {
    let board = Board::from_files(&[("sf/Sf.bat", "CD\\SF\r\n")]);
    let locate = |path: &str| board.locate(&path.parse().unwrap());
    assert_eq!(locate(r"C:\SF\SF.BAT"), Located::Found(BoardPath::new("sf/Sf.bat")));
    assert_eq!(locate(r"C:\SF\..\..\..\ETC\X"), Located::Missing(BoardPath::new("ETC/X")));
    assert_eq!(locate(r"D:\GAMES"), Located::Unmapped('D'));
    assert!(board.with(&Change::new("Escaped").write(&BoardPath::new("/etc/x"), Vec::new())).is_err());
}

#[test]
fn a_diff_shows_questions_as_questions() {
    let mut editor = Editor::of("BSDATA.DAT", "1one? a ");
    editor.edit("1one? a 2two? b ");
    let file = editor.board.unsaved_versions().pop().unwrap();
    let diff = FileDiff::new(&file, editor.board.settings()).to_string();
    assert_eq!(diff, "BSDATA.DAT: 1 question added\n@ question 2\n+ [2] two? = b\n");
}

#[test]
fn taking_back_a_layout_is_said_in_words_and_last() {
    let mut editor = Editor::of("BSDATA.DAT", "1one? a 2two? b ");
    let before = editor.board.bytes(&Settings::path()).cloned();
    editor.edit("1one? a ");
    let mut files = vec![FileVersions { path: Settings::path(), before, after: None }];
    files.extend(editor.board.unsaved_versions().pop());
    let diffs = FileDiff::of_all(&files, &Settings::default());
    let summaries: Vec<_> = diffs.iter().map(|diff| diff.summary.as_str()).collect();
    assert_eq!(summaries, ["1 question removed", "the question layout is no longer confirmed"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn undo_and_redo_restore_any_bytes_exactly(
        first in prop::collection::vec(any::<u8>(), 0..5000),
        splices in prop::collection::vec((0..5000_usize, 0..1500_usize, prop::collection::vec(any::<u8>(), 1..40)), 1..6),
    ) {
        let mut editor = Editor::of("BSDATA.DAT", &first);
        let mut versions = vec![Some(Arc::new(first.clone()))];
        let mut bytes = first;
        for (at, length, inserted) in splices {
            let start = at.min(bytes.len());
            bytes.splice(start..(start + length).min(bytes.len()), inserted);
            versions.push(Some(Arc::new(bytes.clone())));
        }
        versions.push(None);
        versions.dedup();
        for version in &versions[1..] {
            editor.apply(Change::new("Edited").set(&editor.path, version.clone()));
        }
        for version in versions.iter().rev().skip(1) {
            editor.history.undo(&mut editor.board).unwrap();
            prop_assert_eq!(editor.board.bytes(&editor.path), version.as_ref());
        }
        prop_assert!(!editor.board.is_unsaved(&editor.path));
        for version in &versions[1..] {
            editor.history.redo(&mut editor.board).unwrap();
            prop_assert_eq!(editor.board.bytes(&editor.path), version.as_ref());
        }
    }

    #[test]
    fn any_order_of_edits_undos_and_outside_changes_keeps_the_disks_version(
        steps in prop::collection::vec((0..6_u8, "([abc]\n){0,4}"), 0..24),
    ) {
        let mut editor = Editor::of("SF.BAT", "a\nb\n");
        let mut on_disk = "a\nb\n".to_owned();
        for (step, text) in steps {
            match step {
                0 => editor.edit(&text),
                1 => editor.apply(Change::new("Typed").write(&editor.path, text.into()).typed(1)),
                2 => drop(editor.history.undo(&mut editor.board)),
                3 => drop(editor.history.redo(&mut editor.board)),
                4 => editor.history.resolve(&mut editor.board, &editor.path, Keep::Disk).unwrap(),
                _ => {
                    editor.outside(&text);
                    on_disk = text;
                }
            }
            let known = editor.board.clashes().pop().map_or(editor.board.saved_bytes(&editor.path).cloned(), |clash| clash.before);
            prop_assert_eq!(known, Some(Arc::new(on_disk.clone().into_bytes())));
        }
    }
}
