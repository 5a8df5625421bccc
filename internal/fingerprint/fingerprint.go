// Package fingerprint condenses declarations and types. weftvec records the
// fingerprints of what it has compiled, and package twin takes them again when
// the program starts.
package fingerprint

import (
	"fmt"
	"go/scanner"
	"go/token"
	"hash/fnv"
	"reflect"
	"strings"
)

// A Decl is a top-level declaration of a Go file, or one of its imports.
type Decl struct {
	End int    // the offset in the file at which it ends
	Sum string // of its tokens: comments, spacing and line endings make no difference
}

// Decls returns the declarations of a Go file, in order.
func Decls(source []byte) (decls []Decl) {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, 0)
	var text []byte
	depth, importing := 0, false
	for {
		pos, tok, literal := s.Scan()
		switch {
		case tok == token.EOF:
			return decls
		case tok == token.IMPORT:
			importing = true
		case importing && tok == token.LPAREN:
			depth++
		case importing && tok == token.RPAREN:
			depth--
		case tok == token.SEMICOLON && (depth == 0 || importing):
			decls = append(decls, Decl{file.Offset(pos), Sum(text)})
			text = text[:0]
			importing = importing && depth > 0
		case tok == token.SEMICOLON:
			text = append(text, "; "...)
		case literal != "":
			text = append(append(text, literal...), ' ')
		default:
			text = append(append(text, tok.String()...), ' ')
			depth += nesting[tok]
		}
	}
}

var nesting = map[token.Token]int{
	token.LPAREN: 1, token.LBRACK: 1, token.LBRACE: 1,
	token.RPAREN: -1, token.RBRACK: -1, token.RBRACE: -1,
}

// Sum returns the fingerprint of some text.
func Sum(text []byte) string {
	h := fnv.New64a()
	h.Write(text)
	return fmt.Sprintf("%016x", h.Sum64())
}

// Shape spells out all that decides where a type keeps its numbers. It does not
// follow pointers or slices.
func Shape(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), Shape(t.Elem()))
	case reflect.Struct:
		var fields []string
		for f := range t.Fields() {
			fields = append(fields, f.Name+" "+Shape(f.Type))
		}
		return "{" + strings.Join(fields, "; ") + "}"
	}
	return t.Kind().String()
}
