package blob_test

import (
	"fmt"
	"log"
	"reflect"

	"github.com/weft/weft/blob"
)

type Route struct {
	Name  blob.String
	Stops blob.Array[uint16] // indices into Atlas.Places
}

type Atlas struct {
	Places blob.Array[[2]float32]
	Routes blob.Array[Route]
}

// Validate runs once, in Build or Load, so that readers need no checks.
func (a *Atlas) Validate(r blob.Ref[Atlas]) error {
	for _, route := range blob.Slice(r, a.Routes) {
		for _, stop := range blob.Slice(r, route.Stops) {
			if int(stop) >= a.Places.Len() {
				return fmt.Errorf("route %q stops at place %d of %d", blob.Text(r, route.Name), stop, a.Places.Len())
			}
		}
	}
	return nil
}

func newAtlas(stops ...uint16) (blob.Ref[Atlas], error) {
	var b blob.Builder
	patrol := Route{Name: blob.NewString(&b, "patrol"), Stops: blob.NewArray(&b, stops)}
	return blob.Build(&b, Atlas{
		Places: blob.NewArray(&b, [][2]float32{{0, 0}, {4, 0}, {4, 3}}),
		Routes: blob.NewArray(&b, []Route{patrol}),
	})
}

func ExampleBuilder() {
	atlas, err := newAtlas(2, 0)
	if err != nil {
		log.Fatal(err)
	}
	places := blob.Slice(atlas, atlas.Get().Places)
	for _, route := range blob.Slice(atlas, atlas.Get().Routes) {
		for _, stop := range blob.Slice(atlas, route.Stops) {
			fmt.Println(blob.Text(atlas, route.Name), places[stop])
		}
	}
	// Output:
	// patrol [4 3]
	// patrol [0 0]
}

func ExampleValidator() {
	_, err := newAtlas(7)
	fmt.Println(err)
	// Output: blob: invalid blob_test.Atlas: route "patrol" stops at place 7 of 3
}

func ExampleRef() {
	atlas, _ := newAtlas(2, 0)
	data := atlas.Bytes() // write these to a file

	loaded, err := blob.Load[Atlas](data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Get().Places.Len(), loaded.Hash() == atlas.Hash())
	// Output: 3 true
}

func ExamplePool() {
	a, _ := newAtlas(2, 0)
	b, _ := newAtlas(2, 0)

	var pool blob.Pool
	a, b = blob.Share(&pool, a), blob.Share(&pool, b)
	fmt.Println(a == b)
	// Output: true
}

func ExampleType() {
	atlas, _ := newAtlas(2, 0)
	field := reflect.ValueOf(struct{ Map blob.Ref[Atlas] }{atlas}).Field(0)

	if t, ok := blob.TypeOf(field.Type()); ok {
		data, _ := t.Content(field)
		_, err := t.Load(data, nil)
		fmt.Println(t.Root(), len(data), err)
	}
	// Output: blob_test.Atlas 80 <nil>
}

// Squares is a table that is quicker to compute than to read from a file.
type Squares struct{ Of blob.Array[uint32] }

// Unpack makes the table from one byte, its length.
func (*Squares) Unpack(packed []byte, spend func(bytes int64) error) (blob.Ref[Squares], error) {
	if len(packed) != 1 {
		return blob.Ref[Squares]{}, fmt.Errorf("got %d bytes, want 1", len(packed))
	}
	if err := spend(4 * int64(packed[0])); err != nil {
		return blob.Ref[Squares]{}, err
	}
	of := make([]uint32, packed[0])
	for i := range of {
		of[i] = uint32(i * i)
	}
	var b blob.Builder
	return blob.Build(&b, Squares{blob.NewArray(&b, of)})
}

func ExampleUnpacker() {
	var _ blob.Unpacker[Squares] = (*Squares)(nil)
	squares, err := blob.Unpack[Squares]([]byte{5}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(blob.Slice(squares, squares.Get().Of))

	// A serializer stores the packed form in the blob's place.
	ref := reflect.ValueOf(squares)
	t, _ := blob.TypeOf(ref.Type())
	stored := t.Packed(ref)
	loaded, err := t.Unpack(stored, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(stored), loaded.Interface().(blob.Ref[Squares]).Hash() == squares.Hash())
	// Output:
	// [0 1 4 9 16]
	// 1 true
}
