//! Writes class files that no compiler would, without any of the product's code.

pub const PUBLIC_STATIC: u16 = 0x0009;
pub const RETURN: u8 = 0xb1;

pub fn u2s(numbers: &[u16]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_be_bytes()).collect()
}

/// Items behind their count.
pub fn table(items: &[Vec<u8>]) -> Vec<u8> {
    [u2s(&[items.len() as u16]), items.concat()].concat()
}

pub struct ClassFile {
    /// Minor, then major.
    pub version: [u16; 2],
    pub flags: u16,
    pub fields: Vec<Vec<u8>>,
    pub methods: Vec<Vec<u8>>,
    pub attributes: Vec<Vec<u8>>,
    pool: Vec<u8>,
    next_index: u16,
}

/// The pool index of the class's own name.
pub const THIS: u16 = 2;

impl ClassFile {
    pub fn new(name: &str) -> Self {
        Self::extending(name, "java/lang/Object")
    }

    pub fn extending(name: &str, superclass: &str) -> Self {
        let (fields, methods, attributes, pool) = Default::default();
        let mut class = Self {
            version: [0, 49],
            flags: 0x21,
            fields,
            methods,
            attributes,
            pool,
            next_index: 1,
        };
        class.class(name);
        class.class(superclass);
        class
    }

    /// Adds a pool entry, even if an equal one is there.
    pub fn constant(&mut self, tag: u8, body: &[u8]) -> u16 {
        self.pool.extend([&[tag], body].concat());
        let index = self.next_index;
        self.next_index += if matches!(tag, 5 | 6) { 2 } else { 1 };
        index
    }

    pub fn utf8(&mut self, text: impl AsRef<[u8]>) -> u16 {
        self.constant(1, &[&u2s(&[text.as_ref().len() as u16]), text.as_ref()].concat())
    }

    pub fn class(&mut self, name: &str) -> u16 {
        let name = self.utf8(name);
        self.constant(7, &u2s(&[name]))
    }

    pub fn string(&mut self, text: impl AsRef<[u8]>) -> u16 {
        let text = self.utf8(text);
        self.constant(8, &u2s(&[text]))
    }

    pub fn name_and_type(&mut self, name: &str, descriptor: &str) -> u16 {
        let parts = [self.utf8(name), self.utf8(descriptor)];
        self.constant(12, &u2s(&parts))
    }

    pub fn method_ref(&mut self, owner: &str, name: &str, descriptor: &str) -> u16 {
        let parts = [self.class(owner), self.name_and_type(name, descriptor)];
        self.constant(10, &u2s(&parts))
    }

    /// A dynamic constant for each list of arguments, which are positions among these constants.
    pub fn dynamic_constants(&mut self, arguments: &[Vec<u16>]) -> u16 {
        let method = self.method_ref("Boot", "strap", "()I");
        let handle = self.constant(15, &[&[6], &u2s(&[method])[..]].concat());
        let name = self.name_and_type("value", "I");
        let (first, mut bootstraps) = (self.next_index, Vec::new());
        for (arguments, bootstrap) in arguments.iter().zip(0..) {
            self.constant(17, &u2s(&[bootstrap, name]));
            let arguments: Vec<_> = arguments.iter().map(|it| u2s(&[first + it])).collect();
            bootstraps.push([u2s(&[handle]), table(&arguments)].concat());
        }
        self.add_attribute("BootstrapMethods", &table(&bootstraps));
        first
    }

    pub fn attribute(&mut self, name: &str, body: &[u8]) -> Vec<u8> {
        [&u2s(&[self.utf8(name)])[..], &(body.len() as u32).to_be_bytes(), body].concat()
    }

    pub fn add_attribute(&mut self, name: &str, body: &[u8]) {
        let attribute = self.attribute(name, body);
        self.attributes.push(attribute);
    }

    pub fn code(&mut self, code: &[u8], attributes: &[Vec<u8>]) -> Vec<u8> {
        let length = (code.len() as u32).to_be_bytes();
        self.attribute(
            "Code",
            &[&u2s(&[4, 400])[..], &length, code, &[0, 0], &table(attributes)].concat(),
        )
    }

    pub fn member(
        &mut self,
        flags: u16,
        name: impl AsRef<[u8]>,
        descriptor: &str,
        attributes: &[Vec<u8>],
    ) -> Vec<u8> {
        [u2s(&[flags, self.utf8(name), self.utf8(descriptor)]), table(attributes)].concat()
    }

    pub fn add_method(
        &mut self,
        flags: u16,
        name: impl AsRef<[u8]>,
        descriptor: &str,
        attributes: &[Vec<u8>],
    ) {
        let method = self.member(flags, name, descriptor, attributes);
        self.methods.push(method);
    }

    /// Adds `public static void NAME()`.
    pub fn add_code(&mut self, name: &str, code: &[u8], attributes: &[Vec<u8>]) {
        let code = self.code(code, attributes);
        self.add_method(PUBLIC_STATIC, name, "()V", &[code]);
    }

    pub fn bytes(&self) -> Vec<u8> {
        let head = u2s(&[0xcafe, 0xbabe, self.version[0], self.version[1], self.next_index]);
        let tables = [&self.fields, &self.methods, &self.attributes].map(|it| table(it)).concat();
        [head, self.pool.clone(), u2s(&[self.flags, THIS, 4, 0]), tables].concat()
    }
}

/// `ldc_w` of a pool entry.
pub fn load(index: u16) -> Vec<u8> {
    [&[0x13], &u2s(&[index])[..]].concat()
}
