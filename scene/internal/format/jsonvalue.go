package format

import (
	"encoding/base64"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/weft/weft/scene/internal/shape"
)

// append appends the stored form of a value. Null, or nothing, is the zero value.
func (p *jsonReader) append(dst []byte, v value, s *shape.Shape, nesting int) []byte {
	switch {
	case p.err != nil:
		return dst
	case s.Kind == shape.List && nesting == shape.MaxNesting:
		p.fail(v, "lists nest more than %d deep", shape.MaxNesting)
		return dst
	case p.isNull(v):
		p.budget -= int64(s.Size)
		if p.budget < 0 {
			p.fail(v, "the values left out would take far more room than this file does; spell them out")
			return dst
		}
		return append(dst, make([]byte, s.Size)...)
	}
	switch s.Kind {
	case shape.Bool:
		if p.bool(v) {
			return append(dst, 1)
		}
		return append(dst, 0)
	case shape.Float32:
		return shape.AppendFloat32(dst, float32(p.float(v, s)))
	case shape.Float64:
		return shape.AppendFloat64(dst, p.float(v, s))
	case shape.Entity:
		return shape.AppendUint(dst, shape.Ref(p.lookUp(p.ids, v, "entity")), 8)
	case shape.String, shape.Text, shape.Binary:
		if p.raw(v)[0] != '{' && s.Kind != shape.Binary {
			return shape.AppendBytes(dst, p.string(v))
		}
		return shape.AppendBytes(dst, p.base64(p.object(v, "base64")[0]))
	case shape.Blob:
		i := p.lookUp(p.blobs, v, "blob")
		if p.err == nil && p.file.Blobs[i].Layout != s.Layout {
			p.fail(v, "that blob has the layout %016x, and this field is a %v", p.file.Blobs[i].Layout, s)
		}
		return shape.AppendUint(dst, uint64(i+1), 4)
	case shape.Array, shape.List:
		return p.appendElements(dst, v, s, nesting)
	case shape.Struct:
		for i, field := range p.fields(v, len(s.Fields), func(i int) string { return s.Fields[i].Name }) {
			dst = p.append(dst, field, s.Fields[i].Shape, nesting)
		}
		return dst
	default:
		return shape.AppendUint(dst, p.integer(v, s), s.Size)
	}
}

func (p *jsonReader) appendElements(dst []byte, v value, s *shape.Shape, nesting int) []byte {
	n := 0
	for range p.elements(v) {
		n++
	}
	if s.Kind == shape.List {
		dst = shape.AppendCount(dst, n, s.Elem)
		nesting++
	} else if n != s.Len {
		p.fail(v, "expected %d elements, found %d", s.Len, n)
	}
	for element := range p.elements(v) {
		dst = p.append(dst, element, s.Elem, nesting)
	}
	return dst
}

func (p *jsonReader) base64(v value) []byte {
	data, err := base64.StdEncoding.DecodeString(p.string(v))
	if err != nil {
		p.fail(v, "%w", err)
	}
	return data
}

func (p *jsonReader) float(v value, s *shape.Shape) float64 {
	if p.raw(v)[0] == '"' {
		switch p.string(v) {
		case "NaN":
			return math.NaN()
		case "Infinity":
			return math.Inf(1)
		case "-Infinity":
			return math.Inf(-1)
		}
	}
	f, err := strconv.ParseFloat(string(p.raw(v)), 8*s.Size)
	if err != nil {
		p.mismatch(v, "a number that fits "+s.String())
	}
	return f
}

// integer returns the bits of a whole number, which may be spelled as 1.0 or 1e3.
func (p *jsonReader) integer(v value, s *shape.Shape) (bits uint64) {
	text := string(p.raw(v))
	// The bounds on length keep a number such as 1e999999999 from being worked out.
	if _, exponent, _ := strings.Cut(strings.ToLower(text), "e"); strings.ContainsAny(text, ".eE") && len(text) < 64 && len(exponent) < 4 {
		if r, ok := new(big.Rat).SetString(text); ok && r.IsInt() {
			text = r.Num().String()
		}
	}
	var err error
	if s.Kind.IsSigned() {
		var n int64
		n, err = strconv.ParseInt(text, 10, 8*s.Size)
		bits = uint64(n)
	} else {
		bits, err = strconv.ParseUint(text, 10, 8*s.Size)
	}
	if err != nil {
		p.mismatch(v, "a whole number that fits "+s.String())
	}
	return bits
}
