//! `door launch`.

use std::path::PathBuf;

use clap::Args;
use same_file::Handle;

use crate::board::{Refusal, disk};
use crate::cli::run::Programs;
use crate::cli::{Failure, Outcome};
use crate::doors::launch::{self, CallerLine, LaunchRequest};

#[derive(Args)]
pub(in crate::cli) struct Launch {
    /// The board's folder
    board: PathBuf,
    /// The door's code or letter in the menu, or its folder
    door: String,
    /// The caller's node
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    node: u8,
    /// The DOOR.SYS or DOOR32.SYS that the board has written for this call
    #[arg(long, value_name = "PATH")]
    drop_file: PathBuf,
    /// The caller's telnet socket, which the board hands down. Without it, the caller is on standard input and output
    #[arg(long, value_name = "HANDLE")]
    socket: Option<u64>,
    /// The socket carries the bytes as they are, without telnet's codes, as Synchronet's does
    #[arg(long, requires = "socket")]
    raw: bool,
    /// Use DOSBox's stricter processor, if the door's test says that it needs that
    #[arg(long)]
    strict_processor: bool,
    #[command(flatten)]
    programs: Programs,
}

impl Launch {
    pub fn run(self) -> Outcome {
        let line = CallerLine::open(self.socket, self.raw).map_err(|error| {
            log::warn!("The door {} could not be launched. {error}.", self.door);
            Refusal::new(disk::explain(&error))
        })?;
        let setup = self.programs.setup();
        let Self { board, door, node, drop_file, .. } = &self;
        let request = LaunchRequest {
            board,
            door,
            node: *node,
            drop_file,
            setup: &setup,
            door_id: super::door_name,
            has_strict_processor: self.strict_processor,
        };
        launch::launch(&request, line).map_err(|refusal| {
            // Many boards give standard error to the caller too.
            let is_apart =
                matches!((Handle::stdout(), Handle::stderr()), (Ok(out), Ok(error)) if out != error);
            if is_apart { Failure::Refused(refusal) } else { Failure::FoundErrors }
        })
    }
}
