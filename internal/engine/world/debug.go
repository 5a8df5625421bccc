//go:build weftdebug

package world

// debug turns on the checks that cost time for every row.
const debug = true
