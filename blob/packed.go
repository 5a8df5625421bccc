package blob

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/zeebo/xxh3"
)

// An Unpacker is a root type whose blobs can be made from a smaller form, as the pixels of a
// texture are from a PNG. If *T is an Unpacker[T], a blob that [Unpack] has made remembers
// that form, and scenes store it in the blob's place.
type Unpacker[T any] interface {
	// Unpack is called on a nil pointer. It need not trust packed, and must always make the same
	// blob of it. Before it takes memory for the blob, it passes the amount to spend, and returns
	// any error from that.
	Unpack(packed []byte, spend func(bytes int64) error) (Ref[T], error)
}

// Unpack makes a blob with the [Unpacker] of its root, and keeps a copy of packed beside it.
// That plays no part in the blob's bytes or hash. With a nil spend there is no limit.
func Unpack[T any](packed []byte, spend func(bytes int64) error) (Ref[T], error) {
	u, ok := any((*T)(nil)).(Unpacker[T])
	if !ok {
		return Ref[T]{}, fmt.Errorf("blob: %v has no packed form; give it the method of an Unpacker", reflect.TypeFor[T]())
	}
	if spend == nil {
		spend = func(int64) error { return nil }
	}
	r, err := u.Unpack(packed, spend)
	if err != nil || r.IsZero() {
		return Ref[T]{}, err
	}
	both := alignedCopy(r.Bytes(), packed)
	return Ref[T]{&typed[T]{content{both[:len(r.Bytes())], r.Hash()}}}, nil
}

// packed returns what the blob was unpacked from, if anything.
func (c *content) packed() []byte { return c.bytes[len(c.bytes):cap(c.bytes)] }

// Packed returns what the blob that ref refers to was unpacked from, or nothing. The caller
// must not modify it.
func (t Type) Packed(ref reflect.Value) []byte {
	if data, _ := t.Content(ref); data == nil {
		return nil
	}
	return contentOf(ref).packed()
}

// Unpack is to [Unpack] as [Type.Load] is to [Load]. It does not unpack what p still has.
func (t Type) Unpack(packed []byte, p *Pool, spend func(bytes int64) error) (reflect.Value, error) {
	r, err := t.root.unpack(packed, p, spend)
	if err != nil {
		return reflect.Value{}, err
	}
	return reflect.ValueOf(r).Convert(t.ref), nil
}

func (*typed[T]) unpack(packed []byte, p *Pool, spend func(int64) error) (any, error) {
	if p == nil {
		return Unpack[T](packed, spend)
	}
	key := poolKey{root: reflect.TypeFor[T](), hash: xxh3.Hash128(packed).Bytes(), packed: true}
	p.mu.Lock()
	known := lookUp[T](p, key)
	p.mu.Unlock()
	if known != nil && bytes.Equal(known.packed(), packed) {
		if spend == nil {
			return Ref[T]{known}, nil
		}
		return Ref[T]{known}, spend(int64(len(known.bytes))) // so that a limit does not depend on the collector
	}
	r, err := Unpack[T](packed, spend)
	if r.IsZero() {
		return r, err
	}
	r = Share(p, r)
	p.mu.Lock()
	defer p.mu.Unlock()
	remember(p, key, r)
	return r, nil
}
