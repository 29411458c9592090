//! Drop files: what a board writes to tell a door who is calling.
//!
//! ```
//! use doorwright_formats::dos::drop_file::{Call, Kind};
//!
//! let mut call = Call::default();
//! call.com_port = 2;
//! assert!(Kind::DoorSys.write(&call)?.starts_with(b"COM2:\r\n"));
//! # Ok::<(), doorwright_formats::Invalid>(())
//! ```

mod pcboard;
mod read;
mod text;

use crate::dos::cp437;
use crate::{DosText, Invalid};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::EnumIter)]
pub enum Kind {
    /// SPITFIRE's SFDOORS.DAT, 32 lines.
    SfDoors,
    /// DOOR.SYS, 52 lines.
    DoorSys,
    /// DORINFO1.DEF or its like for another node, 13 lines.
    DorInfo,
    /// PCBOARD.SYS of PCBoard 14, 128 bytes.
    PcBoard,
    /// WWIV's CHAIN.TXT, 30 lines.
    Chain,
    /// Wildcat's CALLINFO.BBS, 36 lines.
    CallInfo,
    /// Solar Realms' DOORFILE.SR, 8 lines.
    DoorFile,
    /// TRIBBS.SYS, 19 lines.
    TriBbs,
    /// Synchronet's XTRN.DAT, 51 lines.
    Xtrn,
    /// DOOR32.SYS, 11 lines.
    Door32,
}

/// Drop files that are known by name, and never written.
const NOT_WRITTEN: [&str; 2] = ["EXITINFO.BBS", "SFMAIN.DAT"];

/// Whether some board writes a drop file of this name.
pub fn is_drop_file_name(name: &str) -> bool {
    Kind::of_file_name(name).is_some() || NOT_WRITTEN.iter().any(|other| other.eq_ignore_ascii_case(name))
}

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as strum::IntoEnumIterator>::iter()
    }

    /// The file's name on node 1.
    pub const fn name(self) -> &'static str {
        match self {
            Self::SfDoors => "SFDOORS.DAT",
            Self::DoorSys => "DOOR.SYS",
            Self::DorInfo => "DORINFO1.DEF",
            Self::PcBoard => "PCBOARD.SYS",
            Self::Chain => "CHAIN.TXT",
            Self::CallInfo => "CALLINFO.BBS",
            Self::DoorFile => "DOORFILE.SR",
            Self::TriBbs => "TRIBBS.SYS",
            Self::Xtrn => "XTRN.DAT",
            Self::Door32 => "DOOR32.SYS",
        }
    }

    pub fn of_file_name(name: &str) -> Option<Self> {
        match name.to_ascii_uppercase().as_bytes() {
            [b'D', b'O', b'R', b'I', b'N', b'F', b'O', _, b'.', b'D', b'E', b'F'] => Some(Self::DorInfo),
            name => Self::all().find(|kind| kind.name().as_bytes() == name),
        }
    }

    /// The file's name on a node. DORINFO has one character for it: 0 for node 10, and then letters.
    pub fn file_name(self, node: u8) -> String {
        let digit = match node {
            _ if self != Self::DorInfo => return self.name().to_owned(),
            ..10 => node,
            10 => 0,
            _ => node - 1,
        };
        format!("DORINFO{}.DEF", char::from_digit(digit.into(), 36).unwrap_or('1').to_ascii_uppercase())
    }

    /// Every kind's name on node 1, for a sentence.
    pub fn names() -> String {
        let names: Vec<_> = Self::all().map(Self::name).collect();
        let (others, last) = names.split_at(names.len() - 1);
        format!("{} or {}", others.join(", "), last.concat())
    }

    /// The file for a call. What [`Call`] does not say gets a plain stand-in, such as no uploads.
    ///
    /// A name is refused if it is not one line of CP437 or does not fit its field.
    pub fn write(self, call: &Call) -> Result<Vec<u8>, Invalid> {
        if call.caller.trim().is_empty() {
            return Err(Invalid::new("The caller needs a name."));
        }
        let texts = [&call.caller, &call.sysop, &call.board, &call.home, &call.city, &call.birth_date];
        if let Some(text) = texts.into_iter().chain(&call.alias).find(|text| text.contains(char::is_control))
        {
            return Err(Invalid::new(format!("{text:?} must be one line, without control characters.")));
        }
        let Some(lines) = self.lines(call) else { return pcboard::write(call) };
        cp437::encode(&lines.into_iter().map(|(_, value)| value + "\r\n").collect::<String>())
    }

    /// Each field that `bytes` holds, with its name.
    pub fn fields(self, bytes: &[u8]) -> Vec<DropField> {
        let Some(lines) = self.lines(&Call::default()) else { return pcboard::fields(bytes) };
        let names = lines.into_iter().map(|(name, _)| name).chain(std::iter::repeat("Not defined"));
        let field = |((number, name), value)| DropField { place: format!("line {number}"), name, value };
        (1_usize..).zip(names).zip(DosText::parse(bytes).lines()).map(field).collect()
    }

    fn lines(self, call: &Call) -> Option<text::Lines> {
        match self {
            Self::SfDoors => Some(text::sfdoors(call)),
            Self::DoorSys => Some(text::door_sys(call)),
            Self::DorInfo => Some(text::dorinfo(call)),
            Self::Chain => Some(text::chain(call)),
            Self::CallInfo => Some(text::callinfo(call)),
            Self::DoorFile => Some(text::doorfile(call)),
            Self::TriBbs => Some(text::tribbs(call)),
            Self::Xtrn => Some(text::xtrn(call)),
            Self::Door32 => Some(text::door32(call)),
            Self::PcBoard => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DropField {
    /// Such as `line 7` or `byte 84`.
    pub place: String,
    pub name: &'static str,
    pub value: String,
}

/// One caller's visit. Start from [`Call::default`] and set what is known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    pub board: String,
    pub sysop: String,
    /// SPITFIRE's folder, as a DOS path.
    pub home: String,
    pub caller: String,
    /// The caller's alias, if it is not the name.
    pub alias: Option<String>,
    pub city: String,
    /// As `MM/DD/YY`.
    pub birth_date: String,
    /// The caller's number in the board's user file. Some doors know their players by it.
    pub user_number: u16,
    pub security: u16,
    pub ansi: bool,
    /// The node, from 1.
    pub node: u8,
    /// Whether the caller sits at the board's own keyboard, rather than on a COM port.
    pub local: bool,
    /// The COM port of a caller who is not local, from 1.
    pub com_port: u8,
    pub baud: u32,
    pub seconds_left: u32,
    /// Today's year, month and day.
    pub date: (u16, u8, u8),
    /// The hour and minute at which the call began.
    pub time: (u8, u8),
}

impl Default for Call {
    fn default() -> Self {
        Self {
            board: "BBS".to_owned(),
            sysop: "The Sysop".to_owned(),
            home: r"C:\SF".to_owned(),
            caller: "Test Caller".to_owned(),
            alias: None,
            city: "Anytown".to_owned(),
            birth_date: "01/01/70".to_owned(),
            user_number: 2,
            security: 10,
            ansi: true,
            node: 1,
            local: false,
            com_port: 1,
            baud: 19200,
            seconds_left: 3600,
            date: (1994, 1, 1),
            time: (12, 0),
        }
    }
}

const PASSWORD: &str = "PASSWORD";

impl Call {
    fn port(&self) -> u8 {
        if self.local { 0 } else { self.com_port }
    }

    fn callers_baud(&self) -> u32 {
        if self.local { 0 } else { self.baud }
    }

    fn minutes_left(&self) -> u16 {
        self.seconds_left.div_ceil(60).try_into().unwrap_or(u16::MAX)
    }

    fn alias(&self) -> &str {
        self.alias.as_deref().unwrap_or(&self.caller)
    }

    fn minute_of_day(&self) -> u16 {
        u16::from(self.time.0) * 60 + u16::from(self.time.1)
    }

    fn today(&self) -> String {
        let (year, month, day) = self.date;
        format!("{month:02}/{day:02}/{:02}", year % 100)
    }

    fn clock(&self) -> String {
        format!("{:02}:{:02}", self.time.0, self.time.1)
    }
}

/// A name's first word and the rest.
fn first_and_last(name: &str) -> (&str, &str) {
    name.trim().split_once(' ').map_or((name.trim(), ""), |(first, last)| (first, last.trim()))
}

/// Capitals as far as CP437 has them: é becomes É, but á stays.
fn capitals(text: &str) -> String {
    let capital = |small: char| match small.to_uppercase().collect::<Vec<_>>()[..] {
        [capital] if cp437::encode_char(capital).is_some() => capital,
        _ => small,
    };
    text.chars().map(capital).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn call() -> Call {
        Call {
            caller: "Renée á la Mode".to_owned(), security: 75, node: 2, time: (1, 5), ..Call::default()
        }
    }

    fn lines(kind: Kind, call: &Call) -> Vec<String> {
        cp437::decode(&kind.write(call).unwrap()).split_terminator("\r\n").map(str::to_owned).collect()
    }

    #[test]
    fn sfdoors_has_the_caller_on_its_32_lines() {
        let lines = lines(Kind::SfDoors, &call());
        assert_eq!(lines.len(), 32);
        let picked = [2, 4, 5, 6, 7, 8, 9, 10, 11, 24].map(|number| lines[number - 1].as_str());
        assert_eq!(
            picked,
            ["Renée á la Mode", "Renée", "19200", "1", "60", "3900", r"C:\SF\", "TRUE", "75", "2"]
        );
    }

    #[test]
    fn door_sys_has_the_caller_on_its_52_lines() {
        let lines = lines(Kind::DoorSys, &Call { ansi: false, ..call() });
        assert_eq!(lines.len(), 52);
        let picked = [1, 4, 10, 15, 17, 18, 19, 20, 35, 44].map(|number| lines[number - 1].as_str());
        assert_eq!(
            picked,
            ["COM1:", "2", "Renée á la Mode", "75", "01/01/94", "3600", "60", "NG", "The Sysop", "01:05"]
        );
    }

    #[test]
    fn dorinfo_is_in_the_capitals_that_dos_has() {
        let expected = "BBS|THE|SYSOP|COM0|0 BAUD,N,8,1|0|RENÉE|á LA MODE|ANYTOWN|1|75|60|-1";
        assert_eq!(lines(Kind::DorInfo, &Call { local: true, ..call() }).join("|"), expected);
    }

    #[test]
    fn chain_and_callinfo_have_the_caller_and_the_port() {
        let call = Call { com_port: 2, ..call() };
        let chain = lines(Kind::Chain, &call);
        assert_eq!(chain.len(), 30);
        assert_eq!([11, 16, 20, 21].map(|number| &*chain[number - 1]), ["75", "3600.00", "19200", "2"]);
        let callinfo = lines(Kind::CallInfo, &call);
        assert_eq!(callinfo.len(), 36);
        assert_eq!([2, 4, 28, 29].map(|number| &*callinfo[number - 1]), ["4", "75", "REMOTE", "COM2"]);
    }

    #[test]
    fn the_kinds_of_later_boards_have_the_alias_and_the_name() {
        let call = Call { caller: "Jo Roe".to_owned(), alias: Some("Owl".to_owned()), com_port: 2, ..call() };
        assert_eq!(lines(Kind::DoorFile, &call).join("|"), "Owl|1|1|24|19200|2|60|Jo Roe");
        assert_eq!(lines(Kind::Door32, &call).join("|"), "1|2|19200|Doorwright|2|Jo Roe|Owl|75|60|1|2");
        let (tribbs, xtrn) = (lines(Kind::TriBbs, &call), lines(Kind::Xtrn, &call));
        assert_eq!((tribbs.len(), xtrn.len()), (19, 51));
        assert_eq!([2, 4, 7, 12, 19].map(|number| &*tribbs[number - 1]), ["Jo Roe", "75", "60", "2", "Owl"]);
        assert_eq!(
            [1, 9, 19, 21, 44].map(|number| &*xtrn[number - 1]),
            ["Owl", "3600", "2", "2f8", "Jo Roe"]
        );
        assert!(Kind::all().all(|kind| Kind::of_file_name(&kind.file_name(12).to_lowercase()) == Some(kind)));
    }

    #[test]
    fn pcboard_has_each_field_at_its_offset() {
        let file = Kind::PcBoard.write(&Call { caller: "Night Owl".to_owned(), ..call() }).unwrap();
        assert_eq!(file.len(), 128);
        assert_eq!(&file[..23], b"-1 0 0 0 -1YU1920019200");
        assert_eq!(&file[25..40], b"Night          ");
        assert_eq!(&file[52..61], b"\x41\x00\x00\x0001:05");
        assert_eq!(&file[84..112], b"NIGHT OWL                \x3C\0\x02");
        assert_eq!(file[125], b'1');
        let fields = Kind::PcBoard.fields(&file);
        let left = fields.iter().find(|field| field.name == "Minutes left").unwrap();
        assert_eq!([&left.place, &left.value], ["byte 109", "60"]);
    }

    #[test]
    fn a_name_that_does_not_fit_is_refused() {
        let write = |kind: Kind, name: &str| kind.write(&Call { caller: name.to_owned(), ..call() });
        for name in ["Two\r\nLines", "€uro", " "] {
            assert!(Kind::all().all(|kind| write(kind, name).is_err()), "{name}");
        }
        assert!(write(Kind::PcBoard, "A name of twenty-six chars").unwrap_err().to_string().contains("25"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_bytes_read_as_no_more_fields_than_bytes(bytes: Vec<u8>) {
            prop_assert!(Kind::all().all(|kind| kind.fields(&bytes).len() <= bytes.len()));
        }
    }
}
