package replica_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	zoo "github.com/weft/weft/internal/menagerie"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/replica"
)

// pair is a server and a client on a perfect wire.
type pair struct {
	there, here *ecs.World
	server      *replica.Server
	view        *replica.View
	client      *replica.Client
}

func newPair(t testing.TB, types scene.Types) *pair {
	p := &pair{there: newWorld(t), here: newWorld(t)}
	p.server, p.client = must(replica.NewServer(p.there, types)), must(replica.NewClient(p.here, types, nil))
	p.view = p.server.NewView()
	return p
}

// sync brings the client up to date, and returns the delta.
func (p *pair) sync(t testing.TB) []byte {
	t.Helper()
	succeed(t, p.server.Capture())
	data := p.view.Delta(p.client.Ack())
	equal(t, "applied", must(p.client.Apply(data)), true)
	return data
}

func (p *pair) copyOf(e ecs.Entity) ecs.Entity {
	local, _ := p.client.Entity(replica.ID(e))
	return local
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func TestADeltaHasOnlyTheValuesThatDiffer(t *testing.T) {
	p := newPair(t, replicated)
	beasts := p.there.SpawnN(5000, zoo.Beast{}, zoo.Aim{})
	p.sync(t)
	idle := len(p.sync(t))
	changed := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.Changed[zoo.Beast]
	}](p.here)
	changed.Advance()
	for _, e := range beasts {
		ecs.Set(p.there, e, zoo.Beast{})
	}
	equal(t, "bytes for writes that change nothing", len(p.sync(t))-idle, 0)
	ecs.Set(p.there, beasts[7], zoo.Beast{Age: 1})
	ecs.Add(p.there, beasts[3000], zoo.Marked{}) // which moves two rows, and is not replicated
	if extra := len(p.sync(t)) - idle; idle > 32 || extra > 20 {
		t.Errorf("an idle delta has %d bytes, and one value takes %d", idle, extra)
	}
	equal(t, "rows in the client's changed chunks", changed.Count(), 256)
}

func TestALargeViewGetsItsShareOfASmallChange(t *testing.T) {
	p := newPair(t, replicated)
	beasts := p.there.SpawnN(3000, zoo.Beast{})
	p.view.SetEntities(beasts[100:2000])
	p.sync(t)
	p.view.SetEntities(beasts[100:2001])
	for _, e := range beasts[98:102] {
		ecs.Set(p.there, e, zoo.Beast{Age: 1})
	}
	p.sync(t)
	newReader(p.here).received().mustEqual(t, newReader(p.there).served(func(e ecs.Entity) bool { return e >= beasts[100] && e <= beasts[2000] }))
}

func TestASmallViewGetsItsShareOfALargeChange(t *testing.T) {
	p := newPair(t, replicated)
	beasts := p.there.SpawnN(3000, zoo.Beast{})
	seen := []ecs.Entity{beasts[2999], beasts[7], beasts[700], beasts[7], beasts[1500]}
	p.view.SetEntities(seen)
	for _, change := range []func(i int, e ecs.Entity){
		func(i int, e ecs.Entity) { ecs.Set(p.there, e, zoo.Beast{Age: i % 2}) },
		func(i int, e ecs.Entity) { ecs.Relate(p.there, e, beasts[7], zoo.Likes{Much: float64(i)}) },
		func(i int, e ecs.Entity) { ecs.Relate(p.there, e, beasts[7], zoo.Likes{Much: float64(i &^ 1)}) },
		func(i int, _ ecs.Entity) { p.there.Destroy(beasts[i:][:1-i%2]...) },
	} {
		p.sync(t)
		for i, e := range beasts {
			change(i, e)
		}
		equal(t, "the delta is small", len(p.sync(t)) < 150, true)
		newReader(p.here).received().mustEqual(t, newReader(p.there).served(func(e ecs.Entity) bool { return slices.Contains(seen, e) }))
	}
}

// allocated returns the bytes that f allocates.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestASmallViewTakesLittleMemoryInALargeWorld(t *testing.T) {
	p := newPair(t, replicated)
	beasts := p.there.SpawnN(50_000, zoo.Beast{})
	succeed(t, p.server.Capture())
	var scattered []ecs.Entity
	for i := 0; i < len(beasts); i += 500 {
		scattered = append(scattered, beasts[i])
	}
	p.view.SetEntities(scattered)
	equal(t, "100 members take under 32 kB", allocated(func() { succeed(t, p.server.Capture()) }) < 32_000, true)
	p.sync(t)
	for _, e := range beasts {
		ecs.Relate(p.there, e, e, zoo.Likes{})
	}
	succeed(t, p.server.Capture())
	equal(t, "their links take under 32 kB", allocated(func() { p.view.Delta(p.client.Ack()) }) < 32_000, true)
}

type (
	// grudges keeps entities where only its method can find them.
	grudges struct{ Against map[ecs.Entity]int }
	band    struct {
		ecs.Shared
		Leader ecs.Entity
	}
	gift struct {
		ecs.Relation
		What blob.Ref[picture2D]
	}
)

func (g *grudges) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	remapped := map[ecs.Entity]int{}
	for e, n := range g.Against {
		remapped[remap(e)] = n
	}
	g.Against = remapped
}

func TestReferencesFollowAnEntityOutOfTheViewAndBack(t *testing.T) {
	p := newPair(t, scene.Types{"grudges": grudges{}, "band": band{}, "gift": gift{}, "zoo.Follows": zoo.Follows{}, "ecs.Linked": ecs.Linked{}})
	leader := p.there.Spawn(grudges{})
	member := p.there.Spawn(grudges{map[ecs.Entity]int{leader: 3}}, band{Leader: leader})
	ecs.Append(p.there, leader, ecs.Linked{Entity: member})
	ecs.Relate(p.there, member, leader, zoo.Follows{})
	ecs.Relate(p.there, member, leader, gift{What: paint(1)})
	gifts := ecs.NewRelated[gift](p.here)
	for round := range 4 {
		present := round%2 == 1
		p.view.SetEntities([]ecs.Entity{member, leader}[:1+round%2])
		p.sync(t)
		g, alive := ecs.Get[grudges](p.here, p.copyOf(member))
		b, _ := ecs.Get[band](p.here, p.copyOf(member))
		given, linked := gifts.Get(p.copyOf(member), b.Leader)
		equal(t, "the member, its grudge, its leader and its link", [4]any{alive, g.Against[b.Leader], p.here.Alive(b.Leader), linked}, [4]any{true, 3, present, present})
		equal(t, "the gift", given.What.Hash() == paint(1).Hash(), present)
	}
}

func TestClientsWithOneAckShareTheirBytes(t *testing.T) {
	p := newPair(t, replicated)
	equal(t, "a delta before any capture", p.view.Delta(0) == nil, true)
	p.there.Spawn(zoo.Beast{})
	p.sync(t)
	succeed(t, p.server.Capture())
	equal(t, "the same array", &p.view.Delta(p.client.Ack())[0], &p.view.Delta(p.client.Ack())[0])
}

func TestAClientThatIsLongAwayOrOfAnotherServerGetsAWholeState(t *testing.T) {
	p := newPair(t, replicated)
	gone, stays := p.there.Spawn(zoo.Beast{}), p.there.Spawn(zoo.Beast{})
	ecs.Relate(p.there, stays, stays, zoo.Likes{})
	p.sync(t)
	kept := p.copyOf(stays)
	p.there.Destroy(gone)
	ecs.Unrelate[zoo.Likes](p.there, stays, stays)
	for range 300 {
		succeed(t, p.server.Capture())
	}
	p.sync(t)
	_, linked := ecs.NewRelated[zoo.Likes](p.here).Target(kept)
	equal(t, "entities, the one that stayed, and its link", [3]any{p.here.Len(), p.copyOf(stays), linked}, [3]any{1, kept, false})

	p.there.Spawn(zoo.Aim{})
	p.server = must(replica.NewServer(p.there, replicated))
	p.view = p.server.NewView()
	p.sync(t)
	equal(t, "entities after a restart", p.here.Len(), 2)
}

type sprite struct {
	Frame  int
	Secret int     `scene:"-"`
	Image  *string `scene:"-" ecs:"immutable"`
}

func TestAClientKeepsWhatIsItsOwn(t *testing.T) {
	p := newPair(t, scene.Types{"sprite": sprite{}, "zoo.Collar": zoo.Collar{}})
	e := p.there.Spawn(sprite{Frame: 1, Secret: 7}, zoo.Collar{})
	p.sync(t)
	local, image := p.copyOf(e), new("wolf.png")
	got, _ := ecs.Get[sprite](p.here, local)
	equal(t, "what arrives", got, sprite{Frame: 1})
	ecs.Set(p.here, local, sprite{Frame: 1, Image: image})
	ecs.Append(p.here, local, ecs.Linked{Entity: p.here.Spawn()})
	ecs.Set(p.there, e, sprite{Frame: 2})
	p.sync(t)
	got, _ = ecs.Get[sprite](p.here, local)
	equal(t, "after an update", got, sprite{Frame: 2, Image: image})
	equal(t, "its own component", ecs.Has[ecs.Linked](p.here, local), true)
	p.there.Destroy(e)
	p.sync(t)
	equal(t, "entities once it is destroyed", p.here.Len(), 0)
}

// packed holds an entity as a number.
type packed struct {
	Bits uint64
	Own  int `scene:"-"`
}

func (p *packed) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	p.Bits = uint64(remap(ecs.Entity(p.Bits)))
}

func TestAClientKeepsItsOwnFieldsInArraysAndRemappers(t *testing.T) {
	type nested struct {
		Grid   [2][1]sprite
		Packed packed
	}
	p := newPair(t, scene.Types{"nested": nested{}})
	e := p.there.Spawn(nested{})
	p.sync(t)
	ecs.Set(p.here, p.copyOf(e), nested{[2][1]sprite{{{Secret: 7}}, {{Secret: 8}}}, packed{Own: 9}})
	ecs.Set(p.there, e, nested{[2][1]sprite{{{Frame: 1}}, {{Frame: 2}}}, packed{Bits: uint64(e)}})
	p.sync(t)
	got, _ := ecs.Get[nested](p.here, p.copyOf(e))
	equal(t, "the value", got, nested{[2][1]sprite{{{Frame: 1, Secret: 7}}, {{Frame: 2, Secret: 8}}}, packed{uint64(p.copyOf(e)), 9}})
}

func TestAClientThatHasLostAnEntityAsksForAll(t *testing.T) {
	p := newPair(t, replicated)
	e := p.there.Spawn(zoo.Beast{}, ecs.Name("wolf"))
	p.sync(t)
	p.here.Destroy(p.copyOf(e))
	ecs.Set(p.there, e, zoo.Beast{Age: 1})
	p.sync(t)
	equal(t, "the acknowledgement", p.client.Ack(), 0)
	p.sync(t)
	name, _ := ecs.Get[ecs.Name](p.here, p.copyOf(e))
	equal(t, "the name", name, "wolf")
}

type (
	picture2D struct{ Pixels blob.Array[byte] }
	poster    struct {
		Shown int
		Of    blob.Ref[picture2D]
	}
)

func paint(shade byte) blob.Ref[picture2D] {
	b := new(blob.Builder)
	return must(blob.Build(b, picture2D{blob.NewArray(b, bytes.Repeat([]byte{shade}, 100_000))}))
}

func TestABlobIsSentOnceAndDroppedWhenUnused(t *testing.T) {
	types, pool := scene.Types{"poster": poster{}}, new(blob.Pool)
	p := &pair{there: newWorld(t), here: newWorld(t)}
	p.server, p.client = must(replica.NewServer(p.there, types)), must(replica.NewClient(p.here, types, pool))
	p.view = p.server.NewView()
	own := blob.Share(pool, paint(0))
	e := p.there.Spawn(poster{Of: paint(0)})
	p.sync(t)
	p.there.Spawn(poster{Of: paint(0)})
	ecs.Set(p.there, e, poster{1, paint(0)})
	equal(t, "the second delta is small", len(p.sync(t)) < 100, true)
	got, _ := ecs.Get[poster](p.here, p.copyOf(e))
	equal(t, "the client's own copy is used", got.Of, own)

	for shade := range 100 {
		ecs.Set(p.there, e, poster{Of: paint(byte(shade % 50))})
		p.sync(t)
		got, _ := ecs.Get[poster](p.here, p.copyOf(e))
		equal(t, "the blob", got.Of.Hash(), paint(byte(shade%50)).Hash())
	}
	held, _ := must(scene.CaptureCheckpoint(p.here, types.With(replica.Types()))).WriteTo(new(bytes.Buffer))
	equal(t, "the client holds under 20 of 50", held < 2_000_000 && len(p.view.Delta(0)) < 2_000_000, true)
}

func TestGhostsDoNotPileUp(t *testing.T) {
	p := newPair(t, replicated)
	far := p.there.Spawn(zoo.Beast{})
	near := p.there.Spawn(zoo.Aim{At: far})
	size := func() int64 {
		return must(must(scene.CaptureCheckpoint(p.here, replicated.With(replica.Types()))).WriteTo(new(bytes.Buffer)))
	}
	for range 100 {
		passing := p.there.SpawnN(200, zoo.Beast{})
		p.view.SetEntities(append(passing, near))
		p.sync(t)
		p.there.Destroy(passing...)
	}
	equal(t, "the client remembers under 3,000 of 20,000", size() < 3000*20+200*40, true)
	p.view.SetEntities([]ecs.Entity{near, far})
	p.sync(t)
	aim, _ := ecs.Get[zoo.Aim](p.here, p.copyOf(near))
	equal(t, "the reference that was kept", aim.At, p.copyOf(far))
}

func TestAClientGoesOnFromACheckpoint(t *testing.T) {
	p, types := newPair(t, replicated), replicated.With(replica.Types())
	e := p.there.Spawn(zoo.Beast{})
	p.sync(t)
	saved, ack := must(scene.CaptureCheckpoint(p.here, types)), p.client.Ack()
	p.here = newWorld(t)
	p.client = must(replica.NewClient(p.here, replicated, nil))
	must(saved.Load(p.here, types))
	equal(t, "the acknowledgement", p.client.Ack(), ack)
	ecs.Set(p.there, e, zoo.Beast{Age: 4})
	p.sync(t)
	beast, _ := ecs.Get[zoo.Beast](p.here, p.copyOf(e))
	equal(t, "the age, and entities", [2]int{beast.Age, p.here.Len()}, [2]int{4, 1})
}

func TestAServerHasNoEffectOnTheRun(t *testing.T) {
	var hashes [2]uint64
	for i := range hashes {
		w := newWorld(t)
		zoo.AddSystems(w, 50)
		zoo.Populate(w, 50)
		capture := func() error { return nil }
		if i == 1 {
			capture = must(replica.NewServer(w, replicated)).Capture
		}
		for range 40 {
			succeed(t, errors.Join(w.Update(zoo.Frame), capture()))
		}
		hashes[i] = w.Hash()
	}
	equal(t, "the hash", hashes[1], hashes[0])
}

type moody struct{ Fail bool }

func (m moody) MarshalText() ([]byte, error) {
	if m.Fail {
		return nil, errors.New("not today")
	}
	return nil, nil
}

func (*moody) UnmarshalText([]byte) error { return nil }

func TestAFailedCaptureLosesNothing(t *testing.T) {
	p := newPair(t, replicated.With(scene.Types{"moody": moody{}}))
	e, m := p.there.Spawn(zoo.Beast{}), p.there.Spawn(moody{})
	p.sync(t)
	ecs.Set(p.there, e, zoo.Beast{Age: 3})
	ecs.Set(p.there, m, moody{true})
	wantError(t, p.server.Capture(), "the moody of entity 1:1: moody: not today")
	p.there.Destroy(m)
	p.sync(t)
	beast, _ := ecs.Get[zoo.Beast](p.here, p.copyOf(e))
	equal(t, "the age, and entities", [2]int{beast.Age, p.here.Len()}, [2]int{3, 1})
}

func TestTypesThatDoNotSuitAreNamed(t *testing.T) {
	type pointing struct{ To *int }
	_, err := replica.NewServer(newWorld(t), scene.Types{"pointing": pointing{}})
	wantError(t, err, "pointing.To is a *int")
	_, err = replica.NewServer(newWorld(t), outfit.Types())
	succeed(t, err)

	data := newPair(t, scene.Types{"T": zoo.Aim{}}).sync(t)
	_, err = newPair(t, nil).client.Apply(data)
	wantError(t, err, `the server replicates "T", which is not in the Types`)
	_, err = newPair(t, scene.Types{"T": zoo.Collar{}}).client.Apply(data)
	wantError(t, err, "the server's T is data {At entity}, and this program's is data {Number int64}")
}

// samples returns a whole state, and some deltas that each follow on from it.
func samples(t testing.TB) (whole []byte, deltas [][]byte) {
	p := newPair(t, replicated)
	zoo.AddSystems(p.there, 12)
	zoo.Populate(p.there, 12)
	for range 30 {
		succeed(t, p.there.Update(zoo.Frame))
	}
	whole = p.sync(t)
	for range 4 {
		succeed(t, errors.Join(p.there.Update(zoo.Frame), p.server.Capture()))
		deltas = append(deltas, p.view.Delta(p.client.Ack()))
	}
	return whole, deltas
}

// forge gives bytes the checksum of a delta, and the id of the server that made another.
func forge(data, like []byte) []byte {
	data = slices.Clone(data[:max(len(data)-8, 0)])
	if len(data) >= 7 {
		copy(data[3:7], like[3:7])
	}
	return binary.LittleEndian.AppendUint64(data, xxh3.Hash(data))
}

// endure applies any bytes to a client that has a whole state.
func endure(t *testing.T, whole, data []byte) {
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	client := must(replica.NewClient(w, replicated, nil))
	must(client.Apply(whole))
	was, ack := w.Hash(), client.Ack()
	if applied, err := client.Apply(data); !applied && (w.Hash() != was || client.Ack() != ack) {
		t.Fatalf("a delta that was not applied has changed something; the error is %v", err)
	}
	succeed(t, w.Check())
}

func TestDamageIsRefused(t *testing.T) {
	whole, deltas := samples(t)
	p := newPair(t, replicated)
	must(p.client.Apply(whole))
	for at := range deltas[3] {
		damaged := slices.Clone(deltas[3])
		damaged[at] ^= 1 << (at % 8)
		for _, bad := range [][]byte{damaged, damaged[:at]} {
			if applied, err := p.client.Apply(bad); applied || err == nil {
				t.Fatalf("damage at byte %d is not refused", at)
			}
		}
		endure(t, whole, forge(damaged, whole))
	}
}

func TestAnEmptyDeltaPointsToCapture(t *testing.T) {
	_, err := newPair(t, replicated).client.Apply(nil)
	wantError(t, err, "it is empty; call Server.Capture")
}

func TestASmallDeltaCannotTakeMuchMemory(t *testing.T) {
	type vast struct {
		Cache [1 << 20]byte `scene:"-"`
	}
	type slight struct{}
	sender := newPair(t, scene.Types{"T": slight{}})
	sender.there.SpawnN(2000, slight{})
	data, p := sender.sync(t), newPair(t, scene.Types{"T": vast{}})
	var err error
	taken := allocated(func() { _, err = p.client.Apply(data) })
	wantError(t, err, "more memory than its size warrants")
	equal(t, "it took under a megabyte", taken < 1<<20, true)
}

func FuzzApply(f *testing.F) {
	whole, deltas := samples(f)
	f.Add(whole)
	for _, d := range deltas {
		f.Add(d)
	}
	f.Fuzz(func(t *testing.T, data []byte) { endure(t, whole, forge(data, whole)) })
}
