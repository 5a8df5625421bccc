package menagerie

import (
	"strconv"
	"time"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
)

// Frame is a time step that the fixed-step group does not divide.
const Frame = 17 * time.Millisecond

// AddSystems adds the systems and observers, which keep the population near the given one.
func AddSystems(w *ecs.World, population int) {
	songs := [...]blob.Ref[Song]{{}, song(440), song(440), song(220)}
	w.AddSystem("listen", &listen{})
	slow := w.AddGroup("slow", ecs.FixedStep(40*time.Millisecond, 2))
	watch := slow.AddSystem("watch", &watch{}, &listen{})
	slow.AddSystem("herd", &herd{songs: songs})
	w.AddSystem("stir", &stir{population: population, songs: songs})
	w.AddSync()
	w.AddSystem("crowd", &crowd{}, &weather{})
	w.AddSystem("keep", func(w *ecs.World) { watch.SetEnabled(w.Tick()%11 > 3) })
	w.AddObserver("mourn", ecs.OnDestroy(), &mourn{})
}

// Populate creates n animals, and what the systems need.
func Populate(w *ecs.World, n int) {
	w.Spawn(Log{}, ecs.Name("log"))
	beasts := w.SpawnN(n, Beast{Speed: 1}, Aim{})
	for i, e := range beasts {
		ecs.Set(w, e, Aim{beasts[i*7%n]})
	}
}

func song(pitch uint32) blob.Ref[Song] {
	r, err := blob.Build(new(blob.Builder), Song{pitch})
	if err != nil {
		panic(err)
	}
	return r
}

// log is a query for the entity that has the digest.
type log struct {
	ecs.Query
	Log ecs.Write[Log]
}

func (q *log) note(numbers ...uint64) {
	for l := range ecs.Each(q.Log) {
		for _, n := range numbers {
			l.Digest = ecs.NewRandom(l.Digest ^ n).Uint64()
		}
	}
}

type having[T any] struct {
	ecs.Query
	_ ecs.With[T]
}

// stir makes every kind of change, from all workers at once.
type stir struct {
	ecs.Query
	Beast   ecs.Write[Beast]
	Aim     ecs.Read[Aim]
	Memory  ecs.Write[Memory] `ecs:"optional"`
	_       ecs.Without[Asleep]
	Rand    ecs.Rand
	Time    ecs.Time
	Cmd     ecs.Commands
	Cries   ecs.Send[Cry]
	Beasts  having[Beast]
	Asleep  having[Asleep]
	Dead    having[ecs.Destroyed]
	Resting having[ecs.Inactive]

	population int
	crowded    bool
	songs      [4]blob.Ref[Song] `ecs:"read"`
}

func (j *stir) BeginParallel() { j.crowded = j.Beasts.Count() > j.population }

func (j *stir) UpdateParallel(c ecs.Chunk) {
	for i, e := range c.Entities() {
		random := j.Rand.For(e)
		if choice := random.IntN(60); choice < 12 {
			j.restructure(c, choice, e, j.Aim.Read(c)[i].At, random.IntN(4))
		} else if choice < 24 {
			j.alter(c, i, choice-12, random.IntN(4))
		}
	}
}

func (j *stir) restructure(c ecs.Chunk, choice int, e, other ecs.Entity, n int) {
	cmd := j.Cmd.For(c)
	switch {
	case choice < 3 && j.crowded:
		cmd.Destroy(e)
	case choice == 0:
		ecs.Set(cmd, e, Aim{cmd.Spawn(Beast{Age: n}, Aim{e}, Memory{}, ecs.Name(strconv.Itoa(n)))})
	case choice == 1:
		ecs.Add(cmd, cmd.Instantiate(e), Score{Points: n})
	case choice == 2:
		ecs.SetBuffer(cmd, cmd.Spawn(Beast{}, Aim{other}), ecs.Linked{Entity: cmd.Spawn(Marked{})})
	case choice == 3:
		ecs.Add(cmd, other, Herd{Number: n % 2, Song: j.songs[n]})
	case choice == 4:
		ecs.Append(cmd, other, Meal{Size: int8(n), From: e})
	case choice == 5:
		ecs.Add(cmd, e, Asleep{Since: j.Time.Tick()})
	case choice == 6 && n == 0:
		ecs.Add(cmd, e, Collar{Number: n})
	case choice == 7:
		ecs.Relate(cmd, e, other, Likes{Much: float64(n) / 3, Via: e})
	case choice == 8 && n == 0:
		ecs.Relate(cmd, e, other, Follows{})
	case choice == 9 && n == 0:
		ecs.Add(cmd, e, Crowding{})
	case choice == 10 && n == 0:
		ecs.Add(cmd, e, ecs.Inactive{})
	case choice == 11:
		ecs.Unrelate[Likes](cmd, e, other)
	}
}

func (j *stir) alter(c ecs.Chunk, row, choice, n int) {
	cmd, e := j.Cmd.For(c), c.Entities()[row]
	switch choice {
	case 0:
		ecs.Remove[Herd](cmd, e)
	case 1:
		ecs.Remove[Meal](cmd, e)
	case 2:
		ecs.Remove[Score](cmd, e)
	case 3:
		ecs.Add(cmd, e, Score{Points: n})
	case 4:
		j.Cries.For(c).Send(Cry{e, strconv.Itoa(n)})
	case 5, 6, 7:
		b := j.Beast.At(c, row)
		b.Age += int(b.mood % 3)
		b.Speed = b.Speed/3 + float32(n)
		b.mood += uint16(n)
	default:
		if j.Memory.Has(c) {
			j.Memory.At(c, row).remember(n)
		}
	}
}

// remember behaves otherwise for nil than for empty.
func (m *Memory) remember(n int) {
	switch {
	case m.Seen == nil:
		m.Seen = map[string]uint8{}
	case m.Trail == nil:
		m.Trail = []int16{}
	case n == 0:
		*m = Memory{}
	default:
		m.Trail = append(m.Trail, int16(n))
		m.Seen[strconv.Itoa(n)]++
	}
}

func (j *stir) EndParallel() {
	switch j.Time.Tick() % 5 {
	case 0:
		ecs.SetEnabledAll[Asleep](j.Cmd, j.Asleep, false)
	case 1:
		ecs.RemoveAll[Collar](j.Cmd, j.Dead)
	case 2:
		ecs.RemoveAll[ecs.Inactive](j.Cmd, j.Resting)
	default:
	}
}

// listen reads the events of earlier frames.
type listen struct {
	Cries ecs.Receive[Cry]
	Log   log
}

func (j *listen) Update() {
	j.Log.note(uint64(j.Cries.Missed()))
	for _, cry := range j.Cries.All() {
		j.Log.note(uint64(cry.By), uint64(cry.Text[0]))
	}
}

// watch notes what every kind of change filter passes.
type watch struct {
	Written struct {
		ecs.Query
		_ ecs.Changed[Beast]
		_ ecs.Without[Asleep]
	}
	Scored struct {
		ecs.Query
		_ ecs.ChangedEntity[Score]
		_ ecs.Without[Asleep]
	}
	Added struct {
		ecs.Query
		_ ecs.Added[Score]
		_ ecs.With[Herd]
	}
	Removed ecs.Removed[Score]
	Log     log

	found []ecs.Entity
}

func (j *watch) Update() {
	j.found = append(j.Added.AppendEntities(j.Scored.AppendEntities(j.Written.AppendEntities(j.found[:0]))), j.Removed.All()...)
	for _, e := range j.found {
		j.Log.note(uint64(e))
	}
}

// herd looks at the changes of one herd at a time, and has a state of its own.
type herd struct {
	ecs.Query
	Herd ecs.ReadShared[Herd]
	_    ecs.Changed[Aim]
	Log  log

	songs [4]blob.Ref[Song] `ecs:"read"`
	turns int
}

func (j *herd) Update() {
	j.Log.note(uint64(j.Count())) // with the setting that the last run has left
	j.turns++
	n := j.turns / 2 % 4
	j.Herd.Only(Herd{Number: n % 2, Song: j.songs[n]})
	j.Log.note(uint64(j.Count()))
}

func (j *herd) SaveState() any         { return j.turns }
func (j *herd) RestoreState(state any) { j.turns, _ = state.(int) }

// crowd counts how often the rows of each chunk have changed.
type crowd struct {
	ecs.Query
	Crowding ecs.WriteChunk[Crowding]
	_        ecs.OrderChanged
}

func (j *crowd) UpdateParallel(c ecs.Chunk) { j.Crowding.Write(c).Changes++ }

type weather struct {
	Weather ecs.WriteRes[Weather]
	Almanac ecs.WriteRes[Almanac]
	Beasts  having[Beast]
	Rand    ecs.Rand
	Log     log
}

// OnStart changes the world, which a checkpoint must not repeat.
func (j *weather) OnStart(w *ecs.World) { w.Spawn(Marked{}, ecs.Prefab{}) }

func (j *weather) Update() {
	weather, almanac := j.Weather.Get(), j.Almanac.Get()
	weather.Rain = append(weather.Rain[len(weather.Rain)/8:], j.Rand.For(weather.Front).Float32())
	weather.Front, _ = j.Beasts.Nth(len(weather.Rain))
	before := almanac.years
	if before != nil && before.Before != nil {
		j.Log.note(uint64(before.Before.Births))
		before = &year{Births: before.Births}
	}
	almanac.years = &year{j.Beasts.Count(), before}
	j.Log.note(uint64(weather.Rain[0] * 1024))
}

// mourn is an observer with random numbers.
type mourn struct {
	ecs.Query
	Aim  ecs.Read[Aim]
	Rand ecs.Rand
	Cmd  ecs.Commands
}

func (o *mourn) Observe(c ecs.Chunk) {
	for i, aim := range o.Aim.Read(c) {
		if o.Rand.For(c.Entities()[i]).IntN(2) == 0 {
			ecs.Add(o.Cmd, aim.At, Marked{})
		}
	}
}
