package twin

import (
	"bytes"
	"embed"
	"go/scanner"
	"go/token"
	"strings"
)

// absent reports whether a package still has no function of some name or, with
// a receiver, no such method. Its tests do not count.
func absent(pkg, receiver, name string) bool {
	source, ok := offered.Load(pkg)
	if !ok {
		return true
	}
	files := source.(embed.FS)
	entries, _ := files.ReadDir(".") // embedded files can always be read
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") {
			continue
		}
		text, _ := files.ReadFile(entry.Name())
		if mayDeclare(text, name) && declares(text, receiver, name) {
			return false
		}
	}
	return true
}

// mayDeclare spares most files from being scanned while the program starts.
func mayDeclare(text []byte, name string) bool {
	for {
		before, after, found := bytes.Cut(text, []byte(name))
		if !found {
			return false
		}
		before = bytes.TrimSpace(before)
		if bytes.HasSuffix(before, []byte("func")) || bytes.HasSuffix(before, []byte(")")) {
			return true
		}
		text = after
	}
}

// declares reports whether a Go file declares a function, or a method of a type.
func declares(text []byte, receiver, name string) bool {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	depth := 0
	inHead, of := false, "" // between func and the name; the receiver's type
	for previous := token.SEMICOLON; previous != token.EOF; {
		_, tok, literal := s.Scan()
		switch tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		case token.FUNC:
			inHead, of = depth == 0 && previous == token.SEMICOLON, ""
		case token.IDENT:
			switch {
			case !inHead || depth > 1:
			case depth == 1:
				of = literal
			case of == receiver && literal == name:
				return true
			default:
				inHead = false
			}
		}
		previous = tok
	}
	return false
}
