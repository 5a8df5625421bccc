package scene

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
)

// loader turns the stored columns of a scene or a checkpoint into sources of today's types.
type loader struct {
	file     *format.File
	tables   []int // those that are being loaded
	config   config
	mode     codec.Mode
	describe func(reflect.Type) content.Type

	decoder codec.Decoder
	types   map[*format.Type]*loadedType   // nil for one that is left out
	readers map[*format.Type]*codec.Reader // of the transient types that imply a sidecar; nil for one that has changed too much
	losses  []string
}

// newLoader returns one for a file of the given size.
func newLoader(file *format.File, size int, c config, describe func(reflect.Type) content.Type) *loader {
	ld := &loader{file: file, config: c, describe: describe, types: map[*format.Type]*loadedType{}, readers: map[*format.Type]*codec.Reader{}}
	ld.decoder.Budget = c.memory
	if c.memory == 0 {
		ld.decoder.Budget, ld.decoder.Reserve = format.Budget(size), reserve(size)
	}
	return ld
}

// scratchWorld returns an empty world to decode into.
func scratchWorld(hugePages bool) *ecs.World {
	if hugePages {
		return ecs.NewWorld(ecs.Workers(1))
	}
	return ecs.NewWorld(ecs.Workers(1), ecs.NoHugePages())
}

func withRemedy(err error) error {
	if errors.Is(err, codec.ErrBudget) {
		return fmt.Errorf("%w; if you trust the file, allow more with MaxMemory", err)
	}
	return err
}

// lastingBlob returns a blob whose bytes are fit to keep. One that is a fair part of the file
// is used in place. A smaller one is copied, or it would keep the whole file alive.
func lastingBlob(file *format.File, number uint32, size int) format.Blob {
	b := file.Blobs[number-1]
	if !b.Packed && len(b.Data) < size/8 {
		b.Data = bytes.Clone(b.Data)
	}
	return b
}

// affordRows finds what the tables' types load as, and charges all their rows to the memory
// budget, so that a file which claims too many is refused before any is made.
func (ld *loader) affordRows() error {
	for _, i := range ld.tables {
		if err := ld.afford(&ld.file.Tables[i]); err != nil {
			return err
		}
	}
	return nil
}

func (ld *loader) afford(stored *format.Table) error {
	ld.decoder.Spend(int64(stored.Rows)*entityCost, true)
	var types []content.Type
	for _, c := range stored.Columns {
		t, err := ld.typeOf(c.Type)
		switch {
		case err != nil:
			return err
		case t == nil:
			continue
		case slices.Contains(types, t.Type):
			return fmt.Errorf("an entity has %s under two names, one of them %s; take the old name out of Formerly", t.Name(), c.Type.Name)
		}
		types = append(types, t.Type)
		ld.decoder.Spend(valuesCost(t.Type, stored.Rows), t.reader.Unchanged)
	}
	if !ld.file.Checkpoint {
		for _, t := range content.Missing(types) {
			ld.decoder.Spend(valuesCost(t, stored.Rows), true)
		}
	}
	return ld.decoder.Err
}

// columns returns those of a table that are not left out, and the index of each among the stored ones.
func (ld *loader) columns(table int) (columns []content.Column, indices []int) {
	for i, c := range ld.file.Tables[table].Columns {
		if t := ld.types[c.Type]; t != nil && !isOrphan(t.Type, columns) {
			columns = append(columns, content.Column{Type: t.Type, Values: ld.input(t, c.Values), Enabled: c.Enabled})
			indices = append(indices, i)
		}
	}
	return columns, indices
}

func (ld *loader) input(t *loadedType, values []byte) *codec.Input {
	return &codec.Input{Decoder: &ld.decoder, Reader: t.reader, Rest: values}
}

// endLinks returns the error, if any, of loading a relation's links, some of which may have replaced others.
func (ld *loader) endLinks(t *loadedType, replaced bool) error {
	if replaced && ld.decoder.Err == nil {
		reason := "has links that replace one another, being repeated or exclusive"
		return ld.lose(codec.Loss{Path: t.Name(), Reason: reason, Remedy: "remove the extra links"})
	}
	return ld.decoder.Err
}
