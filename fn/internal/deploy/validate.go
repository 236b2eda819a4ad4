package deploy

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/release-fn/release-fn/fn/internal/argocd"
	"github.com/release-fn/release-fn/fn/internal/git"
	"github.com/release-fn/release-fn/fn/internal/krm"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Validate checks spec.source and spec.deploy.
func Validate(release *krm.Release) (results report.Results) {
	check := func(err error, path ...string) {
		if err != nil && tree.Get(release.Object.Value, path...) != nil {
			results = append(results, release.Object.Errorf(path, "%v", err))
		}
	}
	if release.Spec.Source != nil {
		_, err := git.ParseAddress(release.Spec.Source.Git.URI)
		check(err, "spec", "source", "git", "uri")
	}
	if release.Spec.Deploy != nil {
		name := release.Spec.Deploy.ArgoCD.Application
		_, err := argocd.ParseServer(release.Spec.Deploy.ArgoCD.Cluster)
		check(err, "spec", "deploy", "argocd-update", "cluster")
		// A prefixed label key has the very form of NAMESPACE/NAME, but for its length.
		if len(content.IsDNS1123Subdomain(name)) > 0 && len(content.IsLabelKey(name)) > 0 {
			check(fmt.Errorf("%q is not a NAME or NAMESPACE/NAME", name), "spec", "deploy", "argocd-update", "application")
		}
	}
	return results
}
