//! `--show java`: decompiled Java beside the listings of a class.

use std::collections::HashMap;
use std::sync::Arc;

use super::nest::Related;
use super::pieces::push_unindented;
use super::{Pieces, Request};
use crate::cache::Weigh;
use crate::classfile::Class;
use crate::classpath::{declarations_of, model_of};
use crate::decompile::{MemberText, SourceFile};
use crate::error::{Error, Result};
use crate::source::names::Taken;

/// Adds a `.java` file beside each `.method` file. `methods` has the position of each method in
/// `class`, and that of its file among the pieces.
///
/// The diff view renames the methods of lambdas, so they get none there. A change in a lambda then
/// shows once, in the member that has it.
pub fn add_for_methods(
    request: &Request,
    class: &Class,
    methods: &[(usize, usize)],
    pieces: &mut Pieces,
) -> Result<()> {
    if methods.is_empty() {
        return Ok(());
    }
    let (file, _) = source_file(request)?;
    let mut texts: HashMap<_, Vec<_>> = HashMap::new();
    for member in members_of(&file, class) {
        texts.entry((&member.name[..], &member.descriptor[..])).or_default().push(member);
    }
    // With `--sources`, `Main.java` may be in use, which `main.java` is too where case is ignored.
    let real_source = pieces.list.iter().map(|it| &it.name).find(|it| it.ends_with(".java"));
    let real_source = real_source.map(|name| name.to_lowercase());
    for &(position, piece) in methods {
        let identity = class.name_and_descriptor(&class.methods[position]);
        let Some(members) = texts.get(&identity) else { continue };
        let stem = pieces.list[piece].name.trim_end_matches(".method");
        let name = [stem, ".java"].concat();
        let is_taken = real_source.as_ref().is_some_and(|it| *it == name.to_lowercase());
        let name = if is_taken { Taken::new([name]).claim(stem, ".java") } else { name };
        pieces.add(name, |buffer| members.iter().for_each(|it| push_member(buffer, &file, it)));
    }
    Ok(())
}

/// Adds one `.java` file: the source file of a top-level class, or the members of a nested one.
pub fn add_for_class(request: &Request, class: &Class, pieces: &mut Pieces) -> Result<()> {
    let (file, is_top_level) = source_file(request)?;
    if is_top_level {
        pieces.add(request.file_name(".java"), |buffer| buffer.extend(file.text.bytes()));
        return Ok(());
    }
    let mut members: Vec<_> = members_of(&file, class).collect();
    members.sort_by_key(|member| member.range.start);
    members.dedup_by_key(|member| member.range.start);
    if !members.is_empty() {
        pieces.add(request.file_name(".java"), |buffer| {
            for (position, member) in members.iter().enumerate() {
                buffer.extend((position > 0).then_some(b'\n'));
                push_member(buffer, &file, member);
            }
        });
    }
    Ok(())
}

fn members_of<'a>(file: &'a SourceFile, class: &Class) -> impl Iterator<Item = &'a MemberText> {
    file.members.iter().filter(|member| member.class == class.name())
}

fn push_member(buffer: &mut Vec<u8>, file: &SourceFile, member: &MemberText) {
    push_unindented(buffer, &file.text.as_bytes()[member.range.clone()]);
}

/// The source file that has the class, and whether that is its own. The classes of a nest share it.
fn source_file(request: &Request) -> Result<(Arc<SourceFile>, bool)> {
    let class = declarations_of(request.file, Some(request.bytes))?.unless_broken()?;
    let class = class.ok_or(Error::Stale)?;
    let outer = Related::new(request, &class).file_around(&class)?;
    let top = outer.as_ref().unwrap_or(request.file);
    let file = request.shared(top, |request| {
        let model = model_of(top, None)?.unless_broken()?.ok_or(Error::Stale)?;
        Related::new(request, &model).decompile(Arc::clone(&model), true)
    })?;
    Ok((file, outer.is_none()))
}

impl Weigh for SourceFile {
    fn weight(&self) -> usize {
        let names = |it: &MemberText| it.class.len() + it.name.len() + it.descriptor.len();
        let members = self.members.iter().map(|it| size_of::<MemberText>() + names(it) + 48);
        self.text.capacity() + members.sum::<usize>()
    }
}
