//! What is wrong with a source, and the repairs.

use std::collections::{BTreeMap, BTreeSet};

use super::edit::item_lines;
use super::source::Item;
use super::syntax::indent;
use super::{HintPosition, HintSource, Level, LineKind, POPUP_WIDTH, wrap};
use crate::Severity::{Error, Note, Warning};
use crate::dos::cp437;
use crate::{Invalid, Problem, Severity};

/// A problem, and its repair where there is only one sensible one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HintProblem {
    pub problem: Problem,
    /// What to pass to [`HintSource::repair`].
    pub repair: Option<HintFix>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HintFix {
    Indent { line: usize },
    CommentOut { line: usize },
    Capitals { line: usize },
    Adopt { line: usize, parent: Level },
    Renumber { parent: Option<HintPosition> },
    Rewrap { answer: HintPosition },
}

impl HintFix {
    /// What it does, as a button would say.
    pub fn label(&self) -> &'static str {
        match self {
            HintFix::Indent { .. } => "Indent the line",
            HintFix::CommentOut { .. } => "Make it a comment",
            HintFix::Capitals { .. } => "Use capitals",
            HintFix::Adopt { parent: Level::Topic, .. } => "Add a topic above it",
            HintFix::Adopt { .. } => "Add a question above it",
            HintFix::Renumber { .. } => "Renumber",
            HintFix::Rewrap { .. } => "Rewrap the answer",
        }
    }
}

impl HintProblem {
    /// At a line counted from 0.
    fn at(line: usize, severity: Severity, rule: &'static str, message: impl Into<String>) -> Self {
        Self { problem: Problem::new(severity, rule, line + 1, message), repair: None }
    }

    fn mended_by(self, repair: impl Into<Option<HintFix>>) -> Self {
        Self { repair: repair.into(), ..self }
    }
}

impl HintSource {
    /// Everything that is wrong, in the order of the lines.
    pub fn faults(&self) -> Vec<HintProblem> {
        let mut faults: Vec<_> = (0..self.kinds.len()).filter_map(|line| self.line_fault(line)).collect();
        if self.topics.is_empty() {
            let message = "There is no TOPIC line, so POPHINT would have nothing to show. Add a topic.";
            faults.push(HintProblem {
                problem: Problem::new(Error, "hint-no-topics", None, message),
                repair: None,
            });
        }
        self.check_orphans(&mut faults);
        self.check_children(None, &mut faults);
        faults.sort_by_key(|fault| (fault.problem.line, fault.problem.severity));
        faults
    }

    fn line_fault(&self, line: usize) -> Option<HintProblem> {
        let raw = self.raw(line);
        match self.kind(line) {
            LineKind::Continued { column } if indent(raw) < column => {
                let cut = cp437::decode(raw.get(..column).unwrap_or(raw).trim_ascii());
                let tabs = if raw.contains(&b'\t') { " (a tab counts as one column)" } else { "" };
                let message = format!(
                    "POPHINT will cut \"{cut}\" from this line, because it starts left of its answer's text{tabs}. \
                     Indent it to column {}.",
                    column + 1
                );
                Some(HintProblem::at(line, Error, "hint-indent", message).mended_by(HintFix::Indent { line }))
            }
            LineKind::Stray => {
                let message = "This text belongs to no answer, so players will not see it. Only an answer can have \
                    several lines. Start it with ; to make it a comment.";
                let fault = HintProblem::at(line, Warning, "hint-stray-line", message);
                Some(fault.mended_by(HintFix::CommentOut { line }))
            }
            _ => None,
        }
    }

    fn check_orphans(&self, faults: &mut Vec<HintProblem>) {
        let mut run = None;
        for orphan in &self.orphans {
            let (line, level) = (orphan.lines.start, orphan.head.level);
            // One new parent adopts a whole run of orphans.
            let topic = self.place_at(line);
            if run.replace((level, topic)) == Some((level, topic)) {
                continue;
            }
            let parent = if topic.is_none() { Level::Topic } else { Level::Question };
            let keyword = parent.keyword();
            let message = format!(
                "This {level} has no {parent} above it, so players cannot reach it. Add a {keyword} line."
            );
            faults.push(
                HintProblem::at(line, Error, "hint-orphan", message)
                    .mended_by(HintFix::Adopt { line, parent }),
            );
        }
    }

    fn check_children(&self, parent: Option<HintPosition>, faults: &mut Vec<HintProblem>) {
        let mut before = None;
        for (index, item) in self.children(parent).iter().enumerate() {
            let place = parent.and_then(|parent| parent.child(index)).unwrap_or(HintPosition::Topic(index));
            if let Some((severity, message)) = misnumbered(item, index, before) {
                let fault = HintProblem::at(item.lines.start, severity, "hint-number", message);
                faults.push(fault.mended_by(HintFix::Renumber { parent }));
            }
            before = item.head.number.or(before);
            self.check_item(place, item, faults);
            if !item.children.is_empty() {
                self.check_children(Some(place), faults);
            }
        }
    }

    fn check_item(&self, place: HintPosition, item: &Item, faults: &mut Vec<HintProblem>) {
        let (line, level) = (item.lines.start, item.head.level);
        if !item.head.in_capitals {
            let message = format!(
                "MAKEHINT's manual writes {} in capitals. MAKEHINT may not read it in small letters.",
                level.keyword()
            );
            let fault = HintProblem::at(line, Warning, "hint-keyword-case", message);
            faults.push(fault.mended_by(HintFix::Capitals { line }));
        }
        if let Some(child) = place.child(0).filter(|_| item.children.is_empty()).map(HintPosition::level) {
            let message = format!(
                "This {level} has no {child}, and POPHINT needs at least one. Add one, or delete the {level}."
            );
            let rule = if level == Level::Topic { "hint-no-questions" } else { "hint-no-answers" };
            faults.push(HintProblem::at(line, Error, rule, message));
        }
        let width = |line| self.raw(line).trim_ascii_end().len().saturating_sub(item.head.column);
        if item.lines.len() == 1 && width(line) == 0 {
            let message = format!(
                "This {level} has no text, so players will see a blank line. Write some, or delete it."
            );
            faults.push(HintProblem::at(line, Warning, "hint-no-text", message));
        }
        if let Some(wide) = self.rows(item).find(|line| width(*line) > POPUP_WIDTH) {
            let fits =
                |text: String| wrap::rewrapped(&text).lines().all(|row| row.chars().count() <= POPUP_WIDTH);
            let mend = (level == Level::Answer && fits(self.text_of(item)))
                .then_some(HintFix::Rewrap { answer: place });
            let advice = if mend.is_some() { "Rewrap it" } else { "Shorten it" };
            let message = format!(
                "This line has {} characters and the popup has room for {POPUP_WIDTH}. {advice}.",
                width(wide)
            );
            faults.push(HintProblem::at(wide, Note, "hint-too-wide", message).mended_by(mend));
        }
    }

    /// Makes repairs that [`faults`](Self::faults) offered for the source as it now stands.
    pub fn repair(&mut self, repairs: impl IntoIterator<Item = HintFix>) -> Result<(), Invalid> {
        let (mut lines, mut parents, mut answers, mut adoptions) =
            (BTreeSet::new(), Vec::new(), Vec::new(), BTreeMap::new());
        for mend in repairs {
            match mend {
                HintFix::Indent { line } | HintFix::CommentOut { line } | HintFix::Capitals { line } => {
                    lines.insert(line);
                }

                HintFix::Renumber { parent } => parents.push(parent),
                HintFix::Rewrap { answer } => answers.push(answer),
                HintFix::Adopt { line, parent } => drop(adoptions.insert(line, parent)),
            }
        }
        // Each step leaves what the next one points at where it was: lines first, then places.

        self.apply(lines.into_iter().map(|line| (line..line + 1, vec![self.mended(line)])).collect())?;
        let mut seen = std::collections::HashSet::new();
        parents.retain(|parent| seen.insert(*parent));
        self.renumber(&parents)?;
        let mut edits = Vec::new();
        for answer in answers.into_iter().filter_map(|place| self.item(place)) {
            edits.push((answer.lines.clone(), self.rewrapped(answer)?));
        }
        let adopts = !adoptions.is_empty();
        edits.extend(self.new_parents(adoptions)?);
        self.apply(edits)?;
        if adopts { self.renumber_adopters() } else { Ok(()) }
    }

    fn mended(&self, line: usize) -> String {
        let raw = self.raw(line);
        let (margin, text) = raw.split_at(indent(raw));
        match self.kind(line) {
            LineKind::Continued { column } => format!("{:column$}{}", "", cp437::decode(text)),
            LineKind::Item { level, .. } => {
                let rest = text.get(level.keyword().len()..).unwrap_or_default();
                format!("{}{}{}", cp437::decode(margin), level.keyword(), cp437::decode(rest))
            }
            _ => format!("; {}", cp437::decode(raw)),
        }
    }

    /// The lines that give orphans a parent. They are numbered 0 until `renumber_adopters` has run.
    fn new_parents(&self, adoptions: BTreeMap<usize, Level>) -> Result<Vec<Insertion>, Invalid> {
        let (mut insertions, mut has_new_topic) = (Vec::new(), false);
        for (line, parent) in adoptions {
            let mut lines = Vec::new();
            if parent == Level::Topic && !std::mem::replace(&mut has_new_topic, true) {
                lines.extend(item_lines(&self.margin(HintPosition::Topic(0)), Level::Topic, 0, "General")?);
            }
            if matches!(self.kind(line), LineKind::Item { level: Level::Answer, .. }) {
                let margin = self.margin(HintPosition::Question(0, 0));
                lines.extend(item_lines(&margin, Level::Question, 0, "What should I know?")?);
            }
            insertions.push((line..line, lines));
        }
        Ok(insertions)
    }

    fn renumber_adopters(&mut self) -> Result<(), Invalid> {
        let parents =
            std::iter::once(None).chain((0..self.topics.len()).map(|topic| Some(HintPosition::Topic(topic))));
        let has_new = |parent: &Option<HintPosition>| {
            self.children(*parent).iter().any(|item| item.head.number == Some(0))
        };
        self.renumber(&parents.filter(has_new).collect::<Vec<_>>())
    }
}

type Insertion = (std::ops::Range<usize>, Vec<String>);

fn misnumbered(item: &Item, index: usize, before: Option<u64>) -> Option<(Severity, String)> {
    let level = item.head.level;
    // The manual demands the order of topics and questions, and only shows that of answers.
    let severity = if level == Level::Answer { Warning } else { Error };
    let (severity, fault) = match (item.head.number, before) {
        (None, _) => (Error, format!("{} must be followed by a number", level.keyword())),
        (Some(number), Some(before)) if number <= before => (
            severity,
            format!("This {level} is number {number} and follows number {before}, but numbers must rise"),
        ),
        (Some(number), _) if index == 0 && level != Level::Topic && number != 1 => {
            (severity, format!("The first {level} must be number 1, and this is {number}"))
        }
        _ => return None,
    };
    Some((severity, format!("{fault}. Renumber the {level}s.")))
}
