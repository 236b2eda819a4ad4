// Command release-fn applies a Release's mutations to Kubernetes manifests and
// judges its deployment gates.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	_ "time/tzdata" // gates name time zones, and the image has none

	"github.com/release-fn/release-fn/fn/cli"
)

// heapFloor keeps the collector from running again and again on a small heap.
// Its pages are never touched, so they take no memory.
const heapFloor = 16 << 20

func main() { os.Exit(run()) }

func run() int {
	defer runtime.KeepAlive(make([]byte, heapFloor))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	return cli.Run(ctx, cli.Process{Args: os.Args[1:], Environ: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
}
