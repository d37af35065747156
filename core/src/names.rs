//! Help for a name that was typed wrong.

/// The one of `known` that is most like `name`, if any is close enough to be what was meant.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.chars().take(256).collect::<String>().to_lowercase();
    let scored = known.into_iter().map(|known| (strsim::damerau_levenshtein(&name, &known.to_lowercase()), known));
    scored.min().filter(|&(edits, known)| 2 * edits <= known.len().max(name.len())).map(|(_, known)| known)
}

/// "unknown `kind` `name`", with the nearest of `known` as a suggestion.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, known) {
        Some(nearest) => format!("unknown {kind} `{name}`; did you mean `{nearest}`?"),
        None => format!("unknown {kind} `{name}`"),
    }
}
