import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A class with a random control-flow graph that no compiler would emit. Each block has a frame
 * that all its predecessors conform to. Jumps and exceptions go backward only to blocks that start
 * by using up fuel, so the method ends.
 */
final class FlowProgram {
    private static final class Block {
        final Assembler.Label label = new Assembler.Label();
        Frame entry;
        boolean usesFuel;
        boolean isReached;
    }

    private static final int FUEL_SLOT = 1, FIRST_FIXED_SLOT = 2;
    private static final int FIRST_RETURN_ADDRESS_SLOT = Instructions.LAST_REUSED_SLOT + 2;
    private static final int MAX_STACK = 40;
    private static final List<String> CAUGHT = List.of("ArithmeticException",
            "IllegalArgumentException", "IllegalStateException", "NullPointerException",
            "RuntimeException", "RuntimeException", "Error", "Throwable");

    private final Dice dice;
    private final ClassFile file = new ClassFile();
    private final Assembler code = new Assembler();
    private final SortedMap<Integer, Value> fixedSlots = new TreeMap<>();
    private final Instructions instructions;
    private final List<Block> blocks = new ArrayList<>();
    private final List<Assembler.Label> subroutines;
    private final boolean nestsSubroutines;
    private final Frame plainFrame = new Frame(List.of(), fixedSlots);
    private final Frame handlerFrame = new Frame(List.of(Value.THROWABLE), fixedSlots);

    FlowProgram(long seed) {
        dice = new Dice(seed);
        instructions = new Instructions(dice, file, code, fixedSlots);
        subroutines = dice.percent(15) ? dice.several(1, 2, Assembler.Label::new) : List.of();
        nestsSubroutines = subroutines.size() > 1 && dice.percent(50);
    }

    byte[] bytes(String name) {
        plan();
        prologue();
        IntStream.range(0, blocks.size()).forEach(this::block);
        protectRanges();
        IntStream.range(0, subroutines.size()).forEach(this::subroutine);
        int maxLocals = FIRST_RETURN_ADDRESS_SLOT + subroutines.size();
        return file.write(name, code.codeAttribute(MAX_STACK, maxLocals));
    }

    private void plan() {
        fixedSlots.put(0, Value.INT);
        fillSlots(fixedSlots, FIRST_FIXED_SLOT, FIRST_FIXED_SLOT + dice.below(5));
        // Blocks share a few frames, because all targets of a switch need the same one.
        List<Frame> frames = dice.several(1, 3, this::randomFrame);
        int handlerPercent = dice.pick(List.of(0, 20, 35));
        for (int count = dice.between(3, 10); count > 0; count--) {
            var block = new Block();
            boolean isFirst = blocks.isEmpty();
            block.entry =
                    !isFirst && dice.percent(handlerPercent) ? handlerFrame : dice.pick(frames);
            block.usesFuel = isFirst || dice.percent(50);
            block.isReached = isFirst || block.entry == handlerFrame;
            blocks.add(block);
        }
    }

    private Frame randomFrame() {
        SortedMap<Integer, Value> locals = new TreeMap<>(fixedSlots);
        fillSlots(locals, Instructions.FIRST_REUSED_SLOT,
                Instructions.FIRST_REUSED_SLOT + dice.below(3));
        return new Frame(dice.several(0, dice.percent(40) ? 0 : 3, () -> Value.any(dice)), locals);
    }

    private void fillSlots(SortedMap<Integer, Value> locals, int first, int last) {
        for (int slot = first; slot <= last; slot += locals.get(slot).words()) {
            locals.put(slot, Value.any(dice));
        }
    }

    private void prologue() {
        code.emit(Opcodes.BIPUSH, dice.between(8, 30));
        code.emit(Opcodes.ISTORE, FUEL_SLOT);
        instructions.enter(new Frame(List.of(), new TreeMap<>(fixedSlots.headMap(FUEL_SLOT))));
        // The fixed slots are set in order, so each value comes only from slots that have one.
        instructions.conform(plainFrame);
        if (dice.percent(40)) {
            // A second way in makes loops irreducible.
            branch(target(-1, block -> true));
        }
        instructions.conform(blocks.get(0).entry);
    }

    private void block(int index) {
        Block block = blocks.get(index);
        code.place(block.label);
        instructions.enter(block.entry);
        if (block.usesFuel) {
            useFuel();
        }
        instructions.traceLocals(15);
        instructions.random(dice.below(5));
        if (!subroutines.isEmpty() && dice.percent(40)) {
            // The verifier rejects a subroutine that is called at two depths of nesting.
            callSubroutine(nestsSubroutines ? subroutines.get(1) : dice.pick(subroutines));
        }
        int choice = dice.below(20);
        if (choice < 2) {
            leave();
        } else if (choice < 5) {
            select(index);
        } else {
            if (choice < 16) {
                branch(target(index, candidate -> true));
            }
            if (continueAfter(index)) {
                return;
            }
        }
        if (dice.percent(8)) {
            unreachableCode(index);
        }
    }

    private void useFuel() {
        var enough = new Assembler.Label();
        code.emit(Opcodes.IINC, FUEL_SLOT, -1);
        code.emit(Opcodes.ILOAD, FUEL_SLOT);
        code.jump(Opcodes.IFGT, enough);
        code.emit(Opcodes.ILOAD, 0);
        code.emit(Opcodes.IRETURN);
        code.place(enough);
    }

    private void leave() {
        instructions.traceLocals(60);
        boolean throwing = dice.percent(35);
        instructions.provide(throwing ? Value.THROWABLE : Value.INT);
        code.emit(throwing ? Opcodes.ATHROW : Opcodes.IRETURN);
    }

    private void branch(Block target) {
        instructions.conform(target.entry);
        code.jump(instructions.condition(), target.label);
    }

    /** Goes on to another block, and tells whether that is by falling through. */
    private boolean continueAfter(int index) {
        Block next = index + 1 < blocks.size() ? blocks.get(index + 1) : null;
        boolean fallsThrough = next != null && dice.percent(next.entry == handlerFrame ? 20 : 70);
        Block target = fallsThrough ? next : target(index, candidate -> true);
        target.isReached = true;
        instructions.conform(target.entry);
        if (!fallsThrough) {
            code.jump(Opcodes.GOTO, target.label);
        }
        return fallsThrough;
    }

    private void select(int index) {
        Block otherwise = target(index, candidate -> true);
        instructions.conform(otherwise.entry);
        instructions.below(6);
        boolean isTable = dice.percent(50);
        List<Integer> keys = new ArrayList<>();
        List<Assembler.Label> targets = new ArrayList<>();
        int key = dice.between(-1, 1);
        for (int count = dice.between(isTable ? 1 : 0, 4); count > 0; count--) {
            keys.add(key);
            targets.add(target(index, candidate -> candidate.entry == otherwise.entry).label);
            key += isTable ? 1 : dice.pick(List.of(1, 2, 2, 1000));
        }
        int opcode = isTable ? Opcodes.TABLESWITCH : Opcodes.LOOKUPSWITCH;
        code.select(opcode, keys, targets, otherwise.label);
    }

    /** Prefers blocks that nothing leads to yet, so that most of the code can run. */
    private Block target(int from, Predicate<Block> fits) {
        List<Block> allowed = IntStream.range(0, blocks.size())
                .filter(index -> index > from || blocks.get(index).usesFuel)
                .mapToObj(blocks::get).filter(fits).toList();
        List<Block> fresh = allowed.stream().filter(block -> !block.isReached).toList();
        Block target = dice.pick(!fresh.isEmpty() && dice.percent(60) ? fresh : allowed);
        target.isReached = true;
        return target;
    }

    private void unreachableCode(int index) {
        Frame frame = blocks.get(index).entry;
        instructions.enter(frame);
        code.emit(Opcodes.NOP);
        instructions.random(2);
        instructions.conform(frame);
        code.jump(Opcodes.GOTO, blocks.get(index).label);
    }

    private void protectRanges() {
        List<Integer> bounds = new ArrayList<>(code.starts());
        bounds.removeIf(offset -> offset < blocks.get(0).label.offset);
        bounds.add(code.offset());
        List<Block> handlers = new ArrayList<>();
        for (Block block : blocks) {
            if (block.entry == handlerFrame) {
                handlers.addAll(dice.several(1, 3, () -> block));
            }
        }
        for (Block handler : dice.shuffled(handlers)) {
            List<Integer> allowed = bounds.stream()
                    .filter(offset -> handler.usesFuel || offset <= handler.label.offset).toList();
            int start = dice.below(allowed.size() - 1);
            int end = dice.between(start + 1, allowed.size() - 1);
            int type = dice.percent(30) ? 0 : file.type("java/lang/" + dice.pick(CAUGHT));
            code.protect(allowed.get(start), allowed.get(end), handler.label, type);
        }
    }

    private void callSubroutine(Assembler.Label subroutine) {
        instructions.conform(plainFrame);
        code.jump(Opcodes.JSR, subroutine);
        instructions.enter(plainFrame);
    }

    /** No range covers these: the verifier takes a second call from a handler for recursion. */
    private void subroutine(int index) {
        int slot = FIRST_RETURN_ADDRESS_SLOT + index;
        var end = new Assembler.Label();
        code.place(subroutines.get(index));
        code.emit(Opcodes.ASTORE, slot);
        instructions.enter(plainFrame);
        instructions.random(dice.between(1, 3));
        instructions.conform(plainFrame);
        if (dice.percent(50)) {
            code.jump(instructions.condition(), end);
            if (index > 0 && nestsSubroutines) {
                callSubroutine(subroutines.get(index - 1));
            } else if (dice.percent(30)) {
                leave();
            } else {
                instructions.random(2);
                instructions.conform(plainFrame);
            }
        }
        code.place(end);
        code.emit(Opcodes.RET, slot);
    }
}
