package format

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/scene/internal/shape"
)

// JSON returns the JSON form of f, unless that is over limit bytes. Each type,
// component, link and blob has a line of its own, which suits a diff.
func (f *File) JSON(limit int64) ([]byte, error) {
	w := jsonWriter{limit: limit}
	w.labelBlobs(f.Blobs)
	w.labelEntities(f)
	w.printf("{\n  \"weft\": %d,\n  \"types\": ", Version)
	w.block("{}", 1, len(f.Types), func(i int) { w.typ(f.Types[i]) })
	w.printf(",\n  \"entities\": ")
	w.entities(f)
	if len(f.Links) > 0 {
		w.printf(",\n  \"links\": ")
		w.block("{}", 1, len(f.Links), func(i int) { w.links(&f.Links[i]) })
	}
	if len(f.Blobs) > 0 {
		w.printf(",\n  \"blobs\": ")
		w.block("[]", 1, len(f.Blobs), func(i int) {
			w.printf(`{"id": "%s", "layout": "%016x", `, w.blobs[i], f.Blobs[i].Layout)
			if f.Blobs[i].Packed {
				w.printf(`"packed": true, `)
			}
			w.printf(`"data": `)
			w.base64(f.Blobs[i].Data)
		})
	}
	if len(f.Extras) > 0 {
		w.printf(",\n  \"extras\": ")
		w.block("[]", 1, len(f.Extras), func(i int) {
			w.printf(`{"tag": %q, "data": `, f.Extras[i].Tag)
			w.base64(f.Extras[i].Data)
		})
	}
	w.printf("\n}\n")
	if w.full() {
		return nil, fmt.Errorf("its JSON form would be over the limit of %d bytes; keep it in binary form", limit)
	}
	return w.out, nil
}

type jsonWriter struct {
	out   []byte
	limit int64
	blobs []string       // labels
	names map[int]string // labels of the entities that do not go by their number
}

func (w *jsonWriter) full() bool { return int64(len(w.out)) > w.limit }

func (w *jsonWriter) put(s string) { w.out = append(w.out, s...) }

func (w *jsonWriter) printf(format string, args ...any) { w.out = fmt.Appendf(w.out, format, args...) }

// labelBlobs names blobs by their content, so that adding one renames no other.
func (w *jsonWriter) labelBlobs(blobs []Blob) {
	taken := map[uint64]bool{}
	for i, b := range blobs {
		sum := xxh3.HashSeed(b.Data, b.Layout)
		label := fmt.Sprintf("%016x", sum)
		if taken[sum] {
			label += "-" + strconv.Itoa(i)
		}
		taken[sum] = true
		w.blobs = append(w.blobs, label)
	}
}

// labelEntities calls entities by their names where it can, which reads better
// than numbers and does not change when others are added.
func (w *jsonWriter) labelEntities(f *File) {
	w.names = map[int]string{}
	first := map[string]int{}
	for id, name := range f.Names {
		if other, taken := first[string(name)]; taken {
			delete(w.names, other)
		} else if 0 < len(name) && len(name) <= 64 && (name[0] < '0' || name[0] > '9') && utf8.Valid(name) {
			w.names[id] = string(name)
			first[string(name)] = id
		}
	}
}

func (w *jsonWriter) entity(id int) {
	if name, ok := w.names[id]; ok {
		w.string(name)
	} else {
		w.out = strconv.AppendInt(w.out, int64(id), 10)
	}
}

// block writes n items between brackets, one a line.
func (w *jsonWriter) block(brackets string, depth, n int, item func(int)) {
	const indent = "\n      "
	w.put(brackets[:1])
	for i := 0; i < n && !w.full(); i++ {
		if i > 0 {
			w.put(",")
		}
		w.put(indent[:3+2*depth])
		item(i)
	}
	if n > 0 {
		w.put(indent[:1+2*depth])
	}
	w.put(brackets[1:])
}

// inline writes n items between brackets, on one line.
func (w *jsonWriter) inline(brackets string, n int, item func(int)) {
	w.put(brackets[:1])
	for i := 0; i < n && !w.full(); i++ {
		if i > 0 {
			w.put(", ")
		}
		item(i)
	}
	w.put(brackets[1:])
}

// string writes valid UTF-8. Unlike encoding/json, it escapes only what it must.
func (w *jsonWriter) string(s string) {
	w.put(`"`)
	for _, c := range []byte(s) {
		switch {
		case c == '"' || c == '\\':
			w.out = append(w.out, '\\', c)
		case c == '\n':
			w.put(`\n`)
		case c < ' ':
			w.printf(`\u%04x`, c)
		default:
			w.out = append(w.out, c)
		}
	}
	w.put(`"`)
}

func (w *jsonWriter) key(name string) {
	w.string(name)
	w.put(": ")
}

// base64 writes the last member's value, and closes its object.
func (w *jsonWriter) base64(data []byte) {
	w.put(`"`)
	w.out = base64.StdEncoding.AppendEncode(w.out, data)
	w.put(`"}`)
}

func (w *jsonWriter) typ(t *Type) {
	w.key(t.Name)
	w.put("{")
	if t.Role != Data {
		w.printf(`"role": "%v", `, t.Role)
	}
	if t.Enableable {
		w.put(`"enableable": true, `)
	}
	w.printf(`"shape": "%v"}`, t.Shape)
}

func (w *jsonWriter) entities(f *File) {
	var table *Table
	var cursors []shape.Cursor
	rest := f.Tables
	w.block("[]", 1, f.Entities(), func(id int) {
		if table == nil || id == table.First+table.Rows {
			table = &rest[0]
			cursors = make([]shape.Cursor, len(rest[0].Columns))
			rest = rest[1:]
		}
		row := id - table.First
		var off []string
		w.put(`{"id": `)
		w.entity(id)
		w.put(`, "components": `)
		w.block("{}", 2, len(cursors), func(i int) {
			c := &table.Columns[i]
			if row == 0 || c.Type.Role == Shared {
				cursors[i] = c.Values
			}
			w.key(c.Type.Name)
			w.value(&cursors[i], c.Type.Cell)
			if !c.On(row) {
				off = append(off, c.Type.Name)
			}
		})
		if len(off) > 0 {
			w.put(`, "off": `)
			w.inline("[]", len(off), func(i int) { w.string(off[i]) })
		}
		w.put("}")
	})
}

func (w *jsonWriter) links(l *Links) {
	w.key(l.Type.Name)
	values := shape.Cursor(l.Values)
	w.block("[]", 2, l.Len(), func(i int) {
		source, target := l.Link(i)
		w.put(`{"source": `)
		w.entity(source)
		w.put(`, "target": `)
		w.entity(target)
		if l.Type.Shape.Size > 0 {
			w.put(`, "value": `)
			w.value(&values, l.Type.Shape)
		}
		w.put("}")
	})
}

func (w *jsonWriter) value(c *shape.Cursor, s *shape.Shape) {
	switch k := s.Kind; {
	case k == shape.Bool:
		w.out = strconv.AppendBool(w.out, c.Uint(1) != 0)
	case k.IsFloat():
		w.float(c.Float(s.Size), 8*s.Size)
	case k.IsSigned():
		w.out = strconv.AppendInt(w.out, c.Int(s.Size), 10)
	case k.IsNumber():
		w.out = strconv.AppendUint(w.out, c.Uint(s.Size), 10)
	case k.IsBytes():
		if data := c.Bytes(); k != shape.Binary && utf8.Valid(data) {
			w.string(string(data))
		} else {
			w.put(`{"base64": `)
			w.base64(data)
		}
	case k == shape.Array:
		w.inline("[]", s.Len, func(int) { w.value(c, s.Elem) })
	case k == shape.List:
		w.inline("[]", c.Count(s.Elem), func(int) { w.value(c, s.Elem) })
	case k == shape.Struct:
		w.inline("{}", len(s.Fields), func(i int) {
			w.key(s.Fields[i].Name)
			w.value(c, s.Fields[i].Shape)
		})
	default:
		w.reference(c.Uint(s.Size), k)
	}
}

func (w *jsonWriter) reference(ref uint64, k shape.Kind) {
	switch id, _ := shape.ID(ref, MaxEntities); {
	case ref == 0:
		w.put("null")
	case k == shape.Entity:
		w.entity(id)
	default:
		w.string(w.blobs[ref-1])
	}
}

// float writes the shortest number that reads back as f.
func (w *jsonWriter) float(f float64, bits int) {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		w.put(`"NaN"`)
	case math.IsInf(f, 1):
		w.put(`"Infinity"`)
	case math.IsInf(f, -1):
		w.put(`"-Infinity"`)
	case size == 0 || 1e-6 <= size && size < 1e15:
		w.out = strconv.AppendFloat(w.out, f, 'f', -1, bits)
	default:
		w.out = strconv.AppendFloat(w.out, f, 'e', -1, bits)
	}
}
