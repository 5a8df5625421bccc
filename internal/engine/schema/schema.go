// Package schema makes a struct type from its text in Go's syntax, which may come from outside the program.
package schema

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/layout"
)

// A type is never freed, and a chunk has 256 of its values, so both are bounded.
const (
	maxName  = 128
	maxText  = 16 << 10
	maxSize  = 64 << 10 // of a value, of an element of a slice, and of a buffer's inline elements
	maxDepth = 8
)

var scalars = map[string]reflect.Type{
	"bool": reflect.TypeFor[bool](), "string": reflect.TypeFor[string](),
	"int": reflect.TypeFor[int](), "uint": reflect.TypeFor[uint](),
	"int8": reflect.TypeFor[int8](), "uint8": reflect.TypeFor[uint8](),
	"int16": reflect.TypeFor[int16](), "uint16": reflect.TypeFor[uint16](),
	"int32": reflect.TypeFor[int32](), "uint32": reflect.TypeFor[uint32](),
	"int64": reflect.TypeFor[int64](), "uint64": reflect.TypeFor[uint64](),
	"rune": reflect.TypeFor[rune](), "byte": reflect.TypeFor[byte](),
	"float32": reflect.TypeFor[float32](), "float64": reflect.TypeFor[float64](),
	"ecs.Entity": reflect.TypeFor[entity.Entity](),
}

// Parse returns the type that text spells, as in "struct{ ecs.Enableable; N int32 }",
// under a name such as "mod.Mana". The struct may embed the given markers.
func Parse(name, text string, markers []reflect.Type) (reflect.Type, error) {
	pkg, short, _ := strings.Cut(name, ".")
	if !token.IsIdentifier(pkg) || !token.IsIdentifier(short) || len(name) > maxName || pkg == "ecs" {
		return nil, fmt.Errorf(`that is no name for a type; give it a package of your own, as in "mod.Mana", within %d bytes`, maxName)
	}
	if len(text) > maxText {
		return nil, fmt.Errorf("the text has %d bytes, and the limit is %d", len(text), maxText)
	}
	expr, err := parser.ParseExprFrom(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("the text is not Go: %w", err)
	}
	root, ok := expr.(*ast.StructType)
	if !ok {
		return nil, errors.New(`the text is no struct type; write one like "struct{ Value float32 }"`)
	}
	p := place{text: text, path: short}
	fields, err := p.fields(root, markers)
	if err != nil {
		return nil, err
	}
	t := layout.Define(name, fields)
	if size := uint64(t.Size()) * inline(fields); size > maxSize {
		return nil, p.tooLarge()
	}
	return t, nil
}

// inline returns how many values a row holds at least, by the tags of the markers.
func inline(fields []reflect.StructField) uint64 {
	most := uint64(1)
	for _, f := range fields {
		for option := range strings.SplitSeq(f.Tag.Get("ecs"), ",") {
			if n, err := strconv.ParseInt(strings.TrimPrefix(option, "inline="), 10, 32); f.Anonymous && err == nil && n > 0 {
				most = max(most, uint64(n))
			}
		}
	}
	return most
}

// place is a part of the type that a text spells.
type place struct {
	text  string
	path  string // of the field, for messages
	depth int    // how many types enclose it
}

func (p place) inside(step string) place { return place{p.text, p.path + step, p.depth + 1} }

// spell returns the text of an expression. Positions count from 1.
func (p place) spell(expr ast.Expr) string { return p.text[expr.Pos()-1 : expr.End()-1] }

func (p place) fail(format string, args ...any) error {
	return fmt.Errorf("%s %s", p.path, fmt.Sprintf(format, args...))
}

func (p place) tooLarge() error {
	return p.fail("takes more than %d bytes; use a slice for a long list", maxSize)
}

// fields returns those of a struct. Markers come first, since Go pads a struct that ends in an empty field.
func (p place) fields(s *ast.StructType, markers []reflect.Type) ([]reflect.StructField, error) {
	var embedded, named []reflect.StructField
	for _, f := range s.Fields.List {
		var tag reflect.StructTag
		if f.Tag != nil {
			text, _ := strconv.Unquote(f.Tag.Value) // the parser has checked it
			tag = reflect.StructTag(text)
		}
		if len(f.Names) == 0 {
			marker, err := p.marker(p.spell(f.Type), markers)
			if err != nil {
				return nil, err
			}
			embedded = append(embedded, reflect.StructField{Name: marker.Name(), Type: marker, Tag: tag, Anonymous: true})
		}
		for _, name := range f.Names {
			t, err := p.inside("." + name.Name).typeOf(f.Type)
			if err != nil {
				return nil, err
			}
			named = append(named, reflect.StructField{Name: name.Name, Type: t, Tag: tag})
		}
	}
	all := slices.Concat(embedded, named)
	return all, p.checkNames(all)
}

func (p place) checkNames(fields []reflect.StructField) error {
	seen := map[string]bool{}
	for _, f := range fields {
		switch {
		case !token.IsExported(f.Name):
			return p.fail("has the field %s, which nothing could set; begin its name with a capital", f.Name)
		case seen[f.Name]:
			return p.fail("has two fields named %s", f.Name)
		}
		seen[f.Name] = true
	}
	return nil
}

func (p place) marker(name string, markers []reflect.Type) (reflect.Type, error) {
	if i := slices.IndexFunc(markers, func(t reflect.Type) bool { return t.String() == name }); i >= 0 {
		return markers[i], nil
	}
	if len(markers) == 0 {
		return nil, p.fail("embeds %s, but only the outermost struct can embed anything", name)
	}
	return nil, p.fail("embeds %s; give the field a name, or embed one of %v", name, markers)
}

func (p place) typeOf(expr ast.Expr) (reflect.Type, error) {
	if p.depth > maxDepth {
		return nil, p.fail("nests more than %d deep", maxDepth)
	}
	switch expr := expr.(type) {
	case *ast.ArrayType:
		return p.list(expr)
	case *ast.StructType:
		return p.structOf(expr)
	}
	name := p.spell(expr)
	if scalars[name] == nil {
		return nil, p.fail("is a %s; use a bool, a number, a string, an ecs.Entity, or an array, a slice or a struct of those", name)
	}
	return scalars[name], nil
}

func (p place) structOf(s *ast.StructType) (reflect.Type, error) {
	fields, err := p.fields(s, nil)
	if err != nil {
		return nil, err
	}
	switch t := reflect.StructOf(fields); {
	case t.Size() == 0:
		return nil, p.fail("holds nothing; leave it out")
	case t.Size() > maxSize:
		return nil, p.tooLarge()
	default:
		return t, nil
	}
}

func (p place) list(a *ast.ArrayType) (reflect.Type, error) {
	elem, err := p.inside("").typeOf(a.Elt)
	if err != nil {
		return nil, err
	}
	if a.Len == nil {
		return reflect.SliceOf(elem), nil
	}
	length := p.spell(a.Len)
	switch n, err := strconv.ParseUint(length, 0, 64); {
	case err != nil || n == 0:
		return nil, p.fail("has the length %s; write a number from 1 up", length)
	case n > maxSize/uint64(elem.Size()):
		return nil, p.tooLarge()
	default:
		return reflect.ArrayOf(int(n), elem), nil
	}
}
