package gate

import (
	_ "crypto/sha256" // package name checks digests with it
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/release-fn/release-fn/fn/internal/tree"
)

// AppendImages appends each string under an image key of an object. A CRD has
// only examples there, and a Secret's values are not to be shown or sent.
func AppendImages(images []string, object tree.Map) []string {
	if kind := object["kind"]; kind == "CustomResourceDefinition" || kind == "Secret" {
		return images
	}
	return appendImages(images, object)
}

func appendImages(images []string, v any) []string {
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			images = appendImages(images, element)
		}
	case tree.Map:
		if image := tree.At[string](v, "image"); image != "" {
			images = append(images, image)
		}
		for _, field := range v {
			images = appendImages(images, field)
		}
	}
	return images
}

// bareStar is a * that can only be meant as in a glob.
var bareStar = regexp.MustCompile(`(^|[^.\])*])\*+`)

// imagePattern compiles a regular expression for a whole image, with or without its tag and digest.
func imagePattern(text string) (*regexp.Regexp, error) {
	return regexp.Compile(`^(?:` + bareStar.ReplaceAllString(text, "$1.*") + `)(?::[\w.-]+)?(?:@.+)?$`)
}

// chooseImages returns, once each and in order, the images that match a
// pattern, or all of them if there is none.
func chooseImages(images []string, patterns []*regexp.Regexp) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(images))), func(image string) bool {
		return patterns != nil && !slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(image) })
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
