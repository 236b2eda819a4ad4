package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-fn/release-fn/fn/internal/pipeline"
	"github.com/release-fn/release-fn/fn/internal/report"
)

// fleetFlags choose the Clusters of a run for many.
type fleetFlags struct {
	all      bool
	selector labels.Selector
}

// selectorValue is a flag that takes a label selector.
type selectorValue struct{ into *labels.Selector }

func (selectorValue) String() string { return "" }
func (selectorValue) Type() string   { return "labels" }

func (v selectorValue) Set(text string) (err error) {
	if strings.TrimSpace(text) == "" {
		return errors.New("it is empty; for every Cluster, use --all-clusters")
	}
	if *v.into != nil { // each one that is given must hold
		text = (*v.into).String() + "," + text
	}
	*v.into, err = labels.Parse(text)
	return err
}

// addFleetFlags goes after addContextFlags.
func (a *app) addFleetFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.fleet.all, "all-clusters", false, "run for every Cluster")
	cmd.Flags().Var(selectorValue{&a.fleet.selector}, "cluster-selector", "run for every Cluster that has these `LABELS`")
}

func (a *app) isFleet() bool      { return a.fleet.all || a.fleet.selector != nil }
func (a *app) isWholeFleet() bool { return a.fleet.all && a.fleet.selector == nil }

// eachCluster runs a job for each chosen cluster, side by side, or with no fleet flag once,
// for the cluster "". It calls take for each that succeeded, and returns the results of all.
func (a *app) eachCluster(ctx context.Context, job pipeline.Job, judgeGates bool, take func(cluster string, result *pipeline.Result) error) report.Results {
	conclude := func(cluster string, result *pipeline.Result) {
		if judgeGates {
			result.AddVerdicts(ctx)
		}
		if !result.Results.Failed() {
			result.Add(report.Of(take(cluster, result)))
		}
	}
	if !a.isFleet() {
		result := pipeline.Mutate(ctx, job)
		conclude("", result)
		return result.Results
	}
	if job.Cluster != "" {
		return report.Errorf("--cluster names one Cluster, so it cannot go with --all-clusters or --cluster-selector")
	}
	selector := a.fleet.selector
	if selector == nil {
		selector = labels.Everything()
	}
	fleet, err := pipeline.NewFleet(job, selector)
	if err != nil {
		return report.Of(err)
	}
	bar := progress{app: a, total: len(fleet.Clusters), shown: isTerminal(a.Stderr) && a.getenv("TERM") != "dumb"}
	defer bar.write("")
	return fleet.Run(ctx, func(cluster string, result *pipeline.Result) {
		conclude(cluster, result)
		bar.advance(result.Results.Failed())
	})
}

// progress is one line on a terminal that counts the clusters.
type progress struct {
	*app
	shown               bool
	mu                  sync.Mutex
	done, failed, total int
}

func (p *progress) advance(failed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	if failed {
		p.failed++
	}
	line := fmt.Sprintf("%d of %d clusters", p.done, p.total)
	if p.failed > 0 {
		line += fmt.Sprintf(", %d failed", p.failed)
	}
	p.write(line)
}

func (p *progress) write(line string) {
	const clearLine = "\r\x1b[K"
	if p.shown {
		_, _ = fmt.Fprint(p.Stderr, clearLine, line) // there is nowhere left to report to
	}
}
