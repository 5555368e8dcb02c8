package roster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
)

func TestAStudentStaysTheSamePerson(t *testing.T) {
	const names, ids = "Name\nAnn Lee\nBo Chen", "Name,ID\nAnn Lee,001\nBo Chen,002"
	for title, c := range map[string]struct{ before, after, want string }{
		"an ID is added":         {names, "Name,ID\nBo Chen,2\nAnn Lee,1\nCy Roy,3", "[1 0 -1]"},
		"the ID is removed":      {ids, names, "[0 1]"},
		"an address for the ID":  {ids, "Name,Email\n\"LEE, ANN\",a@x.edu\nBo Chén,b@x.edu", "[0 1]"},
		"only addresses":         {"Name,Email\nAnn Lee,a@x.edu", "Email\nA@x.edu", "[0]"},
		"a better ID is added":   {"Username\nalee\nbchen", "Name,Username,Student ID\nBo Chen,bchen,2\nAnn Lee,alee,1", "[1 0]"},
		"the best ID is removed": {"Name,ID,SIS User ID\nAnn Lee,11,S1", "Name,ID\nAnn Lee,11", "[0]"},
		"zeros are lost":         {ids, "Name,ID\nAnn Lee,1\nBo Chen,2", "[0 1]"},
		"a name is changed":      {ids, "Name,ID\nAnn Roy,001", "[0]"},
		"an ID is corrected":     {"Name,ID,Email\nAnn Lee,1,a@x.edu", "Name,ID,Email\nAnn Lee,9,a@x.edu", "[0]"},
		"a slip is corrected":    {names, "Name\nAnne Lee\nBo Chen", "[0 1] Line 2, Anne Lee, is taken for Ann Lee"},
		"a middle name":          {names, "Name\nAnn Marie Lee", "[0] Line 2"},
		"a like name is listed":  {names, "Name\nAnn Lee\nAnne Lee", "[0 -1]"},
		"numbered names":         {"Name\nStudent 1", "Name\nStudent 2", "[-1]"},
		"a namesake joins":       {ids, ids + "\nAnn Lee,003", "[0 1 -1]"},
		"a namesake, told apart": {"Name,ID,Email\nAnn Lee,1,a@x.edu", "Name,ID,Email\nAnn Lee,2,b@x.edu", "[-1]"},
		"names in either order":  {"Name\nWei Wang\nWang Wei", "Name\nWang Wei\nWei Wang", "[1 0]"},
		"an ID is reused":        {"Name,ID,Email\nAnn Lee,1,a@x.edu", "Name,ID,Email\nCy Roy,1,c@x.edu", "[0] Line 2, Cy Roy (1), has another name"},
		"formerly":               {names, "Name,Formerly\nAnn Roy,Ann Lee\nBo Chen,", "[0 1]"},
		"formerly, for IDs":      {ids, "Name,ID,Formerly\nAnn Lee,002,001\nBo Chen,001,002", "[0 1]"},

		"two rows for one":       {names, "Name,ID\nAnn Lee,1\nAnn Lee,2", "r.csv:3: lines 2 and 3 could both be Ann Lee"},
		"one row for two":        {"Name,ID\nAnn Lee,1\nAnn Lee,2", "Name\nAnn Lee", "r.csv:2: Ann Lee could be Ann Lee (1) or Ann Lee (2)"},
		"IDs are swapped":        {ids, "Name,ID\nAnn Lee,002\nBo Chen,001", "r.csv:2: Ann Lee (002) could be Bo Chen (002) or Ann Lee (001)"},
		"a new ID or a namesake": {ids, "Name,ID\nAnn Lee,9\nBo Chen,002", "r.csv:2: Ann Lee (9) could be Ann Lee (001) or a namesake"},
		"another's address":      {"ID,Email\n1,a@x.edu\n2,b@x.edu", "ID,Email\n1,b@x.edu", "r.csv:2: b@x.edu (1) could be"},
		"IDs of two systems":     {ids, "Name,SIS User ID,ID\nCy Roy,S9,001", "r.csv:2: Cy Roy (S9) shares an address or a login with Ann Lee"},
	} {
		before, beforeErr := Parse("r.csv", []byte(c.before), "")
		after, afterErr := Parse("r.csv", []byte(c.after), "")
		if beforeErr != nil || afterErr != nil {
			t.Fatal(title, beforeErr, afterErr)
		}
		var known []Known
		for _, s := range before.Students {
			known = append(known, Known{}.Update(s))
		}
		m, err := after.Match(known)
		got := fmt.Sprint(m.Known, " ", strings.Join(m.Guesses, " "))
		if input.IsBad(err) {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) || strings.HasSuffix(c.want, "]") && len(m.Guesses) > 0 {
			t.Errorf("%s: got %s, want %s", title, got, c.want)
		}
	}
}

func TestAnUpdateLosesNothing(t *testing.T) {
	var k Known
	for _, step := range [][2]string{
		{"Name,Username\nAnn Lee,alee", "alee|Ann Lee|"},
		{"Username,Student ID,Email\nalee,007,a@x.edu", "007|Ann Lee|a@x.edu"},
		{"Name,ID\nAnn Roy,7", "007|Ann Roy|a@x.edu"},
		{"Username\nalee", "007|Ann Roy|a@x.edu"},
		{"ID,Email\n008,a@x.edu", "008|Ann Roy|a@x.edu"},
	} {
		r, err := Parse("r.csv", []byte(step[0]), "")
		if err != nil {
			t.Fatal(err)
		}
		k = k.Update(r.Students[0])
		if got := k.ID + "|" + k.Name + "|" + k.Email; got != step[1] {
			t.Errorf("after %q: got %s, want %s", step[0], got, step[1])
		}
	}
}
