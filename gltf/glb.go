package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// A GLB file is a header (magic, version, total length) and then chunks (length,
// type, data), the first of them JSON.
const (
	glbMagic      = "glTF"
	glbHeaderSize = 12
	chunkHeadSize = 8
	jsonChunk     = "JSON"
	binaryChunk   = "BIN\x00"
)

var le = binary.LittleEndian

// splitGLB returns the JSON of a file and its binary chunk, if it has one. It goes
// by content, so the file's name does not matter.
func splitGLB(file []byte) (text, bin []byte, err error) {
	if !bytes.HasPrefix(file, []byte(glbMagic)) {
		return file, nil, nil
	}
	if len(file) < glbHeaderSize {
		return nil, nil, errors.New("the file is cut short inside its GLB header")
	}
	if version := le.Uint32(file[4:]); version != 2 {
		return nil, nil, fmt.Errorf("the GLB version is %d; export the model as glTF 2.0", version)
	}
	length := int64(le.Uint32(file[8:]))
	if length > int64(len(file)) {
		return nil, nil, fmt.Errorf("the file is cut short: it has %d of its %d bytes", len(file), length)
	}
	rest := file[glbHeaderSize:max(length, glbHeaderSize)]
	for i := 0; len(rest) >= chunkHeadSize; i++ {
		size, kind := int64(le.Uint32(rest)), string(rest[4:chunkHeadSize])
		rest = rest[chunkHeadSize:]
		if size > int64(len(rest)) {
			return nil, nil, fmt.Errorf("GLB chunk %d claims %d bytes, but only %d follow", i, size, len(rest))
		}
		if i == 0 && kind == jsonChunk {
			text = rest[:size]
		} else if bin == nil && kind == binaryChunk {
			bin = rest[:size]
		}
		rest = rest[size:]
	}
	if text == nil {
		return nil, nil, errors.New("the GLB file does not start with a JSON chunk")
	}
	return text, bin, nil
}

// joinGLB writes a GLB file. The length of bin must be a multiple of 4.
func joinGLB(w io.Writer, text, bin []byte) error {
	text = append(text, "   "[:-len(text)&3]...)
	body := append(le.AppendUint32(nil, uint32(len(text))), jsonChunk...)
	body = append(body, text...)
	if len(bin) > 0 {
		body = append(le.AppendUint32(body, uint32(len(bin))), binaryChunk...)
	}
	total := glbHeaderSize + int64(len(body)) + int64(len(bin))
	if total > maxFileSize {
		return fmt.Errorf("the file would take %d bytes, and the limit is %d; split the model", total, maxFileSize)
	}
	header := le.AppendUint32(le.AppendUint32([]byte(glbMagic), 2), uint32(total))
	_, err := io.Copy(w, io.MultiReader(bytes.NewReader(header), bytes.NewReader(body), bytes.NewReader(bin)))
	return err
}
