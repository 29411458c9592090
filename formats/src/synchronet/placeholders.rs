//! The `%` codes in Synchronet's commands.

use crate::placeholders::fill;

/// What the codes stand for in one call. Folders end in their separator.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct XtrnCodes {
    /// `%#`, and `%*` in three digits.
    pub node: String,
    /// `%f`.
    pub drop_file: String,
    /// `%n`.
    pub node_folder: String,
    /// `%g`.
    pub temp_folder: String,
    /// `%s`.
    pub start_folder: String,
    /// `%!`.
    pub exec_folder: String,
    /// `%j`.
    pub data_folder: String,
    /// `%k`.
    pub ctrl_folder: String,
    /// `%z`.
    pub text_folder: String,
    /// `%a`, and the caller's other names. Without a caller, no code that describes the call has a value.
    pub caller: Option<String>,
    /// `%o`.
    pub sysop: String,
    /// Whether the board runs on Windows, where `%.` is `.exe`.
    pub on_windows: bool,
}

impl XtrnCodes {
    /// The command that runs. What only a live call knows, such as its speed, gets a usual value.
    /// A code that has none is the error.
    pub fn fill(&self, command: &str) -> Result<String, char> {
        let on_windows = |text: &str| if self.on_windows { text.to_owned() } else { String::new() };
        fill(command, |code| {
            let quoted = |name: &str| match code.is_ascii_lowercase() && name.contains(' ') {
                true => format!("\"{name}\""),
                false => name.to_owned(),
            };
            Some(match code.to_ascii_lowercase() {
                '#' => self.node.clone(),
                '*' => format!("{:03}", self.node.parse::<u8>().ok()?),
                'f' | '~' => self.drop_file.clone(),
                'n' => self.node_folder.clone(),
                'g' => self.temp_folder.clone(),
                's' => self.start_folder.clone(),
                '!' => self.exec_folder.clone(),
                '@' => on_windows(&self.exec_folder),
                'j' => self.data_folder.clone(),
                'k' => self.ctrl_folder.clone(),
                'z' => self.text_folder.clone(),
                'o' => quoted(&self.sysop),
                '.' => on_windows(".exe"),
                '%' => "%".to_owned(),
                _ if self.caller.is_none() => return None,
                'a' | '+' | '-' => quoted(self.caller.as_ref()?),
                'b' | 'd' | 'e' => "38400".to_owned(),
                't' => "3600".to_owned(),
                'r' => "24".to_owned(),
                'w' => "80".to_owned(),
                'u' => "3f8".to_owned(),
                'm' | '$' => "0".to_owned(),
                digit => format!("{:0width$}", 1, width = digit.to_digit(10)? as usize),
            })
        })
    }
}
