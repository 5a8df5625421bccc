package main

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"time"

	"github.com/weft/weft/ecs"
)

// A link is a UDP socket on the loopback interface that loses some of what it sends.
type link struct {
	*net.UDPConn
	loss   float64
	random *ecs.Random
	buffer []byte

	sent, bytes int
}

func listen(loss float64, seed uint64) (*link, error) {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	return &link{UDPConn: conn, loss: loss, random: ecs.NewRandom(seed), buffer: make([]byte, 1<<16)}, err
}

func (l *link) address() netip.AddrPort { return l.LocalAddr().(*net.UDPAddr).AddrPort() }

func (l *link) send(to netip.AddrPort, data []byte) error {
	l.sent, l.bytes = l.sent+1, l.bytes+len(data)
	if l.random.Float64() < l.loss {
		return nil
	}
	_, err := l.WriteToUDPAddrPort(data, to)
	return err
}

// receive handles the packets that arrive within a while.
func (l *link) receive(while time.Duration, handle func(from netip.AddrPort, data []byte) error) error {
	err := l.SetReadDeadline(time.Now().Add(while))
	for err == nil {
		var n int
		var from netip.AddrPort
		n, from, err = l.ReadFromUDPAddrPort(l.buffer)
		if err == nil {
			err = handle(from, l.buffer[:n])
		}
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil
	}
	return err
}
