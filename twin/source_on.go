//go:build !weftvec_nosource

package twin

const withSource = true
