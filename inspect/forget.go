package inspect

import (
	"maps"
	"slices"

	"github.com/weft/weft/internal/engine/view"
)

// The tracer's memory follows what the world holds, and not its history: what it
// has of jobs goes with them, and the rest is swept out from time to time.

const (
	sweepEvery = 256 // updates
	// keptOrphans is how many totals of removed systems and observers may gather before they are dropped.
	keptOrphans = 1024
)

// forget drops what the tracer has of jobs that are gone.
func (t *tracer) forget(kept map[*job]bool) {
	gone := func(a actor) bool { return a.job != nil && !kept[a.job] }
	maps.DeleteFunc(t.recorders, func(_ view.Commands, j *job) bool { return !kept[j] })
	for b, writes := range t.log {
		t.log[b] = slices.DeleteFunc(writes, func(w write) bool { return gone(w.by) })
	}
	for j := range kept {
		j.wakers = slices.DeleteFunc(j.wakers, func(w waker) bool { return gone(w.by) })
		// A job's record leads to those that woke it, and so on back through all that ever ran.
		for i := range j.wakes {
			if by := &j.wakes[i].by; gone(*by) {
				*by = actor{name: by.system()}
			}
		}
		clear(j.wakes[len(j.wakes):cap(j.wakes)])
	}
}

func (t *tracer) nextFrame() {
	t.frame++
	if t.frame%sweepEvery == 0 && len(t.log) > 0 {
		t.sweep()
	}
}

// sweep makes new maps, since none ever shrinks.
func (t *tracer) sweep() {
	present := t.present()
	t.log = t.livingLog(present)
	dropOrphans(t.changes, func(k changeKey) bool { return !present[k.system] })
	dropOrphans(t.overwrites, func(o overwrite) bool { return !present[o.first.system] || !present[o.second.system] })
	t.setters, t.touched, t.clashes, t.finder = map[cell]setter{}, nil, nil, view.Finder{}
}

// present returns the names of all who can still do something.
func (t *tracer) present() map[string]bool {
	names := map[string]bool{Outside: true, inspector: true}
	for s := range t.world.Systems {
		names[s.Name()] = true
	}
	for o := range t.world.Observers {
		names[o.String()] = true
	}
	return names
}

// livingLog returns the log without the chunks and the actors that are gone.
func (t *tracer) livingLog(present map[string]bool) map[block][]write {
	chunks := map[uint32]bool{anyChunk: true}
	for table := range t.world.Tables {
		for c := range table.Chunks {
			chunks[c.ID()] = true
		}
	}
	log := map[block][]write{}
	for b, writes := range t.log {
		writes = slices.DeleteFunc(writes, func(w write) bool { return !present[w.by.system()] })
		if chunks[b.chunk] && len(writes) > 0 {
			log[b] = writes
		}
	}
	return log
}

func dropOrphans[K comparable, V any](totals map[K]V, orphan func(K) bool) {
	orphans := 0
	for key := range totals {
		if orphan(key) {
			orphans++
		}
	}
	if orphans > keptOrphans {
		maps.DeleteFunc(totals, func(key K, _ V) bool { return orphan(key) })
	}
}
