//! Telling a hint source from the other text files of a board.

use super::Level;
use super::syntax::ItemHeading;
use crate::DosText;

/// A title or a note may stand above the first topic. A manual has far more above its example.
const MOST_LINES_ABOVE: usize = 4;

/// How new sources are marked, so that one is still found while it has no topic.
pub(super) const MARK: &str = "; A hint source for POPHINT.";

/// Whether a file that starts with these bytes is a hint source. Its first 16 KB are enough.
pub fn is_hint_source(first_bytes: &[u8]) -> bool {
    let text = DosText::parse(first_bytes);
    let lines = || (0..text.len()).filter_map(|index| text.raw_line(index)).map(<[u8]>::trim_ascii);
    let numbered =
        |line| ItemHeading::parse(line).filter(|head| head.number.is_some()).map(|head| head.level);
    let levels: Vec<_> =
        lines().filter(|line| !line.is_empty() && !line.starts_with(b";")).map(numbered).collect();
    let has = |level| levels.contains(&Some(level));
    let starts_soon = levels.iter().take(MOST_LINES_ABOVE + 1).any(Option::is_some);
    let only_items = levels.iter().all(Option::is_some);
    let depths = Level::ALL.into_iter().filter(|level| has(*level)).count();
    let starts_with_an_item = levels.first().is_some_and(Option::is_some);
    lines().take(MOST_LINES_ABOVE).any(|line| line == MARK.as_bytes())
        || (only_items && has(Level::Topic))
        || (starts_soon && depths == Level::ALL.len())
        || (starts_with_an_item && has(Level::Answer) && has(Level::Topic))
}
