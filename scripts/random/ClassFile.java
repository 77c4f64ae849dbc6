import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Writes a class whose only member is `public static int run(int) throws Throwable`. */
final class ClassFile {
    /** Big-endian output. */
    static final class Bytes {
        private final ByteArrayOutputStream output = new ByteArrayOutputStream();

        Bytes put(int width, long... values) {
            for (long value : values) {
                for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
                    output.write((int) (value >> shift));
                }
            }
            return this;
        }

        Bytes put(byte[] bytes) {
            output.writeBytes(bytes);
            return this;
        }

        int size() {
            return output.size();
        }

        byte[] toArray() {
            return output.toByteArray();
        }
    }

    /** The last version that needs no stack maps and always allows subroutines. */
    private static final int VERSION = 49;
    private static final int UTF8 = 1, INTEGER = 3, FLOAT = 4, LONG = 5, DOUBLE = 6, CLASS = 7,
            STRING = 8, METHOD = 10, NAME_AND_TYPE = 12;
    private static final int PUBLIC = 0x01, STATIC = 0x08, SUPER = 0x20;

    private final Bytes pool = new Bytes();
    private final Map<String, Integer> indexes = new HashMap<>();
    private int poolCount = 1;

    int constant(Object value) {
        if (value instanceof Integer number) {
            return entry(INTEGER, new Bytes().put(4, number));
        } else if (value instanceof Float number) {
            return entry(FLOAT, new Bytes().put(4, Float.floatToIntBits(number)));
        } else if (value instanceof Long number) {
            return entry(LONG, new Bytes().put(8, number));
        } else if (value instanceof Double number) {
            return entry(DOUBLE, new Bytes().put(8, Double.doubleToLongBits(number)));
        }
        return entry(STRING, new Bytes().put(2, text((String) value)));
    }

    int type(String name) {
        return entry(CLASS, new Bytes().put(2, text(name)));
    }

    int method(String owner, String name, String descriptor) {
        int nameAndType = entry(NAME_AND_TYPE, new Bytes().put(2, text(name), text(descriptor)));
        return entry(METHOD, new Bytes().put(2, type(owner), nameAndType));
    }

    byte[] write(String name, byte[] codeAttribute) {
        int interfaces = 0, fields = 0, methods = 1, methodAttributes = 2, classAttributes = 0;
        Bytes body = new Bytes()
                .put(2, PUBLIC | SUPER, type(name), type("java/lang/Object"), interfaces, fields)
                .put(2, methods, PUBLIC | STATIC, text("run"), text("(I)I"), methodAttributes)
                .put(attribute("Code", codeAttribute))
                .put(attribute("Exceptions",
                        new Bytes().put(2, 1, type("java/lang/Throwable")).toArray()))
                .put(2, classAttributes);
        return new Bytes().put(4, 0xCAFEBABE).put(2, 0, VERSION, poolCount).put(pool.toArray())
                .put(body.toArray()).toArray();
    }

    private byte[] attribute(String name, byte[] content) {
        return new Bytes().put(2, text(name)).put(4, content.length).put(content).toArray();
    }

    private int text(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.US_ASCII);
        return entry(UTF8, new Bytes().put(2, bytes.length).put(bytes));
    }

    private int entry(int tag, Bytes content) {
        return indexes.computeIfAbsent(tag + Arrays.toString(content.toArray()), key -> {
            int index = poolCount;
            pool.put(1, tag).put(content.toArray());
            poolCount += tag == LONG || tag == DOUBLE ? 2 : 1;
            return index;
        });
    }
}
