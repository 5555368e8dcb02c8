package catalog_test

import (
	"testing"

	"github.com/agon/agon/catalog"
)

// Every command pays for this.
func BenchmarkBuiltin(b *testing.B) {
	for b.Loop() {
		catalog.Builtin()
	}
}

// Listing and the default tournament pay for this.
func BenchmarkBuildingEveryAgent(b *testing.B) {
	for b.Loop() {
		catalog.Builtin().Agents.Entries()
	}
}
