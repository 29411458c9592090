//! Hand-drawn lists of doors on Synchronet, Mystic and PCBoard, known only by the titles that they show.

use crate::dos::cp437;

/// A door as callers should see it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedTitle<'a> {
    pub title: &'a str,
    /// What callers may type for it. With none, any key beside it passes.
    pub keys: &'a [String],
}

/// A clause for each thing that the screen has wrong. A screen that shows fewer than half the titles uses
/// other words for its doors, and is not judged.
pub fn mistakes(bytes: &[u8], doors: &[ListedTitle<'_>]) -> Vec<String> {
    let rows: Vec<_> = without_codes(&cp437::decode(bytes)).lines().map(words).collect();
    let (mut mistakes, mut shown) = (Vec::new(), 0);
    for ListedTitle { title, keys } in doors {
        let wanted = words(title);
        let before = |row: &Vec<String>| {
            let places = (0..row.len()).filter(|at| !wanted.is_empty() && row[*at..].starts_with(&wanted));
            places
                .map(|at| at.checked_sub(1).map(|at| row[at].clone()).filter(|word| is_key(word)))
                .collect::<Vec<_>>()
        };
        let beside: Vec<_> = rows.iter().flat_map(before).collect();
        shown += usize::from(!beside.is_empty());
        let is_right = |key: &String| {
            keys.iter().any(|right| right.eq_ignore_ascii_case(key.trim_start_matches('0')) || right == key)
        };
        match (beside.iter().flatten().next(), keys.first()) {
            _ if beside.is_empty() => mistakes.push(format!("{title} is missing")),
            (Some(key), Some(right)) if !beside.iter().flatten().any(is_right) => {
                mistakes.push(format!("{title} is shown as {key}, but is {right}"));
            }
            _ => {}
        }
    }
    let is_known = |word: &&String| doors.iter().any(|door| door.keys.is_empty() || door.keys.contains(word));
    let labels = rows.iter().filter(|row| row.len() > 1).filter_map(|row| row.first());
    let numbers =
        labels.filter(|word| word.parse::<u8>().is_ok_and(|number| number > 0) && !word.starts_with('0'));
    mistakes.extend(numbers.filter(|word| !is_known(word)).map(|word| format!("no door is number {word}")));
    if shown > 0 && shown * 2 >= doors.len() { mistakes } else { Vec::new() }
}

/// The screen with another title in place of one that it shows once, if nothing else has to move.
pub fn retitled(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    let text = cp437::decode(bytes);
    let (before, after) =
        text.split_once(old).filter(|(_, after)| !old.is_empty() && !after.contains(old))?;
    let rest = after.trim_start_matches(' ');
    let room = old.chars().count() + after.len() - rest.len();
    let line = without_codes(before.rsplit('\n').next()?);
    let is_alone = !line.ends_with(char::is_alphanumeric)
        && !after
            .trim_start_matches(' ')
            .starts_with(|one: char| one.is_alphanumeric() && after.len() - rest.len() < 2);
    let padding = match without_codes(rest.lines().next().unwrap_or_default()).trim().is_empty() {
        true => (line.chars().count() + new.chars().count() < 80)
            .then(|| room.saturating_sub(new.chars().count()).min(after.len() - rest.len()))?,
        false => room
            .checked_sub(new.chars().count())
            .filter(|padding| *padding > 0 || rest.len() == after.len())?,
    };
    let is_plain = !new.contains(['|', '@']);
    (is_alone && is_plain)
        .then(|| cp437::encode(&format!("{before}{new}{}{rest}", " ".repeat(padding))).ok())?
}

/// The screen with the doors `new` in place of `old`, if it is a plain list: a line for each door, one below the
/// other, and alike in all but key and title. Anything else on those lines could belong to one door, or to a picture.
pub fn relisted(bytes: &[u8], old: &[ListedTitle<'_>], new: &[ListedTitle<'_>]) -> Option<Vec<u8>> {
    const SCREEN_LINES: usize = 24;
    let text = cp437::decode(bytes);
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let first =
        lines.iter().position(|line| old.first().is_some_and(|door| DoorLine::of(line, door).is_some()))?;
    let (above, rest) = lines.split_at(first);
    let (listed, below) = rest.split_at_checked(old.len())?;
    let pattern = DoorLine::of(listed.first()?, old.first()?)?;
    // Drawing the old doors again proves that nothing else is on their lines.
    let draw =
        |doors: &[ListedTitle<'_>]| doors.iter().map(|door| pattern.with(door)).collect::<Option<Vec<_>>>();
    let is_alike = |(drawn, line): (&String, &&str)| drawn.trim_end() == line.trim_end();
    let (above, below) = (above.concat(), below.concat());
    // Text that is put at a place, and a SAUCE record's count of lines, would not follow.
    let is_fixed =
        without_codes(&below).lines().count() > below.lines().count() || below.contains("\x1ASAUCE");
    let grows_too_long = lines.len() <= SCREEN_LINES && lines.len() + new.len() > SCREEN_LINES + old.len();
    if !draw(old)?.iter().zip(listed).all(is_alike) || new.is_empty() || is_fixed || grows_too_long {
        return None;
    }
    let bytes = cp437::encode(&[above, draw(new)?.concat(), below].concat()).ok()?;
    mistakes(&bytes, new).is_empty().then_some(bytes)
}

/// One door's line of a plain list, around its key and title.
struct DoorLine<'a> {
    /// Without the spaces that the key is aligned with.
    before_key: &'a str,
    key_width: usize,
    between: &'a str,
    /// With the spaces after it, if something follows them on the line.
    title_width: Option<usize>,
    after: &'a str,
}

impl<'a> DoorLine<'a> {
    fn of(line: &'a str, door: &ListedTitle<'_>) -> Option<Self> {
        let (key, (head, tail)) = (door.keys.first()?, line.split_once(door.title)?);
        let is_wordless = |text: &str| !without_codes(text).contains(char::is_alphanumeric);
        let mut splits =
            head.match_indices(key.as_str()).map(|(at, _)| (&head[..at], &head[at + key.len()..]));
        let is_key = |(before, between): &(&str, &str)| {
            is_wordless(before) && is_wordless(between) && words(&without_codes(head)) == words(key)
        };
        let (start, between) = splits.find(is_key)?;
        let (before_key, after) = (start.trim_end_matches(' '), tail.trim_start_matches(' '));
        let is_followed = !without_codes(after).trim().is_empty();
        (is_wordless(tail) && line.ends_with('\n') && without_codes(line).lines().count() == 1).then(|| {
            Self {
                before_key,
                key_width: start.len() - before_key.len() + key.len(),
                between,
                title_width: is_followed.then(|| door.title.chars().count() + tail.len() - after.len()),
                after,
            }
        })
    }

    fn with(&self, door: &ListedTitle<'_>) -> Option<String> {
        let Self { before_key, key_width, between, after, .. } = *self;
        let (key, title, width) = (door.keys.first()?, door.title, self.title_width.unwrap_or(0));
        let line = format!("{before_key}{key:>key_width$}{between}{title:width$}{after}");
        let fits = |width| title.chars().count() <= width && key.len() <= key_width;
        let is_narrow = without_codes(&line).trim_end().chars().count() < 80;
        (self.title_width.is_none_or(fits) && is_narrow && !title.contains(['|', '@'])).then_some(line)
    }
}

fn is_key(word: &str) -> bool {
    word.chars().count() == 1 || word.parse::<u16>().is_ok_and(|number| number < 1000)
}

fn words(text: &str) -> Vec<String> {
    text.split(|one: char| !one.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_uppercase)
        .collect()
}

/// Text without the colour codes of ANSI, Synchronet (Ctrl-A), Mystic (`|07`) and PCBoard (`@X07`).
fn without_codes(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.split('\x1A').next().unwrap_or_default().chars());
    while let Some(character) = characters.next() {
        match (character, characters.as_str().as_bytes()) {
            ('\x1B', _) => match characters.find(char::is_ascii_alphabetic) {
                Some('m') => {}
                Some('C') => plain.push(' '),
                _ => plain.push('\n'),
            },
            ('\x01', _) => _ = characters.next(),
            ('|', [b'0'..=b'3', b'0'..=b'9', ..]) => _ = characters.nth(1),
            ('@', [b'X', one, other, ..]) if one.is_ascii_hexdigit() && other.is_ascii_hexdigit() => {
                _ = characters.nth(2)
            }
            _ => plain.push(character),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: &[u8] =
        b"\x1B[1;33m 1\x1B[0m) Darts      \xB3\r\n|142|07) Word\x1B[1CHunt  \xB3\r\n@X0E3) \x01hMaze\r\n";

    fn found(titles: &[&str]) -> Vec<String> {
        let keys: Vec<_> = (1..=titles.len()).map(|number| [number.to_string()]).collect();
        mistakes(
            SCREEN,
            &titles.iter().zip(&keys).map(|(title, keys)| ListedTitle { title, keys }).collect::<Vec<_>>(),
        )
    }

    #[test]
    fn a_screen_is_judged_by_the_titles_that_it_shows() {
        assert_eq!(found(&["Darts", "Word Hunt", "Maze"]), [""; 0]);
        assert_eq!(found(&["Darts", "Word Hunt", "Maze", "Dice"]), ["Dice is missing"]);
        assert_eq!(found(&["Darts", "Maze"]), ["Maze is shown as 3, but is 2", "no door is number 3"]);
        assert_eq!(found(&["Pub Game", "Letters", "Maze"]), [""; 0]);
    }

    #[test]
    fn a_plain_list_follows_its_doors_and_any_other_screen_is_left() {
        let keys = [["1".to_owned()], ["2".to_owned()], ["3".to_owned()]];
        let doors = |titles: &[&'static str]| -> Vec<_> {
            titles.iter().zip(&keys).map(|(title, keys)| ListedTitle { title, keys }).collect()
        };
        let redrawn = |screen: &str, titles| {
            let bytes = relisted(screen.as_bytes(), &doors(&["Darts", "Maze"]), &doors(titles))?;
            String::from_utf8(bytes).ok()
        };
        let boxed = "Games\r\n# |11 1|07) Darts  #\r\n# |11 2|07) Maze   #\r\nChoose";
        let three = "Games\r\n# |11 1|07) Maze   #\r\n# |11 2|07) Darts  #\r\n# |11 3|07) Dice   #\r\nChoose";
        assert_eq!(redrawn(boxed, &["Maze", "Darts", "Dice"]).unwrap(), three);
        assert_eq!(redrawn("1. Darts\n2. Maze\n", &["Maze"]).unwrap(), "1. Maze\n");
        assert_eq!(redrawn(boxed, &["Darts", "Maze", "Word Hunt"]), None);
        for other in [
            "1. Darts  (new)\n2. Maze\n",
            "1. Darts  /\n2. Maze   \\\n",
            "1. Darts   2. Maze\n",
            "1. Darts\nPuzzles\n2. Maze\n",
            "1. Darts\n2. Maze\n\x1B[4;1HChoose",
        ] {
            assert_eq!(redrawn(other, &["Maze"]), None, "{other}");
        }
    }

    #[test]
    fn a_title_is_replaced_only_where_it_fits() {
        let expected = cp437::decode(SCREEN).replace("Darts      ", "Pub Darts  ");
        assert_eq!(cp437::decode(&retitled(SCREEN, "Darts", "Pub Darts").unwrap()), expected);
        assert!(retitled(SCREEN, "Maze", "The Great Maze").unwrap().ends_with(b"The Great Maze\r\n"));
        for (old, new) in [("Darts", "Darts at the Inn"), ("Word Hunt", "Words"), ("Dart", "Dice")] {
            assert_eq!(retitled(SCREEN, old, new), None, "{old}");
        }
    }
}
