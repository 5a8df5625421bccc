package store

// Graft is Absorb for a caller that chooses the handles: translate returns one
// that has been issued here, and not yet placed, for each entity of other, and
// may return any handle for what else those refer to. It uses up the other store.
func (s *Store) Graft(other *Store, translate func(Entity) Entity, arrived func(Run)) {
	for _, from := range other.Tables {
		if from.Len == 0 {
			other.clearTable(from)
			continue
		}
		to := s.Counterpart(from, translate)
		for chunk, c := range from.Chunks {
			entities := c.Entities()
			for i, e := range entities {
				entities[i] = translate(e)
			}
			c.ID = s.newChunkID()
			s.Entities.PlaceMany(entities, c.location(0))
			run := Run{to, s.adopt(to, c), 0, len(entities)}
			s.takeBlocks(run, from, chunk, translate)
			arrived(run)
		}
	}
	s.Types.entity.absorb(other.Types.entity)
	for _, typ := range other.Types.All() {
		if typ.key != 0 {
			mine := s.Types.Of(typ.Value.Type)
			if mine.absorb(typ); typ.Ticks != nil {
				mine.Ticks.absorb(typ.Ticks)
			}
		}
	}
}
