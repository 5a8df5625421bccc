package webguard

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"
)

// Server is a port that has been opened, and the guard that suits it.
type Server struct {
	Guard Guard
	// URL is the address to open, with the token if there is one.
	URL      string
	Listener net.Listener
}

// Listen opens "host:port". A bare port, with or without its colon, is on
// loopback. Anywhere else a token is required, and is made up if it is empty.
func Listen(address, token string) (*Server, error) {
	if _, err := strconv.Atoi(address); err == nil {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address to serve on; give a port, or host:port as in 127.0.0.1:8080", address)
	}
	host = cmp.Or(host, "127.0.0.1")
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address, or port 0 for any that is free", err)
	}
	s := &Server{Guard: Guard{Token: token, Hosts: []string{host}}, Listener: listener}
	bound, port, _ := net.SplitHostPort(listener.Addr().String())
	if !isLoopback(bound) {
		s.Guard.Token = cmp.Or(token, rand.Text())
		if name, err := os.Hostname(); err == nil {
			s.Guard.Hosts = append(s.Guard.Hosts, name)
		}
	}
	if net.ParseIP(bound).IsUnspecified() {
		host = "localhost"
	}
	s.URL = "http://" + net.JoinHostPort(host, port) + "/"
	if s.Guard.Token != "" {
		s.URL += "?token=" + url.QueryEscape(s.Guard.Token)
	}
	return s, nil
}

// Serve answers requests behind the guard until ctx is done, which ends theirs too, and then returns nil.
func (s *Server) Serve(ctx context.Context, handler http.Handler) error {
	server := &http.Server{
		Handler:           s.Guard.Wrap(handler),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.Listener); ctx.Err() == nil {
		return err
	}
	return nil
}
