package quiet_test

import (
	"testing"
	"time"

	"github.com/celfed/celfed/internal/quiet"
)

func TestUntil(t *testing.T) {
	began := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		period time.Duration
		stirs  []time.Duration
		want   time.Duration
	}{
		"a quiet hub":              {period: 2 * time.Second, want: 2 * time.Second},
		"stirred before":           {2 * time.Second, []time.Duration{-time.Second}, 2 * time.Second},
		"the last stir counts":     {2 * time.Second, []time.Duration{3 * time.Second, time.Second}, 5 * time.Second},
		"a hub that is never calm": {2 * time.Second, []time.Duration{time.Hour}, 10 * time.Second},
		"no period":                {0, []time.Duration{time.Second}, 0},
	} {
		hub := &quiet.Hub{Period: c.period}
		for _, stir := range c.stirs {
			hub.Stir(began.Add(stir))
		}
		if got := hub.Until(began).Sub(began); got != c.want {
			t.Errorf("%s: the wait is %v, want %v", name, got, c.want)
		}
	}
}
