package gate

import (
	"cmp"
	_ "crypto/sha256" // package name checks digests with it
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/release-fn/release-fn/fn/internal/kube/image"
	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

// Image is an image of the rendered objects.
type Image struct {
	name    string
	privacy report.Privacy
}

// String returns what a reason may call the image.
func (i Image) String() string { return report.Faultf("%v", i.name).Text(i.privacy) }

// AppendImages appends the images of an object. privacy is that of the images
// that the object did not have before it was mutated.
func AppendImages(images []Image, before, object tree.Map, privacy report.Privacy) []Image {
	public := map[string]bool{}
	if privacy != report.Public {
		for _, use := range image.Find(before) {
			public[use.Image] = true
		}
	}
	for _, use := range image.Find(object) {
		found := Image{name: use.Image}
		if !public[use.Image] {
			found.privacy = privacy
		}
		images = append(images, found)
	}
	return images
}

// bareStar is a * that can only be meant as in a glob.
var bareStar = lazyregexp.New(`(^|[^.\])*])\*+`)

// imagePattern compiles a regular expression for a whole image, with or without its tag and digest.
func imagePattern(text string) (*regexp.Regexp, error) {
	return regexp.Compile(`^(?:` + bareStar().ReplaceAllString(text, "$1.*") + `)(?::[\w.-]+)?(?:@.+)?$`)
}

// matchesAny tries an image as it is written and in full, so that docker.io/* covers nginx.
func matchesAny(patterns []*regexp.Regexp, written string) bool {
	parts := image.Split(written)
	inFull := parts.Registry + "/" + parts.Repository + strings.TrimPrefix(written, parts.Name)
	return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(written) || p.MatchString(inFull) })
}

// namedInFull returns the images that patterns name, if each is one reference with a tag or digest.
func namedInFull(patterns []string) (images []Image) {
	for _, text := range patterns {
		reference := image.Split(text)
		_, err := name.ParseReference(text)
		if err != nil || reference.Tag+reference.Digest == "" {
			return nil
		}
		images = append(images, Image{name: text})
	}
	return images
}

// chooseImages returns, once each and in order, the images that match a
// pattern, or all of them if there is none.
func chooseImages(images []Image, patterns []*regexp.Regexp) []Image {
	images = slices.SortedFunc(slices.Values(images), func(a, b Image) int {
		return cmp.Or(strings.Compare(a.name, b.name), cmp.Compare(a.privacy, b.privacy))
	})
	images = slices.CompactFunc(images, func(a, b Image) bool { return a.name == b.name })
	return slices.DeleteFunc(images, func(image Image) bool {
		return patterns != nil && !matchesAny(patterns, image.name)
	})
}

// identify gives all spellings of an image one text: nginx is
// index.docker.io/library/nginx:latest, and a digest makes a tag of no account.
func identify(image string) string {
	if ref, err := name.ParseReference(image); err == nil {
		return ref.Name()
	}
	return image
}

// digestOf returns @ and the digest of an image, or the image if it has none.
// A digest names the same content in every registry.
func digestOf(image string) string { return image[max(strings.LastIndex(image, "@"), 0):] }

// misspeltEntry returns an entry of images that matches no image, and an image that
// no entry matches although its name, or the start of it, is nearly that entry's.
func misspeltEntry(entries []string, patterns []*regexp.Regexp, images []Image) (entry string, unjudged Image, found bool) {
	for i, entry := range entries {
		name := image.Split(strings.TrimRight(strings.ReplaceAll(entry, `\.`, "."), "./*")).Name
		if strings.ContainsAny(name, `*+?()[]{}|^$\`) || len(chooseImages(images, patterns[i:i+1])) > 0 {
			continue
		}
		for _, candidate := range chooseImages(images, nil) {
			parts := strings.Split(image.Split(candidate.name).Name, "/")
			start := strings.Join(parts[:min(len(parts), strings.Count(name, "/")+1)], "/")
			if isSlip(name, start) && !matchesAny(patterns, candidate.name) {
				return entry, candidate, true
			}
		}
	}
	return "", Image{}, false
}
