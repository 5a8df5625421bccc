package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// commandLines returns a line for a command and for each of its flags, and likewise for all below it.
func commandLines(cmd *cobra.Command) []string {
	lines := []string{cmd.CommandPath()}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		lines = append(lines, fmt.Sprintf("%s --%s %s short=%s default=%s bare=%s", cmd.CommandPath(), f.Name, f.Value.Type(), f.Shorthand, f.DefValue, f.NoOptDefVal))
	})
	for _, sub := range cmd.Commands() {
		lines = append(lines, commandLines(sub)...)
	}
	return lines
}

// The file has what commandLines gives for the first release: never write it again.
func TestTheCommandsAndFlagsOfTheReleaseStay(t *testing.T) {
	released, err := os.ReadFile("testdata/released.txt")
	if err != nil {
		t.Fatal(err)
	}
	now := commandLines(newRoot())
	for line := range strings.SplitSeq(strings.TrimSpace(string(released)), "\n") {
		if line = strings.TrimSpace(line); !slices.Contains(now, line) {
			t.Errorf("this has gone or changed, which breaks scripts: %s", line)
		}
	}
}
