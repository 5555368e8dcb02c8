package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

// A file is one member of an archive. Its name has forward slashes.
type file struct {
	name string
	data []byte
	mode fs.FileMode
}

// readFiles reads the named files of a folder, and all that is in its named folders.
func readFiles(dir string, names ...string) (files []file, err error) {
	folder := os.DirFS(dir)
	for _, name := range names {
		if err := fs.WalkDir(folder, name, func(name string, e fs.DirEntry, err error) error {
			if err != nil || e.IsDir() {
				return err
			}
			data, err := fs.ReadFile(folder, name)
			files = append(files, file{name: name, data: data, mode: 0o644})
			return err
		}); err != nil {
			return nil, fmt.Errorf("in %s: %w", dir, err)
		}
	}
	return files, nil
}

// pack returns an archive that unpacks into one folder, named like itself.
// Its bytes depend on nothing but the arguments and the version of Go.
func pack(t target, version string, date time.Time, files []file) (name string, data []byte, err error) {
	folder := strings.Join([]string{"agon", version, t.os, t.arch}, "-")
	files = slices.SortedFunc(slices.Values(files), func(a, b file) int { return strings.Compare(a.name, b.name) })
	extension, write := ".tar.gz", writeTar
	if t.os == "windows" {
		extension, write = ".zip", writeZip
	}
	var archive bytes.Buffer
	err = write(&archive, folder+"/", date.UTC(), files)
	return folder + extension, archive.Bytes(), err
}

func writeTar(w io.Writer, prefix string, date time.Time, files []file) error {
	compressor := gzip.NewWriter(w)
	archive := tar.NewWriter(compressor)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: prefix + f.name, Size: int64(len(f.data)), Mode: int64(f.mode), ModTime: date}); err != nil {
			return err
		}
		archive.Write(f.data) // Close reports any failure
	}
	return errors.Join(archive.Close(), compressor.Close())
}

func writeZip(w io.Writer, prefix string, date time.Time, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: prefix + f.name, Method: zip.Deflate, Modified: date}
		header.SetMode(f.mode)
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		member.Write(f.data) // Close reports any failure
	}
	return archive.Close()
}
