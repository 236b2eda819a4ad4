package crd

import (
	"encoding/base64"
	"net"
	"net/mail"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	netutils "k8s.io/utils/net"
)

// checkFormat reports whether text has a format, and says what the format takes.
// Like the server, it passes any text for a format that it does not know.
func checkFormat(format, text string) (valid bool, description string) {
	matches := func(pattern string) bool { return regexpFor(pattern).MatchString(text) }
	format = strings.ReplaceAll(format, "-", "")
	switch format {
	case "datetime":
		return succeeds(time.Parse(time.RFC3339, strings.ToUpper(text))), "a date and time such as 2030-01-31T12:00:00Z"
	case "date":
		return succeeds(time.Parse(time.DateOnly, text)), "a date such as 2030-01-31"
	case "duration":
		_, valid = parseDuration(text)
		return valid, "a duration such as 90s or 1h30m"
	case "byte":
		return succeeds(base64.StdEncoding.DecodeString(text)), "base64"
	case "uri":
		return succeeds(url.ParseRequestURI(text)), "a URI such as https://example.com/path"
	case "email":
		return succeeds(mail.ParseAddress(text)), "an email address"
	case "hostname":
		return isHostname(text), "a host name such as www.example.com"
	case "ipv4":
		return netutils.ParseIPSloppy(text) != nil && strings.Contains(text, "."), "an IPv4 address such as 192.0.2.1"
	case "ipv6":
		return net.ParseIP(text) != nil && strings.Contains(text, ":"), "an IPv6 address such as 2001:db8::1"
	case "cidr":
		_, _, err := netutils.ParseCIDRSloppy(text)
		return err == nil, "an address range such as 192.0.2.0/24"
	case "mac":
		return succeeds(net.ParseMAC(text)), "a MAC address such as 00:00:5e:00:53:01"
	case "uuid":
		return matches(`(?i)^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$`), "a UUID"
	case "uuid3", "uuid4", "uuid5":
		version := strings.TrimPrefix(format, "uuid")
		return matches(`(?i)^[\da-f]{8}-?[\da-f]{4}-?` + version + `[\da-f]{3}-?[\da-f]{4}-?[\da-f]{12}$`), "a UUID of version " + version
	case "bsonobjectid":
		return matches(`(?i)^[\da-f]{24}$`), "24 hexadecimal digits"
	case "hexcolor":
		return matches(`(?i)^#?([\da-f]{3}){1,2}$`), "a colour such as #00ff00"
	case "k8sshortname":
		return len(validation.IsDNS1123Label(text)) == 0, "a name of up to 63 lower-case letters, digits and inner hyphens"
	case "k8slongname":
		return len(validation.IsDNS1123Subdomain(text)) == 0, "a name of up to 253 lower-case letters, digits, and inner hyphens and dots"
	}
	return true, ""
}

func succeeds[T any](_ T, err error) bool { return err == nil }

func isHostname(text string) bool {
	const longestName, longestLabel = 255, 63
	label := regexpFor(`^[\pL\pS\d]([\pL\pS\d-]*[\pL\pS\d])?$`)
	return len(text) <= longestName && !slices.ContainsFunc(strings.Split(text, "."), func(part string) bool {
		return len(part) > longestLabel || !label.MatchString(part)
	})
}

// parseDuration takes Go's durations and, as the server does, any text that has
// a number with a unit in it, such as "2 days".
func parseDuration(text string) (total time.Duration, valid bool) {
	total, err := time.ParseDuration(text)
	if err == nil {
		return total, true
	}
	const day = 24 * time.Hour
	units := []struct {
		size  time.Duration
		names string
	}{
		{time.Nanosecond, "ns|nano.*"}, {time.Microsecond, "us|µs|micro.*"}, {time.Millisecond, "ms|milli.*"},
		{time.Second, "s|sec.*"}, {time.Minute, "m|min.*"}, {time.Hour, "h|hr|hour.*"}, {day, "d|day.*"}, {7 * day, "w|wk|week.*"},
	}
	for _, match := range regexpFor(`(\d+)\s*([A-Za-zµ]+)`).FindAllStringSubmatch(text, -1) {
		amount, err := strconv.Atoi(match[1])
		if err != nil {
			return 0, false
		}
		for _, unit := range units {
			if regexpFor("(?i)^(" + unit.names + ")$").MatchString(match[2]) {
				total, valid = total+time.Duration(amount)*unit.size, true
			}
		}
	}
	return total, valid
}
