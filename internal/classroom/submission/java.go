package submission

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
)

// jarFolder holds an installed agent's copies of the jars on offer, since a sandbox and a worker see only its folder.
const jarFolder = "offered-jars"

func jarsOnOffer(offer classfile.Offer) string {
	if len(offer.Jars) == 0 {
		return "this competition offers no jars"
	}
	return "this competition supplies only " + input.List(offer.JarNames(), "and")
}

// checkCompiled lets through a copy of a jar on offer, in whose place Install puts the real one.
func (files Files) checkCompiled(offer classfile.Offer) error {
	for _, f := range files {
		switch ext := extension(f.Path); {
		case ext == ".class":
			return input.Errorf("%s is compiled code; remove it, and hand in its .java source", input.Quote(f.Path))
		case ext == ".jar" && input.Find(offer.JarNames(), path.Base(f.Path)) < 0:
			return input.Errorf("%s is a jar of your own, and %s; remove it, and hand in .java sources", input.Quote(f.Path), jarsOnOffer(offer))
		}
	}
	return nil
}

// checkJars only compares names. The manifest's list is never used.
func (p project) checkJars(offer classfile.Offer) error {
	for _, jar := range p.Jars {
		ownCopies := strings.Contains(jar, "*") && filepath.IsLocal(jar)
		if !ownCopies && input.Find(offer.JarNames(), path.Base(jar)) < 0 {
			return p.JarsAt.Errorf("the jar %s is not on offer: %s; remove it from the list", input.Quote(jar), jarsOnOffer(offer))
		}
	}
	return nil
}

var extendsKit = regexp.MustCompile(`\bextends\s+(agon\.)?(Agent|Machine|Player)\b`)

// javaMainFile returns the file that most likely holds the agent's class.
func (p project) javaMainFile() string {
	if p.Entry != "" {
		return p.Entry
	}
	if simple := p.Class[strings.LastIndex(p.Class, ".")+1:]; input.CheckName(simple) == nil {
		return simple + ".java"
	}
	sources := slices.DeleteFunc(slices.Clone(p.paths), func(file string) bool { return extension(file) != ".java" })
	return sources[max(0, slices.IndexFunc(sources, func(file string) bool { return extendsKit.MatchString(p.text(file)) }))]
}
