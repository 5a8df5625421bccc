package store_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/internal/engine/store"
)

// cell is what the model knows of one component.
type cell struct {
	has, off       bool
	value          uint64
	written, added store.Version
}

// row has a cell for each of the model's types, of which Team is the last.
type row [5]cell

const team = len(row{}) - 1

// A model makes random changes to a store, and keeps a plain map of what that should hold.
type model struct {
	*store.Store
	*rand.Rand
	types [len(row{})]*store.Type
	rows  map[Entity]row
}

func newModel(seed uint64) *model {
	s := newStore()
	s.Index(typeOf[Plain](s))
	types := [...]*store.Type{typeOf[Plain](s), typeOf[Pointed](s), typeOf[Flag](s), typeOf[Score](s), typeOf[Team](s)}
	return &model{s, rand.New(rand.NewPCG(seed, 0)), types, map[Entity]row{}}
}

// neighbour returns a table that differs from t in type i.
func (m *model) neighbour(t *store.Table, i int, teams uint64) *store.Table {
	if i == team && (t.Column(m.types[i]) == nil || m.IntN(2) == 0) {
		return teamTable(m.Store, t, m.Uint64N(teams))
	}
	return m.Toggle(t, m.types[i])
}

// arrived brings the model up to date with an entity's table, and writes the cells that it has gained.
func (m *model) arrived(e Entity) {
	at, r := m.Find(e), m.rows[e]
	for i, t := range m.types {
		switch {
		case at.Table.Column(t) == nil:
			r[i] = cell{}
		case i == team && (!r[i].has || r[i].value != *valueAt(at, t)):
			r[i] = cell{has: true, value: *valueAt(at, t), written: m.Now()}
		case !r[i].has:
			r[i] = cell{has: true, value: m.Uint64(), written: m.Now(), added: m.Now()}
			*valueAt(at, t) = r[i].value
		}
	}
	m.rows[e] = r
}

// some returns a range of the entities, thinned out or not.
func (m *model) some() (entities []Entity) {
	all := inOrder(m.Store)
	from := m.IntN(len(all) + 1)
	n, keep := 1<<m.IntN(11), 1+m.IntN(3)
	for _, e := range all[from:min(from+n, len(all))] {
		if m.IntN(keep) == 0 {
			entities = append(entities, e)
		}
	}
	return entities
}

func (m *model) step() {
	m.Take()
	i, teams := m.IntN(len(m.types)), uint64(1)<<m.IntN(10)
	switch op := m.IntN(20); {
	case op < 3:
		m.spawn(teams)
	case op < 7:
		m.moveOneByOne(i, teams, op == 3)
	case op < 11:
		m.moveTogether(i, teams, op < 9)
	case op < 14:
		m.write(i % team)
	case op < 15:
		for range 1 << m.IntN(10) {
			e, _ := m.CreateOne(teamTable(m.Store, m.Root, m.Uint64N(2000)))
			m.arrived(e)
		}
	default:
		m.Age()
	}
	m.Settle()
}

func (m *model) spawn(teams uint64) {
	t := m.Root
	for range m.IntN(4) {
		t = m.neighbour(t, m.IntN(len(m.types)), teams)
	}
	for _, e := range create(m.Store, t, 1+m.IntN(1<<m.IntN(11))) {
		m.arrived(e)
	}
}

func (m *model) moveOneByOne(i int, teams uint64, drop bool) {
	for _, e := range m.some() {
		at := m.Find(e)
		if drop {
			m.Drop(e, at)
			delete(m.rows, e)
		} else if to := m.neighbour(at.Table, i, teams); to != at.Table && i == team && m.rows[e][i].has {
			m.Move(e, at, to, nil)
			m.arrived(e)
			m.stamp(e, i) // as whoever sets a shared value does
		} else if to != at.Table {
			m.Move(e, at, to, to.Column(m.types[i]))
			m.arrived(e)
		}
		m.Settle()
	}
}

func (m *model) stamp(e Entity, i int) {
	if at := m.Find(e); m.rows[e][i].has {
		at.Table.Column(m.types[i]).Stamp(at.Chunk, at.Row, 1, m.Now())
	}
}

func (m *model) moveTogether(i int, teams uint64, drop bool) {
	entities, b := m.some(), m.NewBatch()
	b.Select(entities)
	for k := 0; k < len(b.Groups) && !drop; k++ {
		b.Groups[k].To = m.neighbour(b.Groups[k].Table, i, teams)
	}
	b.Apply()
	for _, e := range entities {
		if drop {
			delete(m.rows, e)
		} else {
			m.arrived(e)
		}
	}
}

func (m *model) write(i int) {
	for _, e := range m.some() {
		at, r := m.Find(e), m.rows[e]
		if !r[i].has {
			continue
		}
		r[i].value, r[i].written = m.Uint64(), m.Now()
		*valueAt(at, m.types[i]) = r[i].value
		m.stamp(e, i)
		if col := at.Table.Column(m.types[i]); col.Has(store.Enableable) {
			r[i].off = !r[i].off
			col.SwitchRow(at.Chunk, at.Row, !r[i].off, m.Now())
		}
		m.rows[e] = r
	}
}

// verify compares the store with the model. No stamp may be older than a write to one of its rows.
func (m *model) verify() error {
	if m.Entities.Len() != len(m.rows) {
		return fmt.Errorf("%d entities, want %d", m.Entities.Len(), len(m.rows))
	}
	for e, r := range m.rows {
		at := m.Find(e)
		for i, want := range r {
			var got cell
			if col := at.Table.Column(m.types[i]); col != nil {
				got = cell{true, !col.Enabled(at.Chunk, at.Row), *valueAt(at, col.Type), min(col.Blocks[at.Chunk].Version(), want.written), want.added}
				if col.Ticks != nil {
					ticks := col.RowTicks(at.Chunk, at.Row+1)[at.Row]
					got.written, got.added = min(ticks.Changed(), col.Blocks[at.Chunk].Version()), ticks.Added()
				}
			}
			if got != want {
				return fmt.Errorf("the %s of %v is %+v, want %+v", m.types[i].Name, e, got, want)
			}
		}
	}
	return m.Check()
}

func (m *model) run(t *testing.T, steps int) {
	t.Helper()
	for range steps {
		m.step()
	}
	if err := m.verify(); err != nil {
		t.Fatal(err)
	}
}

func (m *model) restore(snap *store.Snapshot, rows map[Entity]row) {
	m.Restore(snap)
	m.rows = maps.Clone(rows)
}

func eachModel(t *testing.T, seeds uint64, test func(t *testing.T, m *model)) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, newModel(seed)) })
	}
}

func TestRandomChangesKeepValuesBitsAndStamps(t *testing.T) {
	eachModel(t, 4, func(t *testing.T, m *model) {
		for range 10 {
			m.run(t, 8)
		}
	})
}
