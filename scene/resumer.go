package scene

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
)

// Load makes a world what the saved one was, so that its run goes on alike: on any
// platform, and with any number of workers. Call it between updates, once the world has
// been given the same systems and observers. What it held is replaced, and those that
// present hear of that as they do of [ecs.World.Restore].
//
// Types migrate as in scenes, and losses lists what the options or a removed field have
// dropped. On an error nothing has changed.
//
// A system that was running, and has not started in this world, has its OnStart
// called on the loaded world. What that changes there is then undone.
func (c *Checkpoint) Load(w *ecs.World, types Types, options ...Option) (losses []string, err error) {
	world := content.Of(w)
	world.Between("loading a checkpoint")
	config, err := newConfig(types, options)
	if err == nil && config.sections != nil {
		err = errors.New("a checkpoint loads whole; leave Sections out")
	}
	if err != nil {
		return nil, failure(c.path, err)
	}
	config.catalog.admitDestroyed()
	for {
		r, err := c.stage(world, config)
		if err != nil {
			return nil, failure(c.path, withRemedy(err))
		}
		starters := r.Starters()
		r.Resume()
		if len(starters) == 0 {
			return r.losses, nil
		}
		for _, start := range starters {
			start()
		}
	}
}

// resumer decodes a checkpoint for one world.
type resumer struct {
	*loader
	*content.Resumption
	resources map[reflect.Type]any // of the world
	filled    map[reflect.Type]bool
}

func (c *Checkpoint) stage(world *content.World, config config) (*resumer, error) {
	empty := scratchWorld(world.HugePages())
	defer empty.Close()
	resumption, mismatches := content.NewResumption(world, content.Of(empty), c.record)
	r := &resumer{newLoader(c.file, c.size, config, resumption.Type), resumption, map[reflect.Type]any{}, map[reflect.Type]bool{}}
	r.mode = codec.Exact | codec.Hashed
	for _, m := range mismatches {
		if !config.allows(m.Path) {
			return nil, fmt.Errorf("%s; add the same systems and observers in the same order, or load with AllowLoss(%q)", m.Reason, m.Path)
		}
		r.losses = append(r.losses, m.Reason)
	}
	for _, resource := range world.Resources() {
		r.resources[reflect.TypeOf(resource).Elem()] = resource
	}
	stock := sync.OnceValue(func() *stock { return newStock(world, c.record.Homes) })
	r.decoder.Blob = func(t blob.Type, number uint32) (reflect.Value, error) {
		loaded, err := r.decoder.LoadBlob(t, lastingBlob(c.file, number, c.size), config.pool)
		if err != nil {
			return loaded, err
		}
		return stock().exchange(t, number, loaded), nil
	}
	return r, world.HoldStill(r.decode)
}

func (r *resumer) decode() error {
	for i := range r.file.Tables {
		r.tables = append(r.tables, i)
		r.decoder.Spend(tableCost+columnCost*int64(len(r.file.Tables[i].Columns)), true)
	}
	if err := r.affordRows(); err != nil {
		return err
	}
	for i := range r.file.Tables {
		columns, indices := r.columns(i)
		if err := r.Add(i, r.file.Tables[i].Handles, columns, indices); err != nil {
			return err
		}
	}
	for i := range r.file.Links {
		if err := r.links(&r.file.Links[i]); err != nil {
			return err
		}
	}
	for i := range r.file.Values {
		if err := r.named(&r.file.Values[i]); err != nil {
			return err
		}
	}
	for t := range r.resources {
		if err := r.clear(t); err != nil {
			return err
		}
	}
	return r.AddUnits(r)
}

func (r *resumer) links(stored *format.Links) error {
	t, err := r.typeOf(stored.Type)
	if t == nil || err != nil {
		return err
	}
	r.decoder.Spend(linksCost(t.Type, stored.Len(), r.Slots()), t.reader.Unchanged)
	values, replaced := r.input(t, stored.Values), false
	for i := 0; i < stored.Len() && r.decoder.Err == nil; i++ {
		source, target := stored.Link(i)
		if r.Link(t.Type, ecs.Entity(r.file.Handle(source)), ecs.Entity(r.file.Handle(target)), values) {
			replaced = true
		}
	}
	return r.endLinks(t, replaced)
}

// named decodes a resource or the events of a type, and passes over other values.
func (r *resumer) named(v *format.Value) error {
	if v.Purpose != format.Resource && v.Purpose != format.Events {
		return nil
	}
	entry, err := r.entryOf(v.Name)
	if entry == nil || entry.transient {
		return err
	}
	if v.Purpose == format.Resource {
		return r.resource(v, entry)
	}
	events, err := r.values(v, v.Name, entry, entry.typ.String(), r.mode)
	if err == nil {
		r.AddEvents(events)
	}
	return err
}

// values returns, as a slice, what v holds as the type of an entry. It was stored under a name.
func (r *resumer) values(v *format.Value, name string, e *entry, label string, mode codec.Mode) (reflect.Value, error) {
	reader, losses, err := e.reader(name, v.Shape, layout.Of(e.typ), label, mode)
	if err == nil {
		err = r.lose(losses...)
	}
	if err != nil {
		return reflect.Value{}, err
	}
	values := (&codec.Input{Decoder: &r.decoder, Reader: reader, Rest: v.Data}).Slice(e.typ, v.Count)
	return values, r.decoder.Err
}

func (r *resumer) resource(v *format.Value, e *entry) error {
	label, sample := e.typ.String(), r.resources[e.typ]
	if sample == nil {
		sample = reflect.New(e.typ).Interface()
	}
	saver, saves := sample.(ecs.Saver)
	if saves != (v.State != "") {
		return r.lose(codec.Loss{Path: label, Reason: "has gained or lost its SaveState method", Remedy: "keep the resource as it was"})
	}
	r.filled[e.typ] = true
	if saves {
		state, err := r.state(v, label, saver.SaveState())
		r.AddState(e.typ, state)
		return err
	}
	if v.Count != 1 {
		return fmt.Errorf("it has %d values for the resource %s", v.Count, v.Name)
	}
	value, err := r.values(v, v.Name, e, label, codec.Exact)
	if err != nil {
		return err
	}
	return r.assign(e.typ, value)
}

// assign has a resource given the stored fields of the first value of a slice.
func (r *resumer) assign(t reflect.Type, value reflect.Value) error {
	writer, err := codec.NewWriter(layout.Of(t), t.String(), codec.Exact)
	r.AddResource(t, func(resource any) { writer.AssignValue(resource, value) })
	return err
}

// clear takes a resource back to zero if the checkpoint would have it, had the saved world used it.
func (r *resumer) clear(t reflect.Type) error {
	entry := r.config.catalog.byType[t]
	saver, saves := reflect.New(t).Interface().(ecs.Saver)
	switch {
	case r.filled[t] || entry != nil && entry.transient:
	case saves:
		r.AddState(t, saver.SaveState())
	case entry != nil:
		return r.assign(t, reflect.MakeSlice(reflect.SliceOf(t), 1, 1))
	}
	return nil
}

// Filter implements content.Numbered.
func (r *resumer) Filter(number uint32, t reflect.Type) (reflect.Value, error) {
	v := &r.file.Values[number-1]
	entry := r.config.catalog.byName[v.Name]
	if v.Purpose != format.Filter || v.Count != 1 || entry == nil || entry.typ != t {
		return reflect.Value{}, fmt.Errorf("a job that filtered by %.255q now filters by %v; list the old name in that type's Formerly", v.Name, t)
	}
	return r.values(v, v.Name, entry, t.Name(), r.mode)
}

// State implements content.Numbered.
func (r *resumer) State(number uint32, job string, sample any) (any, error) {
	return r.state(&r.file.Values[number-1], "the state of "+job, sample)
}

// state returns what a Saver's RestoreState takes.
func (r *resumer) state(v *format.Value, label string, sample any) (any, error) {
	if v.State == nilState {
		return nil, nil
	}
	name, pointer := strings.CutPrefix(v.State, "*")
	e := r.stateEntry(name, sample)
	if e == nil || v.Count > 1 || v.Count == 0 && !pointer {
		return nil, fmt.Errorf("%s is a %.255q, and its SaveState gives none to go by; name that type in the Types", label, v.State)
	}
	values, err := r.values(v, name, e, label, codec.Exact|codec.Pointers)
	if err != nil || v.Count == 0 {
		return reflect.Zero(reflect.PointerTo(e.typ)).Interface(), err
	}
	state := values.Index(0).Addr()
	if t := reflect.TypeOf(sample); t == e.typ || t != state.Type() && !pointer {
		state = state.Elem()
	}
	return state.Interface(), nil
}

// stateEntry returns the entry for a stored state: the one so named, or else one for the type of a sample.
func (r *resumer) stateEntry(name string, sample any) *entry {
	catalog := r.config.catalog
	if e := catalog.byName[name]; e != nil {
		return e
	}
	for t, e := range catalog.byType {
		if t.String() == name {
			return e
		}
	}
	t := reflect.TypeOf(sample)
	if t == nil {
		return nil
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if e := catalog.byType[t]; e != nil {
		return e
	}
	return &entry{name: name, typ: t}
}
