package scene_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/effort"
	"github.com/weft/weft/internal/menagerie"
	"github.com/weft/weft/scene"
)

func zoo(t testing.TB, seed uint64, workers, population int) *ecs.World {
	w := ecstest.NewWorld(t, ecs.Seed(seed), ecs.Workers(workers))
	menagerie.AddSystems(w, population)
	return w
}

// run returns the hash after each of some frames.
func run(t testing.TB, w *ecs.World, frames int) (hashes []uint64) {
	t.Helper()
	for range frames {
		succeed(t, w.Update(menagerie.Frame))
		hashes = append(hashes, w.Hash())
	}
	return hashes
}

func bytesOf(t testing.TB, w *ecs.World, types scene.Types) []byte {
	t.Helper()
	c, err := scene.CaptureCheckpoint(w, types)
	succeed(t, err)
	var data bytes.Buffer
	must(c.WriteTo(&data))
	return data.Bytes()
}

func resume(data []byte, w *ecs.World, types scene.Types, options ...scene.Option) (losses []string, err error) {
	c, err := scene.ReadCheckpoint(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return c.Load(w, types, options...)
}

// carry takes a world through a checkpoint into another.
func carry(t testing.TB, from, to *ecs.World, types scene.Types) {
	t.Helper()
	_, err := resume(bytesOf(t, from, types), to, types)
	succeed(t, err)
	succeed(t, to.Check())
}

func TestARunGoesOnAlikeFromAnyTick(t *testing.T) {
	for seed := range uint64(effort.Cases(8)) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			random := ecs.NewRandom(seed)
			population := []int{6, 60, 60, 900}[seed%4]
			original, undisturbed, other := zoo(t, seed, 2, population), zoo(t, seed, 1, population), zoo(t, ^seed, 1+random.IntN(3), population)
			menagerie.Populate(original, population)
			menagerie.Populate(undisturbed, population)
			before := random.IntN(70)
			run(t, original, before)
			if seed%3 == 0 { // its clock is ahead, and it holds something else
				menagerie.Populate(other, 20)
				run(t, other, 90)
			}
			carry(t, original, other, menagerie.Types)
			equal(t, "the hash", other.Hash(), original.Hash())
			sameList(t, "the differences", slices.Collect(must(scene.Diff(original, other, menagerie.Types))))
			want := run(t, undisturbed, before+40)[before:]
			sameList(t, "the saved run", run(t, original, 40), want...)
			sameList(t, "the resumed run", run(t, other, 40), want...)
		})
	}
}

// Every later release must resume this file: never write it again.
const frozenCheckpoint = "testdata/format1.ckpt"

func TestCheckpointFormat1StaysReadable(t *testing.T) {
	const atLoad, later = 0xa9eb86ef75235c7b, 0x4ac90d36dc7855eb
	w := zoo(t, 0, 2, 14)
	sameList(t, "losses", must(must(scene.OpenCheckpoint(frozenCheckpoint)).Load(w, menagerie.Types)))
	equal(t, "the hash", w.Hash(), atLoad)
	equal(t, "the hash 30 frames on", run(t, w, 30)[29], later)
}

func TestAResumedRunSavesTheSameBytes(t *testing.T) {
	original, other := zoo(t, 1, 2, 60), zoo(t, 2, 1, 60)
	menagerie.Populate(original, 60)
	run(t, original, 33)
	carry(t, original, other, menagerie.Types)
	for range 2 {
		equal(t, "the bytes are equal", bytes.Equal(bytesOf(t, original, menagerie.Types), bytesOf(t, other, menagerie.Types)), true)
		equal(t, "the version", other.Version(), original.Version())
		run(t, original, 9)
		run(t, other, 9)
	}
}

// The two runs have equal stamps on unequal values, which snapshots must not take for unchanged.
func TestSnapshotsOutlastALoad(t *testing.T) {
	a, b := newWorld(t), newWorld(t)
	a.Spawn(Position{X: 1})
	b.Spawn(Position{X: 2})
	types := scene.Types{"Position": Position{}}
	before, was := must(a.Snapshot()), a.Hash()
	carry(t, b, a, types)
	after := must(a.Snapshot())
	for range 2 {
		a.Restore(before)
		equal(t, "the hash before", a.Hash(), was)
		a.Restore(after)
		equal(t, "the hash after", a.Hash(), b.Hash())
	}
}

// mark returns a function that takes a zoo back to the present, with the resource that snapshots leave alone.
func mark(w *ecs.World) (restore func()) {
	snapshot, weather := must(w.Snapshot()), *ecs.Resource[menagerie.Weather](w)
	weather.Rain = slices.Clone(weather.Rain)
	return func() {
		w.Restore(snapshot)
		*ecs.Resource[menagerie.Weather](w) = menagerie.Weather{Rain: slices.Clone(weather.Rain), Front: weather.Front}
	}
}

func TestRollbackWorksAfterALoad(t *testing.T) {
	original, other := zoo(t, 5, 1, 60), zoo(t, 6, 1, 60)
	menagerie.Populate(original, 60)
	menagerie.Populate(other, 60)
	run(t, original, 20)
	run(t, other, 20)
	own := mark(other)
	ownFuture := run(t, other, 10)
	carry(t, original, other, menagerie.Types)
	loaded := mark(other)
	want := run(t, original, 10)
	for range 2 {
		sameList(t, "the loaded run", run(t, other, 10), want...)
		own()
		sameList(t, "its own run", run(t, other, 10), ownFuture...)
		loaded()
	}
}

type headcount struct {
	ecs.Query
	n int
}

func (o *headcount) Observe(c ecs.Chunk) { o.n += c.Len() }

func TestPresentationHearsOfALoad(t *testing.T) {
	saved, w := newWorld(t), newWorld(t)
	saved.SpawnN(3, Score{})
	old := w.SpawnN(2, Score{})
	came, went := &headcount{}, &headcount{}
	w.AddObserver("came", ecs.OnAdd[Score](), came).SetPresentation(true)
	w.AddObserver("went", ecs.OnRemove[Score](), went).SetPresentation(true)
	view := ecs.NewQuery[struct {
		ecs.Query
		_       ecs.Added[Score]
		Removed ecs.Removed[Score]
	}](w)
	for range 9 {
		view.Advance()
	}
	carry(t, saved, w, scene.Types{"Score": Score{}})
	equal(t, "came, went, added", [3]int{came.n, went.n, view.Count()}, [3]int{3, 2, 3})
	sameList(t, "removed", view.Removed.All(), old...)
}

type starter struct {
	started, stopped int
	found            bool
}

func (s *starter) Update()             {}
func (s *starter) OnStop(_ *ecs.World) { s.stopped++ }

func (s *starter) OnStart(w *ecs.World) {
	s.started, s.found = s.started+1, w.Len() > 0
	w.Spawn(Tag{})
}

func TestSystemsStartAndStopAsTheCheckpointHasThem(t *testing.T) {
	types, job := scene.Types{"Tag": Tag{}}, &starter{}
	saved, w := newWorld(t), newWorld(t)
	saved.AddSystem("s", &starter{})
	w.AddSystem("s", job)
	atRest := bytesOf(t, saved, types)
	run(t, saved, 1)
	carry(t, saved, w, types)
	sameList(t, "the run", run(t, w, 2), run(t, saved, 2)...)
	equal(t, "the job", *job, starter{started: 1, found: true})
	must(resume(atRest, w, types))
	equal(t, "stops and entities", [2]int{job.stopped, w.Len()}, [2]int{1, 0})
}

type (
	rounded float64
	exactly struct {
		NaN, Zero float32
		Rounded   rounded
		Big       big.Int
		When      time.Time
		Hidden    int  `scene:"-"`
		Cache     *int `scene:"-"`
		Dead      ecs.Entity
		ByEntity  map[ecs.Entity]int
	}
)

func (r rounded) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(r), 10), nil }
func (r *rounded) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	*r = rounded(n)
	return err
}

func TestACheckpointKeepsWhatScenesRoundOff(t *testing.T) {
	saved, w := newWorld(t), newWorld(t)
	dead := saved.Spawn()
	saved.Destroy(dead)
	const payload = 0xffc00123
	e := saved.Spawn(Tag{}, exactly{
		NaN: math.Float32frombits(payload), Zero: float32(math.Copysign(0, -1)), Rounded: 2.5, Big: *big.NewInt(-7),
		When: time.Date(2001, 2, 3, 4, 5, 6, 7, time.UTC), Hidden: 9, Dead: dead, ByEntity: map[ecs.Entity]int{dead: 1},
	})
	carry(t, saved, w, scene.Types{"exactly": exactly{}, "Tag": scene.Type{Value: Tag{}, Transient: true}})
	equal(t, "the hash", w.Hash(), saved.Hash())
	equal(t, "the NaN", math.Float32bits(get[exactly](t, w, e).NaN), payload)
}

func TestAPoolJoinsTheBlobsOfACheckpointToTheProgramsOwn(t *testing.T) {
	program := func() (*ecs.World, menagerie.Herd, scene.Option) {
		pool := new(blob.Pool)
		song := blob.Share(pool, must(blob.Build(new(blob.Builder), menagerie.Song{Pitch: 3})))
		return newWorld(t), menagerie.Herd{Song: song}, scene.ShareBlobs(pool)
	}
	saved, herd, _ := program()
	saved.Spawn(herd)
	w, own, share := program()
	must(resume(bytesOf(t, saved, menagerie.Types), w, menagerie.Types, share))
	saved.Spawn(herd)
	w.Spawn(own)
	equal(t, "shared values", len(ecs.SharedValues[menagerie.Herd](w)), 1)
	equal(t, "the hash", w.Hash(), saved.Hash())
}

type settings struct {
	Level int
	Inner struct {
		Names []string
		Log   func() `scene:"-"`
	}
	Lock sync.Mutex `checkpoint:"-"`
	Hits int        `checkpoint:"-"`
}

func TestResourcesAreReplacedOnlyAsFarAsTheyAreNamedAndStored(t *testing.T) {
	saved, w := newWorld(t), newWorld(t)
	ecs.Resource[settings](saved).Level, ecs.Resource[settings](saved).Hits, ecs.Resource[Counter](saved).N = 3, 1, 1
	mine := ecs.Resource[settings](w)
	mine.Inner.Names, mine.Inner.Log, mine.Hits = []string{"old"}, func() {}, 2
	ecs.Resource[Counter](w).N, ecs.Resource[Position](w).X = 2, 2
	carry(t, saved, w, scene.Types{"settings": settings{}, "Position": Position{}})
	equal(t, "the stored fields", mine.Level == 3 && mine.Inner.Names == nil, true)
	equal(t, "the others", mine.Inner.Log != nil && mine.Hits == 2, true)
	equal(t, "an unnamed resource", ecs.Resource[Counter](w).N, 2)
	equal(t, "one that the saved world never used", ecs.Resource[Position](w).X, 0)
}

type Counter struct{ N int }

type counting struct{ Counter ecs.WriteRes[Counter] }

func (j *counting) Update() { j.Counter.Get().N++ }

func TestAResourceThatNoResultDependsOnNeedsNoName(t *testing.T) {
	w := newWorld(t)
	system := w.AddSystem("s", &counting{})
	bytesOf(t, w, scene.Types{"Counter": scene.Type{Value: Counter{}, Transient: true}})
	system.SetPresentation(true)
	equal(t, "types saved", len(must(scene.CaptureCheckpoint(w, nil)).Info().Types), 0)
}

// keeper is a job and a resource with any state.
type keeper struct{ state any }

func (k *keeper) Update()                {}
func (k *keeper) SaveState() any         { return k.state }
func (k *keeper) RestoreState(state any) { k.state = state }

func TestAStateThatIsAtFirstNilNeedsAName(t *testing.T) {
	saved, w, job := newWorld(t), newWorld(t), &keeper{}
	saved.AddSystem("s", &keeper{&Counter{4}})
	w.AddSystem("s", job)
	data := bytesOf(t, saved, nil)
	_, err := resume(data, w, nil)
	wantError(t, err, `scene_test.keeper of system "s"`, "scene_test.Counter", "name that type")
	must(resume(data, w, scene.Types{"state": Counter{}}))
	equal(t, "the state", *job.state.(*Counter), Counter{4})
}

type listening[T any] struct{ Events ecs.Receive[T] }

func (*listening[T]) Update() {}

func TestWhatCannotBeSavedIsNamedBeforeAnythingIsWritten(t *testing.T) {
	type (
		pointing struct{ To *int }
		dated    struct{ At time.Time }
		calling  struct{ F func() }
	)
	n := new(int)
	types := scene.Types{"pointing": pointing{}, "dated": dated{}, "calling": calling{}, "exactly": exactly{}}
	for want, build := range map[string]func(w *ecs.World){
		`entity 0:1 "x" has a scene_test.Tag, which is not`: func(w *ecs.World) { w.Spawn(Tag{}, ecs.Name("x")) },
		"lately in use has a scene_test.Tag":                func(w *ecs.World) { w.Destroy(w.Spawn(Tag{})) },
		"pointing.To is a *int":                             func(w *ecs.World) { w.Spawn(pointing{}) },
		"exactly.Cache: it cannot be saved and is not zero": func(w *ecs.World) { w.Spawn(exactly{Cache: n}) },
		"dated.At: the time.Time does not come back":        func(w *ecs.World) { w.Spawn(dated{time.Now()}) },
		"scene_test.calling.F is a func()":                  func(w *ecs.World) { ecs.Resource[calling](w) },
		"the resource scene_test.keeper has state":          func(w *ecs.World) { ecs.Resource[keeper](w) },
		`scene_test.keeper of system "s".F is a func()`:     func(w *ecs.World) { w.AddSystem("s", &keeper{calling{}}) },
		"a job writes the resource scene_test.Counter":      func(w *ecs.World) { w.AddSystem("s", &counting{}) },
		"another pointer does too":                          func(w *ecs.World) { w.AddSystem("s", &keeper{[]*int{n, n}}) },
		"has a scene_test.ChildOf":                          func(w *ecs.World) { ecs.Relate(w, w.Spawn(), w.Spawn(), ChildOf{}) },
		"yet to read events of type scene_test.Counter": func(w *ecs.World) {
			w.AddSystem("s", &listening[Counter]{})
			ecs.NewSend[Counter](w).Send(Counter{})
		},
	} {
		w, dir := newWorld(t), t.TempDir()
		build(w)
		wantError(t, scene.SaveCheckpoint(filepath.Join(dir, "run.ckpt"), w, types), "run.ckpt", want)
		equal(t, "files", len(must(os.ReadDir(dir))), 0)
	}
}

func TestOtherSystemsAreNamed(t *testing.T) {
	nothing := func(*ecs.World) {}
	usual := func(w *ecs.World) {
		w.AddSystem("a", nothing)
		w.AddGroup("fixed", ecs.FixedStep(time.Second, 2)).AddSystem("b", &keeper{})
	}
	saved := newWorld(t)
	usual(saved)
	run(t, saved, 3)
	data := bytesOf(t, saved, nil)
	for want, build := range map[string]func(w *ecs.World){
		`the checkpoint has the system "a", and the world does not`: func(*ecs.World) {},
		`the world has the system "c", and the checkpoint does not`: func(w *ecs.World) { usual(w); w.AddSystem("c", nothing) },
		`the world has the sync point in "world"`:                   func(w *ecs.World) { usual(w); w.AddSync() },
		`the world has the OnSpawn observer "o"`:                    func(w *ecs.World) { usual(w); w.AddObserver("o", ecs.OnSpawn(), &headcount{}) },
		`system "a" comes after the system "fixed/b" in the world`: func(w *ecs.World) {
			w.AddGroup("fixed", ecs.FixedStep(time.Second, 2)).AddSystem("b", &keeper{})
			w.AddSystem("a", nothing)
		},
		`takes steps of 2s, at most 2 at a time in the world, and takes steps of 1s`: func(w *ecs.World) {
			w.AddSystem("a", nothing)
			w.AddGroup("fixed", ecs.FixedStep(2*time.Second, 2)).AddSystem("b", &keeper{})
		},
		`system "a" has the jobs [scene_test.keeper] in the world, and [func] in the checkpoint`: func(w *ecs.World) { w.AddSystem("a", &keeper{}) },
	} {
		w := newWorld(t)
		build(w)
		w.Spawn()
		was := w.Hash()
		_, err := resume(data, w, nil)
		wantError(t, err, want)
		equal(t, "the hash after an error", w.Hash(), was)
		losses := must(resume(data, w, nil, scene.AllowLoss()))
		equal(t, "the tick, when the difference is allowed", w.Tick() == 3 && len(losses) > 0, true)
	}
	w := newWorld(t)
	usual(w)
	w.AddSystem("draw", nothing).SetPresentation(true)
	sameList(t, "losses to a system that presents", must(resume(data, w, nil)))
}

func TestTypesMigrateInACheckpoint(t *testing.T) {
	type (
		HealthV1 struct{ Now, Spare int16 }
		Health   struct {
			ecs.Tracked
			ecs.Enableable
			Left int32 `scene:"was=Now"`
		}
		MoodV1 struct{ Angry bool }
		Mood   struct{ Heat float32 }
	)
	saved, w := newWorld(t), newWorld(t)
	few := saved.SpawnN(3, HealthV1{Now: 5}, Tag{})
	many := saved.SpawnN(300, HealthV1{Now: 7})
	ecs.Resource[MoodV1](saved).Angry = true
	data := bytesOf(t, saved, scene.Types{"Health": HealthV1{}, "Tag": Tag{}, "Mood": MoodV1{}})
	types := scene.Types{"game.Health": scene.Type{Value: Health{}, Formerly: []string{"Health"}}, "Mood": scene.Type{
		Value: Mood{}, Convert: []any{func(MoodV1) Mood { return Mood{40} }},
	}}
	_, err := resume(data, w, types)
	wantError(t, err, "Tag is not in the Types")
	sameList(t, "losses", must(resume(data, w, types, scene.AllowLoss("Tag"))), "Health.Spare is gone", "Tag is not in the Types")
	succeed(t, w.Check()) // the two tables are now one
	equal(t, "values", [2]int32{get[Health](t, w, few[2]).Left, get[Health](t, w, many[299]).Left}, [2]int32{5, 7})
	equal(t, "the resource", ecs.Resource[Mood](w).Heat, 40)
	equal(t, "enabled and new", ecs.NewQuery[struct {
		ecs.Query
		_ ecs.Added[Health]
	}](w).Count(), 303)
}

func TestADamagedCheckpointLeavesTheWorldAlone(t *testing.T) {
	saved, w := zoo(t, 1, 1, 6), zoo(t, 2, 1, 6)
	menagerie.Populate(saved, 6)
	menagerie.Populate(w, 6)
	run(t, saved, 9)
	data, was := bytesOf(t, saved, menagerie.Types), w.Hash()
	for at := 0; at < len(data); at += 7 {
		damaged := slices.Clone(data)
		damaged[at] ^= 1 << (at % 8)
		for _, bad := range [][]byte{damaged, data[:at]} {
			if _, err := resume(bad, w, menagerie.Types); err == nil || w.Hash() != was {
				t.Fatalf("damage at byte %d: error %v, and the world has changed: %v", at, err, w.Hash() != was)
			}
		}
	}
}

func TestFilesOfOtherKindsAndSizesAreNamed(t *testing.T) {
	dir, w := t.TempDir(), newWorld(t)
	path := func(name string) string { return filepath.Join(dir, name) }
	succeed(t, scene.SaveCheckpoint(path("run"), w, nil))
	must(scene.Save(path("level.weft"), w, nil))
	must(scene.Save(path("level.json"), w, nil))
	data := must(os.ReadFile(path("run")))
	succeed(t, os.WriteFile(path("text"), bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), 0o600))
	succeed(t, os.WriteFile(path("empty"), nil, 0o600))
	succeed(t, os.WriteFile(path("huge"), data, 0o600))
	succeed(t, os.Truncate(path("huge"), 3<<30))
	for name, want := range map[string]string{
		"level.weft": "it is a scene", "level.json": "it is a scene", "text": "as if it were text", "empty": "it is empty", "huge": "follow its end",
	} {
		wantError(t, scene.LoadCheckpoint(path(name), w, nil), name, want)
	}
	_, err := scene.Open(path("run"))
	equal(t, "it is said to be a checkpoint", errors.Is(err, scene.ErrCheckpoint), true)
	wantError(t, scene.LoadCheckpoint(path("run"), w, nil, scene.Sections(0)), "leave Sections out")
}

func TestACheckpointIsWrittenWhileTheWorldGoesOn(t *testing.T) {
	w, other := zoo(t, 1, 2, 60), zoo(t, 1, 1, 60)
	menagerie.Populate(w, 60)
	run(t, w, 10)
	c := must(scene.CaptureCheckpoint(w, menagerie.Types))
	reader, writer := io.Pipe()
	go func() {
		for range 2 {
			must(c.WriteTo(writer))
		}
	}()
	want := run(t, w, 10)
	for _, c := range []*scene.Checkpoint{must(scene.ReadCheckpoint(reader)), must(scene.ReadCheckpoint(reader)), c} {
		must(c.Load(other, menagerie.Types))
		sameList(t, "the run", run(t, other, 10), want...)
	}
}
