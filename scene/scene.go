package scene

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/scene/internal/format"
)

// A Scene is a set of entities in stored form, with their schema. It has been
// verified, never changes, and may be used from any number of goroutines.
type Scene struct {
	path    string // for messages; empty unless it was opened
	data    []byte // the binary form
	size    int    // of the form that it was read from, or less
	maxJSON int64  // the most text that may be made of it
	file    *format.File
	index   *index
	blobs   blob.Pool
}

// Parse verifies a scene in either form. The caller must not modify data afterwards.
func Parse(data []byte) (*Scene, error) { return parse("", data) }

func parse(path string, data []byte) (_ *Scene, err error) {
	s := &Scene{path: path, data: data, maxJSON: min(format.Budget(len(data)), format.MaxSize)}
	if !format.IsBinary(data) {
		s.data, err = format.FromJSON(data)
	}
	if err == nil {
		s.file, err = format.Scene.Decode(s.data)
	}
	if err != nil {
		return nil, failure(path, err)
	}
	s.size, s.index = min(len(data), len(s.data)), newIndex(s.file)
	return s, nil
}

// failure words an error about a file, or about a scene in memory if path is empty.
func failure(path string, err error) error {
	if path == "" {
		return fmt.Errorf("scene: %w", err)
	}
	if at, ok := errors.AsType[*format.TextError](err); ok {
		return fmt.Errorf("scene: %s:%d:%d: %w", path, at.Line, at.Column, at.Err)
	}
	return fmt.Errorf("scene: %s: %w", path, err)
}

// Bytes returns the binary form, which is the same on every platform. The caller must not modify it.
func (s *Scene) Bytes() []byte { return s.data }

// JSON returns the JSON form, from which [Parse] makes the same scene. It is an
// error if that would be over the size limits.
func (s *Scene) JSON() ([]byte, error) {
	text, err := s.file.JSON(s.maxJSON)
	if err != nil {
		return nil, failure(s.path, err)
	}
	return text, nil
}

// Info sums up a scene.
type Info struct {
	// Format is the version of the file format.
	Format   int
	Entities int
	// Sections lists the sections that have entities, in ascending order.
	Sections []uint32
	// Types is in the order of their names.
	Types []TypeInfo
	// Blobs counts the distinct blobs, and BlobBytes their bytes.
	Blobs, BlobBytes int
}

// TypeInfo describes a type as a scene stores it.
type TypeInfo struct {
	Name string
	// Role is "data", "shared", "buffer", "chunk" or "relation".
	Role       string
	Enableable bool
	// Shape spells out one value, as in "{X float32, Y float32}".
	Shape string
	// Count is the number of entities that have the type, or of its links, and Bytes is what their values take.
	Count, Bytes int
}

// Info returns what the scene holds, by its stored schema.
func (s *Scene) Info() Info {
	info := infoOf(s.file)
	info.Sections = slices.Clone(s.index.outline.Sections())
	return info
}

func infoOf(file *format.File) Info {
	info := Info{Format: format.Version, Entities: file.Entities(), Blobs: len(file.Blobs), Types: make([]TypeInfo, len(file.Types))}
	of := map[*format.Type]*TypeInfo{}
	for i, t := range file.Types {
		info.Types[i] = TypeInfo{Name: t.Name, Role: t.Role.String(), Enableable: t.Enableable, Shape: t.Shape.String()}
		of[t] = &info.Types[i]
	}
	for _, table := range file.Tables {
		for _, c := range table.Columns {
			of[c.Type].Count += table.Rows
			of[c.Type].Bytes += len(c.Values)
		}
	}
	for _, links := range file.Links {
		of[links.Type].Count, of[links.Type].Bytes = links.Len(), len(links.Values)
	}
	for _, b := range file.Blobs {
		info.BlobBytes += len(b.Data)
	}
	return info
}
