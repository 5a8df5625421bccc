package replica_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	zoo "github.com/weft/weft/internal/menagerie"
	"github.com/weft/weft/scene"
)

var writeDeltas = flag.String("deltas.write", "", "save a sample to this folder, to keep beside those of earlier formats")

// A sample is a folder with these deltas, each of which follows on from the one
// before, and with a text that describes the server's entities after each.
var sampleDeltas = []string{"whole", "changes", "narrowed"}

var sampleTypes = replicated.With(scene.Types{"poster": poster{}})

// text describes the entities in order, and then the pixels of the world's posters.
func (p picture) text(w *ecs.World) string {
	var b strings.Builder
	for _, e := range slices.Sorted(maps.Keys(p)) {
		fmt.Fprint(&b, e, " ", p[e])
	}
	posters := ecs.NewQuery[struct {
		ecs.Query
		Poster ecs.Read[poster]
	}](w)
	for poster := range ecs.Each(posters.Poster) {
		fmt.Fprintf(&b, "poster %d\n", blob.Slice(poster.Of, poster.Of.Get().Pixels))
	}
	return b.String()
}

func writeSample(t *testing.T, dir string) {
	p := newPair(t, sampleTypes)
	zoo.AddSystems(p.there, 12)
	zoo.Populate(p.there, 12)
	sign, server := p.there.Spawn(ecs.Name("sign")), newReader(p.there)
	for i, name := range sampleDeltas {
		for range 15 {
			succeed(t, p.there.Update(zoo.Frame))
		}
		var b blob.Builder
		ecs.Add(p.there, sign, poster{Of: must(blob.Build(&b, picture2D{blob.NewArray(&b, []byte{1, 2, byte(i)})}))})
		ecs.Relate(p.there, sign, p.there.Spawn(ecs.Name("reader")), zoo.Likes{Much: float64(i), Via: sign})
		inView := func(e ecs.Entity) bool { return name != "narrowed" || e == sign || e.Index()%2 == 0 }
		p.view.SetEntities(slices.DeleteFunc(server.all.AppendEntities(nil), func(e ecs.Entity) bool { return !inView(e) }))
		path := filepath.Join(dir, name)
		succeed(t, errors.Join(
			os.WriteFile(path+".delta", p.sync(t), 0o600),
			os.WriteFile(path+".txt", []byte(server.served(inView).text(p.there)), 0o600),
		))
	}
}

func applySample(t *testing.T, dir string) {
	p := newPair(t, sampleTypes)
	for _, name := range sampleDeltas {
		path := filepath.Join(dir, name)
		equal(t, name+" is applied", must(p.client.Apply(must(os.ReadFile(path+".delta")))), true)
		equal(t, "after "+name+", the client", newReader(p.here).received().text(p.here), string(must(os.ReadFile(path+".txt"))))
	}
}

// Every later release must apply these files: never write them again.
func TestDeltaFormat1StaysReadable(t *testing.T) { applySample(t, "testdata/format1") }

func TestANewSampleApplies(t *testing.T) {
	dir := *writeDeltas
	if dir == "" {
		dir = t.TempDir()
	}
	writeSample(t, dir)
	applySample(t, dir)
}
