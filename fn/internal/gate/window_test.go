package gate

import (
	"fmt"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/release-fn/release-fn/fn/internal/tree/treetest"
	"github.com/release-fn/release-fn/schema"
)

func TestWindows(t *testing.T) {
	newYork := func(start, end string) schema.Window {
		return schema.Window{Start: start, End: end, TimeZone: "America/New_York"}
	}
	daytime, fridayNight := schema.Window{Start: "05:00UTC", End: "21:00UTC"}, schema.Window{Start: "22:00", End: "02:00", Days: []string{"Fri"}}
	quarterEnd := schema.Window{TimeZone: "Europe/Berlin", Except: []schema.Window{
		{Months: []schema.Text{"Mar", "june", "9", "12"}, DaysOfMonth: []schema.Text{"-3", "-2", "-1"}},
	}}
	lastNight := schema.Window{Start: "22:00", End: "02:00", DaysOfMonth: []schema.Text{"-1"}}
	// 5 March 2027 is a Friday. New York's clocks go forward on 14 March at 07:00Z, and back on 7 November at 06:00Z.
	for _, c := range []struct {
		name           string
		window         schema.Window
		now, notBefore string // no notBefore for a time inside
	}{
		{"just before the start", daytime, "03-05T04:59:59", "03-05T05:00:00"},
		{"at the start", daytime, "03-05T05:00:00", ""},
		{"just before the end", daytime, "03-05T20:59:59", ""},
		{"at the end", daytime, "03-05T21:00:00", "03-06T05:00:00"},
		{"before midnight", fridayNight, "03-05T23:00:00", ""},
		{"after midnight, on the day after", fridayNight, "03-06T01:59:00", ""},
		{"after midnight, on the day itself", fridayNight, "03-05T01:00:00", "03-05T22:00:00"},
		{"a week to wait", fridayNight, "03-06T02:00:00", "03-12T22:00:00"},
		{"a whole day", schema.Window{Start: "00:00", End: "24:00", Days: []string{"sat-Sunday"}}, "03-07T23:59:59", ""},
		{"an offset", schema.Window{Start: "01:00+02:00", End: "03:00"}, "03-05T12:00:00", "03-05T23:00:00"},
		{"the day that clocks go forward", newYork("09:00", "17:00"), "03-13T22:00:00", "03-14T13:00:00"},
		{"a start that the clocks skip", newYork("02:30", "04:00"), "03-14T06:00:00", "03-14T07:00:00"},
		{"a window that they skip whole", newYork("02:00", "02:30"), "03-14T06:00:00", "03-15T06:00:00"},
		{"the day that clocks go back", newYork("09:00", "17:00"), "11-06T21:00:00", "11-07T14:00:00"},
		{"the first of a repeated hour", newYork("01:00", "01:30"), "11-07T05:15:00", ""},
		{"between the two", newYork("01:00", "01:30"), "11-07T05:45:00", "11-07T06:00:00"},
		{"before a quarter's end", quarterEnd, "03-28T21:59:59", ""},
		{"an exception has the outer zone", quarterEnd, "03-28T22:00:00", "03-31T22:00:00"},
		{"the end of a shorter month", quarterEnd, "06-27T22:00:00", "06-30T22:00:00"},
		{"the end of another month", quarterEnd, "04-30T12:00:00", ""},
		{"a month's last night", lastNight, "03-01T01:00:00", ""},
		{"and its first", lastNight, "02-01T22:00:00", "02-28T22:00:00"},
		{"months over the year's end", schema.Window{Months: []schema.Text{"Nov-Feb"}}, "03-01T00:00:00", "11-01T00:00:00"},
		{"the first Monday", schema.Window{Days: []string{"Mon"}, DaysOfMonth: []schema.Text{"1-7"}}, "03-02T00:00:00", "04-05T00:00:00"},
		{"the second", newYork("01:00", "01:30"), "11-07T06:15:00", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			w, fault := parseWindow(c.window, "UTC")
			require.Nil(t, fault)
			now, err := schema.ParseTime("2027-" + c.now + "Z")
			require.NoError(t, err)
			require.Equal(t, c.notBefore == "", w.contains(now))
			if c.notBefore != "" {
				assert.Equal(t, "2027-"+c.notBefore+"Z", Stamp(w.next(now)))
			}
		})
	}
}

// checkNext compares next with a search through every quarter of an hour.
func checkNext(t *testing.T, w window, now time.Time) {
	if w.contains(now) {
		return
	}
	next := w.next(now)
	if next.IsZero() {
		for at := now; at.Before(now.AddDate(0, 0, 70)); at = at.Add(15 * time.Minute) {
			require.False(t, w.contains(at), "%s opens at %s", w.name, at)
		}
		return
	}
	require.True(t, next.After(now) && w.contains(next) && !w.contains(next.Add(-time.Second)), "%s at %s gives %s", w.name, now, next)
	for at := now; at.Before(next); at = at.Add(15 * time.Minute) {
		if w.contains(at) {
			t.Fatalf("%s at %s opens at %s, not %s", w.name, now, at, next)
		}
	}
}

func TestNotBeforeIsTheFirstTimeInside(t *testing.T) {
	for seed := range uint64(2000) {
		r := treetest.New(seed)
		clock := func() string { return fmt.Sprintf("%02d:%02d", treetest.Pick(r, 0, 1, 2, 3, 12, 23), 30*r.IntN(2)) }
		var generate func(depth int) schema.Window
		generate = func(depth int) schema.Window {
			w := schema.Window{
				Days:        treetest.Pick(r, nil, nil, []string{"Sun"}, []string{"Fri-Mon"}),
				Months:      treetest.Pick(r, nil, nil, nil, []schema.Text{"Mar-Apr", "9-11"}),
				DaysOfMonth: treetest.Pick(r, nil, nil, []schema.Text{"1-14"}, []schema.Text{"-7--1", "5"}),
				TimeZone:    treetest.Pick(r, "", "America/New_York", "Europe/London", "Australia/Lord_Howe", "America/Santiago"),
			}
			if r.IntN(4) > 0 {
				w.Start, w.End = clock(), clock()
			}
			for range r.IntN(depth + 1) {
				w.Except = append(w.Except, generate(depth-1))
			}
			return w
		}
		w, fault := parseWindow(generate(2), "Europe/Berlin")
		if fault == nil {
			_, change := time.Date(2027, time.Month(1+6*r.IntN(2)), 1, 0, 0, 0, 0, w.zone).ZoneBounds()
			checkNext(t, w, change.Add(time.Duration(r.IntN(200)-150)*15*time.Minute))
		}
	}
}

func TestAWindowThatOpensRarelyOrNever(t *testing.T) {
	now := time.Date(2072, 3, 1, 0, 0, 0, 0, time.UTC)
	leapMonday := schema.Window{Days: []string{"Mon"}, Months: []schema.Text{"Feb"}, DaysOfMonth: []schema.Text{"29"}}
	w, fault := parseWindow(leapMonday, "UTC")
	require.Nil(t, fault)
	assert.Equal(t, "2112-02-29T00:00:00Z", Stamp(w.next(now)))

	w, fault = parseWindow(schema.Window{Days: []string{"Mon"}, Except: []schema.Window{{Days: []string{"Sun-Tue"}}}}, "Europe/London")
	require.Nil(t, fault)
	assert.Zero(t, w.next(now))
}

func FuzzWindow(f *testing.F) {
	f.Add("05:00UTC", "21:00UTC", "", "Mon-Fri", uint32(1804000000))
	f.Add("2:30", "24:00", "America/New_York", "sun", uint32(1805000000))
	f.Add("23:00:30 +05:45", "01:00", "", "Sat,Wed", uint32(4000000000))
	f.Fuzz(func(t *testing.T, start, end, zone, days string, now uint32) {
		if w, fault := parseWindow(schema.Window{Start: start, End: end, TimeZone: zone, Days: strings.Split(days, ";")}, "UTC"); fault == nil {
			checkNext(t, w, time.Unix(int64(now), 0))
		}
	})
}
