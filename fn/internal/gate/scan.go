package gate

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/source"
	"github.com/release-fn/release-fn/schema"
)

// severities go from the highest down, with unknown last.
var severities = []string{"critical", "high", "medium", "low", "negligible", "unknown"}

// scan is what a scanner found in one image.
type scan struct {
	name string
	// images holds what identify and digestOf give for each name of the image.
	images   map[string]bool
	made     time.Time
	findings []finding
	// examined is set if the report shows that the scanner found packages to look at.
	examined bool
	platform platform
	privacy  report.Privacy
}

type finding struct {
	id, advisory string
	rank         int // in severities, or -1
	fixable      bool
}

func (s scan) subject() string {
	return report.Faultf("%v", cmp.Or(report.Shorten(s.name, 200), "the image")).Text(s.privacy)
}

// scanJSON has the fields of Trivy's reports, then those of Grype's.
type scanJSON struct {
	SchemaVersion int
	ArtifactName  string
	CreatedAt     string
	Metadata      struct {
		RepoTags, RepoDigests []string
		OS                    struct{ Family string }
		ImageConfig           platform
	}
	Results []struct {
		Class           string
		Vulnerabilities []struct{ VulnerabilityID, Severity, FixedVersion string }
	}

	Matches []struct {
		Vulnerability struct {
			ID, Severity string
			Fix          struct{ State string }
		}
		RelatedVulnerabilities []struct{ ID string }
	}
	IgnoredMatches []struct{}
	Distro         struct{ Name string }
	Source         *struct{ Target json.RawMessage }
	Descriptor     *struct{ Timestamp string }
}

// readScans reads one report, several in a row, or a list of them.
func readScans(content source.Content) (scans []scan, err error) {
	unrecognised := fmt.Errorf("%s holds %s, not a JSON report of Trivy (schema version 2) or Grype", content.Name, describe(content.Text))
	decoder := json.NewDecoder(strings.NewReader(content.Text))
	var documents []scanJSON
	if strings.HasPrefix(strings.TrimSpace(content.Text), "[") {
		err = json.Unmarshal([]byte(content.Text), &documents)
	} else {
		for err == nil {
			documents = append(documents, scanJSON{})
			err = decoder.Decode(&documents[len(documents)-1])
		}
		if errors.Is(err, io.EOF) {
			documents, err = documents[:len(documents)-1], nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s", unrecognised, report.AsFault(err).Text(content.Privacy))
	}
	if len(documents) == 0 {
		return nil, unrecognised
	}
	for _, d := range documents {
		s := scan{images: map[string]bool{}, privacy: content.Privacy}
		switch {
		case d.SchemaVersion == 2 && (d.ArtifactName != "" || d.Results != nil):
			s.readTrivy(d)
		case d.Matches != nil && (d.Source != nil || d.Descriptor != nil || len(d.Matches) > 0):
			s.readGrype(d)
		default:
			return nil, unrecognised
		}
		if slices.ContainsFunc(s.findings, func(f finding) bool { return f.id == "" || f.rank < 0 }) {
			return nil, fmt.Errorf("%s has a finding with no id, or with a severity that is not one of %s", content.Name, report.List(severities))
		}
		scans = append(scans, s)
	}
	return scans, nil
}

func (s *scan) isOf(images ...string) {
	for _, image := range images {
		s.images[identify(image)], s.images[digestOf(identify(image))] = true, true
	}
}

func (s *scan) found(id, advisory, severity string, fixable bool) {
	s.findings = append(s.findings, finding{id, advisory, slices.Index(severities, strings.ToLower(cmp.Or(severity, "unknown"))), fixable})
}

func (s *scan) readTrivy(d scanJSON) {
	s.name = d.ArtifactName
	s.made, _ = schema.ParseTime(d.CreatedAt) // only maxAge needs it
	s.isOf(slices.Concat([]string{d.ArtifactName}, d.Metadata.RepoTags, d.Metadata.RepoDigests)...)
	s.platform, s.examined = d.Metadata.ImageConfig, d.Metadata.OS.Family != "" && d.Metadata.OS.Family != "none"
	for _, result := range d.Results {
		s.examined = s.examined || slices.Contains([]string{"", "os-pkgs", "lang-pkgs"}, result.Class)
		for _, v := range result.Vulnerabilities {
			s.found(v.VulnerabilityID, "", v.Severity, v.FixedVersion != "")
		}
	}
}

func (s *scan) readGrype(d scanJSON) {
	if d.Descriptor != nil {
		s.made, _ = schema.ParseTime(d.Descriptor.Timestamp) // only maxAge needs it
	}
	var image struct {
		UserInput, ManifestDigest             string
		OS, Architecture, ArchitectureVariant string
		Tags, RepoDigests                     []string
	}
	// For a folder or an SBOM the target is a string, and names no image.
	if d.Source != nil && json.Unmarshal(d.Source.Target, &image) == nil {
		s.name, s.platform = image.UserInput, platform{image.OS, image.Architecture, image.ArchitectureVariant}
		s.isOf(slices.Concat([]string{image.UserInput, "@" + image.ManifestDigest}, image.Tags, image.RepoDigests)...)
	}
	s.examined = d.Distro.Name != "" || len(d.Matches)+len(d.IgnoredMatches) > 0
	for _, m := range d.Matches {
		v := m.Vulnerability
		var ids []string // an advisory counts as each of its CVEs
		for _, related := range m.RelatedVulnerabilities {
			if strings.HasPrefix(related.ID, "CVE-") {
				ids = append(ids, related.ID)
			}
		}
		advisory := v.ID
		if ids == nil || strings.HasPrefix(v.ID, "CVE-") {
			ids, advisory = append(ids, v.ID), ""
		}
		for _, id := range ids {
			s.found(id, advisory, v.Severity, v.Fix.State == "fixed")
		}
	}
}
