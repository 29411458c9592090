//! Configs for tests, made as the doors' kinds make them.

use doorwright_formats::guppy::{self, GuppyConfig};
use doorwright_formats::trivia::config::{self, TriviaConfig};

use crate::board::door_kinds::{ConfigKind, DoorKinds, NodeFacts};
use crate::doors::configs::new_config;

fn config_of(kind: &str) -> ConfigKind {
    DoorKinds::default().get(kind).unwrap().configs[0].clone()
}

pub fn trivia_config(settings: &[(config::Setting, &str)]) -> TriviaConfig {
    let mut config = TriviaConfig::parse(&new_config(&config_of("trivia"), &NodeFacts::default()));
    settings.iter().for_each(|&(setting, value)| config.set(setting, value).unwrap());
    config
}

pub fn guppy_config(settings: &[(guppy::Setting, &str)]) -> GuppyConfig {
    let mut config = GuppyConfig::parse(&new_config(&config_of("guppy"), &NodeFacts::default()));
    settings.iter().for_each(|&(setting, value)| config.set(setting, value).unwrap());
    config
}

#[test]
fn the_kinds_keep_the_rules_that_are_code() {
    assert_eq!(trivia_config(&[]).problems(), []);
    assert_eq!(guppy_config(&[]).problems(), []);
    assert_eq!(DoorKinds::default().get("trivia").unwrap().last_node(), *config::NODES.end());
    for node in [None, Some(2)] {
        assert_eq!(config_of("trivia").file_name(node), config::file_name(node));
        assert_eq!(config_of("guppy").file_name(node), guppy::file_name(node));
    }
}
