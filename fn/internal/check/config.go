package check

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
)

func configRules() table {
	keys := entriesOf(configKey, form{})
	return table{
		"core.ConfigMap": {fields: fields{"data": keys, "binaryData": keys}, whole: whole(keysAreInOneMap, fitsInAMebibyte("data", "binaryData"))},
		"core.Secret":    {fields: fields{"data": keys, "stringData": keys}, whole: whole(secretFitsItsType, fitsInAMebibyte("stringData", "data"))},

		"core.NamespaceSpec": {fields: fields{"finalizers": labelKey.test}},
		"core.LimitRangeItem": {
			required: "type",
			fields:   fields{"min": bytesAmong, "max": bytesAmong, "default": bytesAmong, "defaultRequest": bytesAmong},
			whole:    whole(limitsAreInOrder),
		},
		"core.ResourceQuotaSpec": {fields: fields{"hard": both(entriesOf(labelKey, form{}), both(eachEntry(notNegativeQuantity), bytesAmong))}},
	}
}

// limitsAreInOrder has each amount of a LimitRange's item be at most those of the later fields.
func limitsAreInOrder(n *node) {
	order := []string{"min", "defaultRequest", "default", "max"}
	for i, field := range order {
		for entry := range n.get(field).entries {
			amount, _ := QuantityOf(entry.value)
			for _, later := range order[i+1:] {
				bound, given := QuantityOf(tree.Get(n.value, later, entry.key))
				if given && amount.Cmp(bound) > 0 {
					entry.invalid("must be at most %v, which %v gives", n.get(later).get(entry.key).shown(), report.Words(later))
					break
				}
			}
		}
	}
}

func eachEntry(t test) test {
	return func(n *node, _ any) {
		for entry := range n.entries {
			t(entry, nil)
		}
	}
}

func keysAreInOneMap(n *node) {
	for entry := range n.get("binaryData").entries {
		if n.has("data", entry.key) {
			entry.misplaced(report.Invalid, "this key is in data too, and may be in only one")
		}
	}
}

func fitsInAMebibyte(plain, encoded string) rule {
	return func(n *node) {
		size := 0
		for _, v := range tree.At[tree.Map](n.value, plain) {
			size += len(tree.At[string](v))
		}
		for _, v := range tree.At[tree.Map](n.value, encoded) {
			size += base64.StdEncoding.DecodedLen(len(tree.At[string](v)))
		}
		if size > 1<<20 {
			n.get("data").invalid("the values may have %d bytes in all, and these have %d", 1<<20, size)
		}
	}
}

// secretValue returns an entry of a Secret, and whether it has one.
func secretValue(n *node, key string) (string, bool) {
	if v, has := tree.At[tree.Map](n.value, "stringData")[key]; has {
		return tree.At[string](v), true
	}
	v, has := tree.At[tree.Map](n.value, "data")[key]
	decoded, err := base64.StdEncoding.DecodeString(tree.At[string](v))
	if err != nil {
		return tree.At[string](v), has
	}
	return string(decoded), has
}

func secretFitsItsType(n *node) {
	need := func(key string) string {
		value, has := secretValue(n, key)
		if !has {
			n.get("data").get(key).invalid("a Secret of type %v needs this key", report.Words(n.text("type")))
		}
		return value
	}
	needJSON := func(key string) {
		value := need(key)
		_, has := secretValue(n, key)
		if has && !tree.HoldsVariable(value) && !strings.HasPrefix(value, "ENC[") && json.Unmarshal([]byte(value), &tree.Map{}) != nil {
			n.get("data").get(key).invalid("must hold a JSON object")
		}
	}
	switch n.text("type") {
	case "kubernetes.io/tls":
		need("tls.crt")
		need("tls.key")
	case "kubernetes.io/ssh-auth":
		need("ssh-privatekey")
	case "kubernetes.io/dockerconfigjson":
		needJSON(".dockerconfigjson")
	case "kubernetes.io/dockercfg":
		needJSON(".dockercfg")
	case "kubernetes.io/basic-auth":
		if _, has := secretValue(n, "password"); !has {
			need("username")
		}
	case "kubernetes.io/service-account-token":
		account := n.get("metadata").get("annotations").get("kubernetes.io/service-account.name")
		if !account.has() {
			account.invalid("a Secret of this type needs this annotation")
		}
	}
}
