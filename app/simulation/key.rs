//! Keys, and how a script spells them: `ab<Enter><PgDn><Alt-H>`.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum KeyCode {
    /// As typed; a small letter when Alt or Ctrl is held.
    Char(char),
    Enter,
    Escape,
    Backspace,
    Tab,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Insert,
    Delete,
    /// Ctrl-Break is this with Ctrl.
    Break,
    /// F1 to F12.
    F(u8),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    pub alt: bool,
    pub ctrl: bool,
    pub shift: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub code: KeyCode,
    pub modifiers: Modifiers,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a key. Write keys like ab<Enter><Esc><Up><PgDn><F1><Alt-H><Ctrl-Break>, and < as <Lt>.")]
pub struct UnknownKey(String);

impl From<KeyCode> for Key {
    fn from(code: KeyCode) -> Self {
        Self::new(code, Modifiers::default())
    }
}

impl From<char> for Key {
    fn from(character: char) -> Self {
        Self::from(match character {
            '\r' | '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            _ => KeyCode::Char(character),
        })
    }
}

impl Key {
    /// Letters are put in one form, so that equal keys compare equal: `A` is Shift with a capital.
    pub fn new(code: KeyCode, mut modifiers: Modifiers) -> Self {
        let code = match code {
            KeyCode::Char(letter) if modifiers.alt || modifiers.ctrl => {
                KeyCode::Char(letter.to_ascii_lowercase())
            }
            KeyCode::Char(letter) if modifiers.shift || letter.is_ascii_uppercase() => {
                modifiers.shift = true;
                KeyCode::Char(letter.to_ascii_uppercase())
            }
            _ => code,
        };
        Self { code, modifiers }
    }

    #[cfg(test)]
    pub fn alt(code: KeyCode) -> Self {
        Self::new(code, Modifiers { alt: true, ..Modifiers::default() })
    }

    /// The character that this key types, if any.
    pub fn character(self) -> Option<char> {
        match self.code {
            KeyCode::Char(character) if !self.modifiers.alt && !self.modifiers.ctrl => Some(character),
            _ => None,
        }
    }

    /// Reads a script such as `ab<Enter><PgDn><Alt-H>`. Names ignore case.
    pub fn parse_all(script: &str) -> Result<Vec<Self>, UnknownKey> {
        let mut keys = Vec::new();
        let mut rest = script;
        while let Some((typed, after)) = rest.split_once('<') {
            keys.extend(typed.chars().map(Self::from));
            let (name, after) = after.split_once('>').ok_or_else(|| UnknownKey(format!("<{after}")))?;
            keys.push(Self::named(name).ok_or_else(|| UnknownKey(format!("<{name}>")))?);
            rest = after;
        }
        keys.extend(rest.chars().map(Self::from));
        Ok(keys)
    }

    fn named(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let mut rest = name.as_str();
        let mut modifiers = Modifiers::default();
        while let Some((held, after)) = rest.split_once(['-', '+']).filter(|(held, _)| !held.is_empty()) {
            match held {
                "alt" => modifiers.alt = true,
                "ctrl" => modifiers.ctrl = true,
                "shift" => modifiers.shift = true,
                _ => return None,
            }
            rest = after;
        }
        Some(Self::new(KeyCode::named(rest)?, modifiers))
    }
}

impl KeyCode {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "enter" | "return" => Self::Enter,
            "esc" | "escape" => Self::Escape,
            "backspace" | "bs" => Self::Backspace,
            "tab" => Self::Tab,
            "up" => Self::Up,
            "down" => Self::Down,
            "left" => Self::Left,
            "right" => Self::Right,
            "home" => Self::Home,
            "end" => Self::End,
            "pgup" | "pageup" => Self::PageUp,
            "pgdn" | "pagedown" => Self::PageDown,
            "ins" | "insert" => Self::Insert,
            "del" | "delete" => Self::Delete,
            "break" => Self::Break,
            "space" => Self::Char(' '),
            "lt" => Self::Char('<'),
            _ if name.chars().count() == 1 => Self::Char(name.chars().next()?),
            _ => Self::F(name.strip_prefix('f')?.parse().ok().filter(|number| (1..=12).contains(number))?),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_mixes_typed_and_named_keys() {
        let expected = [
            Key::from('a'),
            Key::from('B'),
            KeyCode::Enter.into(),
            KeyCode::PageDown.into(),
            Key::alt(KeyCode::Char('h')),
            Key::alt(KeyCode::F(1)),
            Key::from('<'),
            Key::from('>'),
        ];
        assert_eq!(Key::parse_all("a<Shift-b><Enter><pgdn><Alt-H><alt+F1><Lt>>").unwrap(), expected);
    }

    #[test]
    fn an_unknown_key_is_named_in_the_refusal() {
        for script in ["<Entre>", "<F13>", "<Meta-A>", "<>", "<Enter"] {
            assert!(Key::parse_all(script).unwrap_err().to_string().starts_with(script));
        }
    }
}
