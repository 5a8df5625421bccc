package blob

import (
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"

	"github.com/zeebo/xxh3"
)

// Align is the alignment in bytes of a blob, of its root, and of every array
// that [NewArray] makes of at least this size. It suits 256-bit vector loads.
const Align = 32

// A Ref refers to a blob whose root is a T. It is one pointer wide, may be kept
// in a component and read from any goroutine, and keeps its blob alive. The zero
// Ref refers to nothing.
//
// Refs are equal when they refer to the same copy of a blob. To compare content,
// compare hashes, or pass both through [Share].
type Ref[T any] struct {
	blob *typed[T] `ecs:"immutable"`
}

// content is a validated blob. Nothing writes to it once a Ref exists.
type content struct {
	// bytes starts at a multiple of Align and ends with the root. Its spare capacity is the
	// packed form, which thus plays no part in the hash of a world.
	bytes []byte
	hash  Hash
}

// typed is content that is valid as a T. It adds no field: it is there so that
// reflection can get from any type defined as a Ref[T] to T.
type typed[T any] struct{ content }

// A Hash identifies a blob's content, alike on every platform. It is the 128-bit
// XXH3 of the bytes, which is no defence against deliberate collisions.
type Hash [16]byte

// String returns the hash in hexadecimal.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// A Validator is a root type with invariants of its own, such as indices that
// must be in range. If *T is a Validator[T], [Build] and [Load] call Validate
// after they have checked every offset, so it may use [Slice] and [Text].
type Validator[T any] interface {
	Validate(Ref[T]) error
}

// Load checks that data is a blob with a root of type T and returns a Ref to it.
// The data need not be trusted, and the checks take time in proportion to its size.
//
// Data that starts at a multiple of [Align] is used in place, and other data is
// copied. Either way, the caller must not modify it afterwards.
func Load[T any](data []byte) (Ref[T], error) {
	l, err := layoutOf(reflect.TypeFor[T]())
	if err != nil {
		return Ref[T]{}, err
	}
	if err := verify(data, l); err != nil {
		return Ref[T]{}, err
	}
	r := Ref[T]{&typed[T]{content{aligned(data), xxh3.Hash128(data).Bytes()}}}
	if v, ok := any(r.Get()).(Validator[T]); ok {
		if err := v.Validate(r); err != nil {
			return Ref[T]{}, fmt.Errorf("blob: invalid %v: %w", l.typ, err)
		}
	}
	return r, nil
}

// IsZero reports whether r refers to nothing.
func (r Ref[T]) IsZero() bool { return r.blob == nil }

// Bytes returns the blob itself, for storing, or nil for the zero Ref. The caller
// must not modify it.
func (r Ref[T]) Bytes() []byte {
	if r.blob == nil {
		return nil
	}
	return slices.Clip(r.blob.bytes)
}

// Hash returns the hash of the blob's bytes, which is computed once, or the zero
// Hash for the zero Ref.
func (r Ref[T]) Hash() Hash {
	if r.blob == nil {
		return Hash{}
	}
	return r.blob.hash
}

// String describes the blob by type, size and hash.
func (r Ref[T]) String() string {
	if r.blob == nil {
		return fmt.Sprintf("no %v", reflect.TypeFor[T]())
	}
	return fmt.Sprintf("%v (%d bytes, %x)", reflect.TypeFor[T](), len(r.blob.bytes), r.blob.hash[:4])
}
