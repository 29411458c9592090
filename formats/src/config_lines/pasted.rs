//! Line numbers and comments pasted into a config from a manual's example.

use super::{ConfigProblem, Shape};
use crate::DosText;

/// A config's lines, told apart from whatever was pasted around their values.
pub(crate) struct Pasted {
    lines: Vec<Line>,
}

struct Line {
    value: String,
    numbered: bool,
    commented: bool,
}

impl Pasted {
    /// `shapes` has one entry a line, and `openings` the first words of the manual's comments.
    pub(crate) fn find(text: &DosText, shapes: &[Shape], openings: &[&str]) -> Self {
        let lines: Vec<_> = (1..).zip(text.lines()).zip(shapes).collect();
        // A category may be called "12 Monkeys" or hold a wide gap, so free text is only suspected
        // in a file that shows the habit on other lines too.
        let own_numbers = lines.iter().filter(|((number, line), _)| after_number(line, *number, 0).is_some());
        let all_numbered = own_numbers.count() >= 3;
        let unnumbered = lines.iter().map(|((number, line), shape)| {
            let rest = after_number(line, *number, usize::from(all_numbered)).filter(|rest| match shape {
                _ if all_numbered => true,
                Shape::Path | Shape::Word => !rest.is_empty(),
                Shape::Number => rest.starts_with(|c: char| c.is_ascii_digit()),
                Shape::Words => false,
            });
            (rest.unwrap_or(line), rest.is_some(), **shape)
        });
        let unnumbered: Vec<_> = unnumbered.collect();
        let plain_comments = unnumbered
            .iter()
            .filter(|(line, _, shape)| comment_start(line, *shape, openings, false).is_some());
        let habit = plain_comments.count() >= 2;
        let lines = unnumbered.into_iter().map(|(line, numbered, shape)| {
            let start = comment_start(line, shape, openings, habit);
            let value = start.and_then(|start| line.get(..start)).map_or(line, str::trim_end);
            Line { value: value.to_owned(), numbered, commented: start.is_some() }
        });
        Self { lines: lines.collect() }
    }

    /// The value on a line, from 1, without what was pasted. A missing line is blank.
    pub(crate) fn value(&self, line: usize) -> &str {
        self.line(line).map_or("", |line| &line.value)
    }

    /// Whether a line, from 1, holds more than its value.
    pub(crate) fn touches(&self, line: usize) -> bool {
        self.line(line).is_some_and(|line| line.numbered || line.commented)
    }

    /// One fault for all that was pasted: once some lines were repaired, the others might not be recognised.
    pub(crate) fn fault(&self) -> Option<ConfigProblem> {
        let touched: Vec<_> = (1..=self.lines.len()).filter(|&line| self.touches(line)).collect();
        let (first, last) = (*touched.first()?, *touched.last()?);
        let what = match (self.lines.iter().any(|l| l.numbered), self.lines.iter().any(|l| l.commented)) {
            (true, true) => "line numbers and comments",
            (true, false) => "line numbers",
            (false, _) => "comments",
        };
        let place = match touched.len() {
            1 => "this line".to_owned(),
            count => format!("{count} lines, from this one to line {last}"),
        };
        let message = format!(
            "This config has {what} on {place}. The door takes each whole line \
             as a value, and will fail or show it to callers. Leave only the values."
        );
        let values = (first..=last).map(|line| self.value(line).to_owned()).collect();
        let fault = ConfigProblem::error("config-pasted", first, message);
        Some(fault.mend(format!("Remove the {what}"), first - 1..last, values))
    }

    fn line(&self, line: usize) -> Option<&Line> {
        self.lines.get(line.checked_sub(1)?)
    }
}

/// What follows a line's own number, which may be `slack` too high where two lines ran together.
fn after_number(line: &str, own: usize, slack: usize) -> Option<&str> {
    let line = line.trim_start();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let number: usize = word.trim_end_matches(['*', '.', ':', ')']).parse().ok()?;
    (own..=own + slack).contains(&number).then_some(rest.trim_start())
}

fn comment_start(line: &str, shape: Shape, openings: &[&str], habit: bool) -> Option<usize> {
    let indent = line.len() - line.trim_start().len();
    let text = line.trim();
    let starts_a_word =
        |at: &usize| text.get(..*at).is_some_and(|before| before.is_empty() || before.ends_with([' ', '\t']));
    let manuals = openings.iter().filter_map(|opening| text.find(opening)).filter(starts_a_word);
    // With nothing before it, "Your BBS Name" is more likely a value waiting to be filled in.
    let manuals = manuals.filter(|&at| at > 0 || habit).min();
    let gap = ["  ", "\t", " ;"].iter().filter_map(|gap| text.find(gap)).min();
    let space = text.find([' ', '\t']);
    let own = match shape {
        Shape::Word => space,
        // "100 000" is a badly written number, not a comment.
        Shape::Number => space
            .filter(|_| text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(char::is_alphabetic)),
        Shape::Path => gap.into_iter().chain(space.filter(|&at| ends_a_path(text.split_at(at)))).min(),
        Shape::Words => gap.filter(|_| habit),
    };
    manuals.into_iter().chain(own).min().map(|at| indent + at)
}

/// Whether a space parts a whole path from other words, and is not part of a long name.
fn ends_a_path((path, rest): (&str, &str)) -> bool {
    let last_name = path.rsplit('\\').next().unwrap_or(path);
    !rest.contains('\\') && !path.contains('/') && (last_name.is_empty() || last_name.contains('.'))
}
