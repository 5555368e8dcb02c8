package classweb

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"mime"
	"mime/multipart"
	"net/http"
	"strconv"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/classroom/submission"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/web/guard"
)

const (
	// verdictWait for a verdict stays below the half minute after which proxies give up.
	verdictWait = 25 * time.Second
	// The games on a page, unless asked and at most.
	usualGames, mostGames = 50, 500
)

func routes() []route {
	const (
		competition = "/api/competitions/{competition}"
		round       = competition + "/rounds/{round}"
		entry       = competition + "/entries/{member}"
	)
	return []route{
		{"GET /api/class", anyone, call.overview},
		{"GET " + competition + "/leaderboard", spectators, call.leaderboard},
		{"POST " + competition + "/submissions", studentsOnly, call.submit},
		{"GET " + competition + "/join", studentsOnly, call.join},
		{"GET " + competition + "/submissions", signedIn, call.submissions},
		{"GET /api/submissions/{submission}", signedIn, call.submission},
		{"GET /api/submissions/{submission}/files", signedIn, call.files},
		{"GET " + round + "/games", signedIn, call.games},
		{"GET " + round + "/games/{game}", signedIn, call.replay},

		{"GET /api/status", instructorOnly, call.status},
		{"GET /api/members", instructorOnly, call.members},
		{"POST /api/roster", instructorOnly, call.enrol},
		{"POST /api/roster/preview", instructorOnly, call.preview},
		{"POST /api/students/{student}/token", instructorOnly, call.reissueStudent},
		{"POST /api/members/{member}/token", instructorOnly, call.reissue},
		{"POST /api/instructor/token", instructorOnly, call.reissueInstructor},
		{"GET " + competition + "/entries", instructorOnly, call.entries},
		{"POST " + competition + "/open", instructorOnly, call.open},
		{"POST " + competition + "/close", instructorOnly, call.close},
		{"POST " + competition + "/rounds", instructorOnly, call.start},
		{"POST " + round + "/cancel", instructorOnly, call.cancel},
		{"POST " + round + "/resume", instructorOnly, call.resume},
		{"POST " + round + "/rejudge", instructorOnly, call.rejudge},
		{"POST " + round + "/verify", instructorOnly, call.verify},
		{"POST " + entry + "/disqualify", instructorOnly, call.disqualify},
		{"POST " + entry + "/reinstate", instructorOnly, call.reinstate},
		{"POST /api/submissions/{submission}/rejudge", instructorOnly, call.recheck},
		{"GET /api/grades", instructorOnly, call.grades},
	}
}

// id reads a number in the path. Anything else there gives one that nothing has.
func (c call) id(name string) int64 {
	n, err := strconv.ParseUint(c.PathValue(name), 10, 63)
	if err != nil {
		return -1
	}
	return int64(n)
}

// number reads one from the query, or returns otherwise if it is not there.
func (c call) number(name string, otherwise, most int64) (int64, error) {
	text := c.URL.Query().Get(name)
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 || n > most {
		return 0, jsonapi.InField(name, input.Errorf("%s is not a whole number from 0 to %d", input.Quote(text), most))
	}
	return n, nil
}

func (c call) flag(name string) bool {
	on, _ := strconv.ParseBool(c.URL.Query().Get(name))
	return on
}

// member returns the one that the query names, or else 0.
func (c call) member() (int64, error) { return c.number("member", 0, math.MaxInt32) }

func (c call) overview() (any, error) { return c.class.Overview(c.who), nil }

func (c call) leaderboard() (any, error) {
	round, err := c.number("round", classroom.DefaultRound, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	return c.competition.Leaderboard(c.who, round)
}

func (c call) submit() (any, error) { return c.competition.Submit(c.who, c.receive) }

func (c call) join() (any, error) {
	return guard.Answered{}, c.competition.Join(c.w, c.Request, c.who)
}

func (c call) submissions() (any, error) {
	member, err := c.member()
	if err != nil {
		return nil, err
	}
	all, err := c.competition.Submissions(c.who, member)
	return map[string]any{"submissions": all}, err
}

func (c call) submission() (any, error) {
	ctx, cancel := context.WithTimeout(c.Context(), verdictWait)
	defer cancel()
	if !c.flag("wait") {
		cancel()
	}
	return c.class.Submission(ctx, c.who, c.id("submission"))
}

func (c call) files() (any, error) {
	name, zip, err := c.class.Archive(c.who, c.id("submission"))
	return jsonapi.File{Name: name, Type: "application/zip", Data: zip}, err
}

// owner returns the member whose games are asked for. A student need not name their own.
func (c call) owner() (int64, error) {
	member, err := c.member()
	if err == nil && member == 0 && c.who.Role == classroom.RoleInstructor {
		err = jsonapi.InField("member", input.Errorf("name the member whose games these are"))
	}
	return member, err
}

func (c call) games() (any, error) {
	member, memberErr := c.owner()
	skip, skipErr := c.number("skip", 0, math.MaxInt32)
	count, countErr := c.number("count", usualGames, mostGames)
	if err := cmp.Or(memberErr, skipErr, countErr); err != nil {
		return nil, err
	}
	query := runner.Query{Faults: c.flag("faults"), Skip: int(skip), Count: int(count)}
	return c.competition.Games(c.Context(), c.who, c.id("round"), member, query)
}

func (c call) replay() (any, error) {
	member, err := c.owner()
	if err != nil {
		return nil, err
	}
	return c.competition.Replay(c.Context(), c.who, c.id("round"), member, c.PathValue("game"))
}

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
