package cli

import (
	"bytes"
	"io"
	"os"
)

// maxBufferMemory is the most that an outputBuffer holds without a file.
const maxBufferMemory = 4 << 20

// An outputBuffer holds output back, so that a pager that pauses does not keep a database locked.
type outputBuffer struct {
	to     io.Writer
	memory bytes.Buffer
	file   *os.File
}

func (s *outputBuffer) Write(p []byte) (n int, err error) {
	if s.file == nil && s.memory.Len() > maxBufferMemory {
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
func (s *outputBuffer) flush() error {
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
