package webguard_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/weft/weft/internal/webguard"
)

var ok = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})

// call hands a made-up request straight to a handler. Headers come in pairs.
func call(h http.Handler, peer, target string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(http.MethodGet, target, nil), httptest.NewRecorder()
	r.RemoteAddr = peer
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	h.ServeHTTP(w, r)
	return w
}

func TestWhoIsAdmitted(t *testing.T) {
	const near, far = "127.0.0.1:5000", "192.0.2.7:5000"
	local := webguard.Guard{}.Wrap(ok)
	keyed := webguard.Guard{Token: "s3cret", Hosts: []string{"rig.test"}}.Wrap(local)
	for _, c := range []struct {
		name         string
		guard        http.Handler
		peer, target string
		headers      []string
		want         int
	}{
		{"loopback", local, near, "http://127.0.0.1:80/", nil, 200},
		{"localhost", local, "[::1]:5000", "http://LOCALHOST/", nil, 200},
		{"IPv6", local, "[::1]:5000", "http://[::1]:80/", nil, 200},
		{"foreign host", local, near, "http://other.test/", nil, 403},
		{"lookalike host", local, near, "http://localhost.other.test/", nil, 403},
		{"foreign address as host", local, near, "http://192.0.2.1/", nil, 403},
		{"distant peer", local, far, "http://localhost/", nil, 403},
		{"own origin", local, near, "http://localhost:80/", []string{"Origin", "http://localhost:80"}, 200},
		{"foreign origin", local, near, "http://localhost/", []string{"Origin", "http://other.test"}, 403},
		{"origin on another port", local, near, "http://localhost:80/", []string{"Origin", "http://localhost:81"}, 403},
		{"null origin", local, near, "http://localhost/", []string{"Origin", "null"}, 403},
		{"another site's image", local, near, "http://localhost/", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "image"}, 403},
		{"another site's link", local, near, "http://localhost/", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}, 200},
		{"no token", keyed, near, "http://localhost/", nil, 401},
		{"wrong token", keyed, far, "http://rig.test/?token=s3cre", nil, 401},
		{"token in address", keyed, far, "http://rig.test/?token=s3cret", nil, 200},
		{"bearer", keyed, far, "http://192.0.2.1/", []string{"Authorization", "Bearer s3cret"}, 200},
		{"bearer in another case", keyed, far, "http://rig.test/", []string{"Authorization", "bEARER s3cret"}, 200},
		{"token in another case", keyed, far, "http://rig.test/", []string{"Authorization", "Bearer S3CRET"}, 401},
		{"another scheme", keyed, far, "http://rig.test/", []string{"Authorization", "Basic s3cret"}, 401},
		{"token and foreign host", keyed, far, "http://other.test/?token=s3cret", nil, 403},
		{"token and foreign origin", keyed, far, "http://rig.test/?token=s3cret", []string{"Origin", "http://other.test"}, 403},
	} {
		if got := call(c.guard, c.peer, c.target, c.headers...).Code; got != c.want {
			t.Errorf("%s: status %d, want %d", c.name, got, c.want)
		}
	}
}

func TestTokenInAddressBecomesCookie(t *testing.T) {
	h := webguard.Guard{Token: "a b;c"}.Wrap(ok)
	cookie, err := http.ParseSetCookie(call(h, "192.0.2.7:1", "http://localhost:80/?token=a+b%3Bc").Header().Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode {
		t.Fatalf("cookie %v, error %v", cookie, err)
	}
	for value, want := range map[string]int{cookie.Value: 200, "other": 401} {
		if got := call(h, "192.0.2.7:1", "http://localhost:80/", "Cookie", cookie.Name+"="+value).Code; got != want {
			t.Errorf("with cookie %q: status %d, want %d", value, got, want)
		}
	}
}

func TestBarePortIsLoopbackWithoutToken(t *testing.T) {
	for _, address := range []string{"0", ":0", "127.0.0.1:0"} {
		s, err := webguard.Listen(address, "")
		if err != nil {
			t.Fatal(err)
		}
		if want := "http://" + s.Listener.Addr().String() + "/"; s.URL != want || !strings.Contains(want, "127.0.0.1") {
			t.Fatalf("%s: URL %s, listening on %v", address, s.URL, s.Listener.Addr())
		}
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan error)
		go func() { done <- s.Serve(ctx, ok) }()
		response, err := http.Get(s.URL)
		if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
			t.Errorf("%s: response %v, error %v", address, response, err)
		}
		if cancel(); <-done != nil {
			t.Errorf("%s: Serve failed on being stopped", address)
		}
	}
}

func TestBeyondLoopbackTakesAToken(t *testing.T) {
	s, err := webguard.Listen("0.0.0.0:0", "")
	if err != nil || s.Listener.Close() != nil {
		t.Fatal(err)
	}
	if len(s.Guard.Token) < 20 || !strings.HasSuffix(s.URL, "?token="+s.Guard.Token) {
		t.Errorf("token %q, URL %s", s.Guard.Token, s.URL)
	}
}

func TestBadAddressSaysWhatToGive(t *testing.T) {
	if _, err := webguard.Listen("localhost", ""); err == nil || !strings.Contains(err.Error(), "host:port") {
		t.Errorf("error %v", err)
	}
}
