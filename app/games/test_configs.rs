//! Configs for tests, made as the doors' kinds make them.

use doorwright_formats::guppy::{self, GuppyConfig};
use doorwright_formats::trivia::config::{self, TriviaConfig};

use crate::board::door_kinds::{CodedRules, DoorKinds, NodeFacts};
use crate::doors::configs::new_config;

fn new_file(kind: &str) -> Vec<u8> {
    new_config(&DoorKinds::default().get(kind).unwrap().configs[0], &NodeFacts::default())
}

pub fn trivia_config(settings: &[(config::Setting, &str)]) -> TriviaConfig {
    let mut config = TriviaConfig::parse(&new_file("trivia"));
    settings.iter().for_each(|&(setting, value)| config.set(setting, value).unwrap());
    config
}

pub fn guppy_config(settings: &[(guppy::Setting, &str)]) -> GuppyConfig {
    let mut config = GuppyConfig::parse(&new_file("guppy"));
    settings.iter().for_each(|&(setting, value)| config.set(setting, value).unwrap());
    config
}

#[test]
fn the_kinds_keep_the_rules_that_are_code() {
    assert_eq!(trivia_config(&[]).problems(), []);
    assert_eq!(guppy_config(&[]).problems(), []);
    assert_eq!([0, 1, 4, 5].map(|node| CodedRules::Trivia.has_node(node)), [false, true, true, false]);
    assert_eq!(
        [CodedRules::Trivia.config_name(Some(2)), CodedRules::Guppy.config_name(None)],
        ["BSTRIV2.CFG", "SUPERG.CFG"]
    );
}
