package scene_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// A paint is packed as its one colour and its size in MiB.
type paint struct{ Coat blob.Array[byte] }

func (*paint) Unpack(packed []byte, spend func(int64) error) (blob.Ref[paint], error) {
	if len(packed) != 2 {
		return blob.Ref[paint]{}, errors.New("no such paint")
	}
	if err := spend(int64(packed[1]) << 20); err != nil {
		return blob.Ref[paint]{}, err
	}
	var b blob.Builder
	return blob.Build(&b, paint{blob.NewArray(&b, bytes.Repeat(packed[:1], int(packed[1])<<20))})
}

type painted struct{ Paint blob.Ref[paint] }

func TestAPackedBlobIsStoredPackedAndLoadsWhole(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	world := func(components ...any) *ecs.World {
		w := ecs.NewWorld(ecs.Workers(1))
		t.Cleanup(w.Close)
		for _, c := range components {
			w.Spawn(c)
		}
		return w
	}
	types := scene.Types{"painted": painted{}}
	packed, err := blob.Unpack[paint]([]byte{7, 2}, nil)
	check(err)
	plain, err := blob.Load[paint](packed.Bytes())
	check(err)
	if world(painted{packed}).Hash() != world(painted{plain}).Hash() {
		t.Error("the packed form shows in the world's hash")
	}

	s, _, err := scene.Capture(world(painted{packed}, painted{plain}), types)
	check(err)
	if info := s.Info(); info.Blobs != 1 || info.BlobBytes != 2 {
		t.Errorf("%+v", info)
	}
	text, err := s.JSON()
	check(err)
	s2, err := scene.Parse(text)
	check(err)

	w := world()
	var copies [2]painted
	for i := range copies {
		in, err := s2.Load(w, types)
		check(err)
		copies[i], _ = ecs.Get[painted](w, in.Entities()[0])
	}
	if copies[0] != copies[1] || !bytes.Equal(copies[0].Paint.Bytes(), plain.Bytes()) {
		t.Errorf("loaded %v, want %v twice", copies, plain)
	}
	again, _, err := scene.Capture(world(copies[0], copies[1]), types)
	check(err)
	if !bytes.Equal(again.Bytes(), s.Bytes()) {
		t.Error("what was loaded saves differently")
	}

	for _, from := range []*scene.Scene{s, s2} { // which has not unpacked it, and which has
		if _, err := from.Load(w, types, scene.MaxMemory(1<<20)); err == nil || !strings.Contains(err.Error(), "MaxMemory") {
			t.Errorf("2 MiB within a limit of 1: %v", err)
		}
	}
	damaged, err := scene.Parse(bytes.Replace(text, []byte(`"BwI="`), []byte(`"Bw=="`), 1))
	check(err)
	if _, err := damaged.Load(w, types); err == nil || !strings.Contains(err.Error(), "no such paint") {
		t.Errorf("a damaged packed form: %v", err)
	}
}
