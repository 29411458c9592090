//! Edits of hint sources. Those that add or move an item also say where it then stands.

pub mod compile;
pub mod convert;
pub mod simulation;

use doorwright_formats::hints::{
    HintFix, HintPosition, HintSource, Hints, Level, fitted_to_popup, rewrapped, sentences, without_number,
};
use doorwright_formats::{Invalid, is_dos_name};

use crate::board::{Board, BoardPath, Change, FileKind, Refusal};
use crate::words::count;

/// A source on the board, read once for any number of edits.
#[derive(Clone)]
pub struct HintFile {
    pub path: BoardPath,
    pub source: HintSource,
}

/// A change, and the item to select after it.
pub type ChangeAndSelection = (Change, Option<HintPosition>);

impl HintFile {
    pub fn read(board: &Board, path: &BoardPath) -> Result<Self, Refusal> {
        Ok(Self { path: path.clone(), source: HintSource::parse(board.read(path)?) })
    }

    /// Makes an edit here, and returns the change that makes it on the board.
    pub fn edit(
        &mut self,
        description: impl Into<String>,
        edit: impl FnOnce(&mut HintSource) -> Result<(), Invalid>,
    ) -> Result<Change, Refusal> {
        edit(&mut self.source)?;
        Ok(Change::new(description).write(&self.path, self.source.to_bytes()))
    }

    /// An answer that is too wide for the popup is wrapped.
    pub fn set_text(&mut self, place: HintPosition, text: &str) -> Result<Change, Refusal> {
        let text = if place.level() == Level::Answer { fitted_to_popup(text) } else { text.to_owned() };
        self.edit(format!("Edited {}", name(place)), |source| source.set_text(place, &text))
    }

    /// Makes an answer the next question. The answers after it become its own.
    pub fn make_question(&mut self, answer: HintPosition) -> Result<ChangeAndSelection, Refusal> {
        let (HintPosition::Answer(topic, old, index), Some(text)) = (answer, self.source.text(answer)) else {
            return Err(Refusal::new("Select the answer that is really a question."));
        };
        let question = HintPosition::Question(topic, old + 1);
        let followers = self.source.count(answer.parent()) - index - 1;
        let change = self.edit(format!("Made a question of {}", name(answer)), |source| {
            source.insert(
                question,
                &[without_number(&text).split_whitespace().collect::<Vec<_>>().join(" ")],
            )?;
            for moved in 0..followers {
                source.move_item(answer.sibling(index + 1), HintPosition::Answer(topic, old + 1, moved))?;
            }
            source.remove(answer)
        })?;
        Ok((change, Some(question)))
    }

    /// Joins an answer to the one before it, or the first to the second.
    pub fn join(&mut self, answer: HintPosition) -> Result<ChangeAndSelection, Refusal> {
        let first = answer.sibling(answer.index().saturating_sub(1));
        let second = first.sibling(first.index() + 1);
        let (Level::Answer, Some(start), Some(end)) =
            (answer.level(), self.source.text(first), self.source.text(second))
        else {
            return Err(Refusal::new("Select an answer of a question that has at least two."));
        };
        let change = self.edit(format!("Joined {} and {}", name(first), name(second)), |source| {
            source.set_text(first, &fitted_to_popup(&format!("{start} {}", without_number(&end))))?;
            source.remove(second)
        })?;
        Ok((change, Some(first)))
    }

    /// Makes two answers of one. The first keeps `kept` characters, not counting spaces and line ends.
    pub fn split(&mut self, answer: HintPosition, kept: usize) -> Result<ChangeAndSelection, Refusal> {
        let text = self.source.text(answer).unwrap_or_default();
        let mut signs = text.char_indices().filter(|(_, sign)| !sign.is_whitespace());
        let (first, second) = text.split_at(signs.nth(kept).map_or(0, |(at, _)| at));
        if without_number(first).trim().is_empty() {
            return Err(Refusal::new(
                "Put the cursor in the answer's text, where the next answer is to start.",
            ));
        }
        self.replace_by(answer, &[first.to_owned(), rewrapped(second)])
    }

    /// Makes an answer of each sentence of one.
    pub fn split_into_sentences(&mut self, answer: HintPosition) -> Result<ChangeAndSelection, Refusal> {
        self.replace_by(answer, &sentences(&self.source.text(answer).unwrap_or_default()))
    }

    fn replace_by(&mut self, answer: HintPosition, parts: &[String]) -> Result<ChangeAndSelection, Refusal> {
        let (Level::Answer, [first, rest @ ..], 2..) = (answer.level(), parts, parts.len()) else {
            return Err(Refusal::new("Select an answer that has more than one sentence."));
        };
        let next = answer.sibling(answer.index() + 1);
        let change = self.edit(format!("Split {} into {}", name(answer), parts.len()), |source| {
            source.insert(next, rest)?;
            source.set_text(answer, first)
        })?;
        Ok((change, Some(next)))
    }

    /// Adds an empty item at `level` after `near`, or at the end of the item of `near` that can hold it.
    pub fn add(&mut self, level: Level, near: Option<HintPosition>) -> Result<ChangeAndSelection, Refusal> {
        let place = self.slot_near(level, near)?;
        Ok((self.edit(format!("Added {}", name(place)), |source| source.insert(place, &[""]))?, Some(place)))
    }

    /// Adds an answer for each line, bullet or paragraph of `text`, placed as by [`add`](Self::add).
    pub fn paste(&mut self, near: Option<HintPosition>, text: &str) -> Result<ChangeAndSelection, Refusal> {
        let (place, mut pasted) = (self.slot_near(Level::Answer, near)?, 0);
        let change = self.edit("", |source| source.paste_answers(place, text).map(|count| pasted = count))?;
        let last = place.sibling(place.index() + pasted.saturating_sub(1));
        Ok((change.described(format!("Pasted {}", count(pasted, "answer"))), Some(last)))
    }

    pub fn remove(&mut self, place: HintPosition) -> Result<ChangeAndSelection, Refusal> {
        let change = self.edit(format!("Deleted {}", name(place)), |source| source.remove(place))?;
        let last = self.source.count(place.parent()).checked_sub(1);
        Ok((change, last.map(|last| place.sibling(place.index().min(last))).or(place.parent())))
    }

    /// Moves an item in front of the one now at `to`.
    pub fn move_to(&mut self, from: HintPosition, to: HintPosition) -> Result<ChangeAndSelection, Refusal> {
        let mut landed = from;
        let change = self.edit("", |source| source.move_item(from, to).map(|place| landed = place))?;
        Ok((change.described(format!("Moved {} to {}", name(from), name(landed))), Some(landed)))
    }

    /// Where an item goes when moved one step: past a sibling, or over the edge into the next parent.
    pub fn step(&self, from: HintPosition, down: bool) -> Option<HintPosition> {
        let source = &self.source;
        match (down, from.index().checked_sub(1)) {
            (false, Some(above)) => Some(from.sibling(above)),
            (true, _) if from.index() + 1 < source.count(from.parent()) => {
                Some(from.sibling(from.index() + 2))
            }
            _ => {
                let parents = self.places(from.parent()?.level());
                let at = parents.iter().position(|parent| Some(*parent) == from.parent())?;
                let next = *parents.get(if down { at + 1 } else { at.checked_sub(1)? })?;
                next.child(if down { 0 } else { source.count(Some(next)) })
            }
        }
    }

    /// Every item at one level, in order.
    pub fn places(&self, level: Level) -> Vec<HintPosition> {
        let children = |parent: HintPosition| {
            (0..self.source.count(Some(parent))).filter_map(move |index| parent.child(index))
        };
        match level {
            Level::Topic => (0..self.source.count(None)).map(HintPosition::Topic).collect(),
            Level::Question => self.places(Level::Topic).into_iter().flat_map(children).collect(),
            Level::Answer => self.places(Level::Question).into_iter().flat_map(children).collect(),
        }
    }

    pub fn rewrap(&mut self, place: Option<HintPosition>) -> Result<Change, Refusal> {
        let what = place.map_or_else(|| "every answer".to_owned(), name);
        self.edit(format!("Rewrapped {what}"), |source| source.rewrap(place))
    }

    pub fn repair(&mut self, repairs: &[HintFix]) -> Result<Change, Refusal> {
        let description = format!("Repaired {} in {}", count(repairs.len(), "problem"), self.path.name());
        self.edit(description, |source| source.repair(repairs.iter().copied()))
    }

    fn slot_near(&self, level: Level, near: Option<HintPosition>) -> Result<HintPosition, Refusal> {
        let mut lineage = std::iter::successors(near, |place| place.parent());
        if let Some(peer) = lineage.find(|place| place.level() == level) {
            return Ok(peer.sibling(peer.index() + 1));
        }
        let at_end = near.and_then(|parent| parent.child(self.source.count(Some(parent))));
        match level {
            Level::Topic => Ok(HintPosition::Topic(self.source.count(None))),
            Level::Question => {
                at_end.ok_or_else(|| Refusal::new("Select the topic that the question belongs to."))
            }
            Level::Answer => at_end
                .filter(|place| place.level() == level)
                .ok_or_else(|| Refusal::new("Select the question that the answer belongs to.")),
        }
    }
}

/// "answer 2.1.3": its topic, question and own number.
pub fn name(place: HintPosition) -> String {
    let mut numbers: Vec<_> = std::iter::successors(Some(place), |place| place.parent()).collect();
    numbers.reverse();
    let numbers: Vec<_> = numbers.iter().map(|place| (place.index() + 1).to_string()).collect();
    format!("{} {}", place.level(), numbers.join("."))
}

/// The folder of the board's POPHINT.EXE, if it has one.
pub fn pophint_folder(board: &Board) -> Option<BoardPath> {
    struct Found(Option<BoardPath>);
    let find = |board: &Board| {
        Found(board.folders().find(|folder| board.find(folder, "POPHINT.EXE").is_some()).cloned())
    };
    board.cached(find).0.clone()
}

/// Where new sources go: beside the others or POPHINT, or else in HINTS.
pub fn usual_folder(board: &Board) -> BoardPath {
    let beside = board.files_of(FileKind::HintSource).next().map(BoardPath::parent);
    beside.or_else(|| pophint_folder(board)).unwrap_or_else(|| board.path_for(&BoardPath::root(), "HINTS"))
}

/// Creates a source in `folder`. A name without an extension gets .TXT.
pub fn create(
    board: &Board,
    folder: &BoardPath,
    name: &str,
    hints: &Hints,
) -> Result<(Change, BoardPath), Refusal> {
    let name = name.trim().to_ascii_uppercase();
    let name = if name.contains('.') { name } else { name + ".TXT" };
    if !is_dos_name(&name) {
        return Err(Refusal::new(
            "MAKEHINT needs a DOS name: up to 8 letters or digits, such as CASTLE.TXT.",
        ));
    }
    let path = board.path_for(folder, &name);
    if FileKind::by_name(&path).is_some() {
        return Err(Refusal::new(format!("{name} is the name of another kind of file. End it with .TXT.")));
    }
    if board.exists(&path) {
        return Err(Refusal::new(format!(
            "{} is already there. Choose another name.",
            board.display_path(&path)
        )));
    }
    Ok((Change::new(format!("Created {name}")).write(&path, hints.to_source()?.to_bytes()), path))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str =
        "TOPIC 1 A\nQUESTION 1 B\nANSWER 1 c\nANSWER 2 d\nTOPIC 2 E\nTOPIC 3 F\nQUESTION 1 G\n";

    fn file() -> HintFile {
        HintFile::read(&Board::from_files(&[("H.TXT", TEXT)]), &BoardPath::new("H.TXT")).unwrap()
    }

    #[test]
    fn a_step_past_the_last_sibling_goes_into_the_next_parent() {
        let file = file();
        assert_eq!(file.step(HintPosition::Answer(0, 0, 1), true), Some(HintPosition::Answer(2, 0, 0)));
        assert_eq!(file.step(HintPosition::Question(2, 0), false), Some(HintPosition::Question(1, 0)));
        assert_eq!(file.step(HintPosition::Answer(0, 0, 0), true), Some(HintPosition::Answer(0, 0, 2)));
        assert_eq!(
            [file.step(HintPosition::Topic(0), false), file.step(HintPosition::Question(2, 0), true)],
            [None, None]
        );
    }

    #[test]
    fn a_new_item_goes_after_the_selection_or_inside_it() {
        let added = |level, near| file().add(level, near).map(|(_, place)| place.unwrap());
        assert_eq!(added(Level::Topic, Some(HintPosition::Answer(0, 0, 0))), Ok(HintPosition::Topic(1)));
        assert_eq!(
            added(Level::Answer, Some(HintPosition::Question(0, 0))),
            Ok(HintPosition::Answer(0, 0, 2))
        );
        assert!(added(Level::Answer, Some(HintPosition::Topic(1))).is_err());
    }

    #[test]
    fn an_answer_becomes_a_question_with_the_answers_after_it_or_joins_its_neighbour() {
        let (mut split, mut joined) = (file(), file());
        drop(split.make_question(HintPosition::Answer(0, 0, 0)).unwrap());
        let texts =
            [HintPosition::Answer(0, 0, 0), HintPosition::Question(0, 1), HintPosition::Answer(0, 1, 0)];
        assert_eq!(texts.map(|place| split.source.text(place).unwrap_or_default()), ["", "c", "d"]);
        drop(joined.join(HintPosition::Answer(0, 0, 1)).unwrap());
        assert_eq!(joined.source.hints().topics[0].questions[0].answers, ["c d"]);
        assert!(joined.join(HintPosition::Answer(0, 0, 0)).is_err());
    }

    #[test]
    fn a_new_source_is_found_as_one_and_replaces_nothing() {
        let board = Board::from_files(&[("H.TXT", TEXT)]);
        let created = |name| create(&board, &BoardPath::root(), name, &Hints::new("Game", Vec::new()));
        let (change, path) = created("castle").unwrap();
        assert_eq!(
            (path.name().as_str(), board.with(&change).unwrap().kind(&path)),
            ("CASTLE.TXT", Some(FileKind::HintSource))
        );
        assert!(
            ["h.txt", "X.HNT", "../X", "TOO LONG A NAME", ""].into_iter().all(|name| created(name).is_err())
        );
    }
}
