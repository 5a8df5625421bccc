package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

const sample = `package p

type id uint64
func (id) Index() uint32
type Entity = id

type reader[T any] struct{ Count int }
func (reader[T]) Get(e Entity) (T, bool)
type Read[T any] struct{ reader[T] }

type Saver interface{ Save() }
func Each(visit func(first int), rest ...string)
const Limit = 3

type Size struct{ W, H int "unit" }
`

func recordOf(t *testing.T, source string) record {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{IgnoreFuncBodies: true}).Check("m/p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return describe("m", []*types.Package{pkg}).record
}

func TestVerdicts(t *testing.T) {
	recorded := parse(recordOf(t, sample).String())
	for _, test := range []struct{ name, old, new, line, verdict string }{
		{"renamed parameter", "first int", "n int", "", ""},
		{"new private name", "const Limit", "const x = 1; const Limit", "", ""},
		{"new field", "Count int", "Count, More int", "added    p.Read.More promoted field int", "only added"},
		{"lost method of an alias", "Index()", "index()", "removed  p.Entity.Index method() uint32", "BREAKS"},
		{"changed promoted method", "(T, bool)", "T", "was  method(p.Entity) (T, bool)", "BREAKS"},
		{"pointer receiver", "(id) Index", "(*id) Index", "now  pointer method() uint32", "BREAKS"},
		{"wider interface", "Save()", "Save(); Load()", "changed  p.Saver", "BREAKS"},
		{"lost comparability", "Count int", "Count int; list []T", "changed  p.Read", "BREAKS"},
		{"lost variadic", "...string", "[]string", "was  func(func(int), ...string)", "BREAKS"},
		{"swapped fields", "W, H", "H, W", "changed  p.Size{}", "BREAKS"},
		{"longer literal", "W, H", "W, H, D", "now  W, H, D", "BREAKS"},
		{"lost literal", "W, H", "W, H, d", "removed  p.Size{}", "BREAKS"},
		{"other tag", `"unit"`, `"metre"`, "changed  p.Size.W", "BREAKS"},
		{"other constant", "= 3", "= 4", "changed  p.Limit", "BREAKS"},
	} {
		t.Run(test.name, func(t *testing.T) {
			current := recordOf(t, strings.Replace(sample, test.old, test.new, 1))
			if err := checkRelease(recorded, current); (err != nil) != (test.verdict == "BREAKS") {
				t.Errorf("checkRelease returned %v", err)
			}
			err := compare(recorded, current)
			if (err == nil) != (test.verdict == "") {
				t.Fatalf("compare returned %v", err)
			}
			if err != nil && (!strings.Contains(err.Error(), test.line) || !strings.Contains(err.Error(), test.verdict)) {
				t.Errorf("want %q and %q in:\n%v", test.line, test.verdict, err)
			}
		})
	}
}

func TestAnExtensibleStructGrowsOnlyAtItsEnd(t *testing.T) {
	order := extensible[0] + literal
	for now, allowed := range map[string]bool{"A, B": true, "A, B, C": true, "A, C, B": false, "A, Bc": false, "A": false} {
		if err := checkRelease(record{order: "A, B"}, record{order: now}); (err == nil) != allowed {
			t.Errorf("with the fields %s, checkRelease returned %v", now, err)
		}
	}
}

func TestTheLibraryKeepsTheAPIOfTheRelease(t *testing.T) {
	_, api := load(t)
	if err := checkRelease(parse(releasedText), api.record); err != nil {
		t.Error(err)
	}
	delete(api.record, "ecs.World.Spawn")
	if checkRelease(parse(releasedText), api.record) == nil {
		t.Error("the release's record does not miss World.Spawn")
	}
}
