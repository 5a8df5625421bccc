package layout_test

import (
	"math"
	"testing"

	"github.com/weft/weft/internal/engine/entity"
)

// Users keep hashes, in replays and in tests of their own. These are those of the first release, and must never change.
func TestHashesStayAsReleased(t *testing.T) {
	type numbers struct {
		A bool
		B int8
		C int16
		D int32
		E int64
		F int
		G uint
		H uintptr
		I float32
		J float64
		K complex64
		L [3]uint16
	}
	type link struct {
		Next  *link
		Value int
	}
	type holder struct {
		Any  any
		Func func()
		Chan chan int
		Data []byte `ecs:"immutable"`
	}
	ring, shared := &link{Value: 1}, &link{Value: 5}
	ring.Next = &link{ring, 2}
	long := make([]int32, 20_000)
	long[19_999] = 1
	for _, c := range []struct {
		name      string
		got, want uint64
	}{
		{"numbers", hashOf(numbers{true, -2, -3, -4, -5, -6, 7, 8, 9.5, -10.5, 11 + 12i, [3]uint16{13, 14, 15}}), 0x91b57946032f2402},
		{"odd floats", hashOf([]float64{math.NaN(), math.Inf(1), math.Copysign(0, -1)}), 0x2b37ba166782926f},
		{"entities", hashOf([2]entity.Entity{entity.New(41, 3), 0}), 0xda686ec08e974568},
		{"strings", hashOf([]string{"", "rocket"}), 0xb284f0f31467e24f},
		{"nested slices", hashOf([][]int16{nil, {}, {1, 2}}), 0x87882a8cd3e09eca},
		{"long", hashOf(long), 0x7484b0f7dc7390dd},
		{"maps", hashOf([]map[string][]int{nil, {}, {"a": {1}, "b": {2, 3}}}), 0x58db18cfe7368d92},
		{"pointer keys", hashOf(map[*link]int{{Value: 1}: 2, {Value: 3}: 4}), 0xd5ada73b7610223b},
		{"shared pointers", hashOf(map[int]*link{1: shared, 2: shared, 3: {shared, 6}, 4: nil}), 0x9c57643e2cea3b0d},
		{"ring", hashOf([]*link{ring, ring.Next}), 0xf9c255a42f5eca},
		{"interfaces", hashOf([]any{nil, 1, "two", ring, link{Value: 3}, map[int]int{4: 5}, []any{6.5}}), 0x4f282aac8246ad45},
		{"opaque", hashOf([]holder{{}, {ring, func() {}, make(chan int), []byte{1}}}), 0xc46e6513f544f31f},
	} {
		if c.got != c.want {
			t.Errorf("%s: the hash is %#x, want %#x", c.name, c.got, c.want)
		}
	}
}

func TestAllPlaceholdersAndAllNaNsHashAlike(t *testing.T) {
	if hashOf(entity.Placeholder(1, 2)) != hashOf(entity.Placeholder(3, 4)) || hashOf(math.NaN()) != hashOf(math.Float64frombits(0xfff8000000000123)) {
		t.Error("bits that differ from run to run reach the hash")
	}
}
