package outfit_test

import (
	"bytes"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/jobs"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

func (s *stage) weapon(name string) ecs.Entity {
	return s.bake("weapon", outfit.Part{Prefab: s.prefab(name, strip(0, 1, 0)), Attach: outfit.Parent{Bone: "Hand"}})
}

func TestRequestsTakeEffectInOrder(t *testing.T) {
	s := newStage(t)
	sword, axe, costume, nothing := s.weapon("sword"), s.weapon("axe"), s.costume(), s.bake("")
	c := s.dressed(sword, costume)
	first := s.find(c, "suit")

	s.apply(outfit.Request{Character: c, On: axe}, outfit.Request{Character: c, On: costume}, outfit.Request{Character: c, Off: sword})
	s.wantWorn(c, costume, axe)
	if s.find(c, "suit") != first || s.find(c, "sword") != 0 {
		t.Error("the suit was put on anew, or the sword is still there")
	}
	s.apply(outfit.Request{Character: c, Off: costume, On: nothing}, outfit.Request{Character: c, On: sword}, outfit.Request{Character: c, Off: sword})
	s.wantWorn(c, nothing)
	s.wantHidden(c, "flesh")
	s.apply(outfit.Request{Character: c, Off: nothing, On: nothing}, outfit.Request{Character: c})
	s.wantWorn(c, nothing)
}

func TestBadRequestIsSkippedAlone(t *testing.T) {
	s := newStage(t)
	sword, axe := s.weapon("sword"), s.weapon("axe")
	hat := s.bake("", outfit.Part{Prefab: s.prefab("hat", strip(0, 1, 0)), Attach: outfit.Parent{Bone: "Hip"}})
	good, dead, cat := s.dressed(sword), s.dressed(), s.Instantiate(s.newBody("Paw"))
	s.Destroy(dead)
	for _, r := range []outfit.Request{
		{Character: dead, On: axe},
		{Character: cat, On: hat},
		{Character: cat, Off: hat, On: axe},
		{Character: good, Off: sword, On: cat},
		{Character: s.Spawn(ecs.Name("rock")), On: axe},
		{Character: s.body, On: axe},
		{Character: good, On: hat},
	} {
		s.requests.Send(r)
	}
	wantError(t, s.Update(frame), `no bone "Hand"`, "not an outfit", `"rock": it is not a body`, "dress its instances")
	s.wantWorn(good, sword, hat)
	s.wantWorn(cat, hat)
	s.apply()

	for range 100 {
		s.requests.Send(outfit.Request{Character: cat, On: axe})
	}
	wantError(t, s.Update(frame), "and 95 more")
}

// bytesOf returns every component of a character's entities, as a scene stores them.
func (s *stage) bytesOf(character ecs.Entity) []byte {
	data, err := os.ReadFile(s.save(scene.Only(character)))
	s.must(err)
	return data
}

func TestTakingOffRestoresTheCharacterExactly(t *testing.T) {
	s := newStage(t)
	costume, sword := s.costume(), s.weapon("sword")
	c := s.dressed()
	s.apply()
	entities, saved, matrices := s.Len(), s.bytesOf(c), slices.Clone(skin.BufferOf(s.World).Matrices())

	s.apply(outfit.Request{Character: c, On: costume}, outfit.Request{Character: c, On: sword})
	s.apply()
	if got := len(skin.BufferOf(s.World).Matrices()); got != len(matrices)+2 {
		t.Errorf("dressed, it has %d matrices", got)
	}
	s.apply(outfit.Request{Character: c, Off: costume}, outfit.Request{Character: c, Off: sword})
	if s.Len() != entities || !bytes.Equal(s.bytesOf(c), saved) || !slices.Equal(skin.BufferOf(s.World).Matrices(), matrices) {
		t.Errorf("the character or its matrices differ; %d entities have become %d", entities, s.Len())
	}
	if stats := ecs.Resource[physics.World](s.World).Stats(); stats.Bodies+stats.Joints != 0 {
		t.Errorf("physics keeps %+v", stats)
	}
}

func TestOutfitsShareTheFateOfTheirCharacter(t *testing.T) {
	s := newStage(t)
	costume := s.costume()
	entities := s.Len()
	original := s.dressed(costume)
	twin := s.Instantiate(original)
	s.Destroy(original)
	s.apply()
	s.wantHidden(twin, "flesh", span(4, 11)...)
	s.wantVertex(twin, "ring", 0, geom.V3(4, 0, 2))
	s.apply(outfit.Request{Character: twin, Off: costume})
	s.wantHidden(twin, "flesh")

	ecs.SetActive(s.World, false, twin)
	s.apply(outfit.Request{Character: twin, On: costume})
	if !ecs.Has[ecs.Inactive](s.World, s.find(twin, "suit")) {
		t.Error("the suit of an inactive character is active")
	}
	if s.Destroy(twin); s.Len() != entities {
		t.Errorf("%d entities are left behind", s.Len()-entities)
	}
}

func TestOutfitsSurviveWhatTheUserDestroys(t *testing.T) {
	s := newStage(t)
	costume, sword := s.costume(), s.weapon("sword")
	coat := s.bake("", s.cloth("coat", sheet(-0.5, 2.5, 0.06), outfit.Over(2, 0.1)))
	c := s.dressed(costume)
	s.Destroy(costume) // the instance lives on
	s.apply(outfit.Request{Character: c, On: coat})
	s.wantHidden(c, "flesh", span(0, 11)...)

	s.Destroy(ecs.Elements[outfit.Worn](s.World, c)[0].Instance)
	s.apply(outfit.Request{Character: c, On: sword})
	s.wantWorn(c, coat, sword)
	s.wantHidden(c, "flesh", span(0, 3)...)
}

// rearm is a job that asks for one of some outfits for each character, at random.
type rearm struct {
	ecs.Query
	_        ecs.With[outfit.Worn]
	Rand     ecs.Rand
	Requests ecs.Send[outfit.Request]
	outfits  [3]ecs.Entity
}

func (r *rearm) UpdateParallel(c ecs.Chunk) {
	for _, e := range c.Entities() {
		random := r.Rand.For(e)
		r.Requests.For(c).Send(outfit.Request{Character: e, Off: r.outfits[random.IntN(3)], On: r.outfits[random.IntN(3)]})
	}
}

func TestAnyNumberOfWorkersAndAReplayGiveOneWorld(t *testing.T) {
	var hashes []uint64
	for _, workers := range []int{1, 4} {
		s := newStage(t, ecs.Workers(workers))
		s.AddSystem("rearm", &rearm{outfits: [...]ecs.Entity{s.weapon("sword"), s.weapon("axe"), s.costume()}})
		ecs.InstantiateN(s.World, s.body, 300)
		s.apply()
		s.apply()
		snapshot, err := s.Snapshot()
		s.must(err)
		for range 2 {
			s.Restore(snapshot)
			for range 3 {
				s.apply()
			}
			hashes = append(hashes, s.Hash())
		}
	}
	if len(slices.Compact(slices.Clone(hashes))) != 1 {
		t.Errorf("hashes %x", hashes)
	}
}

func TestTenThousandSwapsLeaveEntitiesAndMemoryFlat(t *testing.T) {
	s := stageIn(t, ecs.NewWorld(ecs.Workers(2)))
	defer s.Close()
	s.body, s.dresser.Remember = s.newBody("Hand"), 0
	outfits := []ecs.Entity{s.costume(), s.bake("", s.cloth("coat", sheet(-0.5, 2.5, 0.06), outfit.Over(2, 0.1)))}
	crowd := ecs.InstantiateN(s.World, s.body, 20)
	swap := func(times int) (entities, matrices int, heap int64) {
		for i := range times / len(crowd) {
			for j, c := range crowd {
				s.requests.Send(outfit.Request{Character: c, Off: outfits[(i+j)%2], On: outfits[(i+j+1)%2]})
			}
			s.apply()
		}
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return s.Len(), len(skin.BufferOf(s.World).Matrices()), int64(m.HeapAlloc)
	}
	entities, matrices, heap := swap(1000)
	// A leak of 8 bytes a swap would pass the bound.
	if e, m, h := swap(10_000); e != entities || m != matrices || h > heap+64<<10 {
		t.Errorf("%d entities, %d matrices and %d bytes have become %d, %d and %d", entities, matrices, heap, e, m, h)
	}
}

// inPlayback is an observer, so it is called in the middle of a structural change.
type inPlayback struct {
	call func() `ecs:"unchecked"`
}

func (p *inPlayback) Observe(ecs.Chunk) { p.call() }

func TestCastsOverlapPlayback(t *testing.T) {
	if runtime.GOMAXPROCS(0) < 2 {
		t.Skip("needs two cores")
	}
	s := newStage(t, ecs.Workers(2))
	costume, c := s.costume(), s.dressed()

	// Keep the other worker busy, so that no ray can be cast before playback has begun.
	busy, release := make(chan struct{}), make(chan struct{})
	blocker := s.Pool().Schedule(jobs.Job{Run: func(*jobs.Scope) { close(busy); <-release }})
	<-busy
	before, during := int64(-1), int64(-1)
	s.AddObserver("probe", ecs.OnAdd[physics.Dynamic](), &inPlayback{func() {
		if before >= 0 {
			return
		}
		before = s.dresser.Stats().Rays
		close(release)
		for deadline := time.Now().Add(10 * time.Second); s.dresser.Stats().Rays == before && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		during = s.dresser.Stats().Rays
		s.wantHidden(c, "flesh") // nothing is submitted until the end
	}})
	s.apply(outfit.Request{Character: c, On: costume})
	blocker.Wait()
	if before != 0 || during != 18 {
		t.Errorf("playback began after %d rays and ended after %d, want 0 and 18", before, during)
	}
	s.wantHidden(c, "flesh", span(4, 11)...)
}

func TestIdleSystemAllocatesNothing(t *testing.T) {
	s := stageIn(t, ecs.NewWorld(ecs.Workers(1)))
	defer s.Close()
	s.body = s.newBody("Hand")
	c := s.dressed(s.weapon("sword"))
	if n := testing.AllocsPerRun(20, func() { ecs.Set(s.World, c, transform.At(1, 0, 0)); s.apply() }); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}
