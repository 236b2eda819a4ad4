package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// blocklist is a gate that looks up names.
type blocklist struct {
	names []string
	// blocks are those of the Blocklists among the objects.
	blocks []schema.Block
	gates  Gates
	// store, if set, fetches more blocks.
	store   address
	timeout time.Duration
	// unlisted are the names that nothing could block, because there is no Blocklist.
	unlisted []string
	// outOfScope are the names of Gates that a required gate may not read.
	outOfScope []string
}

func (e entry) blocklist(timeout time.Duration) blocklist {
	e.needNames("blocklist", e.Blocklist)
	b := blocklist{names: e.Blocklist, timeout: timeout}
	if e.Store != "" {
		b.store = e.address(e.Store, tree.Path{"store"})
	}
	// Any Blocklist can close a gate. Only one in the gate's own scope is evidence that it is open.
	lists, err := e.everything.Ours("Blocklist")
	inScope, _ := e.sources.Catalog.Ours("Blocklist") // it is part of everything
	e.results = append(e.results, report.Of(err)...)
	for _, o := range lists {
		blocks, faults := blocksOf(o)
		b.blocks, e.results = append(b.blocks, blocks...), append(e.results, faults...)
	}
	for _, name := range e.Blocklist {
		var g *Gate
		o, err := e.find("Gate", e.owner, name)
		if err == nil {
			g, err = e.object(o)
		}
		// A Gate from elsewhere is not judged, since it would run with the policy's trust. Nor is it passed over.
		if e.required && errors.Is(err, krm.ErrNotFound) && e.hasGateAnywhere(name) {
			b.outOfScope = append(b.outOfScope, name)
		}
		switch {
		case err == nil:
			b.gates = append(b.gates, g)
		case !errors.Is(err, krm.ErrNotFound):
			e.failf(tree.Path{"blocklist"}, "%v", err)
		case len(inScope) == 0 && e.Store == "":
			b.unlisted = append(b.unlisted, name)
		}
	}
	return b
}

func (e entry) hasGateAnywhere(name string) bool {
	_, err := e.everything.Find("Gate", "", name)
	return !errors.Is(err, krm.ErrNotFound)
}

func blocksOf(o krm.Object) ([]schema.Block, report.Results) {
	var list schema.Blocklist
	results := o.Decode(&list)
	zone, fault := loadZone(list.Spec.TimeZone)
	if fault != nil {
		return nil, append(results, o.Errorf(tree.Path{"spec", "timeZone"}, "%v", fault))
	}
	for i := range list.Spec.Blocks {
		block, path := &list.Spec.Blocks[i], tree.Path{"spec", "blocks", strconv.Itoa(i)}
		written, _ := path.Lookup(o.Value)
		block.From.Time = inZone(block.From.Time, tree.At[string](written, "from"), zone)
		block.Until.Time = inZone(block.Until.Time, tree.At[string](written, "until"), zone)
		if !block.Until.IsZero() && !block.Until.After(block.From.Time) {
			results = append(results, o.Errorf(path.Child("until"),
				"this is not after from, so nothing is blocked; a date means the start of that day"))
		}
	}
	return list.Spec.Blocks, results
}

// inZone returns the start of the day in a zone if t was written as a date, and else t.
func inZone(t time.Time, written string, zone *time.Location) time.Time {
	start, err := time.ParseInLocation(time.DateOnly, written, zone)
	if err != nil {
		return t
	}
	if start.Day() != t.Day() { // the clocks skip this midnight
		_, start = start.ZoneBounds()
	}
	return start
}

func (b blocklist) check(ctx context.Context, env Env) Verdict {
	stored, err := b.fetch(ctx, env)
	blocks := slices.DeleteFunc(slices.Concat(b.blocks, stored), func(block schema.Block) bool { return !slices.Contains(b.names, block.Name) })
	var reasons []string
	for _, block := range blocks {
		if isActive(block, env.Now) {
			reasons = append(reasons, describeBlock(block))
		}
	}
	v := Verdict{State: Closed, NotBefore: liftedAt(blocks, env.Now), mayChange: b.store != nil}
	env.Override = nil
	for _, inner := range b.gates.Judge(ctx, env).Blocking() {
		if inner.unasked {
			err = fmt.Errorf("the Gate %s was %w: %s", inner.Gate.Name, errNotAsked, inner.Reason)
			continue
		}
		reasons = append(reasons, fmt.Sprintf("%s is blocked by its Gate, which is %s: %s", inner.Gate.Name, inner.State, inner.Reason))
		if inner.NotBefore.After(v.NotBefore) {
			v.NotBefore, v.mayChange = inner.NotBefore, inner.mayChange
		}
	}
	name, meant := b.misspelt(slices.Concat(b.blocks, stored), env.Now)
	switch {
	case reasons != nil:
		v.Reason = strings.Join(reasons, "; ")
		if !v.NotBefore.After(env.Now) {
			v.NotBefore = time.Time{}
		}
		return v
	case err != nil:
		return unknown("%w", err)
	case b.outOfScope != nil:
		return unknown("a required gate cannot judge the Gate %s from the Release's files: keep it beside the policy", report.List(b.outOfScope))
	case b.unlisted != nil:
		return unknown("there is no Blocklist, and no Gate named %s: give one beside the file that holds this gate, or set store", report.List(b.unlisted))
	case meant != "":
		return unknown("no block is named %q, but %q is blocked; correct the one that is misspelt, or, if both are real, add a block for %[1]q that has ended", name, meant)
	}
	return open("not blocked: %s", report.List(b.names))
}

// misspelt returns one of the gate's names that no block or Gate has, and the name of an active block that it nearly is.
func (b blocklist) misspelt(blocks []schema.Block, now time.Time) (name, meant string) {
	for _, name := range b.names {
		hasBlock := slices.ContainsFunc(blocks, func(block schema.Block) bool { return block.Name == name })
		hasGate := slices.ContainsFunc(b.gates, func(g *Gate) bool { return g.Name == name })
		near := slices.IndexFunc(blocks, func(block schema.Block) bool { return isActive(block, now) && isSlip(name, block.Name) })
		if !hasBlock && !hasGate && near >= 0 {
			return name, blocks[near].Name
		}
	}
	return "", ""
}

func isActive(block schema.Block, t time.Time) bool {
	return !t.Before(block.From.Time) && (block.Until.IsZero() || t.Before(block.Until.Time))
}

// liftedAt returns the first time from t on with no block, or zero if one has no end.
func liftedAt(blocks []schema.Block, t time.Time) time.Time {
	for !t.IsZero() {
		i := slices.IndexFunc(blocks, func(block schema.Block) bool { return isActive(block, t) })
		if i < 0 {
			break
		}
		t = blocks[i].Until.Time
	}
	return t
}

func describeBlock(block schema.Block) string {
	text := block.Name + " is blocked"
	if !block.Until.IsZero() {
		text += " until " + Stamp(block.Until.Time)
	}
	if block.Reason != "" {
		text += " (" + report.Shorten(block.Reason, 200) + ")"
	}
	return text
}

func (b blocklist) fetch(ctx context.Context, env Env) (blocks []schema.Block, err error) {
	if b.store == nil {
		return nil, nil
	}
	u, err := b.store("")
	if err != nil {
		return nil, err
	}
	ctx, cancel := withTimeLimit(ctx, b.timeout)
	defer cancel()
	reply, err := env.get(ctx, u)
	if err != nil {
		return nil, err
	}
	notOne := fmt.Errorf("%s gave %s, not a Blocklist", reply.Name, describe(reply.Text))
	docs, err := manifest.Documents(reply)
	if err != nil || len(docs) == 0 {
		return nil, notOne
	}
	for _, doc := range docs {
		o := krm.At(doc)
		if o.Ref.Kind != "Blocklist" {
			return nil, notOne
		}
		more, faults := blocksOf(o)
		blocks = append(blocks, more...)
		if faults != nil {
			return nil, faults[:1]
		}
	}
	return blocks, nil
}
