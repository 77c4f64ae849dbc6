//! A module declaration (JLS 7.7).

use super::{Printer, annotations, spelling};
use crate::classfile::Class;
use crate::classfile::flags::{ACC_MANDATED, ACC_OPEN, ACC_STATIC_PHASE, ACC_TRANSITIVE};
use crate::classfile::module::Module;

impl<'a> Printer<'a> {
    pub fn module(&mut self, class: &'a Class, module: &'a Module) {
        let (types, pool) = (self.types, &class.pool);
        let name = |index: u16| spelling::qualified(pool.name(index));
        let word = |flags: u16, flag: u16, word| if flags & flag == 0 { "" } else { word };
        self.annotations(class, &annotations::declared_in(&class.attributes), "\n");
        self.put(&format!(
            "{}module {} ",
            word(module.flags, ACC_OPEN, "open "),
            name(module.name.0)
        ));
        self.braced(|printer| {
            for requires in module.requires.iter().filter(|it| it.flags & ACC_MANDATED == 0) {
                let modifiers = [
                    word(requires.flags, ACC_STATIC_PHASE, "static "),
                    word(requires.flags, ACC_TRANSITIVE, "transitive "),
                ];
                printer.put(&format!(
                    "requires {}{};\n",
                    modifiers.concat(),
                    name(requires.module.0)
                ));
            }
            for (keyword, directives) in [("exports", &module.exports), ("opens", &module.opens)] {
                for directive in directives {
                    printer.put(&format!("{keyword} {}", name(directive.package.0)));
                    printer.clause("to", &directive.to, |printer, it| printer.put(&name(it.0)));
                    printer.put(";\n");
                }
            }
            let uses = module.uses.iter().map(|service| ("uses ", service, &[][..]));
            for (keyword, service, providers) in uses
                .chain(module.provides.iter().map(|it| ("provides ", &it.service, &it.with[..])))
            {
                printer.put(keyword);
                printer.class_name(types.symbol(pool.name(*service)));
                printer.clause("with", providers, |printer, it| {
                    printer.class_name(types.symbol(pool.name(*it)))
                });
                printer.put(";\n");
            }
        });
    }
}
