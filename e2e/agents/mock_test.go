package agents

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/agon/agon/internal/testutil"
)

// protocolPage is the text of the page that documents the protocol.
var protocolPage string

// The test binary is also the agent: "mock MODE [FILE]" misbehaves in one way.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "mock" {
		mock(os.Args[2], strings.Join(os.Args[3:], " "))
		return
	}
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	// These tests mostly wait for timeouts, and on Linux an agent's clock does not feel the others' load.
	if runtime.GOOS == "linux" {
		flag.Set("test.parallel", "6")
	}
	protocolPage = string(testutil.Must(os.ReadFile("../../docs/students/protocol.md")))
	// Each process of a mock gets a copy of the working folder, and an empty one is the quickest to copy.
	empty := testutil.Must(os.MkdirTemp("", "agon-test-"))
	defer os.RemoveAll(empty)
	os.Args[0] = testutil.Must(os.Executable()) // A relative path would not survive the move.
	os.Chdir(empty)
	m.Run()
}

func appendTo(path, line string) {
	f, _ := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	f.WriteString(line + "\n")
	f.Close()
}

func mock(mode, file string) {
	forever := func() { time.Sleep(2 * time.Minute) }
	switch mode {
	case "heartbeat":
		for range 6000 {
			appendTo(file, "beat")
			time.Sleep(20 * time.Millisecond)
		}
		return
	case "stillborn":
		fmt.Fprintln(os.Stderr, "no such module")
		os.Exit(3)
	case "unflushed":
		io.Copy(io.Discard, os.Stdin)
		return
	case "slow-start":
		time.Sleep(900 * time.Millisecond)
	case "counted", "counted-hang":
		appendTo(file, "started")
	case "parent", "parent-hang":
		child := exec.Command(os.Args[0], "mock", "heartbeat", file)
		child.Stdout = os.Stdout
		child.Start()
		for _, err := os.Stat(file); err != nil; _, err = os.Stat(file) {
			time.Sleep(5 * time.Millisecond)
		}
	}
	var hoard [][]byte
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		var m struct {
			Type              string
			Game, Round, Turn int
		}
		json.Unmarshal(lines.Bytes(), &m)
		if mode == "recorded" {
			appendTo(file, lines.Text())
		}
		switch {
		case m.Type == "hello" && mode == "future":
			fmt.Println(`{"type":"ready","protocol":2}`)
		case m.Type == "hello" && mode == "gatherer":
			fmt.Println(`{"type":"ready","protocol":1,"family":"gather"}`)
		case m.Type == "hello":
			fmt.Println(`{"type":"ready","protocol":1}`)
		}
		if m.Type != "move" {
			continue
		}
		answer := fmt.Sprintf(`{"game":%d,"action":"stubborn","move":[1,0]}`, m.Game)
		switch turn := m.Round + m.Turn; {
		case mode == "windows":
			answer = fmt.Sprintf("\r\n\ufeff{\"Game\":\"%d\",\"action\":\" STUBBORN\",\"move\":\"EAST\",\"more\":1}\r", m.Game)
		case mode == "chatty":
			os.Stderr.WriteString(strings.Repeat("thinking aloud\n", 20_000))
		case mode == "dawdler":
			time.Sleep(300 * time.Millisecond)
		case mode == "clock" && time.Now().UnixMicro()%2 == 0:
			answer = strings.Replace(answer, "stubborn", "compromise", 1)
		case turn != 3:
		case mode == "hiccup":
			time.Sleep(400 * time.Millisecond)
		case mode == "crash":
			panic("lost my way")
		case mode == "quit":
			return
		case mode == "confess":
			answer = `{"type":"error","message":"ValueError:\n\u001b[2Jbad"}`
		case strings.HasSuffix(mode, "hang"):
			forever()
		case mode == "deaf":
			for {
				fmt.Println(answer)
			}
		case mode == "mute":
			os.Stdout.Close()
			forever()
		case mode == "illegal":
			answer = fmt.Sprintf(`{"game":%d,"action":"dance","move":[2,0]}`, m.Game)
		case mode == "print":
			fmt.Println("debug: x = 3")
		case mode == "stale":
			answer = `{"game":999,"action":"stubborn","move":[1,0]}`
		case mode == "endless":
			for {
				fmt.Print(strings.Repeat("x", 4096))
			}
		case mode == "hog":
			for range 1024 {
				hoard = append(hoard, []byte(strings.Repeat("x", 1<<20)))
			}
		}
		fmt.Println(answer)
	}
	if mode == "clingy" || len(hoard) > 0 {
		forever()
	}
}
