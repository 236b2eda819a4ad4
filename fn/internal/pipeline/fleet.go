package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/manifest"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Fleet is one job for many Clusters. Its input is parsed once, and each Git source is fetched once.
type Fleet struct {
	// Clusters are their names, sorted.
	Clusters []string

	job   Job
	input *Input
}

// NewFleet reads a job's input, and chooses the Clusters whose labels match.
func NewFleet(job Job, selector labels.Selector) (*Fleet, error) {
	input, err := readAhead(job.Files, manifest.Cut)
	if manifest.IsEntangled(err) {
		input, err = readAhead(job.Files, manifest.Whole)
	}
	if err != nil {
		return nil, err
	}
	if results := input.checkNoClusterIsLost(); len(results) > 0 {
		return nil, results
	}
	job.Git = job.scope(input.catalog).Git
	names, err := clustersIn(input.catalog, selector)
	return &Fleet{names, job, input}, err
}

// checkNoClusterIsLost finds what may be meant as a Cluster and is none. Its
// cluster would be left out in silence, and its folder removed.
func (in *Input) checkNoClusterIsLost() (results report.Results) {
	for _, file := range in.Files.Support {
		if strings.TrimSpace(file.Text) == "" {
			results = append(results, report.Errorf("%s is empty; if it held a Cluster that is gone, remove the file", file.Name)...)
		}
	}
	for _, o := range in.support {
		results = append(results, o.CheckNearlyCluster()...)
	}
	return results
}

// readAhead returns an input whose items have been parsed.
func readAhead(files Files, cut func(...manifest.File) *manifest.Stream) (*Input, error) {
	input, err := read(files, cut)
	if err != nil {
		return nil, err
	}
	input = input.parse(func(work func(n int)) {
		manifest.InParallel(input.batches, func(n int, _ manifest.Batch) { work(n) })
	})
	for _, item := range slices.Concat(input.parsed...) {
		if manifest.IsEntangled(item.err) {
			return nil, item.err
		}
	}
	return input, nil
}

func clustersIn(catalog *krm.Catalog, selector labels.Selector) (names []string, err error) {
	all, err := catalog.Ours("Cluster")
	for _, o := range all {
		set := labels.Set{}
		for key, v := range tree.At[tree.Map](o.Value, "metadata", "labels") {
			set[key] = tree.Text(v)
		}
		if !o.IsSound() {
			return nil, o.Check()
		}
		if selector.Matches(set) {
			names = append(names, o.Ref.Name)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, errors.New("there is no Cluster: give their files or folder with -r")
	case names == nil:
		return nil, fmt.Errorf("the selector %s matches the labels of none of the %d Clusters", selector, len(all))
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), nil
}

// Run runs the clusters side by side, and hands each result to take, which may add to it.
// It returns the results of all, and says one that several clusters share once.
func (f *Fleet) Run(ctx context.Context, take func(cluster string, result *Result)) report.Results {
	var shared sharedResults
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0) + 1) // one may be waiting for the disk
	for i, name := range f.Clusters {
		group.Go(func() error {
			if ctx.Err() != nil {
				return nil //nolint:nilerr // it is reported once, below
			}
			job := f.job
			job.Cluster = name
			result, err := f.input.run(ctx, job)
			result.Add(report.Of(err))
			take(name, result)
			shared.add(i, result.Results)
			return nil
		})
	}
	_ = group.Wait() // none returns an error
	if ctx.Err() != nil {
		return report.Of(context.Cause(ctx))
	}
	return shared.results(f.Clusters)
}

// sharedResults gathers the results of many clusters by their text. It is safe for concurrent use.
type sharedResults struct {
	mu     sync.Mutex
	byText map[string]*sharedResult
}

type sharedResult struct {
	report.Result
	clusters []int
	// first and place are the first cluster that has it, and its index among that one's results.
	first, place int
}

func (s *sharedResults) add(cluster int, results report.Results) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byText == nil {
		s.byText = map[string]*sharedResult{}
	}
	for place, r := range results {
		text := string(r.Severity) + r.Text()
		if s.byText[text] == nil {
			s.byText[text] = &sharedResult{first: cluster}
		}
		shared := s.byText[text]
		shared.clusters = append(shared.clusters, cluster)
		if cluster <= shared.first {
			shared.Result, shared.first, shared.place = r, cluster, place
		}
	}
}

func (s *sharedResults) results(names []string) (results report.Results) {
	var all []*sharedResult
	for _, shared := range s.byText {
		all = append(all, shared)
	}
	slices.SortFunc(all, func(a, b *sharedResult) int { return cmp.Or(a.first-b.first, a.place-b.place) })
	for _, shared := range all {
		var have []string
		var tag []any
		for _, i := range slices.Compact(slices.Sorted(slices.Values(shared.clusters))) {
			have, tag = append(have, names[i]), append(tag, names[i])
		}
		who := fmt.Sprintf("%d clusters (%s)", len(have), report.List(have))
		if len(have) == 1 {
			who = "cluster " + have[0]
		}
		r := shared.Result
		if r.Message != "" {
			who += ": "
		}
		r.Message, r.Tags = who+r.Message, tree.With(r.Tags, tag, "clusters")
		results = append(results, r)
	}
	return results.Condense()
}
