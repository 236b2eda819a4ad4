package cli

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// PaceCollector lets the heap grow between collections by 32 MB and what is live. Small
// heaps are else collected again and again. Of a large one, only a part counts.
func PaceCollector() {
	const extra, least, large = 32 << 20, 4 << 20, 48 << 20 // the runtime counts a smaller heap as 4 MB
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(sample[0].Value.Uint64(), least)
	debug.SetGCPercent(int(100 * (extra + max(min(live, large), live/4)) / live))
	runtime.AddCleanup(new(*byte), func(struct{}) { PaceCollector() }, struct{}{}) // after the next collection
}
