//! Reads as much of the Java in the tests as it takes to put each class into its own file.

/// The name of the first class, interface, enum or record that a text declares.
#[track_caller]
pub fn declared_name(declaration: &str) -> &str {
    let keywords = ["class", "interface", "@interface", "enum", "record"];
    let words = declaration.split([' ', '<', '(']);
    words.skip_while(|word| !keywords.contains(word)).nth(1).unwrap()
}

/// The top-level declarations in a line of Java.
pub fn declarations(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split_inclusive(move |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == '}' && depth == 0
    })
}
