package schedule

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
)

// Fields finds the conflicts that arise from a job's ordinary Go fields, such as two jobs that
// point to one struct. It records the address range that each field refers to when the job is
// added, and follows no pointer further. It also checks that the workers of a parallel job do
// not assign to the job's fields.
type Fields struct {
	reaches []reach
	guarded []guarded
	copies  []byte // of the guarded fields, from before the workers began
}

// reach is memory that a job can get at through a field.
type reach struct {
	field  string
	lo, hi uintptr
	// opaque is set for a function or interface, which could reach anything.
	opaque bool
	// own is set for the job's struct itself.
	own    bool
	writes bool
	keep   mem.Ptr // so that the addresses are not reused
}

// guarded is a field that the workers of a parallel job must not assign to.
type guarded struct {
	field string
	bytes []byte
}

// AddSelf notes the job's own struct, which another job may point into.
func (f *Fields) AddSelf(name string, job reflect.Value) {
	f.addRange(reach{field: name, own: true, writes: true}, job.UnsafePointer(), job.Type().Elem().Size())
}

// AddReference notes a pointer, slice, map, function or interface.
func (f *Fields) AddReference(name string, v reflect.Value, readOnly bool) {
	r := reach{field: name, writes: !readOnly}
	switch v.Kind() {
	case reflect.Pointer:
		f.addRange(r, v.UnsafePointer(), v.Type().Elem().Size())
	case reflect.Slice:
		// A slice that is written may be appended to, but two halves of an array do not overlap.
		f.addRange(r, v.UnsafePointer(), uintptr(max(v.Len(), min(v.Cap(), 1)))*v.Type().Elem().Size())
	case reflect.Map, reflect.UnsafePointer:
		f.addRange(r, v.UnsafePointer(), 1)
	default:
		r.opaque = true
		if !readOnly {
			f.reaches = append(f.reaches, r)
		}
	}
}

func (f *Fields) addRange(r reach, p mem.Ptr, size uintptr) {
	if p != nil && size > 0 {
		r.lo = uintptr(p)
		r.hi = uintptr(p) + size
		r.keep = p
		f.reaches = append(f.reaches, r)
	}
}

func (f *Fields) overlaps(later *Fields) (reasons []Reason) {
	for _, a := range f.reaches {
		for _, b := range later.reaches {
			overlap := a.lo < b.hi && b.lo < a.hi && (a.writes || b.writes)
			if a.opaque || b.opaque {
				overlap = !a.own && !b.own // it might write whatever the other refers to
			}
			if overlap {
				reasons = append(reasons, Reason{Data: "fields " + a.field + " and " + b.field, FromWrites: a.writes, ToWrites: b.writes})
			}
		}
	}
	return reasons
}

// sharedMemory yields sets of accesses that may alias one another, by the same test as
// Fields.overlaps but whether or not any of them writes. Each set is in the order of the jobs.
func sharedMemory(jobs []*Job) iter.Seq[[]touch] {
	type span struct{ lo, hi uintptr }
	users, anywhere := map[span][]touch{}, []touch(nil)
	for i, job := range jobs {
		for _, r := range job.Fields.reaches {
			if !r.opaque {
				users[span{r.lo, r.hi}] = append(users[span{r.lo, r.hi}], touch{job: int32(i), writes: r.writes})
			}
			if !r.own {
				anywhere = append(anywhere, touch{job: int32(i), writes: r.opaque})
			}
		}
	}
	spans := slices.SortedFunc(maps.Keys(users), func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	return func(yield func([]touch) bool) {
		more := yield(anywhere)
		for i := 0; more && i < len(spans); i++ {
			more = yield(users[spans[i]])
			for k := i + 1; more && k < len(spans) && spans[k].lo < spans[i].hi; k++ {
				both := slices.Concat(users[spans[i]], users[spans[k]])
				slices.SortFunc(both, func(a, b touch) int { return cmp.Compare(a.job, b.job) })
				more = yield(both)
			}
		}
	}
}

// Guard notes a field that must be the same after the workers as before.
func (f *Fields) Guard(name string, v reflect.Value) {
	if size := v.Type().Size(); size > 0 {
		f.guarded = append(f.guarded, guarded{name, mem.Bytes(v.Addr().UnsafePointer(), size)})
	}
}

func (f *Fields) remember() {
	f.copies = f.copies[:0]
	for _, g := range f.guarded {
		f.copies = append(f.copies, g.bytes...)
	}
}

// assigned returns the first field that has changed since remember, if any.
func (f *Fields) assigned() string {
	copies := f.copies
	for _, g := range f.guarded {
		if !bytes.HasPrefix(copies, g.bytes) {
			return g.field
		}
		copies = copies[len(g.bytes):]
	}
	return ""
}
