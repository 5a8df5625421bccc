package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// An integer is a whole number from 0 to 2^53, which a file may also spell as 1.0
// or 1e0. Sums of a few, and products with a small number, cannot overflow.
type integer int64

func (n *integer) UnmarshalJSON(text []byte) error {
	f, err := strconv.ParseFloat(string(text), 64)
	if err != nil || f < 0 || f > 1<<53 || f != math.Trunc(f) {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.40s", text), Type: reflect.TypeFor[integer]()}
	}
	*n = integer(f)
	return nil
}

// parse decodes the JSON of a file, and checks that this package can read it.
func parse(text []byte, w *warnings) (*document, error) {
	switch start := string(bytes.TrimSpace(text[:min(len(text), 64)])); {
	case len(text) == 0:
		return nil, errors.New("the file is empty")
	case strings.HasPrefix(start, "\xff\xfe"), strings.HasPrefix(start, "\xfe\xff"), strings.HasPrefix(start, "{\x00"):
		return nil, errors.New("the file is in UTF-16; save it as UTF-8")
	case strings.HasPrefix(start, "version https://git-lfs"):
		return nil, errors.New("the file is a Git LFS pointer; fetch the model with `git lfs pull`")
	case start != "" && start[0] != '{':
		return nil, fmt.Errorf("this is not a .gltf or .glb file: it starts with %.16q", start)
	}
	if !json.Valid(text) {
		e, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(struct{})))
		return nil, fmt.Errorf("bad JSON at %s: %w", position(text, e.Offset-1), e)
	}
	doc := new(document)
	if err := readJSON(text, doc, w); err != nil {
		// Another version has other types. Say so, rather than name the first of them.
		var head struct{ Asset docAsset }
		if json.Unmarshal(text, &head) == nil && head.Asset.Version != "" && head.Asset.check() != nil {
			return nil, head.Asset.check()
		}
		return nil, err
	}
	return doc, doc.Asset.check()
}

func position(text []byte, offset int64) string {
	before := text[:max(offset, 0)]
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n'))
}

// findNull returns the position of the first null outside extras in valid JSON. The
// format has no use for null, but JavaScript writes it for a NaN, and package json
// passes over it in silence.
func findNull(text []byte) (where string, found bool) {
	if !bytes.Contains(text, []byte("null")) {
		return "", false
	}
	for s := (scanner{text: text}); s.peek() != 0; {
		switch token := s.token(); {
		case string(token) == "null":
			return position(text, int64(s.at-len(token))), true
		case string(token) == `"extras"` && bytes.TrimSpace(text[s.at:])[0] == ':':
			s.whole()
		}
	}
	return "", false
}

func (a docAsset) check() error {
	switch {
	case a.Version == "":
		return errors.New("asset.version is missing, so this is not a glTF file")
	case !strings.HasPrefix(a.Version, "2."):
		return fmt.Errorf("asset.version is %.20q; export the model as glTF 2.0", a.Version)
	case a.MinVersion != "" && a.MinVersion != "2.0":
		return fmt.Errorf("asset.minVersion is %.20q; export the model as glTF 2.0", a.MinVersion)
	}
	return nil
}
