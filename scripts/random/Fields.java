import java.util.ArrayList;
import java.util.List;

/** The fields of a source program. Each is declared when an expression first needs it. */
final class Fields {
    record Field(String name, Type type, boolean isArray, boolean isStatic) {}

    static final int ARRAY_LENGTH = 4;

    private final Dice dice;
    private final List<Field> fields = new ArrayList<>();

    Fields(Dice dice) {
        this.dice = dice;
    }

    Field of(Type type, boolean isArray) {
        for (Field field : fields) {
            if (field.type() == type && field.isArray() == isArray) {
                return field;
            }
        }
        String name = (isArray ? "array" : "field") + fields.size();
        var field = new Field(name, type, isArray, dice.percent(50));
        fields.add(field);
        return field;
    }

    List<String> declarations() {
        return fields.stream().map(this::declaration).toList();
    }

    List<String> accessesFromStaticCode() {
        return fields.stream().map(field -> (field.isStatic() ? "" : "self.") + field.name())
                .toList();
    }

    private String declaration(Field field) {
        int count = field.isArray() ? ARRAY_LENGTH : 1;
        String values = String.join(", ",
                dice.several(count, count, () -> dice.pick(field.type().literals)));
        return dice.pick("private ", "private ", "") + (field.isStatic() ? "static " : "")
                + (field.isArray() ? "%s[] %s = {%s};" : "%s %s = %s;")
                        .formatted(field.type(), field.name(), values);
    }
}
