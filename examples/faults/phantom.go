package main

import "github.com/weft/weft/ecs"

const fullHealth = 100

// heal makes the phantom write: it marks every chunk as changed, long after everyone is well.
type heal struct {
	ecs.Query
	Health ecs.Write[Health]
}

func (h *heal) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	health := h.Health.Write(c)
	for i := range rows.In(c) {
		health[i].Points = min(health[i].Points+1, fullHealth)
	}
}

// mendedHeal marks a chunk only when a value differs.
type mendedHeal heal

func (h *mendedHeal) UpdateParallel(c ecs.Chunk, rows ecs.Rows) {
	health := h.Health.Read(c)
	for i := range rows.In(c) {
		h.Health.Put(c, i, Health{min(health[i].Points+1, fullHealth)})
	}
}
