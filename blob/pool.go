package blob

import (
	"bytes"
	"maps"
	"reflect"
	"sync"
	"weak"
)

// A Pool keeps equal blobs once; see [Share]. It keeps no blob alive. The zero
// Pool is ready to use, from any number of goroutines.
type Pool struct {
	mu      sync.Mutex
	blobs   map[poolKey]poolEntry
	sweepAt int // the size of blobs at which dead entries are next dropped
}

type poolKey struct {
	root   reflect.Type
	hash   Hash
	packed bool // the hash is of the packed form
}

type poolEntry interface{ dead() bool }

type weakRef[T any] struct{ weak.Pointer[typed[T]] }

func (w weakRef[T]) dead() bool { return w.Value() == nil }

// Share returns the pool's blob with the content of r, which becomes that blob if
// there is none. Refs that have been through one pool are equal when their content is.
func Share[T any](p *Pool, r Ref[T]) Ref[T] {
	if r.IsZero() {
		return r
	}
	p.mu.Lock()
	defer p.mu.Unlock()

	key := poolKey{root: reflect.TypeFor[T](), hash: r.Hash()}
	// Compare the bytes too: a file can be made to collide.
	if known := lookUp[T](p, key); known != nil && bytes.Equal(known.bytes, r.Bytes()) {
		return Ref[T]{known}
	}
	remember(p, key, r)
	return r
}

// lookUp returns nil if the pool has no living blob under a key. The caller holds the lock.
func lookUp[T any](p *Pool, key poolKey) *typed[T] {
	w, _ := p.blobs[key].(weakRef[T])
	return w.Value()
}

// remember puts a blob under a key. The caller holds the lock.
func remember[T any](p *Pool, key poolKey, r Ref[T]) {
	if p.blobs == nil {
		p.blobs = map[poolKey]poolEntry{}
	}
	if len(p.blobs) >= p.sweepAt {
		maps.DeleteFunc(p.blobs, func(_ poolKey, e poolEntry) bool { return e.dead() })
		p.sweepAt = 2*len(p.blobs) + 16
	}
	p.blobs[key] = weakRef[T]{weak.Make(r.blob)}
}
