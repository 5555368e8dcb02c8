package cmdutil

import (
	"bytes"
	"io"
	"os"
)

// maxBufferMemory is the most that a Buffer holds without a file.
const maxBufferMemory = 4 << 20

// A Buffer holds output back, so that a pager that pauses does not keep a database locked.
type Buffer struct {
	To     io.Writer
	memory bytes.Buffer
	file   *os.File
}

func (s *Buffer) Write(p []byte) (n int, err error) {
	if s.file == nil && s.memory.Len() > maxBufferMemory {
		if s.file, err = os.CreateTemp("", "agon-output-"); err == nil {
			os.Remove(s.file.Name()) // where the system allows it, so that no crash leaves the file
		} else if _, err := s.memory.WriteTo(s.To); err != nil {
			return 0, err
		}
	}
	if s.file != nil {
		return s.file.Write(p)
	}
	return s.memory.Write(p)
}

// Flush passes everything on.
func (s *Buffer) Flush() error {
	_, err := s.memory.WriteTo(s.To)
	if s.file != nil {
		defer os.Remove(s.file.Name())
		defer s.file.Close()
		if err == nil {
			_, err = io.Copy(s.To, io.NewSectionReader(s.file, 0, 1<<62))
		}
	}
	return err
}
