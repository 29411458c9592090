//! The difference between two versions of a file, for people: lines as lines, questions as questions.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::FileGroup;
use doorwright_formats::Question;
use doorwright_formats::dos::cp437;
use doorwright_formats::trivia::questions::{Layout, QuestionFile};
use similar::DiffTag;

use super::merge::{diff_pieces, lines, slice};
use super::settings::OWN_FOLDER;
use super::{BoardPath, FileKind, FileVersions, InstalledFile, Settings};
use crate::words::count;

/// A longer diff ends with a count of what is left out.
const MOST_LINES: usize = 2000;

/// When a folder gains or loses more files than this, they are only named.
const MOST_WHOLE_FILES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Same,
    Removed,
    Added,
    /// Taken out of this file and put in another.
    Moved,
    /// Not a line of the file, but a heading such as "line 12", or a remark.
    Remark,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileDiff {
    pub path: BoardPath,
    /// Such as "new file" or "7 questions added".
    pub summary: String,
    pub lines: Vec<(Mark, String)>,
}

impl Mark {
    pub fn sign(self) -> char {
        match self {
            Self::Same => ' ',
            Self::Removed | Self::Moved => '-',
            Self::Added => '+',
            Self::Remark => '@',
        }
    }
}

impl FileDiff {
    pub fn new(file: &FileVersions, settings: &Settings) -> Self {
        Self::through(file, settings.layout_of(&file.path))
    }

    fn through(file: &FileVersions, layout: Option<&Layout>) -> Self {
        let (before, after) = (slice(&file.before), slice(&file.after));
        let kind = FileKind::by_name(&file.path);
        if file.path == InstalledFile::list_path() {
            let summary = "Doorwright's record of the files that it installed".to_owned();
            return Self { path: file.path.clone(), summary, lines: Vec::new() };
        }
        let (summary, lines) = match layout {
            Some(layout) => question_diff(layout, before, after),
            None if !is_text(file) => {
                (format!("changed, from {} to {} bytes", before.len(), after.len()), Vec::new())
            }
            None if is_own(&file.path) => line_diff(before, after, own_line),
            None => line_diff(before, after, cp437::decode),
        };
        let summary = match (&file.before, &file.after) {
            _ if kind == Some(FileKind::Settings) => settings_summary(file).to_owned(),
            (None, _) if !is_text(file) => format!("new file, {}", count(after.len(), "byte")),
            (None, _) => "new file".to_owned(),
            (_, None) => "deleted".to_owned(),
            _ => summary,
        };
        Self { path: file.path.clone(), summary, lines }
    }

    /// The files of one save, with the menu first and Doorwright's own last. The queue of uploads is summarised
    /// by what became of them.
    pub fn of_all(files: &[FileVersions], settings: &Settings) -> Vec<Self> {
        // A save that takes back a layout's confirmation still has that layout in its copy of the settings.
        let own_settings: Vec<_> =
            files.iter().filter(|file| file.path == Settings::path()).flat_map(settings_versions).collect();
        let layout =
            |path| [settings].into_iter().chain(&own_settings).find_map(|known| known.layout_of(path));
        let crowded = folders_with_many_files(files);
        let listed: BTreeSet<_> = crowded.values().flatten().collect();
        let single = files.iter().filter(|file| !listed.contains(&&file.path));
        let mut diffs: Vec<_> = single.map(|file| Self::through(file, layout(&file.path))).collect();
        diffs.extend(crowded.iter().map(|((folder, mark), files)| Self {
            path: folder.clone(),
            summary: format!(
                "{} files {}",
                files.len(),
                if *mark == Mark::Added { "added" } else { "deleted" }
            ),
            lines: files.iter().map(|file| (*mark, name_within(folder, file))).collect(),
        }));
        diffs.sort_by_key(|diff| match diff.kind() {
            Some(FileKind::DoorMenu) => 0,
            Some(FileKind::Screen) => 2,
            _ if is_own(&diff.path) => 3,
            _ => 1,
        });
        if let Some(decisions) = upload_decisions(&diffs) {
            let queue = diffs.iter_mut().filter(|diff| diff.kind() == Some(FileKind::Uploads));
            for diff in queue {
                diff.summary.clone_from(&decisions);
                diff.lines
                    .iter_mut()
                    .filter(|(mark, _)| *mark == Mark::Removed)
                    .for_each(|(mark, _)| *mark = Mark::Moved);
            }
        }
        diffs
    }

    fn kind(&self) -> Option<FileKind> {
        FileKind::by_name(&self.path)
    }
}

/// Such as "53 moved to the bank, 2 rejected", if `diffs` have one queue and that explains all that left it.
pub fn upload_decisions(diffs: &[FileDiff]) -> Option<String> {
    let queues: Vec<_> = diffs.iter().filter(|diff| diff.kind() == Some(FileKind::Uploads)).collect();
    let [queue] = queues[..] else { return None };
    let is_bank = |diff: &&FileDiff| {
        diff.kind() == Some(FileKind::Questions) && diff.path.parent() == queue.path.parent()
    };
    let is_rejects =
        |diff: &&FileDiff| diff.kind() == Some(FileKind::AppData) && diff.path.name().starts_with("rejected");
    let (bank, rejects) = (diffs.iter().find(is_bank), diffs.iter().find(is_rejects));
    if [Some(queue), bank, rejects].into_iter().flatten().any(|diff| diff.lines.len() >= MOST_LINES) {
        return None;
    }
    let marked = |diff: Option<&FileDiff>, marks: &[Mark]| {
        diff.map_or(0, |diff| diff.lines.iter().filter(|(mark, _)| marks.contains(mark)).count())
    };
    let (left, came) =
        (marked(Some(queue), &[Mark::Removed, Mark::Moved]), marked(Some(queue), &[Mark::Added]));
    let (rejected, brought_back) = (marked(rejects, &[Mark::Added]), marked(rejects, &[Mark::Removed]));
    // An edited upload shows as one removed and one added.
    let edited = came.saturating_sub(brought_back);
    let approved = left.checked_sub(edited + rejected)?;
    let parts = [(approved, "moved to the bank"), (rejected, "rejected"), (edited, "edited")];
    let parts: Vec<_> = parts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, fate)| format!("{number} {fate}"))
        .collect();
    (approved <= marked(bank, &[Mark::Added]) && approved + rejected > 0).then(|| parts.join(", "))
}

impl fmt::Display for FileDiff {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}: {}", self.path, self.summary)?;
        self.lines.iter().try_for_each(|(mark, text)| writeln!(out, "{} {text}", mark.sign()))
    }
}

fn is_own(path: &BoardPath) -> bool {
    path.as_path().starts_with(OWN_FOLDER)
}

/// The board's settings before and after.
fn settings_versions(file: &FileVersions) -> [Settings; 2] {
    [&file.before, &file.after].map(|bytes| Settings::parse(slice(bytes)).unwrap_or_default())
}

fn settings_summary(file: &FileVersions) -> &'static str {
    let [before, after] = settings_versions(file);
    match after.layouts().count().cmp(&before.layouts().count()) {
        Ordering::Less => "the question layout is no longer confirmed",
        Ordering::Greater => "the question layout is confirmed",
        Ordering::Equal if !after.layouts().eq(before.layouts()) => "the question layout changes",
        Ordering::Equal => "Doorwright's settings for this board change",
    }
}

/// Whether the file's lines are worth showing.
fn is_text(file: &FileVersions) -> bool {
    let is_records = matches!(
        FileKind::by_name(&file.path),
        Some(FileKind::Questions | FileKind::Uploads | FileKind::CompiledHints)
    );
    let is_program = FileGroup::by_name(&file.path).is_machine_code();
    // A screen may be padded with zeros, and its lines are still text.
    let has_zeros = |bytes: &[u8]| {
        FileKind::by_name(&file.path).is_none() && bytes.iter().take(512).any(|byte| *byte == 0)
    };
    !is_records && !is_program && !has_zeros(slice(&file.before)) && !has_zeros(slice(&file.after))
}

/// The folders that gain or lose many whole files, as a door's does when it is installed, each with those files.
fn folders_with_many_files(files: &[FileVersions]) -> BTreeMap<(BoardPath, Mark), Vec<&BoardPath>> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    let mark = |file: &FileVersions| if file.before.is_none() { Mark::Added } else { Mark::Removed };
    let is_menus = |file: &FileVersions| {
        matches!(FileKind::by_name(&file.path), Some(FileKind::DoorMenu | FileKind::MainBatch))
    };
    let whole =
        files.iter().filter(|file| (file.before.is_none() || file.after.is_none()) && !is_menus(file));
    let touched: BTreeSet<_> = whole.clone().map(|file| (file.path.parent(), mark(file))).collect();
    for file in whole {
        // A door's subfolders count as part of it. Outer folders sort first.
        let holds = |(folder, how): &&(BoardPath, Mark)| {
            *how == mark(file) && file.path.starts_with(folder) && !folder.name().is_empty()
        };
        let folder = touched.iter().find(holds).cloned().unwrap_or_else(|| (file.path.parent(), mark(file)));
        folders.entry(folder).or_default().push(&file.path);
    }
    folders.retain(|_, files| files.len() > MOST_WHOLE_FILES);
    folders
}

fn name_within(folder: &BoardPath, file: &BoardPath) -> String {
    match file.parent() {
        parent if parent == *folder => file.dos_name(),
        parent => format!("{}\\{}", name_within(folder, &parent), file.dos_name()),
    }
}

type SummaryAndLines = (String, Vec<(Mark, String)>);

fn line_diff(before: &[u8], after: &[u8], decode: fn(&[u8]) -> String) -> SummaryAndLines {
    let (old, new) = (lines(before), lines(after));
    // A line end is shown only where the file's line ends are what changed.
    let bare_ends =
        |lines: &[&[u8]]| lines.iter().any(|line| line.ends_with(b"\n") && !line.ends_with(b"\r\n"));
    let show_ends = !old.is_empty() && !new.is_empty() && bare_ends(&old) != bare_ends(&new);
    describe(&old, &new, "line", 2, |mark, index| {
        let line = if mark == Mark::Added { new[index] } else { old[index] };
        let text = decode(line);
        let end = if show_ends && mark != Mark::Same && !line.ends_with(b"\r\n") { " [LF]" } else { "" };
        visible(text.trim_end_matches(['\r', '\n'])) + end
    })
}

/// A line of one of Doorwright's own files. A rejected upload shows as its question.
fn own_line(line: &[u8]) -> String {
    let entry = serde_json::from_slice::<serde_json::Value>(line).unwrap_or_default();
    entry["question"].as_str().map_or_else(|| String::from_utf8_lossy(line), Into::into).into_owned()
}

fn question_diff(layout: &Layout, before: &[u8], after: &[u8]) -> SummaryAndLines {
    let (old, new) = (QuestionFile::parse(before, layout), QuestionFile::parse(after, layout));
    let (old_records, new_records): (Vec<_>, Vec<_>) = (old.records().collect(), new.records().collect());
    let (summary, mut lines) = describe(&old_records, &new_records, "question", 0, |mark, index| {
        let file = if mark == Mark::Added { &new } else { &old };
        file.question(index).map_or_else(String::new, |question| visible(&one_line(&question)))
    });
    if old.tail() != new.tail() {
        let cut = [(Mark::Removed, old.tail()), (Mark::Added, new.tail())]
            .into_iter()
            .filter(|(_, tail)| !tail.is_empty());
        lines.extend(cut.map(|(mark, tail)| (mark, format!("(a record cut short, {} bytes)", tail.len()))));
    }
    (summary, lines)
}

/// `show` gives the text of a piece: of `new` when it is added, else of `old`.
fn describe(
    old: &[&[u8]],
    new: &[&[u8]],
    noun: &str,
    context: usize,
    show: impl Fn(Mark, usize) -> String,
) -> SummaryAndLines {
    let mut lines = Vec::new();
    let (mut removed, mut added, mut left_out) = (0, 0, 0);
    // Those that are replaced where they stand.
    let mut changed = 0;
    for group in similar::group_diff_ops(diff_pieces(old, new), context) {
        if let Some(first) = group.first().filter(|_| lines.len() < MOST_LINES) {
            lines.push((Mark::Remark, format!("{noun} {}", first.new_range().start + 1)));
        }
        let before = (removed, added);
        for (tag, old_range, new_range) in group.iter().map(similar::DiffOp::as_tag_tuple) {
            let (old_mark, new_range) =
                if tag == DiffTag::Equal { (Mark::Same, 0..0) } else { (Mark::Removed, new_range) };
            removed += if tag == DiffTag::Equal { 0 } else { old_range.len() };
            added += new_range.len();
            for (mark, index) in
                old_range.map(|at| (old_mark, at)).chain(new_range.map(|at| (Mark::Added, at)))
            {
                match lines.len() < MOST_LINES {
                    true => lines.push((mark, show(mark, index))),
                    false => left_out += 1,
                }
            }
        }
        changed += usize::min(removed - before.0, added - before.1);
    }
    if left_out > 0 {
        lines.push((Mark::Remark, format!("and {left_out} more")));
    }
    let summary = match (added, removed) {
        (0, 0) => format!("the same {noun}s"),
        (_, 0) => format!("{} added", count(added, noun)),
        (0, _) => format!("{} removed", count(removed, noun)),
        _ if (added, removed) == (changed, changed) => format!("{} changed", count(added, noun)),
        // Lines that stand near each other are one group, though one need not have become the other.
        _ if context == 0 && changed > 0 => {
            let rest = [(added - changed, "added"), (removed - changed, "removed")];
            let rest = rest
                .iter()
                .filter(|(number, _)| *number > 0)
                .map(|(number, fate)| format!(", {number} {fate}"));
            format!("{} changed{}", count(changed, noun), rest.collect::<String>())
        }
        _ => format!("{} added, {removed} removed", count(added, noun)),
    };
    (summary, lines)
}

pub fn one_line(question: &Question) -> String {
    let category = question.category.map_or_else(|| "?".to_owned(), |category| category.to_string());
    let mut line = format!("[{category}] {} = {}", question.text, question.answer());
    if !question.second_answers.is_empty() {
        line += &format!(" (or {})", question.second_answers.join(", "));
    }
    let wrong: Vec<_> = question.wrong().collect();
    if !wrong.is_empty() {
        line += &format!(" (not {})", wrong.join(", "));
    }
    if !question.author.is_empty() {
        line += &format!(", from {}", question.author);
    }
    line
}

/// Control characters as `^Z` and the like, so that a file's bytes cannot drive the sysop's terminal.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match u8::try_from(character) {
            Ok(byte) if byte.is_ascii_control() && byte != b'\t' => {
                shown.extend(['^', char::from(byte ^ 0x40)])
            }
            _ if character.is_control() && character != '\t' => shown.extend(character.escape_unicode()),
            _ => shown.push(character),
        }
    }
    shown
}
