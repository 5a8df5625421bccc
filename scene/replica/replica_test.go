package replica_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/effort"
	zoo "github.com/weft/weft/internal/menagerie"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/replica"
)

var seeds = flag.Int("replica.seeds", 6, "how many random runs to replicate, in a quick test")

// replicated leaves out Marked and Log, so that some entities have nothing to send.
var replicated = func() scene.Types {
	types := zoo.Components.With(scene.Types{"ecs.Name": ecs.Name(""), "ecs.Linked": ecs.Linked{}})
	delete(types, "zoo.Marked")
	delete(types, "zoo.Log")
	return types
}()

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func newWorld(t testing.TB) *ecs.World { return ecstest.NewWorld(t, ecs.Workers(1)) }

// A reader spells out the replicated part of a world in the server's terms.
type reader struct {
	w       *ecs.World
	all     *everyone
	likes   ecs.Related[zoo.Likes]
	follows ecs.Related[zoo.Follows]
}

type everyone struct {
	ecs.Query
	_ ecs.With[ecs.Inactive] `ecs:"optional"`
	_ ecs.With[ecs.Prefab]   `ecs:"optional"`
	_ ecs.Without[ecs.Destroyed]
}

func newReader(w *ecs.World) *reader {
	return &reader{w, ecs.NewQuery[everyone](w), ecs.NewRelated[zoo.Likes](w), ecs.NewRelated[zoo.Follows](w)}
}

// picture has a line for each entity.
type picture map[ecs.Entity]string

// read describes the entities that have a name in some terms. A reference to any other reads as none.
func (r *reader) read(names map[ecs.Entity]ecs.Entity) picture {
	p := picture{}
	for e, name := range names {
		var b strings.Builder
		r.components(&b, e, names)
		for target, likes := range r.likes.Targets(e) {
			if names[target] != 0 {
				fmt.Fprintln(&b, "likes", names[target], likes.Much, names[likes.Via])
			}
		}
		target, _ := r.follows.Target(e)
		p[name] = fmt.Sprintln(&b, names[target], ecs.Has[ecs.Inactive](r.w, e), ecs.Has[ecs.Prefab](r.w, e))
	}
	return p
}

func part[T any](b *strings.Builder, w *ecs.World, e ecs.Entity, spell func(T) any) {
	if v, ok := ecs.Get[T](w, e); ok {
		fmt.Fprintf(b, "%T %v, ", v, spell(v))
	}
}

func (r *reader) components(b *strings.Builder, e ecs.Entity, names map[ecs.Entity]ecs.Entity) {
	w := r.w
	part(b, w, e, func(v zoo.Beast) any { return []any{v.Age, v.Speed} })
	part(b, w, e, func(v zoo.Aim) any { return names[v.At] })
	part(b, w, e, func(v zoo.Memory) any { return v })
	part(b, w, e, func(v zoo.Asleep) any { return []any{v.Since, ecs.IsEnabled[zoo.Asleep](w, e)} })
	part(b, w, e, func(v zoo.Herd) any { return []any{v.Number, v.Song} })
	part(b, w, e, func(zoo.Crowding) any { return nil })
	part(b, w, e, func(v zoo.Collar) any { return v })
	part(b, w, e, func(v zoo.Score) any { return v })
	part(b, w, e, func(v ecs.Name) any { return v })
	if ecs.Has[zoo.Meal](w, e) {
		b.WriteString("meals ")
	}
	for _, meal := range ecs.Elements[zoo.Meal](w, e) {
		fmt.Fprint(b, meal.Size, names[meal.From], ", ")
	}
	for _, member := range ecs.Elements[ecs.Linked](w, e) {
		fmt.Fprint(b, names[member.Entity], ", ")
	}
}

// served describes the server's entities that have something to send, and that keep accepts.
func (r *reader) served(keep func(ecs.Entity) bool) picture {
	names := map[ecs.Entity]ecs.Entity{}
	for _, e := range r.all.AppendEntities(nil) {
		var b strings.Builder
		if r.components(&b, e, nil); b.Len() > 0 && keep(e) {
			names[e] = e
		}
	}
	return r.read(names)
}

func (r *reader) received() picture {
	names := map[ecs.Entity]ecs.Entity{}
	for _, e := range r.all.AppendEntities(nil) {
		if id, ok := ecs.Get[replica.ID](r.w, e); ok {
			names[e] = ecs.Entity(id)
		}
	}
	return r.read(names)
}

func (p picture) mustEqual(t *testing.T, want picture) {
	t.Helper()
	for _, e := range slices.Sorted(maps.Keys(want)) {
		if p[e] != want[e] {
			t.Fatalf("the client has entity %v as\n%s\nwant\n%s", e, p[e], want[e])
		}
	}
	if len(p) != len(want) {
		t.Fatalf("the client has %d entities, want %d", len(p), len(want))
	}
}

// wire loses, repeats and reorders what it carries.
type wire[T any] struct {
	random *ecs.Random
	loss   float64
	held   []T
}

func (w *wire[T]) send(v T) {
	for w.random.Float64() >= w.loss {
		w.held = append(w.held, v)
		if w.random.IntN(4) > 0 {
			return
		}
	}
}

func (w *wire[T]) receive() (arrived []T) {
	w.random.Shuffle(len(w.held), func(i, j int) { w.held[i], w.held[j] = w.held[j], w.held[i] })
	n := w.random.IntN(len(w.held) + 1)
	arrived, w.held = slices.Clone(w.held[:n]), w.held[n:]
	return arrived
}

// A packet is a delta, with what a client that applies it must then have.
type packet struct {
	data []byte
	want picture
}

type peer struct {
	*reader
	client *replica.Client
	view   int
	down   wire[packet]
	up     wire[replica.Ack]
	ack    replica.Ack // the last to have reached the server
	// confirmed is set if the peer predicts, which it does badly.
	confirmed *ecs.Snapshot
	has       picture
}

func (p *peer) step(t *testing.T, random *ecs.Random) {
	for _, arrived := range p.down.receive() {
		if p.confirmed != nil {
			p.w.Restore(*p.confirmed)
		}
		if must(p.client.Apply(arrived.data)) {
			p.has = arrived.want
			p.received().mustEqual(t, p.has)
			succeed(t, p.w.Check())
		}
		if p.confirmed != nil {
			*p.confirmed = must(p.w.Snapshot())
			if entities := p.all.AppendEntities(nil); len(entities) > 1 {
				ecs.Add(p.w, entities[random.IntN(len(entities))], zoo.Beast{Age: -1})
				p.w.Destroy(entities[random.IntN(len(entities))])
				p.w.Spawn(zoo.Beast{})
			}
		}
	}
	p.up.send(p.client.Ack())
}

func TestEveryClientHasWhatTheServerHadUnderAnyLoss(t *testing.T) {
	for seed := range uint64(effort.Cases(*seeds)) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) { replicate(t, seed) })
	}
}

func replicate(t *testing.T, seed uint64) {
	random, population := ecs.NewRandom(seed), []int{12, 40, 12, 40, 12, 400}[seed%6]
	w := ecstest.NewWorld(t, ecs.Seed(seed), ecs.Workers(1))
	zoo.AddSystems(w, population)
	zoo.Populate(w, population)
	server, source := must(replica.NewServer(w, replicated)), newReader(w)
	views := []*replica.View{server.NewView(), server.NewView(), server.NewView()}
	interests := make([]map[ecs.Entity]bool, len(views)) // nil for all
	var peers []*peer
	for i := range 4 {
		local, loss := newWorld(t), []float64{0, 0.3, 0.6, 0.9}[random.IntN(4)]
		local.SpawnN(i, zoo.Marked{}) // so that the handles differ
		p := &peer{reader: newReader(local), client: must(replica.NewClient(local, replicated, nil)), view: i % len(views)}
		p.down, p.up = wire[packet]{random: random, loss: loss}, wire[replica.Ack]{random: random, loss: loss}
		if i >= 2 {
			p.confirmed = new(must(local.Snapshot()))
		}
		peers = append(peers, p)
	}

	frames, past := 16000/(population+150), must(w.Snapshot())
	stored := must(scene.CaptureCheckpoint(w, zoo.Types))
	var pictures []picture
	for frame := range frames + 12 {
		calm := frame >= frames
		if !calm {
			succeed(t, w.Update(zoo.Frame))
			switch random.IntN(16) {
			case 0:
				past = must(w.Snapshot())
			case 1:
				w.Restore(past)
			case 2:
				peers[random.IntN(len(peers))].view = random.IntN(len(views))
			case 3:
				stored = must(scene.CaptureCheckpoint(w, zoo.Types))
			case 4, 5, 6:
				upheave(t, random, w, stored, source.all)
			}
			if i := 1 + random.IntN(4); i < len(views) {
				interests[i] = refocus(random, views[i], source.all.AppendEntities(nil), interests[i])
			}
		}
		succeed(t, server.Capture())
		pictures = pictures[:0]
		for _, interest := range interests {
			pictures = append(pictures, source.served(func(e ecs.Entity) bool { return interest == nil || interest[e] }))
		}
		for _, p := range peers {
			if calm {
				p.down.loss, p.up.loss = 0, 0
			}
			for _, ack := range p.up.receive() {
				p.ack = ack
			}
			p.down.send(packet{views[p.view].Delta(p.ack), pictures[p.view]})
			p.step(t, random)
		}
	}
	for _, p := range peers {
		p.has.mustEqual(t, pictures[p.view])
	}
}

// upheave changes a world by whole chunks, or altogether.
func upheave(t *testing.T, random *ecs.Random, w *ecs.World, stored *scene.Checkpoint, all *everyone) {
	other := newWorld(t)
	few := other.SpawnN(5, zoo.Beast{Age: random.IntN(9)}, zoo.Aim{})
	ecs.Relate(other, few[0], few[1], zoo.Likes{Via: few[2]})
	switch random.IntN(8) {
	case 0:
		must(stored.Load(w, zoo.Types))
	case 1:
		w.Reset(random.Uint64())
		zoo.Populate(w, 12)
	case 2:
		must(w.Merge(other))
	case 3:
		content, _, err := scene.Capture(other, zoo.Types)
		succeed(t, err)
		must(content.Load(w, zoo.Types))
	case 4:
		ecs.AddAll(w, all, zoo.Asleep{Since: w.Tick()})
	case 5:
		ecs.RemoveAll[zoo.Asleep](w, all)
	case 6:
		ecs.AddAll(w, all, zoo.Score{Points: random.IntN(3)})
	case 7:
		ecs.AddAll(w, all, zoo.Herd{Number: random.IntN(3)})
	}
}

// refocus gives a view most of the entities that it had, and some others.
func refocus(random *ecs.Random, view *replica.View, entities []ecs.Entity, had map[ecs.Entity]bool) map[ecs.Entity]bool {
	entities = slices.DeleteFunc(entities, func(e ecs.Entity) bool { return had[e] == (random.IntN(4) == 0) })
	view.SetEntities(entities)
	has := map[ecs.Entity]bool{}
	for _, e := range entities {
		has[e] = true
	}
	return has
}
