package fingerprint

import (
	"slices"
	"strings"
	"testing"
)

const source = `package p

import (
	"a"
	b "c"
)

const (
	x = iota
	y
)

func f() string { return ` + "`two\nlines`" + ` }
`

func sums(text string) (sums []string) {
	for _, d := range Decls([]byte(text)) {
		sums = append(sums, d.Sum)
	}
	return sums
}

func TestOnlyTokensCount(t *testing.T) {
	want := sums(source)
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(source, "\n", "\r\n"),
		strings.ReplaceAll(source, "\t", "/* a comment */  "),
		source + "// func f() {}",
	} {
		if got := sums(text); !slices.Equal(got, want) {
			t.Errorf("%q has the sums %q, want %q", text, got, want)
		}
	}
}

func TestAChangeShowsInOneDeclaration(t *testing.T) {
	before := sums(source)
	for from, to := range map[string]string{`"a"`: `"d"`, `b "c"`: `e "c"`, "\ty\n": "\t_\n\ty\n", "two": "three"} {
		after := sums(strings.Replace(source, from, to, 1))
		if gone := slices.DeleteFunc(slices.Clone(before), func(s string) bool { return slices.Contains(after, s) }); len(gone) != 1 {
			t.Errorf("when %s became %s, %d sums changed", from, to, len(gone))
		}
	}
}
