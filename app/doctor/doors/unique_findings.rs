//! Collecting findings so that one fault is reported once, however many nodes and lines meet it.

use std::collections::HashSet;

use crate::doctor::Finding;

#[derive(Default)]
pub(super) struct UniqueFindings {
    pub findings: Vec<Finding>,
    said: HashSet<(&'static str, String)>,
}

impl UniqueFindings {
    /// Adds a finding, unless its rule has already been reported about `subject`, such as a missing folder.
    pub fn add_about(&mut self, subject: &str, finding: Finding) {
        if self.said.insert((finding.rule, subject.to_uppercase())) {
            self.findings.push(finding);
        }
    }
}

impl Extend<Finding> for UniqueFindings {
    /// Adds each finding, unless its rule has already been reported at its line.
    fn extend<T: IntoIterator<Item = Finding>>(&mut self, findings: T) {
        for finding in findings {
            let about_whole_file = if finding.line.is_none() { finding.message.as_str() } else { "" };
            self.add_about(&format!("{} {about_whole_file}", finding.place()), finding);
        }
    }
}
