//! The key combination that opens the popup, and its code for `/H`.

use std::fmt;
use std::str::FromStr;

use crate::Invalid;

/// A key held with the hot key. The value is its bit in the code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "title_case")]
pub enum ShiftKey {
    /// Either Ctrl.
    Ctrl = 0x04,
    /// Either Alt.
    Alt = 0x08,
    LeftShift = 0x02,
    RightShift = 0x01,
}

impl ShiftKey {
    /// In the order they are named.
    pub const ALL: [Self; 4] = [Self::Ctrl, Self::Alt, Self::LeftShift, Self::RightShift];
}

/// Runs of keys on a US keyboard, each from the scan code of its first.
const KEY_ROWS: [(u8, &str); 8] = [
    (0x01, "Esc 1 2 3 4 5 6 7 8 9 0 - = Backspace Tab Q W E R T Y U I O P [ ] Enter"),
    (0x1E, "A S D F G H J K L ; ' `"),
    (0x2B, "\\ Z X C V B N M , . /"),
    (0x39, "Space"),
    // The manual's table leaves out F9 and gives its code to F10.
    (0x3B, "F1 F2 F3 F4 F5 F6 F7 F8 F9 F10"),
    (0x47, "Home Up PgUp"),
    (0x4F, "End Down PgDn Ins Del"),
    (0x57, "F11 F12"),
];

fn keys() -> impl Iterator<Item = (u8, &'static str)> {
    KEY_ROWS
        .into_iter()
        .flat_map(|(first, row)| (first..).zip(row.split(' ')))
        .chain([(0x4B, "Left"), (0x4D, "Right")])
}

/// At least one shift key, and a scan code. It parses from its code and displays as its keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HotKey {
    shifts: u8,
    scan_code: u8,
}

impl Default for HotKey {
    /// Alt-H.
    fn default() -> Self {
        Self { shifts: ShiftKey::Alt as u8, scan_code: 0x23 }
    }
}

impl HotKey {
    /// The combination of `shifts` and the key of that name, such as `A`, `F5` or `[`.
    pub fn new(shifts: impl IntoIterator<Item = ShiftKey>, key: &str) -> Result<Self, Invalid> {
        let (scan_code, _) = keys().find(|(_, name)| name.eq_ignore_ascii_case(key)).ok_or_else(|| {
            Invalid::new(format!("{key} cannot be a hot key. Use a letter, a digit or F1 to F12."))
        })?;
        match shifts.into_iter().fold(0, |bits, shift| bits | shift as u8) {
            0 => Err(Invalid::new("A hot key needs Alt, Ctrl or a Shift key held with it.")),
            shifts => Ok(Self { shifts, scan_code }),
        }
    }

    /// The four hex digits that follow `/H`.
    pub fn code(self) -> String {
        format!("{:02X}{:02X}", self.shifts, self.scan_code)
    }

    pub fn holds(self, shift: ShiftKey) -> bool {
        self.shifts & shift as u8 != 0
    }

    /// The name of the key that is pressed, if its scan code is a known one.
    pub fn key(self) -> Option<&'static str> {
        keys().find(|(scan_code, _)| *scan_code == self.scan_code).map(|(_, name)| name)
    }
}

impl FromStr for HotKey {
    type Err = Invalid;

    fn from_str(code: &str) -> Result<Self, Invalid> {
        let code = code.trim();
        let is_code = code.len() == 4 && code.bytes().all(|digit| digit.is_ascii_hexdigit());
        let number = u16::from_str_radix(code, 16).ok().filter(|_| is_code);
        match number.map(u16::to_be_bytes) {
            None => Err(Invalid::new("A hot key's code is four hex digits, such as 083F for Alt-F5.")),
            Some([0 | 0x10.., _]) => Err(Invalid::new(
                "The first two digits must be 01 to 0F: the sum of Alt 08, Ctrl 04, left Shift 02 and right Shift 01.",
            )),
            Some([_, 0 | 0x59..]) => {
                Err(Invalid::new("The last two digits must be a key's scan code, 01 to 58."))
            }
            Some([shifts, scan_code]) => Ok(Self { shifts, scan_code }),
        }
    }
}

impl fmt::Display for HotKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        ShiftKey::ALL
            .into_iter()
            .filter(|shift| self.holds(*shift))
            .try_for_each(|shift| write!(out, "{shift}-"))?;
        match self.key() {
            Some(key) => out.write_str(key),
            None => write!(out, "scan code {:02X}", self.scan_code),
        }
    }
}
