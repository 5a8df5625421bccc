package main

import "github.com/weft/weft/ecs"

// benchSnapshot writes to every hundredth chunk of 1M movers before each
// snapshot and each restore. The baseline allocates nothing.
func benchSnapshot(b *bench) {
	w, q := moverWorld(rows1M)
	defer w.Close()
	type columns struct {
		pos []position
		vel []velocity
		ids []ecs.Entity
	}
	extract := func() columns { return columns{q.Pos.AppendTo(nil), q.Vel.AppendTo(nil), q.AppendEntities(nil)} }
	from, to := extract(), extract()
	fullCopy := timing{name: "full copy", run: func() {
		copy(to.pos, from.pos)
		copy(to.vel, from.vel)
		copy(to.ids, from.ids)
	}}

	var last ecs.Snapshot
	touch := func() { moveEveryHundredthChunk(q) }
	b.compare(fullCopy, timing{name: "take", target: atMost(0.1), reset: touch, run: func() {
		var err error
		last, err = w.Snapshot()
		b.must(err)
	}})
	want := w.Hash()
	touch()
	b.check(w.Hash() != want, "the writes changed nothing")
	b.compare(fullCopy, timing{name: "restore", target: atMost(0.1), reset: touch, run: func() { w.Restore(last) }})
	b.check(w.Hash() == want, "the restored world differs from the snapshot")
}

func moveEveryHundredthChunk(q *movers) {
	i := 0
	for c := range q.Chunks() {
		if i%100 == 0 {
			moveSlices(q.Pos.Write(c), q.Vel.Read(c))
		}
		i++
	}
}
