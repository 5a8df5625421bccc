package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

const maxFileSize = math.MaxInt32

// ErrOutside is in the error for a URI that leaves the model's folder. See [AllowOutside].
var ErrOutside = errors.New("it is outside the model's folder; move it there, or allow outside files")

// A single letter before the colon is a Windows drive, not a scheme.
var (
	remoteURI    = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]+:|//)`)
	absolutePath = regexp.MustCompile(`^([a-zA-Z]:|/)`)
)

// fetch returns what a URI holds.
func (d *decoder) fetch(uri string) ([]byte, error) {
	if len(uri) > 5 && strings.EqualFold(uri[:5], "data:") {
		return decodeDataURI(uri)
	}
	// Exporters often forget to escape, so a name that fails as a URI is tried as it stands.
	name, err := url.PathUnescape(uri)
	if err != nil {
		name = uri
	}
	data, err := d.file(name)
	if errors.Is(err, fs.ErrNotExist) && name != uri {
		data, err = d.file(uri)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %.200q: %w", uri, err)
	}
	return data, nil
}

func decodeDataURI(uri string) ([]byte, error) {
	head, payload, ok := strings.Cut(uri, ",")
	payload, err := url.PathUnescape(payload)
	if !ok || err != nil {
		return nil, errors.New("its data URI is malformed")
	}
	if !strings.HasSuffix(strings.ToLower(head), ";base64") {
		return []byte(payload), nil
	}
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("its data URI: %w", err)
	}
	return data, nil
}

// file reads a file beside the model, once however often it is named.
func (d *decoder) file(name string) ([]byte, error) {
	name = strings.ReplaceAll(name, `\`, "/")
	if local, ok := strings.CutPrefix(name, "file:///"); ok {
		name = local
		if filepath.VolumeName(local) == "" {
			name = "/" + local
		}
	}
	if remoteURI.MatchString(name) {
		return nil, errors.New("models cannot use the network; download it to the model's folder and refer to it by name")
	}
	name = path.Clean(name)
	files := d.files
	switch {
	case d.allowOutside && d.folder != "":
		if !filepath.IsAbs(name) {
			name = filepath.Join(d.folder, name)
		}
		files, name = os.DirFS(filepath.Dir(name)), filepath.Base(name)
	case absolutePath.MatchString(name) || name == ".." || strings.HasPrefix(name, "../"):
		return nil, ErrOutside
	case files == nil:
		return nil, errors.New("there is no folder to look in; use Load, or pass Decode a file system")
	}
	name = matchCase(files, name)
	info, err := fs.Stat(files, name)
	if err != nil {
		return nil, bareError(err)
	}
	for _, f := range d.opened[info.Size()] {
		if os.SameFile(f.info, info) || f.name == name && !d.allowOutside {
			return f.data, nil
		}
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file") // opening a pipe could block for ever
	}
	f, err := files.Open(name)
	if err != nil {
		return nil, bareError(err)
	}
	defer func() { _ = f.Close() }()
	data, err := readAll(f)
	d.opened[info.Size()] = append(d.opened[info.Size()], openedFile{name, info, data})
	d.input += int64(len(data))
	return data, err
}

type openedFile struct {
	name string
	info fs.FileInfo
	data []byte
}

// matchCase returns the name of the file that differs from name in case alone, if
// name itself is missing. Models made on Windows and macOS often need this.
func matchCase(files fs.FS, name string) string {
	if _, err := fs.Stat(files, name); !errors.Is(err, fs.ErrNotExist) {
		return name
	}
	found := "."
	for part := range strings.SplitSeq(name, "/") {
		entries, _ := fs.ReadDir(files, found) // if it cannot be listed, nothing matches
		match := ""
		for _, e := range entries {
			if e.Name() == part || match == "" && strings.EqualFold(e.Name(), part) {
				match = e.Name()
			}
		}
		if match == "" {
			return name
		}
		found = path.Join(found, match)
	}
	return found
}

func readAll(f fs.File) ([]byte, error) {
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, bareError(err)
	case info.IsDir():
		return nil, errors.New("it is a folder; name the .gltf or .glb file in it")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it has %d bytes, and the limit is %d", info.Size(), maxFileSize)
	case info.Mode()&fs.ModeNamedPipe != 0:
		return io.ReadAll(io.LimitReader(f, maxFileSize))
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return data, bareError(err)
}

// bareError drops the operation and path from err, since the caller names the file.
func bareError(err error) error {
	e, ok := errors.AsType[*fs.PathError](err)
	if !ok {
		return err
	}
	if strings.Contains(e.Err.Error(), "escapes from parent") { // os.Root has no exported error for this
		return ErrOutside
	}
	return e.Err
}
