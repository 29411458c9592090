//! What is left of two questions once their equal words, respaced words and typos are paired off.

use strsim::osa_distance;

use super::english;

const MAX_TYPOS: usize = 3;
/// With more unequal words than this on either side, two questions are simply different.
const MAX_UNEQUAL: usize = 8;

pub struct Word {
    pub text: String,
    /// It has a capital, though it does not open the question.
    pub is_name: bool,
}

impl Word {
    pub fn singular(&self) -> &str {
        self.text.strip_suffix('s').unwrap_or(&self.text)
    }

    pub fn is_filler(&self) -> bool {
        english::is_filler(self.text.as_bytes())
    }
}

/// Whether two words, so many edits apart, may be taken for one.
type IsTypo<'a> = &'a dyn Fn(&Word, &Word, usize) -> bool;

pub struct UnmatchedWords<'a> {
    pub a: Vec<&'a Word>,
    pub b: Vec<&'a Word>,
    typos: usize,
}

impl<'a> UnmatchedWords<'a> {
    /// `None` when too much differs.
    pub fn of(a: &'a [Word], b: &'a [Word], is_typo: IsTypo) -> Option<Self> {
        let mut rest = Self::unequal(a, b);
        if rest.a.len().max(rest.b.len()) > MAX_UNEQUAL {
            return None;
        }
        rest.pair_off(&[(1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (1, 1)], 0, &|_, _, _| true);
        rest.pair_off(&[(1, 1), (1, 2), (2, 1), (2, 2)], 1, is_typo);
        rest.pair_off(&[(1, 1)], 2, is_typo);
        (rest.typos <= MAX_TYPOS).then_some(rest)
    }

    /// The common start and end go first, so that of a repeated word the right one is left.
    fn unequal(a: &'a [Word], b: &'a [Word]) -> Self {
        let (a, b) = middles(a, b, |x, y| x.text == y.text);
        let mut b: Vec<_> = b.iter().collect();
        let mut take =
            |word: &Word| b.iter().position(|other| other.text == word.text).map(|at| b.remove(at));
        let a = a.iter().filter(|word| take(word).is_none()).collect();
        Self { a, b, typos: 0 }
    }

    /// Removes runs of words, as many on each side as a shape says, that are `distance` edits apart.
    fn pair_off(&mut self, shapes: &[(usize, usize)], distance: usize, is_typo: IsTypo) {
        for &(a_count, b_count) in shapes {
            let find = |a: &[&Word], b: &[&Word]| {
                a.windows(a_count).enumerate().find_map(|(at, x)| {
                    let fits = |y: &[&Word]| {
                        may_be_apart(x, y, distance) && {
                            let (x, y) = (joined(x), joined(y));
                            are_apart(&x.text, &y.text, distance) && is_typo(&x, &y, distance)
                        }
                    };
                    Some((at, b.windows(b_count).position(fits)?))
                })
            };
            while let Some((a_at, b_at)) = find(&self.a, &self.b) {
                self.a.drain(a_at..a_at + a_count);
                self.b.drain(b_at..b_at + b_count);
                self.typos += distance;
            }
        }
    }
}

/// Two lists without the start and the end that they have in common.
pub fn middles<'a, T>(mut a: &'a [T], mut b: &'a [T], same: fn(&T, &T) -> bool) -> (&'a [T], &'a [T]) {
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b)
        && same(x, y)
    {
        (a, b) = (a_rest, b_rest);
    }
    while let ([a_rest @ .., x], [b_rest @ .., y]) = (a, b)
        && same(x, y)
    {
        (a, b) = (a_rest, b_rest);
    }
    (a, b)
}

/// Words without their spaces. "is not" is contracted again, to meet a mistyped "isn't".
fn joined(run: &[&Word]) -> Word {
    let text = match run {
        [verb, not] if not.text == "not" => format!("{}nt", verb.text.trim_end_matches('n')),
        _ => run.iter().map(|word| word.text.as_str()).collect(),
    };
    Word { text, is_name: run.iter().any(|word| word.is_name) }
}

/// Rules most runs out without joining them: an edit brings in one new letter at most, and takes one away.
fn may_be_apart(a: &[&Word], b: &[&Word], distance: usize) -> bool {
    let letters = |run: &[&Word]| {
        run.iter().flat_map(|word| word.text.bytes()).fold(0_u64, |set, letter| set | 1 << (letter % 64))
    };
    let is_contracted = a.iter().chain(b).any(|word| word.text == "not");
    is_contracted || (letters(a) ^ letters(b)).count_ones() as usize <= 2 * distance
}

fn are_apart(a: &str, b: &str, distance: usize) -> bool {
    if distance == 0 {
        // What is left of "can't" and "can t".
        return a == b || matches!((a, b), ("t", "not") | ("not", "t"));
    }
    // A year may lose a digit or have a letter for one. Any other change makes another number.
    let same_number = || digits(a) == digits(b) || (distance == 1 && digits(a).len() + digits(b).len() == 7);
    a.len().abs_diff(b.len()) <= distance
        && osa_distance(a, b) == distance
        && same_number()
        && !english::are_confusable(a, b)
}

pub fn digits(word: &str) -> String {
    word.matches(|digit: char| digit.is_ascii_digit()).collect()
}
