//go:build !purego && !race

package twin

import "golang.org/x/sys/cpu"

var lanes = func() int {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasBMI2:
		return 0
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL && x.HasAVX512CD:
		return 16
	}
	return 8
}()
