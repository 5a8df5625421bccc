package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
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
	var answer struct{ Entities []struct{ ID string } }
	ask("POST", "step", "", new(any))
	ask("GET", "entities?q=%2BDynamic+%2BPart+-Prefab", "", &answer)
	errorsAfter := func(mass string) string {
		t.Helper()
		ask("POST", "dismiss", "", new(any))
		ask("PUT", "entities/"+answer.Entities[0].ID+"/Dynamic", `{"path": "Mass", "value": "`+mass+`"}`, new(any))
		for range 4 {
			ask("POST", "step", "", new(any))
		}
		var errs struct{ Latest []struct{ Message string } }
		ask("GET", "errors", "", &errs)
		return fmt.Sprint(errs.Latest)
	}
	for _, mass := range []string{"-1", "NaN"} {
		if got := errorsAfter(mass); !strings.Contains(got, "Mass is "+mass) {
			t.Errorf("the errors are %s, want one about the mass", got)
		}
		if got := errorsAfter("2"); got != "[]" {
			t.Errorf("with a good mass again, the errors are %s", got)
		}
	}
	interrupt()
	if got := <-code; got != 0 {
		t.Errorf("exit code %d", got)
	}
}
