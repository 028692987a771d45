package scheduling

import (
	"testing"
	"time"
)

func TestACostlyTenantHasAFifthOfTheTime(t *testing.T) {
	const costly, cheap = 2 * time.Second, time.Millisecond
	s, start := standings{}, time.Unix(0, 0)
	var used time.Duration
	now := start
	for now.Sub(start) < 100*time.Second {
		if noisy, _ := s.of("noisy", now); !noisy.restsUntil.After(now) {
			s.note("noisy", now, now.Add(costly), true)
			now, used = now.Add(costly), used+costly
		}
		s.note("quiet", now, now.Add(cheap), false)
		if _, aside := s.of("quiet", now); aside {
			t.Fatal("the other tenant is decided aside")
		}
		now = now.Add(cheap)
	}
	if used != 20*time.Second {
		t.Errorf("the costly tenant had %v of 100 s, want 20 s", used)
	}
	later := now.Add(time.Hour)
	if s.note("other", later, later.Add(costly), true); len(s) != 1 {
		t.Errorf("a standing that is over is remembered: %v", s)
	}
}

func TestWhatEndsAStanding(t *testing.T) {
	s, now := standings{}, time.Unix(0, 0)
	decide := func(took time.Duration, costly bool) bool {
		s.note("shop", now, now.Add(took), costly)
		now = now.Add(took)
		_, aside := s.of("shop", now)
		return aside
	}
	if !decide(patience, false) || decide(time.Millisecond, false) {
		t.Error("a slow decision must give a standing, and a quick one end it")
	}
	if !decide(time.Second, true) || !decide(time.Millisecond, false) {
		t.Error("a quick decision ends a costly tenant's standing")
	}
	s.pardon("shop")
	if pardoned, aside := s.of("shop", now); !aside || pardoned.restsUntil.After(now) {
		t.Errorf("after an edit the standing is %+v, aside %t", pardoned, aside)
	}
	if decide(time.Millisecond, false) {
		t.Error("a corrected policy keeps its standing")
	}
	for i, want := range []bool{true, false, true, false} {
		if decide(time.Second, true); s.pardon("shop") != want || s.pardon("shop") {
			t.Errorf("after costly decision %d, want one pardon to be %t and a second false", i, want)
		}
	}
}
