//go:build ignore

// Echo prints the round trips a second of a JSON line through a Python process
// that only decodes and encodes it: go run echo.go PYTHON COUNT
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"
	"time"
)

const script = `
import json, sys
for line in sys.stdin:
    sys.stdout.write(json.dumps(json.loads(line)) + "\n")
    sys.stdout.flush()
`

func main() {
	count, _ := strconv.Atoi(os.Args[2])
	python := exec.Command(os.Args[1], "-c", script)
	in, _ := python.StdinPipe()
	pipe, _ := python.StdoutPipe()
	if err := python.Start(); err != nil {
		log.Fatal(err)
	}
	out := bufio.NewReader(pipe)
	message := []byte(`{"type":"move","game":1,"round":2,"my_type":null,"last":{"action":"compromise",` +
		`"opponent_action":"stubborn","my_type":null,"opponent_type":null,"payoff":3,"opponent_payoff":7}}` + "\n")
	var start time.Time
	for i := range count + 1 {
		in.Write(message)
		if _, err := out.ReadSlice('\n'); err != nil {
			log.Fatal(err)
		}
		if i == 0 { // Python has started
			start = time.Now()
		}
	}
	fmt.Println(float64(count) / time.Since(start).Seconds())
	in.Close()
	python.Wait()
}
