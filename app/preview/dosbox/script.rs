//! A whole visit to a real door with nobody at the keyboard.

use std::time::{Duration, Instant};

use super::session::{Event, PATIENCE, Session};
use super::{DosError, Report};
use crate::preview::screen::{Screen, Terminal};
use crate::preview::simulation::{Key, KeyCode};

/// Doors throw away what is typed ahead, so a first key or one after Enter waits for this much quiet.
const NEW_SCREEN: Duration = Duration::from_millis(500);
const BETWEEN_KEYS: Duration = Duration::from_millis(80);
/// A door that never falls quiet still gets a key this often.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const USUAL_TIMEOUT: Duration = Duration::from_secs(20);

/// Types `keys` whenever the door falls quiet, and gives the last screen and the report. The visit lasts
/// until the door exits or `timeout` passes; without one, until the keys are used up and it is quiet.
pub fn visit(
    session: &Session,
    keys: &[Key],
    timeout: Option<Duration>,
) -> Result<(Screen, Report), DosError> {
    let mut terminal = Terminal::new();
    let mut keys = keys.iter().copied().peekable();
    let (mut started, mut last_heard, mut last_typed) = (None, None, None);
    let mut pause = NEW_SCREEN;
    loop {
        match session.next_event(Duration::from_millis(10)) {
            Some(Event::Started) => started = Some(Instant::now()),
            Some(Event::Output(bytes)) => {
                terminal.feed(&bytes);
                session.reply(terminal.take_replies());
                last_heard = Some(Instant::now());
                last_typed = last_typed.or(last_heard);
            }
            Some(Event::Ended(report)) => return Ok((terminal.screen(), report?)),
            None => {}
        }
        let since = |moment: Option<Instant>| moment.map_or(Duration::ZERO, |moment| moment.elapsed());
        let quiet = since(last_heard.max(last_typed));
        if let Some(key) = keys.next_if(|_| quiet >= pause || since(last_typed) >= LONGEST_WAIT) {
            session.type_key(key);
            last_typed = Some(Instant::now());
            pause = if key.code == KeyCode::Enter { NEW_SCREEN } else { BETWEEN_KEYS };
        } else if since(started) >= timeout.unwrap_or(USUAL_TIMEOUT)
            || timeout.is_none() && keys.peek().is_none() && quiet >= PATIENCE + NEW_SCREEN
        {
            session.stop();
        }
    }
}
