//! The language of the generated programs, as templates of `.mbc` code.
//!
//! | In a template | Stands for |
//! |---|---|
//! | `;` | a new line |
//! | `{a\|b}` | one of the alternatives |
//! | `$Int` | code of that [`Sort`] |
//! | `@name` | a label or local that belongs to this use of the template |
//! | `#name` | something from the code around it: see `Context::lookup` |
//!
//! Every method has the cells `a`, `b` and `c`, the numbers `x`, `y`, `w`, `f` and `d`, the arrays `v`, `s` and `r`,
//! and the round `n`, which counts from 0 to 79. Code is compiled by round 30, so what depends on a later round is a
//! path that the profile has not seen.

macro_rules! sorts {
    ($($(#[$doc:meta])* $name:ident = $least:expr,)*) => {
        /// What a piece of code does to the stack.
        #[derive(Clone, Copy, PartialEq)]
        pub enum Sort {
            $($(#[$doc])* $name,)*
        }

        impl Sort {
            pub fn named(name: &str) -> Sort {
                match name {
                    $(stringify!($name) => Sort::$name,)*
                    _ => panic!("no sort is called {name}"),
                }
            }

            /// The least code of this sort.
            pub fn least(self) -> Option<&'static str> {
                match self {
                    $(Sort::$name => $least,)*
                }
            }
        }
    };
}

sorts! {
    /// Statements, which leave the stack empty.
    Block = Some(""),
    Statement = Some(""),
    /// A statement that shows objects or locks to the probe.
    Observe = Some(""),
    /// A statement that only stores.
    Store = Some(""),
    /// Goes to the enclosing template's `@skip`, or falls through.
    Skip = Some(""),
    /// The same, but it falls through only in rare or late rounds.
    Rarely = Some(""),
    Int = Some("ldc 0"),
    /// Zero until a late round.
    Late = Some("ldc 0"),
    Index = Some("ldc 0"),
    Long = Some("ldc 0L"),
    Float = Some("ldc 0.0f"),
    Double = Some("ldc 0.0"),
    /// Seldom null.
    Cell = Some("getstatic Probe.shared"),
    /// A cell that needs no other local.
    Fresh = Some("getstatic Probe.shared"),
    Ints = Some("getstatic Probe.ints"),
    /// Takes a cell from the stack and runs a block under its lock.
    Locked = Some("pop"),
    /// Takes the arguments of a new method from the stack, and leaves the cell that it returns.
    Call = None,
    /// A whole method, which is printed apart from the code that calls it.
    Method = None,
}

/// What the code inside a template is inside of.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Plain,
    /// The lock of `@lock`, which a handler may release.
    Lock {
        has_handler: bool,
    },
    /// A loop of about this many iterations, counted by `@i`, with the labels `@next` and `@done`.
    Loop(u32),
    /// The range of a handler.
    Try,
}

pub struct Rule {
    pub sort: Sort,
    pub weight: u32,
    pub scope: Scope,
    pub template: &'static str,
}

const fn rule(sort: Sort, weight: u32, template: &'static str) -> Rule {
    Rule { sort, weight, scope: Scope::Plain, template }
}

const fn scoped(sort: Sort, weight: u32, scope: Scope, template: &'static str) -> Rule {
    Rule { sort, weight, scope, template }
}

/// How each local that is not a parameter starts, if the method reads it.
pub const LOCALS: &[(&str, &str)] = &[
    ("aload a", "$Fresh; astore a"),
    ("aload b", "$Fresh; astore b"),
    ("aload c", "$Fresh; astore c"),
    ("aload v", "$Ints; astore v"),
    ("aload s", "ldc {4|9}; newarray byte; astore s"),
    ("aload r", "ldc 4; anewarray {Cell|Cell|Cell|Leaky}; astore r"),
    ("iload x", "iload n; istore x"),
    ("iload y", "{ldc 1|iload n; ldc -1640531535; imul}; istore y"),
    ("lload w", "iload n; i2l; ldc -7046029254386353131L; lmul; lstore w"),
    ("fload f", "iload n; ldc 45; isub; i2f; fstore f"),
    ("dload d", "iload n; ldc 50; isub; i2d; dstore d"),
];

pub const TEST_BODY: &str =
    "$Block; {|$Block}; {iload x|iload x; iload y; ixor|iload x; aload a; getfield Cell.value; iadd}; ireturn";
pub const CALLEE_PARAMETERS: &str = "Cell a, Cell b, int x, int n, long w, double d";
/// In the second form a method calls itself, at most twice in a row, with a different round.
pub const CALLEE_BODY: &str = "{$Block|$Block|$Block|$Block; iload n; ldc 3; iand; ldc 2; if_icmplt @end; aload {a|b}; \
    aload {a|b|c}; iload x; iload n; ldc 1; isub; lload w; dload d; invokestatic #self; {pop|astore a}; @end:}; \
    {aload a|$Cell|getstatic Probe.shared}; areturn";

/// Each program that names this class gets its own.
pub const LAZY_CLASS: &str = "
class Lazy {
  static field int value
  static method void <clinit>() {
    invokestatic Probe.survey
    return
  }
}
";

use Sort::*;

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule(Block, 1, "$Statement"),
    rule(Block, 3, "$Statement; $Statement"),
    rule(Block, 3, "$Statement; $Statement; $Statement"),
    rule(Block, 1, "$Statement; $Statement; $Statement; $Statement; $Statement"),

    // Assignments
    rule(Statement, 5, "iload x; ldc 31; imul; $Int; iadd; istore x"),
    rule(Statement, 2, "$Int; istore y"),
    rule(Statement, 1, "iload y; ldc {1|-1|7}; iadd; istore y"),
    rule(Statement, 1, "$Long; dup2; lstore w; dup2; ldc 32; lushr; lxor; l2i; iload x; iadd; istore x"),
    rule(Statement, 1, "{$Float; dup; fstore f; f2d|$Double; dup2; dstore d}; invokestatic Double.hashCode(double); \
        iload x; iadd; istore x"),
    rule(Statement, 6, "$Cell; astore {a|b|c}"),
    rule(Statement, 1, "aload a; aload b; astore a; astore b"),
    rule(Statement, 1, "$Ints; astore v"),
    rule(Statement, 2, "getstatic Probe.sum; $Int; iadd; putstatic Probe.sum"),

    // Fields and elements
    rule(Statement, 5, "$Cell; $Int; putfield Cell.{value|value|value|small}"),
    rule(Statement, 1, "$Cell; {$Long; putfield Cell.wide|$Double; putfield Cell.real|$Int; putfield Cell.flag}"),
    rule(Statement, 4, "$Cell; {$Cell|$Cell|$Cell|aconst_null}; putfield Cell.next"),
    rule(Statement, 2, "aload a; $Int; putfield Cell.value; $Store; {|$Store|$Statement}; aload a; iload n; putfield Cell.value"),
    rule(Store, 1, "{aload {a|b|c}; putstatic Probe.last|aload {a|b}; aload {b|c}; putfield Cell.next|\
        aload {a|b}; iload x; putfield Cell.{value|small}|iload n; putstatic Probe.sum}"),
    rule(Statement, 1, "new Cell; dup; iload #counter; invokespecial Cell.<init>(int); dup; aload c; putfield Cell.next; astore c"),
    rule(Statement, 3, "{$Cell|aload #held}; putstatic Probe.last; {|invokestatic Probe.survey}"),
    rule(Statement, 3, "{aload v; $Index; $Int; iastore|aload v; $Index; $Int; iastore|aload s; $Index; $Int; bastore}"),
    rule(Statement, 2, "aload r; $Index; $Cell; aastore"),
    rule(Statement, 1, "{aload v; $Index; {aload v|getstatic Probe.ints}|aload s; $Index; aload s|aload r; $Index; aload r}; \
        ldc {0|1}; {ldc 1|ldc 1; $Late; iadd}; invokestatic System.arraycopy"),
    rule(Statement, 1, "aload v; invokevirtual int[].clone; checkcast int[]; astore v"),
    rule(Statement, 1, "aload r; {invokevirtual Cell[].clone|ldc {4|12}; invokestatic java.util.Arrays.copyOf(Object[], int)}; \
        checkcast Cell[]; astore r"),

    // Branches
    rule(Statement, 4, "$Skip; $Block; @skip:"),
    rule(Statement, 4, "$Skip; $Block; goto @end; @skip:; $Block; @end:"),
    rule(Statement, 2, "$Skip; $Fresh; astore a; goto @end; @skip:; $Cell; astore a; @end:"),
    rule(Statement, 9, "$Rarely; $Observe; @skip:"),
    rule(Statement, 3, "$Rarely; $Block; @skip:"),
    rule(Statement, 2, "invokestatic Probe.survey"),
    rule(Statement, 1, "$Observe"),
    rule(Statement, 1, "{$Int; ldc 3; iand|$Late|$Int}; \
        lookupswitch #open 0: @zero, 1: @one, {2|-1|70}: @two, default: @end #close; \
        @zero:; $Statement; {goto @end|}; @one:; $Statement; goto @end; @two:; $Statement; @end:"),
    rule(Statement, 2, "{$Skip|$Rarely}; #leave_loop; @skip:"),
    rule(Statement, 1, "{$Skip|$Rarely}; #return; @skip:"),

    // Locks
    rule(Statement, 12, "{$Cell|$Cell|aload #held}; $Locked"),
    rule(Statement, 4, "new {Cell; dup; iload n; invokespecial Cell|Leaky; dup; iload n; invokespecial Leaky}.<init>(int); $Locked"),
    rule(Statement, 4, "$Cell; astore @cell; aload @cell; $Locked; {|$Statement}; aload @cell; $Locked"),
    rule(Statement, 4, "aload #held; $Locked; $Rarely; aload #held; invokestatic Probe.look; @skip:"),
    rule(Statement, 4, "$Cell; $Int; invokevirtual Cell.add; {pop|astore c|ldc 1; invokevirtual Cell.add; pop}"),
    scoped(Locked, 3, Scope::Lock { has_handler: true }, "dup; astore @lock; monitorenter; @from:; $Block; aload @lock; monitorexit; @to:; \
        goto @end; @undo:; aload @lock; monitorexit; athrow; catch any from @from to @to goto @undo; @end:"),
    scoped(Locked, 2, Scope::Lock { has_handler: false }, "#uncaught; dup; astore @lock; monitorenter; $Block; aload @lock; monitorexit"),
    // Compiled code is left inside the region, and the lock is looked at after it.
    scoped(Locked, 2, Scope::Lock { has_handler: false }, "#uncaught; dup; astore @lock; monitorenter; {|$Statement}; \
        iload n; ldc {38|48|60}; if_icmplt @early; invokestatic Probe.survey; @early:; aload @lock; monitorexit; \
        iload n; ldc 38; if_icmplt @end; aload @lock; invokestatic Probe.look; @end:"),

    // Loops
    scoped(Statement, 3, Scope::Loop(4), "ldc {0|0|1}; istore @i; @head:; iload @i; ldc {2|3|4}; if_icmpge @done; \
        $Block; @next:; iinc @i 1; goto @head; @done:"),
    scoped(Statement, 3, Scope::Loop(24), "ldc {0|0|-2|3}; istore @i; iload n; ldc {7|31|63}; iand; istore @end; @head:; \
        iload @i; iload @end; {if_icmpge|if_icmpgt} @done; {$Statement|$Block}; @next:; iinc @i {1|1|2|3}; goto @head; @done:"),
    scoped(Statement, 3, Scope::Loop(24), "{aload a|getstatic Probe.shared|getstatic Probe.constant}; astore @cell; ldc 0; \
        istore @i; @head:; iload @i; ldc {9|20|70}; if_icmpge @done; aload @cell; \
        {$Locked|iload @i; invokevirtual Cell.add; pop}; {|$Statement}; @next:; iinc @i 1; goto @head; @done:"),
    scoped(Statement, 3, Scope::Loop(24), "{aload v|getstatic Probe.ints}; astore @array; ldc {1|1|2}; {|$Late; isub}; \
        istore @i; aload @array; arraylength; ldc {1|1|2}; isub; {|$Late; iadd}; istore @end; @head:; iload @i; iload @end; \
        {if_icmpge|if_icmpge|if_icmpgt} @done; aload @array; iload @i; aload @array; iload @i; ldc {-1|0|1}; iadd; iaload; \
        iload x; iadd; dup; istore x; iastore; {||$Statement}; @next:; iinc @i {1|1|2}; goto @head; @done:"),
    scoped(Statement, 1, Scope::Loop(24), "ldc 2147483607; istore @i; ldc 2147483640; iload n; ldc 10; idiv; iadd; \
        istore @end; @head:; iload @i; iload @end; {if_icmpge|if_icmpgt} @done; iload @i; iflt @done; $Statement; @next:; \
        iinc @i {1|2|5}; goto @head; @done:"),
    scoped(Statement, 2, Scope::Loop(4), "iload n; ldc 3; iand; istore @i; @head:; $Block; @next:; iinc @i -1; iload @i; \
        ifge @head; @done:"),
    // A loop with two ways in.
    scoped(Statement, 1, Scope::Loop(4), "ldc 3; istore @i; iload n; ldc 1; iand; ifeq @next; @head:; $Statement; @next:; \
        iinc @i -1; iload @i; ifge @head; @done:"),

    // Exceptions
    scoped(Statement, 4, Scope::Try, "@from:; nop; $Block; @to:; goto @end; @caught:; {pop|pop|invokestatic Probe.caught}; \
        $Statement; catch {RuntimeException|RuntimeException|IndexOutOfBoundsException|any} from @from to @to goto @caught; @end:"),
    scoped(Statement, 1, Scope::Try, "@from:; $Block; $Skip; new Failure; dup; invokespecial Failure.<init>(); dup; $Cell; \
        putfield Failure.cell; athrow; @to:; getfield Failure.cell; astore b; catch Failure from @from to @to goto @to; @skip:"),
    rule(Statement, 2, "$Rarely; new Failure; dup; invokespecial Failure.<init>(); dup; $Cell; putfield Failure.cell; athrow; @skip:"),
    rule(Statement, 1, "$Rarely; aconst_null; astore c; @skip:"),

    // Calls
    rule(Statement, 7, "$Cell; $Cell; $Int; iload n; lload w; dload d; $Call; {pop|pop|astore {a|c}}"),
    rule(Statement, 3, "aload #held; aload #held; iload x; iload n; lload w; dload d; $Call; pop; {|invokestatic Probe.survey}"),
    rule(Statement, 2, "{$Cell|aload #held}; iload n; invokevirtual Cell.offer"),

    rule(Observe, 5, "$Cell; invokestatic Probe.look"),
    rule(Observe, 4, "aload #held; invokestatic Probe.look"),
    rule(Observe, 4, "{$Cell|aload #held}; putstatic Probe.last; {invokestatic Probe.survey|}"),
    rule(Observe, 1, "getstatic Probe.shared; $Cell; putfield Cell.next; invokestatic Probe.survey"),
    rule(Observe, 2, "invokestatic Probe.survey"),
    rule(Observe, 1, "aload #held; invokevirtual Object.{notify|notifyAll}"),
    rule(Observe, 1, "{$Cell|aload #held}; invokestatic System.identityHashCode; pop"),
    rule(Observe, 1, "aload v; invokestatic java.util.Arrays.hashCode(int[]); invokestatic Probe.note"),
    // Initializes a class, whose initializer calls the probe.
    rule(Observe, 1, "{getstatic Lazy.value; pop|iload n; putstatic Lazy.value|new Lazy; pop}"),
    rule(Observe, 1, "aload r; $Index; aaload; invokestatic Probe.look"),

    rule(Skip, 4, "iload {n|n|#counter}; ldc {1|2|3}; iand; {ifeq|ifne} #skip"),
    rule(Skip, 3, "$Int; $Int; if_icmp{eq|ne|lt|ge|gt|le} #skip"),
    rule(Skip, 2, "$Int; {|ldc {-1|1|3|127|255}; isub}; if{eq|ne|lt|ge|gt|le} #skip"),
    rule(Skip, 2, "{$Long; $Long; lcmp|$Float; $Float; fcmp{l|g}|$Double; $Double; dcmp{l|g}}; if{eq|ne|lt|ge|gt|le} #skip"),
    rule(Skip, 2, "$Cell; $Cell; if_acmp{eq|ne} #skip"),
    rule(Skip, 1, "$Cell; getfield Cell.next; if{null|nonnull} #skip"),
    rule(Skip, 1, "$Cell; instanceof {Plain|Leaky|Source}; if{eq|ne} #skip"),

    rule(Rarely, 4, "iload n; ldc {36|44|52|70}; if_icmplt #skip"),
    rule(Rarely, 2, "iload n; ldc {33|41|47|77}; if_icmpne #skip"),
    rule(Rarely, 2, "iload n; iload #counter; iadd; ldc {40|58|74}; if_icmpne #skip"),
    rule(Rarely, 3, "iload n; ldc 15; iand; ldc {3|5}; if_icmpne #skip"),

    rule(Int, 10, "iload {x|y|n|#counter|#counter}"),
    rule(Int, 5, "ldc {0|1|-1|2|3|8|31|32|255|-128|65536|2147483647|-2147483648}"),
    rule(Int, 5, "$Int; $Int; i{add|add|sub|mul|and|or|xor|shl|shr|ushr}"),
    rule(Int, 2, "$Int; ldc {1|-1|3|7|16|33|255|2147483647|-2147483648}; i{add|sub|mul|and|or|xor|shl|shr|ushr|div|rem}"),
    rule(Int, 1, "$Int; {$Int; ldc 1; ior|ldc 1; $Late; isub}; i{div|rem}"),
    rule(Int, 1, "$Int; {ineg|i2b|i2c|i2s}"),
    rule(Int, 1, "{$Long; l2i|$Float; f2i|$Double; d2i|$Long; $Long; lcmp|$Double; $Double; dcmp{l|g}}"),
    rule(Int, 1, "$Int; {$Int; invokestatic Math.{min|max}(int, int)|invokestatic Math.abs(int)|\
        invokestatic Integer.{bitCount|numberOfLeadingZeros|numberOfTrailingZeros}}"),
    rule(Int, 1, "$Skip; $Int; goto @end; @skip:; $Int; @end:"),
    rule(Int, 6, "$Cell; getfield Cell.{value|value|value|value|small|id|id|flag}"),
    rule(Int, 3, "$Cell; {invokevirtual Cell.get|invokeinterface Source.get}"),
    rule(Int, 3, "{aload v; $Index; iaload|aload v; $Index; iaload|aload s; $Index; baload|aload v; arraylength}"),
    rule(Int, 1, "{ldc 4; newarray char; dup; $Index; $Int; castore; $Index; caload|\
        ldc 4; newarray short; dup; $Index; $Int; sastore; $Index; saload|\
        ldc 4; newarray boolean; dup; $Index; $Int; bastore; $Index; baload|\
        ldc 4; newarray long; dup; $Index; $Long; lastore; $Index; laload; l2i|\
        ldc 4; newarray float; dup; $Index; $Float; fastore; $Index; faload; f2i|\
        ldc 4; newarray double; dup; $Index; $Double; dastore; $Index; daload; d2i}"),
    rule(Int, 1, "new StringBuffer; dup; invokespecial StringBuffer.<init>(); ldc \"text\"; \
        invokevirtual StringBuffer.append(String); $Int; {i2c; invokevirtual StringBuffer.append(char)|\
        invokevirtual StringBuffer.append(int)}; {invokevirtual StringBuffer.length|\
        invokevirtual StringBuffer.toString; invokevirtual String.hashCode}"),
    rule(Int, 1, "$Int; invokestatic Integer.valueOf(int); {|checkcast Number}; invokevirtual Number.intValue"),
    rule(Int, 1, "$Cell; {instanceof {Plain|Leaky}|invokevirtual Object.getClass; invokevirtual Class.getName; invokevirtual String.length}"),

    rule(Late, 1, "iload n; ldc {41|50|66}; idiv"),

    rule(Index, 6, "ldc {0|1|2|3}"),
    rule(Index, 3, "{iload #counter|$Int}; ldc 3; iand"),
    rule(Index, 1, "{iload #counter|$Int}; ldc 4; irem"),
    rule(Index, 1, "{ldc 3; $Late; iadd|$Late; ineg}"),

    rule(Long, 4, "{lload w|lload w|ldc {0L|1L|-1L|4294967296L|9223372036854775807L|-9223372036854775808L}}"),
    rule(Long, 2, "{$Int; i2l|$Int; i2l|$Float; f2l|$Double; d2l|$Long; lneg|$Cell; getfield Cell.wide}"),
    rule(Long, 3, "$Long; {$Long; l{add|sub|mul|and|or|xor}|$Int; l{shl|shr|ushr}|$Long; ldc 1L; lor; l{div|rem}}"),
    rule(Long, 1, "$Long; {$Long; invokestatic Math.{min|max}(long, long)|invokestatic Math.abs(long)|\
        invokestatic Long.{bitCount|numberOfLeadingZeros}; i2l|invokestatic Long.valueOf(long); invokevirtual Long.longValue}"),
    rule(Float, 4, "{fload f|fload f|ldc {0.0f|-0.0f|1.5f|3.0e38f}|fload f; dup; fdiv}"),
    rule(Float, 2, "{$Int; i2f|$Long; l2f|$Double; d2f|$Float; fneg}"),
    rule(Float, 2, "$Float; $Float; f{add|sub|mul|div|rem}"),
    rule(Double, 4, "{dload d|dload d|ldc {0.0|-0.0|2.5|1.0e300}|dload d; dup2; ddiv}"),
    rule(Double, 2, "{$Int; i2d|$Long; l2d|$Float; f2d|$Double; dneg|$Cell; getfield Cell.real}"),
    rule(Double, 2, "$Double; {$Double; d{add|sub|mul|div|rem}|invokestatic Math.{sqrt|floor|ceil|rint|abs}(double)}"),

    rule(Cell, 20, "aload {a|a|a|b|b|c}"),
    rule(Cell, 3, "aload #held"),
    rule(Cell, 4, "$Fresh"),
    rule(Cell, 3, "{$Cell; getfield Cell.next|$Cell; getfield Cell.next|aload r; $Index; aaload}; dup; ifnonnull @end; pop; \
        aload {a|b}; @end:"),
    rule(Cell, 2, "$Skip; $Cell; goto @end; @skip:; $Cell; @end:"),
    rule(Cell, 1, "$Rarely; $Cell; goto @end; @skip:; aload a; @end:"),
    rule(Cell, 1, "$Cell; dup; instanceof Leaky; $Late; ior; ifeq @end; checkcast Leaky; @end:"),

    rule(Fresh, 8, "new Cell; dup; iload n; invokespecial Cell.<init>(int)"),
    rule(Fresh, 1, "new Plain; dup; ldc 5; invokespecial Plain.<init>(int)"),
    rule(Fresh, 1, "new Leaky; dup; iload n; invokespecial Leaky.<init>(int)"),
    rule(Fresh, 4, "getstatic Probe.{shared|shared|constant|last}"),

    rule(Ints, 3, "ldc {4|4|6|70}; newarray int"),
    rule(Ints, 1, "iload n; ldc 7; iand; ldc 4; iadd; {|$Late; ldc 5; imul; isub}; newarray int"),
    rule(Ints, 1, "getstatic Probe.ints"),
];
