//! Finding doors that run another door's commands, as they do after a line of the menu is deleted,
//! inserted or moved in another editor.

use std::collections::BTreeMap;

use doorwright_formats::spitfire::menu::{Letter, Menu, MenuLine};
use doorwright_formats::spitfire::wiring::{Block, LetterMap, TitleMatch, Wiring};

use super::SpitfireNode;
use crate::board::Board;

/// Which block of SF.BAT holds a door's own commands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum OwnBlock {
    /// The one that this letter runs today.
    Block(Letter),
    /// The door has none.
    Missing,
    Unknown,
}

/// A door that does not run its own commands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CrossedDoor {
    pub door: MenuLine,
    /// The title of the door whose commands it runs, or else their label; `None` if it runs none.
    pub runs: Option<String>,
}

/// Which block each door of a menu should run, when SF.BAT sends some of them elsewhere.
pub(super) struct CrossedWiring {
    /// For each door of the menu.
    pub sources: Vec<OwnBlock>,
    pub doors: Vec<CrossedDoor>,
    /// The letter map that was assumed, if the sysop has not confirmed it.
    pub unconfirmed: Option<LetterMap>,
}

/// The doors of a home that run the wrong game.
pub fn crossed(board: &Board, home: &SpitfireNode) -> Vec<CrossedDoor> {
    CrossedWiring::find(board, home).map(|crossing| crossing.doors).unwrap_or_default()
}

impl SpitfireNode {
    /// The letter map that the sysop has yet to confirm. `Wiring::proposal` picks the map that best fits the
    /// titles, even after the menu was edited elsewhere. Confirming that map would hide the crossed doors.
    pub fn proposed_map(&self, board: &Board) -> Option<LetterMap> {
        let proposal = self.wiring.as_ref().ok()?.proposal()?;
        CrossedWiring::find(board, self)
            .and_then(|crossing| crossing.unconfirmed)
            .or_else(|| Some(proposal.clone()))
    }

    /// The errorlevel of each door that has one, confirmed or proposed.
    pub fn letter_map(&self, board: &Board) -> LetterMap {
        let proposed = self.proposed_map(board).unwrap_or_default();
        let level =
            |letter| proposed.get(&letter).copied().or_else(|| self.wiring.as_ref().ok()?.errorlevel(letter));
        self.menu.doors().iter().filter_map(|door| Some((door.letter, level(door.letter)?))).collect()
    }
}

/// Each title with its door's commands, as the board's settings keep them. Doors that share a title are left out.
pub(super) fn commands_by_title(menu: &Menu, wiring: &Wiring) -> BTreeMap<String, String> {
    let is_unique =
        |door: &&MenuLine| menu.doors().iter().filter(|other| other.title == door.title).count() == 1;
    let entry = |door: &MenuLine| {
        (door.title.clone(), wiring.block(door.letter).map(|block| summary(&block)).unwrap_or_default())
    };
    menu.doors().iter().filter(is_unique).map(entry).collect()
}

/// A block's commands in one line, without what changes when its door gets another letter.
fn summary(block: &Block) -> String {
    let lines = block
        .commands
        .iter()
        .map(|line| line.to_uppercase().split_whitespace().collect::<Vec<_>>().join(" "));
    let is_command = |line: &String| {
        let line = line.trim_start_matches('@');
        !line.is_empty() && !line.starts_with(':') && !line.starts_with("REM ") && !line.contains("GOTO ")
    };
    lines.filter(is_command).collect::<Vec<_>>().join(" / ")
}

impl CrossedWiring {
    pub fn find(board: &Board, home: &SpitfireNode) -> Option<Self> {
        let wiring = home.wiring.as_ref().ok()?;
        let none = BTreeMap::new();
        let remembered =
            board.settings().folder(&home.folder).map_or(&none, |settings| &settings.door_commands);
        let Some(proposal) = wiring.proposal() else {
            return BlockMatcher::new(&home.menu, wiring, remembered).crossing();
        };
        // The proposed map is chosen to fit the titles, so it proves nothing. Try consecutive errorlevels
        // instead: the doors are crossed only if they are not all off by the same amount.
        let map = consecutive_map(wiring, proposal)?;
        let wiring = Wiring::read(&home.batch, &home.menu, &map).ok()?;
        let crossing = BlockMatcher::new(&home.menu, &wiring, remembered).crossing()?;
        let mut shifts =
            crossing.sources.iter().enumerate().filter_map(|(index, source)| shift(index, *source));
        let first = shifts.next()?;
        shifts.any(|other| other != first).then_some(Self { unconfirmed: Some(map), ..crossing })
    }
}

/// Letters for the proposed errorlevels and for the blocks right below and above them.
fn consecutive_map(wiring: &Wiring, proposal: &LetterMap) -> Option<LetterMap> {
    let blocks = wiring.errorlevels();
    let is_block = |level: &u8| blocks.contains(level) && !wiring.is_event(*level);
    let lowest = (1..=*proposal.values().min()?).rev().take_while(is_block).last()?;
    let map: LetterMap = Letter::all().zip((lowest..=u8::MAX).take_while(is_block)).collect();
    (proposal.values().is_sorted() && map.len() >= proposal.len()).then_some(map)
}

fn shift(index: usize, source: OwnBlock) -> Option<isize> {
    if let OwnBlock::Block(letter) = source { letter.index().checked_signed_diff(index) } else { None }
}

struct BlockMatcher<'a> {
    doors: &'a [MenuLine],
    wiring: &'a Wiring,
    remembered: &'a BTreeMap<String, String>,
    blocks: BTreeMap<Letter, Block>,
    sources: Vec<OwnBlock>,
}

impl<'a> BlockMatcher<'a> {
    fn new(menu: &'a Menu, wiring: &'a Wiring, remembered: &'a BTreeMap<String, String>) -> Self {
        let is_event =
            |letter: &Letter| wiring.errorlevel(*letter).is_some_and(|level| wiring.is_event(level));
        let blocks = Letter::all()
            .filter(|letter| !is_event(letter))
            .filter_map(|letter| Some((letter, wiring.block(letter)?)));
        let doors = menu.doors();
        Self {
            doors,
            wiring,
            remembered,
            blocks: blocks.collect(),
            sources: vec![OwnBlock::Unknown; doors.len()],
        }
    }

    fn crossing(mut self) -> Option<CrossedWiring> {
        self.match_by_memory();
        let by_memory = self.displaced().count();
        self.match_by_names();
        // A single match at another letter may be chance, unless that letter is past the end of the menu.
        let is_left_over = |letter: Letter| letter.index() >= self.doors.len();
        if by_memory == 0 && self.displaced().count() < 2 && !self.displaced().any(is_left_over) {
            return None;
        }
        self.match_by_neighbours();
        let doors = self.doors.iter().zip(&self.sources).filter(|(door, source)| match source {
            OwnBlock::Block(letter) => *letter != door.letter,
            OwnBlock::Missing | OwnBlock::Unknown => self.sources.contains(&OwnBlock::Block(door.letter)),
        });
        let doors =
            doors.map(|(door, _)| CrossedDoor { door: door.clone(), runs: self.owner_of(door.letter) });
        Some(CrossedWiring { doors: doors.collect(), sources: self.sources, unconfirmed: None })
    }

    /// The blocks that belong to a door with another letter.
    fn displaced(&self) -> impl Iterator<Item = Letter> {
        self.doors.iter().zip(&self.sources).filter_map(|(door, source)| match source {
            OwnBlock::Block(letter) if *letter != door.letter => Some(*letter),
            _ => None,
        })
    }

    fn unclaimed(&self) -> Vec<Letter> {
        self.blocks
            .keys()
            .copied()
            .filter(|letter| !self.sources.contains(&OwnBlock::Block(*letter)))
            .collect()
    }

    fn unmatched(&self) -> Vec<&'a MenuLine> {
        let is_unknown = |door: &&MenuLine| self.sources.get(door.letter.index()) == Some(&OwnBlock::Unknown);
        self.doors.iter().filter(is_unknown).collect()
    }

    fn set(&mut self, door: &MenuLine, source: OwnBlock) {
        if let Some(place) = self.sources.get_mut(door.letter.index()) {
            *place = source;
        }
    }

    fn match_by_memory(&mut self) {
        let summaries: BTreeMap<_, _> =
            self.blocks.iter().map(|(letter, block)| (*letter, summary(block))).collect();
        let remembered = self.remembered;
        let fits = |door: &MenuLine, letter: &Letter| {
            remembered
                .get(&door.title)
                .is_some_and(|commands| !commands.is_empty() && summaries.get(letter) == Some(commands))
        };
        for door in self.doors.iter().filter(|door| fits(door, &door.letter)) {
            self.set(door, OwnBlock::Block(door.letter));
        }
        for door in self.unmatched() {
            if let Some(letter) = self.unclaimed().into_iter().find(|letter| fits(door, letter)) {
                self.set(door, OwnBlock::Block(letter));
            }
        }
    }

    /// Matches titles with the blocks' headings, labels, folders and programs, the best match first.
    fn match_by_names(&mut self) {
        let doors = self.unmatched();
        let titles: Vec<_> = doors.iter().map(|door| door.title.as_str()).collect();
        let mut pairs = Vec::new();
        for letter in self.unclaimed().into_iter().filter(|_| !doors.is_empty()) {
            let alike = self.wiring.likeness(letter, &titles).into_iter().zip(doors.iter().copied());
            pairs.extend(
                alike
                    .filter(|(likeness, _)| *likeness != TitleMatch::default())
                    .map(|(likeness, door)| (likeness, door, letter)),
            );
        }
        // A door stays where it is unless another block spells its title out better: headings go stale.
        pairs.sort_by_key(|(likeness, door, letter)| {
            std::cmp::Reverse((likeness.whole, likeness.whole > 0 && door.letter == *letter, likeness.parts))
        });
        while let Some(&(likeness, door, letter)) = pairs.first() {
            let is_rival = |other: &&(TitleMatch, &MenuLine, Letter)| {
                let is_as_good = other.0 >= likeness || (likeness.whole == 0 && other.1.letter == other.2);
                is_as_good && (other.1.letter == door.letter || other.2 == letter)
            };
            let stays = door.letter == letter && likeness.whole > 0;
            if stays || !pairs.iter().skip(1).any(|other| is_rival(&other)) {
                self.set(door, OwnBlock::Block(letter));
                pairs.retain(|other| other.1.letter != door.letter && other.2 != letter);
            } else {
                pairs.retain(|other| other.1.letter != door.letter);
            }
        }
    }

    /// Gives unmatched doors the blocks that lie between their neighbours' blocks, if there are as many
    /// blocks as doors.
    fn match_by_neighbours(&mut self) {
        for door in self.unmatched() {
            if self.remembered.get(&door.title).is_some_and(String::is_empty) {
                self.set(door, OwnBlock::Missing);
            }
        }
        let block_of =
            |source: &OwnBlock| if let OwnBlock::Block(letter) = source { Some(*letter) } else { None };
        let neighbours = |door: &MenuLine, sources: &[OwnBlock]| {
            let (above, below) = sources.split_at(door.letter.index());
            (above.iter().rev().find_map(block_of), below.iter().find_map(block_of))
        };
        let sources = self.sources.clone();
        for run in
            self.unmatched().chunk_by(|one, next| neighbours(one, &sources) == neighbours(next, &sources))
        {
            let Some((above, below)) = run.first().map(|door| neighbours(door, &sources)) else { continue };
            let mut between = self.unclaimed();
            between.retain(|letter| Some(*letter) > above && below.is_none_or(|below| *letter < below));
            if between.len() == run.len() {
                run.iter().zip(between).for_each(|(door, letter)| self.set(door, OwnBlock::Block(letter)));
            }
        }
        // With no block left that could be theirs, the rest are new doors.
        let last = self.sources.iter().filter_map(block_of).max();
        if self
            .unclaimed()
            .into_iter()
            .all(|letter| Some(letter) > last && letter.index() >= self.doors.len())
        {
            self.unmatched().into_iter().for_each(|door| self.set(door, OwnBlock::Missing));
        }
    }

    fn owner_of(&self, letter: Letter) -> Option<String> {
        let block = self.blocks.get(&letter)?;
        let door =
            self.doors.iter().zip(&self.sources).find(|(_, source)| **source == OwnBlock::Block(letter));
        let commands = summary(block);
        let gone = || {
            self.remembered
                .iter()
                .find(|(_, its)| **its == commands && !its.is_empty())
                .map(|(title, _)| title.clone())
        };
        Some(
            door.map(|(door, _)| door.title.clone())
                .or_else(gone)
                .unwrap_or_else(|| format!("the block :{}", block.label)),
        )
    }
}
