package gate

import (
	"slices"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

func (s security) judgeImage(image Image, scans []scan, env Env) Verdict {
	identity := identify(image.name)
	own := slices.DeleteFunc(slices.Clone(scans), func(scan scan) bool { return !scan.images[identity] && !scan.images[digestOf(identity)] })
	if len(own) > 0 {
		return combine(s.judgePlatforms(image, own, env))
	}
	if image.privacy != report.Public { // the reports' names may be close to it
		return unknown("no report is for %s", image)
	}
	subjects := make([]string, min(len(scans), 4))
	for i := range subjects {
		subjects[i] = scans[i].subject()
	}
	return unknown("no report is for %s; there are reports for %s", image, report.List(subjects))
}

// judgePlatforms judges the reports for each platform that is asked for, or else all of them.
func (s security) judgePlatforms(image Image, scans []scan, env Env) (verdicts Verdicts) {
	for _, scan := range scans {
		if s.platforms == nil || slices.ContainsFunc(s.platforms, scan.platform.is) {
			verdicts = append(verdicts, s.judgeScan(image, scan, env))
		}
	}
	for _, wanted := range s.platforms {
		if !slices.ContainsFunc(scans, func(scan scan) bool { return scan.platform.is(wanted) }) {
			verdicts = append(verdicts, unknown("no report is for %s on %s", image, wanted))
		}
	}
	return verdicts
}

func (s security) judgeScan(image Image, scan scan, env Env) Verdict {
	subject, scanned := image.String(), ""
	if scan.platform.Architecture != "" {
		scanned = report.Faultf("%v", scan.platform.String()).Text(scan.privacy)
		subject += " on " + scanned
	}
	switch {
	case !scan.examined && !matchesAny(s.noOS, image.name):
		return unknown("the report for %s shows no system and no package that was examined; if the image has none, list it in noOS", subject)
	case s.MaxAge.Text != "" && scan.made.IsZero():
		return unknown("the report for %s has no RFC 3339 time of when it was made, which maxAge needs", subject)
	case s.MaxAge.Text != "" && env.Now.Sub(scan.made) > s.MaxAge.Duration:
		return unknown("the report for %s is stale: it is older than the maxAge of %s", subject, s.MaxAge.Text)
	}
	worst := map[string]int{} // of each CVE, as an index of severities
	for _, f := range scan.findings {
		ignored := slices.ContainsFunc(s.Ignore, func(e schema.Exception) bool {
			return (e.Until.IsZero() || env.Now.Before(e.Until.Time)) && (strings.EqualFold(e.ID, f.id) || strings.EqualFold(e.ID, f.advisory))
		})
		rank, seen := worst[f.id]
		if !ignored && (f.fixable || !s.Fixable) && (!seen || f.rank < rank) {
			worst[f.id] = f.rank
		}
	}
	byRank := make([][]string, len(severities))
	for _, id := range tree.Keys(worst) {
		byRank[worst[id]] = append(byRank[worst[id]], id)
	}
	var excesses []string
	for rank, severity := range severities {
		ids := byRank[rank]
		limit, limited := s.limits[severity]
		if limited && len(ids) > limit {
			excesses = append(excesses, report.Faultf("%d %v where %d may be: %v", len(ids), report.Words(severity), limit, report.List(ids)).Text(scan.privacy))
		}
	}
	if excesses != nil {
		return closed("%s has %s", subject, strings.Join(excesses, "; "))
	}
	v := open("%s is within the limits", subject)
	v.scanned = scanned
	return v
}
