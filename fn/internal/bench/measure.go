//go:build unix

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// cost is the wall time and peak memory of a process.
type cost struct {
	wall  time.Duration
	bytes int64
}

func (c cost) String() string {
	if c.wall < time.Second {
		return fmt.Sprintf("%.0f ms, %d MB", c.wall.Seconds()*1000, c.bytes/1e6)
	}
	return fmt.Sprintf("%.2f s, %d MB", c.wall.Seconds(), c.bytes/1e6)
}

// over returns how many times c's time and memory are those of another.
func (c cost) over(other cost) (wall, memory string) {
	return fmt.Sprintf("%.1f", float64(c.wall)/float64(other.wall)), fmt.Sprintf("%.1f", float64(c.bytes)/float64(other.bytes))
}

// side is a shell command, and what must be true of its output.
type side struct {
	command string
	verify  func(output string) error
	fails   bool
	// before, if set, prepares each run, and is not timed.
	before func()
}

const (
	launchFlag = "-launch"
	outputFile = "output"
	// slow is the time from which one run of a side is enough.
	slow = 15 * time.Second
)

// launch runs a command and prints its cost. It runs in a process of its own,
// since the kernel counts a parent's memory towards the peak of its child.
func launch(command string) {
	cmd := exec.Command("sh", "-c", "exec "+command)
	cmd.Stdout, cmd.Stderr = must(os.Create(outputFile)), os.Stderr
	start := time.Now()
	check(cmd.Start())
	_ = cmd.Wait() // the exit code is printed
	wall, peak := time.Since(start), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	fmt.Println(int64(wall), peak, cmd.ProcessState.ExitCode())
}

func (s side) run() (c cost) {
	if s.before != nil {
		s.before()
	}
	var stderr bytes.Buffer
	var code int
	cmd := exec.Command(must(os.Executable()), launchFlag, s.command)
	cmd.Stderr = &stderr
	must(fmt.Sscan(string(must(cmd.Output())), &c.wall, &c.bytes, &code))
	if (code != 0) != s.fails {
		log.Panicf("%s: exit status %d\n%.2000s", s.command, code, &stderr)
	}
	return c
}

// measure checks the output of each side, then runs them in turn and returns
// their medians.
func measure(sides ...side) []cost {
	walls, peaks := make([][]time.Duration, len(sides)), make([][]int64, len(sides))
	for round := range *runs {
		for i, s := range sides {
			if round > 0 && walls[i][0] > slow {
				continue
			}
			c := s.run()
			walls[i], peaks[i] = append(walls[i], c.wall), append(peaks[i], c.bytes)
			if round == 0 && s.verify != nil {
				if err := s.verify(string(must(os.ReadFile(outputFile)))); err != nil {
					log.Panicf("%s: %v", s.command, err)
				}
				runtime.GC() // now, and not beside the next run
			}
		}
	}
	costs := make([]cost, len(sides))
	for i := range sides {
		slices.Sort(walls[i])
		slices.Sort(peaks[i])
		costs[i] = cost{walls[i][len(walls[i])/2], peaks[i][len(peaks[i])/2]}
	}
	return costs
}
