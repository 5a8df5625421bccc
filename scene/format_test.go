package scene_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/internal/format"
)

// The two files were written by the first release, from everything, with one
// optional record added. Every later release must read them: never write them again.
const frozenBinary, frozenJSON = "testdata/format1.weft", "testdata/format1.json"

func TestFormat1StaysReadable(t *testing.T) {
	want := everything(t).Hash()
	for _, path := range []string{frozenBinary, frozenJSON} {
		w := newWorld(t)
		equal(t, "the number of losses", len(must(scene.Load(path, w, types)).Losses()), 0)
		equal(t, "the hash of "+path, w.Hash(), want)
	}
	frozen := must(os.ReadFile(frozenBinary))
	if !bytes.Equal(must(scene.Parse(must(must(scene.Parse(frozen)).JSON()))).Bytes(), frozen) {
		t.Error("the file does not survive its JSON form")
	}
}

func TestEveryPlatformWritesTheSameBytes(t *testing.T) {
	frozen := must(os.ReadFile(frozenBinary))
	want := frozen[:bytes.LastIndex(frozen, []byte("note"))-8]
	if format.Seal(want); !bytes.Equal(capture(t, everything(t), types).Bytes(), want) {
		t.Errorf("the bytes differ from those of %s", frozenBinary)
	}
}

func TestAnyDamageIsNoticed(t *testing.T) {
	data := must(os.ReadFile(frozenBinary))
	for i := range data {
		if _, err := scene.Parse(data[:i]); err == nil {
			t.Fatalf("the first %d bytes pass", i)
		}
		data[i] ^= 1 << (i % 8)
		if _, err := scene.Parse(data); err == nil {
			t.Fatalf("a flipped bit in byte %d passes", i)
		}
		data[i] ^= 1 << (i % 8)
	}
}

// forge returns a scene with its last occurrence of some bytes overwritten, and good checksums.
func forge(s *scene.Scene, old, with string) []byte {
	data := bytes.Clone(s.Bytes())
	copy(data[bytes.LastIndex(data, []byte(old)):], with)
	format.Seal(data)
	return data
}

func TestGoodChecksumsDoNotVouchForValues(t *testing.T) {
	type Probe struct {
		Mark    [4]byte
		On      bool
		Who     ecs.Entity
		Shape   Shape
		List    []uint64
		Numeral Level
	}
	types := types.With(scene.Types{"test.Probe": Probe{}})
	saved, w := newWorld(t), newWorld(t)
	saved.Spawn(Probe{Mark: [4]byte([]byte("HERE")), Shape: Shape{polygon(2)}, Numeral: 1})
	w.Spawn(Position{})
	s, hash, zeros := capture(t, saved, types), w.Hash(), strings.Repeat("\x00", 9)
	root := string(polygon(2).Bytes()[32:])
	for _, c := range [][3]string{
		{"HERE", "HERE\x02", "test.Probe: 2 is no bool"},
		{"HERE", "HERE\x00\x01\x00\x00\x80", "0x80000001 refers to none of the 1 entities"},
		{"HERE", "HERE\x00\x01\x00\x00\x00\x01", "0x100000001 refers to none"},
		{"HERE", "HERE" + zeros + "\x02", "blob 2 is missing"},
		{"HERE", "HERE" + zeros + "\x01\x00\x00\x00\xff\xff\xff\x7f", "cut short"},
		{"*", "?", "Probe.Numeral: not all stars"},
		{root, root[:8] + "\x01", "Probe.Shape.Outline: blob: invalid scene_test.Polygon: too few corners"},
		{root, root[:8] + "\x02", "which is no bool"},
		{root, root[:4] + "\xff", "out of bounds"},
		{"TABL", "ZONE", `the "ZONE" record at byte`},
		{"TABL", "zone", "its tables hold 0 entities, and its header says 1"},
		{format.Magic, format.Magic + "\x02", "it is in format 2, and this program reads format 1"},
		{format.Magic, format.Magic + "\x01\x00\x00\x00\xff\xff\xff\xff", "over the limit"},
	} {
		forged, err := scene.Parse(forge(s, c[0], c[1]))
		if err == nil {
			_, err = forged.Load(w, types)
		}
		wantError(t, err, c[2])
		equal(t, "the hash of the world", w.Hash(), hash)
	}
}

func TestForgedBytesAreRefusedOrHarmless(t *testing.T) {
	frozen := must(os.ReadFile(frozenBinary))
	for i := bytes.Index(frozen, []byte("BLOB")); i < len(frozen); i += 2 {
		data := bytes.Clone(frozen)
		data[i] += []byte{1, 0xff, 0x80}[i%3]
		format.Seal(data)
		exercise(t, data)
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestASmallFileCannotClaimMuchMemory(t *testing.T) {
	type Huge struct{ Data [1 << 16]byte }
	type Lists struct{ Of []Huge }
	types := scene.Types{"Huge": Huge{}, "Lists": Lists{}}
	text := func(typ, shape, value string, n int) []byte {
		entity := fmt.Sprintf(`{"components": {%q: %s}}`, typ, value)
		return fmt.Appendf(nil, `{"weft": 1, "types": {%q: {"shape": %q}}, "entities": [%s]}`, typ, shape, strings.Repeat(entity+",", n-1)+entity)
	}
	saved := newWorld(t)
	saved.Spawn()
	crowd := bytes.Clone(capture(t, saved, nil).Bytes())
	binary.LittleEndian.PutUint32(crowd[12:], 1<<28)
	binary.LittleEndian.PutUint32(crowd[48:], 1<<28)
	format.Seal(crowd)
	grown := text("Huge", "{}", "{}", 400)
	for _, c := range []struct {
		data []byte
		want string
	}{
		{crowd, "cannot hold the 268435456 entities that it claims"},
		{grown, "more memory than its size warrants"},
		{text("Lists", "{Of []{}}", `{"Of": [`+strings.Repeat("{},", 9999)+`{}]}`, 1), "allow more with MaxMemory"},
		{text("Huge", "[4000000]uint8", "null", 100), "spell them out"},
		{text("Lists", "[]^1", strings.Repeat("[", 200)+strings.Repeat("]", 200), 1), "lists nest more than 100 deep"},
	} {
		used := allocated(func() {
			s, err := scene.Parse(c.data)
			if err == nil {
				_, err = s.Stage(types)
			}
			wantError(t, err, c.want)
		})
		if used > 100<<20 {
			t.Errorf("%q came after %d bytes were allocated", c.want, used)
		}
	}
	must(must(scene.Parse(grown)).Stage(types, scene.MaxMemory(1<<30)))
}

func TestASmallFileCannotMakeMuchJSON(t *testing.T) {
	shape := "[8000]{" + strings.Repeat("N", 8000) + " bool}"
	s := must(scene.Parse(fmt.Appendf(nil, `{"weft": 1, "types": {"T": {"shape": %q}}, "entities": [{"components": {"T": null}}]}`, shape)))
	_, err := s.JSON()
	wantError(t, err, "its JSON form would be over the limit")
}

func TestAnOversizedFileIsRefusedUnread(t *testing.T) {
	f := must(os.CreateTemp(t.TempDir(), ""))
	must(f.WriteString("{"))
	if runtime.GOOS == "windows" || f.Truncate(3<<30) != nil {
		t.Skip("no sparse files here")
	}
	defer func() { _ = f.Close() }()
	used := allocated(func() {
		_, err := scene.Open(f.Name())
		wantError(t, err, "over the limit of 2147483647")
	})
	equal(t, "whether it was read", used > 1<<20, false)
}
