package scene

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
)

// A blobFinder finds the Refs in values of any type, except behind interfaces and functions.
type blobFinder struct {
	// found gets each Ref that is not zero, and a hash of the way to it from a job.
	found   func(t blob.Type, ref reflect.Value, place uint64)
	reaches map[reflect.Type]bool // whether a Ref can be found from there
	visited map[visit]bool
}

// nowhere is the place of what is in no job, or in a map.
const nowhere = 0

// visit is what a slice, a map or a pointer refers to.
type visit struct {
	typ reflect.Type
	at  uintptr
	len int
}

func newBlobFinder(found func(blob.Type, reflect.Value, uint64)) *blobFinder {
	return &blobFinder{found, map[reflect.Type]bool{}, map[visit]bool{}}
}

func within(place uint64, step string) uint64 {
	if place == nowhere {
		return nowhere
	}
	return xxh3.HashStringSeed(step, place)
}

func (f *blobFinder) job(name string, job reflect.Value) { f.walk(job, xxh3.HashString(name)) }

func (f *blobFinder) mayHold(t reflect.Type) bool {
	reaches, known := f.reaches[t]
	if !known {
		reaches = reachesBlob(t, map[reflect.Type]bool{})
		f.reaches[t] = reaches
	}
	return reaches
}

func reachesBlob(t reflect.Type, seen map[reflect.Type]bool) bool {
	if _, isBlob := blob.TypeOf(t); isBlob || seen[t] || t.PkgPath() == reflect.TypeFor[ecs.World]().PkgPath() {
		return isBlob
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Struct:
		fields := slices.Collect(t.Fields())
		return !slices.ContainsFunc(fields, isLock) && slices.ContainsFunc(fields, func(f reflect.StructField) bool {
			return !isUnchecked(f) && reachesBlob(f.Type, seen)
		})
	case reflect.Map:
		return reachesBlob(t.Key(), seen) || reachesBlob(t.Elem(), seen)
	case reflect.Array, reflect.Slice, reflect.Pointer:
		return reachesBlob(t.Elem(), seen)
	default:
		return false
	}
}

// Skip what has a lock or is hidden from the scheduler: it may be in use on other goroutines.

func isLock(f reflect.StructField) bool { return f.Type.PkgPath() == "sync" }

func isUnchecked(f reflect.StructField) bool { return strings.Contains(f.Tag.Get("ecs"), "unchecked") }

func (f *blobFinder) isNew(v visit) bool {
	was := f.visited[v]
	f.visited[v] = true
	return !was && v.at != 0
}

func (f *blobFinder) elements(v reflect.Value, place uint64) {
	for i := range v.Len() {
		f.walk(v.Index(i), within(place, strconv.Itoa(i)))
	}
}

// walk goes through a value that has an address.
func (f *blobFinder) walk(v reflect.Value, place uint64) {
	t := v.Type()
	if !f.mayHold(t) {
		return
	}
	v = reflect.NewAt(t, v.Addr().UnsafePointer()).Elem() // which may be copied, though it is an unexported field
	ref, isBlob := blob.TypeOf(t)
	switch kind := t.Kind(); {
	case isBlob && !v.IsZero():
		f.found(ref, v, place)
	case isBlob:
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if !isUnchecked(field) {
				f.walk(value, within(place, field.Name))
			}
		}
	case kind == reflect.Array, kind == reflect.Slice && f.isNew(visit{t, v.Pointer(), v.Len()}):
		f.elements(v, place)
	case kind == reflect.Pointer && f.isNew(visit{t, v.Pointer(), 1}):
		f.walk(v.Elem(), place)
	case kind == reflect.Map && f.isNew(visit{t, v.Pointer(), 1}):
		for key, value := range v.Seq2() {
			f.walk(copyOf(key), nowhere)
			f.walk(copyOf(value), nowhere)
		}
	}
}

func copyOf(v reflect.Value) reflect.Value {
	held := reflect.New(v.Type()).Elem()
	held.Set(v)
	return held
}
