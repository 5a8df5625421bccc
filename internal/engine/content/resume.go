package content

import (
	"encoding/binary"
	"errors"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/event"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// A Resumption is an image on its way back into a world. All that can fail is done
// while it is filled, and the world is left alone until Resume.
type Resumption struct {
	world  *World
	draft  *World // a scratch world, used only for its store
	record *Record
	pairs  []pairing

	schedule  *schedule.Snapshot
	readers   map[*event.Reader]event.Position
	events    map[reflect.Type]reflect.Value
	resources []resumedResource
}

type resumedResource struct {
	typ reflect.Type
	// Either it is a Saver and has a state, or set gives it its value.
	state any
	set   func(resource any)
}

// Between panics unless the world is between updates.
func (w *World) Between(op string) { w.core().Between(op) }

// NewResumption returns one for a world and a record that has been checked, and how their
// units differ. It takes over an empty world.
func NewResumption(w, empty *World, r *Record) (*Resumption, []Mismatch) {
	pairs, mismatches := pair(w.units(), r.Units)
	return &Resumption{
		world: w, draft: empty, record: r, pairs: pairs,
		schedule: &schedule.Snapshot{
			Clock: r.Clock, Seed: r.Seed, Alpha: r.Alpha,
			Nodes: map[*schedule.Node]schedule.State{}, Jobs: map[*schedule.Job]schedule.SavedJob{},
		},
		readers: map[*event.Reader]event.Position{}, events: map[reflect.Type]reflect.Value{},
	}, mismatches
}

// Type is World.Type for the draft.
func (r *Resumption) Type(rt reflect.Type) Type { return r.draft.Type(rt) }

// Slots returns the bound of the entities' indices.
func (r *Resumption) Slots() int { return r.record.Ledger.Slots }

// Add makes the rows of the record's next table. A chunk component's column has a
// value for each chunk, and stamps has the index in the record of each column.
func (r *Resumption) Add(index int, handles []byte, columns []Column, stamps []int) error {
	table, err := r.draft.tableFor(columns)
	if err != nil {
		return err
	}
	s, record, done := r.draft.store(), &r.record.Tables[index], 0
	s.DraftTable(table, len(handles)/8, record.Idle)
	for chunk, header := range record.Chunks {
		run := s.DraftChunk(table, header)
		entities := run.Entities()
		for i := range entities {
			entities[i] = Entity(binary.LittleEndian.Uint64(handles[8*(done+i):]))
		}
		for i := range columns {
			c := &columns[i]
			col := table.Column(c.Type.t)
			if col.Type.Kind == store.PerChunk {
				c.Values.Read(col.Cell(run.Chunk, 0), 1)
			}
			if err := c.fill(run, done); err != nil {
				return err
			}
			col.Restamp(run, &record.Columns[stamps[i]], chunk, done)
		}
		done += run.N
	}
	if table.Has(store.Lingering) && !table.Has(store.Cleanup) && table.Len > 0 {
		return errors.New("it has destroyed entities that linger for a component which is no longer a cleanup component; embed ecs.Cleanup in it")
	}
	return nil
}

// Link adds a link between two entities, and reports whether it has replaced another.
func (r *Resumption) Link(t Type, source, target Entity, value Source) (replaced bool) {
	links := r.draft.core().Links(t.t)
	before := links.Len()
	value.Read(links.Relate(source, target), 1)
	return links.Len() == before
}

// Numbered gives the values that a record refers to by number.
type Numbered interface {
	// Filter returns a slice with one value of a shared type.
	Filter(number uint32, t reflect.Type) (reflect.Value, error)
	// State returns what a job's RestoreState takes. sample is what its SaveState returns now.
	State(number uint32, job string, sample any) (any, error)
}

// AddUnits gives the units that have records their state.
func (r *Resumption) AddUnits(values Numbered) error {
	for _, p := range r.pairs {
		if u := p.record; p.node != nil {
			r.schedule.Nodes[p.node] = schedule.State{Disabled: u.Disabled, Started: u.Started, Remainder: u.Remainder, Clock: u.Clock}
		}
		for i, record := range p.jobs {
			if record == nil {
				continue
			}
			if err := r.addJob(p.liveUnit.jobs[i], record, p.Setup, values); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Resumption) addJob(j *schedule.Job, record *Job, unit Setup, values Numbered) (err error) {
	saved := schedule.SavedJob{Progress: query.Progress{Last: record.Last}, Runs: record.Runs}
	if saver, ok := j.Owner.Holder.(schedule.Saver); ok {
		saved.State, err = values.State(record.State, j.Name+" of "+unit.String(), saver.SaveState())
		if err != nil {
			return err
		}
	}
	for i, f := range j.Owner.Save().Filters {
		f.Settings = make([]query.Only, len(record.Filters[i].Settings))
		for k, number := range record.Filters[i].Settings {
			t := f.Types[k%len(f.Types)]
			if targets := record.Filters[i].Targets; t == nil && len(targets) > 0 {
				f.Settings[k].Target = targets[k]
			}
			if t == nil || number == 0 {
				continue
			}
			value, err := values.Filter(number, t.Value.Type)
			if err != nil {
				return err
			}
			f.Settings[k] = query.OnlyOf(t, value.UnsafePointer())
		}
		saved.Progress.Filters = append(saved.Progress.Filters, f)
	}
	for _, t := range record.Trackers {
		progress := store.Progress{Removed: t.Removed, Marks: t.Marks}
		for _, s := range t.Seen {
			*progress.Seen.Put(s.Entity) = s.Tick
		}
		saved.Progress.Trackers = append(saved.Progress.Trackers, progress)
	}
	for i, join := range linkJoinsOf(j) {
		draft := r.draft.core()
		links := draft.Links(draft.Store.Types.Of(join.Type.Value.Type))
		for _, s := range record.Joins[i].Unseen {
			links.StampAt(s.Source, s.At)
		}
	}
	for i, reader := range readersOf(j) {
		r.readers[reader] = record.Readers[i]
	}
	r.schedule.Jobs[j] = saved
	return nil
}

// AddEvents gives a type of event those that are unread, as a slice.
func (r *Resumption) AddEvents(events reflect.Value) { r.events[events.Type().Elem()] = events }

// AddResource has set called with a pointer to the resource of a type.
func (r *Resumption) AddResource(t reflect.Type, set func(resource any)) {
	r.resources = append(r.resources, resumedResource{typ: t, set: set})
}

// AddState gives a resource that is a Saver the state to restore.
func (r *Resumption) AddState(t reflect.Type, state any) {
	r.resources = append(r.resources, resumedResource{typ: t, state: state})
}

// Resources returns a pointer to each of the world's resources.
func (w *World) Resources() (values []any) {
	for _, r := range w.core().Resources {
		values = append(values, r.Value)
	}
	return values
}

// Starters returns the start hooks of the systems that have started in the record, but not yet in this world.
func (r *Resumption) Starters() (hooks []func()) {
	for _, p := range r.pairs {
		for _, j := range p.liveUnit.jobs {
			if p.node != nil && p.record.Started && !p.node.Started && j.OnStart != nil {
				hooks = append(hooks, j.OnStart)
			}
		}
	}
	return hooks
}

// Resume stops the systems that are stopped in the record, and replaces all that the world
// holds. It uses the resumption up.
func (r *Resumption) Resume() {
	core := r.world.core()
	for _, p := range r.pairs {
		if p.IsSystem() && !p.record.Started {
			p.node.Stop()
		}
		for i, record := range p.jobs {
			if record != nil {
				p.liveUnit.jobs[i].Rolls.Key = record.Key
			}
		}
	}
	s := world.Surroundings{Schedule: r.schedule, Channels: map[*event.Channel]event.Snapshot{}, Resources: map[*world.Resource]any{}}
	for _, resumed := range r.resources {
		resource := core.Resource("LoadCheckpoint", resumed.typ)
		if resumed.set != nil {
			resumed.set(resource.Value)
		} else {
			s.Resources[resource] = resumed.state
		}
	}
	savers := slices.DeleteFunc(slices.Clone(core.Resources), func(resource *world.Resource) bool {
		_, restored := s.Resources[resource]
		return !restored
	})
	for t := range r.events {
		core.Channel(t)
	}
	for _, ch := range core.Channels {
		var first mem.Ptr
		n := 0
		if events, some := r.events[ch.Layout.Type]; some {
			first, n = events.UnsafePointer(), events.Len()
		}
		s.Channels[ch] = ch.Resumed(first, n, r.readers)
	}
	core.Resume(r.draft.core(), r.record.Ledger, s, savers)
}
