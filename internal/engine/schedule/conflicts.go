package schedule

import (
	"math/bits"
	"slices"

	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// conflicts is a bit matrix of which jobs of a stage must not run at the same time: row i has
// the earlier jobs that job i waits for. Two jobs conflict if they touch the same column of
// the same table and one of them writes it. A new table can only add conflicts, so an update
// looks only at the new tables.
type conflicts struct {
	listing, relisted uint64 // the store's, at the last update
	ready             bool

	words   int      // in a row
	fixed   []uint64 // the conflicts that no table causes
	matrix  []uint64
	was     []uint64  // scratch
	touches [][]touch // scratch, by table
	users   []uint64  // scratch: for each column, a row of readers and one of writers
}

// touch is one job's access to one column of a table.
type touch struct {
	job, column int32
	writes      bool
}

// touchesData reports whether a term reads or writes something that another job could write.
func touchesData(t *query.Term) bool { return t.Role >= query.Read || t.Cuts() }

// update refreshes the jobs' queries and, if wanted, the matrix. It reports whether that has changed.
func (c *conflicts) update(s *store.Store, jobs []*Job, wanted bool) bool {
	if c.ready && c.listing == s.Listing {
		return false
	}
	for _, job := range jobs {
		for _, q := range job.Owner.Queries {
			q.Refresh()
		}
	}
	first, seen := !c.ready, c.listing
	shrunk := c.relisted != s.Relisted
	c.ready = true
	c.listing = s.Listing
	c.relisted = s.Relisted
	if !wanted {
		return false
	}
	c.was = append(c.was[:0], c.matrix...)
	if first {
		c.findFixed(jobs)
	}
	if first || shrunk {
		c.matrix = append(c.matrix[:0], c.fixed...)
		seen = 0
	}
	c.addTables(s, jobs, seen)
	return !slices.Equal(c.was, c.matrix)
}

// findFixed treats each resource and channel, and each range of plain memory, as a table of one column.
func (c *conflicts) findFixed(jobs []*Job) {
	c.words = (len(jobs) + 63) / 64
	c.matrix = make([]uint64, len(jobs)*c.words)
	claims := map[any][]touch{}
	for i, job := range jobs {
		for _, claim := range job.Claims {
			claims[claim.Key] = append(claims[claim.Key], touch{job: int32(i), writes: claim.Writes})
		}
	}
	for _, touches := range claims {
		c.addTable(1, touches)
	}
	for touches := range sharedMemory(jobs) {
		c.addTable(1, touches)
	}
	c.fixed = slices.Clone(c.matrix)
}

// addTables adds the conflicts on the tables whose serial is above seen.
func (c *conflicts) addTables(s *store.Store, jobs []*Job, seen uint64) {
	first := len(s.Tables)
	for first > 0 && s.Tables[first-1].Serial > seen {
		first--
	}
	tables := s.Tables[first:]
	c.touches = append(c.touches, make([][]touch, max(len(tables)-len(c.touches), 0))...)
	for i, job := range jobs {
		for _, q := range job.Owner.Queries {
			for k := len(q.Matches) - 1; k >= 0 && q.Matches[k].Serial > seen; k-- {
				m := &q.Matches[k]
				c.touches[m.Table.Index-first] = appendTouches(c.touches[m.Table.Index-first], i, m)
			}
		}
	}
	for i, t := range tables {
		if !t.Retired() {
			c.addTable(len(t.Cols), c.touches[i])
		}
		c.touches[i] = c.touches[i][:0]
	}
	if len(c.touches) > 64 {
		c.touches = slices.Clone(c.touches[:64])
	}
}

func appendTouches(touches []touch, job int, m *query.Match) []touch {
	for slot, f := range m.Query.Fields {
		if col := m.Cols[slot]; col != nil && touchesData(&f.Term) {
			touches = append(touches, touch{int32(job), int32(col.Index), f.Role == query.Write})
		}
	}
	return touches
}

// addTable takes the touches in the order of the jobs, so each meets only earlier ones.
func (c *conflicts) addTable(columns int, touches []touch) {
	if len(touches) < 2 {
		return
	}
	c.users = mem.Lengthen(c.users[:0], 2*columns*c.words)
	for _, t := range touches {
		row, users := c.matrix[int(t.job)*c.words:][:c.words], c.users[2*int(t.column)*c.words:]
		readers, writers := users[:c.words], users[c.words:]
		for i := range row {
			row[i] |= writers[i]
			if t.writes {
				row[i] |= readers[i]
			}
		}
		own := uint64(1) << (t.job % 64)
		row[t.job/64] &^= own
		if t.writes {
			writers[t.job/64] |= own
		} else {
			readers[t.job/64] |= own
		}
	}
}

// before returns the earlier jobs that job i conflicts with.
func (c *conflicts) before(i int) (earlier []int) {
	for w, word := range c.matrix[i*c.words:][:c.words] {
		for ; word != 0; word &= word - 1 {
			earlier = append(earlier, 64*w+bits.TrailingZeros64(word))
		}
	}
	return earlier
}

// nearest returns the transitive reduction: for each job, the earlier ones that it does not
// already wait for through another. A thousand jobs that all conflict then have a thousand
// edges, and not half a million.
func (c *conflicts) nearest() [][]int {
	after, ancestors := make([][]int, len(c.matrix)/c.words), make([]uint64, len(c.matrix))
	for i := range after {
		row, known := c.matrix[i*c.words:][:c.words], ancestors[i*c.words:][:c.words]
		for w := i / 64; w >= 0; w-- {
			for row[w]&^known[w] != 0 {
				k := 64*w + bits.Len64(row[w]&^known[w]) - 1
				after[i] = append(after[i], k)
				known[w] |= 1 << (k % 64)
				for x, word := range ancestors[k*c.words:][:w+1] {
					known[x] |= word
				}
			}
		}
	}
	return after
}
