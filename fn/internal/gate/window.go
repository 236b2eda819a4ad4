package gate

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/schema"
)

const day = 24 * time.Hour

// window is a span of the clock on the wall in some zone. When clocks go back,
// a time that the wall shows twice is inside both times.
type window struct {
	start, end time.Duration // since midnight
	zone       *time.Location
	days       [7]bool
	name       string
}

var clockTime = regexp.MustCompile(`^(\d\d?):([0-5]\d)(?::([0-5]\d))? ?(|(?i:UTC|GMT|Z)|[+-](?:0\d|1[0-4]):[0-5]\d|[A-Za-z]+)$`)

// parseClock returns a time of day, and the zone after it: "", UTC or an offset.
func parseClock(text string) (time.Duration, string, *report.Fault) {
	parts := clockTime.FindStringSubmatch(text)
	var sinceMidnight time.Duration
	for i, unit := range []time.Duration{time.Hour, time.Minute, time.Second} {
		if parts != nil {
			n, _ := strconv.Atoi(parts[i+1]) // 0 without seconds
			sinceMidnight += time.Duration(n) * unit
		}
	}
	if parts == nil || sinceMidnight > day || slices.Contains([]string{"AM", "PM"}, strings.ToUpper(parts[4])) {
		return 0, "", report.Faultf("%q is not a time on the 24-hour clock, such as 05:00, 21:30UTC or 05:00+02:00", text)
	}
	switch zone := strings.ToUpper(parts[4]); {
	case zone == "UTC" || zone == "GMT" || zone == "Z":
		return sinceMidnight, "UTC", nil
	case zone == "" || zone[0] == '+' || zone[0] == '-':
		return sinceMidnight, zone, nil
	}
	return 0, "", report.Faultf("%v names no one zone, and does not follow daylight saving; write %v:%v and add a timeZone such as America/New_York",
		parts[4], parts[1], parts[2])
}

// parseWindow gives its fault the path of the field.
func parseWindow(given schema.Window) (w window, fault *report.Fault) {
	var startZone, endZone string
	if w.start, startZone, fault = parseClock(given.Start); fault != nil {
		return w, fault.Under("start")
	}
	if w.end, endZone, fault = parseClock(given.End); fault != nil {
		return w, fault.Under("end")
	}
	zone := cmp.Or(given.TimeZone, startZone, endZone, "UTC")
	switch {
	case cmp.Or(startZone, zone) != zone || cmp.Or(endZone, zone) != zone:
		return w, report.Faultf("start, end and timeZone name different zones; give one, as timeZone")
	case w.start == day:
		return w, report.Faultf("a day starts at 00:00").Under("start")
	case w.start == w.end:
		return w, report.Faultf("start and end are the same; a whole day is 00:00 to 24:00")
	}
	if w.zone = loadZone(zone); w.zone == nil {
		return w, report.Faultf("%q is not the IANA zone of a place, such as Europe/Berlin or America/New_York", zone).Under("timeZone")
	}
	if w.days, fault = parseDays(given.Days); fault != nil {
		return w, fault.Under("days")
	}
	clock := func(text string) string { return text[:clockTime.FindStringSubmatchIndex(text)[8]] }
	if w.name = strings.TrimSpace(clock(given.Start)) + "-" + strings.TrimSpace(clock(given.End)) + " " + zone; given.Days != nil {
		w.name += " on " + strings.Join(given.Days, "/")
	}
	return w, nil
}

func loadZone(name string) *time.Location {
	if t, err := time.Parse("-07:00", name); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset)
	}
	// Local differs from machine to machine, and EST and MST keep no daylight saving.
	if name == "Local" || name == "EST" || name == "MST" {
		return nil
	}
	zone, _ := time.LoadLocation(name)
	return zone
}

func parseDays(given []string) (days [7]bool, fault *report.Fault) {
	if given == nil {
		given = []string{"Sun-Sat"}
	}
	weekday := func(text string) int {
		text = strings.ToLower(strings.TrimSpace(text))
		for d := range 7 {
			if len(text) >= 3 && strings.HasPrefix(strings.ToLower(time.Weekday(d).String()), text) {
				return d
			}
		}
		return -1
	}
	for span := range strings.SplitSeq(strings.Join(given, ","), ",") {
		from, to, isRange := strings.Cut(span, "-")
		if !isRange {
			to = from
		}
		first, last := weekday(from), weekday(to)
		if first < 0 || last < 0 {
			return days, report.Faultf("%q is not a day such as Mon, or a range such as Mon-Fri", span)
		}
		for days[first] = true; first != last; days[first] = true {
			first = (first + 1) % 7
		}
	}
	return days, nil
}

func (w window) contains(t time.Time) bool {
	t = t.In(w.zone)
	hour, minute, second := t.Clock()
	wall := time.Duration(hour*3600+minute*60+second) * time.Second
	today, yesterday := w.days[t.Weekday()], w.days[(t.Weekday()+6)%7]
	if w.start < w.end {
		return today && wall >= w.start && wall < w.end
	}
	return today && wall >= w.start || yesterday && wall < w.end
}

// next returns when the window opens after a time outside it. That is when the
// wall shows its start, or when the clocks change.
func (w window) next(t time.Time) time.Time {
	for {
		t = t.In(w.zone)
		_, seconds := t.Zone()
		offset := time.Duration(seconds) * time.Second
		start := t.Add(offset).Truncate(day).Add(w.start - offset)
		if !start.After(t) {
			start = start.Add(day)
		}
		if _, change := t.ZoneBounds(); change.After(t) && change.Before(start) {
			start = change
		}
		if t = start; w.contains(t) {
			return t
		}
	}
}
