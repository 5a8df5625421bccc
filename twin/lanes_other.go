//go:build !(amd64 || arm64) || purego || race

package twin

const lanes = 0
