//! What the comparison knows about English. Words are in small letters, without apostrophes.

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

/// Whether this word turns a question round.
pub fn is_negation(word: &str) -> bool {
    matches!(word, "not" | "never" | "except" | "non")
}

/// Whether an answer is so common that sharing it proves little.
pub fn is_common_answer(answer: &str) -> bool {
    matches!(answer, "true" | "false" | "yes" | "no") || answer.parse::<u8>().is_ok_and(|number| number <= 12)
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
    let is_listed = |word| WORDS.split(' ').any(|listed| listed == word);
    let is_numeral = |word: &str| word.bytes().all(|letter| b"ivx".contains(&letter));
    let is_opposite =
        |a: &str, b| ["un", "in", "im", "ir", "il"].iter().any(|prefix| a.strip_prefix(prefix) == Some(b));
    (is_numeral(a) && is_numeral(b))
        || (is_negation(a) != is_negation(b) && is_filler(a.as_bytes()) != is_filler(b.as_bytes()))
        || (a.len().min(b.len()) > 3 && (is_opposite(a, b) || is_opposite(b, a)))
        || (is_listed(a) && is_listed(b))
}
