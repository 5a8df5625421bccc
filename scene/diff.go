package scene

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/compare"
	"github.com/weft/weft/scene/internal/format"
)

// State is what can be compared: a world between updates, one of its snapshots, or what has been stored of one.
// The entities of a scene have the handles that they would get in a new world.
type State interface {
	*ecs.World | ecs.Snapshot | *Checkpoint | *Scene
}

// A Difference is one thing in which two states differ.
type Difference struct {
	// Entity has what differs, or is the source of the link that does. It is zero for
	// resources, events and the like. Name is its [ecs.Name], if it has one.
	Entity ecs.Entity
	Name   string
	// Type names the component, relation, resource, event or job. It is "(world)" for
	// the clock, the systems, the ids to come and the order of rows, and empty if only one side has the entity.
	Type string
	// Field leads to the value, as in "Items[2].Count". It is empty for the whole value and
	// "(enabled)" for the enabled bit. That of a link begins with the target, as in "[7:1].Weight".
	Field string
	// A and B are the two values, or nil where a side has none. A value is a bool, an int64, a uint64,
	// a float32, a float64, a string, a []byte, an [ecs.Entity] or a blob.Hash; or a []any or
	// map[string]any of those. For an entity that only one side has it is a []string of its types.
	// In the order of links it is a [2]ecs.Entity, and where chunks end, an int.
	A, B any
}

// String returns a line such as `entity 41:3 "wolf": game.Energy.Left: 7 != 9`.
func (d Difference) String() string {
	var b strings.Builder
	if d.Entity != 0 {
		fmt.Fprintf(&b, "entity %v", d.Entity)
		if d.Name != "" {
			fmt.Fprintf(&b, " %q", d.Name)
		}
		b.WriteString(": ")
	}
	place := d.Type + d.Field
	if d.Field != "" && d.Field[0] != '[' {
		place = d.Type + "." + d.Field
	}
	if place != "" {
		b.WriteString(place + ": ")
	}
	return b.String() + spell(d.A) + " != " + spell(d.B)
}

func spell(v any) string {
	var parts []string
	switch v := v.(type) {
	case nil:
		return "absent"
	case string:
		return strconv.Quote(v)
	case []string:
		return "{" + strings.Join(v, ", ") + "}"
	case []any:
		for _, element := range v {
			parts = append(parts, spell(element))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, name+": "+spell(v[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return fmt.Sprint(v)
}

// Diff compares two states. It yields what differs: first in the clock and the systems, then in the
// entities in ascending order, in the links, in resources, events and the state of jobs, and
// last in the order of rows. Floats differ by their bits, but all NaNs are equal.
//
// types gives the names of a world's or a snapshot's types, and may be nil: one that it lacks goes by
// its Go name, and what cannot be stored is compared by a digest. Against a file, give the types that it was
// saved with. The resources compared are those that a checkpoint would have or ask for. A plain one that a world
// has never used is zero, a snapshot has none of those, and an [ecs.Saver] counts only if both sides have it.
//
// A world or a snapshot is first put in stored form, whole, however few differences are then taken.
func Diff[A, B State](a A, b B, types Types) (iter.Seq[Difference], error) {
	left, err := viewOf(a, types)
	if err != nil {
		return nil, err
	}
	right, err := viewOf(b, types)
	if err != nil {
		return nil, err
	}
	return func(yield func(Difference) bool) {
		if diffFacts(left.facts(), right.facts(), yield) {
			compare.Sides(left.side(), right.side(), func(d compare.Difference) bool { return yield(Difference(d)) })
		}
	}, nil
}

// Hashes returns a digest for each type that [Diff] compares, by name, and for "(world)" and "(order)".
// Peers whose [ecs.World.Hash] differs can exchange these to find out in what. They are alike on every platform.
func Hashes[S State](state S, types Types) (map[string]uint64, error) {
	v, err := viewOf(state, types)
	if err != nil {
		return nil, err
	}
	hashes, digest := v.side().Hashes(), xxh3.New()
	for _, f := range v.facts() {
		fmt.Fprintln(digest, f.name, f.value)
	}
	hashes[compare.World] = digest.Sum64()
	return hashes, nil
}

// view is a state in stored form. A scene has no record.
type view struct {
	file   *format.File
	record *content.Record
	// hasResources is set if it includes the plain resources, which a scene or a snapshot does not.
	hasResources bool
}

func viewOf(state any, types Types) (*view, error) {
	switch s := state.(type) {
	case *Scene:
		return &view{file: withoutSidecars(s.file)}, nil
	case *Checkpoint:
		return &view{withoutSidecars(s.file), s.record, true}, nil
	}
	const op = "comparing a world"
	r, err := newImager(types, codec.Exact|codec.Digests)
	if err != nil {
		return nil, failure("", err)
	}
	snapshot, isSnapshot := state.(ecs.Snapshot)
	if isSnapshot {
		err = content.InspectSnapshot(snapshot, op, r.record)
	} else {
		err = content.Of(state.(*ecs.World)).Inspect(op, r.record)
	}
	if err != nil {
		return nil, failure("", err)
	}
	return &view{new(r.file), r.world, !isSnapshot}, nil
}

func (v *view) side() *compare.Side {
	var ends [][]int
	for i := 0; v.record != nil && i < len(v.record.Tables); i++ {
		var table []int
		rows := 0
		for _, c := range v.record.Tables[i].Chunks {
			rows += int(c.Rows)
			table = append(table, rows)
		}
		ends = append(ends, table)
	}
	return compare.NewSide(v.file, ends, v.hasResources)
}

// fact is a part of a record that two runs in step agree on, which stamps and versions are
// not. In a list only the first difference is reported, and the last element stands for all
// positions beyond it.
type fact struct {
	name  string
	value any
}

func (v *view) facts() []fact {
	r := v.record
	if r == nil {
		return nil
	}
	next := ecs.Entity(r.Ledger.Slots)<<32 | ecs.Entity(r.Ledger.Skipped+1)
	free := []any{}
	for _, e := range slices.Backward(r.Ledger.Free) {
		free = append(free, e)
	}
	facts := []fact{{"Tick", r.Clock.Tick}, {"Elapsed", int64(r.Clock.Elapsed)}, {"Seed", r.Seed}, {"NextEntities", append(free, next)}}
	var units []any
	for _, u := range r.Units {
		units = append(units, u.Kind+" "+u.Path)
	}
	facts = append(facts, fact{"Schedule", append(units, nil)})
	for _, u := range r.Units {
		name := fmt.Sprintf("[%v]", u.Setup)
		facts = append(facts, fact{name + ".Enabled", !u.Disabled}, fact{name + ".Manual", u.Manual},
			fact{name + ".Step", int64(u.Step)}, fact{name + ".MaxSteps", int64(u.MaxSteps)})
		if u.Step > 0 {
			facts = append(facts, fact{name + ".Steps", u.Clock.Tick}, fact{name + ".Remainder", int64(u.Remainder)})
		}
	}
	return facts
}

// diffFacts compares the facts that both sides have, and reports whether it came to the end.
func diffFacts(a, b []fact, yield func(Difference) bool) bool {
	others := map[string][]any{}
	for _, f := range b {
		others[f.name] = append(others[f.name], f.value)
	}
	for _, f := range a {
		if len(others[f.name]) == 0 {
			continue
		}
		d := Difference{Type: compare.World, Field: f.name, A: f.value, B: others[f.name][0]}
		others[f.name] = others[f.name][1:]
		if left, isList := d.A.([]any); isList {
			right, i := d.B.([]any), 0
			for i < min(len(left), len(right))-1 && left[i] == right[i] {
				i++
			}
			d.Field, d.A, d.B = fmt.Sprintf("%s[%d]", d.Field, i), left[i], right[i]
		}
		if d.A != d.B && !yield(d) {
			return false
		}
	}
	return true
}
