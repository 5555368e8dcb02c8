package classfile

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

func (r *reader) readOffer() error {
	if err := r.readLanguages(); err != nil {
		return err
	}
	items, err := itemsOf(r.fields["packages"])
	if err != nil {
		return err
	}
	importName := regexp.MustCompile(`^[A-Za-z_]\w*$`)
	for _, i := range items {
		language, list, value := Python, &r.Offer.Python, i.text
		if strings.HasSuffix(strings.ToLower(i.text), ".jar") {
			language, list, value = Java, &r.Offer.Jars, r.path(i.text)
			if info, err := os.Stat(value); err != nil {
				return blame(i.Node, input.FileError(value, "read", err))
			} else if info.IsDir() {
				return i.Errorf("%s is a folder; name a jar file", input.Quote(i.text))
			}
		} else if !importName.MatchString(i.text) {
			return i.Errorf("%s is not a package; write the name that Python imports, as in sklearn for scikit-learn, with no version, or the path of a .jar file", input.Quote(i.text))
		}
		if !slices.Contains(r.Offer.Languages, language) {
			return i.Errorf("%s is for %s, which is not among the languages; add that, or remove this", input.Quote(i.text), language)
		}
		if !slices.Contains(*list, value) {
			*list = append(*list, value)
		}
	}
	if r.setup.Terms().Machines {
		r.Offer.States = 1000
	}
	return set(r.fields, setting.Int(&r.Offer.States, "max-states", 1, 100_000, ""))
}

func (r *reader) readLanguages() error {
	n := r.fields["languages"]
	items, err := itemsOf(n)
	switch {
	case err != nil:
		return err
	case n.Exists() && len(items) == 0:
		return n.Errorf("with no languages, nothing could be handed in; write some, as in [python, java]")
	case !n.Exists() && !r.setup.Terms().Machines:
		r.Offer.Languages = []string{Python, Java}
	case !n.Exists():
		r.Offer.Languages = []string{Machine, Python, Java}
	}
	for _, i := range items {
		language, err := input.Choose("language", i.text, []string{Machine, Python, Java, Go})
		switch {
		case err != nil:
			return i.Blame(err)
		case language == Machine && !r.setup.Terms().Machines:
			return i.Errorf("machine files play only repeated games; use python, java or go")
		case !slices.Contains(r.Offer.Languages, language):
			r.Offer.Languages = append(r.Offer.Languages, language)
		}
	}
	return nil
}
