package blob_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"
	"weak"

	"github.com/weft/weft/blob"
)

// tree has every kind of field, padding inside and at the end, and refers to itself.
type tree struct {
	Weight   float64
	Open     bool
	Name     blob.String
	Children blob.Array[tree]
	Rows     [2]blob.Array[uint16]
	Mark     uint8
}

func build[T any](t testing.TB, b *blob.Builder, root T) blob.Ref[T] {
	t.Helper()
	r, err := blob.Build(b, root)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func newTree(t testing.TB) blob.Ref[tree] {
	var b blob.Builder
	leaves := blob.NewArray(&b, []tree{{Name: blob.NewString(&b, "é"), Open: true}, {Weight: 2}})
	row := blob.NewArray(&b, []uint16{1, 2, 3})
	return build(t, &b, tree{Weight: 1, Name: blob.NewString(&b, "oak"), Children: leaves, Rows: [2]blob.Array[uint16]{1: row}, Mark: 9})
}

// outline reads all of n, and gives up once it has written limit bytes.
func outline(out *strings.Builder, r blob.Ref[tree], n tree, limit int) {
	fmt.Fprint(out, "(", blob.Text(r, n.Name), " ", n.Weight, n.Open, blob.Slice(r, n.Rows[0]), blob.Slice(r, n.Rows[1]))
	for _, child := range blob.Slice(r, n.Children) {
		if out.Len() < limit {
			outline(out, r, child, limit)
		}
	}
	out.WriteString(")")
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestCopiedStructsReadBackAtAnyLoadAddress(t *testing.T) {
	data := newTree(t).Bytes()
	inPlace := 0
	room := make([]byte, len(data)+blob.Align)
	for shift := range blob.Align {
		moved := room[shift:][:len(data)]
		copy(moved, data)
		r, err := blob.Load[tree](moved)
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		outline(&got, r, *r.Get(), 1000)
		if want := "(oak 1 false [] [1 2 3](é 0 true [] [])( 2 false [] []))"; got.String() != want {
			t.Fatalf("got %s, want %s", &got, want)
		}
		if at := uintptr(unsafe.Pointer(&blob.Slice(r, r.Get().Children)[0])); at%blob.Align != 0 {
			t.Fatalf("array at address %#x", at)
		}
		if &r.Bytes()[0] == &moved[0] {
			inPlace++
		}
	}
	if inPlace != 1 {
		t.Errorf("%d of %d addresses were used in place, want the aligned one", inPlace, blob.Align)
	}
}

func TestBytesAndFingerprintAreTheSameEverywhere(t *testing.T) {
	type padded struct {
		Big   uint64
		Small uint8
		_     uint8
		Text  blob.String
		Last  uint16
	}
	var b blob.Builder
	var v padded
	for i := range unsafe.Sizeof(v) {
		*(*byte)(unsafe.Add(unsafe.Pointer(&v), i)) = 0xff
	}
	v.Big, v.Small, v.Text, v.Last = 1, 2, blob.NewString(&b, "hi"), 3
	values := unsafe.Slice(&v, 1) // no copy, so the dirt in the padding reaches the builder
	r := build(t, &b, blob.NewArray(&b, values))

	want := "6869000000000000" + "0100000000000000" + "02000000" + "0000000002000000" + "03000000" + "0800000001000000"
	if got := hex.EncodeToString(r.Bytes()); got != want {
		t.Errorf("bytes\n got %s\nwant %s", got, want)
	}
	if got, want := fingerprint[tree](), uint64(0x8670f69c9766dcc3); got != want {
		t.Errorf("fingerprint %#x, want %#x: stored scenes depend on it", got, want)
	}
}

type entity uint64

func (entity) IsEntity() {}

func buildError[T any]() error {
	_, err := blob.Build(new(blob.Builder), *new(T))
	return err
}

func TestUnfitFieldsAreRefusedByName(t *testing.T) {
	type target struct{ Who entity }
	wantError(t, buildError[struct{ Goals blob.Array[[2]target] }](), ".Goals[][0].Who", "component")
	wantError(t, buildError[struct{ next *tree }](), ".next", "*blob_test.tree")
	wantError(t, buildError[struct{ Name string }](), ".Name", "use blob.String")
	wantError(t, buildError[struct{ Rows []byte }](), ".Rows", "use blob.Array")
	wantError(t, buildError[struct{ Index map[int8]int8 }](), ".Index")
	wantError(t, buildError[struct{ Count int }](), ".Count", "platform")
	wantError(t, buildError[struct{ Other blob.Ref[tree] }](), ".Other")
	wantError(t, buildError[struct{ Tags blob.Array[struct{}] }](), ".Tags[]", "no data")
	wantError(t, buildError[struct {
		A uint32
		B float64
	}](), ".B", "32-bit")
	wantError(t, buildError[struct {
		A float64
		B uint8
	}](), "_ [7]byte")
}

func TestBuilderReportsAnErrorOnceAndStartsAfresh(t *testing.T) {
	var b blob.Builder
	blob.NewString(&b, "left over")
	blob.NewArray(&b, []*int{nil})
	_, err := blob.Build(&b, uint8(1))
	wantError(t, err, "*int")
	if r := build(t, &b, uint8(1)); !bytes.Equal(r.Bytes(), []byte{1}) {
		t.Errorf("next blob is %v", r.Bytes())
	}
}

func TestDamagedBytesAreRefused(t *testing.T) {
	good := newTree(t).Bytes()
	root := len(good) - int(unsafe.Sizeof(tree{}))
	children := root + int(unsafe.Offsetof(tree{}.Children))
	firstChild := int(binary.LittleEndian.Uint32(good[children:]))
	for _, c := range []struct {
		name  string
		at    int
		value int
		want  string
	}{
		{"too long", children + 4, 1 << 30, ".Children"},
		{"misaligned", children, firstChild + 1, ".Children"},
		{"cycle", children, root, ".Children"},
		{"nested", firstChild + int(unsafe.Offsetof(tree{}.Name)), len(good), ".Name"},
		{"bool", firstChild + int(unsafe.Offsetof(tree{}.Open)), 2, ".Open"},
	} {
		t.Run(c.name, func(t *testing.T) {
			bad := slices.Clone(good)
			binary.LittleEndian.PutUint32(bad[c.at:], uint32(c.value))
			_, err := blob.Load[tree](bad)
			wantError(t, err, c.want)
		})
	}
	for _, n := range []int{0, 7, len(good) - 1} {
		_, err := blob.Load[tree](good[:n])
		wantError(t, err, "cut short")
	}
}

func TestCheckingTakesLinearTime(t *testing.T) {
	// Each level refers twice to the one below, so there are 2^10000 paths.
	var b blob.Builder
	var level blob.Array[tree]
	for range 10_000 {
		level = blob.NewArray(&b, []tree{{Children: level}, {Children: level}})
	}
	build(t, &b, tree{Children: level})

	// Every prefix of one array, which a builder cannot make, would take quadratic time.
	const n = 64
	data := make([]byte, n)
	for i := range uint64(n) {
		data = binary.LittleEndian.AppendUint64(data, (i+1)<<32)
	}
	data = binary.LittleEndian.AppendUint64(data, n<<32|n)
	_, err := blob.Load[blob.Array[blob.Array[bool]]](data)
	wantError(t, err, "overlap")
}

func TestArrayOfAnotherBlobCannotReadOutside(t *testing.T) {
	big := newTree(t)
	small := build(t, new(blob.Builder), tree{})
	defer func() {
		if msg := fmt.Sprint(recover()); !strings.Contains(msg, "outside the blob") {
			t.Errorf("panic %q", msg)
		}
	}()
	blob.Slice(small, big.Get().Children)
}

func TestRefIsOnePointerAndReadingAllocatesNothing(t *testing.T) {
	r := newTree(t)
	if unsafe.Sizeof(r) != unsafe.Sizeof(&r) {
		t.Errorf("a Ref takes %d bytes", unsafe.Sizeof(r))
	}
	if n := testing.AllocsPerRun(10, func() { _ = blob.Text(r, blob.Slice(r, r.Get().Children)[0].Name) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestPoolSharesEqualBlobsAndKeepsNoneAlive(t *testing.T) {
	var pool blob.Pool
	refs := make([]blob.Ref[tree], 8)
	var wg sync.WaitGroup
	for i := range refs {
		r := newTree(t)
		wg.Go(func() { refs[i] = blob.Share(&pool, r) })
	}
	wg.Wait()
	if n := len(slices.Compact(refs)); n != 1 {
		t.Errorf("%d copies", n)
	}
	if blob.Share(&pool, build(t, new(blob.Builder), tree{})) == refs[0] {
		t.Error("different blobs were merged")
	}
	memory := weak.Make(refs[0].Get())
	runtime.GC()
	if memory.Value() == nil || refs[0].Get().Mark != 9 {
		t.Error("a blob in use was freed")
	}
	clear(refs)
	runtime.GC()
	if memory.Value() != nil {
		t.Error("an unused blob was kept")
	}
	runtime.KeepAlive(&pool)
}

func fingerprint[T any]() uint64 {
	t, _ := blob.TypeOf(reflect.TypeFor[blob.Ref[T]]())
	return t.Fingerprint()
}

func TestFingerprintFollowsFieldsAndNotTypeNames(t *testing.T) {
	type named struct{ A, B blob.Array[int32] }
	base := fingerprint[named]()
	if base != fingerprint[struct{ A, B blob.Array[int32] }]() {
		t.Error("a type's name counts")
	}
	if base == fingerprint[struct{ B, A blob.Array[int32] }]() || base == fingerprint[struct{ A, B blob.Array[float32] }]() {
		t.Error("field order or element type does not count")
	}
}

func TestTypeOfHandlesDefinedTypesAndUnexportedFields(t *testing.T) {
	type treeRef blob.Ref[tree]
	for _, other := range []any{struct{ blob.Ref[tree] }{}, &blob.Ref[tree]{}, struct{ P *tree }{}, struct{ E error }{}, 1} {
		if _, ok := blob.TypeOf(reflect.TypeOf(other)); ok {
			t.Errorf("%T is taken for a Ref", other)
		}
	}
	var pool blob.Pool
	r := blob.Share(&pool, newTree(t))
	field := reflect.ValueOf(struct{ hidden treeRef }{treeRef(r)}).Field(0)
	typ, _ := blob.TypeOf(field.Type())
	data, hash := typ.Content(field)
	loaded, err := typ.Load(slices.Clone(data), &pool)
	if err != nil || hash != r.Hash() || loaded.Interface() != treeRef(r) {
		t.Errorf("loaded %v, hash %v, error %v; want %v", loaded, hash, err, r)
	}
	_, err = typ.Load(data[1:], &pool)
	wantError(t, err, "cut short")
}

func FuzzLoad(f *testing.F) {
	atlas, _ := newAtlas(2, 0, 1)
	f.Add(atlas.Bytes())
	f.Add(newTree(f).Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		// Whatever loads can be read to the end without a panic.
		if r, err := blob.Load[tree](data); err == nil {
			outline(new(strings.Builder), r, *r.Get(), 1<<14)
			if !bytes.Equal(r.Bytes(), data) {
				t.Error("loading changed the bytes")
			}
		}
		if r, err := blob.Load[Atlas](data); err == nil {
			places := blob.Slice(r, r.Get().Places)
			for _, route := range blob.Slice(r, r.Get().Routes) {
				for _, stop := range blob.Slice(r, route.Stops) {
					_ = places[stop]
				}
			}
		}
	})
}
