import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** Random straight-line bytecode. It follows the types, so that the code verifies. */
final class Instructions {
    private record Operation(int opcode, Value result, Value... inputs) {}

    /** These slots change their type. Handlers cannot use them, since ranges start anywhere. */
    static final int FIRST_REUSED_SLOT = 8, LAST_REUSED_SLOT = 11;
    private static final int MOST_VALUES = 6;
    private static final int INT_ARRAY = 10;
    private static final List<Operation> OPERATIONS = operations();

    private final Dice dice;
    private final ClassFile file;
    private final Assembler code;
    private final SortedMap<Integer, Value> fixedSlots;
    private Frame frame;

    Instructions(Dice dice, ClassFile file, Assembler code, SortedMap<Integer, Value> fixedSlots) {
        this.dice = dice;
        this.file = file;
        this.code = code;
        this.fixedSlots = fixedSlots;
    }

    private static List<Operation> operations() {
        List<Operation> all = new ArrayList<>();
        int conversion = Opcodes.I2L;
        for (Value type : Value.NUMERIC) {
            for (int opcode = Opcodes.IADD; opcode < Opcodes.INEG; opcode += 4) {
                all.add(new Operation(opcode + type.variant(), type, type, type));
            }
            all.add(new Operation(Opcodes.INEG + type.variant(), type, type));
            for (Value result : Value.NUMERIC) {
                if (result != type) {
                    all.add(new Operation(conversion++, result, type));
                }
            }
        }
        for (Value type : List.of(Value.INT, Value.LONG)) {
            for (int step = type.variant(); step < 6; step += 2) {
                all.add(new Operation(Opcodes.ISHL + step, type, type, Value.INT));
                all.add(new Operation(Opcodes.IAND + step, type, type, type));
            }
        }
        for (int opcode = Opcodes.I2B; opcode <= Opcodes.I2S; opcode++) {
            all.add(new Operation(opcode, Value.INT, Value.INT));
        }
        all.add(new Operation(Opcodes.ARRAYLENGTH, Value.INT, Value.ARRAY));
        return all;
    }

    void enter(Frame entry) {
        frame = entry.copy();
    }

    Frame frame() {
        return frame.copy();
    }

    void random(int count) {
        for (int made = 0; made < count; made++) {
            switch (dice.below(16)) {
                case 0, 1 -> push(Value.any(dice));
                case 2, 3, 4 -> apply(operation());
                case 5, 6, 7 -> shuffle();
                case 8, 9, 10 -> consume();
                case 11 -> compare();
                case 12 -> increment();
                case 13 -> useReference();
                case 14 -> callTrace("mayThrow", "()V");
                default -> traceTop();
            }
            while (frame.stack().size() > MOST_VALUES) {
                consume();
            }
        }
    }

    /** Brings the stack and the slots to the types that a jump's target expects. */
    void conform(Frame target) {
        while (!isStartOf(target.stack())) {
            consume();
        }
        target.stack().subList(frame.stack().size(), target.stack().size()).forEach(this::push);
        target.locals().forEach((slot, type) -> {
            if (!type.accepts(frame.locals().get(slot))) {
                push(type);
                store(slot);
            }
        });
    }

    /** Pushes the operands of a conditional jump, and returns its opcode. */
    int condition() {
        int opcode = dice.between(Opcodes.IFEQ, Opcodes.IFLE);
        switch (dice.below(8)) {
            case 0 -> {
                push(Value.OBJECT);
                opcode = dice.between(Opcodes.IFNULL, Opcodes.IFNONNULL);
            }
            case 1, 2 -> {
                push(Value.INT);
                below(4);
                frame.pop();
                opcode = dice.between(Opcodes.IF_ICMPEQ, Opcodes.IF_ICMPLE);
            }
            case 3 -> {
                Operation comparison = comparison();
                List.of(comparison.inputs()).forEach(this::push);
                execute(comparison);
            }
            case 4 -> push(Value.INT);
            default -> {
                callTrace("flip", "()Z");
                frame.stack().add(Value.INT);
                opcode = dice.between(Opcodes.IFEQ, Opcodes.IFEQ + 1);
            }
        }
        frame.pop();
        return opcode;
    }

    /** Pushes an int that differs from call to call. */
    void below(int bound) {
        code.emit(Opcodes.BIPUSH, bound);
        callTrace("below", "(I)I");
        frame.stack().add(Value.INT);
    }

    void push(Value type) {
        List<Integer> slots = slots(frame.locals(), type);
        if (!slots.isEmpty() && dice.percent(65)) {
            code.emit(Opcodes.ILOAD + type.variant(), dice.pick(slots));
        } else if (type == Value.OBJECT) {
            push(dice.pick(List.of(Value.STRING, Value.ARRAY, Value.THROWABLE)));
            frame.pop();
        } else if (Value.REFERENCES.contains(type) && dice.percent(10)) {
            code.emit(Opcodes.ACONST_NULL);
        } else if (type == Value.ARRAY) {
            code.emit(Opcodes.ICONST_0 + dice.between(2, 4));
            code.emit(Opcodes.NEWARRAY, INT_ARRAY);
        } else if (type == Value.THROWABLE) {
            newThrowable();
        } else {
            code.emitWithIndex(type.words() == 2 ? Opcodes.LDC2_W : Opcodes.LDC_W,
                    file.constant(dice.pick(type.constants)));
        }
        frame.stack().add(type);
    }

    /** Leaves a value of this type on top: often the one that is there. */
    void provide(Value type) {
        if (frame.stack().isEmpty() || !type.accepts(frame.top()) || dice.percent(15)) {
            push(type);
        }
    }

    /** Records some slots, so that what was stored in them matters. */
    void traceLocals(int percent) {
        frame.locals().forEach((slot, type) -> {
            if (dice.percent(percent)) {
                code.emit(Opcodes.ILOAD + type.variant(), slot);
                frame.stack().add(type);
                traceTop();
                discard();
            }
        });
    }

    private boolean isStartOf(List<Value> target) {
        for (int index = 0; index < frame.stack().size(); index++) {
            if (index >= target.size() || !target.get(index).accepts(frame.stack().get(index))) {
                return false;
            }
        }
        return true;
    }

    private void newThrowable() {
        if (dice.percent(60)) {
            callTrace("failure", "()Ljava/lang/RuntimeException;");
            return;
        }
        String type = "java/lang/" + dice.pick("IllegalStateException", "AssertionError");
        code.emitWithIndex(Opcodes.NEW, file.type(type));
        code.emit(Opcodes.DUP);
        code.emitWithIndex(Opcodes.INVOKESPECIAL, file.method(type, "<init>", "()V"));
    }

    private Operation operation() {
        var fitting = OPERATIONS.stream()
                .filter(each -> !frame.stack().isEmpty() && each.inputs()[0] == frame.top())
                .toList();
        return dice.pick(fitting.isEmpty() ? OPERATIONS : fitting);
    }

    private Operation comparison() {
        int opcode = dice.between(Opcodes.LCMP, Opcodes.DCMPG);
        Value type = opcode == Opcodes.LCMP ? Value.LONG
                : opcode <= Opcodes.FCMPG ? Value.FLOAT : Value.DOUBLE;
        return new Operation(opcode, Value.INT, type, type);
    }

    private void compare() {
        apply(comparison());
    }

    private void apply(Operation operation) {
        List<Value> inputs = List.of(operation.inputs());
        int size = frame.stack().size();
        if (!frame.stack().subList(Math.max(0, size - inputs.size()), size).equals(inputs)) {
            provide(inputs.get(0));
            inputs.subList(1, inputs.size()).forEach(this::push);
        }
        execute(operation);
    }

    private void execute(Operation operation) {
        code.emit(operation.opcode());
        List.of(operation.inputs()).forEach(input -> frame.pop());
        frame.stack().add(operation.result());
    }

    /** Emits swap or one of the six forms of dup, on whichever values allow it. */
    private void shuffle() {
        boolean swaps = dice.percent(20);
        int copiedWords = swaps ? 1 : dice.between(1, 2);
        int skippedWords = swaps ? 1 : dice.below(3);
        for (int tries = 0; tries < 4; tries++) {
            int copied = frame.valuesIn(copiedWords);
            int reached = frame.valuesIn(copiedWords + skippedWords);
            List<Value> stack = frame.stack();
            int size = stack.size();
            if (copied < 0 || reached < 0) {
                push(Value.any(dice));
            } else if (swaps) {
                code.emit(Opcodes.SWAP);
                Collections.swap(stack, size - 1, size - 2);
                return;
            } else {
                code.emit((copiedWords == 1 ? Opcodes.DUP : Opcodes.DUP2) + skippedWords);
                stack.addAll(size - reached, List.copyOf(stack.subList(size - copied, size)));
                return;
            }
        }
    }

    private void consume() {
        if (frame.stack().isEmpty()) {
            push(Value.any(dice));
        }
        Value type = frame.top();
        List<Integer> fixed = slots(fixedSlots, type);
        int choice = dice.below(10);
        if (choice < 3 && !fixed.isEmpty()) {
            store(dice.pick(fixed));
        } else if (choice < 4) {
            store(dice.between(FIRST_REUSED_SLOT, LAST_REUSED_SLOT));
        } else if (choice == 4 && frame.valuesIn(2) == 2) {
            code.emit(Opcodes.POP2);
            frame.pop();
            frame.pop();
        } else if (choice == 5) {
            discard();
        } else {
            traceTop();
            discard();
        }
    }

    private void discard() {
        code.emit(frame.pop().words() == 2 ? Opcodes.POP2 : Opcodes.POP);
    }

    private void store(int slot) {
        Value type = frame.pop();
        code.emit(Opcodes.ISTORE + type.variant(), slot);
        frame.store(slot, fixedSlots.getOrDefault(slot, type));
    }

    private void increment() {
        code.emit(Opcodes.IINC, dice.pick(slots(frame.locals(), Value.INT)), dice.between(-3, 3));
    }

    private void useReference() {
        int choice = dice.below(5);
        provide(choice < 2 ? Value.ARRAY : choice == 2 ? Value.STRING : Value.OBJECT);
        if (choice == 0) {
            below(3);
            execute(new Operation(Opcodes.IALOAD, Value.INT, Value.ARRAY, Value.INT));
        } else if (choice == 1) {
            below(3);
            push(Value.INT);
            code.emit(Opcodes.IASTORE);
            frame.stack().subList(frame.stack().size() - 3, frame.stack().size()).clear();
        } else if (choice == 2) {
            code.emitWithIndex(
                    Opcodes.INVOKEVIRTUAL, file.method("java/lang/String", "length", "()I"));
            replaceTop(Value.INT);
        } else {
            boolean casts = dice.percent(30);
            code.emitWithIndex(
                    casts ? Opcodes.CHECKCAST : Opcodes.INSTANCEOF, file.type("java/lang/String"));
            replaceTop(casts ? Value.STRING : Value.INT);
        }
    }

    private void traceTop() {
        if (frame.stack().isEmpty()) {
            push(Value.any(dice));
        }
        Value type = frame.top();
        callTrace("of", "(" + type.traced + ")" + type.traced);
        replaceTop(type.traced.equals(Value.OBJECT.traced) ? Value.OBJECT : type);
    }

    private void replaceTop(Value type) {
        frame.pop();
        frame.stack().add(type);
    }

    private void callTrace(String name, String descriptor) {
        code.emitWithIndex(Opcodes.INVOKESTATIC, file.method("Trace", name, descriptor));
    }

    private static List<Integer> slots(Map<Integer, Value> locals, Value type) {
        return locals.keySet().stream().filter(slot -> locals.get(slot) == type).toList();
    }
}
