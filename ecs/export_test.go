package ecs

// SkipVersions moves the global version on, as if n jobs had run.
func SkipVersions(w *World, n uint64) { w.core().Store.Skip(n) }
