//! Which questions hold each key.

use foldhash::HashMap;
use rayon::prelude::*;

/// Keys are dealt into this many tables, each small enough for the cache and built on any core.
const SHARDS: usize = 16;

fn shard_of(key: u64) -> usize {
    (key >> 32) as usize % SHARDS
}

/// The keys of a run of questions, each with its holder, by shard.
#[derive(Default)]
pub struct Keys([Vec<(u64, u32)>; SHARDS]);

impl Keys {
    /// Holders must come in rising order.
    pub fn file(&mut self, key: u64, holder: usize) {
        self.0[shard_of(key)].push((key, holder as u32));
    }
}

pub struct QuestionsByKey(Vec<Shard>);

struct Shard {
    numbers: HashMap<u64, u32>,
    /// The questions with key number `n` are `holders[starts[n]..starts[n + 1]]`, in rising order.
    starts: Vec<usize>,
    holders: Vec<u32>,
}

impl QuestionsByKey {
    /// From the runs in order.
    pub fn new(runs: &[Keys]) -> Self {
        let shard = |shard: usize| Shard::new(runs.iter().flat_map(|run| &run.0[shard]));
        Self((0..SHARDS).into_par_iter().map(shard).collect())
    }

    pub fn questions_with(&self, key: u64) -> &[u32] {
        let Shard { numbers, starts, holders } = &self.0[shard_of(key)];
        let number = numbers.get(&key).map(|number| *number as usize);
        number.map_or(&[], |number| &holders[starts[number]..starts[number + 1]])
    }
}

impl Shard {
    fn new<'a>(keys: impl Iterator<Item = &'a (u64, u32)>) -> Self {
        let mut numbers = HashMap::default();
        let number = |(key, holder): &(u64, u32)| {
            let next = numbers.len() as u32;
            (*numbers.entry(*key).or_insert(next), *holder)
        };
        let uses: Vec<_> = keys.map(number).collect();
        // A counting sort, filled from the back so that each end becomes a start.
        let mut starts = vec![0; numbers.len() + 1];
        uses.iter().for_each(|(key, _)| starts[*key as usize] += 1);
        for key in 1..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut holders = vec![0; uses.len()];
        for (key, holder) in uses.into_iter().rev() {
            starts[key as usize] -= 1;
            holders[starts[key as usize]] = holder;
        }
        Self { numbers, starts, holders }
    }
}
