//! The command line: the window's actions for nightly events and remote shells.

// First, so that its macros are in force in the others.
#[macro_use]
mod output;

mod backups;
mod banks;
mod category;
mod check;
mod door;
mod generate;
mod hints;
mod import;
mod menu;
mod preview;
mod questions;
mod run;
mod session;
mod spitfire;
mod trivia;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::output::Output;
use crate::board::{Refusal, disk};
use crate::gui;

/// Installs, tests and looks after the DOS doors of a bulletin board.
///
/// Without a command it opens the window. Commands exit with 0 when done, 1 when they refuse or
/// find errors, and 2 on a wrong call.
#[derive(Parser)]
#[command(name = "doorwright", version)]
pub struct Arguments {
    /// The board's folder, to open in the window
    board: Option<PathBuf>,
    /// Open the window on a scratch copy of the sample board
    #[arg(long, conflicts_with = "board")]
    sample: bool,
    /// The window's colours, for this run
    #[arg(long, value_enum)]
    theme: Option<gui::Theme>,
    /// Print results as JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a sample board into a new folder
    Sample {
        /// A new or empty folder
        dir: PathBuf,
        /// Which board software it is for
        #[arg(long, value_enum, default_value_t, ignore_case = true)]
        software: disk::Sample,
        #[command(flatten)]
        saving: session::Saving,
    },
    /// Find what will break before a caller does
    Check(check::Check),
    /// List and change the board's doors, with their screens and SPITFIRE's SF.BAT kept in step
    #[command(subcommand)]
    Menu(menu::MenuCommand),
    /// Any door: install, set up, test, launch, update or uninstall it
    #[command(subcommand)]
    Door(door::DoorCommand),
    /// Play a simulated door and print its last screen
    Preview(preview::Preview),
    /// Run a real door under DOSBox, on a scratch copy, and print its last screen
    Run(run::Run),
    /// Draw an ANSI or ASCII screen as a picture
    Render(preview::Render),
    /// POPHINT's hint files: convert, show and compile
    #[command(subcommand)]
    Hints(hints::HintsCommand),
    /// List the saves that can be restored
    Backups(backups::ListBackups),
    /// Put the files back as they were before a save
    Restore(backups::Restore),
    /// Print the man page or a shell's completions
    Generate(generate::Generate),
    /// Big State Trivia: its categories, questions and uploads
    #[command(subcommand)]
    Trivia(trivia::Trivia),
}

/// Why a command did not finish.
enum Failure {
    /// Exit 1, with the reason on standard error.
    Refused(Refusal),
    /// Exit 1; the results already say why.
    FoundErrors,
    /// Exit 2.
    WrongCall(String),
    Output(io::Error),
}

type Outcome = Result<(), Failure>;

pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let out = Output { json: arguments.json };
    let outcome = match arguments.command {
        None => open_window(arguments),
        Some(command) => run(command, &out),
    };
    let (code, message) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader of a pipe has all that it wanted.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::FoundErrors) => return ExitCode::FAILURE,
        Err(Failure::Output(error)) => (1, format!("Standard output: {}", disk::explain(&error))),
        Err(Failure::Refused(refusal)) => (1, questions::with_command_to_confirm(&refusal.to_string())),
        Err(Failure::WrongCall(message)) => (2, message),
    };
    eprintln!("doorwright: {message}");
    ExitCode::from(code)
}

fn run(command: Command, out: &Output) -> Outcome {
    match command {
        Command::Sample { dir, software, saving } if saving.dry_run => {
            let files = software.files(&dir)?;
            eprintln!("Dry run, nothing written.");
            out.results(&files, files.iter().map(|file| file.display()))
        }
        Command::Sample { dir, software, .. } => {
            software.write(&dir)?;
            eprintln!("Wrote the sample board to {}.", dir.display());
            Ok(())
        }
        Command::Check(check) => check.run(out),
        Command::Menu(menu) => menu.run(out),
        Command::Door(door) => door.run(out),
        Command::Preview(preview) => preview.run(out),
        Command::Run(run) => run.run(out),
        Command::Render(render) => render.run(out),
        Command::Hints(hints) => hints.run(out),
        Command::Backups(list) => list.run(out),
        Command::Restore(restore) => restore.run(out),
        Command::Generate(generate) => generate.run(out),
        Command::Trivia(trivia) => trivia.run(out),
    }
}

fn open_window(arguments: Arguments) -> Outcome {
    let start = match arguments.board {
        // Most likely a mistyped command, which a nightly event must not sit on.
        Some(board) if !board.exists() => {
            let message =
                format!("{} is neither a command nor a folder. See doorwright --help.", board.display());
            if board.is_absolute() {
                gui::show_failure(&message);
            }
            return Err(Failure::WrongCall(message));
        }
        Some(board) => gui::Destination::Board(board),
        None if arguments.sample => gui::Destination::Sample(disk::Sample::Spitfire),
        None => gui::Destination::Welcome,
    };
    Ok(gui::run(start, arguments.theme)?)
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<doorwright_formats::Invalid> for Failure {
    fn from(invalid: doorwright_formats::Invalid) -> Self {
        Self::Refused(invalid.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
