package policystore

import "testing"

func TestABacklogWaitsForEarlierChangesOnly(t *testing.T) {
	expect := func(what string, batch <-chan struct{}, want bool) {
		t.Helper()
		done := false
		select {
		case <-batch:
			done = true
		default:
		}
		if batch == nil || done != want {
			t.Errorf("%s: awaited = %v, done = %v, want done = %v", what, batch != nil, done, want)
		}
	}
	var (
		b           backlog
		first, next <-chan struct{}
	)
	b.add()
	b.clear(func() {
		first = b.latest()
		expect("a change in hand", first, false)
		b.add()
		next = b.latest()
	})
	expect("the first change", first, true)
	expect("a change that came meanwhile", next, false)
	b.clear(func() {})
	expect("that change, a round later", next, true)
	if b.latest() != nil {
		t.Error("an empty backlog is waited for")
	}
}
