// Agon is a game-theory laboratory and tournament platform. Start with "agon demo".
package main

import (
	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
)

func main() { agon.Main(catalog.Builtin()) }
