package report

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
)

// Members yields in order the keys and values of a JSON object, or the indices
// and items of a list. It yields nothing for any other text.
func Members(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		if data := bytes.TrimSpace(data); json.Valid(data) {
			members(data, yield)
		}
	}
}

// members takes valid JSON. With a json.Decoder in its place, agon results --raw takes
// about 1.7 times as long (BenchmarkResults/raw/csv in package sweep).
func members(data []byte, yield func(string, []byte) bool) {
	if data[0] != '{' && data[0] != '[' {
		return
	}
	key, index, start, depth, quoted := "", 0, 1, 0, false
	for i := 1; i < len(data); i++ {
		switch c := data[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case depth > 0:
			if c == '}' || c == ']' {
				depth--
			}
		case c == ':':
			key, start = unquote(bytes.TrimSpace(data[start:i])), i+1
		case c == ',' || c == '}' || c == ']':
			if data[0] == '[' {
				key = strconv.Itoa(index)
			}
			if value := bytes.TrimSpace(data[start:i]); len(value) == 0 || !yield(key, value) {
				return
			}
			index, start = index+1, i+1
		}
	}
}

func unquote(value []byte) (text string) {
	if bytes.IndexByte(value, '\\') < 0 {
		return string(value[1 : len(value)-1])
	}
	json.Unmarshal(value, &text)
	return text
}

// A Cell is one value of a JSON object, as a table shows it.
type Cell struct {
	// Name joins the keys that lead to it, as in "fault_kind", and Path is SQLite's way to say the same.
	Name, Path, Text string
	// Plain says that it is a number, a truth value or null, and so no user's text.
	Plain bool
}

// widestList is the most items of a list that get a cell each.
const widestList = 16

// Flatten returns the values in a JSON object, and in the objects and short lists of numbers within it.
func Flatten(object []byte) (cells []Cell) {
	for key, value := range Members(object) {
		cells = flatten(cells, key, "$."+strconv.Quote(key), value)
	}
	return cells
}

func flatten(cells []Cell, name, path string, value []byte) []Cell {
	numbers := value[0] == '[' && !bytes.ContainsAny(value[1:], `"[{`) && bytes.Count(value, []byte(",")) < widestList
	switch {
	case value[0] == '{' || numbers:
		members(value, func(key string, item []byte) bool {
			step := "[" + key + "]"
			if !numbers {
				step = "." + strconv.Quote(key)
			}
			cells = flatten(cells, name+"_"+key, path+step, item)
			return true
		})
		return cells
	case value[0] == '"':
		return append(cells, Cell{Name: name, Path: path, Text: unquote(value)})
	case value[0] == 'n':
		return append(cells, Cell{Name: name, Path: path, Plain: true})
	}
	return append(cells, Cell{Name: name, Path: path, Text: string(value), Plain: value[0] != '['})
}
