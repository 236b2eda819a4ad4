package manifest

import (
	"errors"
	"io"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

const batchSize = 16 << 10

// Batch is a run of a stream's items that is worth a goroutine's while.
type Batch struct {
	Items []Item
	// Start is the index of the first item in the stream.
	Start int
	size  int
}

// Batches cuts the stream's items into batches, in order.
func (s *Stream) Batches() (batches []Batch) {
	start, size := 0, 0
	for i, item := range s.Items {
		size += len(item.Text)
		if size >= batchSize || i+1 == len(s.Items) {
			batches = append(batches, Batch{s.Items[start : i+1], start, size})
			start, size = i+1, 0
		}
	}
	return batches
}

// InParallel works through the batches on every core. It starts with the
// largest, so that no core is left alone with one at the end.
func InParallel(batches []Batch, work func(n int, b Batch)) {
	order := make([]int, len(batches))
	for n := range order {
		order[n] = n
	}
	const same = 64 << 10 // batches that differ by less keep their order
	slices.SortStableFunc(order, func(a, b int) int { return batches[b].size/same - batches[a].size/same })
	queue := make(chan int, len(order))
	for _, n := range order {
		queue <- n
	}
	close(queue)
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(batches)) {
		group.Go(func() {
			for n := range queue {
				work(n, batches[n])
				// With few cores the collector has none to itself, and all work is slower until it is done.
				runtime.Gosched()
			}
		})
	}
	group.Wait()
}

// InOrder works through the batches one after another.
func InOrder(batches []Batch, work func(n int, b Batch)) {
	for n, b := range batches {
		work(n, b)
	}
}

// ParseEach gives for each item what its Parse would. Small ordinary items share
// one parser, since setting one up costs a fifth as much as reading such an item.
func ParseEach(items []Item) iter.Seq2[*Document, error] {
	return func(yield func(*Document, error) bool) {
		roots := sharedRoots(items)
		for i, item := range items {
			parse := item.parseOnce
			if parse == nil {
				parse = func() (*Document, error) { return (&Document{Item: item, root: roots[i]}).read(nil) }
			}
			if !yield(parse()) {
				return
			}
		}
	}
}

// ParseOnce has each large item that holds a word parsed only once, however many
// read it. Their documents stay in memory, so this ends after 8 MiB of them.
func (s *Stream) ParseOnce(word string) {
	room := 8 << 20
	for i, item := range s.Items {
		if len(item.Text) >= batchSize && len(item.Text) <= room && strings.Contains(item.Text, word) {
			s.Items[i].parseOnce, room = sync.OnceValues(item.Parse), room-len(item.Text)
		}
	}
}

// Keep packs an item's document, and has the item give it to all later readers.
func (it *Item) Keep(doc *Document) {
	doc.Pack()
	it.parseOnce = func() (*Document, error) { return doc, nil }
}

// sharedRoots parses, as one stream, the items that can share a parser. After a
// fault it gives no root at all, since a fault may show only in the next document.
func sharedRoots(items []Item) []*yaml.Node {
	var joined strings.Builder
	var shared []int
	joined.Grow(batchSize * 5 / 4)
	for i, item := range items {
		if item.parseOnce == nil && item.canShareParser() {
			shared = append(shared, i)
			joined.WriteString("---\n")
			joined.WriteString(item.Text)
		}
	}
	roots, parser, line := make([]*yaml.Node, len(items)), yaml.NewDecoder(strings.NewReader(joined.String())), 1
	for _, i := range shared {
		var doc yaml.Node
		if parser.Decode(&doc) != nil {
			return make([]*yaml.Node, len(items))
		}
		roots[i] = doc.Content[0]
		moveUp(roots[i], line)
		line += 1 + strings.Count(items[i].Text, "\n")
	}
	if !errors.Is(parser.Decode(&yaml.Node{}), io.EOF) {
		clear(roots)
	}
	return roots
}

// canShareParser is false of what could reach into the next document, or means
// more at the start of a text: an anchor, a directive, a marker, a byte-order mark.
func (it Item) canShareParser() bool {
	has := func(s string) bool { return strings.Contains(it.Text, s) }
	return len(it.Text) < batchSize && strings.HasSuffix(it.Text, "\n") && it.Text[0] != '%' && !strings.HasPrefix(it.Text, "---") &&
		!has("&") && !has("...") && !has("\ufeff") && (!has("%") || !has("\n%")) &&
		it.HasContent() && !looksLikeJSON(it.Text) && !hasRareBreak(it.Text)
}

func moveUp(n *yaml.Node, lines int) {
	n.Line -= lines
	for _, child := range n.Content {
		moveUp(child, lines)
	}
}
