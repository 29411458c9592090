//! Filling in a config of unlabelled lines from an annotated sample of it in the door's documents.

use doorwright_formats::DosText;
use doorwright_formats::dos::drop_file::Kind;

use super::Repair;
use super::candidates::{RepairCandidates, replace_word};
use crate::board::{BoardPath, FileGroup};
use crate::dosbox::drop_file_kind;
use crate::dosbox::read_file;

const FEWEST_LINES: usize = 3;
const MOST_DOCUMENTS: usize = 12;

/// A line of a sample: its value, and in small letters what the author says of it.
type Annotated = (String, String);

impl RepairCandidates<'_> {
    pub(super) fn follow_samples(&self) -> Vec<Option<Repair>> {
        let mut configs = self.texts_read();
        configs.retain(|file| FileGroup::by_name(file) == FileGroup::Config);
        let Some(folder) = self.door_folder().filter(|_| !configs.is_empty()) else { return Vec::new() };
        let documents = self.board.files_in(&folder).into_iter();
        let documents = documents.filter(|file| FileGroup::by_name(file) == FileGroup::Document);
        let read = |file: BoardPath| Some((read_file(self.board, &self.board.dos_path(&file)?)?, file));
        let mut repairs = Vec::new();
        for (bytes, document) in documents.take(MOST_DOCUMENTS).filter_map(read) {
            for sample in samples(&DosText::parse(&bytes)) {
                repairs.extend(configs.iter().map(|config| self.follow(config, &sample, &document)));
            }
        }
        repairs
    }

    /// Takes over the sample's drop file if the board writes it, with the line numbers that go with it, and puts
    /// this node's port and folder where the sample has them.
    fn follow(&self, config: &BoardPath, sample: &[Annotated], document: &BoardPath) -> Option<Repair> {
        let plan = &self.evidence.plan;
        let mut lines: Vec<_> = DosText::parse(self.board.bytes(config)?).lines().collect();
        while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
        let is_alike = |(line, (value, _)): &(&String, &Annotated)| {
            shape(line.trim()) == shape(value) || line.trim().starts_with(['<', '['])
        };
        let alike = lines.iter().zip(sample).filter(is_alike).count();
        let named = sample.iter().find_map(|(value, _)| Kind::of_file_name(last_name(value)));
        let is_written = |kind: Kind| {
            kind != Kind::PcBoard && plan.drop_files.iter().any(|file| drop_file_kind(file) == Some(kind))
        };
        if lines.len().abs_diff(sample.len()) > 2
            || alike * 4 < lines.len() * 3
            || !named.is_none_or(is_written)
        {
            return None;
        }
        let what = format!("fill in {} as {} shows", config.dos_name(), document.dos_name());
        let edit = |(number, (line, (value, words))): (usize, (&String, &Annotated))| {
            let has = |parts: &[&str]| parts.iter().any(|part| words.contains(part));
            let is_number = shape(value) == Shape::Number;
            let is_line_number =
                words.split(|c: char| !c.is_alphabetic()).any(|word| word == "line") && !has(&["(line"]);
            let is_placeholder = shape(value) == Shape::Path && shape(line) != Shape::Path;
            let new = match () {
                () if Kind::of_file_name(value).is_some() => value.clone(),
                () if is_placeholder && Kind::of_file_name(last_name(value)).is_some() => {
                    plan.drop_files.iter().find(|file| drop_file_kind(file) == named)?.to_string()
                }
                () if is_number && named.is_some() && is_line_number => value.clone(),
                () if is_number && has(&["com port", "comm port", "comport", "port n"]) => {
                    plan.call.com_port.to_string()
                }
                () if shape(value) == Shape::Path
                    && !value.contains('.')
                    && has(&["bbs", "drop", "door.sys"]) =>
                {
                    let is_asked = is_placeholder
                        || self.diagnosis.is_about_drop_file()
                        || self.board.nodes().len() == 1;
                    let end = if value.ends_with('\\') { "\\" } else { "" };
                    is_asked.then(|| format!("{}{end}", plan.drop_folder()))?
                }
                () => return None,
            };
            let old = Some(line.trim()).filter(|old| !old.is_empty() && !old.eq_ignore_ascii_case(&new))?;
            Repair::of_line(self.board, what.clone(), (config.clone(), number), |line| {
                Some(vec![replace_word(line, old, &new)?])
            })
        };
        (1..).zip(lines.iter().zip(sample)).filter_map(edit).reduce(Repair::then)
    }
}

fn last_name(path: &str) -> &str {
    path.rsplit('\\').next().unwrap_or(path)
}

#[derive(PartialEq)]
enum Shape {
    Number,
    Path,
    Text,
}

fn shape(value: &str) -> Shape {
    match value.chars().all(|c| c.is_ascii_digit() || c == ' ') {
        true => Shape::Number,
        false if value.contains('\\') => Shape::Path,
        false => Shape::Text,
    }
}

/// Each run of lines that have a value, a gap or an arrow, and words about it.
fn samples(document: &DosText) -> Vec<Vec<Annotated>> {
    let annotated = |line: String| {
        let line = line.replace('\t', "   ");
        let line = line.trim();
        let gap = ["   ", " <-", " ;"].iter().filter_map(|gap| line.find(gap)).min()?;
        let (value, words) = line.split_at_checked(gap)?;
        Some((value.trim().to_owned(), words.to_lowercase()))
    };
    let lines: Vec<_> = document.lines().map(annotated).collect();
    let runs = lines.split(Option::is_none).filter(|run| run.len() >= FEWEST_LINES);
    runs.map(|run| run.iter().flatten().cloned().collect()).collect()
}
