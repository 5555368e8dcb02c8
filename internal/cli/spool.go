package cli

import (
	"bytes"
	"io"
	"os"
)

// spoolMemory is the most that a spool holds without a file.
const spoolMemory = 4 << 20

// A spool holds output back, so that a pager that pauses does not keep a database locked.
type spool struct {
	to     io.Writer
	memory bytes.Buffer
	file   *os.File
}

func (s *spool) Write(p []byte) (n int, err error) {
	if s.file == nil && s.memory.Len() > spoolMemory {
		if s.file, err = os.CreateTemp("", "agon-output-"); err == nil {
			os.Remove(s.file.Name()) // where the system allows it, so that no crash leaves the file
		} else if _, err := s.memory.WriteTo(s.to); err != nil {
			return 0, err
		}
	}
	if s.file != nil {
		return s.file.Write(p)
	}
	return s.memory.Write(p)
}

// flush passes everything on.
func (s *spool) flush() error {
	_, err := s.memory.WriteTo(s.to)
	if s.file != nil {
		defer os.Remove(s.file.Name())
		defer s.file.Close()
		if err == nil {
			_, err = io.Copy(s.to, io.NewSectionReader(s.file, 0, 1<<62))
		}
	}
	return err
}
