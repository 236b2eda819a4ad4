package main

import (
	"fmt"
	"go/ast"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The markers in the comments of k8s.io/api, and the tags of its fields.
var (
	listMapKey    = regexp.MustCompile(`\+(?:k8s:)?listMapKey=(\w+)`)
	isEnum        = regexp.MustCompile(`(?m)^\+enum$`)
	requiredField = regexp.MustCompile(`(?m)^\+(k8s:)?required$`)
	optionalField = regexp.MustCompile(`(?m)^\+(optional|default=.*)$`)
	removal       = regexp.MustCompile(`prerelease-lifecycle-gen:removed=1\.(\d+)`)
)

func isRequired(field *ast.Field) bool {
	return requiredField.MatchString(field.Doc.Text()) && !optionalField.MatchString(field.Doc.Text())
}

// removedIn returns the minor version that removed a kind, or 0 if a supported version may still serve it.
func removedIn(markers string, api module) int {
	const supported = 4 // minor versions
	match := removal.FindStringSubmatch(markers)
	if match == nil {
		return 0
	}
	removed, _ := strconv.Atoi(match[1])
	newest, _ := strconv.Atoi(strings.Split(api.version, ".")[1])
	if removed > newest-supported {
		return 0
	}
	return removed
}

func distinct(field *ast.Field) (keys []string) {
	if field == nil {
		return nil
	}
	if strings.Contains(field.Doc.Text(), "+listType=set") {
		return []string{""}
	}
	for _, match := range listMapKey.FindAllStringSubmatch(field.Doc.Text(), -1) {
		if strings.Contains(field.Doc.Text(), "+listType=map") && !slices.Contains(keys, match[1]) {
			keys = append(keys, match[1])
		}
	}
	return keys
}

// listOf returns a further entry of a struct literal, or nothing for an empty list.
func listOf(name string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	return fmt.Sprintf(", %s: %#v", name, values)
}

// strategy follows the patch tags, as kubectl does. A list's other map keys
// come after its merge key, and only a port's protocol tells elements apart
// by itself.
func strategy(field *ast.Field) string {
	mergeKey := tag(field, "patchMergeKey")
	switch {
	case !strings.Contains(tag(field, "patchStrategy"), "merge"):
		return "Strategy: Replace"
	case mergeKey == "":
		return "Strategy: Set"
	}
	keys := []string{fmt.Sprintf("{Name: %q}", mergeKey)}
	for _, match := range listMapKey.FindAllStringSubmatch(field.Doc.Text(), -1) {
		key := fmt.Sprintf("{Name: %q, Weak: true}", match[1])
		if match[1] == "protocol" {
			key = `{Name: "protocol", Default: "TCP"}`
		}
		if match[1] != mergeKey && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return fmt.Sprintf("Strategy: Keyed, Keys: []Key{%s}", strings.Join(keys, ", "))
}

func tag(field *ast.Field, key string) string {
	if field == nil {
		return ""
	}
	return reflect.StructTag(unquote(field.Tag)).Get(key)
}
