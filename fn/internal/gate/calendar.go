package gate

import (
	"strconv"
	"strings"
	"time"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/schema"
)

// calendar is the days on which a window starts: those that are in all three sets.
type calendar struct {
	weekdays, months, dates numbers
	name                    string
}

// numbers is a set. The nil set holds every number.
type numbers map[int]bool

func (s numbers) has(n int) bool { return s == nil || s[n] }

func (c calendar) has(t time.Time) bool {
	year, month, date := t.Date()
	length := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
	return c.weekdays.has(int(t.Weekday())) && c.months.has(int(month)-1) && (c.dates.has(date) || c.dates.has(date-length-1))
}

func parseCalendar(given schema.Window) (c calendar, fault *report.Fault) {
	c.weekdays, fault = parseRanges(given.Days, weekdayRange, "a day such as Mon, or a range such as Mon-Fri")
	if fault != nil {
		return c, fault.Under("days")
	}
	c.months, fault = parseRanges(given.Months, monthRange, "a month such as Mar or 3, or a range such as Oct-Dec")
	if fault != nil {
		return c, fault.Under("months")
	}
	const date = "a day from 1 to 31, one from the end from -31 to -1, or a rising range such as 1-7"
	c.dates, fault = parseRanges(given.DaysOfMonth, dateRange, date)
	if fault != nil {
		return c, fault.Under("daysOfMonth")
	}
	c.name = phrase(" on ", given.Days) + phrase(" on day ", given.DaysOfMonth) + phrase(" in ", given.Months)
	return c, nil
}

func phrase[T ~string](lead string, list []T) (text string) {
	for _, element := range list {
		text, lead = text+lead+string(element), "/"
	}
	return text
}

// parseRanges reads a list of X and X-Y. expand gives the numbers of one range, or none if it is wrong.
func parseRanges[T ~string](given []T, expand func(from, to string) []int, want report.Words) (numbers, *report.Fault) {
	if given == nil {
		return nil, nil
	}
	if len(given) == 0 {
		given = []T{""}
	}
	set := numbers{}
	for _, element := range given {
		for text := range strings.SplitSeq(string(element), ",") {
			members := expand(cutRange(strings.TrimSpace(text)))
			if members == nil {
				return nil, report.Faultf("%q is not %v", text, want)
			}
			for _, n := range members {
				set[n] = true
			}
		}
	}
	return set, nil
}

// cutRange returns the two ends of a range, or one value twice. A leading dash is a minus.
func cutRange(text string) (from, to string) {
	for i := 1; i < len(text); i++ {
		if text[i] == '-' {
			return strings.TrimSpace(text[:i]), strings.TrimSpace(text[i+1:])
		}
	}
	return text, text
}

func weekdayRange(from, to string) []int {
	return cycle(7, from, to, func(n int, text string) bool { return abbreviates(text, time.Weekday(n).String()) })
}

func monthRange(from, to string) []int {
	return cycle(12, from, to, func(n int, text string) bool {
		return abbreviates(text, time.Month(n+1).String()) || strings.TrimPrefix(text, "0") == strconv.Itoa(n+1)
	})
}

func abbreviates(text, name string) bool {
	return len(text) >= 3 && strings.HasPrefix(strings.ToLower(name), strings.ToLower(text))
}

// cycle returns a range of the numbers below size, which may go round past the last.
func cycle(size int, from, to string, isNamed func(n int, text string) bool) []int {
	var members []int
	for i := range 2 * size {
		n := i % size
		if members == nil && !isNamed(n, from) {
			continue
		}
		members = append(members, n)
		if isNamed(n, to) {
			return members
		}
	}
	return nil
}

func dateRange(from, to string) (members []int) {
	first, badFirst := strconv.Atoi(from)
	last, badLast := strconv.Atoi(to)
	if badFirst != nil || badLast != nil || first < -31 || last > 31 || first <= 0 && last >= 0 {
		return nil
	}
	for n := first; n <= last; n++ {
		members = append(members, n)
	}
	return members
}
