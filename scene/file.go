package scene

import (
	"bytes"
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

// ErrCheckpoint is what the error of [Open] or [Parse] matches if the file is a checkpoint.
var ErrCheckpoint = format.ErrCheckpoint

// Open reads and verifies a scene file, in either form, whatever its name.
func Open(path string) (*Scene, error) {
	data, err := read(path, format.Scene)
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
func read(path string, form *format.Form) ([]byte, error) {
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
	isText := form == format.Scene && !format.IsBinary(head)
	switch {
	case err != nil:
		return nil, err
	case isText && !format.IsJSON(head):
		return nil, form.Stranger(head)
	case !info.Mode().IsRegular() && !isText:
		return readStream(io.MultiReader(bytes.NewReader(head), f), form)
	case !info.Mode().IsRegular():
		rest, err := io.ReadAll(io.LimitReader(f, format.MaxSize-int64(len(head))))
		return append(head, rest...), err
	case isText:
		err = form.CheckSize(info.Size())
	default:
		err = form.CheckHeader(head, info.Size())
	}
	if err != nil {
		return nil, err
	}
	data := make([]byte, max(info.Size(), int64(len(head))))
	_, err = io.ReadFull(f, data[copy(data, head):])
	return data, err
}

// readStream reads a binary file and no more. It takes memory only for the bytes that arrive.
func readStream(r io.Reader, form *format.Form) ([]byte, error) {
	head, err := io.ReadAll(io.LimitReader(r, format.HeaderSize))
	if err != nil {
		return nil, err
	}
	size, err := form.StatedSize(head)
	if err == nil {
		err = form.CheckSize(size)
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.MultiReader(bytes.NewReader(head), io.LimitReader(r, size-format.HeaderSize)))
}

// WriteFile stores the scene: as JSON if the path ends in ".json", and otherwise
// in binary form. Even if the program or the machine stops halfway, the path
// has the old file or the new one, whole.
func (s *Scene) WriteFile(path string) (err error) {
	data := s.data
	if strings.EqualFold(filepath.Ext(path), ".json") {
		data, err = s.JSON()
		if err != nil {
			return err
		}
	}
	return writeFile(path, data)
}

func writeFile(path string, data []byte) error {
	err := atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return fmt.Errorf("scene: cannot write %s: %w", path, err)
	}
	return nil
}
