package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/source"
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
		// The twins of other packages may need the offer.
		if files[path] == nil && filepath.Base(path) != source.OfferFile {
			changes = append(changes, change{path: path})
		}
	}
	return changes, err
}

// apply makes some changes. The files belong together, so it replaces none until
// it has written them all under other names.
func apply(changes []change) (err error) {
	temporary := func(c change) string { return filepath.Join(filepath.Dir(c.path), "."+filepath.Base(c.path)+".new") }
	for _, c := range changes {
		if c.text != nil && err == nil {
			err = os.WriteFile(temporary(c), c.text, 0o666)
		}
	}
	for _, c := range changes {
		switch {
		case err != nil:
			_ = os.Remove(temporary(c)) // it may never have been written
		case c.text == nil:
			err = os.Remove(c.path)
		default:
			err = os.Rename(temporary(c), c.path)
		}
	}
	return err
}
