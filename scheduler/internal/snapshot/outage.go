package snapshot

import (
	"slices"
	"time"
)

// atOnce is how close in time members must fall silent to count as having done so together.
const atOnce = time.Minute

// Outage is the state of a member that is not ready.
type Outage struct {
	// NotBefore is the earliest time for a failover, however short the toleration.
	NotBefore time.Time
	// Suspect says that most members fell silent with it, so the fault is probably the hub's.
	Suspect bool
}

func findOutages(members []*Member) map[string]Outage {
	var fell, rose []time.Time
	for _, m := range members {
		if m.Ready {
			rose = append(rose, m.Since)
		} else {
			fell = append(fell, m.Since)
		}
	}
	slices.SortFunc(fell, time.Time.Compare)
	slices.SortFunc(rose, time.Time.Compare)

	outages := make(map[string]Outage, len(fell))
	for _, m := range members {
		if !m.Ready {
			outages[m.Name] = outageFrom(m.Since, fell, rose)
		}
	}
	return outages
}

// outageFrom judges a member that fell silent at start, given the sorted times at which all the
// silent members fell and all the ready ones rose.
func outageFrom(start time.Time, fell, rose []time.Time) Outage {
	longGone := countBefore(fell, start.Add(-atOnce))
	together := countBefore(fell, start.Add(atOnce)) - longGone
	majority := (len(fell)+len(rose)-longGone)/2 + 1
	if together >= majority {
		return Outage{Suspect: true}
	}
	// Members return from a hub's outage one by one. Without a pause, the last ones would
	// fail over in the moment that they cease to be a majority.
	if others := majority - together; others <= len(rose) && rose[len(rose)-others].After(start) {
		return Outage{NotBefore: rose[len(rose)-others].Add(atOnce)}
	}
	return Outage{}
}

func countBefore(sorted []time.Time, t time.Time) int {
	n, _ := slices.BinarySearchFunc(sorted, t, time.Time.Compare)
	return n
}
