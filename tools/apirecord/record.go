package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	rewrite      = "go -C tools run ./apirecord -write"
	breakVerdict = "names were removed or changed, which BREAKS programs that use them: put them back"
)

// A record maps each exported name, such as "ecs.World.Spawn", to what it is.
type record map[string]string

// literal follows the name of a struct that can be written unkeyed, in the entry that has the order of its fields.
const literal = "{}"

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
	var added []string
	for _, name := range slices.Sorted(maps.Keys(current)) {
		if _, ok := recorded[name]; !ok {
			added = append(added, fmt.Sprintf("added    %s %s\n", name, current[name]))
		}
	}
	broken := breaks(recorded, current)
	var verdict string
	switch {
	case len(broken) > 0:
		verdict = breakVerdict
	case len(added) > 0:
		verdict = "names were only added, which breaks nothing: if they are to stay for good, run " + rewrite
	default:
		return nil
	}
	return fmt.Errorf("the API differs from %s:\n%s%s", recordFile, strings.Join(append(added, broken...), ""), verdict)
}

// breaks describes each entry of old that current lacks or has otherwise.
func breaks(old, current record) (broken []string) {
	for _, name := range slices.Sorted(maps.Keys(old)) {
		if now, ok := current[name]; !ok {
			broken = append(broken, fmt.Sprintf("removed  %s %s\n", name, old[name]))
		} else if now != old[name] {
			broken = append(broken, fmt.Sprintf("changed  %s\n    was  %s\n    now  %s\n", name, old[name], now))
		}
	}
	return broken
}
