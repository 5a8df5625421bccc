package twin

import "testing"

func TestDeclares(t *testing.T) {
	for _, c := range []struct {
		text, receiver string
		want           bool
	}{
		{"func max(a, b int) int { return a }", "", true},
		{"func max[T any](a, b T) T { return a }", "", true},
		{"func (T) max() {}", "T", true},
		{"func f() {}\nfunc (t *T[K, V]) max() {}", "T", true},
		{"func (T) max() {}", "", false},
		{"func (T U) max() {}", "T", false},
		{"func max() {}", "T", false},
		{"// func max() {}", "", false},
		{"var f func(T) max", "T", false},
		{"func f(T) max { return `func max` }", "T", false},
	} {
		text := []byte("package p\n" + c.text)
		if got := mayDeclare(text, "max") && declares(text, c.receiver, "max"); got != c.want {
			t.Errorf("%q with the receiver %q: got %v", c.text, c.receiver, got)
		}
	}
}
