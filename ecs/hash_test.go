package ecs_test

import (
	"testing"

	"github.com/weft/weft/ecs"
)

// Replays and lockstep peers outlive a version of the library, so the same calls
// must keep giving the same hash. These are the hashes of the first release.
func TestRecordedHashesStay(t *testing.T) {
	for seed, want := range map[uint64]uint64{1: 0x5778a9bea13f13a7, 2: 0x6d0cafb6dad68b2b, 3: 0x12c7161f130efd72} {
		if got := seasons(t, seed); got != want {
			t.Errorf("seed %d: the hashes fold to %#x; want %#x", seed, got, want)
		}
	}
}

// breed's name is part of the key of its random stream.
type breed struct {
	having[Aim]
	Rand ecs.Rand
	Cmd  ecs.Commands
}

func (j *breed) Update() {
	for _, e := range j.AppendEntities(nil) {
		if n := j.Rand.For(e).IntN(40); n < 3 {
			ecs.Add(j.Cmd, j.Cmd.Instantiate(e), Score{N: n})
			j.Cmd.Destroy(e)
		}
	}
}

// seasons runs a world in which archetypes come and go, slowly enough for their
// tables to be retired and made again, and folds the hashes of all its frames.
func seasons(t *testing.T, seed uint64) (sum uint64) {
	t.Helper()
	w := newWorld(t, ecs.Workers(1), ecs.Seed(seed))
	w.AddSystem("breed", &breed{})
	random, cmd := ecs.NewRandom(seed), ecs.NewCommands(w)
	living, members := ecs.NewQuery[having[Value]](w), ecs.NewQuery[teams](w)
	for frame := range 300 {
		to := []ecs.Target{w, cmd}[random.IntN(2)]
		if frame%25 == 0 {
			w.SpawnN(random.IntN(400), Value{frame})
		}
		w.Spawn(Value{}, Shield{N: frame})
		all := living.AppendEntities(nil)
		some := all[random.IntN(len(all)):]
		switch team := (Team{N: random.IntN(6)}); random.IntN(8) {
		case 0:
			ecs.AddMany(to, some, team)
		case 1:
			members.Team.Only(team)
			to.DestroyAll(members)
		case 2:
			ecs.Add(to, some[0], Aim{to.Spawn(Value{}, team)})
		case 3:
			ecs.Relate(to, some[0], all[0], Likes{N: frame})
		case 4:
			ecs.Append(to, some[0], Item{A: frame})
		case 5:
			ecs.RemoveMany[Team](to, some)
		case 6:
			to.Destroy(some[len(some)/2:]...)
		default:
			ecs.Apply(to, ecs.Change{Remove: []any{Shield{}}, Add: []any{Tag{}}}, some[:(len(some)+3)/4]...)
		}
		must(t, cmd.Playback())
		step(t, w)
		sum = ecs.NewRandom(sum ^ w.Hash()).Uint64()
	}
	return sum
}
