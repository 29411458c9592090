//! The board's screens on any package: which there are, whose codes they hold, and what they say of a door.

use std::collections::BTreeSet;
use std::sync::Arc;

use doorwright_formats::display_codes::Dialect;
use doorwright_formats::{Invalid, list_description};

use super::spitfire::{self, SpitfireNode};
use super::{Door, Node};
use crate::board::{Board, BoardPath, Change, FileKind, Refusal};

type Rewrite = dyn Fn(&str) -> Result<Vec<u8>, Invalid>;

/// A door's description on one screen.
pub struct ScreenDescription {
    pub screen: BoardPath,
    pub text: String,
    /// Gives the file with another text.
    rewrite: Box<Rewrite>,
}

struct DrawnLists(Arc<BTreeSet<BoardPath>>);

impl Board {
    /// The screens on which the package lists its doors, whatever their names end in.
    pub fn drawn_lists(&self) -> Arc<BTreeSet<BoardPath>> {
        let found = self.cached(|board| {
            let sections = board.software().sections(board);
            let screens = sections.iter().flat_map(|section| board.software().screens(board, &section.id));
            DrawnLists(Arc::new(screens.collect()))
        });
        found.0.clone()
    }

    /// Those, and every file with a screen's name.
    pub fn every_screen(&self) -> BTreeSet<BoardPath> {
        self.screens().chain(self.drawn_lists().iter().cloned()).collect()
    }

    pub fn display_codes(&self, screen: &BoardPath) -> Dialect {
        match self.software().about().display_codes {
            Dialect::AnsiOnly if FileKind::is_display_screen(&screen.dos_name()) => Dialect::Spitfire,
            dialect => dialect,
        }
    }

    /// One for each screen of this node that has a description of the door, or a place for one.
    pub fn descriptions(&self, door: &Door, node: &Node) -> Vec<ScreenDescription> {
        let Some(section) = &door.section else { return self.spitfire_descriptions(door, node) };
        let neighbours = self.doors(node).into_iter().filter(|other| other.section == door.section);
        let titles: Vec<_> = neighbours.map(|other| other.title).collect();
        let describe = |screen: BoardPath| {
            let (bytes, title, titles) = (self.bytes(&screen)?.clone(), door.title.clone(), titles.clone());
            let text = list_description::description(&bytes, &title, &as_strs(&titles))?;
            let rewrite =
                move |text: &str| list_description::with_description(&bytes, &title, &as_strs(&titles), text);
            Some(ScreenDescription { screen, text, rewrite: Box::new(rewrite) })
        };
        self.software().screens(self, section).into_iter().filter_map(describe).collect()
    }

    fn spitfire_descriptions(&self, door: &Door, node: &Node) -> Vec<ScreenDescription> {
        let (Ok(letter), Some(_)) = (door.id.to_string().parse(), &door.listed_at) else { return Vec::new() };
        let screens = spitfire::screens::door_screens(self, &SpitfireNode::read(self, &node.home));
        let described = screens.into_iter().filter_map(|(screen, drawn)| {
            let text = drawn.description(letter)?;
            let rewrite = Box::new(move |text: &str| drawn.with_description(letter, text));
            Some(ScreenDescription { screen, text, rewrite })
        });
        described.collect()
    }

    /// Gives the door with this title a description on all the screens of these nodes, or on none.
    pub fn describe_door(&self, door: &Door, nodes: &[Node], text: &str) -> Result<Change, Refusal> {
        let mut change = Change::new(format!("Changed the description of {}", door.title));
        for node in nodes {
            let mut same = self.doors(node);
            same.retain(|other| other.title == door.title);
            let own = same.iter().find(|other| other.id == door.id).or(same.first());
            for ScreenDescription { screen, rewrite, .. } in
                own.iter().flat_map(|own| self.descriptions(own, node))
            {
                change =
                    change.write(&screen, rewrite(text).map_err(|why| Refusal::at(screen.dos_name(), why))?);
            }
        }
        Ok(change)
    }
}

fn as_strs(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
