package lab

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/agon/agon/internal/report"
)

// JSON returns a report as --format json writes it, to be part of an answer.
func JSON(ctx context.Context, r report.Report) (json.RawMessage, error) {
	var b bytes.Buffer
	err := report.Write(ctx, &b, r, report.JSON)
	return b.Bytes(), err
}
