package check

import (
	"math"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

// form is a kind of text, and the words that describe it.
type form struct {
	valid       func(string) bool
	description report.Words
}

// by adapts a validator of apimachinery.
func by(validate func(string) []string) func(string) bool {
	return func(text string) bool { return len(validate(text)) == 0 }
}

// The forms that several rules share.
var (
	dnsLabel     = form{isDNSLabel, "at most 63 lower-case letters, digits and -, starting and ending with a letter or digit"}
	serviceName  = form{isServiceName, "at most 63 lower-case letters, digits and -, starting with a letter and ending with a letter or digit"}
	dnsName      = form{isDNSName, "a DNS name: lower-case letters, digits, - and ., each part starting and ending with a letter or digit, and at most 253 in all"}
	labelKey     = form{isLabelKey, "an optional DNS name and /, then at most 63 letters, digits, -, _ and ., starting and ending with a letter or digit"}
	labelValue   = form{isLabelValue, "a label value: at most 63 letters, digits, -, _ and ., starting and ending with a letter or digit"}
	portName     = form{isPortName, "a port's name: at most 15 lower-case letters, digits and single -, with at least one letter"}
	configKey    = form{isConfigKey, "a key of at most 253 letters, digits, -, _ and ."}
	pathSegment  = form{isPathSegment, "a name with no / or %, and not . or .."}
	relativePath = form{isRelativePath, "a relative path with no .. in it"}
	ipAddress    = form{isIP, "an IP address such as 10.1.2.3"}
	cidr         = form{isCIDR, "a range of addresses such as 10.1.2.0/24"}
)

func isDNSLabel(text string) bool    { return by(content.IsDNS1123Label)(text) }
func isServiceName(text string) bool { return by(validation.IsDNS1035Label)(text) }
func isDNSName(text string) bool     { return by(content.IsDNS1123Subdomain)(text) }
func isLabelKey(text string) bool    { return by(content.IsLabelKey)(text) }
func isLabelValue(text string) bool  { return by(content.IsLabelValue)(text) }
func isPortName(text string) bool    { return by(validation.IsValidPortName)(text) }
func isConfigKey(text string) bool   { return by(validation.IsConfigMapKey)(text) }
func isPathSegment(text string) bool { return by(content.IsPathSegmentName)(text) }

func isRelativePath(text string) bool { return !strings.HasPrefix(text, "/") && !climbs(text) }
func climbs(path string) bool         { return slices.Contains(strings.Split(path, "/"), "..") }

func isIP(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil
}

func isCIDR(text string) bool {
	_, err := netip.ParsePrefix(strings.TrimSpace(text))
	return err == nil
}

func (f form) takes(text string) bool { return tree.HoldsVariable(text) || f.valid(text) }

// test takes an empty field for one that is not set.
func (f form) test(n *node, _ any) {
	if n.text() != "" || n.index > 0 {
		f.strict(n, nil)
	}
}

// strict also judges the empty string.
func (f form) strict(n *node, _ any) {
	text, isText := n.value.(string)
	if (isText || n.value == nil) && !f.takes(text) {
		n.invalid("must be %v, not %v", f.description, n.shown())
	}
}

// entriesOf tests the keys and values of a map. Either form may be the zero one.
func entriesOf(keys, values form) test {
	return func(n *node, known any) {
		old := tree.At[tree.Map](known)
		for _, key := range changedKeys(nil, old, tree.At[tree.Map](n.value)) {
			_, existed := old[key]
			if !existed && keys.valid != nil && !strings.HasPrefix(key, "$") && !keys.takes(key) {
				n.get(key).misplaced(report.Invalid, "the key is not valid: it must be %v", keys.description)
			} else if values.valid != nil {
				values.test(n.get(key), nil)
			}
		}
	}
}

func labels(n *node, known any) { entriesOf(labelKey, labelValue)(n, known) }

func both(first, second test) test {
	return func(n *node, known any) {
		first(n, known)
		second(n, known)
	}
}

func between(least, most int64) test {
	return func(n *node, _ any) {
		number, ok := n.integer()
		switch {
		case !ok || number >= least && number <= most:
		case most == math.MaxInt64:
			n.invalid("must be at least %d, not %v", least, n.shown())
		default:
			n.invalid("must be from %d to %d, not %v", least, most, n.shown())
		}
	}
}

func atLeast(least int64) test { return between(least, math.MaxInt64) }

func notNegative(n *node, _ any) { atLeast(0)(n, nil) }
func positive(n *node, _ any)    { atLeast(1)(n, nil) }
func portNumber(n *node, _ any)  { between(1, math.MaxUint16)(n, nil) }
func userID(n *node, _ any)      { between(0, math.MaxInt32)(n, nil) }

// unlessZero is for a field whose 0 stands for its default.
func unlessZero(t test) test {
	return func(n *node, known any) {
		if !tree.Same(n.value, int64(0)) {
			t(n, known)
		}
	}
}

func portOrName(n *node, _ any) {
	if _, err := strconv.Atoi(n.text()); err == nil {
		n.invalid("must be a number or a port's name, and %v is a string; take its quotes off, or use int", n.shown())
		return
	}
	portNumber(n, nil)
	portName.test(n, nil)
}

// countOrPercent tests a number that is not negative, or a percentage up to a limit.
func countOrPercent(most int) test {
	return func(n *node, _ any) {
		notNegative(n, nil)
		text, isText := n.value.(string)
		percent, _ := strconv.Atoi(strings.TrimSuffix(text, "%"))
		switch {
		case !isText, tree.HoldsVariable(text):
		case len(validation.IsValidPercent(text)) > 0:
			n.invalid("must be a number or a percentage such as 25%%, not %v", n.shown())
		case percent > most:
			n.invalid("must be at most %d%%, not %v", most, n.shown())
		}
	}
}

// oneOf tests an enum that k8s.io/api does not mark. Its values are parted by spaces.
func oneOf(values string) test {
	return func(n *node, _ any) { checkEnum(n, strings.Fields(values), false) }
}

// oneOfExactly is for a field whose empty string does not stand for its default.
func oneOfExactly(values string) test {
	return func(n *node, _ any) { checkEnum(n, strings.Fields(values), true) }
}

func checkEnum(n *node, values []string, notEmpty bool) {
	text := n.text()
	if slices.Contains(values, text) || text == "" && !notEmpty && n.index == 0 || tree.HoldsVariable(text) {
		return
	}
	named := slices.DeleteFunc(slices.Clone(values), isEmpty)
	n.add(report.UnknownField, "must be one of %v, not %v%v", report.Words(report.List(named)), n.shown(), report.Data(schema.Suggest(text, named)))
}

// QuantityOf reads a quantity, unless its exponent is so large that comparing it would not end.
func QuantityOf(v any) (resource.Quantity, bool) {
	text := strings.TrimSpace(tree.Text(v))
	_, exponent, has := strings.Cut(strings.ToLower(text), "e")
	if v == nil || !tree.IsScalar(v) || has && len(exponent) > 5 || len(text) > 400 {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(text)
	return q, err == nil
}

// suggestQuantity offers 512Mi for 512mb, 512MB or 512 MiB.
func suggestQuantity(text string) report.Data {
	number := strings.TrimRight(text, "kKmMgGtTiIbB ")
	unit := strings.ToUpper(strings.TrimSpace(text[len(number):]))
	_, ok := QuantityOf(number)
	if !ok || unit == "" || !strings.ContainsAny(unit[:1], "KMGT") {
		return ""
	}
	return report.Data(`; did you mean "` + number + unit[:1] + `i"?`)
}

func positiveQuantity(n *node, _ any) {
	q, ok := QuantityOf(n.value)
	if ok && q.Sign() <= 0 {
		n.invalid("must be more than 0, not %v", n.shown())
	}
}

func notNegativeQuantity(n *node, _ any) {
	q, ok := QuantityOf(n.value)
	if ok && q.Sign() < 0 {
		n.invalid("must be at least 0, not %v", n.shown())
	}
}
