package agent

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
)

// playPractice runs an agon command as a child, and returns its exit code. A
// panic passes through, to the debugger.
func playPractice(f family, words []string) (code int, err error) {
	if len(words) == 0 {
		words = strings.Fields(f.usualPractice)
	}
	if !slices.Contains(words, "ME") {
		return 0, fmt.Errorf("the practice command needs the word ME where your agent goes, as in %q", f.usualPractice)
	}
	if words[0] == "agon" {
		words = words[1:]
	}
	program, err := findAgon()
	if err != nil {
		return 0, err
	}
	first := f.newSeat()
	for i, word := range words {
		if word == "ME" {
			words[i] = "stdio:" + typeName(first.author())
		}
	}

	agon := exec.Command(program, words...)
	agon.Stderr = os.Stderr
	answers, inErr := agon.StdinPipe()
	lines, outErr := agon.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return 0, err
	}
	if err := agon.Start(); err != nil {
		return 0, fmt.Errorf("cannot start %s (%w); set the environment variable AGON to the path of agon", program, err)
	}
	defer func() {
		answers.Close()
		_, _ = io.Copy(io.Discard, lines)
		_ = agon.Wait()
		code = agon.ProcessState.ExitCode()
	}()
	return 0, converse(f, first, lines, answers)
}

func findAgon() (string, error) {
	if program := os.Getenv("AGON"); program != "" {
		return program, nil
	}
	if _, err := os.Stat(installed); err == nil {
		return installed, nil
	}
	program, err := exec.LookPath("agon")
	if err != nil {
		return "", errors.New("cannot find agon; put its folder on the PATH, or set the environment variable AGON to its path")
	}
	return program, nil
}

func typeName(value any) string {
	t := reflect.TypeOf(value)
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nil || t.Name() == "" {
		return "me"
	}
	return t.Name()
}
