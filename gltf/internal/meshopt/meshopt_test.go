package meshopt

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"
)

// A vector is generated data as meshoptimizer 1.3 encodes it, and as that library decodes it.
type vector struct {
	Name string
	Layout
	Stream, Want []byte
}

func vectors(t testing.TB) (all []vector) {
	text, err := os.ReadFile("testdata/vectors.json")
	if err == nil {
		err = json.Unmarshal(text, &all)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

var errTooLarge = errors.New("too large")

func upTo4MiB(bytes int64) error {
	if bytes > 4<<20 {
		return errTooLarge
	}
	return nil
}

// distance returns the largest difference between components of some size in bytes.
func distance(a, b []byte, size int) (largest int) {
	for i := 0; i < len(a); i += size {
		d := int(int8(a[i] - b[i]))
		if size == 2 {
			d = int(int16(le.Uint16(a[i:]) - le.Uint16(b[i:])))
		}
		largest = max(largest, d, -d)
	}
	return largest
}

func TestStreamsDecodeAsTheEncodersLibraryDoes(t *testing.T) {
	sum := crc32.NewIEEE()
	for _, v := range vectors(t) {
		got, err := Decode(v.Stream, v.Layout, upTo4MiB)
		if err != nil {
			t.Fatalf("%s: %v", v.Name, err)
		}
		_, _ = sum.Write(got)
		size, allowed := 1, 0
		if v.Filter != "NONE" && v.Filter != "EXPONENTIAL" {
			size, allowed = int(v.Stride/4), 1 // as the specification allows
		}
		if d := distance(got, v.Want, size); d > allowed {
			t.Errorf("%s: a component is out by %d", v.Name, d)
		}
	}
	if got := sum.Sum32(); got != 0x6c66d559 {
		t.Errorf("the checksum is %#x on this platform", got)
	}
}

func TestTheVersionsOfTrianglesDifferInTwoCodes(t *testing.T) {
	// Five separate triangles, and one on the last edge whose corner has the code 14.
	codes := append([]byte{0xf0, 0xf0, 0xf0, 0xf0, 0xf0, 0x0e}, make([]byte, 16)...)
	for header, want := range map[byte][]byte{0xe0: {12, 0, 14, 0, 0, 0}, 0xe1: {12, 0, 14, 0, 1, 0}} {
		got, err := Decode(append([]byte{header}, codes...), Layout{"TRIANGLES", "", 18, 2}, upTo4MiB)
		if err != nil || !bytes.HasSuffix(got, want) {
			t.Errorf("%#x: %v, %v", header, got, err)
		}
	}
}

func TestAStreamMustHaveItsExactLength(t *testing.T) {
	for _, v := range vectors(t) {
		if _, err := Decode(append(slices.Clone(v.Stream), 0, 0, 0, 0, 0, 0), v.Layout, upTo4MiB); err == nil {
			t.Errorf("%s: more bytes were accepted", v.Name)
		}
		for n := range v.Stream {
			if _, err := Decode(v.Stream[:n], v.Layout, upTo4MiB); err == nil {
				t.Fatalf("%s: %d of %d bytes were accepted", v.Name, n, len(v.Stream))
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		Layout
		stream, want string
	}{
		{Layout{"POINTS", "", 1, 4}, "", "mode"},
		{Layout{"ATTRIBUTES", "BLUR", 1, 4}, "", "filter"},
		{Layout{"ATTRIBUTES", "", 1, 0}, "", "multiple of 4"},
		{Layout{"ATTRIBUTES", "", 1, 260}, "", "up to 256"},
		{Layout{"INDICES", "", 1, 1}, "", "2 or 4"},
		{Layout{"TRIANGLES", "", 4, 2}, "", "whole triangles"},
		{Layout{"ATTRIBUTES", "QUATERNION", 1, 4}, "", "does not go with"},
		{Layout{"INDICES", "COLOR", 1, 4}, "", "does not go with"},
		{Layout{"ATTRIBUTES", "", 1, 4}, "\xa2", "starts with 0xa2"},
		{Layout{"ATTRIBUTES", "", 1 << 53, 256}, "\xa1", "too large"},
		{Layout{"ATTRIBUTES", "", 1, 4}, "\xa1\xaa" + strings.Repeat("\x03", 24), "channel mode"},
		{Layout{"TRIANGLES", "", 3, 2}, "\xe1" + strings.Repeat("\x00", 17), "before the first"},
	} {
		if _, err := Decode([]byte(c.stream), c.Layout, upTo4MiB); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: %v, want %q", c.Layout, err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	modes := []string{"ATTRIBUTES", "TRIANGLES", "INDICES"}
	filters := []string{"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}
	for _, v := range vectors(f) {
		f.Add(v.Stream, uint8(slices.Index(modes, v.Mode)), uint8(slices.Index(filters, v.Filter)), uint16(v.Count), uint16(v.Stride))
	}
	f.Fuzz(func(t *testing.T, stream []byte, mode, filter uint8, count, stride uint16) {
		l := Layout{modes[mode%3], filters[filter%5], int64(count), int64(stride)}
		before := slices.Clone(stream)
		got, err := Decode(stream, l, upTo4MiB)
		if err == nil && int64(len(got)) != l.Count*l.Stride || !bytes.Equal(stream, before) {
			t.Errorf("%v gave %d bytes, or changed its input", l, len(got))
		}
	})
}
