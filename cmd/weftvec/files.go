package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/source"
	"github.com/weft/weft/internal/atomicfile"
)

// A change writes a file or, with no text, removes it.
type change struct {
	path string
	text []byte
}

// compare returns what it takes to make the generated files on disk the given ones.
func compare(dir string, files map[string][]byte) (changes []change, err error) {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		old, err := os.ReadFile(path)
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case len(old) > 0 && !source.IsGenerated(old):
			return nil, fmt.Errorf("weftvec did not write %s, and will not overwrite it; rename it", path)
		}
		// A checkout on Windows may have changed the line endings.
		if !bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), files[path]) {
			changes = append(changes, change{path, files[path]})
		}
	}
	existing, err := source.Generated(dir)
	for _, path := range existing {
		// The twins of other packages may still need this one's embedded source.
		if files[path] == nil && filepath.Base(path) != source.OfferFile {
			changes = append(changes, change{path: path})
		}
	}
	return changes, err
}

// apply makes some changes, in order. The twins come last, by their name, so if it
// fails half-way they still have the old record, and the program does not start.
func apply(changes []change) error {
	for _, c := range changes {
		var err error
		if c.text == nil {
			err = os.Remove(c.path)
		} else {
			err = atomicfile.Write(c.path, func(w io.Writer) error {
				_, err := w.Write(c.text)
				return err
			})
		}
		if err != nil {
			return fmt.Errorf("cannot update %s: %w", c.path, err)
		}
	}
	return nil
}
