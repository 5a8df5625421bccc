package scene

import (
	"bytes"
	"reflect"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/codec"
)

// Two blob.Refs are equal only if they point to the same copy of a blob. A job that compares a
// component's clip with one in its own field would see them differ after a load, unless the
// load used the job's copy. So a checkpoint records which fields of jobs held which of its
// blobs: their "homes". A load uses the copy in the home, or failing that, any equal copy that
// the world holds.

// homesOf returns where the jobs of a world hold the contents that an encoder has stored.
func homesOf(w *content.World, encoder *codec.Encoder) (homes []content.Home) {
	finder := newBlobFinder(func(t blob.Type, ref reflect.Value, place uint64) {
		if number, stored := encoder.NumberOf(t, ref); stored && place != nowhere {
			homes = append(homes, content.Home{Place: place, Blob: number})
		}
	})
	w.Jobs(finder.job)
	return homes
}

// A stock is the blobs that a world holds, for a checkpoint to use in place of its own.
type stock struct {
	own   map[uint32][]reflect.Value // by the number of the stored blob that had their place
	spare map[blob.Hash][]reflect.Value
	taken map[*byte]bool // by the start of their bytes
}

func newStock(w *content.World, homes []content.Home) *stock {
	s := &stock{map[uint32][]reflect.Value{}, map[blob.Hash][]reflect.Value{}, map[*byte]bool{}}
	numbers, listed := map[uint64]uint32{}, map[*byte]bool{}
	for _, h := range homes {
		numbers[h.Place] = h.Blob
	}
	finder := newBlobFinder(func(t blob.Type, ref reflect.Value, place uint64) {
		data, hash := t.Content(ref)
		if number, known := numbers[place]; known {
			s.own[number] = append(s.own[number], copyOf(ref))
			listed[&data[0]] = true
		} else if !listed[&data[0]] {
			s.spare[hash] = append(s.spare[hash], copyOf(ref))
			listed[&data[0]] = true
		}
	})
	w.Jobs(finder.job)
	w.Holdings(finder.mayHold, func(values reflect.Value) { finder.elements(values, nowhere) })
	return s
}

// exchange returns the world's copy of the stored blob with a number, if it has one, and otherwise that as it was loaded.
func (s *stock) exchange(t blob.Type, number uint32, loaded reflect.Value) reflect.Value {
	data, hash := t.Content(loaded)
	for _, copies := range [][]reflect.Value{s.own[number], s.spare[hash]} {
		for _, ref := range copies {
			own, _ := blob.TypeOf(ref.Type())
			if held, _ := own.Content(ref); own.Root() == t.Root() && !s.taken[&held[0]] && bytes.Equal(held, data) {
				s.taken[&held[0]] = true
				return ref
			}
		}
	}
	return loaded
}
