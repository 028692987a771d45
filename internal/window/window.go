// Package window tells when a rollout's windows let a change through. It has no clock.
package window

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // an image need have no zone files

	"github.com/robfig/cron/v3"

	"github.com/celfed/celfed/api/v1alpha1"
)

// Period is a parsed one. Its zero value denies for ever, which is what one that cannot be parsed does.
type Period struct {
	allows     bool
	schedule   cron.Schedule // nil if it does not recur
	duration   time.Duration
	start, end time.Time // zero for no bound
	zone       *time.Location
}

// Problem is a field of a period that is wrong.
type Problem struct{ Field, Message string }

// Parse returns a period, or all that is wrong with it.
func Parse(spec v1alpha1.Period) (Period, []Problem) {
	var problems []Problem
	problem := func(field, format string, args ...any) {
		problems = append(problems, Problem{field, fmt.Sprintf(format, args...)})
	}
	p := Period{allows: spec.Type == v1alpha1.PeriodAllow, zone: time.UTC}
	if !p.allows && spec.Type != v1alpha1.PeriodDeny {
		problem("type", "must be Allow or Deny")
	}
	if zone, err := time.LoadLocation(spec.TimeZone); err != nil || zone == time.Local {
		problem("timeZone", "%q is not a time zone; write one such as Europe/Berlin", spec.TimeZone)
	} else {
		p.zone = zone
	}
	var err error
	switch dated := spec.Start != "" || spec.End != ""; {
	case dated && (spec.Schedule != "" || spec.Duration != nil):
		problem("schedule", "a window has a schedule and a duration, or else dates")
	case dated:
		if p.start, err = parseTime(spec.Start, p.zone, 0); err != nil {
			problem("start", "%v", err)
		}
		if p.end, err = parseTime(spec.End, p.zone, 1); err != nil {
			problem("end", "%v", err)
		} else if !p.end.IsZero() && !p.end.After(p.start) {
			problem("end", "must be after start")
		}
	default:
		if p.schedule, err = parseSchedule(spec.Schedule); err != nil {
			problem("schedule", "%v", err)
		}
		if spec.Duration == nil || spec.Duration.Duration.Duration < time.Minute {
			problem("duration", "a schedule needs a duration of a minute or more")
		} else {
			p.duration = spec.Duration.Duration.Duration
		}
	}
	if problems != nil {
		return Period{}, problems
	}
	return p, nil
}

// Check returns all that is wrong with the windows of a Placement's rollout, which may be nil.
func Check(rollout *v1alpha1.Rollout) (all []Problem) {
	for i := 0; rollout != nil && i < len(rollout.Windows); i++ {
		_, problems := Parse(rollout.Windows[i].Period)
		for _, problem := range problems {
			all = append(all, Problem{fmt.Sprintf("spec.rollout.windows[%d].%s", i, problem.Field), problem.Message})
		}
	}
	return all
}

// parseTime takes a day for its beginning, or that of one so many days later.
func parseTime(text string, zone *time.Location, days int) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, zone); err == nil {
		return day.AddDate(0, 0, days), nil
	}
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339} {
		if t, err := time.ParseInLocation(layout, text, zone); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is neither a day, as 2030-12-20, nor a time, as 2030-12-20T18:00", text)
}

func parseSchedule(text string) (cron.Schedule, error) {
	if text == "" || strings.Contains(text, "TZ=") || strings.HasPrefix(text, "@every") {
		return nil, fmt.Errorf("%q is not a schedule; write the five fields of cron, or give start and end", text)
	}
	schedule, err := cron.ParseStandard(text)
	if err == nil && schedule.Next(time.Unix(0, 0).UTC()).IsZero() {
		return nil, fmt.Errorf("%q names a day that never comes", text)
	}
	return schedule, err
}

// at reports whether the period is on at a time, and returns when that can change next, if ever.
func (p Period) at(t time.Time) (on bool, next time.Time) {
	if p.schedule == nil {
		if t.Before(p.start) {
			return false, p.start
		}
		if on = p.end.IsZero() || t.Before(p.end); on {
			next = p.end
		}
		return on, next
	}
	begins := p.schedule.Next(t.Add(-p.duration).In(p.zone))
	if begins.IsZero() || begins.After(t) {
		return false, begins
	}
	return true, begins.Add(p.duration)
}

// Calendar is the periods that each of several rollouts has for one cluster. All must let a change through.
type Calendar [][]Period

// For returns a cluster's calendar.
func For(cluster string, rollouts []v1alpha1.Rollout) (calendar Calendar) {
	for _, rollout := range rollouts {
		var periods []Period
		for _, w := range rollout.Windows {
			if len(w.Clusters) == 0 || slices.Contains(w.Clusters, cluster) {
				period, _ := Parse(w.Period) // admission and the policy's status have told of its problems
				periods = append(periods, period)
			}
		}
		calendar = append(calendar, periods)
	}
	return calendar
}

// mostSteps bounds the search for an opening among periods that keep ruling each other out.
const mostSteps = 2000

// Opens returns now if a change may go now, and else the time at which it may. If none is in sight, found
// is false, and the time is when to ask again, or zero.
func (c Calendar) Opens(now time.Time) (at time.Time, found bool) {
	at = now
	for range mostSteps {
		until, closed := c.closedUntil(at)
		if !closed || until.IsZero() {
			return until, !closed
		}
		at = until
	}
	return at, false
}

// closedUntil returns t itself if all is open, and the zero time if something stays closed for ever.
func (c Calendar) closedUntil(t time.Time) (until time.Time, closed bool) {
	for _, periods := range c {
		var nextAllowed time.Time
		restricted, allowed := false, false
		for _, p := range periods {
			on, next := p.at(t)
			if !p.allows {
				if on {
					return next, true
				}
				continue
			}
			restricted, allowed = true, allowed || on
			if nextAllowed.IsZero() || !next.IsZero() && next.Before(nextAllowed) {
				nextAllowed = next
			}
		}
		if restricted && !allowed {
			return nextAllowed, true
		}
	}
	return t, false
}

// Wait words why a cluster gets no change now, or is empty. until is when to ask again, or zero.
func (c Calendar) Wait(now time.Time) (why string, until time.Time) {
	switch at, found := c.Opens(now); {
	case !found:
		return "waits for a window, and none is in sight", at
	case at.After(now):
		return "waits for a window, until " + at.UTC().Format(time.RFC3339), at
	}
	return "", time.Time{}
}
