package main

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

var fixed = suite{
	"sort": func(b *bench) {
		b.report(timing{target: faster(2)}, 10, "bubble", 40)
		b.report(timing{name: "small", target: atMost(1.5)}, 20, "bubble", 10)
		b.report(timing{name: "huge", target: peer("ahead of qsort")}, 2e6, "bubble", 1e9)
		b.report(timing{name: "late", target: within(time.Microsecond)}, 1001, "bubble", 1e9)
		b.report(timing{name: "plain"}, 5, "", 0)
		b.figure("memory", 12, "bytes", upTo(20))
	},
	"wrong": func(b *bench) {
		b.report(timing{target: faster(2)}, 1, "bubble", 40)
		b.check(false, "sum is %d", 3)
	},
}

func output(t *testing.T, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := fixed.run(args, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestJSONHoldsTimingsWithTargets(t *testing.T) {
	var got []string
	for line := range strings.Lines(output(t, "sort", "--json")) {
		var r result
		if err := json.Unmarshal([]byte(line), &r); err != nil || r.NS == 0 || r.BaselineNS == 0 || r.Baseline != "bubble" {
			t.Errorf("bad line %s (%v)", line, err)
		}
		got = append(got, r.Case+": "+r.verdict())
	}
	want := []string{
		"sort: at least 2x faster: met",
		"sort/small: at most 1.5x the baseline: MISSED",
		"sort/huge: ahead of qsort",
		"sort/late: at most 1µs: MISSED",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if n := strings.Count(output(t, "--json", "--all", "sort"), "\n"); n != 6 {
		t.Errorf("--all gave %d lines, want 6", n)
	}
}

func TestTable(t *testing.T) {
	got := output(t, "sort")
	for _, want := range []string{"0.25 (4.00x faster)", "2 ms", "12 bytes", "at most 20: met", "sort/plain"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestUnknownCaseListsTheNames(t *testing.T) {
	err := fixed.run([]string{"srot"}, io.Discard, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "sort, wrong") {
		t.Errorf("got %v", err)
	}
}

func TestWrongResultIsAnErrorAndHasNoTime(t *testing.T) {
	var out strings.Builder
	err := fixed.run([]string{"--json", "wrong", "sort"}, &out, io.Discard)
	if err == nil || err.Error() != "wrong: sum is 3" {
		t.Errorf("got %v", err)
	}
	if strings.Contains(out.String(), "wrong") || !strings.Contains(out.String(), "sort") {
		t.Errorf("printed %s", &out)
	}
}

func TestCompareResetsBeforeEachRun(t *testing.T) {
	b := &bench{name: "case", budget: time.Millisecond}
	fresh := false
	consume := timing{
		name:  "variant",
		reset: func() { fresh = true },
		run: func() {
			b.check(fresh, "run without a reset")
			fresh = false
		},
	}
	err := b.run(func(b *bench) {
		b.compare(timing{name: "nothing", run: func() {}}, consume)
		b.measure(consume)
	})
	if err != nil || len(b.results) != 2 || b.results[0].Baseline != "nothing" || b.results[1].Case != "case/variant" {
		t.Errorf("got %+v, %v", b.results, err)
	}
}
