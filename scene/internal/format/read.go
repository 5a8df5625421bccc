package format

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/scene/internal/shape"
)

// IsBinary reports whether data begins as a binary scene does, even a mangled one.
func IsBinary(data []byte) bool {
	return bytes.HasPrefix(data, []byte(Magic[:1])) || bytes.Contains(data[:min(len(data), 8)], []byte("WEFT")) && !IsJSON(data)
}

// CheckHeader returns an error unless head begins a binary scene of the given
// size that this package can read. It looks at the first 32 bytes.
func CheckHeader(head []byte, size int64) error {
	switch {
	case !bytes.HasPrefix([]byte(Magic), head[:min(len(head), len(Magic))]):
		if bytes.Contains(head[:min(len(head), 8)], []byte("WEFT")) {
			return errors.New("it has been altered as if it were text; get it again, and treat .weft files as binary")
		}
		return NotAScene(head)
	case len(head) < headerSize:
		return fmt.Errorf("it is cut short: its %d bytes are less than a header", len(head))
	case xxh3.Hash(head[:24]) != little.Uint64(head[24:]):
		return errors.New("it is damaged: the header fails its checksum")
	}
	if err := checkVersion(uint64(little.Uint32(head[8:]))); err != nil {
		return err
	}
	switch stated := little.Uint64(head[16:]); {
	case stated > uint64(size):
		return fmt.Errorf("it is cut short: it has %d of its %d bytes", size, stated)
	case stated < uint64(size):
		return fmt.Errorf("it is damaged: %d bytes follow its end", uint64(size)-stated)
	}
	return CheckSize(size)
}

// NotAScene returns the error for a file of some other kind, given its first bytes.
func NotAScene(head []byte) error {
	switch {
	case len(head) == 0:
		return errors.New("it is empty")
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		return errors.New("it is a Git LFS pointer; fetch the scene itself with `git lfs pull`")
	}
	return errors.New(`it is not a Weft scene: a binary one begins with "\x89WEFT", and one in JSON with "{"`)
}

// CheckSize returns an error if no scene is that large.
func CheckSize(size int64) error {
	if size > MaxSize {
		return fmt.Errorf("its %d bytes are over the limit of %d; split the scene", size, MaxSize)
	}
	return nil
}

func checkVersion(v uint64) error {
	if v == 0 || v > Version {
		return fmt.Errorf("it is in format %d, and this program reads format %d; use a newer Weft", v, Version)
	}
	return nil
}

// Decode verifies a binary scene, down to every value, and returns its content, which refers to data.
func Decode(data []byte) (*File, error) {
	if err := CheckHeader(data, int64(len(data))); err != nil {
		return nil, err
	}
	entities := little.Uint32(data[12:])
	if entities > MaxEntities {
		return nil, fmt.Errorf("its %d entities are over the limit of %d; split the scene", entities, MaxEntities)
	}
	r := reader{checker: shape.Checker{Entities: int(entities)}}
	sum := little.Uint64(data[24:])
	for at := headerSize; at < len(data); {
		end := recordEnd(data, at)
		if end < 0 {
			return nil, fmt.Errorf("it is damaged: the record at byte %d runs past the end", at)
		}
		tag := string(data[at+8 : at+12])
		// Each checksum seeds the next, so records cannot be lost or swapped either.
		if sum = xxh3.HashSeed(data[at+8:end], sum); sum != little.Uint64(data[at:]) {
			return nil, fmt.Errorf("it is damaged: the %q record at byte %d fails its checksum", tag, at)
		}
		r.rest, r.offset = data[at+recordHead:][:little.Uint32(data[at+12:])], at+recordHead
		if r.record(tag); r.err != nil {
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
	if r.rest = nil; r.err == nil {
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
		r.file.Blobs, r.checker.Layouts = append(r.file.Blobs, Blob{layout, r.rest, tag == tagPack}), append(r.checker.Layouts, layout)
	case tag == tagTable:
		r.table()
	case tag == tagLinks:
		r.links()
	case isOptional(tag):
		r.file.Extras = append(r.file.Extras, Extra{tag, r.rest})
	default:
		r.fail("the scene needs it, and this program does not know its kind; use a newer Weft")
	}
}

func (r *reader) typ() {
	role, flags, name, text := r.uint(1), r.uint(1), r.bytes(), r.bytes()
	t, err := NewType(string(name), Role(role), flags == 1, string(text))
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
	if rows == 0 || rows > uint64(min(size, r.checker.Entities-first)) {
		r.fail("it cannot hold the %d entities that it claims", rows)
		return
	}
	t := Table{First: first, Rows: int(rows)}
	var typ *Type
	for range columns {
		if typ = r.typeAfter(typ, false); typ == nil {
			return
		}
		c, n := Column{Type: typ}, t.Rows
		if typ.Enableable {
			c.Enabled = r.take((rows + 7) / 8)
		}
		if typ.Role == Shared {
			n = 1
		}
		c.Values = r.bytes()
		r.check(typ, n, c.Values)
		t.Columns = append(t.Columns, c)
	}
	r.file.Tables = append(r.file.Tables, t)
}

func (r *reader) links() {
	var l Links
	if n := len(r.file.Links); n > 0 {
		l.Type = r.file.Links[n-1].Type
	}
	if l.Type = r.typeAfter(l.Type, true); l.Type == nil {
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
