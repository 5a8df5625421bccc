package ecs

// SkipVersions moves the global version on, as if n jobs had run.
func SkipVersions(w *World, n uint64) {
	s := w.core().Store
	s.Global += n - 1
	s.Take()
}
