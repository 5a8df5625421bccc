package ir

import (
	"go/token"
	"go/types"
)

// A Func is a marked function, lowered.
type Func struct {
	Source *types.Func
	// Params has the receiver, if any, and the parameters. An entry is a *Var
	// for a number, and otherwise a *Memory.
	Params  []any
	Results []*Memory
	Body    []*Value
}

// A Var is a variable that holds one number.
type Var struct {
	Name string // a hint; it need not be unique
	Type Type
	Go   types.Type // of a parameter, as declared
}

// A Memory is a Go slice, pointer or variable through which a function reads or
// writes. Two of them may overlap, which only shows at run time.
type Memory struct {
	Kind MemoryKind
	Name string
	Type types.Type // of the slice, the pointer or the variable

	// At most one of these is set. With neither, it is local to the function.
	Global *types.Var
	Holder *Addr // the field that holds the slice or pointer; its indices are constants

	Grows bool // it is a slice that is appended to or assigned more than once
}

// A MemoryKind says how a [Memory] leads to its bytes.
type MemoryKind uint8

// The kinds of memory.
const (
	Slice MemoryKind = iota
	Pointer
	Variable
)

// Elem returns the type of a slice's elements, of a pointer's target, or of a variable.
func (m *Memory) Elem() types.Type {
	switch m.Kind {
	case Slice:
		return m.Type.Underlying().(*types.Slice).Elem()
	case Pointer:
		return m.Type.Underlying().(*types.Pointer).Elem()
	}
	return m.Type
}

// Sizes lays out types as both amd64 and arm64 do.
var Sizes = types.SizesFor("gc", "amd64")

// ElemSize returns the size of [Memory.Elem].
func (m *Memory) ElemSize() int { return int(Sizes.Sizeof(m.Elem())) }

// An Addr is a path into a memory, such as units[i].Speed[2]. For a slice, the
// first step chooses the element.
type Addr struct {
	Mem  *Memory
	Path []Step
	// Spare is set if the element may lie between the slice's length and capacity.
	Spare bool
}

// A Step selects a field, or else an element.
type Step struct {
	Field  *types.Var
	Offset int // of the field

	Index  *Value // an I64
	Stride int
	Len    int // of the array; zero for a slice

	Type types.Type // of what is selected
}

// Then returns the address one step further in.
func (a Addr) Then(s Step) Addr {
	a.Path = append(a.Path[:len(a.Path):len(a.Path)], s)
	return a
}

// Type returns the type of what is at a.
func (a Addr) Type() types.Type {
	if len(a.Path) == 0 {
		return a.Mem.Elem()
	}
	return a.Path[len(a.Path)-1].Type
}

// Indices returns the index of each step that has one.
func (a Addr) Indices() (indices []*Value) {
	for _, s := range a.Path {
		if s.Index != nil {
			indices = append(indices, s.Index)
		}
	}
	return indices
}

// Split divides a path into a constant offset and the steps that are not constant.
func Split(path []Step) (offset int, computed []Step) {
	for _, s := range path {
		switch {
		case s.Index == nil:
			offset += s.Offset
		case s.Index.IsConst() && s.Len > 0:
			offset += int(s.Index.Bits) * s.Stride
		default:
			computed = append(computed, s)
		}
	}
	return offset, computed
}

// Code is a Go expression that only the portable form evaluates, in pieces. A
// piece is a string of Go, a *Value that is among the instruction's Args, a
// *Memory, an Addr, a types.Type or a package-level types.Object.
type Code []any

// An Error says why some Go cannot be compiled, and what to do about it.
type Error struct {
	Pos            token.Pos
	Reason, Remedy string
	Calls          []token.Pos // the inlined calls that led to Pos, innermost first
}

func (e *Error) Error() string { return e.Reason + "; " + e.Remedy }

// Catch is deferred to turn a panic with an *Error into a result. The stages
// that walk a program recursively give up in that way.
func Catch(err *error) {
	switch e := recover().(type) {
	case nil:
	case *Error:
		*err = e
	default:
		panic(e)
	}
}
