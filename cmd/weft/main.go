// Weft animates glTF characters on the Weft entity component system. Run
// "weft help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// Exit codes.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // the first signal asks the command to finish; a second one kills it
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "weft",
		Short: "Animate glTF characters on the Weft entity component system",
		Example: `  weft demo --png crowd.png
  weft pose Fox.glb --animation Walk --time 0.25 --json`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		newDemo(),
		newDress(),
		newPose(),
		newBake(),
		newScene(),
	)
	return root
}

// run runs the program and returns its exit code. Results go to stdout, and
// everything else to stderr.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := newRoot()
	root.SetArgs(append([]string{}, args...)) // to cobra, nil means os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)

	// Whatever cobra refuses before a command starts is a mistake in the command line.
	started := false
	onStart(root, func() { started = true })

	cmd, err := root.ExecuteContextC(ctx)
	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, context.Canceled):
		printf(stderr, "weft: interrupted\n")
		return exitInterrupted
	case misused || !started:
		printf(stderr, "weft: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	}
	printf(stderr, "weft: %v\n", err)
	return exitFailure
}

// onStart makes cmd and all below it call f before they run.
func onStart(cmd *cobra.Command, f func()) {
	if body := cmd.RunE; body != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			f()
			return body(cmd, args)
		}
	}
	for _, sub := range cmd.Commands() {
		onStart(sub, f)
	}
}

// A usageError is a mistake in the command line that only the command can see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func version() string {
	v := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		v = info.Main.Version
	}
	return fmt.Sprintf("%s (%s, %s/%s)", v, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
