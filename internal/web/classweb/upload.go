package classweb

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/submission"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
)

// overhead is what a form adds to a zip.
const overhead = 4 << 10

// receive reads a form into memory. Nothing that a student sends touches the disk before it has been looked at.
func (c call) receive(limits classfile.Uploads) (upload classroom.Upload, err error) {
	most := submission.MaxSent(limits) + overhead
	tooLarge := jsonapi.TooMuch("", "the upload is past this class's limit of %d KiB; leave out data and whatever tools have made", limits.Size>>10)
	if c.ContentLength > most {
		return upload, tooLarge
	}
	c.Body = http.MaxBytesReader(c.w, c.Body, most)
	form, err := c.MultipartReader()
	if err != nil {
		return upload, input.Errorf(`send a multipart form, with the agent's files in parts called "file"`)
	}
	for {
		part, err := form.NextRawPart()
		if err == io.EOF {
			return upload, nil
		}
		if err == nil {
			err = readPart(part, &upload)
		}
		if _, past := errors.AsType[*http.MaxBytesError](err); past {
			return upload, tooLarge
		} else if err != nil {
			return upload, input.Errorf("the upload cannot be read: %v", err)
		}
	}
}

func readPart(part *multipart.Part, upload *classroom.Upload) error {
	data, err := io.ReadAll(part)
	switch part.FormName() {
	case "name":
		upload.Name = string(data)
	case "file":
		// FileName would drop the folders.
		_, parameters, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		upload.Files = append(upload.Files, submission.File{Path: parameters["filename"], Data: data})
	default:
		return errors.New(input.Unknown("part", part.FormName(), []string{"file", "name"}))
	}
	return err
}
