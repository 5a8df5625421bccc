package ir

// An Op says what a [Value] does.
type Op uint8

// Arithmetic. It is total, has no effects, and means the same in a function and
// in each lane of a kernel: [Eval] defines it. Operands have the result's type
// unless a comment says otherwise.
const (
	Const Op = iota // Bits
	Add
	Sub
	Mul
	Div // whoever divides integers has dealt with a divisor of zero
	Rem // for floats, math.Mod
	And
	Or
	Xor
	AndNot
	Shl // the count is from 0 to the type's width, inclusive
	Shr
	Min
	Max
	Copysign
	MulHigh // the upper half of the full product
	MulWide // the product of the low 32 bits of two U64
	Neg
	Not
	Abs
	Sqrt
	Floor
	Ceil
	Trunc
	RoundEven
	OnesCount
	LeadingZeros
	Eq // Bool, of two operands of one type
	Lt
	Le
	Select  // Args[1] if Args[0], else Args[2]
	Convert // from another type, as Go does on amd64
	Bitcast // from another type of the same size

	// The rest of a function: variables, memory and structured control flow.

	Input   // the parameter named by Var
	Declare // Var comes into scope
	Get     // Var
	Set     // Var = Args[0]
	Len     // of Mem
	Cap     // of Mem
	IsNil   // whether Mem is nil
	Touch   // panics unless Addr exists; Args are its indices
	Read    // Addr, which has been touched; Args are its indices
	Write   // Addr = the last of Args; the others are its indices
	Assign  // the slice Mem = Code
	Append  // to Mem, one element whose Fields are Args; the first of a call's makes room for all, Bits in number
	Panic   // with the value Code
	If      // Args[0], Body, Else
	Block   // Body, once
	Forever // Body, again and again
	For     // Body, for each I64 from Args[0] up to Args[1]; the value is the counter
	Break   // leaves Target, which is a Block, Forever or For

	// The rest of a kernel, where a value has a lane for each row of a block.

	Rows     // Body, for each block; with Bits set, for every other
	Row      // the I32 number of each lane's row
	FirstRow // that of lane 0, in all lanes
	Splat    // the number at Place, element Args[0] if given, in all lanes
	Gather   // part Bits of Place, each row's at the byte offset Args[0]
	Load     // part Bits of Place
	Reverse  // the lanes of Args[0], last first
	Unweave  // word Bits of each row, given all parts
	Weave    // part Bits, given all words of each row
	Store    // part Bits of Place = Args[0]
	Mark     // sets the bit at Place of each row, plus Bits, where Args[0]
	Save     // the lanes of Args[0] go to Place, in the frame
	AddLanes // lane 0 of Args[0], plus lane 0 of each other operand, then lane 1, ...
	Fold     // all lanes of Args[0] combined by the Op that is Bits, in lane 0
	Exit     // if Args[0] in any lane, the kernel returns and leaves this block undone
	Skip     // Body, if Args[0] in any lane; otherwise all its values are zero
	Loop     // Body, Args[0] times but at least once, or until its While; the value is the I32 round
	While    // last in a Loop that has no count: it ends unless Args[0] in some lane
	Phi      // Args[0] in the first round of a Loop or Rows, then Args[1] of the round before
)

var opNames = [...]string{
	"const", "add", "sub", "mul", "div", "rem", "and", "or", "xor", "andnot", "shl", "shr", "min", "max", "copysign",
	"mulhigh", "mulwide", "neg", "not", "abs", "sqrt", "floor", "ceil", "trunc", "roundeven", "onescount",
	"leadingzeros", "eq", "lt", "le", "select", "convert", "bitcast",
	"input", "declare", "get", "set", "len", "cap", "isnil", "touch", "read", "write", "assign", "append", "panic",
	"if", "block", "forever", "for", "break",
	"rows", "row", "firstrow", "splat", "gather", "load", "reverse", "unweave", "weave", "store", "mark", "save", "addlanes", "fold",
	"exit", "skip", "loop", "while", "phi",
}

func (op Op) String() string { return opNames[op] }

// IsArithmetic reports whether [Eval] defines op.
func (op Op) IsArithmetic() bool { return op <= Bitcast }

// IsComparison reports whether op is Eq, Lt or Le.
func (op Op) IsComparison() bool { return Eq <= op && op <= Le }

// IsPure reports whether a value depends on nothing but its operands and, in a
// kernel, on what memory held when the block began. Equal pure values are one.
func (op Op) IsPure() bool { return op.IsArithmetic() || Row <= op && op <= Weave }

// Commutes reports whether the operands of op may change places, NaN payloads aside.
func (op Op) Commutes() bool {
	switch op {
	case Add, Mul, And, Or, Xor, Min, Max, MulHigh, MulWide, Eq:
		return true
	}
	return false
}
