package scene

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/weft/weft/internal/atomicfile"
	"github.com/weft/weft/scene/internal/format"
)

// Open reads and verifies a scene file, in either form, whatever its name.
func Open(path string) (*Scene, error) {
	data, err := read(path)
	if err != nil {
		return nil, failure(path, withoutPath(err))
	}
	return parse(path, data)
}

// withoutPath drops the operation and path from an error of package os, for a message that has its own.
func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// read looks at the start of a file before it reads the rest, so that one of
// the wrong kind or size is refused at once.
func read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	head, err := io.ReadAll(io.LimitReader(f, 512))
	switch {
	case err != nil:
		return nil, err
	case !format.IsBinary(head) && !format.IsJSON(head):
		return nil, format.NotAScene(head)
	case !info.Mode().IsRegular():
		rest, err := io.ReadAll(io.LimitReader(f, format.MaxSize-int64(len(head))))
		return append(head, rest...), err
	case format.IsBinary(head):
		err = format.CheckHeader(head, info.Size())
	default:
		err = format.CheckSize(info.Size())
	}
	if err != nil {
		return nil, err
	}
	data := make([]byte, max(info.Size(), int64(len(head))))
	_, err = io.ReadFull(f, data[copy(data, head):])
	return data, err
}

// WriteFile stores the scene: as JSON if the path ends in ".json", and otherwise
// in binary form. Even if the program or the machine stops halfway, the path
// has the old file or the new one, whole.
func (s *Scene) WriteFile(path string) (err error) {
	data := s.data
	if strings.EqualFold(filepath.Ext(path), ".json") {
		if data, err = s.JSON(); err != nil {
			return err
		}
	}
	err = atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return fmt.Errorf("scene: cannot write %s: %w", path, err)
	}
	return nil
}
