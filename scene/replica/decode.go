package replica

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"github.com/zeebo/xxh3"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
	"github.com/weft/weft/scene/internal/shape"
)

// delta is one that has been checked and decoded. Its entities are still the server's.
type delta struct {
	header
	kinds []*kind // by their numbers

	droppedBlobs []uint32
	blobs        map[uint32]*heldBlob
	gone         []ecs.Entity
	groups       []group
	links        []links
}

// group is some entities that have the same components.
type group struct {
	entities []ecs.Entity
	columns  []column
}

type column struct {
	*kind
	rows, on content.Mask // those that have a value here, and those switched on
	values   content.Staged
}

// links is all the links of one relation that some sources have.
type links struct {
	*kind
	sources []ecs.Entity
	targets [][]ecs.Entity
	values  content.Staged
}

// What decoding may allocate beyond format.Budget, and what it pays for each entity, link and column beside their values.
const (
	reserve    = 64 << 20
	entityCost = 64
	columnCost = 256
)

// decoder reads the rest of a delta, whose header suits the client.
type decoder struct {
	scanner
	delta
	client  *Client
	values  codec.Decoder
	checker shape.Checker
}

// open verifies a delta's checksum, and returns its header and what follows that.
func open(data []byte) (header, scanner, error) {
	if len(data) == 0 {
		return header{}, scanner{}, errors.New("it is empty; call Server.Capture before the first View.Delta")
	}
	if len(data) > format.MaxSize {
		return header{}, scanner{}, fmt.Errorf("its %d bytes are over the limit of %d", len(data), format.MaxSize)
	}
	end := max(len(data)-checksumSize, 0)
	s, sum := scanner{rest: data[:end]}, scanner{rest: data[end:]}
	h := s.header()
	if sum.fixed(checksumSize) != xxh3.Hash(data[:end]) {
		s.fail(errors.New("it is damaged or cut short: it fails its checksum"))
	}
	return h, s, s.err
}

func (c *Client) decode(h header, s scanner) (*delta, error) {
	d := &decoder{scanner: s, delta: delta{header: h, blobs: map[uint32]*heldBlob{}}, client: c}
	d.values = codec.Decoder{Budget: format.Budget(len(s.rest)), Reserve: reserve, Blob: d.loadBlob}
	d.checker = shape.Checker{Handles: true, Layout: d.blobLayout}
	d.schema()
	d.blobTable()
	d.gone = d.entities(d.count())
	for n := d.count(); n > 0 && d.err == nil; n-- {
		d.group()
	}
	for _, k := range d.kinds {
		if d.err == nil && k.Kind() == content.Relation {
			d.relation(k)
		}
	}
	if len(d.rest) > 0 {
		d.fail(fmt.Errorf("%d bytes follow its end", len(d.rest)))
	}
	return &d.delta, d.err
}

// schema finds the client's kind for each of the server's. Only a whole state lists them.
func (d *decoder) schema() {
	names := d.client.state.Names
	if d.base == 0 {
		names = nil
		for n := d.number(format.MaxTypes); n > 0 && d.err == nil; n-- {
			name, signature := string(d.text()), string(d.text())
			if k := d.client.kinds[name]; d.err == nil && k != nil && k.signature() != signature {
				d.fail(fmt.Errorf("the server's %s is %.200s, and this program's is %s; use the same types at both ends", name, signature, k.signature()))
			}
			if len(names) > 0 && name <= names[len(names)-1] {
				d.fail(errors.New("its types are out of order"))
			}
			names = append(names, name)
		}
	}
	for _, name := range names {
		if d.client.kinds[name] == nil {
			d.fail(fmt.Errorf("the server replicates %.255q, which is not in the Types; add it", name))
			return
		}
		d.kinds = append(d.kinds, d.client.kinds[name])
	}
}

func (d *decoder) blobTable() {
	for range d.count() {
		d.droppedBlobs = append(d.droppedBlobs, d.number32())
	}
	for n := d.count(); n > 0 && d.err == nil; n-- {
		number, b := d.number32(), format.Blob{Layout: d.fixed(8), Packed: d.fixed(1) != 0, Data: d.text()}
		if held := d.client.state.Blobs[number]; held != nil && held.Layout == b.Layout && held.Packed == b.Packed && bytes.Equal(held.Data, b.Data) {
			d.blobs[number] = held
			continue
		}
		b.Data = bytes.Clone(b.Data)
		d.blobs[number] = &heldBlob{Blob: b}
	}
}

func (d *decoder) blob(number uint32) *heldBlob {
	if b := d.blobs[number]; b != nil || d.base == 0 {
		return b
	}
	return d.client.state.Blobs[number]
}

func (d *decoder) blobLayout(number uint32) (uint64, bool) {
	if b := d.blob(number); b != nil {
		return b.Layout, true
	}
	return 0, false
}

func (d *decoder) loadBlob(t blob.Type, number uint32) (reflect.Value, error) {
	b := d.blob(number)
	if ref, loaded := b.refs[t.Root()]; loaded {
		return ref, nil
	}
	ref, err := d.values.LoadBlob(t, b.Blob, d.client.pool)
	if err == nil {
		if b.refs == nil {
			b.refs = map[reflect.Type]reflect.Value{}
		}
		b.refs[t.Root()] = ref
	}
	return ref, err
}

func (d *decoder) spend(n int, size uintptr) {
	d.values.Spend(int64(n)*int64(size), true)
	d.fail(d.values.Err)
}

func (d *decoder) group() {
	n := int(d.number(content.ChunkRows))
	g := group{entities: d.entities(n)}
	d.spend(n, entityCost)
	for columns, last := d.count(), -1; columns > 0 && d.err == nil; columns-- {
		coded := int(d.number(format.MaxTypes * rowModes))
		code, mode := coded/rowModes, coded%rowModes
		if code <= last || code >= len(d.kinds) || d.kinds[code].Kind() == content.Relation || n == 0 {
			d.fail(fmt.Errorf("it names type %d out of place", code))
			return
		}
		g.columns = append(g.columns, d.column(d.kinds[code], mode, n))
		last = code
	}
	d.groups = append(d.groups, g)
}

func (d *decoder) column(k *kind, mode, n int) column {
	c := column{kind: k, on: content.FirstRows(n)}
	d.spend(1, columnCost)
	d.spend(n, k.CellSize())
	switch mode {
	case noRows:
		return c
	case allRows:
		c.rows = content.FirstRows(n)
	default:
		c.rows = d.bits(n)
	}
	if k.Enableable() {
		c.on = d.bits(n)
	}
	count := c.rows.Count()
	if k.Kind() == content.Shared {
		count = 1
	}
	c.values = d.stage(k, count)
	return c
}

func (d *decoder) stage(k *kind, n int) (values content.Staged) {
	d.spend(n, k.Layout().Size)
	if d.err != nil {
		return values
	}
	stored, err := d.checker.Take(&d.rest, k.cell, n)
	if err == nil {
		values, err = content.Stage(k.Type, n, &codec.Input{Decoder: &d.values, Reader: k.reader, Rest: stored})
	}
	if err != nil {
		d.fail(fmt.Errorf("%s: %w", k.name, err))
	}
	return values
}

func (d *decoder) relation(k *kind) {
	l, total := links{kind: k, sources: d.entities(d.count())}, 0
	for i := 0; i < len(l.sources) && d.err == nil; i++ {
		l.targets = append(l.targets, d.entities(d.count()))
		total += len(l.targets[i])
	}
	d.spend(total, entityCost)
	l.values = d.stage(k, total)
	d.links = append(d.links, l)
}

func (d *delta) names() []string {
	names := make([]string, len(d.kinds))
	for i, k := range d.kinds {
		names[i] = k.name
	}
	return names
}
