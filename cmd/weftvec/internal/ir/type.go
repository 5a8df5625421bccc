package ir

import "math"

// A Type is a kind of number. Go's int, uint and uintptr are 64 bits wide here,
// on every platform.
type Type uint8

// The types. A value of type Void is a statement.
const (
	Void Type = iota
	Bool
	I8
	I16
	I32
	I64
	U8
	U16
	U32
	U64
	F32
	F64
)

var typeNames = [...]string{
	"void", "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float32", "float64",
}

// String returns the type's name in Go.
func (t Type) String() string { return typeNames[t] }

// Size returns the bytes that a t takes in memory.
func (t Type) Size() int { return int([...]uint8{0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8}[t]) }

// Bits returns the width of t.
func (t Type) Bits() int { return 8 * t.Size() }

// IsInt reports whether t is an integer type.
func (t Type) IsInt() bool { return I8 <= t && t <= U64 }

// IsSigned reports whether t is a signed integer type.
func (t Type) IsSigned() bool { return I8 <= t && t <= I64 }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t >= F32 }

// Signed returns the signed integer type of a size.
func Signed(size int) Type { return [...]Type{1: I8, 2: I16, 4: I32, 8: I64}[size] }

// Unsigned returns the unsigned integer type of a size.
func Unsigned(size int) Type { return [...]Type{1: U8, 2: U16, 4: U32, 8: U64}[size] }

// Held returns the type in which a lane holds a t: integers of less than 32
// bits are extended.
func (t Type) Held() Type {
	switch {
	case t.Size() >= 4 || !t.IsInt():
		return t
	case t.IsSigned():
		return I32
	}
	return U32
}

// Wrap returns the canonical form of a number: its low bits, sign-extended if t
// is signed and zero-extended otherwise.
func (t Type) Wrap(bits uint64) uint64 {
	spare := 64 - t.Bits()
	switch {
	case t == Bool:
		return bits & 1
	case t.IsSigned():
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits << spare >> spare
}

// Least returns the bits of the smallest t.
func (t Type) Least() uint64 {
	switch {
	case t.IsFloat():
		return t.FromFloat(math.Inf(-1))
	case t.IsSigned():
		return t.Wrap(1 << (t.Bits() - 1))
	}
	return 0
}

// Greatest returns the bits of the largest t.
func (t Type) Greatest() uint64 {
	if t.IsFloat() {
		return t.FromFloat(math.Inf(1))
	}
	return t.Wrap(^t.Least())
}

// SignBit returns the top bit of a t. For a float that is negative zero.
func (t Type) SignBit() uint64 { return 1 << (t.Bits() - 1) }

// Float returns the number that bits stand for in the float type t.
func (t Type) Float(bits uint64) float64 {
	if t == F32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// FromFloat rounds x to the float type t, and returns its bits.
func (t Type) FromFloat(x float64) uint64 {
	if t == F32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// Converted returns the type that stands for t in a conversion to or from a
// float: integers of less than 32 bits go by way of I32.
func (t Type) Converted() Type {
	if t.Size() < 4 {
		return I32
	}
	return t
}
