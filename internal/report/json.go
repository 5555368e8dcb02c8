package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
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

func (o Object) write(w *bufio.Writer) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	write := func(before string, value any) error {
		buffer.Reset()
		if err := encoder.Encode(value); err != nil {
			return err
		}
		w.WriteString(before)
		_, err := w.Write(bytes.TrimSuffix(buffer.Bytes(), []byte("\n")))
		return err
	}
	before := "\n  "
	w.WriteByte('{')
	for _, f := range o {
		err := write(before, f.Key)
		if list, ok := f.Value.(List); ok && err == nil {
			err = list.write(w, write)
		} else if err == nil {
			err = write(": ", f.Value)
		}
		if err != nil {
			return err
		}
		before = ",\n  "
	}
	_, err := w.WriteString("\n}\n")
	return err
}

func (l List) write(w *bufio.Writer, write func(before string, value any) error) error {
	w.WriteString(": [")
	before, end := "\n    ", "]"
	for item := range l {
		if err := write(before, item); err != nil {
			return err
		}
		before, end = ",\n    ", "\n  ]"
	}
	_, err := w.WriteString(end)
	return err
}

// Row returns an object of single values as a table of one row.
func (o Object) Row() Table {
	var t Table
	var row []string
	for _, f := range o {
		_, isText := f.Value.(string)
		t.Columns, row = append(t.Columns, Column{f.Key, !isText}), append(row, fmt.Sprint(f.Value))
	}
	t.Rows = Rows(row)
	return t
}
