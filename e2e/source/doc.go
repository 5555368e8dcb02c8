// Package source tests the repository's own files: comments, links, layers and style. It has only tests.
package source
