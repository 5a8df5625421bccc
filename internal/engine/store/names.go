package store

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/misuse"
)

// Try is Of for a type that comes from outside the program: it returns the error with which that would panic.
func (r *Registry) Try(rt reflect.Type) (t *Type, err error) {
	defer func() {
		raised := recover()
		if refusal, ok := raised.(*misuse.Error); ok {
			err = refusal
		} else if raised != nil {
			panic(raised)
		}
	}()
	t = r.Of(rt)
	if t.Has(Hidden) {
		return nil, misuse.New(t.Name+" as a component", NoComponent)
	}
	return t, nil
}

// Sorted returns the components and relations, in the order of Table.Components.
func (r *Registry) Sorted() []*Type {
	types := slices.DeleteFunc(slices.Clone(r.All()), func(t *Type) bool { return t == r.entity || t.Has(Hidden) || t.Kind == Payload })
	slices.SortStableFunc(types, func(a, b *Type) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path)) })
	return types
}

// Named returns the one component or relation that goes by a name: its path, or
// failing that "Health", "game.Health", or any longer end of the path.
func (r *Registry) Named(name string) (*Type, error) {
	var exact, found []*Type
	types := r.Sorted()
	for _, t := range types {
		if t.Path == name {
			exact = append(exact, t)
		} else if t.Name == name || strings.HasSuffix(t.Path, "/"+name) || layout.Spell(t.Value.Type) == name {
			found = append(found, t)
		}
	}
	if len(exact) > 0 {
		found = exact
	}
	if len(found) == 1 {
		return found[0], nil
	}
	attempt := fmt.Sprintf("Component %.200q", name)
	if len(found) > 1 {
		return nil, misuse.New(attempt, "%d types have that name, %s; give it with its package, or use ComponentOf", len(found), paths(found, " and "))
	}
	short := strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])
	if near := slices.DeleteFunc(types, func(t *Type) bool { return !resembles(short, strings.ToLower(t.Name)) }); len(near) > 0 {
		return nil, misuse.New(attempt, "the world knows no such type; did you mean %s?", paths(near, " or "))
	}
	return nil, misuse.New(attempt, "the world knows no such type; introduce it with ComponentOf or Define")
}

func paths(types []*Type, separator string) string {
	var paths []string
	for _, t := range types {
		paths = append(paths, t.Path)
	}
	return strings.Join(paths, separator)
}

// resembles reports whether a name could be a slip of the keys for another.
func resembles(typed, name string) bool { return within(typed, name, min(len(name)/3, 2)) }

// within reports whether so many insertions, deletions, replacements and swaps of bytes make a into b.
func within(a, b string, edits int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	switch {
	case a == "" || b == "":
		return len(a)+len(b) <= edits
	case edits == 0:
		return false
	case len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && within(a[2:], b[2:], edits-1):
		return true
	}
	return within(a[1:], b, edits-1) || within(a, b[1:], edits-1) || within(a[1:], b[1:], edits-1)
}
