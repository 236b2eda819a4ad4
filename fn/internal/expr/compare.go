package expr

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/fn/internal/tree"
	"github.com/release-fn/release-fn/schema"
)

func number(v any) (float64, bool) {
	value := reflect.ValueOf(v)
	switch {
	case value.CanInt():
		return float64(value.Int()), true
	case value.CanUint():
		return float64(value.Uint()), true
	case value.CanFloat():
		return value.Float(), true
	}
	return 0, false
}

// compare orders two scalars of one type. An absent key is that type's zero.
func (r *run) compare(a, b any) (int, error) {
	x, aIsNumber := number(a)
	y, bIsNumber := number(b)
	switch {
	case aIsNumber && bIsNumber && x == y:
		return strings.Compare(tree.Text(a), tree.Text(b)), nil // large integers differ past a float's digits
	case (aIsNumber || isAbsent(a)) && (bIsNumber || isAbsent(b)):
		return cmp.Compare(x, y), nil
	case isAbsent(a) || isAbsent(b):
		return strings.Compare(strconv.FormatBool(!isEmpty(a)), strconv.FormatBool(!isEmpty(b))), nil
	case schema.Describe(a) == schema.Describe(b) && aIsNumber == bIsNumber:
		first, second := tree.Text(a), tree.Text(b)
		return strings.Compare(first, second), r.spend(max(len(first), len(second)))
	}
	return 0, report.Faultf("%v and %v have different types and cannot be compared; a cluster value is a string, and int makes a number of it",
		report.Value{V: a}, report.Value{V: b})
}

func (r *run) equalsAny(a, first any, others ...any) (bool, error) {
	for _, b := range append([]any{first}, others...) {
		order, err := r.compare(a, b)
		if order == 0 || err != nil {
			return err == nil, err
		}
	}
	return false, nil
}

func (r *run) differs(a, b any) (bool, error) {
	equal, err := r.equalsAny(a, b)
	return !equal, err
}

// ordering returns lt or one of its like, which is true for those outcomes of compare.
func (r *run) ordering(outcomes ...int) func(a, b any) (bool, error) {
	return func(a, b any) (bool, error) {
		if fault := checkOrderable(a, b, "gt (int .cluster.nodes) 9"); fault != nil {
			return false, fault
		}
		order, err := r.compare(a, b)
		return slices.Contains(outcomes, order), err
	}
}

var numerals = lazyregexp.New(`^v?[0-9]+(\.[0-9]+)*$`)

var quantityText = lazyregexp.New(`^[0-9]+(\.[0-9]+)?(m|k|[KMGTPE]i?)?$`)

// areQuantities is true of two amounts of which at least one has a unit.
func areQuantities(a, b string) bool {
	return quantityText().MatchString(a) && quantityText().MatchString(b) && strings.ContainsAny(a+b, "mkKMGTPE")
}

// checkOrderable refuses two quantities or two strings of digits, which are ordered as text. Versions
// such as 1.28 and 1.30 pass as long as that gives the order of their numbers.
func checkOrderable(a, b any, example report.Words) *report.Fault {
	first, _ := a.(string)
	second, _ := b.(string)
	if areQuantities(first, second) {
		return report.Faultf(`%v and %v are strings, and as text "1Gi" comes before "512Mi"; in CEL, compare quantity(a) with quantity(b), by isLessThan`,
			report.Value{V: a}, report.Value{V: b})
	}
	if !numerals().MatchString(first) || !numerals().MatchString(second) {
		return nil
	}
	if strings.ContainsAny(first+second, "v.") {
		byNumber := slices.CompareFunc(strings.Split(first, "."), strings.Split(second, "."), func(x, y string) int {
			return cmp.Or(len(x)-len(y), strings.Compare(x, y))
		})
		if cmp.Compare(byNumber, 0) == strings.Compare(first, second) {
			return nil
		}
	}
	return report.Faultf(`%v and %v are strings, and as text "9" comes after "10"; compare numbers, as in %v`,
		report.Value{V: a}, report.Value{V: b}, example)
}
