package query_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
)

type (
	Score struct {
		ecs.Tracked
		Value int
	}
	Frozen  struct{ ecs.Enableable }
	Burning struct{}
	Team    struct {
		ecs.Shared
		Number int
	}
)

type terms struct {
	ecs.Query
	Score ecs.Read[Score]
	Team  ecs.ReadShared[Team]
	_     ecs.Without[Frozen]
	_     ecs.Without[Burning]
}

func (q *terms) scores() map[ecs.Entity]int {
	scores := map[ecs.Entity]int{}
	for c := range q.Chunks() {
		for i, e := range c.Entities() {
			scores[e] = q.Score.Read(c)[i].Value
		}
	}
	return scores
}

// A mirror copies the scores of one team a run, by its filter alone.
type mirror struct {
	terms
	_       ecs.ChangedEntity[Score]
	Gone    ecs.Removed[Score]
	team    int
	copies  map[ecs.Entity]int
	repeats int
}

func (m *mirror) Update() {
	for _, e := range m.Gone.All() {
		delete(m.copies, e)
	}
	m.Team.Only(Team{Number: m.team})
	for e, score := range m.scores() {
		if m.copies[e] == score {
			m.repeats++
		}
		m.copies[e] = score
	}
}

// A meddler makes random changes. Every score that it writes is new.
type meddler struct {
	*rand.Rand
	entities []ecs.Entity
	writes   int
}

func (m *meddler) change(w *ecs.World, to ecs.Target) {
	m.writes++
	e := m.entities[m.IntN(len(m.entities))]
	if !w.Alive(e) {
		return
	}
	switch m.IntN(12) {
	case 0, 1, 2:
		ecs.Add(to, e, Score{Value: m.writes})
	case 3:
		ecs.Remove[Score](to, e)
	case 4:
		ecs.Add(to, e, Burning{})
	case 5, 6:
		ecs.Remove[Burning](to, e)
	case 7:
		ecs.Set(to, e, Team{Number: m.IntN(2)})
	case 8:
		ecs.SetActive(to, m.IntN(3) > 0, e)
	default:
		ecs.SetEnabled[Frozen](to, e, m.IntN(3) == 0)
	}
}

func (m *meddler) meddle(w *ecs.World) {
	for range m.IntN(3) {
		m.change(w, w)
	}
	commands := ecs.NewCommands(w)
	for range m.IntN(4) {
		m.change(w, commands)
	}
	if err := commands.Playback(); err != nil {
		panic(err)
	}
}

func TestAFilterByEntityMissesNoWriteWheneverItsRowComesToMatch(t *testing.T) {
	for seed := range uint64(96) {
		presents, restores, teams := seed%2 == 0, seed%4 < 2, 1+int(seed%8/4)
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := ecstest.NewWorld(t, ecs.Workers(1))
			d := &meddler{Rand: rand.New(rand.NewPCG(seed, 1)), entities: w.SpawnN(6, Team{}, Frozen{})}
			m, all := &mirror{copies: map[ecs.Entity]int{}}, ecs.NewQuery[terms](w)
			w.AddSystem("before", d.meddle)
			w.AddSystem("mirror", m).SetPresentation(presents)
			w.AddSystem("compare", func(w *ecs.World) {
				all.Team.Only(Team{Number: m.team})
				for e, score := range all.scores() {
					if m.copies[e] != score {
						t.Errorf("tick %d: the copy of %v is %d, want %d", w.Tick(), e, m.copies[e], score)
					}
				}
				for e := range m.copies {
					if !ecs.Has[Score](w, e) {
						t.Errorf("tick %d: %v is a ghost", w.Tick(), e)
					}
				}
			})
			snap, _ := w.Snapshot() // no type holds a pointer
			saved := maps.Clone(m.copies)
			for frame := 0; frame < 80 && !t.Failed(); frame++ {
				d.meddle(w)
				switch op := d.IntN(10); {
				case op == 0:
					snap, _ = w.Snapshot()
					saved = maps.Clone(m.copies)
				case op == 1 && restores:
					w.Restore(snap)
					if !presents {
						m.copies = maps.Clone(saved)
					}
				case op < 5:
					m.team = d.IntN(teams)
				}
				if d.IntN(4) == 0 {
					continue
				}
				if err := w.Update(0); err != nil {
					t.Fatal(err)
				}
			}
			if m.repeats > 0 && teams == 1 && (!presents || !restores) {
				t.Errorf("%d writes passed twice", m.repeats)
			}
		})
	}
}

type newcomers struct {
	terms
	_ ecs.Added[Score]
}

type rewritten struct {
	terms
	_ ecs.ChangedEntity[Score]
}

func TestAQueryOutsideJobsPassesEachAdditionAndEachWriteOnce(t *testing.T) {
	for seed := range uint64(30) {
		w := ecstest.NewWorld(t, ecs.Workers(1))
		d := &meddler{Rand: rand.New(rand.NewPCG(seed, 3)), entities: w.SpawnN(6, Team{}, Frozen{})}
		added, changed, all := ecs.NewQuery[newcomers](w), ecs.NewQuery[rewritten](w), ecs.NewQuery[terms](w)
		greeted, copies := map[ecs.Entity]bool{}, map[ecs.Entity]int{}
		for step := range 150 {
			d.change(w, w)
			maps.DeleteFunc(greeted, func(e ecs.Entity, _ bool) bool { return !ecs.Has[Score](w, e) })
			if d.IntN(3) > 0 {
				continue
			}
			gotAdded, gotChanged := added.scores(), changed.scores()
			for e, score := range all.scores() {
				if (gotAdded[e] != 0) == greeted[e] || (gotChanged[e] != 0) == (copies[e] == score) {
					t.Fatalf("seed %d, step %d: %v with %d passes as added: %v, as changed: %v; before, it passed as %v and %d",
						seed, step, e, score, gotAdded[e] != 0, gotChanged[e] != 0, greeted[e], copies[e])
				}
				greeted[e], copies[e] = true, score
			}
			added.Advance()
			changed.Advance()
		}
	}
}
