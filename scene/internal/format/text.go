package format

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// TextError is an error at a place in the JSON form. Both numbers start at 1, and columns count characters.
type TextError struct {
	Line, Column int
	Err          error
}

func (e *TextError) Error() string {
	return fmt.Sprintf("line %d, column %d: %v", e.Line, e.Column, e.Err)
}

func (e *TextError) Unwrap() error { return e.Err }

const space = " \t\r\n"

// IsJSON reports whether data, which may be just the first bytes, could be a JSON object.
func IsJSON(data []byte) bool {
	text := bytes.TrimLeft(toUTF8(data[:min(len(data), 512)]), space)
	return len(data) > 0 && (len(text) == 0 || text[0] == '{' || text[0] == '/')
}

// toUTF8 drops a byte order mark, and decodes UTF-16 if that is what it marks.
func toUTF8(data []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		order = binary.LittleEndian
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		order = binary.BigEndian
	default:
		return bytes.TrimPrefix(data, []byte("\ufeff"))
	}
	units := make([]uint16, len(data)/2-1)
	for i := range units {
		units[i] = order.Uint16(data[2+2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

// document is JSON text with an index of its values. Package encoding/json
// checks the syntax, but cannot say where a value is or that a key is repeated.
// A document keeps its first error.
type document struct {
	text  []byte
	spans []span // keys too, in the order of the text
	err   error
}

// span is where a value lies, and the first value after all that it contains.
type span struct{ start, end, next int32 }

// value is an index in spans.
type value int32

// absent is the value of a key that is not there.
const absent value = -1

func newDocument(data []byte) (*document, error) {
	d := &document{text: toUTF8(data)}
	if err := Scene.CheckSize(int64(len(d.text))); err != nil {
		return nil, err
	}
	for at := 0; at < len(d.text); {
		r, size := utf8.DecodeRune(d.text[at:])
		if r == utf8.RuneError && size == 1 {
			return nil, d.errorAt(at, errors.New("this is not UTF-8; save the file in that encoding"))
		}
		at += size
	}
	if !json.Valid(d.text) {
		err := json.Unmarshal(d.text, new(any))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at := max(int(syntax.Offset)-1, 0)
			return nil, d.errorAt(at, fmt.Errorf("%w%s", err, hint(d.text[:at], d.text[at:])))
		}
		return nil, err
	}
	d.index()
	return d, nil
}

// hint explains the syntax errors that come of editing by hand, given the text on each side.
func hint(before, rest []byte) string {
	begins := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return bytes.HasPrefix(rest, []byte(p)) })
	}
	switch {
	case begins("}", "]") && bytes.HasSuffix(bytes.TrimRight(before, space), []byte(",")):
		return "; remove the comma before it"
	case begins("//", "/*", "#"):
		return "; JSON has no comments"
	case begins("NaN", "Infinity"):
		return `; write "NaN", "Infinity" and "-Infinity" in quotes`
	case begins("<<<<<<<", "=======", ">>>>>>>"):
		return "; resolve the merge conflict"
	}
	return ""
}

// index finds the values in the text, which is valid.
func (d *document) index() {
	var open []int
	for at := 0; at < len(d.text); {
		start := at
		at++
		switch d.text[start] {
		case ' ', '\t', '\r', '\n', ',', ':':
			continue
		case '}', ']':
			s := &d.spans[open[len(open)-1]]
			s.end = int32(at)
			s.next = int32(len(d.spans))
			open = open[:len(open)-1]
			continue
		case '{', '[':
			open = append(open, len(d.spans))
		case '"':
			for ; d.text[at] != '"'; at++ {
				if d.text[at] == '\\' {
					at++
				}
			}
			at++
		default:
			for at < len(d.text) && strings.IndexByte(space+",]}", d.text[at]) < 0 {
				at++
			}
		}
		d.spans = append(d.spans, span{int32(start), int32(at), int32(len(d.spans) + 1)})
	}
}

func (d *document) errorAt(offset int, err error) error {
	before := d.text[:offset]
	line := before[bytes.LastIndexAny(before, "\r\n")+1:]
	breaks := bytes.Count(before, []byte("\n")) + bytes.Count(before, []byte("\r")) - bytes.Count(before, []byte("\r\n"))
	return &TextError{1 + breaks, 1 + utf8.RuneCount(line), err}
}

func (d *document) fail(v value, format string, args ...any) {
	if d.err == nil {
		d.err = d.errorAt(int(d.spans[max(v, 0)].start), fmt.Errorf(format, args...))
	}
}

// raw returns the text of a value. That of an absent one is null.
func (d *document) raw(v value) []byte {
	if v == absent {
		return []byte("null")
	}
	return d.text[d.spans[v].start:d.spans[v].end]
}

func (d *document) isNull(v value) bool { return d.raw(v)[0] == 'n' }

func (d *document) mismatch(v value, want string) {
	found := fmt.Sprintf("%.40s", d.raw(v))
	switch found[0] {
	case '{':
		found = "an object"
	case '[':
		found = "an array"
	}
	d.fail(v, "expected %s, found %s", want, found)
}

// inside yields what an array or an object contains. Null counts as empty.
func (d *document) inside(v value, opening byte, want string) iter.Seq[value] {
	return func(yield func(value) bool) {
		if d.raw(v)[0] != opening {
			if !d.isNull(v) {
				d.mismatch(v, want)
			}
			return
		}
		for child := v + 1; child < value(d.spans[v].next) && d.err == nil && yield(child); {
			child = value(d.spans[child].next)
		}
	}
}

func (d *document) elements(v value) iter.Seq[value] { return d.inside(v, '[', "an array") }

// members yields the keys and values of an object. The key of a value v is v-1.
func (d *document) members(v value) iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		isKey := false
		for child := range d.inside(v, '{', "an object") {
			isKey = !isKey
			if !isKey && !yield(d.string(child-1), child) {
				return
			}
		}
	}
}

// fields returns the values that an object has for n known keys. It may have no others.
func (d *document) fields(v value, n int, key func(int) string) []value {
	values, i := make([]value, n), -1
	for j := range values {
		values[j] = absent
	}
	for name, child := range d.members(v) {
		// Keys are mostly in order, so each search begins after the last.
		tries := 0
		for tries < n && key((i+1+tries)%n) != name {
			tries++
		}
		if tries == n {
			known := make([]string, n)
			for j := range known {
				known[j] = key(j)
			}
			d.fail(child-1, "unknown key %.40q; the keys here are %.200s", name, "["+strings.Join(known, ", ")+"]")
			break
		}
		i = (i + 1 + tries) % n
		if values[i] != absent {
			d.fail(child-1, "the key %q is repeated", name)
		}
		values[i] = child
	}
	return values
}

func (d *document) object(v value, keys ...string) []value {
	return d.fields(v, len(keys), func(i int) string { return keys[i] })
}

func (d *document) string(v value) (s string) {
	switch raw := d.raw(v); {
	case raw[0] == 'n':
	case raw[0] != '"':
		d.mismatch(v, "a string")
	case bytes.IndexByte(raw, '\\') < 0:
		s = string(raw[1 : len(raw)-1])
	default:
		_ = json.Unmarshal(raw, &s) // it is a valid string
	}
	return s
}

func (d *document) bool(v value) bool {
	first := d.raw(v)[0]
	if first != 't' && first != 'f' && first != 'n' {
		d.mismatch(v, "true or false")
	}
	return first == 't'
}
