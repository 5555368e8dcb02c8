package kit_test

import (
	"fmt"
	"io/fs"

	"github.com/agon/agon/kit"
)

func ExampleFiles() {
	for _, language := range []string{"python", "cobol"} {
		if files := kit.Files(language); files != nil {
			found, _ := fs.Glob(files, "*/__init__.py")
			fmt.Println(language, found)
		}
	}
	// Output: python [agon/__init__.py]
}
