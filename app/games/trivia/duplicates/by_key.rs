//! Which questions hold each key.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use rayon::prelude::*;

/// Keys are dealt into this many tables, each small enough for the cache and built on any core.
const SHARDS: usize = 32;
/// A little more than most questions have.
const KEYS_PER_QUESTION: usize = 14;

/// A key's table, and what it is known by there. Two keys in a hundred billion look alike, which costs a comparison.
fn split(key: u64) -> (usize, u32) {
    let mixed = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((mixed >> 59) as usize % SHARDS, (mixed >> 27) as u32)
}

/// Each key with its holder.
type Uses = Vec<(u32, u32)>;

/// The keys of a run of questions, by shard.
pub struct Keys([Uses; SHARDS]);

impl Keys {
    pub fn for_questions(count: usize) -> Self {
        Self(std::array::from_fn(|_| Vec::with_capacity(count * KEYS_PER_QUESTION / SHARDS)))
    }

    /// Holders must come in rising order.
    pub fn file(&mut self, key: u64, holder: usize) {
        let (shard, key) = split(key);
        self.0[shard].push((key, holder as u32));
    }
}

pub struct QuestionsByKey(Vec<Shard>);

struct Shard {
    /// Where in `holders` the questions with each key are, in rising order.
    places: HashMap<u32, Range<u32>>,
    holders: Vec<u32>,
}

impl QuestionsByKey {
    /// From the runs in order.
    pub fn new(runs: Vec<Keys>) -> Self {
        let mut shards = vec![Vec::new(); SHARDS];
        for Keys(run) in runs {
            shards.iter_mut().zip(run).for_each(|(shard, uses)| shard.push(uses));
        }
        Self(shards.into_par_iter().map(Shard::new).collect())
    }

    pub fn questions_with(&self, key: u64) -> &[u32] {
        let (shard, key) = split(key);
        let Shard { places, holders } = &self.0[shard];
        places.get(&key).map_or(&[], |place| &holders[place.start as usize..place.end as usize])
    }
}

impl Shard {
    /// A counting sort.
    fn new(runs: Vec<Uses>) -> Self {
        let total = runs.iter().map(Vec::len).sum();
        let mut places = HashMap::<u32, Range<u32>>::with_capacity(total / 4);
        runs.iter().flatten().for_each(|(key, _)| places.entry(*key).or_default().end += 1);
        let mut start = 0;
        for place in places.values_mut() {
            (*place, start) = (start..start, start + place.end);
        }
        let mut holders = vec![0; total];
        for (key, holder) in runs.iter().flatten() {
            let place = places.entry(*key).or_default();
            holders[place.end as usize] = *holder;
            place.end += 1;
        }
        Self { places, holders }
    }
}
