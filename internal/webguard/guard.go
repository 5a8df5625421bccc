// Package webguard keeps a developer's web server to its developer.
//
// A server on loopback is still within reach of every page open in the
// browser: directly, which shows in Origin, and through a name that its owner
// points at 127.0.0.1, which shows in Host. Beyond loopback it needs a token.
package webguard

import (
	"context"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Guard says who may use a server. Its zero value admits this machine alone.
type Guard struct {
	// Token, if set, admits whoever has it, and nobody else.
	Token string
	// Hosts are the names, besides localhost, by which the server may be called.
	Hosts []string
}

// admitted marks the context of a request that a guard has let through.
type admitted struct{}

// Wrap puts a handler behind the guard. If guards nest, the outermost decides.
// Pages behind it may load only their own files, and no inline script or style.
func (g Guard) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Context().Value(admitted{}) != nil {
			next.ServeHTTP(w, r)
			return
		}
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; frame-ancestors 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		switch {
		case !g.knows(hostname(r.Host)):
			http.Error(w, "This server does not go by that host name; use the address that it listens on.", http.StatusForbidden)
		case !sameOrigin(r):
			http.Error(w, "This server takes no requests from other sites.", http.StatusForbidden)
		case g.Token == "" && !isLoopback(hostname(r.RemoteAddr)):
			http.Error(w, "This server has no token, so it answers only its own machine.", http.StatusForbidden)
		case g.Token != "" && !g.authorise(w, r):
			h.Set("WWW-Authenticate", "Bearer")
			http.Error(w, "This server needs its token: add ?token=TOKEN to the address, or send Authorization: Bearer TOKEN.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), admitted{}, true)))
		}
	})
}

// knows reports whether the server goes by a name. No stranger can point a
// numeric address elsewhere, so with a token any will do, as forwarded ports need.
func (g Guard) knows(host string) bool {
	_, err := netip.ParseAddr(host)
	return isLoopback(host) || g.Token != "" && err == nil ||
		slices.ContainsFunc(g.Hosts, func(known string) bool { return strings.EqualFold(hostname(known), host) })
}

func sameOrigin(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		u, err := url.Parse(origin)
		return err == nil && strings.EqualFold(u.Host, r.Host)
	}
	// Browsers send no Origin for another site's images and scripts. A link may lead here.
	site := r.Header.Get("Sec-Fetch-Site")
	return site != "cross-site" && site != "same-site" || r.Header.Get("Sec-Fetch-Dest") == "document"
}

// authorise looks for the token. One in the address is put in a cookie, for the page's own requests.
func (g Guard) authorise(w http.ResponseWriter, r *http.Request) bool {
	is := func(token string) bool { return subtle.ConstantTimeCompare([]byte(token), []byte(g.Token)) == 1 }
	_, port, _ := net.SplitHostPort(r.Host)
	name := "weft-token" + port // servers on one host share its cookies
	if is(r.URL.Query().Get("token")) {
		http.SetCookie(w, &http.Cookie{
			Name: name, Value: url.QueryEscape(g.Token), Path: "/",
			HttpOnly: true, Secure: r.TLS != nil, SameSite: http.SameSiteStrictMode,
		})
		return true
	}
	if cookie, err := r.Cookie(name); err == nil {
		if token, err := url.QueryUnescape(cookie.Value); err == nil && is(token) {
			return true
		}
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && is(token)
}

func hostname(hostPort string) string {
	if host, _, err := net.SplitHostPort(hostPort); err == nil {
		return host
	}
	return strings.Trim(hostPort, "[]")
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return err == nil && addr.IsLoopback() || strings.EqualFold(host, "localhost")
}
