//! The parts of a file name as Maven, Gradle and OSGi make it.

/// `netty-epoll-4.1.96.Final-linux-x86_64` is the artifact `netty-epoll` in the version
/// `4.1.96.Final`, with the classifier `linux-x86_64`.
#[derive(Debug, PartialEq)]
pub struct ArtifactName<'a> {
    pub artifact: &'a str,
    /// Empty if the name has none, as the classifier then is too.
    pub version: &'a str,
    pub classifier: &'a str,
}

/// Words that go on with a version, so that `1.0-rc1` is not `1.0` with a classifier.
const QUALIFIERS: [&str; 20] = [
    "a",
    "alpha",
    "android",
    "b",
    "beta",
    "cr",
    "dev",
    "ea",
    "final",
    "ga",
    "incubating",
    "jre",
    "m",
    "milestone",
    "pre",
    "preview",
    "rc",
    "release",
    "snapshot",
    "sp",
];

impl<'a> ArtifactName<'a> {
    /// `stem` is the file name without its extension.
    pub fn parse(stem: &'a str) -> Self {
        let starts = stem.match_indices('-').map(|(dash, _)| dash + 1).filter(|&start| start > 1);
        let word_at = |start: usize| stem[start..].split('-').next().unwrap_or_default();
        let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
        for (start, word) in starts.map(|start| (start, word_at(start))) {
            match runs.last_mut().filter(|run| run.end + 1 == start) {
                Some(run) if starts_version(word) || continues_version(word) => {
                    run.end = start + word.len()
                }
                None if starts_version(word) => runs.push(start..start + word.len()),
                _ => {}
            }
        }
        // In `log4j-1.2-api-2.20.0` the last is the version, but not in `tool-1.0-linux-64`.
        let dotted = runs.iter().rfind(|run| stem[(*run).clone()].contains('.'));
        match dotted.or(runs.last()).cloned().or_else(|| osgi_version(stem)) {
            Some(run) => Self {
                artifact: &stem[..run.start - 1],
                classifier: stem.get(run.end + 1..).unwrap_or_default(),
                version: &stem[run],
            },
            None => Self { artifact: stem, version: "", classifier: "" },
        }
    }

    pub fn without_version(&self) -> String {
        [self.artifact, self.classifier].join(if self.classifier.is_empty() { "" } else { "-" })
    }
}

/// A digit starts one, and so do `v1` and Guava's `r09`.
fn starts_version(word: &str) -> bool {
    word.trim_prefix(['v', 'r']).starts_with(|first: char| first.is_ascii_digit())
}

fn continues_version(word: &str) -> bool {
    let letters = word
        .split(|character: char| character.is_ascii_digit() || character == '.')
        .next()
        .unwrap_or_default();
    let is_commit = word.len() >= 7
        && word.trim_start_matches('g').bytes().all(|byte| byte.is_ascii_hexdigit());
    is_commit || QUALIFIERS.iter().any(|qualifier| qualifier.eq_ignore_ascii_case(letters))
}

/// `org.eclipse.osgi_3.18.0.v2022` has three numbers or more. Scala's `_2.12` has two, and stays.
fn osgi_version(stem: &str) -> Option<std::ops::Range<usize>> {
    let mut starts =
        stem.match_indices('_').map(|(underscore, _)| underscore + 1).filter(|&start| start > 1);
    let has_three_numbers = |version: &str| {
        version.split('.').take(3).filter(|part| part.parse::<u32>().is_ok()).count() == 3
    };
    starts.find(|&start| has_three_numbers(&stem[start..])).map(|start| start..stem.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_version_in_real_names() {
        for (stem, artifact, version, classifier) in [
            ("guava-31.1-jre", "guava", "31.1-jre", ""),
            ("guava-r09", "guava", "r09", ""),
            ("spark-core_2.12-3.5.1", "spark-core_2.12", "3.5.1", ""),
            ("spark-core_2.12", "spark-core_2.12", "", ""),
            ("log4j-1.2-api-2.20.0", "log4j-1.2-api", "2.20.0", ""),
            ("log4j-1.2.17", "log4j", "1.2.17", ""),
            (
                "netty-epoll-4.1.96.Final-linux-x86_64",
                "netty-epoll",
                "4.1.96.Final",
                "linux-x86_64",
            ),
            ("json4s-ast_2.12-3.7.0-M11", "json4s-ast_2.12", "3.7.0-M11", ""),
            ("zstd-jni-1.5.0-4", "zstd-jni", "1.5.0-4", ""),
            ("javax.inject-1", "javax.inject", "1", ""),
            ("tool-1.0-linux-64", "tool", "1.0", "linux-64"),
            ("app-2.0-SNAPSHOT-tests", "app", "2.0-SNAPSHOT", "tests"),
            ("app-2.0-12-g3f09c2a", "app", "2.0-12-g3f09c2a", ""),
            ("org.eclipse.osgi_3.18.0.v20220516", "org.eclipse.osgi", "3.18.0.v20220516", ""),
            ("commons-lang3", "commons-lang3", "", ""),
            ("-1", "-1", "", ""),
        ] {
            assert_eq!(ArtifactName::parse(stem), ArtifactName { artifact, version, classifier });
        }
    }
}
