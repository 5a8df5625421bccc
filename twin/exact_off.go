//go:build !amd64 || amd64.v3

package twin

const exact = false
