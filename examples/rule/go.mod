module example.com/aspiration

go 1.26.0

require github.com/agon/agon v0.0.0

replace github.com/agon/agon => ../..
