import java.util.Stack;

/** Parser: evaluates a formula with a synchronized reader, a StringBuffer per number and two Stacks, all short-lived. */
public class ExpressionParser {
    static final String[] FORMULAS = {"12+30*(45-3)", "(1+2)*(3+4)*100", "1000-20*3-7", "((250))*4+17*2"};
    static final int[] VALUES = {1272, 2100, 933, 1034};

    static final class Reader {
        private final Object lock = this;
        private final String text;
        private int next;

        Reader(String text) {
            this.text = text;
        }

        int peek() {
            synchronized (lock) {
                return next < text.length() ? text.charAt(next) : -1;
            }
        }

        char read() {
            synchronized (lock) {
                return text.charAt(next++);
            }
        }
    }

    static int precedence(char operator) {
        return operator == '(' ? 0 : operator == '*' ? 2 : 1;
    }

    static void reduce(Stack<Integer> values, Stack<Character> operators, int weakest) {
        while (!operators.isEmpty() && precedence(operators.peek()) >= weakest) {
            int right = values.pop(), left = values.pop();
            char operator = operators.pop();
            values.push(operator == '*' ? left * right : operator == '+' ? left + right : left - right);
        }
    }

    static int number(Reader in) {
        StringBuffer digits = new StringBuffer();
        while (in.peek() >= '0') digits.append(in.read());
        return Integer.parseInt(digits.toString());
    }

    static int evaluate(Reader in) {
        Stack<Integer> values = new Stack<>();
        Stack<Character> operators = new Stack<>();
        while (in.peek() >= 0) {
            if (in.peek() >= '0') {
                values.push(number(in));
                continue;
            }
            char symbol = in.read();
            if (symbol != '(') reduce(values, operators, precedence(symbol));
            if (symbol == ')') operators.pop();
            else operators.push(symbol);
        }
        reduce(values, operators, 1);
        return values.pop();
    }

    public static void main(String[] args) throws Exception {
        Harness.batches(ops -> {
            for (int i = 0; i < ops; i++) {
                int pick = Harness.mix(i) & 3;
                Harness.check(evaluate(new Reader(FORMULAS[pick])) == VALUES[pick], "value");
            }
        });
    }
}
