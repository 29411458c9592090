//! Numbers in sentences.

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Such as "node 2" or "nodes 1, 2".
pub fn node_list(nodes: &[u8]) -> String {
    let numbers: Vec<_> = nodes.iter().map(u8::to_string).collect();
    format!("node{} {}", if nodes.len() == 1 { "" } else { "s" }, numbers.join(", "))
}
