//! Collecting findings so that one fault is reported once, however many nodes and lines meet it.

use std::collections::HashSet;

use crate::doctor::Finding;

#[derive(Default)]
pub(super) struct UniqueFindings {
    pub findings: Vec<Finding>,
    /// The title of the door whose commands are being examined.
    pub door: Option<String>,
    said: HashSet<(&'static str, String)>,
}

impl UniqueFindings {
    /// Adds a finding, unless its rule has already been reported about `subject`, such as a missing folder.
    pub fn add_about(&mut self, subject: &str, finding: Finding) {
        if self.said.insert((finding.rule, subject.to_uppercase())) {
            self.findings.push(finding);
        }
    }

    /// The same for a fault that stops doors. Each of them gets it at a line of its own, so that it is marked.
    pub fn add_for_each_door(&mut self, subject: &str, finding: Finding) {
        let Some(door) = &self.door else { return self.add_about(subject, finding) };
        let is_new = self.said.insert((finding.rule, format!("{subject} {door}").to_uppercase()));
        self.said.insert((finding.rule, subject.to_uppercase()));
        if is_new && self.said.insert((finding.rule, format!("{subject} {}", finding.place()).to_uppercase()))
        {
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
