package gltf

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// A scanner cuts JSON into tokens. It checks nothing: the text must be valid.
type scanner struct {
	text []byte
	at   int
}

// peek returns the first byte of the next token, or 0 at the end. Commas and colons count as space.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; !isGap(c) {
			return c
		}
	}
	return 0
}

func isGap(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

// token returns a bracket, a string in its quotes, a number or a word.
func (s *scanner) token() []byte {
	first := s.peek()
	start := s.at
	s.at++
	switch first {
	case '{', '}', '[', ']':
	case '"':
		for ; s.text[s.at] != '"'; s.at++ {
			if s.text[s.at] == '\\' {
				s.at++
			}
		}
		s.at++
	default:
		for s.at < len(s.text) && !isGap(s.text[s.at]) && s.text[s.at] != '}' && s.text[s.at] != ']' {
			s.at++
		}
	}
	return s.text[start:s.at]
}

// whole returns the text of the next value, with all that is nested in it.
func (s *scanner) whole() []byte {
	s.peek()
	start := s.at
	for depth := 0; depth > 0 || s.at == start; {
		switch s.token()[0] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return s.text[start:s.at]
}

// unquote returns the content of a string token, which may be a part of it.
func unquote(token []byte) []byte {
	if bytes.IndexByte(token, '\\') < 0 && utf8.Valid(token) {
		return token[1 : len(token)-1]
	}
	var s string
	_ = json.Unmarshal(token, &s) // it is valid
	return []byte(s)
}
