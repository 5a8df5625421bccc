package viewer

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"net/http"
	"strconv"
)

// A packet is the form of every answer: the length of a JSON header, the header padded to a
// multiple of four bytes, and then arrays whose lengths follow from it. Numbers are
// little-endian and four bytes wide.
type packet []byte

// newPacket returns a packet with room for some numbers. The header has only finite ones.
func newPacket(header any, numbers int) packet {
	text, err := json.Marshal(header)
	if err != nil {
		panic(err)
	}
	text = append(text, "   "[:-len(text)&3]...)
	return append(make(packet, 0, 4+len(text)+4*numbers).uints(uint32(len(text))), text...)
}

func (p packet) uints(values ...uint32) packet {
	for _, v := range values {
		p = binary.LittleEndian.AppendUint32(p, v)
	}
	return p
}

func (p packet) floats(values ...float32) packet {
	for _, v := range values {
		p = binary.LittleEndian.AppendUint32(p, math.Float32bits(v))
	}
	return p
}

func send(w http.ResponseWriter, p packet) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(len(p)))
	_, _ = w.Write(p) // a browser that has gone needs no answer
}
