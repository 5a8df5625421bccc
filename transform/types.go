package transform

// Types returns the names under which scenes store this package's components. It is a scene.Types.
func Types() map[string]any {
	return map[string]any{
		"transform.Local":        Local{},
		"transform.World":        World{},
		"transform.Parent":       Parent{},
		"transform.Interpolated": Interpolated{},
		"transform.DestroyTree":  DestroyTree{},
	}
}
