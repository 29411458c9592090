//! What the comparison knows about English. Words are in small letters, without apostrophes.

use std::sync::LazyLock;

use foldhash::HashSet;

/// The words that a contraction stands for.
pub fn written_out(word: &[u8]) -> Option<[&'static str; 2]> {
    Some(match word {
        b"whats" => ["what", "is"],
        b"whos" => ["who", "is"],
        b"wheres" => ["where", "is"],
        b"whens" => ["when", "is"],
        b"hows" => ["how", "is"],
        b"thats" => ["that", "is"],
        b"theres" => ["there", "is"],
        b"its" => ["it", "is"],
        b"hes" => ["he", "is"],
        b"shes" => ["she", "is"],
        b"whatre" => ["what", "are"],
        b"theyre" => ["they", "are"],
        b"youre" => ["you", "are"],
        b"theyve" => ["they", "have"],
        b"youve" => ["you", "have"],
        b"youll" => ["you", "will"],
        b"im" => ["i", "am"],
        b"isnt" => ["is", "not"],
        b"arent" => ["are", "not"],
        b"wasnt" => ["was", "not"],
        b"werent" => ["were", "not"],
        b"dont" => ["do", "not"],
        b"doesnt" => ["does", "not"],
        b"didnt" => ["did", "not"],
        b"hasnt" => ["has", "not"],
        b"havent" => ["have", "not"],
        b"hadnt" => ["had", "not"],
        b"cant" | b"cannot" => ["can", "not"],
        b"wont" => ["will", "not"],
        b"couldnt" => ["could", "not"],
        b"wouldnt" => ["would", "not"],
        b"shouldnt" => ["should", "not"],
        _ => return None,
    })
}

/// Whether a question means the same without this word.
#[rustfmt::skip]
pub fn is_filler(word: &[u8]) -> bool {
    matches!(
        word,
        b"a" | b"an" | b"the" | b"of" | b"in" | b"on" | b"s" | b"is" | b"are" | b"was" | b"were" | b"do"
            | b"does" | b"did" | b"has" | b"and" | b"what" | b"which" | b"this" | b"that" | b"these" | b"following"
    )
}

/// Whether this word says anything of what a question is about.
#[rustfmt::skip]
pub fn is_topic(word: &[u8]) -> bool {
    !is_filler(word) && !matches!(word, [b'a'..=b'z']) && !matches!(
        word,
        b"who" | b"whom" | b"whose" | b"where" | b"when" | b"why" | b"how" | b"to" | b"for" | b"from"
            | b"by" | b"with" | b"at" | b"as" | b"it" | b"its" | b"or" | b"be" | b"been" | b"being"
            | b"have" | b"had" | b"he" | b"she" | b"his" | b"her" | b"they" | b"their" | b"them" | b"you"
            | b"your" | b"we" | b"our" | b"my" | b"me" | b"name" | b"named" | b"names" | b"called"
            | b"call" | b"known" | b"term" | b"word" | b"type" | b"kind" | b"many" | b"much" | b"one"
            | b"not" | b"also" | b"other" | b"another" | b"into" | b"than" | b"there" | b"would" | b"can"
            | b"could" | b"will" | b"if" | b"but" | b"about" | b"after" | b"most" | b"used" | b"use"
            | b"get" | b"given" | b"give" | b"made" | b"make" | b"mean" | b"means" | b"commonly"
            | b"common" | b"better" | b"only"
    )
}

/// Whether this word, a [`usual_synonym`], only says what sort of answer is wanted. "Who wrote Emma?" and
/// "Who wrote Persuasion?" share it and their answer.
#[rustfmt::skip]
pub fn is_sort_of_answer(word: &[u8]) -> bool {
    matches!(
        word,
        b"wrote" | b"played" | b"sang" | b"painted" | b"directed" | b"composed" | b"said" | b"city"
            | b"country" | b"state" | b"county" | b"continent" | b"island" | b"river" | b"sea"
            | b"company" | b"year" | b"released" | b"film" | b"game" | b"series" | b"band" | b"album"
            | b"song" | b"novel" | b"character" | b"capital" | b"first" | b"part" | b"color" | b"located"
    )
}

/// One word for those that questions use in each other's place.
pub fn usual_synonym(word: &[u8]) -> &[u8] {
    match word {
        b"tallest" | b"higher" | b"taller" => b"highest",
        b"biggest" | b"larger" | b"bigger" => b"largest",
        b"peak" | b"mount" => b"mountain",
        b"earth" => b"world",
        b"movie" | b"movies" => b"film",
        b"written" | b"author" | b"writer" | b"penned" => b"wrote",
        b"starred" | b"portrayed" | b"plays" | b"actor" | b"actress" => b"played",
        b"phone" => b"telephone",
        b"town" => b"city",
        b"nation" => b"country",
        b"sung" | b"singer" => b"sang",
        b"quickest" => b"fastest",
        b"death" | b"die" => b"died",
        b"winner" | b"win" => b"won",
        b"us" | b"usa" => b"america",
        b"started" => b"began",
        b"phobia" | b"afraid" => b"fear",
        b"capitol" => b"capital",
        b"colour" => b"color",
        b"tv" => b"television",
        b"painter" | b"artist" => b"painted",
        b"pub" | b"tavern" => b"bar",
        b"boat" | b"vessel" => b"ship",
        b"automobile" => b"car",
        b"young" | b"offspring" => b"baby",
        _ => word,
    }
}

/// Whether an answer is the same without this word: the Pacific Ocean, Martin Luther King Jr.
pub fn is_optional_in_answer(word: &[u8]) -> bool {
    matches!(word, b"ocean" | b"sea" | b"river" | b"island" | b"islands" | b"mountains" | b"desert" | b"jr")
}

/// Whether this word reverses a question's meaning.
pub fn is_negation(word: &str) -> bool {
    matches!(word, "not" | "never" | "except" | "non")
}

/// Whether the answer is true, false, yes or no.
pub fn is_two_way(answer: &str) -> bool {
    ["true", "false", "yes", "no"].iter().any(|word| answer.eq_ignore_ascii_case(word))
}

/// Whether an answer is so common that sharing it proves little.
pub fn is_common_answer(answer: &str) -> bool {
    is_two_way(answer) || answer.parse::<u8>().is_ok_and(|number| number <= 12)
}

pub fn as_digits(word: &[u8]) -> Option<&'static [u8]> {
    Some(match word {
        b"zero" => b"0",
        b"one" => b"1",
        b"two" => b"2",
        b"three" => b"3",
        b"four" => b"4",
        b"five" => b"5",
        b"six" => b"6",
        b"seven" => b"7",
        b"eight" => b"8",
        b"nine" => b"9",
        b"ten" => b"10",
        b"eleven" => b"11",
        b"twelve" => b"12",
        _ => return None,
    })
}

/// The value of a numeral up to 89, as sequels, kings and championships have them.
pub fn roman_numeral(word: &str) -> Option<usize> {
    const TENS: [&str; 9] = ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx"];
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let value = |(tens, start): (usize, &&str)| {
        let rest = word.strip_prefix(*start)?;
        Some(tens * 10 + UNITS.iter().position(|units| *units == rest)?)
    };
    word.starts_with(['i', 'v', 'x', 'l']).then(|| TENS.iter().enumerate().find_map(value))?
}

/// Whether two words that are a typo apart are known to be different words.
pub fn are_confusable(a: &str, b: &str) -> bool {
    const WORDS: &str = "austria australia austrian australian iran iraq iranian iraqi niger nigeria algeria \
        albania armenia slovakia slovenia gambia zambia namibia iceland ireland finland poland holland mali malawi \
        malta bali india indiana russia prussia serbia siberia liberia iberia guinea guyana guiana ghana china chile \
        columbia colombia dominica dominican kansas arkansas monaco morocco sweden swede north south northern \
        southern east west eastern western last least most best worst first third male female man men woman women \
        father mother brother son sun king ring highest lightest longest largest lowest slowest oldest coldest \
        biggest fastest latest tallest smallest shortest earliest inner outer import export imports exports \
        minimum maximum major minor increase decrease hexagon heptagon pentagon octagon decagon nonagon sine cosine \
        proton photon neutron neuron nitrate nitrite sulfate sulfite sulfide alkane alkene alkyne mars mark march \
        june july monday sunday tuesday thursday sixth fifth ninth tenth thirty thirteen million billion trillion \
        five nine four dot dash paraguay uruguay monet manet peru cuba chad mars moon cat cow dog rat bat";
    static LISTED: LazyLock<HashSet<&str>> = LazyLock::new(|| WORDS.split(' ').collect());
    let is_listed = |word| LISTED.contains(word);
    let is_numeral = |word: &str| roman_numeral(word).is_some();
    let is_opposite =
        |a: &str, b| ["un", "in", "im", "ir", "il"].iter().any(|prefix| a.strip_prefix(prefix) == Some(b));
    (is_numeral(a) && is_numeral(b))
        || (is_negation(a) != is_negation(b) && is_filler(a.as_bytes()) != is_filler(b.as_bytes()))
        || (a.len().min(b.len()) > 3 && (is_opposite(a, b) || is_opposite(b, a)))
        || (is_listed(a) && is_listed(b))
}
