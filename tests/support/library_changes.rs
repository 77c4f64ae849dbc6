//! Judges `check` and `--breaking` by what a JVM does with the cases in `library_changes.txt`.

use std::collections::HashMap;

use super::Scratch;
use super::java_text::{declarations, declared_name};

const TABLE: &str = include_str!("../fixtures/library_changes.txt");

pub struct Case {
    verdict: &'static str,
    pub name: &'static str,
    /// Each further line, split after its first word.
    parts: Vec<(&'static str, &'static str)>,
}

pub fn cases() -> Vec<Case> {
    let case = |paragraph: &'static str| {
        let mut lines = paragraph.lines().map(|line| line.split_once(' ').unwrap());
        let (verdict, name) = lines.next().unwrap();
        Case { verdict, name, parts: lines.collect() }
    };
    TABLE.split("\n\n").filter(|paragraph| !paragraph.starts_with('#')).map(case).collect()
}

/// Builds the directories `old`, `new` and `app`. Each case has packages of its own in them.
fn build(scratch: &Scratch, jdk: &str, cases: &[Case]) {
    let mut copy_stale = String::new();
    for (number, case) in cases.iter().enumerate() {
        let write = |side: &str, package: &str, text: &str| {
            let import = format!("import case{number}.lib.*;");
            let head = format!("package case{number}.{package}; {import}");
            for declaration in declarations(text) {
                let name = declared_name(declaration);
                let path = format!("src/{side}/case{number}/{package}/{name}.java");
                scratch.write(&path, format!("{head}\n{declaration}\n"));
            }
        };
        for &(part, text) in &case.parts {
            match part {
                "old" | "new" => write(part, "lib", text),
                "both" => ["old", "new"].into_iter().for_each(|side| write(side, "lib", text)),
                "own" => write("app", "app", text),
                "use" => {
                    let method = format!("public static void run() throws Throwable {{ {text} }}");
                    write("app", "app", &format!("public class Main {{ {method} }}"));
                }
                "stale" => copy_stale.extend(text.split(' ').map(|name| {
                    format!("(cd old; cp --parents 'case{number}/lib/{name}.class' ../new)\n")
                })),
                _ => panic!("{}: what is {part:?}?", case.name),
            }
        }
    }
    scratch.sh(&format!(
        "find src/old src/app -name '*.java' >old.txt; find src/new -name '*.java' >new.txt
         for side in old new; do jdk_tool '{jdk}/bin/javac' -nowarn -d $side @$side.txt; done
         mkdir app; (cd old; cp -r --parents */app ../app; rm -r */app)
         {copy_stale}"
    ));
}

/// The output of a command whose status says whether there is any, and that has no messages.
#[track_caller]
pub fn findings(scratch: &Scratch, command: &str) -> String {
    let ran = scratch.run(command);
    assert_eq!((ran.status, ran.err.as_str()), (i32::from(!ran.out.is_empty()), ""), "{command}");
    ran.out
}

/// The lines of an output, by the number of the case that each is about.
fn by_case(output: &str) -> HashMap<usize, Vec<String>> {
    let mut lines: HashMap<_, Vec<_>> = HashMap::new();
    for line in output.lines() {
        let number = line.split("case").nth(1).and_then(|rest| rest.split(['.', '/']).next());
        lines.entry(number.unwrap().parse().unwrap()).or_default().push(line.to_owned());
    }
    lines
}

pub fn assert_agrees_with_the_jvm(jdk: &str, cases: &[Case]) {
    let scratch = Scratch::new();
    build(&scratch, jdk, cases);
    let runner = format!("'{jdk}/bin/java' $PROJECT/tests/fixtures/RunClients.java");
    let endings = scratch.sh(&format!("{runner} {}", cases.len()));
    assert_eq!(endings.lines().count(), cases.len());
    let jarfs =
        |arguments| by_case(&findings(&scratch, &format!("jarfs {arguments} --jdk '{jdk}'")));
    assert_eq!(jarfs("check app old"), HashMap::new());
    assert_eq!(jarfs("diff --breaking old old"), HashMap::new());
    let (with_library, alone) = (jarfs("check app new"), jarfs("check app --cp new"));
    let breaking = jarfs("diff --breaking old new");

    let mut disagreements = String::new();
    for ((number, case), endings) in cases.iter().enumerate().zip(endings.lines()) {
        let (on_old, on_new) = endings.split_once('\t').unwrap();
        // A fault inside the library shows only if the library is checked too.
        let is_inside = case.parts.iter().any(|(part, _)| *part == "stale");
        let checked = if is_inside { &with_library } else { &alone }.get(&number);
        let is_named = |lines: &Vec<String>| lines.iter().any(|line| line.starts_with(on_new));
        let is_check_right = match case.verdict {
            "breaks" | "clashes" => checked.is_some_and(is_named),
            "spares" | "harmless" => on_new == "runs" && !with_library.contains_key(&number),
            verdict => panic!("{}: what is {verdict:?}?", case.name),
        };
        let broken = breaking.get(&number);
        let must_be_reported = matches!(case.verdict, "breaks" | "spares");
        if on_old != "runs" || !is_check_right || broken.is_some() != must_be_reported {
            let (verdict, name) = (case.verdict, case.name);
            disagreements += &format!("{verdict} {name}: {endings}\n  {checked:?}\n  {broken:?}\n");
        }
    }
    assert!(disagreements.is_empty(), "{disagreements}");
}
