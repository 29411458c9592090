//! Reading the call out of a drop file that a board has written.

use super::Call;
use crate::{DosText, Invalid};

/// The most that a program with signed numbers of 16 bits can read.
const LARGEST: u16 = i16::MAX.unsigned_abs();
/// What PCBOARD.SYS holds. The other kinds set no limit, but doors have room for little more.
const LONGEST_NAME: usize = 25;
const LONGEST_FIRST_NAME: usize = 15;
const LONGEST_TEXT: usize = 40;

struct Lines(Vec<String>);

impl Lines {
    fn new(bytes: &[u8], fewest: usize, kind: &str) -> Result<Self, Invalid> {
        let tidy = |line: String| line.replace(char::is_control, "").trim().to_owned();
        let lines: Vec<_> = DosText::parse(bytes).lines().take(64).map(tidy).collect();
        match lines.len() {
            count if count < fewest => {
                Err(Invalid::new(format!("{kind} has at least {fewest} lines, and this file has {count}.")))
            }
            _ => Ok(Self(lines)),
        }
    }

    /// Lines count from 1. `None` for a blank one.
    fn text(&self, line: usize) -> Option<String> {
        self.0.get(line - 1).filter(|text| !text.is_empty()).cloned()
    }

    /// A negative number reads as 0, and one that is too large as the largest.
    fn number(&self, line: usize) -> Option<u32> {
        self.text(line)?.parse::<f64>().ok().map(|number| number as u32)
    }

    fn small_number(&self, line: usize) -> Option<u16> {
        self.number(line).map(|number| number.try_into().unwrap_or(u16::MAX))
    }

    fn lacks(&self, line: usize, what: &str) -> Invalid {
        Invalid::new(format!("Line {line} should be {what}."))
    }
}

impl Call {
    /// The call of a DOOR.SYS of 31 or 52 lines. Its password is not read.
    pub fn from_door_sys(bytes: &[u8]) -> Result<Self, Invalid> {
        let (lines, usual) = (Lines::new(bytes, 20, "DOOR.SYS")?, Self::default());
        let minutes =
            lines.number(19).ok_or_else(|| lines.lacks(19, "the minutes that the caller has left"))?;
        let by_minutes = minutes.saturating_mul(60);
        // Boards cap or wrap the seconds at 16 bits, so they count only where the minutes show that they fit.
        let fit = |seconds: &u32| {
            (1..by_minutes.saturating_add(60)).contains(seconds) && by_minutes <= LARGEST.into()
        };
        Ok(Self {
            baud: lines.number(2).filter(|baud| *baud > 0).unwrap_or(usual.baud),
            caller: lines.text(10).or(lines.text(36)).ok_or_else(|| lines.lacks(10, "the caller's name"))?,
            city: lines.text(11).unwrap_or_default(),
            security: lines.small_number(15).ok_or_else(|| lines.lacks(15, "the caller's security level"))?,
            seconds_left: lines.number(18).filter(fit).unwrap_or(by_minutes),
            ansi: !matches!(lines.text(20).unwrap_or_default().to_ascii_uppercase().as_str(), "NG" | "7E"),
            user_number: lines.small_number(26).unwrap_or(usual.user_number),
            birth_date: lines.text(32).unwrap_or(usual.birth_date.clone()),
            sysop: lines.text(35).unwrap_or(usual.sysop.clone()),
            alias: lines.text(36),
            ..usual
        })
    }

    pub fn from_door32_sys(bytes: &[u8]) -> Result<Self, Invalid> {
        let (lines, usual) = (Lines::new(bytes, 10, "DOOR32.SYS")?, Self::default());
        let minutes =
            lines.number(9).ok_or_else(|| lines.lacks(9, "the minutes that the caller has left"))?;
        Ok(Self {
            baud: lines.number(3).filter(|baud| *baud > 0).unwrap_or(usual.baud),
            user_number: lines.small_number(5).unwrap_or(usual.user_number),
            caller: lines.text(6).or(lines.text(7)).ok_or_else(|| lines.lacks(6, "the caller's name"))?,
            alias: lines.text(7),
            city: String::new(),
            security: lines.small_number(8).ok_or_else(|| lines.lacks(8, "the caller's security level"))?,
            seconds_left: minutes.saturating_mul(60),
            ansi: lines.number(10) != Some(0),
            ..usual
        })
    }

    /// The call as an old door can take it: at the usual speed, with numbers of 16 bits and short texts.
    pub fn within_dos_limits(self) -> Self {
        let short = |text: &str, most: usize| text.chars().take(most).collect::<String>().trim().to_owned();
        let (first, last) = super::first_and_last(&self.caller);
        Self {
            caller: short(&format!("{} {last}", short(first, LONGEST_FIRST_NAME)), LONGEST_NAME),
            alias: self.alias.as_deref().map(|alias| short(alias, LONGEST_TEXT)),
            city: short(&self.city, LONGEST_TEXT),
            sysop: short(&self.sysop, LONGEST_TEXT),
            birth_date: short(&self.birth_date, "MM/DD/YYYY".len()),
            baud: Self::default().baud,
            security: self.security.min(LARGEST),
            user_number: self.user_number.min(LARGEST),
            seconds_left: self.seconds_left.min(u32::from(LARGEST) / 60 * 60),
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::Kind;
    use super::*;

    fn door_sys_with(changes: &[(usize, &str)]) -> Vec<u8> {
        let mut lines: Vec<_> =
            DosText::parse(&Kind::DoorSys.write(&Call::default()).unwrap()).lines().collect();
        changes.iter().for_each(|(line, text)| lines[line - 1] = (*text).to_owned());
        lines.join("\n").into_bytes()
    }

    #[test]
    fn door_sys_reads_back_as_it_was_written() {
        let alias = Some("Owl".to_owned());
        let call =
            Call { caller: "Renée Roe".to_owned(), alias, ansi: false, user_number: 7, ..Call::default() };
        assert_eq!(Call::from_door_sys(&Kind::DoorSys.write(&call).unwrap()).unwrap(), call);
    }

    #[test]
    fn seconds_that_a_board_has_capped_or_wrapped_give_way_to_the_minutes() {
        for (seconds, minutes, left) in [("45", "0", 45), ("32767", "600", 36_000), ("-29536", "600", 36_000)]
        {
            let call = Call::from_door_sys(&door_sys_with(&[(18, seconds), (19, minutes)])).unwrap();
            assert_eq!((call.seconds_left, call.within_dos_limits().seconds_left), (left, left.min(32_760)));
        }
    }

    #[test]
    fn door32_sys_gives_the_alias_when_there_is_no_name() {
        let call = Call::from_door32_sys(b"2\n5\n115200\nBoard 1.0\n9\n\nNight Owl\n90\n30\n0\n3\n").unwrap();
        assert_eq!(
            (&*call.caller, call.security, call.seconds_left, call.ansi),
            ("Night Owl", 90, 1800, false)
        );
    }

    #[test]
    fn another_file_is_refused_with_the_line() {
        let reason = |bytes: &[u8]| Call::from_door_sys(bytes).unwrap_err().to_string();
        assert!(reason(b"COM1:\r\n").contains("this file has 1"));
        assert!(reason(&door_sys_with(&[(19, "GR")])).starts_with("Line 19"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn whatever_a_caller_typed_can_be_written_as_every_kind(name in "\\PC{1,60}", city in "[^\r\n\x1A]{0,300}") {
            if let Ok(call) = Call::from_door_sys(&door_sys_with(&[(10, &name), (11, &city), (36, &city)])) {
                let call = call.within_dos_limits();
                prop_assert!(Kind::all().all(|kind| kind.write(&call).is_ok()));
            }
        }
    }
}
