package store

// ColumnRun is one column's part of a run.
type ColumnRun struct {
	Run
	Column *Column
}

// referring lists the columns that may hold entities, so that a search of their
// stamps reads no other table. It is brought up to date when it is needed.
type referring struct {
	columns []*Column
	owners  []*Table // by column
	tables  int      // how many of the listed ones it covers
}

func (r *referring) cover(tables []*Table) {
	for _, t := range tables[r.tables:] {
		for i := 0; i < len(t.Cols) && t.Has(Refs); i++ {
			if t.Cols[i].Has(Refs) {
				r.columns = append(r.columns, &t.Cols[i])
				r.owners = append(r.owners, t)
			}
		}
	}
	r.tables = len(tables)
}

// ReferencesWritten returns the blocks that may hold entities and have a stamp of
// since or later. It gives up once it has counted more than limit blocks and written rows.
func (s *Store) ReferencesWritten(since Version, limit int) (written []ColumnRun, ok bool) {
	s.referring.cover(s.Tables)
	for i, col := range s.referring.columns {
		limit -= 1 + len(col.Blocks)
		for chunk := 0; chunk < len(col.Blocks) && limit >= 0; chunk++ {
			if col.Blocks[chunk].Version() >= since {
				t := s.referring.owners[i]
				run := Run{t, chunk, 0, int(t.Chunks[chunk].Len)}
				written = append(written, ColumnRun{run, col})
				limit -= run.N
			}
		}
		if limit < 0 {
			return nil, false
		}
	}
	return written, true
}
