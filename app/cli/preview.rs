//! `preview` and `render`.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::{Args, ValueEnum};
use jiff::SignedDuration;

use super::session::{self, Target};
use super::{Outcome, Output};
use crate::board::{Board, BoardPath, FileKind, Program, Refusal, disk};
use crate::preview::screen_file::as_sent;
use crate::screen::{Blink, Screen};
use crate::simulation::{Caller, Control, Key, PreviewContext, PreviewTarget, Simulation, Time, UnknownKey};

/// The most ticks that one `<Wait-N>` plays.
const MOST_TICKS: usize = 100_000;

#[derive(Args)]
pub(super) struct Preview {
    #[command(flatten)]
    target: Target,
    /// What to play
    door: Previewed,
    /// Keys to type, as in 'ab<Enter><PgDn><Alt-H>'; also <Tick>, <Wait-SECONDS>, <NextDay>, <NextMonth> and <Again>
    #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
    keys: Script,
    /// The same seed and keys always give the same game
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The node whose config or menu to play
    #[arg(long)]
    node: Option<u8>,
    /// The hint source, by its name or its path in the board, where there are several
    #[arg(long)]
    file: Option<String>,
    /// Start Super Guppy with /TEST
    #[arg(long)]
    test: bool,
    #[command(flatten)]
    visit: CallerOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Previewed {
    Menu,
    Trivia,
    Guppy,
    Hints,
    Nibbles,
}

/// Who calls, and where the last screen goes.
#[derive(Args)]
pub(super) struct CallerOptions {
    /// The caller's name
    #[arg(long, default_value_t = Caller::default().name)]
    name: String,
    /// The caller's security level
    #[arg(long, default_value_t = Caller::default().security, value_parser = clap::value_parser!(u16).range(..=9999))]
    security: u16,
    /// The caller has no ANSI
    #[arg(long)]
    plain: bool,
    /// Also save the last screen as a picture
    #[arg(long, value_name = "OUT")]
    png: Option<PathBuf>,
}

impl CallerOptions {
    pub fn caller(&self) -> Caller {
        Caller { name: self.name.clone(), security: self.security, ansi: !self.plain }
    }

    pub fn show(&self, screen: &Screen, out: &Output) -> Outcome {
        if let Some(file) = &self.png {
            save_png(screen, Blink::Lit, file)?;
        }
        let lines: Vec<_> = screen.lines().collect();
        out.results(&serde_json::json!({ "lines": lines }), &lines)
    }
}

impl Preview {
    pub fn run(self, out: &Output) -> Outcome {
        let board = session::open(&self.target.board)?.board;
        // A fixed hour, so that a screen with a clock on it is the same all day.
        let mut now = jiff::ZonedDateTime::now().date().at(12, 0, 0, 0);
        let caller = self.visit.caller();
        let preview_target = self.preview_target(&board)?;
        let start = |now| {
            preview_target.start(&PreviewContext { board: &board, caller: &caller, now, seed: self.seed })
        };
        let mut simulation = start(now)?;
        for step in &self.keys.0 {
            match *step {
                Step::Key(key) => simulation.key(key, now),
                Step::Control(control) if simulation.controls().contains(&control) => {
                    simulation.control(control, now)
                }
                Step::Control(control) => {
                    return Err(
                        Refusal::new(format!("This preview has no \"{}\" here.", control.label())).into()
                    );
                }
                Step::Again if simulation.call_again(now) => {}
                Step::Again => simulation = start(now)?,
                Step::Tick => now = wait(simulation.as_mut(), now, None),
                Step::Wait(time) => now = wait(simulation.as_mut(), now, Some(time)),
            }
        }
        self.visit.show(&simulation.screen(), out)?;
        eprintln!("Simulated. {}", simulation.note().unwrap_or_default());
        Ok(())
    }

    fn preview_target(&self, board: &Board) -> Result<PreviewTarget, Refusal> {
        let config = |program| {
            let install = self.target.install(board, program)?;
            session::node_config(&install, self.node).cloned()
        };
        Ok(match self.door {
            Previewed::Menu => PreviewTarget::Menu {
                home: super::spitfire::node(&self.target, board, self.node)?.folder.clone(),
            },
            Previewed::Trivia => {
                let (node, config) = config(Program::Trivia)?;
                PreviewTarget::trivia(config.parent(), node)
            }
            Previewed::Guppy => PreviewTarget::Guppy { config: config(Program::Guppy)?.1, test: self.test },
            Previewed::Hints => PreviewTarget::Hints {
                source: self.hint_source(board)?,
                selection: None,
                options: Default::default(),
            },
            Previewed::Nibbles if board.installs(Program::Nibbles).is_empty() => {
                PreviewTarget::Nibbles { levels: None, level: None }
            }
            Previewed::Nibbles => {
                let folder = self.target.install(board, Program::Nibbles)?.folder;
                PreviewTarget::Nibbles { levels: Some(board.path_for(&folder, "LEVELS.ASM")), level: None }
            }
        })
    }

    fn hint_source(&self, board: &Board) -> Result<BoardPath, Refusal> {
        let is_named = |source: &&BoardPath| {
            let names = [source.name(), source.to_string(), board.display_path(source)];
            self.file.as_ref().is_none_or(|file| names.iter().any(|name| name.eq_ignore_ascii_case(file)))
        };
        let folder = self.target.within.as_ref().map(|within| session::resolve(board, within));
        let is_within =
            |source: &&BoardPath| folder.as_ref().is_none_or(|folder| *folder == Some(source.parent()));
        let sources = || board.files_of(FileKind::HintSource);
        let choices: Vec<_> = sources().map(|source| format!("--file {source}")).collect();
        match sources().filter(is_named).filter(is_within).collect::<Vec<_>>()[..] {
            [only] => Ok(only.clone()),
            _ if choices.is_empty() => {
                Err(Refusal::at(self.target.board.display(), "This board has no hint source."))
            }
            _ => Err(Refusal::new(format!("Pick one of the board's hint sources: {}.", choices.join(", ")))),
        }
    }
}

/// Lets `time` pass, or as much as the next tick needs, and gives the new time.
fn wait(simulation: &mut dyn Simulation, now: Time, time: Option<SignedDuration>) -> Time {
    let until = time.map(|time| now.saturating_add(time)).or(simulation.next_tick()).unwrap_or(now).max(now);
    for _ in 0..if time.is_some() { MOST_TICKS } else { 1 } {
        let Some(due) = simulation.next_tick().filter(|due| *due <= until) else { break };
        simulation.tick(due.max(now));
    }
    until
}

#[derive(Clone, Copy)]
enum Step {
    Key(Key),
    Control(Control),
    Again,
    Tick,
    Wait(SignedDuration),
}

#[derive(Clone)]
struct Script(Vec<Step>);

impl FromStr for Script {
    type Err = UnknownKey;

    fn from_str(script: &str) -> Result<Self, UnknownKey> {
        let mut steps = Vec::new();
        for piece in script.split_inclusive('>') {
            let tagged = piece.strip_suffix('>').and_then(|piece| piece.rsplit_once('<'));
            let special = tagged.and_then(|(keys, name)| Some((keys, Step::named(name)?)));
            steps.extend(Key::parse_all(special.map_or(piece, |(keys, _)| keys))?.into_iter().map(Step::Key));
            steps.extend(special.map(|(_, step)| step));
        }
        Ok(Self(steps))
    }
}

impl Step {
    fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "nextday" => Self::Control(Control::NextDay),
            "nextmonth" => Self::Control(Control::NextMonth),
            "again" => Self::Again,
            "tick" => Self::Tick,
            name => {
                Self::Wait(SignedDuration::from_secs(name.strip_prefix("wait-")?.parse::<u32>().ok()?.into()))
            }
        })
    }
}

#[derive(Args)]
pub(super) struct Render {
    /// An ANSI or ASCII screen; in a .BBS or .CLR file, SPITFIRE's macros are filled in
    file: PathBuf,
    /// Where to save the picture; without this the screen's text is printed
    #[arg(long, value_name = "OUT")]
    png: Option<PathBuf>,
    /// Show bright backgrounds instead of blinking (iCE colours), even if the file does not ask for them
    #[arg(long)]
    bright_backgrounds: bool,
}

impl Render {
    pub fn run(self, out: &Output) -> Outcome {
        let place = self.file.display();
        let file = disk::read_file(&self.file, FileKind::Screen.size_limit())?;
        let art =
            as_sent(&self.file.file_name().unwrap_or_default().to_string_lossy(), &file, &Caller::default());
        let screen = art.whole().map_err(|reason| Refusal::at(&place, reason))?;
        let bright = self.bright_backgrounds || art.wants_bright_backgrounds();
        let Some(png) = &self.png else {
            let lines: Vec<_> = screen.lines().collect();
            return out.results(&serde_json::json!({ "lines": lines }), &lines);
        };
        Ok(save_png(&screen, if bright { Blink::BrightBackground } else { Blink::Lit }, png)?)
    }
}

fn save_png(screen: &Screen, blink: Blink, file: &Path) -> Result<(), Refusal> {
    let png = screen.png(blink).map_err(|error| Refusal::at(file.display(), disk::explain(&error)))?;
    disk::export(file, "png", &png, disk::Existing::Replace).map(drop)
}
