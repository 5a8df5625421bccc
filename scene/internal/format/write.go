package format

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/scene/internal/shape"
)

// Magic begins a binary scene, and CheckpointMagic a checkpoint. As in PNG, the odd bytes show up a transfer as text.
const (
	Magic           = "\x89WEFT\r\n\x1a"
	CheckpointMagic = "\x89WEFC\r\n\x1a"
)

const (
	// HeaderSize is that of the header of either form.
	HeaderSize = 32
	recordHead = 16 // checksum, tag and length

	tagType  = "TYPE"
	tagBlob  = "BLOB"
	tagPack  = "PACK"
	tagTable = "TABL"
	tagLinks = "LINK"
	tagValue = "VALU"
)

var little = binary.LittleEndian

// gap returns how many bytes lie between an offset and the next multiple of align.
func gap(offset, align int) int { return -offset & (align - 1) }

// CheckLimits returns an error if f is too large to be encoded.
func (f *File) CheckLimits() error {
	if size := f.SizeBound(); size > MaxSize || f.Entities() > MaxEntities || len(f.Types) > MaxTypes {
		return fmt.Errorf("%d entities of %d types in about %d bytes are over the limits of %d, %d and %d; %s",
			f.Entities(), len(f.Types), size, MaxEntities, MaxTypes, MaxSize, formOf(f.Checkpoint).shrink)
	}
	return nil
}

// Sort puts the types and the links in the order of their names.
func (f *File) Sort() {
	slices.SortFunc(f.Types, byName)
	slices.SortFunc(f.Links, func(a, b Links) int { return byName(a.Type, b.Type) })
}

// Encode returns the binary form of f, which is sorted.
func (f *File) Encode() ([]byte, error) {
	if err := f.CheckLimits(); err != nil {
		return nil, err
	}
	w := writer{out: make([]byte, HeaderSize, f.SizeBound()), index: map[*Type]int{}, checkpoint: f.Checkpoint}
	for i, t := range f.Types {
		w.index[t] = i
		w.record(tagType, func() { w.typ(t) })
	}
	for _, b := range f.Blobs {
		tag := tagBlob
		if b.Packed {
			tag = tagPack
		}
		w.record(tag, func() { w.blob(b) })
	}
	for i := range f.Tables {
		w.record(tagTable, func() { w.table(&f.Tables[i]) })
	}
	for _, l := range f.Links {
		w.record(tagLinks, func() {
			w.count(w.index[l.Type])
			w.count(l.Len())
			w.out = append(append(w.out, l.Ends...), l.Values...)
		})
	}
	for i := range f.Values {
		w.record(tagValue, func() { w.value(&f.Values[i]) })
	}
	for _, x := range f.Extras {
		w.record(x.Tag, func() { w.out = append(w.out, x.Data...) })
	}
	copy(w.out, formOf(f.Checkpoint).magic)
	little.PutUint32(w.out[8:], Version)
	little.PutUint32(w.out[12:], uint32(f.Entities()))
	Seal(w.out)
	return w.out, nil
}

// SizeBound returns a little more than the size of the binary form.
func (f *File) SizeBound() int64 {
	size := int64(HeaderSize)
	add := func(payload int) { size += recordHead + 16 + blob.Align + int64(payload) }
	for _, t := range f.Types {
		add(len(t.Name) + len(t.Shape.String()))
	}
	for _, b := range f.Blobs {
		add(len(b.Data))
	}
	for _, t := range f.Tables {
		add(t.Rows + len(t.Handles))
		for _, c := range t.Columns {
			size += 8 + int64(len(c.Enabled)) + int64(len(c.Values))
		}
	}
	for _, l := range f.Links {
		add(len(l.Ends) + len(l.Values))
	}
	for _, v := range f.Values {
		add(len(v.Name) + len(v.State) + len(v.Shape.String()) + len(v.Data) + v.Count)
	}
	for _, x := range f.Extras {
		add(len(x.Data))
	}
	return size
}

// Seal writes the size and the checksums of a binary scene, as far as its records can be followed.
func Seal(data []byte) {
	if len(data) < HeaderSize {
		return
	}
	little.PutUint64(data[16:], uint64(len(data)))
	sum := xxh3.Hash(data[:24])
	little.PutUint64(data[24:], sum)
	for at := HeaderSize; at < len(data); {
		end := recordEnd(data, at)
		if end < 0 {
			return
		}
		sum = xxh3.HashSeed(data[at+8:end], sum)
		little.PutUint64(data[at:], sum)
		at = end
	}
}

// recordEnd returns where the record at an offset ends, padding included, or -1 if data ends first.
func recordEnd(data []byte, at int) int {
	if len(data)-at < recordHead {
		return -1
	}
	end := (int64(at) + recordHead + int64(little.Uint32(data[at+12:])) + 7) &^ 7
	if end > int64(len(data)) {
		return -1
	}
	return int(end)
}

type writer struct {
	out        []byte
	index      map[*Type]int
	checkpoint bool
}

func (w *writer) count(n int) { w.out = little.AppendUint32(w.out, uint32(n)) }

func (w *writer) zeros(n int) { w.out = append(w.out, make([]byte, max(n, 0))...) }

func (w *writer) record(tag string, payload func()) {
	w.zeros(recordHead)
	start := len(w.out)
	payload()
	copy(w.out[start-8:], tag)
	little.PutUint32(w.out[start-4:], uint32(len(w.out)-start))
	w.zeros(gap(len(w.out), 8))
}

func (w *writer) typ(t *Type) {
	w.out = append(w.out, byte(t.Role), 0)
	if t.Enableable {
		w.out[len(w.out)-1] = 1
	}
	w.out = shape.AppendBytes(shape.AppendBytes(w.out, t.Name), t.Shape.String())
}

func (w *writer) blob(b Blob) {
	w.out = little.AppendUint64(w.out, b.Layout)
	w.zeros(gap(len(w.out), blob.Align))
	w.out = append(w.out, b.Data...)
}

func (w *writer) table(t *Table) {
	start := len(w.out)
	w.count(t.Rows)
	w.count(len(t.Columns))
	if w.checkpoint {
		w.count(t.Chunks)
		w.out = append(w.out, t.Handles...)
	}
	for _, c := range t.Columns {
		w.count(w.index[c.Type])
		w.out = shape.AppendBytes(append(w.out, c.Enabled...), c.Values)
	}
	// A byte for each entity, so that a small file cannot claim many.
	w.zeros(t.Rows - (len(w.out) - start))
}

func (w *writer) value(v *Value) {
	w.out = append(w.out, byte(v.Purpose))
	for _, text := range []string{v.Name, v.State, v.Shape.String()} {
		w.out = shape.AppendBytes(w.out, text)
	}
	w.out = append(shape.AppendCount(w.out, v.Count, v.Shape), v.Data...)
}
