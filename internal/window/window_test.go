package window_test

import (
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/celfed/celfed/api/v1alpha1"
	"github.com/celfed/celfed/internal/window"
)

const officeHours = `{type: Allow, schedule: "0 9 * * 1-5", duration: 8h, timeZone: Europe/Berlin}`

func TestOpens(t *testing.T) {
	for _, test := range []struct {
		name     string
		rollouts []string // the windows of each
		now      string
		want     string
	}{
		{"no windows", nil, "2030-01-04T03:00:00Z", "2030-01-04T03:00:00Z"},
		{"at the first moment", []string{officeHours}, "2030-01-04T08:00:00Z", "2030-01-04T08:00:00Z"},
		{"the end is outside", []string{officeHours}, "2030-01-04T16:00:00Z", "2030-01-07T08:00:00Z"},
		{"over a change to summer time", []string{officeHours}, "2030-03-30T12:00:00Z", "2030-04-01T07:00:00Z"},
		{"a last day counts whole", []string{`{type: Deny, start: "2030-12-20", end: "2030-12-31", timeZone: Asia/Tokyo}`}, "2030-12-19T15:00:00Z", "2030-12-31T15:00:00Z"},
		{"deny beats allow", []string{officeHours + `, {type: Deny, end: "2030-01-07T10:30"}`}, "2030-01-04T09:00:00Z", "2030-01-07T10:30:00Z"},
		{"one allow is enough", []string{officeHours + `, {type: Allow, schedule: "@daily", duration: 1h}`}, "2030-01-04T17:00:00Z", "2030-01-05T00:00:00Z"},
		{"each rollout must allow", []string{officeHours, `{type: Allow, schedule: "0 0 * * 3", duration: 24h}`}, "2030-01-04T09:00:00Z", "2030-01-09T08:00:00Z"},
		{"denials that overlap", []string{`{type: Deny, schedule: "0 1,2 * * *", duration: 90m}`}, "2030-01-04T01:10:00Z", "2030-01-04T03:30:00Z"},
		{"for another cluster", []string{`{type: Deny, start: "2020-01-01", clusters: [b]}`}, "2030-01-04T03:00:00Z", "2030-01-04T03:00:00Z"},
		{"a denial without end", []string{`{type: Deny, start: "2020-01-01", clusters: [a]}`}, "2030-01-04T03:00:00Z", "never"},
		{"one that always recurs", []string{`{type: Deny, schedule: "* * * * *", duration: 2m}`}, "2030-01-04T03:00:00Z", "never"},
		{"an allowance that is over", []string{`{type: Allow, end: "2020-01-01"}`}, "2030-01-04T03:00:00Z", "never"},
		{"a broken window denies", []string{`{type: Allow, schedule: often}`}, "2030-01-04T03:00:00Z", "never"},
	} {
		rollouts := make([]v1alpha1.Rollout, len(test.rollouts))
		for i, text := range test.rollouts {
			if err := yaml.UnmarshalStrict([]byte("windows: ["+text+"]"), &rollouts[i]); err != nil {
				t.Fatal(err)
			}
		}
		now, _ := time.Parse(time.RFC3339, test.now)
		got := "never"
		if at, found := window.For("a", rollouts).Opens(now); found {
			got = at.UTC().Format(time.RFC3339)
		}
		if got != test.want {
			t.Errorf("%s: opens %s, want %s", test.name, got, test.want)
		}
	}
}

func TestABadWindowNamesItsFields(t *testing.T) {
	for text, want := range map[string]string{
		`{type: Allow}`:                          "schedule duration",
		`{type: Sometimes, start: "2030-01-01"}`: "type",
		`{type: Deny, schedule: "0 25 * * *", duration: 1h, timeZone: Mars/Olympus}`: "timeZone schedule",
		`{type: Deny, schedule: "0 0 30 2 *", duration: 1h, timeZone: Local}`:        "timeZone schedule",
		`{type: Deny, schedule: "TZ=UTC", duration: 1s}`:                             "schedule duration",
		`{type: Deny, schedule: "@every 1h", duration: 1h}`:                          "schedule",
		`{type: Deny, schedule: "@daily", start: "2030-01-01"}`:                      "schedule",
		`{type: Deny, start: "20.12.2030", end: "2030-02-30"}`:                       "start end",
		`{type: Deny, start: "2030-01-02", end: "2030-01-01"}`:                       "end",
	} {
		var spec v1alpha1.Period
		if err := yaml.UnmarshalStrict([]byte(text), &spec); err != nil {
			t.Fatal(err)
		}
		var fields []string
		_, problems := window.Parse(spec)
		for _, problem := range problems {
			fields = append(fields, problem.Field)
		}
		if got := strings.Join(fields, " "); got != want {
			t.Errorf("%s: refused for %q, want %q: %v", text, got, want, problems)
		}
	}
}
