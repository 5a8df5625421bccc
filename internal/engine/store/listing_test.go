package store_test

import (
	"slices"
	"testing"
)

func TestATableThatStaysEmptyComesBackLast(t *testing.T) {
	for _, teams := range []uint64{3, 300} { // taken out at once, or left in place
		for ages, wantLast := range []bool{false, false, true} {
			s := newStore()
			for team := range teams {
				create(s, teamTable(s, s.Root, team), 1)
			}
			destroy(s, inOrder(s)[0])
			for range ages {
				s.Age()
			}
			e := create(s, teamTable(s, s.Root, 0), 1)[0]
			check(t, s)
			if at := slices.Index(inOrder(s), e); (at == int(teams)-1) != wantLast || (at == 0) == wantLast {
				t.Errorf("of %d tables, after %d ages it comes at %d", teams, ages, at)
			}
		}
	}
}

func TestTablesThatComeAndGoDoNotPileUpWithoutAge(t *testing.T) {
	s := newStore()
	team, last := typeOf[Team](s), uint64(0)
	for value := range uint64(6000) {
		destroy(s, create(s, teamTable(s, s.Root, value), 1)...)
		if len(s.Tables) > 1100 || len(team.Tables) > 1100 {
			t.Fatalf("%d tables are listed for no entity", len(s.Tables))
		}
		if value%100 == 0 && team.OrderVersion() <= last {
			t.Fatalf("the order version has not risen by value %d", value)
		}
		if value%100 == 0 {
			last = team.OrderVersion()
		}
	}
	check(t, s)
}

func TestTheRootOutlivesItsRetirement(t *testing.T) {
	s := newStore()
	destroy(s, create(s, s.Root, 1)...)
	s.Age()
	s.Age()
	e := create(s, s.Toggle(s.Toggle(s.Root, typeOf[Plain](s)), typeOf[Plain](s)), 1)[0]
	check(t, s)
	if at := s.Find(e); at.Table != s.Root || at.Table.Retired() {
		t.Error("an entity with no components is not in the root")
	}
}
