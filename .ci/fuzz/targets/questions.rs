//! Any bytes read through any layout, and what is written reads back. The finder is a thousand times
//! slower than the rest, so it gets only a few of the inputs.

#![no_main]

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use doorwright_formats::Category;
use doorwright_formats::trivia::questions::{
    Count, Description, Field, First, Layout, QuestionFile, Role, Shape, Storage, find_layouts,
};

const ONE_IN: u64 = 2000;
static NAMES: LazyLock<[String; 3]> = LazyLock::new(|| ["Art", "", "A very long name"].map(String::from));
static LAYOUTS: LazyLock<Vec<Layout>> = LazyLock::new(every_layout);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, file)) = bytes.split_first() else { return };
    read_and_write(file, &LAYOUTS[usize::from(*choice) % LAYOUTS.len()]);
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    if hasher.finish().is_multiple_of(ONE_IN) {
        let proposals = find_layouts(bytes, &bytes[..bytes.len() / 2], &*NAMES);
        for layout in [proposals.bank, proposals.uploads].into_iter().flatten().map(|found| found.layout) {
            let stored: Layout = toml::from_str(&toml::to_string(&layout).unwrap()).unwrap();
            assert_eq!(stored.with_category_names(&*NAMES), layout);
            read_and_write(bytes, &layout);
        }
    }
});

fn read_and_write(bytes: &[u8], layout: &Layout) {
    let file = QuestionFile::parse(bytes, layout);
    let records = file.records().collect::<Vec<_>>().concat();
    assert_eq!([file.header(), &records, file.tail(), file.trailer()].concat(), bytes);
    let _ = (file.problems(), file.check_evidence(), file.rebuild(file.records()));
    let _ = file.clone().without_holes().without_tail();
    for (record, question) in file.records().zip(file.questions()).take(8) {
        assert_eq!(layout.has_control_codes(record), question.has_control_codes());
        let mut question = question.without_control_codes();
        assert!(!question.has_control_codes());
        question.text.push('?');
        let _ = (layout.encode(&question, Some(record)), layout.with_category(record, Category::FIRST));
    }
}

/// Every shape, kind of string and way of storing a category, with a count and without.
fn every_layout() -> Vec<Layout> {
    let mut layouts = Vec::new();
    for shape in [Shape::Fixed, Shape::Lines, Shape::Quoted] {
        let codes = Storage::options(shape, Role::Category);
        for strings in Storage::options(shape, Role::Question) {
            let categories = codes.iter().map(|code| Field::new(Role::Category, *code, 4));
            for category in categories.chain([Field::new(Role::Category, *strings, 6).from(First::Name)]) {
                let texts = [Role::Question, Role::Question, Role::Choice, Role::Choice, Role::Alias];
                let mut fields = vec![category, Field::new(Role::Right, codes[0], 1)];
                fields.splice(1..1, texts.map(|role| Field::new(role, *strings, 8)));
                let mut description = Description::new(shape, fields).with_category_names(&*NAMES);
                layouts.push(Layout::new(description.clone()).unwrap());
                (description.header, description.count) = (2, Some(Count::new(codes[0], 2)));
                description.hard_split = true;
                layouts.push(Layout::new(description).unwrap());
            }
        }
    }
    layouts
}
