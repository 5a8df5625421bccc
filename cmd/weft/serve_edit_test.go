package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestServeRunsOnAfterABadEdit(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	stdout, into := io.Pipe()
	code := make(chan int, 1)
	go func() {
		code <- run(ctx, strings.Fields("demo --serve 127.0.0.1:0 --characters 2 --ragdoll --edit"), into, io.Discard)
		_ = into.Close()
	}()
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("no address, and exit code %d", <-code)
	}
	ask := func(method, path, body string, answer any) {
		t.Helper()
		request, _ := http.NewRequestWithContext(ctx, method, strings.TrimRight(url, "/\n")+"/api/"+path, strings.NewReader(body))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		if err := json.NewDecoder(response.Body).Decode(answer); err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("%s %s: status %d, %v", method, path, response.StatusCode, err)
		}
	}
	var answer struct {
		Entities []struct{ ID string }
		Latest   []struct{ Message string }
	}
	ask("POST", "step", "", new(any))
	ask("GET", "entities?q=%2BDynamic+-Prefab", "", &answer)
	ask("PUT", "entities/"+answer.Entities[0].ID+"/Dynamic", `{"path": "Mass", "value": "-1"}`, new(any))
	for range 4 {
		ask("POST", "step", "", new(any))
	}
	ask("GET", "errors", "", &answer)
	if len(answer.Latest) == 0 || !strings.Contains(strings.ToLower(answer.Latest[0].Message), "mass") {
		t.Errorf("the errors are %v, want one about the mass", answer.Latest)
	}
	interrupt()
	if got := <-code; got != 0 {
		t.Errorf("exit code %d", got)
	}
}
