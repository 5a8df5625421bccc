package main

import (
	"cmp"
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/weft/weft/inspect"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/internal/demo/viewer"
	"github.com/weft/weft/internal/webguard"
)

// serveFlags are those of weft demo --serve.
type serveFlags struct {
	address, token string
	edit           bool
}

func (f *serveFlags) registerServe(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.address, "serve", "", "show the live crowd and the inspector at `[HOST:]PORT` until interrupted")
	flags.StringVar(&f.token, "token", "", "with --serve, admit only those who have this `TOKEN` (default: none on loopback, else a random one)")
	flags.BoolVar(&f.edit, "edit", false, "with --serve, let the inspector change components")
}

func (f *serveFlags) checkServe(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	if given("serve") && f.address == "" {
		return usagef("--serve needs an address, such as 127.0.0.1:8080")
	}
	for _, name := range []string{"token", "edit"} {
		if given(name) && !given("serve") {
			return usagef("--%s has no effect without --serve", name)
		}
	}
	for _, name := range []string{"frames", "png", "json"} {
		if given(name) && given("serve") {
			return usagef("--serve runs until it is interrupted; leave out --%s", name)
		}
	}
	return nil
}

// serve runs the crowd until it is interrupted, which is its ordinary end.
func (f *serveFlags) serve(cmd *cobra.Command, crowd *demo.Crowd) error {
	server, err := webguard.Listen(f.address, f.token)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	options := []inspect.Option{inspect.Until(ctx)}
	if f.edit {
		options = append(options, inspect.Editable())
	}
	view, inspector := viewer.New(crowd), inspect.Handler(crowd.World, options...)
	view.Log = cmd.ErrOrStderr()
	mux := http.NewServeMux()
	mux.Handle("/", view)
	mux.Handle("/api/", inspector)
	mux.Handle("/inspect/", http.StripPrefix("/inspect", inspector))

	served := make(chan error, 1)
	go func() {
		defer stop()
		served <- server.Serve(ctx, mux)
	}()
	printf(cmd.OutOrStdout(), "%s\n", server.URL)
	printf(cmd.ErrOrStderr(), "weft: open that address to see the crowd; Ctrl-C stops it\n")
	err = view.Run(ctx)
	stop()
	return cmp.Or(err, <-served)
}
