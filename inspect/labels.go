package inspect

import (
	"reflect"
	"slices"
	"strings"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/view"
)

// spellings returns the names of a type from short to long, as in "Joint", "skin.Joint" and "example.com/skin.Joint".
func spellings(c ecs.Component) []string {
	names := []string{c.Name(), c.String()}
	if pkg := c.Type().PkgPath(); pkg != "" {
		names = append(names, pkg+"."+c.Name())
	}
	return names
}

// labels has, for each of a world's types, the shortest spelling that no other shares.
// Only types that are declared in functions can share all of theirs.
type labels map[reflect.Type]string

func labelsOf(w *ecs.World) labels {
	types, uses := w.ComponentTypes(), map[string]int{}
	for _, c := range types {
		for _, name := range slices.Compact(spellings(c)) {
			uses[name]++
		}
	}
	l := labels{}
	for _, c := range types {
		names := spellings(c)
		unique := slices.IndexFunc(names, func(name string) bool { return uses[name] == 1 })
		l[c.Type()] = names[max(unique, 0)]
	}
	return l
}

func (l labels) ofComponent(c ecs.Component) string { return l[c.Type()] }

func (l labels) ofType(t view.Type) string { return l[t.Go()] }

// wordFor returns a type's name as a search has it. That of a generic type may have spaces.
func wordFor(name string) string { return strings.ReplaceAll(name, " ", "") }

// typesNamed returns the types that a word spells. Letter case counts only if some type has the word's.
func typesNamed(word string, types []ecs.Component) (named []ecs.Component) {
	var folded []ecs.Component
	for _, c := range types {
		words := mapped(spellings(c), wordFor)
		if slices.Contains(words, word) {
			named = append(named, c)
		} else if slices.ContainsFunc(words, func(other string) bool { return strings.EqualFold(other, word) }) {
			folded = append(folded, c)
		}
	}
	if named == nil {
		return folded
	}
	return named
}

// archetypeRow adds the labels of an archetype's components.
type archetypeRow struct {
	Archetype
	Labels []string `json:"labels"`
}

func (s *server) archetypeRows() []archetypeRow {
	l := labelsOf(s.host)
	return mapped(s.archetypes(), func(a typedArchetype) archetypeRow { return archetypeRow{a.Archetype, mapped(a.types, l.ofType)} })
}

// fragmenterRow adds the label of a fragmenter's component.
type fragmenterRow struct {
	Fragmenter
	Label string `json:"label"`
}

func (s *server) fragmenterRows() []fragmenterRow {
	fragmenters, types := s.fragmenters()
	l, rows := labelsOf(s.host), make([]fragmenterRow, len(fragmenters))
	for i, f := range fragmenters {
		rows[i] = fragmenterRow{f, l.ofType(types[i])}
	}
	return rows
}
