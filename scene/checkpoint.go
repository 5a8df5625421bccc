package scene

import (
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/scene/internal/codec"
	"github.com/weft/weft/scene/internal/format"
)

// A Checkpoint is a world between two updates, in stored form: all that the rest of its
// run depends on. It has been verified, never changes, and may be used from any number of goroutines.
type Checkpoint struct {
	path   string // for messages; empty unless it was opened
	size   int    // of the binary form, or a little more
	file   *format.File
	record *content.Record
}

// SaveCheckpoint is [CaptureCheckpoint] followed by [Checkpoint.WriteFile].
func SaveCheckpoint(path string, w *ecs.World, types Types) error {
	c, err := captureCheckpoint(path, w, types)
	if err != nil {
		return err
	}
	return c.WriteFile(path)
}

// LoadCheckpoint is [OpenCheckpoint] followed by [Checkpoint.Load].
func LoadCheckpoint(path string, w *ecs.World, types Types, options ...Option) error {
	c, err := OpenCheckpoint(path)
	if err == nil {
		_, err = c.Load(w, types, options...)
	}
	return err
}

// CaptureCheckpoint copies a whole world between two updates. That has no effect on the run,
// and the checkpoint can be written on another goroutine while the world goes on.
//
// Every component and relation must be in types. So must each resource that is an
// [ecs.Saver] or that a job has an [ecs.WriteRes] of, and each type of event that a system has
// yet to read, unless it is declared transient. Other resources are saved if they are in types.
// Of a job or an observer, it saves what that has seen and what its SaveState returns.
func CaptureCheckpoint(w *ecs.World, types Types) (*Checkpoint, error) {
	return captureCheckpoint("", w, types)
}

func captureCheckpoint(path string, w *ecs.World, types Types) (*Checkpoint, error) {
	r, err := newImager(types, codec.Exact|codec.Hashed)
	if err == nil {
		err = content.Of(w).Inspect("saving a checkpoint", r.record)
	}
	if err == nil {
		err = r.seal(content.Of(w))
	}
	if err != nil {
		return nil, failure(path, err)
	}
	return r.checkpoint(), nil
}

// WriteTo writes the checkpoint as a file would have it.
func (c *Checkpoint) WriteTo(w io.Writer) (int64, error) {
	data, err := c.file.Encode()
	if err != nil {
		return 0, failure(c.path, err)
	}
	n, err := w.Write(data)
	return int64(n), err
}

// WriteFile stores the checkpoint. Even if the program or the machine stops
// halfway, the path has the old file or the new one, whole.
func (c *Checkpoint) WriteFile(path string) error {
	data, err := c.file.Encode()
	if err != nil {
		return failure(path, err)
	}
	return writeFile(path, data)
}

// OpenCheckpoint reads and verifies a checkpoint file.
func OpenCheckpoint(path string) (*Checkpoint, error) {
	data, err := read(path, format.Checkpoint)
	if err != nil {
		return nil, failure(path, withoutPath(err))
	}
	return parseCheckpoint(path, data)
}

// ReadCheckpoint reads and verifies what [Checkpoint.WriteTo] wrote. It reads nothing past the end of that.
func ReadCheckpoint(r io.Reader) (*Checkpoint, error) {
	data, err := readStream(r, format.Checkpoint)
	if err != nil {
		return nil, failure("", err)
	}
	return parseCheckpoint("", data)
}

func parseCheckpoint(path string, data []byte) (_ *Checkpoint, err error) {
	c := &Checkpoint{path: path, size: len(data)}
	c.file, err = format.Checkpoint.Decode(data)
	if err == nil {
		err = c.readRecord()
	}
	if err != nil {
		return nil, failure(path, err)
	}
	return c, nil
}

var recordLayout = layout.Of(reflect.TypeFor[content.Record]())

// readRecord decodes the last of the file's values, which describes the world, and checks all else against it.
func (c *Checkpoint) readRecord() error {
	last := len(c.file.Values) - 1
	if last < 0 || c.file.Values[last].Purpose != format.World || c.file.Values[last].Count != 1 {
		return errors.New("it lacks the record of its world")
	}
	stored := &c.file.Values[last]
	reader, losses := codec.NewReader(stored.Shape, recordLayout, "world", codec.Exact)
	if len(losses) > 0 {
		return fmt.Errorf("its %s is not what this program knows; use a newer Weft", losses[0].Path)
	}
	in := codec.Input{Decoder: &codec.Decoder{Budget: format.Budget(c.size)}, Reader: reader, Rest: stored.Data}
	records, _ := in.Slice(recordLayout.Type, 1).Interface().([]content.Record)
	if in.Err() != nil {
		return in.Err()
	}
	c.record = &records[0]
	if err := c.record.Check(storedTables{c.file}, last); err != nil {
		return err
	}
	return checkLinkEnds(c.file)
}

// storedTables is a content.Stored.
type storedTables struct{ file *format.File }

func (s storedTables) Tables() int { return len(s.file.Tables) }

func (s storedTables) Table(i int) (handles []byte, chunks, columns int) {
	t := &s.file.Tables[i]
	return t.Handles, t.Chunks, len(t.Columns)
}

// checkLinkEnds returns an error if a link ends at an entity that only lingers.
func checkLinkEnds(file *format.File) error {
	if len(file.Links) == 0 {
		return nil
	}
	lingers := make([]bool, file.Entities())
	for i := range file.Tables {
		if t := &file.Tables[i]; t.Column(destroyedType) != nil {
			for row := range t.Rows {
				lingers[t.First+row] = true
			}
		}
	}
	for _, links := range file.Links {
		for i := range links.Len() {
			if source, target := links.Link(i); lingers[source] || lingers[target] {
				return fmt.Errorf("a %s link ends at an entity that has been destroyed", links.Type.Name)
			}
		}
	}
	return nil
}

// CheckpointInfo sums up a checkpoint.
type CheckpointInfo struct {
	// Info has no sections. Its types include those with the roles "resource" and "event".
	Info
	// Tick is the number of updates that the world had completed.
	Tick, Seed uint64
	// Systems has the paths of the systems, in their order. Those that present are not saved.
	Systems []string
}

// Info returns what the checkpoint holds, by its stored schema.
func (c *Checkpoint) Info() CheckpointInfo {
	info := CheckpointInfo{Info: infoOf(c.file), Tick: c.record.Clock.Tick, Seed: c.record.Seed}
	for _, v := range c.file.Values {
		if role := map[format.Purpose]string{format.Resource: "resource", format.Events: "event"}[v.Purpose]; role != "" {
			info.Types = append(info.Types, TypeInfo{Name: v.Name, Role: role, Shape: v.Shape.String(), Count: v.Count, Bytes: len(v.Data)})
		}
	}
	for _, u := range c.record.Units {
		if u.IsSystem() {
			info.Systems = append(info.Systems, u.Path)
		}
	}
	return info
}
