//! The codes that a board package obeys in its screen files, besides ANSI's.

use crate::dos::ansi::ANSI_TO_VGA;
use crate::spitfire::door_screen::{Macro, macro_at};

/// No name between two `@` is longer, with its arguments.
const LONGEST_NAME: usize = 64;
const CLEAR: &str = "\x1B[2J";

/// Whose codes a screen holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// The file is sent as it is.
    AnsiOnly,
    /// `@FNAME@`, or a control byte for it.
    Spitfire,
    /// Ctrl-A and a letter, and `@ALIAS@`.
    Synchronet,
    /// `|14` and `|UH`.
    Mystic,
    /// `@X0E` and `@USER@`.
    Pcboard,
}

/// One code of a screen file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DisplayCode {
    /// How many bytes it takes.
    pub length: usize,
    /// The ANSI that does the same. `None` where that depends on the call, as for the caller's name.
    pub ansi: Option<String>,
}

impl Dialect {
    /// The code that starts at `at`.
    pub fn code_at(self, bytes: &[u8], at: usize) -> Option<DisplayCode> {
        let rest = bytes.get(at..)?;
        let (length, ansi) = match self {
            Self::AnsiOnly => None,
            Self::Spitfire => macro_at(bytes, at).map(|(_, kind, length)| match kind {
                Macro::Clear => (length, Some(CLEAR.to_owned())),
                Macro::Silent => (length, Some(String::new())),
                Macro::Value => (length, None),
            }),
            Self::Synchronet => ctrl_a(rest).or_else(|| named(rest)),
            Self::Mystic => pipe_colour(rest).or_else(|| pipe_letters(rest)),
            Self::Pcboard => at_x(rest).or_else(|| named(rest)),
        }?;
        Some(DisplayCode { length, ansi })
    }

    /// The screen with ANSI in place of its codes. Those that depend on the call stay as they are typed.
    pub fn to_ansi(self, bytes: &[u8]) -> Vec<u8> {
        let (mut sent, mut at) = (Vec::with_capacity(bytes.len()), 0);
        while at < bytes.len() {
            let DisplayCode { length, ansi } =
                self.code_at(bytes, at).unwrap_or(DisplayCode { length: 1, ansi: None });
            sent.extend(ansi.as_ref().map_or(&bytes[at..at + length], |ansi| ansi.as_bytes()));
            at += length;
        }
        sent
    }
}

/// The length of what starts `bytes`, if it looks like a colour or a named code of any package.
pub fn likely_code(bytes: &[u8]) -> Option<usize> {
    [ctrl_a, at_x, pipe_colour, named].iter().find_map(|code| code(bytes)).map(|(length, _)| length)
}

type Found = Option<(usize, Option<String>)>;

fn ctrl_a(bytes: &[u8]) -> Found {
    let [0x01, letter, ..] = *bytes else { return None };
    let colour = b"KRGYBMCW".iter().position(|colour| *colour == letter.to_ascii_uppercase());
    let ansi = match (colour, letter.to_ascii_uppercase()) {
        (Some(colour), _) => format!("\x1B[3{colour}m"),
        (_, digit @ b'0'..=b'7') => format!("\x1B[4{}m", char::from(digit)),
        (_, b'H') => "\x1B[1m".to_owned(),
        (_, b'I') => "\x1B[5m".to_owned(),
        (_, b'N' | b'-' | b'_') => "\x1B[0m".to_owned(),
        (_, b'L') => CLEAR.to_owned(),
        (_, b'[') => "\r".to_owned(),
        (_, b']') => "\n".to_owned(),
        (_, b'>') => "\x1B[K".to_owned(),
        (_, 0x80..) => format!("\x1B[{}C", letter - 0x7F),
        _ => String::new(),
    };
    Some((2, Some(ansi)))
}

fn at_x(bytes: &[u8]) -> Found {
    let [b'@', b'X', paper, ink, ..] = *bytes else { return None };
    let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as usize);
    let ansi = match (digit(paper)?, digit(ink)?) {
        // These two save the colours and bring them back.
        (0, 0) | (15, 15) => String::new(),
        (paper, ink) => ink_code(ink) + &paper_code(paper),
    };
    Some((4, Some(ansi)))
}

fn pipe_colour(bytes: &[u8]) -> Found {
    let [b'|', tens @ b'0'..=b'3', ones @ b'0'..=b'9', ..] = *bytes else { return None };
    match usize::from((tens - b'0') * 10 + (ones - b'0')) {
        ink @ ..16 => Some((3, Some(ink_code(ink)))),
        paper @ ..32 => Some((3, Some(paper_code(paper - 16)))),
        _ => None,
    }
}

fn pipe_letters(bytes: &[u8]) -> Found {
    let number = |digits: &[u8]| std::str::from_utf8(digits.get(..2)?).ok()?.parse::<u8>().ok();
    match bytes.strip_prefix(b"|")? {
        [b'C', b'L', ..] => Some((3, Some(CLEAR.to_owned()))),
        [b'C', b'R', ..] => Some((3, Some("\r\n".to_owned()))),
        [b'[', way @ b'A'..=b'D', rest @ ..] => {
            Some((5, Some(format!("\x1B[{}{}", number(rest)?, char::from(*way)))))
        }
        [b'[', b'X', rest @ ..] => match number(rest)? {
            ..=1 => Some((5, Some("\r".to_owned()))),
            column => Some((5, Some(format!("\r\x1B[{}C", column - 1)))),
        },
        [b'$', b'D' | b'X', rest @ ..] if number(rest).is_some() && rest.len() > 2 => Some((6, None)),
        [b'[' | b'$', b'A'..=b'Z' | b'a'..=b'z', rest @ ..] if number(rest).is_some() => Some((5, None)),
        [b'A'..=b'Z' | b'[' | b'&' | b'!', b'A'..=b'Z' | b'0'..=b'9', ..] => Some((3, None)),
        _ => None,
    }
}

fn named(bytes: &[u8]) -> Found {
    let [b'@', b'A'..=b'Z', rest @ ..] = bytes else { return None };
    let end = rest.iter().take(LONGEST_NAME).position(|byte| *byte == b'@' || !byte.is_ascii_graphic())?;
    (rest[end] == b'@').then(|| (end + 3, bytes.starts_with(b"@CLS@").then(|| CLEAR.to_owned())))
}

/// For one of VGA's sixteen colours.
fn ink_code(colour: usize) -> String {
    format!("\x1B[{};3{}m", if colour < 8 { 22 } else { 1 }, ANSI_TO_VGA[colour % 8])
}

fn paper_code(colour: usize) -> String {
    format!("\x1B[{};4{}m", if colour < 8 { 25 } else { 5 }, ANSI_TO_VGA[colour % 8])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn each_package_obeys_only_its_own_codes() {
        let screen = b"\x01h\x01yA |14B @X1EC @USER@ |UH a@b.c";
        let sent = |dialect: Dialect| String::from_utf8(dialect.to_ansi(screen)).unwrap().replace('\x1B', "");
        assert_eq!(sent(Dialect::Synchronet), "[1m[33mA |14B @X1EC @USER@ |UH a@b.c");
        assert_eq!(sent(Dialect::Mystic), "\x01h\x01yA [1;33mB @X1EC @USER@ |UH a@b.c");
        assert_eq!(sent(Dialect::Pcboard), "\x01h\x01yA |14B [1;33m[25;44mC @USER@ |UH a@b.c");
        assert_eq!(Dialect::AnsiOnly.to_ansi(screen), screen);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_code_runs_past_the_end(text in "[\x01|@$\\[XDCL019]{0,12}") {
            for dialect in [Dialect::Spitfire, Dialect::Synchronet, Dialect::Mystic, Dialect::Pcboard] {
                for at in 0..text.len() {
                    let length = dialect.code_at(text.as_bytes(), at).map_or(1, |code| code.length);
                    prop_assert!((1..=text.len() - at).contains(&length));
                }
            }
        }
    }
}
