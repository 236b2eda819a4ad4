package gate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/release-fn/release-fn/fn/internal/lazyregexp"
	"github.com/release-fn/release-fn/fn/internal/report"
	"github.com/release-fn/release-fn/schema"
)

const day = 24 * time.Hour

// searchYears is the longest gap between two of any date on one day of the week.
const searchYears = 40

// window is a span of the clock on the wall in some zone, less its exceptions.
// When clocks go back, a time that the wall shows twice is inside both times.
type window struct {
	start, end time.Duration // since midnight
	zone       *time.Location
	calendar   calendar
	except     []window
	name       string
}

var clockTime = lazyregexp.New(`^(\d\d?):([0-5]\d)(?::([0-5]\d))? ?(|(?i:UTC|GMT|Z)|[+-](?:0\d|1[0-4]):[0-5]\d|[A-Za-z]+)$`)

// parseClock returns a time of day, and the zone after it: "", UTC or an offset.
func parseClock(text string) (time.Duration, string, *report.Fault) {
	parts := clockTime().FindStringSubmatch(text)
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
	zone := strings.ToUpper(parts[4])
	switch {
	case zone == "UTC" || zone == "GMT" || zone == "Z":
		return sinceMidnight, "UTC", nil
	case zone == "" || zone[0] == '+' || zone[0] == '-':
		return sinceMidnight, zone, nil
	}
	return 0, "", report.Faultf("%v names no one zone, and does not follow daylight saving; write %v:%v and add a timeZone such as America/New_York",
		parts[4], parts[1], parts[2])
}

// parseWindow gives its fault the path of the field. outerZone is for a window that names none.
func parseWindow(given schema.Window, outerZone string) (w window, fault *report.Fault) {
	zone, fault := w.parseHours(given, outerZone)
	if fault != nil {
		return w, fault
	}
	w.zone, fault = loadZone(zone)
	if fault != nil {
		return w, fault.Under("timeZone")
	}
	w.calendar, fault = parseCalendar(given)
	if fault != nil {
		return w, fault
	}
	if given.Start == "" && w.calendar.name == "" && len(given.Except) == 0 {
		return w, report.Faultf("a window needs start and end, or one of days, months, daysOfMonth and except")
	}
	var names []string
	for i, exception := range given.Except {
		inner, fault := parseWindow(exception, zone)
		if fault == nil && inner.next(time.Unix(0, 0)).IsZero() {
			fault = report.Faultf("no time is inside this window, so it leaves nothing out")
		}
		if fault != nil {
			return w, fault.Under("except", strconv.Itoa(i))
		}
		w.except, names = append(w.except, inner), append(names, inner.name)
	}
	w.name += " " + zone + w.calendar.name
	if names != nil {
		w.name += " except (" + report.List(names) + ")"
	}
	return w, nil
}

// parseHours sets the start, the end and the first part of the name, and returns the zone's name.
func (w *window) parseHours(given schema.Window, outerZone string) (zone string, fault *report.Fault) {
	if (given.Start == "") != (given.End == "") {
		return "", report.Faultf("give both start and end, or neither for the whole day")
	}
	start, end := cmp.Or(given.Start, "00:00"), cmp.Or(given.End, "24:00")
	var startZone, endZone string
	w.start, startZone, fault = parseClock(start)
	if fault != nil {
		return "", fault.Under("start")
	}
	w.end, endZone, fault = parseClock(end)
	if fault != nil {
		return "", fault.Under("end")
	}
	zone = cmp.Or(given.TimeZone, startZone, endZone, outerZone)
	switch {
	case cmp.Or(startZone, zone) != zone || cmp.Or(endZone, zone) != zone:
		return "", report.Faultf("start, end and timeZone name different zones; give one, as timeZone")
	case w.start == day:
		return "", report.Faultf("a day starts at 00:00").Under("start")
	case w.start == w.end:
		return "", report.Faultf("start and end are the same; a whole day is 00:00 to 24:00")
	}
	clock := func(text string) string {
		return strings.TrimSpace(text[:clockTime().FindStringSubmatchIndex(text)[8]])
	}
	w.name = clock(start) + "-" + clock(end)
	return zone, nil
}

func loadZone(name string) (*time.Location, *report.Fault) {
	if t, err := time.Parse("-07:00", name); err == nil {
		_, offset := t.Zone()
		return time.FixedZone(name, offset), nil
	}
	zone, err := time.LoadLocation(name)
	// Local differs from machine to machine, and EST and MST keep no daylight saving.
	if err != nil || name == "Local" || name == "EST" || name == "MST" {
		return nil, report.Faultf("%q is not the IANA zone of a place, such as Europe/Berlin or America/New_York", name)
	}
	return zone, nil
}

// wall returns what the clock on the wall shows, as a time in UTC.
func (w window) wall(t time.Time) time.Time {
	_, offset := t.In(w.zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// spans is contains without the exceptions.
func (w window) spans(t time.Time) bool {
	wall := w.wall(t)
	clock := wall.Sub(wall.Truncate(day))
	if w.start < w.end {
		return clock >= w.start && clock < w.end && w.calendar.has(wall)
	}
	return clock >= w.start && w.calendar.has(wall) || clock < w.end && w.calendar.has(wall.Add(-day))
}

func (w window) contains(t time.Time) bool {
	return w.spans(t) && !slices.ContainsFunc(w.except, func(e window) bool { return e.contains(t) })
}

// next returns the first time from t on that is inside, or zero if there is none.
func (w window) next(t time.Time) time.Time {
	for last := t.AddDate(searchYears, 0, 1); t.Before(last); t = w.steadyUntil(t) {
		if w.contains(t) {
			return t
		}
	}
	return time.Time{}
}

// steadyUntil returns a later time, before which contains gives what it gives for t.
func (w window) steadyUntil(t time.Time) time.Time {
	until := w.nextEdge(t)
	if !w.spans(t) {
		return until
	}
	for _, e := range w.except {
		change := e.steadyUntil(t)
		if e.contains(t) {
			return change
		}
		if change.Before(until) {
			until = change
		}
	}
	return until
}

// nextEdge returns when the wall next shows the start or the end, or the clocks change.
func (w window) nextEdge(t time.Time) time.Time {
	wall := w.wall(t)
	clock := wall.Sub(wall.Truncate(day))
	until := func(edge time.Duration) time.Duration { return cmp.Or((edge-clock+day)%day, day) }
	edge := t.Add(min(until(w.start), until(w.end)))
	_, change := t.In(w.zone).ZoneBounds()
	if change.After(t) && change.Before(edge) {
		return change
	}
	return edge
}
