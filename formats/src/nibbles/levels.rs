//! levels.asm: every 19 longwords are a level.

use std::ops::Range;

use super::Maze;
use super::assembler::{Statement, is_comment, number, spelled_like};
use crate::{DosText, Invalid, Problem, Severity};

#[derive(Debug, Clone)]
struct Row {
    line: usize,
    operand: Range<usize>,
    value: Option<u32>,
}

/// A level's lines. Its comments and rows travel when levels are reordered. Its labels stay, because
/// the program finds the levels by them.
#[derive(Debug, Clone, Default)]
struct Block {
    comments: Vec<String>,
    body: Vec<String>,
    /// Each with the number of comments above it.
    labels: Vec<(usize, String)>,
    /// What stands in front of the first row's `dc.l`.
    first_margin: String,
    /// The lines between the level before and this one.
    gap: Vec<String>,
    /// Its number when the file was read.
    number: usize,
}

/// levels.asm. Levels are indexed from 0.
#[derive(Debug, Clone, Default)]
pub struct Levels {
    text: DosText,
    rows: Vec<Row>,
    /// Lines of `dc.l` with a name where a number could be, such as a table of addresses.
    named: Vec<usize>,
}

impl Levels {
    pub fn parse(bytes: &[u8]) -> Self {
        let mut levels = Self { text: DosText::parse(bytes), ..Self::default() };
        for (line, text) in levels.text.lines().enumerate() {
            let statement = Statement::parse(&text);
            for operand in statement.operands.iter().filter(|_| statement.operation == "dc.l") {
                let spelling = &text[operand.clone()];
                if spelling.starts_with(|c: char| c.is_ascii_digit() || "%$-".contains(c)) {
                    levels.rows.push(Row { line, operand: operand.clone(), value: number(spelling) });
                } else if levels.named.last() != Some(&line) {
                    levels.named.push(line);
                }
            }
        }
        levels
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.text.to_bytes()
    }

    pub fn len(&self) -> usize {
        self.rows.len() / Maze::ROWS
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A level's walls. A row that is no number counts as all floor.
    pub fn maze(&self, level: usize) -> Option<Maze> {
        let rows = self.rows_of(level).ok()?;
        Some(Maze { rows: rows.each_ref().map(|row| row.value.unwrap_or(0)) })
    }

    /// The line, from 1, that holds a row of a level.
    pub fn line(&self, level: usize, row: usize) -> Option<usize> {
        Some(self.rows_of(level).ok()?.get(row)?.line + 1)
    }

    /// What the comment above a level calls it, without "Level 3:".
    pub fn name(&self, level: usize) -> Option<String> {
        self.comments(level)?.find_map(|(_, comment)| {
            Some(comment[name_in(&comment, level + 1)].to_owned()).filter(|name| !name.is_empty())
        })
    }

    /// Changes what the comment above a level calls it. A level without such a comment gets one.
    pub fn rename(&mut self, level: usize, name: &str) -> Result<(), Invalid> {
        self.rows_of(level)?;
        let (number, name) = (level + 1, name.trim());
        let comments: Vec<_> = self.comments(level).into_iter().flatten().collect();
        let named = comments.iter().find(|(_, comment)| !name_in(comment, number).is_empty());
        let numbered = comments
            .iter()
            .find_map(|(line, comment)| Some((line, comment, own_number(comment, number)?.end)));
        let (lines, text) = match (named, numbered) {
            (Some((line, comment)), _) => {
                let old = name_in(comment, number);
                (*line..line + 1, format!("{}{name}{}", &comment[..old.start], &comment[old.end..]))
            }
            (None, _) if name.is_empty() => return Ok(()),
            (None, Some((line, comment, end))) => {
                let rest = comment[end..].trim_start_matches(':').trim_end();
                (*line..line + 1, format!("{}: {name}{rest}", &comment[..end]))
            }
            (None, None) => (self.lead(level)..self.lead(level), format!("; Level {number}: {name}")),
        };
        let mut renamed = self.text.clone();
        renamed.splice(lines, [text])?;
        *self = Self::parse(&renamed.to_bytes());
        Ok(())
    }

    /// The comments right above a level, each with its line from 0.
    fn comments(&self, level: usize) -> Option<impl Iterator<Item = (usize, String)>> {
        let lead = self.lead(level)..self.rows_of(level).ok()?[0].line;
        Some(lead.filter_map(|line| Some((line, self.text.line(line)?))).filter(|(_, text)| is_comment(text)))
    }

    /// Rows that cannot be read, and a last level that is not whole. See also [`Maze::faults`].
    pub fn problems(&self) -> Vec<Problem> {
        let unreadable = self.rows.iter().filter(|row| row.value.is_none()).map(|row| {
            let message = "This row is not a longword. Write it as % and up to 32 ones and zeros, as $ and hex digits, or in decimal.";
            Problem::new(Severity::Error, "nibbles-row", row.line + 1, message)
        });
        let named = self.named.iter().map(|line| {
            let message =
                "This dc.l holds a name and not a number, so it is not counted as a row of a level.";
            Problem::new(Severity::Note, "nibbles-named-row", line + 1, message)
        });
        unreadable.chain(named).chain(self.miscounted()).collect()
    }

    fn miscounted(&self) -> Option<Problem> {
        if self.rows.is_empty() {
            return Some(Problem::new(
                Severity::Error,
                "nibbles-row-count",
                None,
                "There is no level: no line has dc.l and a number. Add a level.",
            ));
        }
        let left_over = self.rows.len() % Maze::ROWS;
        let mut runs = self.rows.chunk_by(|above, below| below.line <= above.line + 1);
        let run = runs.find(|run| left_over > 0 && !run.len().is_multiple_of(Maze::ROWS))?;
        let message = format!(
            "There are {} rows from here to the next gap, but a level has {}, so the rows after them fall in the wrong level. Add or remove rows.",
            run.len(),
            Maze::ROWS
        );
        Some(Problem::new(Severity::Error, "nibbles-row-count", run.first()?.line + 1, message))
    }

    /// Rewrites the rows that differ from `maze`, each in the base it was written in.
    pub fn set_maze(&mut self, level: usize, maze: &Maze) -> Result<(), Invalid> {
        let rows = self.rows_of(level)?.clone();
        // Backwards, so that a longer number does not move the others on its line.
        for (row, value) in
            rows.into_iter().zip(maze.rows).rev().filter(|(row, value)| row.value.unwrap_or(0) != *value)
        {
            let mut text = self.text.line(row.line).unwrap_or_default();
            text.replace_range(row.operand.clone(), &spelled_like(&text[row.operand], value));
            self.text.set_line(row.line, &text)?;
        }
        *self = Self::parse(&self.to_bytes());
        Ok(())
    }

    /// Adds a level at the end, spelled like the last one.
    pub fn push(&mut self, maze: &Maze, name: &str) -> Result<(), Invalid> {
        let mut blocks = self.blocks()?;
        let comment =
            format!("; Level {}{}{name}", blocks.len() + 1, if name.is_empty() { "" } else { ": " });
        let model = self.rows.first().and_then(|row| Some((self.text.line(row.line)?, row)));
        let model = model.as_ref().map_or("%00000000000000000000", |(line, row)| &line[row.operand.clone()]);
        let margin =
            blocks.last().and_then(|last| last.body.last()).map_or("\t", |line| split_margin(line).0);
        let margin = if margin.trim().is_empty() { margin } else { "\t" };
        let mut body: Vec<_> =
            maze.rows.iter().map(|row| format!("{margin}dc.l\t{}", spelled_like(model, *row))).collect();
        body[0] = split_margin(&body[0]).1.to_owned();
        blocks.push(Block { comments: vec![comment], body, number: blocks.len() + 1, ..Block::default() });
        self.arrange(&blocks)
    }

    /// Adds a copy of a level, with its comments, right after it.
    pub fn duplicate(&mut self, level: usize) -> Result<(), Invalid> {
        self.rows_of(level)?;
        let mut blocks = self.blocks()?;
        blocks.insert(level, blocks[level].clone());
        self.arrange(&blocks)
    }

    /// Moves a level so that its index is `to`.
    pub fn move_level(&mut self, level: usize, to: usize) -> Result<(), Invalid> {
        self.rows_of(level.max(to))?;
        let mut blocks = self.blocks()?;
        let moved = blocks.remove(level);
        blocks.insert(to, moved);
        self.arrange(&blocks)
    }

    /// Removes a level with its comments. The only level cannot be removed.
    pub fn remove(&mut self, level: usize) -> Result<(), Invalid> {
        self.rows_of(level)?;
        if self.len() == 1 {
            return Err(Invalid::new("The game needs at least one level."));
        }
        let mut blocks = self.blocks()?;
        blocks.remove(level);
        self.arrange(&blocks)
    }

    fn rows_of(&self, level: usize) -> Result<&[Row; Maze::ROWS], Invalid> {
        self.rows.as_chunks().0.get(level).ok_or_else(|| Invalid::new("That level is no longer in the file."))
    }

    /// The first of the comments and labels right above a level. The file's heading is not among them.
    fn lead(&self, level: usize) -> usize {
        let first = self.rows_of(level).map_or(0, |rows| rows[0].line);
        let line = |index| self.text.line(index).unwrap_or_default();
        let introduces = |index: &usize| is_comment(&line(*index)) || is_label(&line(*index));
        let lead = (0..first).rev().take_while(introduces).last().unwrap_or(first);
        if lead > 0 {
            return lead;
        }
        (0..first)
            .rfind(|index| is_comment(&line(*index)) && own_number(&line(*index), 1).is_some())
            .unwrap_or(first)
    }

    fn blocks(&self) -> Result<Vec<Block>, Invalid> {
        if let Some(problem) = self.miscounted().filter(|_| !self.rows.is_empty()) {
            return Err(Invalid::new(format!(
                "Mend line {} first. {}",
                problem.line.unwrap_or(1),
                problem.message
            )));
        }
        let lines = |range: Range<usize>| range.filter_map(|line| self.text.line(line)).collect::<Vec<_>>();
        let (mut blocks, mut next) = (Vec::new(), self.lead(0));
        for (level, [first, .., last]) in self.rows.as_chunks::<{ Maze::ROWS }>().0.iter().enumerate() {
            if first.line < next {
                return Err(Invalid::new(format!(
                    "Line {} holds rows of two levels. Split it first.",
                    first.line + 1
                )));
            }
            let lead = self.lead(level);
            let mut block = Block {
                gap: lines(next..lead),
                body: lines(first.line..last.line + 1),
                number: level + 1,
                ..Block::default()
            };
            for line in lines(lead..first.line) {
                if is_comment(&line) {
                    block.comments.push(line)
                } else {
                    block.labels.push((block.comments.len(), line))
                }
            }
            let (margin, row) = split_margin(&block.body[0]);
            (block.first_margin, block.body[0]) = (margin.to_owned(), row.to_owned());
            blocks.push(block);
            next = last.line + 1;
        }
        Ok(blocks)
    }

    /// Writes the comments and rows of `contents` between the labels and gaps that the file has now.
    fn arrange(&mut self, contents: &[Block]) -> Result<(), Invalid> {
        let mut frames = self.blocks()?;
        if contents.len() > frames.len() {
            frames.push(frame_after(frames.last()));
        }
        let mut lines = Vec::new();
        for (number, (frame, content)) in (1..).zip(frames.iter().zip(contents)) {
            lines.extend(frame.gap.iter().cloned());
            let mut lead: Vec<_> =
                content.comments.iter().map(|line| renumbered(line, content.number, number)).collect();
            for (above, label) in frame.labels.iter().rev() {
                let is_last = *above == frame.comments.len() && *above > 0;
                lead.insert(
                    if is_last { content.comments.len() } else { (*above).min(content.comments.len()) },
                    label.clone(),
                );
            }
            lines.extend(lead);
            let margins = std::iter::once(frame.first_margin.as_str()).chain(std::iter::repeat(""));
            lines.extend(margins.zip(&content.body).map(|(margin, line)| format!("{margin}{line}")));
        }
        // Only blank lines go with the last level's place. Anything else above it stays.
        let dropped = frames.iter().skip(contents.len()).flat_map(|frame| &frame.gap);
        lines.extend(dropped.filter(|line| !line.trim().is_empty()).cloned());
        let range =
            self.rows.last().map_or(self.text.len()..self.text.len(), |last| self.lead(0)..last.line + 1);
        self.text.splice(range, lines)?;
        *self = Self::parse(&self.to_bytes());
        Ok(())
    }
}

/// The place for one more level. It has a label only if the last one's counts the levels.
fn frame_after(last: Option<&Block>) -> Block {
    let Some(last) = last else {
        return Block { gap: vec![String::new()], first_margin: "\t".to_owned(), ..Block::default() };
    };
    let next_label = |line: &str| {
        let statement = Statement::parse(line);
        let stem = statement.name().trim_end_matches(|c: char| c.is_ascii_digit());
        let counts = statement.name()[stem.len()..].parse() == Ok(last.number);
        let colon = if line[statement.label.clone()].ends_with(':') { ":" } else { "" };
        counts.then(|| format!("{stem}{}{colon}", last.number + 1))
    };
    let first_margin = match next_label(&last.first_margin) {
        _ if last.first_margin.trim().is_empty() => last.first_margin.clone(),
        label => label.unwrap_or_default() + "\t",
    };
    let labels = last.labels.iter().filter_map(|(above, label)| Some((*above, next_label(label)?))).collect();
    Block {
        gap: vec![String::new()],
        labels,
        first_margin,
        comments: last.comments.clone(),
        ..Block::default()
    }
}

fn is_label(line: &str) -> bool {
    let statement = Statement::parse(line);
    !statement.label.is_empty() && statement.operation.is_empty()
}

/// A row's label and indentation, and the rest.
fn split_margin(line: &str) -> (&str, &str) {
    let after_label = &line[Statement::parse(line).label.end..];
    line.split_at(line.len() - after_label.trim_start().len())
}

/// Where a comment has a level's name: after its number, and inside any decoration.
fn name_in(comment: &str, number: usize) -> Range<usize> {
    let is_decoration = |c: char| c.is_whitespace() || ";*:=-.".contains(c);
    let after_number = own_number(comment, number).map_or(0, |digits| digits.end);
    let rest = comment[after_number..].trim_start_matches(is_decoration);
    let start = comment.len() - rest.len();
    start..start + rest.trim_end_matches(is_decoration).len()
}

/// Where a comment says "Level" and this number.
fn own_number(comment: &str, number: usize) -> Option<Range<usize>> {
    let after = comment.to_ascii_lowercase().find("level")? + "level".len();
    let rest = comment[after..].trim_start_matches([' ', '#']);
    let start = comment.len() - rest.len();
    let digits = start..start + rest.bytes().take_while(u8::is_ascii_digit).count();
    (comment[digits.clone()].parse() == Ok(number)).then_some(digits)
}

fn renumbered(comment: &str, old: usize, new: usize) -> String {
    let mut comment = comment.to_owned();
    if let Some(digits) = own_number(&comment, old).filter(|_| old != new) {
        comment.replace_range(digits, &new.to_string());
    }
    comment
}
