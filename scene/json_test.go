package scene_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

func TestJSONIsLosslessHoweverItIsSpelled(t *testing.T) {
	s := capture(t, everything(t), types)
	text := must(s.JSON())

	var tree any
	decoder := json.NewDecoder(bytes.NewReader(text))
	if decoder.UseNumber(); decoder.Decode(&tree) != nil {
		t.Fatalf("the text is not JSON:\n%s", text)
	}
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(string(text))) {
		wide = binary.LittleEndian.AppendUint16(wide, unit)
	}
	for name, variant := range map[string][]byte{
		"as written":                text,
		"with a BOM and CRLF":       append([]byte("\ufeff"), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))...),
		"with sorted keys, no gaps": must(json.Marshal(tree)),
		"in UTF-16":                 wide,
	} {
		if again, err := scene.Parse(variant); err != nil || !bytes.Equal(again.Bytes(), s.Bytes()) {
			t.Errorf("%s, it is another scene: %v", name, err)
		}
	}
}

func TestJSONCallsEntitiesByNamesThatCannotBeMistaken(t *testing.T) {
	w := newWorld(t)
	for _, name := range []ecs.Name{"1", "twin", "twin", "twin", "", "only\t\"\\\n<é>"} {
		e := w.Spawn(name, Target{})
		ecs.Set(w, e, Target{e})
	}
	s := capture(t, w, types)
	text := must(s.JSON())
	equal(t, "the number of named ids", bytes.Count(text, []byte(`"id": "`)), 1)
	equal(t, "the number of references by name", bytes.Count(text, []byte(`{"Entity": "only\u0009\"\\\n<é>"}`)), 1)
	equal(t, "whether it comes back", bytes.Equal(must(scene.Parse(text)).Bytes(), s.Bytes()), true)
}

const handWritten = `{
  "entities": [
    {"components": {"test.Target": {"Entity": "door"}, "ecs.Name": "switch"}},
    {"id": "door", "components": {"test.Frozen": {"Since": 1e2}, "test.Position": {"Y": 2}}, "off": ["test.Frozen"]},
    {}
  ],
  "links": {"test.ChildOf": [{"source": "door", "target": "door"}]},
  "types": {
    "test.Position": {"shape": "{ X float32 , Y float32 }"},
    "test.Frozen": {"enableable": true, "shape": "{Since int16}"},
    "test.Target": {"shape": "{Entity entity}"},
    "test.ChildOf": {"role": "relation", "shape": "{}"},
    "ecs.Name": {"shape": "string"}
  },
  "weft": 1
}`

func TestJSONCanBeWrittenByHand(t *testing.T) {
	w := newWorld(t)
	in := must(must(scene.Parse([]byte(handWritten))).Load(w, types))
	door := get[Target](t, w, find(t, in, "switch")).Entity
	equal(t, "the door's position", get[Position](t, w, door), Position{Y: 2})
	equal(t, "its other component", get[Frozen](t, w, door).Since, 100)
	equal(t, "whether that is on", ecs.IsEnabled[Frozen](w, door), false)
	equal(t, "the number of entities", w.Len(), 3)
}

func manyFields(n int) string {
	fields := make([]string, n)
	for i := range fields {
		fields[i] = fmt.Sprintf("F%d bool", i)
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func TestJSONErrorsGiveLineAndColumn(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`{}` + "\n", `{},` + "\n", "line 6, column 3: invalid character ']' looking for beginning of value; remove the comma"},
		{`1e2`, `NaN`, "in quotes"},
		{`"links"`, `// "links"`, "JSON has no comments"},
		{`"links"`, "<<<<<<< ours", "resolve the merge conflict"},
		{`"switch"}`, `"éé" 1}`, "line 3, column 73: invalid character '1'"},
		{`"switch"`, "\"sw\xe9\"", "line 3, column 71: this is not UTF-8"},
		{`"switch"`, `7`, "line 3, column 68: expected a string, found 7"},
		{`"Entity": "door"`, `"Entity": "dor"`, `line 3, column 47: no entity has the id "dor"`},
		{`"Entity": "door"`, `"Entity": true`, "line 3, column 47: expected an id"},
		{`{"Y": 2}`, `{"y": 2}`, `line 4, column 84: unknown key "y"; the keys here are [X, Y]`},
		{`{"Y": 2}`, `{"Y": 2, "Y": 3}`, `line 4, column 92: the key "Y" is repeated`},
		{`{"Y": 2}`, `{"Y": 1e39}`, "line 4, column 89: expected a number that fits float32"},
		{`{"Y": 2}`, `[0, 2]`, "line 4, column 83: expected an object, found an array"},
		{`1e2`, `1.5`, "line 4, column 60: expected a whole number that fits int16, found 1.5"},
		{`1e2`, `32768`, "fits int16, found 32768"},
		{`1e2`, `1e999999999`, "fits int16"},
		{`["test.Frozen"]`, `["test.Position"]`, "line 4, column 102: expected the name of an enableable component"},
		{`{}` + "\n", `{"id": "door"}` + "\n", `line 5, column 12: the id "door" is used twice`},
		{`"ecs.Name": "switch"`, `"ecs.Nam": "switch"`, `line 3, column 56: the type "ecs.Nam" is not under "types"`},
		{`"ecs.Name": "switch"`, `"test.Target": {}`, `line 3, column 56: the key "test.Target" is repeated`},
		{`"ecs.Name": "switch"`, `"test.ChildOf": {}`, `test.ChildOf is a relation`},
		{`, "target": "door"`, ``, `line 7, column 30: the key "target" is missing`},
		{`int16}`, `int}`, `line 10, column 50: type test.Frozen: bad shape before "}": "int" is not a kind of value`},
		{`{Since int16}`, `[99999][99999]uint8`, "would take more than 16777216 bytes"},
		{`{Since int16}`, strings.Repeat("[]", 40) + "bool", "nests more than 32 deep"},
		{`{Since int16}`, `{A ^1}`, "^ must count outwards"},
		{`{Since int16}`, `{A bool, A bool}`, "a name of its own"},
		{`{Since int16}`, "{" + strings.Repeat(" ", 1<<16) + "}", "the limit is 65536"},
		{`{Since int16}`, manyFields(1025), "more than 1024 fields"},
		{`{Since int16}`, `{Since [2]int16}`, "line 4, column 60: expected an array, found 1e2"},
		{`{Since int16}`, `{Since blob(1)}`, "no blob has the id 1e2"},
		{`"relation"`, `"link"`, "line 12, column 30: expected one of the roles"},
		{`"shape": "string"`, `"shape": "bool"`, "ecs.Name: it must be data of shape string"},
		{`"weft": 1`, `"weft": 2, "more": 0`, "line 15, column 11: it is in format 2"},
		{`"weft": 1`, `"asset": 1`, "line 1, column 1: this is not a Weft scene"},
	} {
		text := strings.Replace(handWritten, c.old, c.new, 1)
		for _, text := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			_, err := scene.Parse([]byte(text))
			wantError(t, err, c.want)
		}
	}
}
