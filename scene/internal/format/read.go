package format

import (
	"bytes"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/scene/internal/shape"
)

// Decode verifies a binary file of the form, down to every value, and returns its content, which refers to data.
func (form *Form) Decode(data []byte) (*File, error) {
	if err := form.CheckHeader(data, int64(len(data))); err != nil {
		return nil, err
	}
	entities := little.Uint32(data[12:])
	if entities > MaxEntities {
		return nil, fmt.Errorf("its %d entities are over the limit of %d; %s", entities, MaxEntities, form.shrink)
	}
	exact := form == Checkpoint
	r := reader{file: File{Checkpoint: exact}}
	r.checker = shape.Checker{Entities: int(entities), Handles: exact, Empties: exact, Layout: r.layout}
	sum := little.Uint64(data[24:])
	for at := HeaderSize; at < len(data); {
		end := recordEnd(data, at)
		if end < 0 {
			return nil, fmt.Errorf("it is damaged: the record at byte %d runs past the end", at)
		}
		tag := string(data[at+8 : at+12])
		// Each checksum seeds the next, so records cannot be lost or swapped either.
		sum = xxh3.HashSeed(data[at+8:end], sum)
		if sum != little.Uint64(data[at:]) {
			return nil, fmt.Errorf("it is damaged: the %q record at byte %d fails its checksum", tag, at)
		}
		r.rest, r.offset = data[at+recordHead:][:little.Uint32(data[at+12:])], at+recordHead
		r.record(tag)
		if r.err != nil {
			return nil, fmt.Errorf("the %q record at byte %d: %w", tag, at, r.err)
		}
		at = end
	}
	if r.file.Entities() != r.checker.Entities {
		return nil, fmt.Errorf("its tables hold %d entities, and its header says %d", r.file.Entities(), entities)
	}
	return &r.file, nil
}

// reader keeps its first error, after which it reads only zeros.
type reader struct {
	file    File
	checker shape.Checker
	rest    shape.Cursor // of the record's payload
	offset  int          // of that payload in the file
	err     error
}

func (r *reader) fail(format string, args ...any) {
	r.rest = nil
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) take(n uint64) shape.Cursor {
	if n > uint64(len(r.rest)) {
		r.fail("it is cut short")
		return nil
	}
	return r.rest.Take(int(n))
}

func (r *reader) uint(size int) uint64 {
	if word := r.take(uint64(size)); word != nil {
		return word.Uint(size)
	}
	return 0
}

func (r *reader) bytes() []byte { return r.take(r.uint(4)) }

func isOptional(tag string) bool {
	return len(tag) == 4 && 'a' <= tag[0] && tag[0] <= 'z' &&
		!bytes.ContainsFunc([]byte(tag), func(c rune) bool { return c <= ' ' || c > '~' })
}

func (r *reader) record(tag string) {
	switch {
	case tag == tagType:
		r.typ()
	case tag == tagBlob || tag == tagPack:
		layout := r.uint(8)
		r.take(uint64(gap(r.offset+8, blob.Align)))
		r.file.Blobs = append(r.file.Blobs, Blob{layout, r.rest, tag == tagPack})
	case tag == tagTable:
		r.table()
	case tag == tagLinks:
		r.links()
	case tag == tagValue && r.file.Checkpoint:
		r.value()
	case isOptional(tag):
		r.file.Extras = append(r.file.Extras, Extra{tag, r.rest})
	default:
		r.fail("the file needs it, and this program does not know its kind; use a newer Weft")
	}
}

func (r *reader) typ() {
	role, flags, name, text := r.uint(1), r.uint(1), r.bytes(), r.bytes()
	t, err := r.file.NewType(string(name), Role(role), flags == 1, string(text))
	switch n := len(r.file.Types); {
	case err != nil:
		r.fail("%w", err)
	case flags > 1 || len(r.rest) > 0:
		r.fail("type %s has properties that this program does not know; use a newer Weft", name)
	case n > 0 && byName(r.file.Types[n-1], t) >= 0:
		r.fail("type %s is repeated or out of order", name)
	case n == MaxTypes:
		r.fail("there are more than %d types", MaxTypes)
	}
	r.file.Types = append(r.file.Types, t)
}

// typeAfter reads the index of a type, which must sort after prev. It returns nil on an error.
func (r *reader) typeAfter(prev *Type, relation bool) *Type {
	i := r.uint(4)
	if r.err != nil || i >= uint64(len(r.file.Types)) {
		r.fail("it names type %d of %d", i, len(r.file.Types))
		return nil
	}
	t := r.file.Types[i]
	if (t.Role == Relation) != relation || prev != nil && byName(prev, t) >= 0 {
		r.fail("type %s is repeated, out of order or of the wrong role", t.Name)
		return nil
	}
	return t
}

func (r *reader) table() {
	size, first := len(r.rest), r.file.Entities()
	rows, columns := r.uint(4), r.uint(4)
	if rows == 0 && !r.file.Checkpoint || rows > uint64(min(size, r.checker.Entities-first)) {
		r.fail("it cannot hold the %d entities that it claims", rows)
		return
	}
	t := Table{First: first, Rows: int(rows)}
	if r.file.Checkpoint {
		t.Chunks = int(min(r.uint(4), rows+1))
		t.Handles = r.take(8 * rows)
	}
	var typ *Type
	for range columns {
		typ = r.typeAfter(typ, false)
		if typ == nil {
			return
		}
		c := Column{Type: typ}
		if typ.Enableable {
			c.Enabled = r.take((rows + 7) / 8)
		}
		c.Values = r.bytes()
		r.check(typ, t.Count(typ), c.Values)
		t.Columns = append(t.Columns, c)
	}
	r.file.Tables = append(r.file.Tables, t)
}

func (r *reader) links() {
	var l Links
	if n := len(r.file.Links); n > 0 {
		l.Type = r.file.Links[n-1].Type
	}
	l.Type = r.typeAfter(l.Type, true)
	if l.Type == nil {
		return
	}
	l.Ends = r.take(8 * r.uint(4))
	l.Values = r.rest
	for ends := shape.Cursor(l.Ends); len(ends) > 0; {
		if id := ends.Uint(4); id >= uint64(r.checker.Entities) {
			r.fail("a %s link ends at entity %d of %d", l.Type.Name, id, r.checker.Entities)
			return
		}
	}
	r.check(l.Type, l.Len(), l.Values)
	r.file.Links = append(r.file.Links, l)
}

func (r *reader) check(t *Type, n int, values []byte) {
	if err := r.checker.Check(t.Cell, n, values); err != nil {
		r.fail("%s: %w", t.Name, err)
	}
}

func (r *reader) layout(blob uint32) (uint64, bool) {
	if uint64(blob) > uint64(len(r.file.Blobs)) {
		return 0, false
	}
	return r.file.Blobs[blob-1].Layout, true
}

func (r *reader) value() {
	purpose, name, state, text := Purpose(r.uint(1)), r.bytes(), r.bytes(), r.bytes()
	v := Value{Purpose: purpose, Name: string(name), State: string(state)}
	var err error
	v.Shape, err = shape.Parse(string(text))
	if err == nil {
		err = r.checker.Check(shape.ListOf(v.Shape), 1, r.rest)
	}
	switch {
	case err != nil:
		r.fail("%.255q: %w", name, err)
	case purpose > Filter:
		r.fail("%.255q has a purpose that this program does not know; use a newer Weft", name)
	default:
		v.Count = r.rest.Count(v.Shape)
		v.Data = r.rest
		r.file.Values = append(r.file.Values, v)
	}
}
