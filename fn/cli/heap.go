package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

const (
	// headroom is how much the heap may grow between collections, beyond what is live.
	headroom = 28 << 20
	// smallHeap is the size below which the heap is not collected at all.
	smallHeap = 68 << 20
	// largeInput is the size from which preparing the heap saves more than it costs.
	largeInput = 512 << 10
)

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
	goal := max(smallHeap, live+headroom+max(min(live, large), live/4))
	debug.SetGCPercent(int(100 * (goal - live) / counted))
}

// prepareHeap is told the size of the input, if possible before that is read.
func prepareHeap(inputSize int64) {
	if isPaced.Load() && inputSize >= largeInput && ballast.Load() == nil {
		debug.SetGCPercent(-1) // one collection is enough
		ballast.Store(new([headroom]byte))
		useHugePages(smallHeap)
		runtime.GC()
		setPace()
	}
}
