package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
)

// An Object is a JSON object whose keys keep their order.
type Object []Field

// A Field is a key with a value that encoding/json can write, or a [List].
type Field struct {
	Key   string
	Value any
}

// With returns the object with one more field.
func (o Object) With(key string, value any) Object { return append(o, Field{key, value}) }

// A List is a JSON array that is written an item a line, as it is made.
type List iter.Seq[any]

// ListOf returns the list of item(0) to item(n-1).
func ListOf[T any](n int, item func(i int) T) List {
	return func(yield func(any) bool) {
		for i := 0; i < n && yield(item(i)); i++ {
		}
	}
}

// Row returns an object of single values as a table of one row.
func (o Object) Row() Table {
	var t Table
	var row []string
	for _, f := range o {
		_, isText := f.Value.(string)
		t.Columns = append(t.Columns, Column{Name: f.Key, Numeric: !isText})
		row = append(row, fmt.Sprint(f.Value))
	}
	t.Rows = Rows(row)
	return t
}

// MarshalJSON lets an object stand inside another value.
func (o Object) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, f := range o {
		if i > 0 {
			text = append(text, ',')
		}
		key, _ := Marshal(f.Key)
		value, err := Marshal(f.Value)
		if err != nil {
			return nil, err
		}
		text = append(append(append(text, key...), ':'), value...)
	}
	return append(text, '}'), nil
}

// MarshalJSON lets a list stand inside another value.
func (l List) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for item := range l {
		if len(text) > 1 {
			text = append(text, ',')
		}
		value, err := Marshal(item)
		if err != nil {
			return nil, err
		}
		text = append(text, value...)
	}
	return append(text, ']'), nil
}

// Marshal is json.Marshal, but leaves <, > and & as they are.
func Marshal(value any) ([]byte, error) {
	// These two make up every row of agon results --raw as JSON. Without the second,
	// that takes about a quarter longer (BenchmarkResults/raw/json in package sweep).
	switch v := value.(type) {
	case Object:
		return v.MarshalJSON()
	case string:
		if !strings.ContainsFunc(v, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
			return append(append(append(make([]byte, 0, len(v)+2), '"'), v...), '"'), nil
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// write puts each field, and each item of a [List], on a line of its own.
func (o Object) write(w *bufio.Writer) error {
	before := "\n  "
	w.WriteByte('{')
	for _, f := range o {
		err := writeValue(w, before, f.Key)
		if list, ok := f.Value.(List); ok && err == nil {
			err = list.write(w)
		} else if err == nil {
			err = writeValue(w, ": ", f.Value)
		}
		if err != nil {
			return err
		}
		before = ",\n  "
	}
	_, err := w.WriteString("\n}\n")
	return err
}

func (l List) write(w *bufio.Writer) error {
	w.WriteString(": [")
	before, end := "\n    ", "]"
	for item := range l {
		if err := writeValue(w, before, item); err != nil {
			return err
		}
		before, end = ",\n    ", "\n  ]"
	}
	_, err := w.WriteString(end)
	return err
}

func writeValue(w *bufio.Writer, before string, value any) error {
	text, err := Marshal(value)
	if err == nil {
		w.WriteString(before)
		_, err = w.Write(text)
	}
	return err
}
