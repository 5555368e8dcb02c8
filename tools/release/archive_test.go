package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/internal/testutil"
)

type member struct {
	text string
	mode fs.FileMode
	unix int64
}

func unpack(name string, data []byte) map[string]member {
	members := map[string]member{}
	if strings.HasSuffix(name, ".zip") {
		for _, f := range testutil.Must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
			members[f.Name] = member{string(testutil.Must(io.ReadAll(testutil.Must(f.Open())))), f.Mode(), f.Modified.Unix()}
		}
		return members
	}
	archive := tar.NewReader(testutil.Must(gzip.NewReader(bytes.NewReader(data))))
	for h, err := archive.Next(); err != io.EOF; h, err = archive.Next() {
		members[testutil.Must(h, err).Name] = member{string(testutil.Must(io.ReadAll(archive))), h.FileInfo().Mode(), h.ModTime.Unix()}
	}
	return members
}

func TestArchivesHoldTheirFilesAndNothingOfTheMachine(t *testing.T) {
	date, long := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC), strings.Repeat("déjà/", 40)+"LICENSE"
	files := []file{{name: long, data: []byte("terms"), mode: 0o644}, {name: "agon", data: []byte("program"), mode: 0o755}, {name: "empty", mode: 0o644}}
	for target, extension := range map[target]string{{"darwin", "arm64"}: ".tar.gz", {"windows", "amd64"}: ".zip"} {
		folder := "agon-v1.2.3-" + target.os + "-" + target.arch
		name, data, err := pack(target, "v1.2.3", date, files)
		if name != folder+extension || err != nil {
			t.Fatal(name, err)
		}
		want := map[string]member{
			folder + "/agon":    {"program", 0o755, date.Unix()},
			folder + "/empty":   {"", 0o644, date.Unix()},
			folder + "/" + long: {"terms", 0o644, date.Unix()},
		}
		if got := unpack(name, data); !maps.Equal(got, want) {
			t.Errorf("%s holds %v, want %v", name, got, want)
		}
		slices.Reverse(files)
		if _, again, _ := pack(target, "v1.2.3", date.In(time.FixedZone("", 7200)), files); !bytes.Equal(again, data) {
			t.Errorf("%s depends on the order of its files, or on the time zone", name)
		}
	}
}
