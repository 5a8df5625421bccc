package replica_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	zoo "github.com/weft/weft/internal/menagerie"
)

// gossip notes the name of each link's target, after its sign.
type gossip struct {
	Link  ecs.ObservedLink[zoo.Likes]
	Name  ecs.Lookup[ecs.Name]
	sign  string
	heard *strings.Builder
}

func (o *gossip) Observe(ecs.Chunk) {
	target, _ := o.Link.Get()
	name, _ := o.Name.Get(target)
	fmt.Fprint(o.heard, o.sign, name)
}

func TestAClientsObserversHearOfJustTheLinksThatComeAndGo(t *testing.T) {
	p, heard := newPair(t, replicated), &strings.Builder{}
	p.here.AddObserver("made", ecs.OnRelate[zoo.Likes](), &gossip{sign: "+", heard: heard})
	p.here.AddObserver("gone", ecs.OnUnrelate[zoo.Likes](), &gossip{sign: "-", heard: heard})
	expect := func(want string) {
		t.Helper()
		p.sync(t)
		equal(t, "the calls", heard.String(), want)
		heard.Reset()
	}
	w := p.there
	fan, a, b, c := w.Spawn(ecs.Name("fan")), w.Spawn(ecs.Name("a")), w.Spawn(ecs.Name("b")), w.Spawn(ecs.Name("c"))
	for _, target := range []ecs.Entity{a, b, c} {
		ecs.Relate(w, fan, target, zoo.Likes{})
	}
	expect("+a+b+c")
	ecs.Unrelate[zoo.Likes](w, fan, a)
	ecs.Relate(w, fan, b, zoo.Likes{Much: 1})
	expect("-a")
	w.Destroy(b)
	ecs.Relate(w, fan, a, zoo.Likes{})
	expect("-b+a")
	w.Destroy(fan)
	expect("-c-a")
}
