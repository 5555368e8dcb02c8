package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAssemblyIsCurrent(t *testing.T) {
	for _, target := range targets() {
		committed, err := os.ReadFile(filepath.Join("..", "kernel", target.file()))
		if err != nil {
			t.Fatal(err)
		}
		if strings.ReplaceAll(string(committed), "\r\n", "\n") != target.assembly() {
			t.Errorf("%s is out of date; run go generate ./...", target.file())
		}
	}
}
