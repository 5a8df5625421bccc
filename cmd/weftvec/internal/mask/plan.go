package mask

import (
	"fmt"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A Plan is a loop's kernel, and what the Go code around the kernel must do: check
// its assumptions, fill in its frame, and finish what has to happen row by row.
type Plan struct {
	Loop   *ir.Value
	Kernel []*ir.Value

	Frame      []*Field // after the header
	Uses       []*Use   // a holder comes before what it holds
	Streams    []*Stream
	Inputs     []Input
	Reductions []Reduction
	Picks      []Pick
	Effects    []Effect
	Cursors    []Cursor

	// Folded is set if the kernel itself combines the lanes of the Reductions. It
	// does unless it may return early.
	Folded bool
}

// A Field is part of a kernel's frame.
type Field struct {
	Name   string
	Type   ir.Type // Void for a pointer
	Len    int     // zero unless it is an array
	Offset int
}

func (f *Field) size() int {
	if f.Type == ir.Void {
		return 8
	}
	return f.Type.Size()
}

func (f *Field) place() ir.Place {
	return ir.Place{Base: f.Offset, InFrame: true, Stride: f.size(), Words: 1}
}

// field adds a field to the frame, where Go will put it.
func (p *Plan) field(name string, t ir.Type, n int) *Field {
	f := &Field{Name: fmt.Sprint(name, len(p.Frame)), Type: t, Len: n, Offset: ir.FrameHeader}
	if len(p.Frame) > 0 {
		last := p.Frame[len(p.Frame)-1]
		end := last.Offset + last.size()*max(last.Len, 1)
		f.Offset = (end + f.size() - 1) / f.size() * f.size()
	}
	p.Frame = append(p.Frame, f)
	return f
}

// A Use is a memory that the loop mentions. The kernel assumes that it is not a
// nil pointer and, if Written, that it overlaps no other that is Read or Written.
type Use struct {
	Mem           *ir.Memory
	Read, Written bool
	// Measured is set if the kernel assumes that the slice has at most ir.MaxRows bytes.
	Measured bool
	// Table, if set, holds the memory's address. A slice must then be longer than Reach.
	Table *Field
	Reach int
}

// An Input is an invariant of the loop that goes into the frame.
type Input struct {
	Value *ir.Value
	Field *Field
}

// A Result is a variable, or else a number in memory, that outlives the loop,
// with the array in which the kernel leaves a value for each lane.
type Result struct {
	Var   *ir.Var
	Addr  *ir.Addr
	Type  ir.Type
	Lanes *Field
}

// A Reduction is a result with which all lanes are combined by Op. For a sum of
// floats, whose order matters, the first lane is the new value itself.
type Reduction struct {
	Result
	Op ir.Op
}

// A Pick is a set of results that the loop assigns together, of which one row's
// values remain: the last row's, or else those of the row with the best key.
type Pick struct {
	Results []Result
	Rows    *Field // for each lane the row whose values it has, or -1

	Keyed    bool // the first result is the key
	Greatest bool // rather than least
	Earliest bool // of rows with equal keys, rather than the latest
}

// An Effect is an Append, a Write at a computed index, or the Set of a cursor.
// The kernel only notes the rows in which it happens, and Go code then does it
// for each in order.
type Effect struct {
	Instr *ir.Value
	Marks *Field // nil if it happens in all rows
	// Operands has an array for each of Instr.Args, or nil if the Go code can
	// compute that operand from the row.
	Operands []*Field
}

// EffectRows is the most rows that a call does if the loop has effects.
const EffectRows = 256
