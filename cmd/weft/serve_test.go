package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestServeRunsUntilInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stdout, into := io.Pipe()
	code := make(chan int, 1)
	go func() {
		code <- run(ctx, []string{"demo", "--serve", "127.0.0.1:0", "--characters", "2"}, into, io.Discard)
		_ = into.Close()
	}()
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("no address, and exit code %d", <-code)
	}
	check := func(method, path, origin string, wantStatus int, want string) {
		t.Helper()
		request, _ := http.NewRequestWithContext(ctx, method, strings.TrimRight(url, "/\n")+path, nil)
		if origin != "" {
			request.Header.Set("Origin", origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		if _ = response.Body.Close(); response.StatusCode != wantStatus || !strings.Contains(string(body), want) {
			t.Errorf("%s %s: status %d, want %d and %q in %.200q", method, path, response.StatusCode, wantStatus, want, body)
		}
	}
	check("GET", "/", "", 200, "Change outfits")
	check("GET", "/inspect/", "", 200, "<title>")
	check("GET", "/api/systems", "", 200, `"outfit"`)
	check("POST", "/crowd/pause", "http://elsewhere.example", 403, "")
	check("GET", "/crowd/frame", "", 200, `"paused":false`)
	check("POST", "/crowd/pause", "", 204, "")
	check("GET", "/crowd/frame", "", 200, `"paused":true`)
	check("GET", "/api/archetypes", "", 200, "Worn")
	interrupt()
	if got := <-code; got != 0 {
		t.Errorf("exit code %d", got)
	}
}

func TestServeRefusesFlagsThatDoNotGoWithIt(t *testing.T) {
	for args, want := range map[string]string{
		"--serve 0 --json":    "leave out --json",
		"--serve=":            "needs an address",
		"--edit":              "without --serve",
		"--outfits model.glb": "only the built-in figure",
	} {
		if r := weft(t, append([]string{"demo"}, strings.Fields(args)...)...); r.code != exitUsage || !strings.Contains(r.stderr, want) {
			t.Errorf("%s: %+v, want %q", args, r, want)
		}
	}
}
