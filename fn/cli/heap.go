package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// headroom is how much the heap may grow between collections, beyond what is live.
const headroom = 28 << 20

var (
	isPaced atomic.Bool
	// ballast counts as live and is never touched, so it takes no memory. With it, the
	// headroom holds even before the pace has been set anew after a collection.
	ballast atomic.Pointer[[headroom]byte]
)

// PaceCollector keeps a small heap from being collected again and again, and a large
// one from doubling. It is for a process that does nothing but one run.
func PaceCollector() {
	isPaced.Store(true)
	setPace()
	runtime.AddCleanup(new(*byte), func(struct{}) { PaceCollector() }, struct{}{}) // after the next collection
}

func setPace() {
	const least, large = 4 << 20, 48 << 20 // the runtime counts a smaller heap as 4 MB
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	counted := max(sample[0].Value.Uint64(), least)
	live := counted
	if ballast.Load() != nil {
		live -= min(live, headroom)
	}
	debug.SetGCPercent(int(100 * (headroom + max(min(live, large), live/4)) / counted))
}

// prepareHeap is told the size of the input. For a small one, it would cost more than it saves.
func prepareHeap(inputSize int) {
	if isPaced.Load() && inputSize > 512<<10 && ballast.Load() == nil {
		debug.SetGCPercent(-1) // one collection is enough
		ballast.Store(new([headroom]byte))
		useHugePages(40 << 20)
		runtime.GC()
		setPace()
	}
}
