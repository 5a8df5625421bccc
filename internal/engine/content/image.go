package content

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/event"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/relation"
	"github.com/weft/weft/internal/engine/schedule"
	"github.com/weft/weft/internal/engine/store"
	"github.com/weft/weft/internal/engine/world"
)

// An Image is an Export of all that a replay depends on. It has every table that
// is listed, with rows or without, and the entities that linger.
type Image struct {
	Export
	// Record lacks the columns of its tables, which Rows.Record returns.
	Record Record
	// Values begins with the values that the record refers to by number. The resources and the events follow.
	Values []Value

	unread map[*event.Channel]int // how many events the slowest simulating reader has yet to read
}

// Purpose says what a Value is.
type Purpose uint8

// The purposes.
const (
	Resource Purpose = iota + 1
	Events
	JobState
	Filter
)

// A Value is some values that belong to no entity.
type Value struct {
	Purpose Purpose
	// Type is that of the resource, the event or the shared component. Job words the job that has a state or a filter.
	Type reflect.Type
	Job  string
	// Saver is set if Data has what a SaveState method returned, or nothing if that was nil.
	Saver bool
	// Needed is set if the run cannot go on without it.
	Needed bool
	// Data is a slice, to be read only.
	Data reflect.Value
}

// Inspect calls read with an image of the world, which holds still meanwhile.
func (w *World) Inspect(op string, read func(*Image) error) error {
	core := w.core()
	core.Between(op)
	if err := core.CheckSavers(); err != nil {
		return err
	}
	surroundings := core.Surroundings()
	tables := slices.DeleteFunc(slices.Clone(core.Store.Tables), (*store.Table).Retired)
	im := w.image(tables, w.links(), core.Store.Ledger(), surroundings)
	written := w.written()
	for _, r := range core.Resources {
		if _, saves := surroundings.Resources[r]; !saves {
			value := reflect.ValueOf(r.Value)
			t := value.Type().Elem()
			im.Values = append(im.Values, Value{Purpose: Resource, Type: t, Needed: written[t], Data: reflect.SliceAt(t, value.UnsafePointer(), 1)})
		}
	}
	return w.HoldStill(func() error { return read(im) })
}

// written returns the keys of the resources that any job outside presentation may write.
func (w *World) written() map[any]bool {
	keys := map[any]bool{}
	for _, u := range w.units() {
		for _, j := range u.jobs {
			for _, claim := range j.Claims {
				keys[claim.Key] = keys[claim.Key] || claim.Writes && !claim.Events
			}
		}
	}
	return keys
}

// InspectSnapshot is Inspect for a snapshot. Of the resources its image has only
// the Savers, and of the units those that the world still has.
func InspectSnapshot(k world.Keeper, op string, read func(*Image) error) error {
	snap := world.SnapshotOf(k)
	if snap == nil {
		return errors.New("the snapshot is the zero value; take one with World.Snapshot")
	}
	w := (*World)(snap.Core.World())
	w.Allow(op)
	var links []*relation.Links
	for _, l := range w.links() {
		if saved := snap.Links[l.Type]; saved != nil {
			links = append(links, saved)
		}
	}
	im := w.image(snap.Store.Tables(), links, store.NewLedger(snap.Store.Entities()), snap.Surroundings)
	return w.HoldStill(func() error { return read(im) })
}

func (w *World) image(tables []*store.Table, links []*relation.Links, ledger store.Ledger, s world.Surroundings) *Image {
	im := &Image{Export: Export{world: w, links: links}, unread: map[*event.Channel]int{}}
	im.Record = Record{Clock: s.Schedule.Clock, Seed: s.Schedule.Seed, Alpha: s.Schedule.Alpha, Ledger: ledger}
	im.Record.Ledger.Free = append([]Entity(nil), ledger.Free...)
	for _, t := range tables {
		rows := Rows{table: t}
		for i, c := range t.Occupied() {
			rows.runs = append(rows.runs, store.Run{Table: t, Chunk: i, N: int(c.Len)})
		}
		im.tables = append(im.tables, rows)
		im.Record.Tables = append(im.Record.Tables, t.Record())
	}
	for _, u := range w.units() {
		im.addUnit(u, s)
	}
	for _, r := range w.core().Resources {
		if state, saves := s.Resources[r]; saves {
			im.Values = append(im.Values, stateValue(Value{Purpose: Resource, Type: reflect.TypeOf(r.Value).Elem()}, state))
		}
	}
	for _, ch := range w.core().Channels {
		saved := s.Channels[ch]
		if first, n := saved.Newest(im.unread[ch]); n > 0 {
			data := reflect.SliceAt(ch.Layout.Type, first, n)
			im.Values = append(im.Values, Value{Purpose: Events, Type: ch.Layout.Type, Needed: im.unread[ch] > 0, Data: data})
		}
	}
	return im
}

func stateValue(v Value, state any) Value {
	v.Saver = true
	v.Needed = true
	v.Data = reflect.ValueOf([]struct{}{})
	if state != nil {
		v.Data = reflect.Append(reflect.Zero(reflect.SliceOf(reflect.TypeOf(state))), reflect.ValueOf(state))
	}
	return v
}

// number adds a value that the record refers to.
func (im *Image) number(v Value) uint32 {
	im.Values = append(im.Values, v)
	return uint32(len(im.Values))
}

func (im *Image) addUnit(u liveUnit, s world.Surroundings) {
	state, known := s.Schedule.Nodes[u.node]
	if u.node == nil {
		_, known = s.Schedule.Jobs[u.jobs[0]]
	}
	if !known {
		return
	}
	record := Unit{Setup: u.Setup, Disabled: state.Disabled, Started: state.Started, Remainder: state.Remainder, Clock: state.Clock}
	for _, j := range u.jobs {
		record.Jobs = append(record.Jobs, im.job(j, fmt.Sprintf("%s of %v", j.Name, u.Setup), s))
	}
	im.Record.Units = append(im.Record.Units, record)
}

func (im *Image) job(j *schedule.Job, name string, s world.Surroundings) Job {
	saved := s.Schedule.Jobs[j]
	record := Job{Name: j.Name, Key: j.Rolls.Key, Runs: saved.Runs, Last: saved.Progress.Last}
	if _, saves := j.Owner.Holder.(schedule.Saver); saves {
		record.State = im.number(stateValue(Value{Purpose: JobState, Job: name}, saved.State))
	}
	for _, f := range saved.Progress.Filters {
		record.Filters = append(record.Filters, im.filters(f, name))
	}
	for _, p := range saved.Progress.Trackers {
		record.Trackers = append(record.Trackers, im.tracker(p))
	}
	for _, join := range linkJoinsOf(j) {
		record.Joins = append(record.Joins, im.join(join, record.Last))
	}
	for _, r := range readersOf(j) {
		channel := s.Channels[r.Channel()]
		at := channel.Position(r)
		record.Readers = append(record.Readers, at)
		im.unread[r.Channel()] = max(im.unread[r.Channel()], at.Unread)
	}
	return record
}

func (im *Image) filters(f query.Filters, job string) Filters {
	record := Filters{Terms: len(f.Types), Settings: make([]uint32, len(f.Settings))}
	for i, only := range f.Settings {
		if only.Target != 0 {
			record.Targets = mem.Lengthen(record.Targets, len(f.Settings))
			record.Targets[i] = only.Target
		} else if only.Value != nil {
			t := f.Types[i%len(f.Types)].Value.Type
			record.Settings[i] = im.number(Value{Purpose: Filter, Type: t, Job: job, Needed: true, Data: reflect.SliceAt(t, only.Value, 1)})
		}
	}
	return record
}

func (im *Image) join(j *query.Join, last store.Version) (record Join) {
	for _, l := range im.links {
		if l.Type == j.Type {
			j.Unseen(l, last, func(source uint32, at store.Version) { record.Unseen = append(record.Unseen, LinkStamp{source, at}) })
		}
	}
	return record
}

func (im *Image) tracker(p store.Progress) Tracker {
	record := Tracker{Removed: append([]Entity(nil), p.Removed...), Marks: append([]store.RemovalMark(nil), p.Marks...)}
	for e, tick := range p.Seen.All {
		if uint64(e.Index()) < uint64(im.Record.Ledger.Slots) {
			record.Seen = append(record.Seen, store.Sighting{Entity: e, Tick: *tick})
		}
	}
	return record
}

// LinkIDs returns the ids of the entities at the ends of a link.
func (im *Image) LinkIDs(l Link) (source, target int) {
	if im.bySlot == nil {
		im.numberBySlot(im.Record.Ledger.Slots)
	}
	return int(im.bySlot[l.Source.Index()]) - 1, int(im.bySlot[l.Target.Index()]) - 1
}

// Chunks returns the number of chunks.
func (r Rows) Chunks() int { return len(r.runs) }

// Handles returns the entities, as little-endian numbers.
func (r Rows) Handles() []byte {
	handles := make([]byte, 0, 8*r.Len())
	for _, run := range r.runs {
		for _, e := range run.Entities() {
			handles = binary.LittleEndian.AppendUint64(handles, uint64(e))
		}
	}
	return handles
}

// Record returns the stamps of a type.
func (r Rows) Record(t Type) ColumnRecord { return r.table.Column(t.t).Record(r.table) }
