package kernel

import (
	"testing"
	"time"
)

func TestPoolDoesEachTaskOnce(t *testing.T) {
	for _, workers := range []int{1, 2, 7} {
		done := make([]int, 23)
		c := pool{workers: workers, tasks: len(done), do: func(_, task int) { done[task]++ }}
		for round := 1; round <= 300; round++ {
			c.run()
			for task, n := range done {
				if n != round {
					t.Fatalf("%d workers: task %d was done %d times in %d rounds", workers, task, n, round)
				}
			}
			switch round % 100 {
			case 30:
				time.Sleep(5 * spinTime) // the helpers fall asleep
			case 0:
				c.stop()
			}
		}
	}
}
