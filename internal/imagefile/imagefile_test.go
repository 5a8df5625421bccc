package imagefile

import (
	"errors"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"
)

func read(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func upTo(limit int64) func(int64) error {
	return func(bytes int64) error {
		if bytes > limit {
			return errors.New("too large")
		}
		return nil
	}
}

func decode(t *testing.T, name string) image.Image {
	t.Helper()
	m, err := Decode(read(t, name), upTo(16<<20))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Each PNG is its WebP as libwebp decodes it.
func TestWebPHasTheColoursThatBrowsersShow(t *testing.T) {
	for name, allowed := range map[string]int{"lossy": 2, "alpha": 2, "lossless": 0} {
		got, want := decode(t, name+".webp"), decode(t, name+".png")
		if got.Bounds() != want.Bounds() {
			t.Fatalf("%s: %v", name, got.Bounds())
		}
		far := func(a, b uint8) bool { return int(max(a, b)-min(a, b)) > allowed }
		for y := range want.Bounds().Dy() {
			for x := range want.Bounds().Dx() {
				a, _ := color.NRGBAModel.Convert(got.At(x, y)).(color.NRGBA)
				b, _ := color.NRGBAModel.Convert(want.At(x, y)).(color.NRGBA)
				if far(a.R, b.R) || far(a.G, b.G) || far(a.B, b.B) || a.A != b.A {
					t.Fatalf("%s: pixel %d, %d is %v, want %v", name, x, y, a, b)
				}
			}
		}
	}
}

func TestATinyFileMayHaveManyPixelsIfTheyArePaidFor(t *testing.T) {
	if got := decode(t, "flat.webp").At(2047, 2047); got != (color.NRGBA{R: 255, A: 255}) {
		t.Errorf("the last pixel is %v", got)
	}
	flat, boastful := read(t, "flat.webp"), read(t, "lossy.webp")
	boastful[6], boastful[18] = 0xf0, 0xe0 // the sizes of the file and of its chunk

	used := allocated(func() {
		for want, file := range map[string][]byte{"too large": flat, "cut short": boastful, "neither PNG": []byte("GIF89a")} {
			if _, err := Decode(file, upTo(1<<20)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v, want %q", err, want)
			}
		}
	})
	if used > 1<<20 {
		t.Errorf("refusing took %d bytes", used)
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range []string{"lossy.webp", "alpha.webp", "lossless.webp", "flat.webp"} {
		f.Add(read(f, name))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := Decode(file, upTo(1<<18))
		if err != nil {
			return
		}
		if width, height, _ := Measure(file); m.Bounds() != image.Rect(0, 0, width, height) {
			t.Errorf("%d by %d pixels were paid for, and there are %v", width, height, m.Bounds())
		}
	})
}
