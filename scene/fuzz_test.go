package scene_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/weft/weft/internal/menagerie"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/internal/format"
)

// seeds returns the frozen file, and a small scene for each of its entities.
func seeds(f *testing.F) []*scene.Scene {
	frozen, w := must(scene.Open(frozenBinary)), newWorld(f)
	scenes := []*scene.Scene{frozen, must(scene.Parse([]byte(handWritten))), level(f)}
	for _, e := range must(frozen.Load(w, types)).Entities() {
		s, _, err := scene.Capture(w, types, scene.Only(e))
		scenes = append(scenes, must(s, err))
	}
	return scenes
}

func FuzzBinary(f *testing.F) {
	for _, s := range seeds(f) {
		f.Add(s.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		data = bytes.Clone(data)
		format.Seal(data) // or next to nothing would get past the checksums
		exercise(t, data)
	})
}

// FuzzCheckpoint checks that data is refused, or else loads as a world whose storage is sound.
func FuzzCheckpoint(f *testing.F) {
	f.Add(must(os.ReadFile(frozenCheckpoint)))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = bytes.Clone(data)
		format.Seal(data)
		c, err := scene.ReadCheckpoint(bytes.NewReader(data))
		if err != nil {
			return
		}
		sameList(t, "its differences from itself", lines(c, c, nil))
		w := zoo(t, 0, 1, 14)
		w.Spawn(Position{})
		hash := w.Hash()
		if _, err := c.Load(w, menagerie.Types, scene.AllowLoss()); err != nil {
			equal(t, "the hash after an error", w.Hash(), hash)
			return
		}
		succeed(t, w.Check())
		carry(t, w, zoo(t, 0, 1, 14), menagerie.Types)
	})
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(handWritten))
	f.Add(must(os.ReadFile(frozenJSON)))
	for _, s := range seeds(f) {
		f.Add(must(s.JSON()))
	}
	f.Fuzz(exercise)
}

// exercise checks that data is refused, or else is a scene with which all is well.
func exercise(t *testing.T, data []byte) {
	s, err := scene.Parse(data)
	if err != nil || len(s.Bytes()) > 1<<16 {
		return
	}
	if text, err := s.JSON(); err == nil {
		again, err := scene.Parse(text)
		if err != nil || !bytes.Equal(must(again.JSON()), text) {
			t.Fatalf("its JSON form does not come back: %v\n%s", err, text)
		}
	}
	w := newWorld(t)
	w.Spawn(Position{})
	hash := w.Hash()
	in, err := s.Load(w, types, scene.AllowLoss())
	if err != nil {
		equal(t, "the hash after an error", w.Hash(), hash)
		return
	}
	equal(t, "the number of entities", w.Len(), 1+s.Info().Entities)
	// Saving verifies every bool, and reports every entity that is not alive.
	// A Level may have been a negative number in the file, and then refuses to be saved.
	if _, dangling, err := scene.Capture(w, types); len(dangling) > 0 || err != nil && !strings.Contains(err.Error(), "below ground") {
		t.Fatalf("the world has bad values: %v, %v", err, dangling)
	}
	if sections := in.Sections(); len(sections) > 0 {
		in.Unload(sections[0])
	}
	if err := in.Load(); err != nil {
		t.Fatal(err)
	}
	if err := in.Reload(s); err != nil {
		t.Fatal(err)
	}
	in.Unload()
}
