//! Any bytes get a layout or a refusal, and read through any layout.

#![no_main]

use doorwright_formats::questions::{
    Description, Field, Layout, QuestionFile, Role, Shape, Storage, find_layouts,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let proposals = find_layouts(bytes, bytes.get(..bytes.len() / 2).unwrap_or_default(), &[]);
    let found = [proposals.bank, proposals.uploads].into_iter().flatten().map(|proposal| proposal.layout);
    for layout in found.chain([Shape::Fixed, Shape::Lines, Shape::Quoted].map(described)) {
        assert_eq!(toml::from_str::<Layout>(&toml::to_string(&layout).unwrap()).unwrap(), layout);
        let file = QuestionFile::parse(bytes, &layout);
        let _ = (file.problems(), file.check_fit(), file.rebuild(file.records()), file.without_tail());
        for (record, mut question) in file.records().zip(file.questions()).take(8) {
            question.text.push('?');
            let _ = layout.encode(&question, Some(record));
        }
    }
});

fn described(shape: Shape) -> Layout {
    let fields = [(Role::Category, 4), (Role::Question, 40), (Role::Answer, 10)];
    let field = |(role, width)| Field::new(role, *Storage::options(shape, role).last().unwrap(), width);
    Layout::new(Description::new(shape, fields.map(field).into())).unwrap()
}
