//! Everything that a button of the frame, a shortcut or the palette can do.

use egui::{Key, KeyboardShortcut, Modifiers};

use super::Theme;
use super::pages::PageId;
use super::preview::PreviewAction;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Open,
    OpenSample,
    Close,
    Save,
    Review,
    Redo,
    Undo,
    Find,
    Palette,
    Help,
    TestDoor,
    TestAll,
    PlayDoor,
    Preview,
    InPreview(PreviewAction),
    ZoomIn,
    ZoomOut,
    ZoomReset,
    UseTheme(Theme),
    Go(PageId),
    Quit,
}

impl Command {
    /// Redo comes before Undo, and TestAll before TestDoor, because egui lets Ctrl-Z match Ctrl-Shift-Z.
    pub fn all() -> impl Iterator<Item = Self> {
        use Command::*;
        let plain = [
            Save, Review, Redo, Undo, Open, OpenSample, Close, Find, Palette, Help, TestAll, TestDoor,
            PlayDoor, Preview, ZoomIn, ZoomOut, ZoomReset, Quit,
        ];
        let themes = [Theme::System, Theme::Dark, Theme::Light].map(UseTheme);
        let pages = PageId::ALL.iter().copied().map(Go);
        pages.chain(plain).chain(themes).chain(PreviewAction::GENERAL.map(InPreview))
    }

    pub fn title(self) -> String {
        let title = match self {
            Self::Open => "Open a board",
            Self::OpenSample => "Try the sample board",
            Self::Close => "Close this board",
            Self::Save => "Save",
            Self::Review => "Review changes",
            Self::Redo => "Redo",
            Self::Undo => "Undo",
            Self::Find => "Find on this page",
            Self::Palette => "Find anything",
            Self::Help => "Help",
            Self::TestDoor => "Test the selected door",
            Self::TestAll => "Test all doors",
            Self::PlayDoor => "Play the selected door",
            Self::Preview => "Enter or leave the preview",
            Self::InPreview(action) => return format!("Preview: {}", action.title()),
            Self::ZoomIn => "Zoom in",
            Self::ZoomOut => "Zoom out",
            Self::ZoomReset => "Zoom to 100%",
            Self::UseTheme(Theme::System) => "Theme: follow the system",
            Self::UseTheme(Theme::Dark) => "Theme: dark",
            Self::UseTheme(Theme::Light) => "Theme: light",
            Self::Go(page) => return format!("Go to {}", page.title()),
            Self::Quit => "Quit",
        };
        title.to_owned()
    }

    pub fn shortcuts(self) -> Vec<KeyboardShortcut> {
        let ctrl = |key| KeyboardShortcut::new(Modifiers::COMMAND, key);
        let ctrl_shift = |key| KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key);
        let plain = |key| KeyboardShortcut::new(Modifiers::NONE, key);
        match self {
            Self::Open => vec![ctrl(Key::O)],
            Self::Save => vec![ctrl(Key::S)],
            Self::Review => vec![ctrl(Key::R)],
            Self::Redo => vec![ctrl(Key::Y), ctrl_shift(Key::Z)],
            Self::TestDoor => vec![ctrl(Key::T)],
            Self::TestAll => vec![ctrl_shift(Key::T)],
            Self::PlayDoor => vec![ctrl(Key::P)],
            Self::Undo => vec![ctrl(Key::Z)],
            Self::Find => vec![ctrl(Key::F)],
            Self::Palette => vec![ctrl(Key::K)],
            Self::Help => vec![plain(Key::F1)],
            Self::Preview => vec![plain(Key::F6)],
            Self::ZoomIn => vec![ctrl(Key::Plus), ctrl(Key::Equals)],
            Self::ZoomOut => vec![ctrl(Key::Minus)],
            Self::ZoomReset => vec![ctrl(Key::Num0)],
            Self::Quit => vec![ctrl(Key::Q)],
            Self::Go(page) => page.key().map(ctrl).into_iter().collect(),
            Self::OpenSample | Self::Close | Self::UseTheme(_) | Self::InPreview(_) => Vec::new(),
        }
    }

    /// False for those that would leave a page's dialog half filled in, or open another over it.
    pub fn works_under_a_dialog(self) -> bool {
        !matches!(self, Self::Open | Self::Review | Self::Palette | Self::Go(_) | Self::Preview)
            && !self.starts_a_door()
    }

    fn starts_a_door(self) -> bool {
        matches!(self, Self::TestDoor | Self::TestAll | Self::PlayDoor)
    }

    /// The first shortcut as the sysop reads it, or nothing.
    pub fn shortcut_text(self, ctx: &egui::Context) -> String {
        self.shortcuts().first().map(|shortcut| ctx.format_shortcut(shortcut)).unwrap_or_default()
    }

    /// The command whose shortcut was just pressed. A focused preview keeps F1, Ctrl-T and Ctrl-P, which doors use.
    pub fn pressed(ctx: &egui::Context, preview_has_keys: bool) -> Option<Self> {
        if super::keyboard::focused_wants_every_key(ctx) {
            return None;
        }
        let pressed = |shortcut: &KeyboardShortcut| ctx.input_mut(|input| input.consume_shortcut(shortcut));
        let is_the_doors =
            |command: &Self| preview_has_keys && (*command == Self::Help || command.starts_a_door());
        let mut commands = Self::all().filter(|command| !is_the_doors(command));
        commands.find(|command| command.shortcuts().iter().any(pressed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_shortcuts_clash() {
        let shortcuts: Vec<_> = Command::all().flat_map(Command::shortcuts).collect();
        for (index, shortcut) in shortcuts.iter().enumerate() {
            assert!(!shortcuts[..index].contains(shortcut), "{shortcut:?}");
        }
    }
}
