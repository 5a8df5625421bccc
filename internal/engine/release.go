//go:build !weftdebug

package engine

// debug turns on the checks that cost time for every row.
const debug = false
