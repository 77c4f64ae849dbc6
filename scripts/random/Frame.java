import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** The types on the stack and in the usable slots, at one place in a flow program. */
record Frame(List<Value> stack, SortedMap<Integer, Value> locals) {
    Frame copy() {
        return new Frame(new ArrayList<>(stack), new TreeMap<>(locals));
    }

    Value top() {
        return stack.get(stack.size() - 1);
    }

    Value pop() {
        return stack.remove(stack.size() - 1);
    }

    /** The number of values that make up the top words, or -1 if no whole number does. */
    int valuesIn(int words) {
        int count = 0;
        int left = words;
        while (left > 0 && count < stack.size()) {
            left -= stack.get(stack.size() - ++count).words();
        }
        return left == 0 ? count : -1;
    }

    void store(int slot, Value type) {
        locals.entrySet().removeIf(local -> local.getKey() < slot + type.words()
                && slot < local.getKey() + local.getValue().words());
        locals.put(slot, type);
    }
}
