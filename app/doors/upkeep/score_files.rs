//! Finding the files in which a door writes its scores and news.

use std::collections::BTreeMap;

use doorwright_formats::door_config::is_drop_file_name;
use doorwright_formats::{DosPath, DosText};

use super::door_lines::DoorPlace;
use super::scores;
use crate::board::{Board, BoardPath, FileGroup, Refusal};
use crate::doors::configs::DoorConfigs;
use crate::doors::files::DoorFiles;
use crate::doors::test::TestResult;
use crate::software::DoorId;

const SCORE_WORDS: [&str; 13] = [
    "SCOR", "TOP", "RANK", "HIGH", "HALL", "FAME", "BULL", "BLT", "NEWS", "BEST", "WINNER", "LEADER",
    "STANDING",
];
const SCREEN_ENDINGS: [&str; 10] = ["ANS", "ASC", "TXT", "BBS", "CLR", "BUL", "BLT", "PCB", "MSG", "SCR"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ScoreFile {
    pub path: BoardPath,
    pub exists: bool,
    pub found_by: Clue,
    /// Where it is copied to.
    pub bulletins: Vec<BoardPath>,
}

/// The surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Clue {
    Published,
    Config,
    Kind,
    Test,
    Name,
}

impl Clue {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Published => "it is copied to a bulletin",
            Self::Config => "the door's config names it",
            Self::Kind => "this kind of door writes it",
            Self::Test => "the door wrote it in its test",
            Self::Name => "its name suggests scores",
        }
    }
}

/// Those that exist come first. `tests` may be any door's.
pub fn score_files(board: &Board, door: &DoorId, tests: &[TestResult]) -> Result<Vec<ScoreFile>, Refusal> {
    let place = DoorPlace::of(board, door)?;
    let files = place.files(board);
    let published = scores::published(board, door);
    let mut found = BTreeMap::new();
    let mut add = |clue: Clue, path: Option<BoardPath>| {
        found.extend(path.filter(|path| !found.contains_key(path)).map(|path| (path, clue)));
    };
    let located =
        |name: &str| locate(board, &place.dos_folder, name).filter(|path| board.entries(path).is_none());
    published.iter().for_each(|copy| add(Clue::Published, Some(copy.file.clone())));
    in_configs(board, &files).iter().for_each(|name| add(Clue::Config, located(name)));
    files.kind.iter().flat_map(|kind| &kind.scores).for_each(|name| add(Clue::Kind, located(name)));
    let tests = tests.iter().filter(|test| test.door == door.to_string() && test.title == place.start.title);
    let written = tests.flat_map(|test| &test.requests).filter_map(|line| line.strip_prefix("wrote: "));
    let is_kept = |name: &&str| is_screen(name) && (!name.ends_with(".TXT") || has_score_word(name));
    written.filter(is_kept).for_each(|name| add(Clue::Test, located(name)));
    let is_scores = |path: &BoardPath| {
        let folder = Some(path.parent()).filter(|folder| *folder != place.folder).unwrap_or_default();
        let name = path.dos_name();
        is_screen(&name)
            && !name.contains("WHATSNEW")
            && [name, folder.dos_name()].iter().any(|it| has_score_word(it))
    };
    let named = files.files.iter().map(|file| &file.path).filter(|path| is_scores(path));
    named.for_each(|path| add(Clue::Name, Some(path.clone())));
    let score_file = |(path, found_by): (BoardPath, Clue)| ScoreFile {
        exists: board.exists(&path),
        bulletins: published
            .iter()
            .filter(|copy| copy.file == path)
            .map(|copy| copy.bulletin.clone())
            .collect(),
        path,
        found_by,
    };
    let mut all: Vec<_> = found.into_iter().map(score_file).collect();
    all.sort_by_key(|file| {
        (file.bulletins.is_empty(), !file.exists, !file.path.dos_name().contains("SCOR"), file.found_by)
    });
    Ok(all)
}

/// What the door's kind says of its score files.
pub fn help(board: &Board, door: &DoorId) -> Option<String> {
    DoorPlace::of(board, door).ok()?.files(board).kind?.scores_help.clone()
}

/// The board's path for a DOS path as seen from `folder`, whether or not a file is there.
pub(super) fn locate(board: &Board, folder: &DosPath, text: &str) -> Option<BoardPath> {
    board.locate(&folder.join(&text.trim().replace('/', "\\").parse().ok()?)).on_board()
}

/// The value of each setting that the door's kind files under bulletins.
fn bulletin_settings(board: &Board, door: &DoorFiles) -> Vec<String> {
    let mut texts = Vec::new();
    for config in door.kind.iter().flat_map(|kind| DoorConfigs::new(board, kind, &door.folder).files) {
        let values = config.values(board).unwrap_or_default().into_iter();
        let values = values.filter(|value| value.setting.group.to_ascii_lowercase().contains("bulletin"));
        texts.extend(values.map(|value| value.text.trim_matches('"').to_owned()));
    }
    texts
}

/// Those settings, and any screen that a config names beside a word for scores.
fn in_configs(board: &Board, door: &DoorFiles) -> Vec<String> {
    let mut names = bulletin_settings(board, door);
    names.retain(|name| name.contains('.'));
    for bytes in door.of_group(FileGroup::Config).filter_map(|file| board.bytes(&file.path)) {
        let text = DosText::parse(bytes);
        let lines = text.lines().map(|line| line.trim().to_ascii_uppercase());
        for line in lines.filter(|line| has_score_word(line) && !line.starts_with([';', '#', '\''])) {
            let name = line.split([' ', '\t', '=', ',', '"', ';']).find(|word| is_screen(word));
            names.extend(name.map(str::to_owned));
        }
    }
    names
}

fn has_score_word(text: &str) -> bool {
    SCORE_WORDS.iter().any(|word| text.contains(word))
}

/// For a name or path in capitals.
fn is_screen(name: &str) -> bool {
    let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
    let is_drop_file = is_drop_file_name(name.rsplit('\\').next().unwrap_or(name));
    !stem.is_empty() && SCREEN_ENDINGS.contains(&ending) && !is_drop_file && !name.contains(['*', '?', '%'])
}
