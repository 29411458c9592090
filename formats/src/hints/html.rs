//! One web page that reveals an answer at a time. It has no script, and loads nothing.

use super::{HintQuestion, Hints, wrap};

/// A shorter line was ended on purpose. Longer ones are joined, so that a phone can wrap them anew.
const SHORTEST_WRAPPED_LINE: usize = 40;

impl Hints {
    /// The whole page, to be saved as UTF-8.
    pub fn to_html(&self) -> String {
        let title = escaped(if self.title.is_empty() { "Hints" } else { &self.title });
        let style = include_str!("page.css");
        let mut page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<main>\n<h1>{title}</h1>\n\
             <p class=\"quiet\">Choose a topic, then a question. Each hint gives away a little more.</p>\n"
        );
        for topic in &self.topics {
            page += &format!("<details class=\"topic\"><summary>{}</summary>\n", escaped(&topic.title));
            page.extend(topic.questions.iter().map(question));
            page += "</details>\n";
        }
        page.extend(self.credits.iter().map(|line| format!("<p class=\"quiet\">{}</p>\n", escaped(line))));
        page + "</main>\n</body>\n</html>\n"
    }
}

fn question(question: &HintQuestion) -> String {
    let mut html = format!("<details class=\"question\"><summary>{}</summary>\n", escaped(&question.text));
    let count = question.answers.len();
    for (number, answer) in (1..).zip(&question.answers) {
        let body = if answer.lines().count() > 1 && answer.lines().any(wrap::is_drawing) {
            format!("<pre>\n{}</pre>", escaped(answer))
        } else {
            format!("<p>{}</p>", escaped(&wrap::paragraphs(answer, SHORTEST_WRAPPED_LINE).join("\n")))
        };
        html += &format!(
            "<details class=\"answer\"><summary>Hint {number} of {count}</summary>{body}</details>\n"
        );
    }
    html + "</details>\n"
}

fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(text).into_owned()
}
