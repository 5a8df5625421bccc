//go:build !purego && !race

package twin

const lanes = 4
