package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const rewrite = "go -C tools run ./apirecord -write"

// A record maps each exported name, such as "ecs.World.Spawn", to what it is.
type record map[string]string

func (r record) String() string {
	var b strings.Builder
	b.WriteString("# The exported API. Written by: " + rewrite + "\n")
	for _, name := range slices.Sorted(maps.Keys(r)) {
		fmt.Fprintln(&b, name, r[name])
	}
	return b.String()
}

func parse(text string) record {
	r := record{}
	for line := range strings.Lines(text) {
		if name, what, ok := strings.Cut(strings.TrimSpace(line), " "); ok && name != "#" {
			r[name] = what
		}
	}
	return r
}

// compare returns an error that lists the differences, and ends with the verdict.
func compare(recorded, current record) error {
	var added, broken []string
	for _, name := range slices.Sorted(maps.Keys(current)) {
		if _, ok := recorded[name]; !ok {
			added = append(added, fmt.Sprintf("added    %s %s\n", name, current[name]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		if now, ok := current[name]; !ok {
			broken = append(broken, fmt.Sprintf("removed  %s %s\n", name, recorded[name]))
		} else if now != recorded[name] {
			broken = append(broken, fmt.Sprintf("changed  %s\n    was  %s\n    now  %s\n", name, recorded[name], now))
		}
	}
	var verdict string
	switch {
	case len(broken) > 0:
		verdict = "names were removed or changed, which BREAKS programs that use them: put them back"
	case len(added) > 0:
		verdict = "names were only added, which breaks nothing: if they are to stay for good, run " + rewrite
	default:
		return nil
	}
	return fmt.Errorf("the API differs from %s:\n%s%s", recordFile, strings.Join(append(added, broken...), ""), verdict)
}
