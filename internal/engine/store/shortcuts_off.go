//go:build weftplain

package store

// ShortCuts is false in this build: every call takes its full path.
const ShortCuts = false
