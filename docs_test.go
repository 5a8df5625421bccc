package weft_test

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	goSnippet = regexp.MustCompile("(?ms)^[ \t]*```go[ \t\r]*\n(.*?)^[ \t]*```")
	localLink = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug = regexp.MustCompile(`[^\w -]`)
	code      = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
)

// unindented returns the lines of text, each trimmed and between newlines.
func unindented(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString("\n" + strings.TrimSpace(line))
	}
	return b.String() + "\n"
}

func TestSnippetsAreCompiledCode(t *testing.T) {
	var compiled []string
	for _, file := range sources(t, ".go") {
		if !strings.Contains("\n"+file.text, "\n//go:build ignore") {
			compiled = append(compiled, unindented(file.text))
		}
	}
	for _, page := range sources(t, ".md") {
		for _, match := range goSnippet.FindAllStringSubmatch(page.text, -1) {
			snippet := unindented(match[1])
			if !slices.ContainsFunc(compiled, func(file string) bool { return strings.Contains(file, snippet) }) {
				t.Errorf("%s: no Go file has these lines; copy them from an example:\n%s", page.path, match[1])
			}
		}
	}
}

// hasHeading reports whether a page has a heading to which GitHub gives the anchor.
func hasHeading(page, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(page, -1), func(match []string) bool {
		words := notInSlug.ReplaceAllString(strings.ToLower(match[1]), "")
		return strings.ReplaceAll(words, " ", "-") == anchor
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range sources(t, ".md") {
		for _, match := range localLink.FindAllStringSubmatch(code.ReplaceAllString(page.text, ""), -1) {
			target, anchor := page.path, match[2]
			if match[1] != "" {
				target = path.Join(path.Dir(page.path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page.path, err)
			} else if anchor != "" {
				text, err := os.ReadFile(target)
				if err != nil || !hasHeading(string(text), anchor) {
					t.Errorf("%s: %s has no heading for #%s", page.path, target, anchor)
				}
			}
		}
	}
}
