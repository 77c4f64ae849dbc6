//! What a symbol stands for on a class path.

use std::sync::Arc;

use super::symbol::{Position, Reading, Symbol};
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::ACC_NATIVE;
use crate::classpath::{DeclaredClass, DeclaredMember, Failure, Lookup, Resolver, model_of};
use crate::error::{Error, Result};
use crate::escape::one_line;
use crate::listing::{spell_class, spell_name};

pub enum Meaning {
    Class(Arc<DeclaredClass>),
    /// At least one member, with the reading that led to them. They may be inherited.
    Members(Reading, Vec<DeclaredMember>),
    /// A message that says what was looked for, and where.
    Unknown(String),
}

impl Symbol {
    /// The first reading that exists. It is an error if its class cannot be read.
    pub fn resolve(&self, resolver: &Resolver) -> Result<Meaning> {
        let mut nearest = None;
        for reading in &self.readings {
            let class = match resolver.class(&reading.class) {
                Err(Failure::MissingClass(_)) => continue,
                found => found.map_err(|failure| Error::invalid(failure.to_string()))?,
            };
            let Some(name) = &reading.member else { return Ok(Meaning::Class(class)) };
            let members = members_named(resolver, &class, name, reading.descriptor.as_deref());
            if members.is_empty() {
                nearest.get_or_insert_with(|| no_member(resolver, &class, reading));
                continue;
            }
            let members = self.position.map_or(Ok(members.clone()), |at| at.narrow(members))?;
            if let ([], Some(Position::Line(line))) = (&members[..], self.position) {
                let (name, class) = (spell_name(name), described(&class));
                let cause = format!(
                    "no method {name} of {class} has line {line}; is the trace from another version?"
                );
                return Err(Error::Refused(format!("{}: {cause}", self.text)));
            }
            return Ok(Meaning::Members(reading.clone(), members));
        }
        let cause = nearest.unwrap_or_else(|| match self.readings.first() {
            Some(Reading { class, .. }) => {
                format!(
                    "the class {} is not in {}",
                    spell_class(class),
                    resolver.class_path.description()
                )
            }
            None => "give the class too, as in java.util.HashMap.get".to_owned(),
        });
        Ok(Meaning::Unknown(format!("{}: {cause}", self.text)))
    }
}

/// What the JVM finds from `class` for this descriptor, or else for each that there is.
fn members_named(
    resolver: &Resolver,
    class: &Arc<DeclaredClass>,
    name: &[u8],
    descriptor: Option<&[u8]>,
) -> Vec<DeclaredMember> {
    let look_up = |descriptor: &[u8]| match descriptor {
        [b'(', ..] => resolver.method(class, name, descriptor).ok(),
        _ => resolver.field(class, name, descriptor).ok(),
    };
    if let Some(descriptor) = descriptor {
        return Vec::from_iter(look_up(descriptor));
    }
    let hierarchy = resolver.hierarchy(class);
    let all = hierarchy
        .all
        .iter()
        .flat_map(|class| class.fields_named(name).chain(class.methods_named(name)));
    all.filter(|member| look_up(member.descriptor()).as_ref() == Some(member)).collect()
}

fn described(class: &DeclaredClass) -> String {
    format!("{} in {}", spell_class(class.name()), one_line(&class.copy.root.host_name()))
}

fn no_member(resolver: &Resolver, class: &Arc<DeclaredClass>, reading: &Reading) -> String {
    let parts = [&reading.member, &reading.descriptor].into_iter().flatten();
    let member = parts.map(|part| spell_name(part)).collect::<Vec<_>>().join(":");
    let message = format!("{} has no member {member}, and inherits none", described(class));
    match &resolver.hierarchy(class).failure {
        Some(failure) => format!("{message} from the supertypes that are there ({failure})"),
        None => message,
    }
}

impl Position {
    /// Those of the members that a frame at this position can be in. Where the class does not
    /// tell, as when it has no line numbers, that is all its methods.
    fn narrow(self, mut methods: Vec<DeclaredMember>) -> Result<Vec<DeclaredMember>> {
        if methods.iter().any(|method| !method.is_field()) {
            methods.retain(|method| !method.is_field());
        }
        match self {
            Self::Native if methods.iter().any(|method| method.is(ACC_NATIVE)) => {
                methods.retain(|method| method.is(ACC_NATIVE));
            }
            Self::Line(line) => {
                let lines = methods.iter().map(lines_of).collect::<Result<Vec<_>>>()?;
                if lines.iter().any(|lines| !lines.is_empty()) {
                    let mut lines = lines.iter();
                    methods.retain(|_| lines.next().is_some_and(|lines| lines.contains(&line)));
                }
            }
            Self::Native | Self::Unknown => {}
        }
        Ok(methods)
    }
}

fn lines_of(method: &DeclaredMember) -> Result<Vec<u16>> {
    let class = match model_of(&method.class.copy.file, None)? {
        Lookup::Found(class) if !method.is_field() => class,
        Lookup::Broken(cause) => return Err(Error::invalid(&*cause)),
        _ => return Ok(Vec::new()),
    };
    let code = class.methods[method.position()].attributes.code();
    Ok(code.iter().flat_map(|code| code.lines()).collect())
}
