package judge;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** The few facts that the judge needs of a class, read without the program under test. */
final class ClassFile {
    private static final Pattern DESCRIPTOR_OR_SIGNATURE = Pattern.compile("[(<\\[L].*;.*");
    /** Type variables and inner names are matched too, so that an L in them starts no class. */
    private static final Pattern TYPE = Pattern.compile("[T.][^;:<.]+[;<]|L([^;:<.]+)(?=[;<.])");

    private final String name;
    private final int majorVersion;
    private final String[] texts;
    /** For each Class constant, the index of its name; 0 for other constants. */
    private final int[] classNames;
    private final BitSet stringLiterals = new BitSet();
    private boolean nested;
    private String enclosingClass;

    ClassFile(String name, byte[] bytes) throws IOException {
        this.name = name;
        var input = new DataInputStream(new ByteArrayInputStream(bytes));
        if (input.readInt() != 0xCAFEBABE) {
            throw new IOException(name + " is not a class file");
        }
        input.readUnsignedShort(); // minor_version
        majorVersion = input.readUnsignedShort();
        texts = new String[input.readUnsignedShort()];
        classNames = new int[texts.length];
        readConstants(input);
        input.readUnsignedShort(); // access_flags
        String declaredName = readClassName(input);
        input.readUnsignedShort(); // super_class
        input.skipNBytes(2L * input.readUnsignedShort()); // interfaces
        skipMembers(input); // fields
        skipMembers(input); // methods
        readNesting(input, declaredName);
    }

    /** The path in the jar, without ".class". */
    String name() {
        return name;
    }

    /** The Java release to compile for. No current javac goes below 8. */
    int release() {
        return Math.max(majorVersion - 44, 8);
    }

    boolean isNested() {
        return nested;
    }

    /** Null for a top-level class, and for a local class from before Java 5. */
    String enclosingClass() {
        return enclosingClass;
    }

    boolean hasParameterNames() {
        for (String text : texts) {
            if (text != null && text.contains("MethodParameters")) {
                return true;
            }
        }
        return false;
    }

    /** The classes in its constants, descriptors, signatures and annotations. */
    Set<String> namedClasses() {
        Set<String> names = new HashSet<>();
        for (int index = 1; index < texts.length; index++) {
            String text = texts[index];
            if (classNames[index] != 0 && !texts[classNames[index]].startsWith("[")) {
                names.add(texts[classNames[index]]);
            } else if (text != null && !stringLiterals.get(index)
                    && DESCRIPTOR_OR_SIGNATURE.matcher(text).matches()) {
                TYPE.matcher(text).results().forEach(type -> names.add(type.group(1)));
            }
        }
        names.remove(null);
        return names;
    }

    private void readConstants(DataInputStream input) throws IOException {
        for (int index = 1; index < texts.length; index++) {
            int tag = input.readUnsignedByte();
            switch (tag) {
                case 1 -> texts[index] = input.readUTF();
                case 7 -> classNames[index] = input.readUnsignedShort();
                case 8 -> stringLiterals.set(input.readUnsignedShort());
                case 16, 19, 20 -> input.skipNBytes(2); // MethodType, Module, Package
                case 15 -> input.skipNBytes(3); // MethodHandle
                case 3, 4, 9, 10, 11, 12, 17, 18 -> input.skipNBytes(4);
                case 5, 6 -> {
                    input.skipNBytes(8);
                    index++; // A Long or a Double takes two entries.
                }
                default -> throw new IOException(name + " has a constant with the tag " + tag);
            }
        }
    }

    private String readClassName(DataInputStream input) throws IOException {
        return texts[classNames[input.readUnsignedShort()]];
    }

    private static void skipMembers(DataInputStream input) throws IOException {
        int members = input.readUnsignedShort();
        for (int member = 0; member < members; member++) {
            input.skipNBytes(6); // flags, name and descriptor
            int attributes = input.readUnsignedShort();
            for (int attribute = 0; attribute < attributes; attribute++) {
                input.readUnsignedShort(); // name
                input.skipNBytes(input.readInt());
            }
        }
    }

    private void readNesting(DataInputStream input, String declaredName) throws IOException {
        int attributes = input.readUnsignedShort();
        for (int attribute = 0; attribute < attributes; attribute++) {
            String kind = texts[input.readUnsignedShort()];
            byte[] content = input.readNBytes(input.readInt());
            var body = new DataInputStream(new ByteArrayInputStream(content));
            if (kind.equals("EnclosingMethod")) {
                enclosingClass = readClassName(body);
            } else if (kind.equals("InnerClasses")) {
                readInnerClasses(body, declaredName);
            }
        }
    }

    private void readInnerClasses(DataInputStream input, String declaredName) throws IOException {
        int entries = input.readUnsignedShort();
        for (int entry = 0; entry < entries; entry++) {
            String inner = readClassName(input);
            String outer = readClassName(input);
            input.skipNBytes(4); // simple name and flags
            if (declaredName.equals(inner)) {
                nested = true;
                enclosingClass = outer == null ? enclosingClass : outer;
            }
        }
    }
}
