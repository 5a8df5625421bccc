package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/internal/engine/entity"
)

// A checkpoint keeps of a store all that decides where the next row goes and what
// counts as changed: the records below, and the values. Chunk ids, addresses and
// the graph of transitions decide nothing, and are made anew.
//
// These types are stored by their fields' names, which therefore cannot change.

// Ledger is what a store holds besides its tables.
type Ledger struct {
	Version Version
	// Kept is the number of tables that the last sweep left listed.
	Kept int
	// Slots counts the entity indices ever used, and Retired those whose generations are used up.
	Slots, Retired int
	// Skipped is the generation before the first of a new slot.
	Skipped uint32
	// Free has the handles to issue next, last first.
	Free []Entity
}

// TableRecord is the layout and the stamps of a table.
type TableRecord struct {
	Idle    bool
	Chunks  []ChunkRecord
	Columns []ColumnRecord
}

// ChunkRecord is the header of a chunk.
type ChunkRecord struct {
	Rows, Capacity uint16
	Order, Arrived Version
}

// ColumnRecord is the stamps of a column.
type ColumnRecord struct {
	// Written has a stamp for each chunk, and so has Switched if the type is enableable.
	Written, Switched []Version
	// Changed and Added have one for each row, if it is tracked.
	Changed, Added []Version
}

// NewLedger returns a ledger with nothing but the state of the entity table.
func NewLedger(ids entity.Spare) Ledger {
	return Ledger{Slots: ids.Slots, Retired: ids.Retired, Skipped: ids.Skipped, Free: ids.Free}
}

// Ledger returns the store's, which is good until that changes.
func (s *Store) Ledger() Ledger {
	l := NewLedger(s.Entities.View())
	l.Version, l.Kept = s.global, s.kept
	return l
}

// Occupied returns the chunks that count: all but a vacant one.
func (t *Table) Occupied() []Chunk {
	if t.vacant {
		return nil
	}
	return t.Chunks
}

// Record returns the record of a table, but for its columns.
func (t *Table) Record() TableRecord {
	r := TableRecord{Idle: t.idle}
	for _, c := range t.Occupied() {
		r.Chunks = append(r.Chunks, ChunkRecord{uint16(c.Len), uint16(c.Cap), c.order, c.arrived})
	}
	return r
}

// Record returns the record of one of a table's columns.
func (c *Column) Record(t *Table) (r ColumnRecord) {
	for i, chunk := range t.Occupied() {
		r.Written = append(r.Written, c.Blocks[i].Version())
		if c.Has(Enableable) {
			r.Switched = append(r.Switched, c.Switched(i))
		}
		if c.Ticks == nil {
			continue
		}
		for _, ticks := range c.RowTicks(i, int(chunk.Len)) {
			r.Changed = append(r.Changed, ticks.changed)
			r.Added = append(r.Added, ticks.added)
		}
	}
	return r
}

// maxVersion leaves the clock room to run on.
const maxVersion = 1 << 62

// Check returns an error unless a store could have the ledger, and the living entities
// that some lists give as little-endian numbers.
func (l *Ledger) Check(lists [][]byte) error {
	living := 0
	for _, handles := range lists {
		living += len(handles) / 8
	}
	if l.Version > maxVersion || l.Kept < 0 || l.Kept > 1<<28 || !entity.Issuable(Entity(l.Skipped)+1) ||
		l.Retired < 0 || l.Slots < l.Retired || l.Slots-l.Retired != living+len(l.Free) {
		return errors.New("its counts of entities and versions do not add up")
	}
	// Each takes half a billion spawns, and no bytes.
	if l.Retired > 1<<20 {
		return fmt.Errorf("it claims %d entity indices that are used up", l.Retired)
	}
	used := make([]uint64, l.Slots/64+1)
	claim := func(e Entity) bool {
		i := uint(e.Index())
		if i >= uint(l.Slots) || !entity.Issuable(e) || used[i/64]>>(i%64)&1 != 0 {
			return false
		}
		used[i/64] |= 1 << (i % 64)
		return true
	}
	const refused = "entity %v is repeated or out of range"
	for _, handles := range lists {
		for ; len(handles) >= 8; handles = handles[8:] {
			if e := Entity(binary.LittleEndian.Uint64(handles)); !claim(e) {
				return fmt.Errorf(refused, e)
			}
		}
	}
	for _, e := range l.Free {
		if !claim(e) {
			return fmt.Errorf(refused, e)
		}
	}
	return nil
}

// Check returns an error unless a table with so many rows could have the record, when the global version is given.
func (r *TableRecord) Check(rows int, global Version) error {
	future := func(v Version) bool { return v > global+1 }
	left := rows
	for i, c := range r.Chunks {
		last := i == len(r.Chunks)-1
		if !slices.Contains(capacities[:], int32(c.Capacity)) || c.Rows > c.Capacity || c.Rows <= Rows/2 && !last || c.Rows == 0 && i > 0 {
			return fmt.Errorf("chunk %d of %d has %d rows of %d", i, len(r.Chunks), c.Rows, c.Capacity)
		}
		if future(c.Order) || future(c.Arrived) {
			return fmt.Errorf("chunk %d is stamped in the future", i)
		}
		left -= int(c.Rows)
	}
	if left != 0 {
		return fmt.Errorf("its chunks have %d of its %d rows", rows-left, rows)
	}
	for i, c := range r.Columns {
		fits := len(c.Written) == len(r.Chunks) && (len(c.Switched) == 0 || len(c.Switched) == len(r.Chunks)) &&
			len(c.Changed) == len(c.Added) && (len(c.Changed) == 0 || len(c.Changed) == rows)
		for _, stamps := range [][]Version{c.Written, c.Switched, c.Changed, c.Added} {
			fits = fits && !slices.ContainsFunc(stamps, future)
		}
		if !fits {
			return fmt.Errorf("the stamps of column %d do not fit", i)
		}
	}
	return nil
}

// DraftTable lists a table in a draft, whether or not it gets rows, and obtains the memory for those.
func (s *Store) DraftTable(t *Table, rows int, idle bool) {
	if t.Serial == 0 {
		s.list(t)
		t.idle = idle
	}
	if rows >= reserveFrom {
		s.reserve(t, rows)
	}
}

// DraftChunk appends a chunk to a table of a draft. The caller writes its entities, cells and stamps.
func (s *Store) DraftChunk(t *Table, r ChunkRecord) Run {
	c := Chunk{ID: s.newChunkID(), Len: int32(r.Rows), Cap: int32(r.Capacity), class: class(int(r.Capacity))}
	c.order, c.arrived = r.Order, r.Arrived
	c.entities = s.Types.entity.newBlock(&c, nil)
	run := Run{t, s.attach(t, c), 0, int(r.Rows)}
	for i := range t.Cols {
		t.Cols[i].pushNew(&c)
		t.Cols[i].create(run.Chunk, 0, run.N, 0)
	}
	return run
}

// Restamp gives a drafted chunk the stamps that a record has for one of its chunks, which
// begins at the given row. A type that has become tracked takes the chunk's stamp for each row.
func (c *Column) Restamp(run Run, r *ColumnRecord, chunk, first int) {
	c.Blocks[run.Chunk].Stamp(r.Written[chunk])
	if c.Has(Enableable) && len(r.Switched) > 0 {
		c.StampSwitch(run.Chunk, r.Switched[chunk])
	}
	if c.Ticks == nil {
		return
	}
	c.Ticks.create(run.Chunk, 0, run.N, r.Written[chunk])
	ticks := c.RowTicks(run.Chunk, run.N)
	for i := 0; i < len(ticks) && len(r.Changed) > 0; i++ {
		ticks[i] = RowTicks{r.Changed[first+i], r.Added[first+i]}
	}
}

// Resume replaces all that the store holds with a draft, which it uses up. Handles and
// stamps stay as they are there. The clock runs on, and every chunk is stamped as restored.
func (s *Store) Resume(draft *Store, l Ledger) {
	s.Reset()
	s.eras++
	s.era = s.eras
	s.catchUp(l.Version)
	s.Entities.Restore(entity.Spare{Slots: l.Slots, Retired: l.Retired, Skipped: l.Skipped, Free: l.Free})
	for _, from := range draft.Tables {
		to := s.tableLike(from)
		s.list(to)
		for chunk := range from.Chunks {
			s.takeChunk(to, from, chunk, draft.Types.entity)
			c := &to.Chunks[chunk]
			c.orderStamps = from.Chunks[chunk].orderStamps
			to.stampRestored(c, s.Now())
			if c.Len == 0 && chunk > 0 {
				s.markUntidy(to, chunk)
			}
		}
		s.touch(to)
		s.noteIfEmpty(to)
		to.idle = from.idle && to.Len == 0
	}
	s.takePools(draft)
	s.kept = l.Kept
	s.Settle() // a migration may have made one table of two
}
