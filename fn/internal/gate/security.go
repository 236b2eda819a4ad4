package gate

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/release-fn/release-fn/fn/internal/expr"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// security is a gate on scan reports.
type security struct {
	schema.Security
	sources        source.Scope
	address        address
	perImage       bool
	patterns, noOS []*regexp.Regexp
	platforms      []platform
	// limits has an entry for each severity that is limited.
	limits map[string]int
}

const reportsAtOnce = 8

func (e entry) security() check {
	s, path := security{Security: *e.Security, sources: e.sources, limits: map[string]int{}}, tree.Path{"security"}
	if (s.URL == "") == (len(s.From) == 0) {
		e.failf(path, "give either url or from")
	} else if s.URL != "" {
		s.address = e.address(s.URL, path.Child("url"), "image")
		template, fault := expr.ParseTemplate(s.URL, append(tree.Keys(e.sources.Variables), "image", "cluster", "values", "self"))
		s.perImage = fault == nil && template.Reads.Touches("image")
	}
	for _, from := range s.From {
		if err := e.sources.Check(from); err != nil {
			e.failf(path.Child("from"), "%v", err)
		}
	}
	s.patterns, s.noOS = e.imagePatterns(s.Images, path.Child("images")), e.imagePatterns(s.NoOS, path.Child("noOS"))
	for i, text := range s.Platforms {
		p, ok := parsePlatform(text)
		if !ok {
			e.failf(path.Child("platforms", strconv.Itoa(i)), "%q is not a platform such as linux/arm64", text)
		}
		s.platforms = append(s.platforms, p)
	}
	for i, exception := range s.Ignore {
		if strings.TrimSpace(exception.ID) == "" {
			e.failf(path.Child("ignore", strconv.Itoa(i), "id"), "name the CVE or advisory to ignore")
		}
	}
	if s.CVEs != nil && len(s.CVEs) == 0 {
		e.failf(path.Child("cves"), "give a limit, such as {high: 0}")
	}
	for _, key := range tree.Keys(s.CVEs) {
		severity := strings.ToLower(key)
		s.limits[severity] = s.CVEs[key]
		if !slices.Contains(severities, severity) {
			e.failf(path.Child("cves", key), "the severities are %s%s", report.List(severities), schema.Suggest(severity, severities))
		} else if s.CVEs[key] < 0 {
			e.failf(path.Child("cves", key), "must not be negative")
		}
	}
	// Above the lowest limit, an unlisted severity allows none. Unknown has no place in that order.
	limited := len(s.limits) == 1 && hasKey(s.limits, "unknown")
	for _, severity := range slices.Backward(severities[:len(severities)-1]) {
		if hasKey(s.limits, severity) {
			limited = true
		} else if limited {
			s.limits[severity] = 0
		}
	}
	return s.check
}

func (e entry) imagePatterns(texts []string, path tree.Path) (patterns []*regexp.Regexp) {
	for i, text := range texts {
		compiled, err := imagePattern(text)
		if err != nil {
			e.failf(path.Child(strconv.Itoa(i)), "%v", err)
		}
		patterns = append(patterns, compiled)
	}
	return patterns
}

func hasKey(m map[string]int, key string) bool {
	_, has := m[key]
	return has
}

func (s security) check(ctx context.Context, env Env) Verdict {
	images := chooseImages(env.Images, s.patterns)
	if len(env.Images) == 0 {
		images = namedInFull(s.Images)
	}
	switch {
	case len(images) == 0 && len(env.Images) > 0:
		var names []string
		for _, image := range chooseImages(env.Images, nil) {
			names = append(names, image.String())
		}
		return unknown("images matches none of the objects' images: %s", report.List(names))
	case len(images) == 0 && s.address != nil && env.network() != nil:
		return unknown("%w", env.network())
	case len(images) == 0:
		return unknown("no object has an image: give the manifests, or name each image under images, with its tag or digest")
	}
	if entry, unjudged, found := misspeltEntry(s.Images, s.patterns, env.Images); found {
		return unknown("%q under images matches no image, and nearly names %s, which would not be judged; correct it, or write it as (%[1]s) if it is right", entry, unjudged)
	}
	verdicts := make(Verdicts, len(images))
	if s.perImage {
		var group errgroup.Group
		group.SetLimit(reportsAtOnce)
		for i, image := range images {
			group.Go(func() error {
				verdicts[i] = s.askAbout(ctx, image, env)
				return nil
			})
		}
		_ = group.Wait() // errors are verdicts
		return combine(verdicts)
	}
	scans, err := s.read(ctx, env, "")
	if err != nil {
		return unknown("%w", err)
	}
	for i, image := range images {
		verdicts[i] = s.judgeImage(image, scans, env)
	}
	return combine(verdicts)
}

// askAbout judges an image on the reports at a URL of its own.
func (s security) askAbout(ctx context.Context, image Image, env Env) Verdict {
	scans, err := s.read(ctx, env, image.name)
	if err == nil {
		return s.judgeImage(image, scans, env)
	}
	v := unknown("%w", err)
	if image.privacy != report.Public && !v.unasked { // the error names the URL, which holds the image
		v.Reason = fmt.Sprintf("the report for %s could not be read", image)
	}
	return v
}

// combine is closed if any verdict is, else unknown if any is.
func combine(verdicts Verdicts) Verdict {
	for _, state := range []State{Closed, Unknown} {
		same := slices.DeleteFunc(slices.Clone(verdicts), func(v Verdict) bool { return v.State != state })
		if len(same) > 0 {
			if len(same) > 1 && !same[0].unasked {
				same[0].Reason += fmt.Sprintf(" (and %d more like this)", len(same)-1)
			}
			return same[0]
		}
	}
	if len(verdicts) == 1 {
		return verdicts[0]
	}
	v, scanned := open("all %d reports are within the limits", len(verdicts)), map[string]bool{}
	for _, each := range verdicts {
		for platform := range strings.SplitSeq(each.scanned, ", ") {
			scanned[platform] = true
		}
	}
	delete(scanned, "")
	v.scanned = strings.Join(tree.Keys(scanned), ", ")
	if v.scanned != "" {
		v.Reason += ", on " + v.scanned
	}
	return v
}

func (s security) read(ctx context.Context, env Env, image string) (scans []scan, err error) {
	if s.address != nil {
		u, err := s.address(image)
		if err != nil {
			return nil, err
		}
		reply, err := env.get(ctx, u)
		if err != nil {
			return nil, err
		}
		return readScans(source.Content{File: reply})
	}
	for _, from := range s.From {
		if from.Kind == "GitRepository" && env.held != nil {
			return nil, env.held
		}
		// A fetch is shared and kept, so one try's time limit must not end it.
		content, err := report.UntilDone(ctx, func() (source.Content, error) { return s.sources.Read(context.WithoutCancel(ctx), from) })
		if err != nil {
			return nil, err
		}
		more, err := readScans(content)
		scans = append(scans, more...)
		if err != nil {
			return nil, err
		}
	}
	return scans, nil
}
